package secrets

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"yisp/internal/diag"
	hclformat "yisp/internal/format/hcl"
	"yisp/value"
)

func parseHCL(file *diag.File) syntaxTree {
	if !hclformat.IsExpressionWithinDepthLimit(file.Text) {
		return syntaxTree{isHCL: true}
	}
	// The parser ends a heredoc only at a line end.
	parsed, problems := hclsyntax.ParseConfig([]byte(file.Text+"\n"), file.Name, hcl.InitialPos)
	if problems.HasErrors() {
		return syntaxTree{isHCL: true}
	}
	return convertHCL(file, parsed.Body.(*hclsyntax.Body))
}

// parseHCLExpression parses a file whose text is one interpolation, such as ${jsonencode(…)}.
func parseHCLExpression(file *diag.File) syntaxTree {
	parsed, err := hclformat.ParseTemplate(file.Text)
	if _, isOne := parsed.(*hclsyntax.TemplateWrapExpr); err != nil || !isOne {
		return syntaxTree{}
	}
	return convertHCL(file, parsed)
}

func convertHCL(file *diag.File, root hclsyntax.Node) syntaxTree {
	c := &hclConverter{file: file, endOffsets: map[int]int{}}
	docs := []value.Value{hclformat.Fold(root, c.convert)}
	return syntaxTree{docs: docs, endOffsets: c.endOffsets, loopNames: c.loopNames, isComplete: true, isHCL: true}
}

// hclConverter converts the nodes of a syntax tree to values.
type hclConverter struct {
	file       *diag.File
	endOffsets map[int]int
	loopNames  []string
}

func (c *hclConverter) convert(node hclsyntax.Node, children []value.Value) value.Value {
	origin := value.Origin(c.file.Pos(node.Range().Start.Byte))
	var entries []value.Entry
	switch node := node.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.ObjectConsKeyExpr:
		return c.newScalar(strings.Trim(c.getText(node.Range()), `"`), node.Range())
	case *hclsyntax.TemplateExpr:
		if node.IsStringLiteral() {
			if literal, _ := node.Value(nil); literal.Type() == cty.String {
				return c.newScalar(literal.AsString(), node.Range())
			}
		}
		return c.newScalar(strings.Trim(c.getText(node.Range()), `"`), node.Range())
	case *hclsyntax.TupleConsExpr:
		return value.NewList(children).At(origin)
	case *hclsyntax.ObjectConsExpr:
		for pair := range slices.Chunk(children, 2) {
			entries = append(entries, value.Entry{Key: pair[0], Value: pair[1]})
		}
	case *hclsyntax.Attribute:
		// A variable's default is a constant, so a reference or a call there is a value without its quotes.
		_, isCall := node.Expr.(*hclsyntax.FunctionCallExpr)
		if node.Name == "default" && (isCall || len(node.Expr.Variables()) > 0) {
			children[0] = c.newScalar(c.getText(node.Expr.Range()), node.Expr.Range())
		}
		entries = []value.Entry{{Key: c.newScalar(node.Name, node.NameRange), Value: children[0]}}
	case *hclsyntax.Block:
		body := children[0]
		for index, label := range slices.Backward(node.Labels) {
			body = value.NewMap(value.Entry{Key: c.newScalar(label, node.LabelRanges[index]), Value: body})
		}
		entries = []value.Entry{{Key: c.newScalar(node.Type, node.TypeRange), Value: body}}
	case *hclsyntax.Body, hclsyntax.Attributes, hclsyntax.Blocks:
		for _, child := range children {
			entries = append(entries, child.Entries()...)
		}
	case *hclsyntax.ScopeTraversalExpr:
		c.endOffsets[node.Range().Start.Byte] = node.Range().End.Byte
		return value.NewTagged("*"+c.getText(node.Range()), value.NewNull()).At(origin)
	case *hclsyntax.ForExpr:
		c.loopNames = append(c.loopNames, node.KeyVar, node.ValVar)
		return value.NewTagged("", value.NewList(children)).At(origin)
	case *hclsyntax.FunctionCallExpr:
		return value.NewTagged(hclformat.GetFunctionName(node), value.NewList(children)).At(origin)
	default:
		return value.NewTagged("", value.NewList(children)).At(origin)
	}
	return value.NewMap(entries...).At(origin)
}

func (c *hclConverter) getText(span hcl.Range) string {
	return c.file.Text[min(span.Start.Byte, len(c.file.Text)):min(span.End.Byte, len(c.file.Text))]
}

func (c *hclConverter) newScalar(text string, span hcl.Range) value.Value {
	c.endOffsets[span.Start.Byte] = span.Start.Byte + len(c.getText(span))
	return value.NewString(text).At(value.Origin(c.file.Pos(span.Start.Byte)))
}
