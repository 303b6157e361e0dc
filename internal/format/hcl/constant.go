package hcl

import (
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/provenance"
	"yisp/value"
)

// NewTfvarsReader returns the reader of .tfvars files, which contain attributes with constant values.
func NewTfvarsReader() format.Reader {
	return format.Reader{Name: "tfvars", Extensions: []string{".tfvars"}, Decode: decodeTfvars}
}

// constantGrammar is the grammar of a file in which every attribute is Literal.
type constantGrammar struct{}

func (constantGrammar) Attribute(string) AttributeSyntax { return AttributeSyntax{Mode: Literal} }
func (constantGrammar) Block(string) Grammar             { return constantGrammar{} }

func decodeTfvars(file *diag.File, origins *provenance.Origins) ([]value.Value, error) {
	items, err := Read(file, origins, constantGrammar{})
	if err != nil {
		return nil, err
	}
	entries := make([]value.Entry, len(items))
	for i, item := range items {
		name := item.Keys[0]
		if item.IsBlock {
			return nil, origins.Errorf(name, "a variables file cannot contain a block").
				Hint("to set a map, write %s = { … }", name.Str())
		}
		entries[i] = value.Entry{Key: name, Value: item.Value}
	}
	return []value.Value{value.NewMap(entries...).At(value.Origin(file.Pos(0)))}, nil
}

func (r *reader) addError(sourceRange hcl.Range, message string, args ...any) {
	r.errs = append(r.errs, diag.Errorf(r.pos(sourceRange), message, args...))
}

// evaluateConstant evaluates an expression that may use no variable and no function.
func (r *reader) evaluateConstant(expr hclsyntax.Expression) value.Value {
	if !r.checkEvaluationCost(expr) {
		return value.NewString("")
	}
	result, diagnostics := expr.Value(nil)
	if diagnostics.HasErrors() {
		r.errs = append(r.errs, r.convertDiagnostics("this value must be a constant", diagnostics))
		return value.NewString("")
	}
	return r.fromCty(result, expr.Range())
}

// isConstant reports whether expr contains neither a reference nor a function call.
func isConstant(expr hclsyntax.Expression) bool {
	hasCall := false
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor returns no diagnostics.
		_, isCall := node.(*hclsyntax.FunctionCallExpr)
		hasCall = hasCall || isCall
		return nil
	})
	return !hasCall && len(expr.Variables()) == 0
}

// maxLoopWork bounds the size of a constant expression, raised to the number of its loops.
const maxLoopWork = 1e8

// checkEvaluationCost reports whether expr is cheap enough to evaluate, and records an error if not. The library has no
// limit.
func (r *reader) checkEvaluationCost(expr hclsyntax.Expression) bool {
	oldErrorCount := len(r.errs)
	var nodeCount, loopCount float64
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor returns no diagnostics.
		nodeCount++
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			loopCount++
		case *hclsyntax.LiteralValueExpr:
			if node.Val.Type() != cty.Number {
				break
			}
			if _, inRange := r.convertScalar(node); !inRange {
				r.addError(node.SrcRange, "the number is out of range")
			}
		}
		return nil
	})
	if math.Pow(nodeCount, loopCount) > maxLoopWork {
		r.addError(expr.Range(), "this constant exceeds the loop limit: write its value as a literal")
	}
	return len(r.errs) == oldErrorCount
}

// fromCty converts the value of a constant. All its parts get the position of the expression.
func (r *reader) fromCty(v cty.Value, sourceRange hcl.Range) value.Value {
	var converted value.Value
	switch kind := v.Type(); {
	case v.IsNull():
		converted = value.NewNull()
	case kind == cty.String:
		converted = value.NewString(v.AsString())
	case kind == cty.Bool:
		converted = value.NewBool(v.True())
	case kind == cty.Number:
		var inRange bool
		converted, inRange = value.ParseNumber(v.AsBigFloat().Text('f', -1))
		if !inRange {
			r.addError(sourceRange, "the number is out of range")
		}
	case kind.IsObjectType() || kind.IsMapType():
		var entries []value.Entry
		for key, element := range v.Elements() {
			entries = append(entries, value.Entry{
				Key: r.fromCty(key, sourceRange), Value: r.fromCty(element, sourceRange),
			})
		}
		converted = value.NewMap(entries...)
	default:
		var items []value.Value
		for _, element := range v.Elements() {
			items = append(items, r.fromCty(element, sourceRange))
		}
		converted = value.NewList(items)
	}
	return r.withPosition(converted, sourceRange)
}
