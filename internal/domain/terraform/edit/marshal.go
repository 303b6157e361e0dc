package edit

import (
	"slices"
	"strings"

	"yisp/internal/format/hcl"
	"yisp/internal/traverse"
	"yisp/value"
)

// RestyleForYAML returns v with string styles in which YAML encoding cannot silently alter an expression. Between
// single quotes, a ' inside an expression would be doubled, and Terraform would evaluate a different expression. In any
// other style it is unchanged, or gets a backslash that validation rejects. The data is the same.
func RestyleForYAML(v value.Value) value.Value {
	if v.Is(value.Collections) {
		return traverse.MapKeysAndChildren(v, RestyleForYAML, RestyleForYAML)
	}
	if v.Style() != value.SingleQuoted || !strings.Contains(v.Str(), "'") {
		return v
	}
	parts, _ := hcl.SplitTemplate(v.Str()) // An invalid template has no expression.
	if slices.ContainsFunc(parts, func(p hcl.TemplatePart) bool { return p.IsCode && strings.Contains(p.Text, "'") }) {
		return v.WithStyle(value.Unstyled)
	}
	return v
}
