package relocation

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	hclformat "yisp/internal/format/hcl"
	"yisp/internal/limit"
	"yisp/value"
)

// node is an expression of a module: a value of the JSON form, or part of the template in such a value.
type node struct {
	module    *module
	block     *language.Block
	iterators *iterator
	value     value.Value
	// syntax is nil unless value is a template.
	syntax hclsyntax.Expression
	// isLiteral is set in a variable's value, whose strings are not templates.
	isLiteral bool
}

// iterator is the iterator of an enclosing dynamic block.
type iterator struct {
	name    string
	forEach node
	outer   *iterator
}

// withSyntax returns the node for a subexpression of n.
func (n node) withSyntax(syntax hclsyntax.Expression) node {
	n.syntax = syntax
	return n
}

// getLiteral returns the string that n evaluates to, if n is a string literal.
func (n node) getLiteral() (text string, isLiteral bool) {
	if n.syntax == nil {
		return n.value.Str(), n.value.Kind() == value.String
	}
	return getStringLiteral(n.syntax)
}

func getStringLiteral(syntax hclsyntax.Expression) (text string, isLiteral bool) {
	switch syntax := syntax.(type) {
	case *hclsyntax.TemplateExpr:
		if syntax.IsStringLiteral() {
			return getStringLiteral(syntax.Parts[0])
		}
	case *hclsyntax.LiteralValueExpr:
		if syntax.Val.Type() == cty.String {
			return syntax.Val.AsString(), true
		}
	}
	return "", false
}

// getFirstPart returns the first part of n if n is a template with several, and otherwise n.
func (n node) getFirstPart() node {
	if template, isTemplate := n.syntax.(*hclsyntax.TemplateExpr); isTemplate && len(template.Parts) > 0 {
		return n.withSyntax(template.Parts[0])
	}
	return n
}

// getLiteralPrefix returns the literal text that the string n starts with, which may be empty.
func (n node) getLiteralPrefix() string {
	text, _ := n.getFirstPart().getLiteral()
	return text
}

// getPathAttribute returns NAME if n is a reference to path.NAME, and otherwise "".
func (t *moduleTree) getPathAttribute(n node) string {
	reference, isReference := n.syntax.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || len(reference.Traversal) != 2 || reference.Traversal.RootName() != "path" ||
		t.bindingLoops[reference] != nil {
		return ""
	}
	return getStepName(reference.Traversal[1])
}

// syntaxIndex contains the parsed strings, so that each is parsed once.
type syntaxIndex struct {
	templates       map[value.Value]*parsedTemplate
	typeConstraints map[value.Value]hclsyntax.Expression
	bindingLoops    map[*hclsyntax.ScopeTraversalExpr]*hclsyntax.ForExpr // the loop that binds each reference
	splats          map[*hclsyntax.AnonSymbolExpr]*hclsyntax.SplatExpr
	// fragments contains the nodes whose source text is not an expression, such as the literal text in a template.
	fragments map[hclsyntax.Expression]bool
}

func newSyntaxIndex() syntaxIndex {
	return syntaxIndex{
		templates:       map[value.Value]*parsedTemplate{},
		typeConstraints: map[value.Value]hclsyntax.Expression{},
		bindingLoops:    map[*hclsyntax.ScopeTraversalExpr]*hclsyntax.ForExpr{},
		splats:          map[*hclsyntax.AnonSymbolExpr]*hclsyntax.SplatExpr{},
		fragments:       map[hclsyntax.Expression]bool{},
	}
}

// parsedTemplate is a parsed string.
type parsedTemplate struct {
	text       string
	root       hclsyntax.Expression // nil if the string does not parse
	calls      []*hclsyntax.FunctionCallExpr
	references []*hclsyntax.ScopeTraversalExpr
}

// withValue returns the node for v, which is in the same scope as n.
func (t *moduleTree) withValue(n node, v value.Value) node {
	n.value, n.syntax = v, nil
	if !n.isLiteral && language.IsTemplate(v.Str()) {
		n.syntax = t.parseTemplate(v).root
	}
	return n
}

func (t *moduleTree) parseTemplate(v value.Value) *parsedTemplate {
	if parsed := t.templates[v]; parsed != nil {
		return parsed
	}
	parsed := &parsedTemplate{text: v.Str()}
	t.templates[v] = parsed
	if !hclformat.IsTemplateWithinDepthLimit(v.Str()) {
		t.err = diag.AsList(t.thread.Origins.Pos(v), limit.NewDepthError())
		return parsed
	}
	root, diagnostics := hclsyntax.ParseTemplate(value.UnsafeBytes(v.Str()), "", hcl.InitialPos)
	if !diagnostics.HasErrors() { // Validation reports a syntax error.
		parsed.root = root
		t.indexTemplate(parsed)
	}
	return parsed
}

func (t *moduleTree) indexTemplate(parsed *parsedTemplate) {
	_ = hclsyntax.Walk(parsed.root, &indexer{tree: t, template: parsed}) // The indexer returns no diagnostics.
}

// indexer records the calls and references of a template, and what binds each name. It implements hclsyntax.Walker.
type indexer struct {
	tree           *moduleTree
	template       *parsedTemplate
	enclosingLoops []*hclsyntax.ForExpr
}

func (x *indexer) Enter(syntax hclsyntax.Node) hcl.Diagnostics {
	switch syntax := syntax.(type) {
	case *hclsyntax.ForExpr:
		x.enclosingLoops = append(x.enclosingLoops, syntax)
	case *hclsyntax.SplatExpr:
		x.tree.splats[syntax.Item] = syntax
		x.addFragments(syntax.Each)
	case *hclsyntax.RelativeTraversalExpr:
		if x.tree.fragments[syntax] {
			x.addFragments(syntax.Source)
		}
	case *hclsyntax.IndexExpr:
		if x.tree.fragments[syntax] {
			x.addFragments(syntax.Collection)
		}
	case *hclsyntax.TemplateJoinExpr:
		x.addFragments(syntax, syntax.Tuple.(*hclsyntax.ForExpr).ValExpr)
	case *hclsyntax.ConditionalExpr:
		if strings.HasPrefix(x.template.text[syntax.SrcRange.Start.Byte:], "%{") {
			x.addFragments(syntax, syntax.TrueResult, syntax.FalseResult)
		}
	case *hclsyntax.LiteralValueExpr:
		x.addFragments(syntax)
	case *hclsyntax.FunctionCallExpr:
		x.template.calls = append(x.template.calls, syntax)
	case *hclsyntax.ScopeTraversalExpr:
		x.template.references = append(x.template.references, syntax)
		name := syntax.Traversal.RootName()
		for _, loop := range x.enclosingLoops {
			isInCollection := loop.CollExpr.Range().ContainsOffset(syntax.SrcRange.Start.Byte)
			if !isInCollection && (name == loop.KeyVar || name == loop.ValVar) {
				x.tree.bindingLoops[syntax] = loop
			}
		}
	}
	return nil
}

func (x *indexer) addFragments(fragments ...hclsyntax.Expression) {
	for _, fragment := range fragments {
		x.tree.fragments[fragment] = true
	}
}

func (x *indexer) Exit(syntax hclsyntax.Node) hcl.Diagnostics {
	if _, isLoop := syntax.(*hclsyntax.ForExpr); isLoop {
		x.enclosingLoops = x.enclosingLoops[:len(x.enclosingLoops)-1]
	}
	return nil
}

// collection is a list or a map constructor, in either syntax.
type collection struct {
	keys, values []node
	byKey        map[string]node
	// withComputedKey contains the values whose key is not a literal.
	withComputedKey []node
}

// getCollection returns nil if n is not a list or a map constructor.
func (t *moduleTree) getCollection(n node) *collection {
	tuple, isTuple := n.syntax.(*hclsyntax.TupleConsExpr)
	object, isObject := n.syntax.(*hclsyntax.ObjectConsExpr)
	if !isTuple && !isObject && !n.value.Is(value.Collections) {
		return nil
	}
	if c := t.collections[n]; c != nil {
		return c
	}
	c := &collection{byKey: map[string]node{}}
	t.collections[n] = c
	for _, item := range n.value.Items() {
		c.values = append(c.values, t.withValue(n, item))
	}
	for _, e := range n.value.Entries() {
		c.addEntry(t.withValue(n, e.Key), t.withValue(n, e.Value))
	}
	if isTuple {
		for _, item := range tuple.Exprs {
			c.values = append(c.values, n.withSyntax(item))
		}
	}
	if isObject {
		for _, item := range object.Items {
			c.addEntry(n.withSyntax(t.unwrapKey(item.KeyExpr)), n.withSyntax(item.ValueExpr))
		}
	}
	return c
}

func (c *collection) addEntry(key, element node) {
	c.keys, c.values = append(c.keys, key), append(c.values, element)
	if name, isLiteral := key.getLiteral(); isLiteral {
		c.byKey[name] = element
	} else {
		c.withComputedKey = append(c.withComputedKey, element)
	}
}

// unwrapKey returns the expression of an object's key, in which a bare word is a literal.
func (t *moduleTree) unwrapKey(syntax hclsyntax.Expression) hclsyntax.Expression {
	key := syntax.(*hclsyntax.ObjectConsKeyExpr)
	if word := hcl.ExprAsKeyword(key.Wrapped); word != "" && !key.ForceNonLiteral {
		literal := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(word), SrcRange: key.Range()}
		t.fragments[literal] = true
		return literal
	}
	return key.Wrapped
}
