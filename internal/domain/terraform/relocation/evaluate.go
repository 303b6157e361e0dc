package relocation

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// maxEvaluationSteps bounds the work for one path, since references can form cycles and double a string.
const maxEvaluationSteps = 200

// resolveReferences follows n while it is only an alias of a single expression. For a variable of the root module, that
// expression is its default.
func (t *moduleTree) resolveReferences(n node) node {
	current := valuePart{node: n}
	for range maxEvaluationSteps {
		switch current.syntax.(type) {
		case *hclsyntax.ScopeTraversalExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.ParenthesesExpr:
		default:
			if current.selector == "" {
				return current.node
			}
		}
		sources := t.expand(current, traceFirstPart).sources
		if len(sources) != 1 {
			break
		}
		current = sources[0]
	}
	if current.selector == "" {
		return current.node
	}
	return n
}

// evaluatePattern returns the value of n, with a wildcard for each part that is neither a literal nor path.module.
// A variable's default is such a part unless usesDefaults is set.
func (t *moduleTree) evaluatePattern(n node, usesDefaults bool) string {
	remainingSteps := maxEvaluationSteps
	var evaluate func(n node) string
	evaluate = func(n node) string {
		if remainingSteps--; remainingSteps < 0 {
			return wildcard
		}
		n = t.resolveReferences(n)
		if text, isLiteral := n.getLiteral(); isLiteral && (usesDefaults || !n.isLiteral) {
			return text
		}
		if template, isTemplate := n.syntax.(*hclsyntax.TemplateExpr); isTemplate {
			var joined strings.Builder
			for _, templatePart := range template.Parts {
				joined.WriteString(evaluate(n.withSyntax(templatePart)))
			}
			return joined.String()
		}
		switch name := t.getPathAttribute(n); {
		case name == "root":
			return "."
		case name == "module" && n.module == t.root && t.findRelocation(n) != nil:
			return t.findRelocation(n).ModuleDir
		case name == "module":
			return n.module.dir
		}
		return wildcard
	}
	return evaluate(n)
}
