package relocation

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	hclformat "yisp/internal/format/hcl"
)

// addExpression adds the sources and origins of the part s of n.
func (x *sourceExpansion) addExpression(n node, s selector) {
	if c := x.getCollection(n); c != nil {
		x.addElements(c, s)
		return
	}
	if text, isLiteral := n.getLiteral(); isLiteral {
		x.addLiteral(text, s)
		return
	}
	switch syntax := n.syntax.(type) {
	case *hclsyntax.ParenthesesExpr:
		x.addSource(n.withSyntax(syntax.Expression), s)
	case *hclsyntax.TemplateWrapExpr:
		x.addSource(n.withSyntax(syntax.Wrapped), s)
	case *hclsyntax.TemplateExpr:
		x.addTemplate(n, syntax.Parts, s)
	case *hclsyntax.TemplateJoinExpr:
		x.addSource(n.withSyntax(syntax.Tuple), s.prepend(anyElement))
	case *hclsyntax.ConditionalExpr:
		x.addSource(n.withSyntax(syntax.TrueResult), s)
		x.addSource(n.withSyntax(syntax.FalseResult), s)
		x.addOperands(n, syntax.Condition)
	case *hclsyntax.ScopeTraversalExpr:
		x.addReference(n, syntax, s)
	case *hclsyntax.RelativeTraversalExpr:
		x.addSource(n.withSyntax(syntax.Source), s.prependTraversal(syntax.Traversal))
	case *hclsyntax.IndexExpr:
		x.addLookup(n, syntax.Collection, syntax.Key, s)
	case *hclsyntax.SplatExpr:
		_, rest := s.cut()
		x.addSource(n.withSyntax(syntax.Each), rest)
	case *hclsyntax.AnonSymbolExpr:
		x.addSource(n.withSyntax(x.splats[syntax].Source), s.prepend(anyElement))
	case *hclsyntax.ForExpr:
		x.addLoop(n, syntax, s)
	case *hclsyntax.FunctionCallExpr:
		x.addCall(n, syntax, s)
	case *hclsyntax.UnaryOpExpr:
		x.addOperands(n, syntax.Val)
	case *hclsyntax.BinaryOpExpr:
		// Rebasing preserves null and the empty string, so it cannot change a comparison with either.
		if !isNullOrEmpty(syntax.LHS) && !isNullOrEmpty(syntax.RHS) {
			x.addOperands(n, syntax.LHS, syntax.RHS)
		}
	}
}

// addOperands adds subexpressions of n that affect its value, but that the value cannot start with.
func (x *sourceExpansion) addOperands(n node, operands ...hclsyntax.Expression) {
	for _, operand := range operands {
		if x.mode == traceContent && operand != nil {
			x.addSource(n.withSyntax(operand), "")
		}
	}
}

func (x *sourceExpansion) addLiteral(text string, s selector) {
	switch {
	case s != "":
	case text == "":
		x.addOrigin(transformed) // What follows it in a template is then the start.
	case isRelativePath(text):
		x.addOrigin(relativeLiteral)
	}
}

func (x *sourceExpansion) addElements(c *collection, s selector) {
	step, rest := s.cut()
	addAll := func(nodes []node) {
		for _, n := range nodes {
			x.addSource(n, rest)
		}
	}
	switch {
	case step == "" && x.mode == traceContent:
		addAll(c.keys)
		addAll(c.values)
	case step == "":
	case step == anyKey:
		addAll(c.keys)
	case step == anyElement:
		addAll(c.values)
	default:
		x.addSource(c.byKey[step], rest)
		addAll(c.withComputedKey)
	}
}

func (x *sourceExpansion) addTemplate(n node, parts []hclsyntax.Expression, s selector) {
	switch {
	case s != "":
	case len(parts) == 0:
		x.addLiteral("", s)
	case x.mode == traceContent:
		x.addOperands(n, parts...)
	case x.mode == tracePrefix && x.isJoinedToWorkingDir(n, parts):
		x.addOrigin(madeAbsolute)
		x.addSource(n.withSyntax(parts[2]), "")
	default:
		x.addSource(n.withSyntax(parts[0]), "")
	}
}

// isJoinedToWorkingDir reports whether parts start as in ${path.cwd}/${path.module}, so that only the second path
// depends on the module's directory.
func (t *moduleTree) isJoinedToWorkingDir(n node, parts []hclsyntax.Expression) bool {
	if len(parts) < 3 || n.withSyntax(parts[1]).getLiteralPrefix() != "/" {
		return false
	}
	dir := t.resolveReferences(n.withSyntax(parts[0]))
	if c, isCall := dir.syntax.(*callExpr); isCall && hclformat.GetFunctionName(c) == "abspath" && len(c.Args) == 1 {
		dir = dir.withSyntax(c.Args[0])
	}
	if name := t.getPathAttribute(dir); name != "root" && name != "cwd" {
		return false
	}
	subpath := t.firstPartTracer.trace(n.withSyntax(parts[2]), "")
	return subpath.hasOrigin(rebasedPath) || subpath.hasOrigin(outputRelative)
}

func (x *sourceExpansion) addLookup(n node, collection, key hclsyntax.Expression, s selector) {
	step, _ := getStringLiteral(key)
	if step == "" {
		step = anyElement
		x.addOperands(n, key)
	}
	x.addSource(n.withSyntax(collection), s.prepend(step))
}

func (x *sourceExpansion) addLoop(n node, loop *hclsyntax.ForExpr, s selector) {
	x.addOperands(n, loop.CondExpr)
	step, rest := s.cut()
	if loop.Group {
		_, rest = rest.cut()
	}
	switch {
	case step == "":
		x.addOperands(n, loop.KeyExpr, loop.ValExpr)
	case step != anyKey:
		x.addSource(n.withSyntax(loop.ValExpr), rest)
	case loop.KeyExpr != nil:
		x.addSource(n.withSyntax(loop.KeyExpr), rest)
	}
}

func isNullOrEmpty(syntax hclsyntax.Expression) bool {
	if literal, isLiteral := syntax.(*hclsyntax.LiteralValueExpr); isLiteral {
		return literal.Val.IsNull()
	}
	text, isLiteral := getStringLiteral(syntax)
	return isLiteral && text == ""
}
