package edit

import (
	"math"
	"strings"

	"yisp/internal/format/emit"
	hclformat "yisp/internal/format/hcl"
	"yisp/internal/provenance"
	"yisp/value"
)

// JSONEncode returns a template that evaluates the templates in v and encodes the result as JSON.
func (ed Editor) JSONEncode(v value.Value) (string, error) {
	argument, err := ed.formatExpression(v)
	return "${jsonencode(" + argument + ")}", err
}

// formatExpression returns the HCL expression equivalent to v in the JSON form.
func (ed Editor) formatExpression(v value.Value) (string, error) {
	// The approximate cost of parsing templates, per unit of expanded size.
	const stepsPerNode = 8
	if err := ed.Meter.Charge(min(v.ExpandedSize(), math.MaxInt64/stepsPerNode) * stepsPerNode); err != nil {
		return "", err
	}
	w := expressionWriter{origins: ed.Origins}
	err := w.writeValue(v)
	return w.String(), err
}

// expressionWriter writes values as HCL on one line, except for line breaks in their own expressions.
type expressionWriter struct {
	strings.Builder
	origins *provenance.Origins
}

func (w *expressionWriter) writeValue(v value.Value) error {
	switch {
	case v.Kind() == value.Map:
		return w.writeObject(v)
	case v.Kind() == value.List:
		return w.writeTuple(v)
	case v.Kind() == value.String:
		return w.writeTemplate(v)
	case v.Kind() == value.Null:
		w.WriteString("null")
	case v.IsOctal():
		return w.origins.Errorf(v, "the number %s has a leading zero, which may or may not mean octal", v.Text()).
			Hint("write it in quotes, or with 0o")
	case !v.Is(value.Scalars) || v.Kind() == value.Float && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return w.origins.Errorf(v, "Terraform cannot represent %s", v.Describe())
	default:
		w.WriteString(v.CanonicalText())
		return emit.CheckNotCommitID(w.origins, v)
	}
	return nil
}

func (w *expressionWriter) writeObject(m value.Value) error {
	w.WriteByte('{')
	for i, e := range m.Entries() {
		if i > 0 {
			w.WriteString(", ")
		}
		if err := w.writeTemplate(e.Key); err != nil {
			return err
		}
		w.WriteString(" = ")
		if err := w.writeValue(e.Value); err != nil {
			return err
		}
	}
	w.WriteByte('}')
	return nil
}

func (w *expressionWriter) writeTuple(list value.Value) error {
	w.WriteByte('[')
	for i, item := range list.Items() {
		if i > 0 {
			w.WriteString(", ")
		}
		if err := w.writeValue(item); err != nil {
			return err
		}
	}
	w.WriteByte(']')
	return nil
}

// writeTemplate writes a quoted string. Its literal text is escaped, and its expressions are unchanged.
func (w *expressionWriter) writeTemplate(v value.Value) error {
	quoted, err := hclformat.QuoteTemplate(v.Str())
	if err != nil {
		return w.origins.Errorf(v, "invalid template: %v", err).
			Hint("pass literal text through terraform.escape")
	}
	w.WriteString(quoted)
	return nil
}

// extractSingleInterpolation returns the expression of a template that is one ${…} and nothing else.
func extractSingleInterpolation(template string) (expression string, found bool) {
	parts, err := hclformat.SplitTemplate(template)
	if err != nil || len(parts) != 1 || !parts[0].IsCode {
		return "", false
	}
	return strings.Trim(template[len("${"):len(template)-len("}")], "~ "), true
}
