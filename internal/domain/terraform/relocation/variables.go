package relocation

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/domain/terraform/language"
	hclformat "yisp/internal/format/hcl"
	"yisp/value"
)

// addVariable adds the part s of each value that the variable b may have.
func (x *sourceExpansion) addVariable(m *module, b *language.Block, s selector) {
	name := b.Labels[0]
	literal := node{module: m, block: b, isLiteral: true}
	usesDefault, usesAttributeDefaults := m == x.root, m == x.root
	if m == x.root {
		x.addOrigin(unknownInput)
		for _, values := range m.variableValues {
			x.addSource(x.withValue(literal, values.Get(name)), s)
			usesDefault = usesDefault && !values.Get(name).Exists()
		}
	}
	for _, caller := range m.callers {
		passed := x.getArgument(caller.module, caller.block, name)
		x.addSource(passed, s)
		usesDefault = usesDefault || passed.value.Is(value.Absent)
		usesAttributeDefaults = usesAttributeDefaults || !x.alwaysContainsPart(passed, s)
	}
	if usesDefault {
		x.addSource(x.withValue(literal, b.Body.Get("default")), s)
	}
	if usesAttributeDefaults && s != "" {
		literal.value = b.Body.Get("type")
		x.addAttributeDefaults(literal.withSyntax(x.parseType(literal.value)), s)
	}
}

// alwaysContainsPart reports whether n is certain to contain the part s.
func (t *moduleTree) alwaysContainsPart(n node, s selector) bool {
	if s == "" {
		return n.value.Exists()
	}
	c := t.getCollection(t.resolveReferences(n))
	if c == nil {
		return false
	}
	step, rest := s.cut()
	if step != anyElement {
		return t.alwaysContainsPart(c.byKey[step], rest)
	}
	for _, element := range c.values {
		if !t.alwaysContainsPart(element, rest) {
			return false
		}
	}
	return true
}

// addAttributeDefaults adds the part s of the defaults of the optional attributes in a type constraint.
func (x *sourceExpansion) addAttributeDefaults(constraint node, s selector) {
	c, isCall := constraint.syntax.(*callExpr)
	if !isCall || len(c.Args) == 0 {
		return
	}
	inner := constraint.withSyntax(c.Args[0])
	step, rest := s.cut()
	switch attributes := x.getCollection(inner); {
	case c.Name == "optional":
		if len(c.Args) == 2 {
			x.addSource(constraint.withSyntax(c.Args[1]), s)
		}
		x.addAttributeDefaults(inner, s)
	case attributes == nil:
		x.addAttributeDefaults(inner, rest)
	case step == anyElement:
		for _, attribute := range attributes.values {
			x.addAttributeDefaults(attribute, rest)
		}
	default:
		x.addAttributeDefaults(attributes.byKey[step], rest)
	}
}

// parseType returns nil for an invalid type constraint.
func (t *moduleTree) parseType(v value.Value) hclsyntax.Expression {
	syntax, isParsed := t.typeConstraints[v]
	if isParsed || !hclformat.IsExpressionWithinDepthLimit(v.Str()) {
		return syntax
	}
	syntax, diagnostics := hclsyntax.ParseExpression(value.UnsafeBytes(v.Str()), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		syntax = nil
	} else {
		t.indexTemplate(&parsedTemplate{text: v.Str(), root: syntax})
	}
	t.typeConstraints[v] = syntax
	return syntax
}
