package hcl

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"yisp/internal/provenance"
	"yisp/value"
)

// convertWithComments converts the value of an attribute, an entry or an item, and adds the comments beside it.
func (r *reader) convertWithComments(
	expr hclsyntax.Expression, attrSyntax AttributeSyntax, comments *provenance.Comments,
) value.Value {
	var v value.Value
	switch inner := unwrapExpression(expr).(type) {
	case *hclsyntax.TupleConsExpr:
		comments.Line = r.takeLineComment(inner.OpenRange.End.Byte)
		v = r.convertTuple(inner, attrSyntax)
	case *hclsyntax.ObjectConsExpr:
		comments.Line = r.takeLineComment(inner.OpenRange.End.Byte)
		v = r.convertObject(inner, attrSyntax)
	default:
		comments.Head = joinLines(comments.Head, r.takeCommentsBefore(inner.Range().Start.Byte))
		v = r.convertLeaf(inner, attrSyntax.Mode)
		r.takeCommentsBefore(inner.Range().End.Byte) // The expression keeps these in its own text.
	}
	comments.Foot = r.takeCommentsBefore(expr.Range().End.Byte) // An empty collection has consumed none.
	comments.Line = joinWithSpace(comments.Line, r.takeLineComment(expr.Range().End.Byte))
	return r.withPosition(v, expr.Range())
}

// unwrapExpression removes wrappers that do not change a value: parentheses, and the quotes of "${…}".
func unwrapExpression(expr hclsyntax.Expression) hclsyntax.Expression {
	for {
		switch outer := expr.(type) {
		case *hclsyntax.ParenthesesExpr:
			expr = outer.Expression
		case *hclsyntax.TemplateWrapExpr:
			expr = outer.Wrapped
		default:
			return expr
		}
	}
}

func (r *reader) convertTuple(tuple *hclsyntax.TupleConsExpr, attrSyntax AttributeSyntax) value.Value {
	items := make([]value.Value, len(tuple.Exprs))
	for i, expr := range tuple.Exprs {
		comments := provenance.Comments{Head: r.takeCommentsBefore(expr.Range().Start.Byte)}
		item := r.convertWithComments(expr, attrSyntax, &comments)
		if i == len(items)-1 {
			comments.Foot = joinLines(comments.Foot, r.takeCommentsBefore(tuple.SrcRange.End.Byte))
		}
		items[i] = r.withComments(item, comments)
	}
	return value.NewList(items)
}

func (r *reader) convertObject(object *hclsyntax.ObjectConsExpr, attrSyntax AttributeSyntax) value.Value {
	var entries value.MapBuilder
	for i, item := range object.Items {
		comments := provenance.Comments{Head: r.takeCommentsBefore(item.KeyExpr.Range().Start.Byte)}
		name := r.convertKey(item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr), attrSyntax.Mode)
		inner := attrSyntax
		if name != "" && name == attrSyntax.BareKey {
			inner = AttributeSyntax{Mode: Bare}
		}
		v := r.convertWithComments(item.ValueExpr, inner, &comments)
		if i == len(object.Items)-1 {
			comments.Foot = joinLines(comments.Foot, r.takeCommentsBefore(object.SrcRange.End.Byte))
		}
		key := r.withComments(r.withPosition(value.NewString(name), item.KeyExpr.Range()), comments)
		// In the native syntax the last duplicate key wins, but the JSON syntax rejects duplicates.
		if earlier := entries.Find(name); earlier >= 0 {
			entries.Entries[earlier] = value.Entry{Key: key, Value: v}
		} else {
			entries.Add(value.Entry{Key: key, Value: v})
		}
	}
	return entries.Map()
}

// convertKey returns the text of an object's key.
func (r *reader) convertKey(key *hclsyntax.ObjectConsKeyExpr, mode Mode) string {
	if word := hcl.ExprAsKeyword(key.Wrapped); word != "" && !key.ForceNonLiteral {
		return word
	}
	if _, dotted := key.Wrapped.(*hclsyntax.ScopeTraversalExpr); dotted && mode != Bare {
		if _, diagnostics := key.Value(nil); diagnostics.HasErrors() {
			r.errs = append(r.errs, r.convertDiagnostics("invalid HCL", diagnostics))
			return ""
		}
	}
	v := r.convertLeaf(unwrapExpression(key.Wrapped), mode)
	if v.Is(value.Nulls | value.Collections) {
		r.addError(key.Range(), "a key must be a string, not %s", v.Kind().Describe())
	}
	return v.CanonicalText()
}

// convertLeaf converts an expression that is not a tuple or an object constructor.
func (r *reader) convertLeaf(expr hclsyntax.Expression, mode Mode) value.Value {
	if v, isScalar := r.convertScalar(expr); isScalar {
		return v
	}
	template, isTemplate := expr.(*hclsyntax.TemplateExpr)
	switch {
	case mode == Literal, mode == Static && isConstant(expr), mode == Bare && isTemplate:
		// Old configurations put a reference in quotes, which the JSON syntax must not repeat.
		return r.evaluateConstant(expr)
	case mode == Bare:
		return value.NewString(r.formatBareExpression(expr))
	case isTemplate:
		return value.NewString(r.convertTemplate(template))
	}
	return value.NewString("${" + r.expressionSource(expr) + "}")
}

// convertScalar converts null, a boolean, or a number in the range of a value.
func (r *reader) convertScalar(expr hclsyntax.Expression) (v value.Value, isScalar bool) {
	sign := ""
	if negation, isUnary := expr.(*hclsyntax.UnaryOpExpr); isUnary && negation.Op == hclsyntax.OpNegate {
		sign, expr = "-", negation.Val
	}
	literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr)
	switch {
	case !isLiteral:
		return v, false
	case literal.Val.Type() == cty.Number:
		return parseNumber(sign, r.sourceText(literal.SrcRange))
	case sign != "":
		return v, false
	case literal.Val.IsNull():
		return value.NewNull(), true
	}
	return value.NewBool(literal.Val.True()), true
}

// parseNumber parses digits without losing precision. HCL has no octal and no separate float type, so 010 is 10 and 8.0
// is 8.
func parseNumber(sign, digits string) (v value.Value, inRange bool) {
	digits = strings.TrimLeft(digits, "0")
	if digits == "" || digits[0] < '0' || digits[0] > '9' {
		digits = "0" + digits
	}
	v, inRange = value.ParseNumber(sign + digits)
	if !inRange || v.Kind() != value.Float {
		return v, inRange
	}
	mantissa, _, _ := strings.Cut(strings.ToLower(digits), "e")
	if v.Float() == 0 && strings.ContainsAny(mantissa, "123456789") {
		return v, false
	}
	numeral := v.CanonicalText()
	if strings.Contains(numeral, ".") {
		numeral = strings.TrimSuffix(strings.TrimRight(numeral, "0"), ".")
	}
	return value.ParseNumber(numeral)
}

// expressionSource returns the source text of expr, in a form that more text may follow.
func (r *reader) expressionSource(expr hclsyntax.Expression) string {
	text := r.sourceText(expr.Range())
	if r.heredocEnds[expr.Range().End.Byte] {
		return text + "\n"
	}
	if strings.Contains(text, "<<") {
		return text
	}
	return strings.ReplaceAll(text, "\r\n", "\n") // A line ending is data only in a heredoc.
}

// formatBareExpression is expressionSource, but converts the legacy index in a.0.b to a[0].b, as the JSON syntax
// requires.
func (r *reader) formatBareExpression(expr hclsyntax.Expression) string {
	reference, isReference := expr.(*hclsyntax.ScopeTraversalExpr)
	if !isReference {
		return r.expressionSource(expr)
	}
	var text strings.Builder
	for _, step := range reference.Traversal {
		stepText := r.sourceText(step.SourceRange())
		if _, isIndex := step.(hcl.TraverseIndex); isIndex && !strings.HasPrefix(stepText, "[") {
			stepText = "[" + strings.TrimPrefix(stepText, ".") + "]"
		}
		text.WriteString(stepText)
	}
	return text.String()
}
