package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	hclformat "yisp/internal/format/hcl"
	"yisp/value"
)

// ResolveReferences returns the variable defaults, local values and for_each elements that expression may
// evaluate to, possibly encoded. A condition, a key and a part of a longer string do not count.
func (Domain) ResolveReferences(expression string, scopes []value.Value) []value.Value {
	return resolveReferences(expression, scopes, true)
}

// resolveReferences also resolves each.value, and the iterator of a dynamic block, if hasIterators is set.
func resolveReferences(expression string, scopes []value.Value, hasIterators bool) (referents []value.Value) {
	if !strings.HasPrefix(expression, "${") {
		return nil
	}
	template, err := hclformat.ParseTemplate(expression)
	if err != nil {
		return nil
	}
	for _, traversal := range findResultTraversals(template) {
		path := convertTraversal(traversal)
		switch {
		case len(path) < 2:
		case path[0] == "local":
			referents = append(referents, selectPath(selectField(selectField(scopes, "locals"), path[1]), path[2:])...)
		case path[0] == "var":
			variables := selectField(selectField(scopes, "variable"), path[1])
			referents = append(referents, selectPath(selectField(variables, "default"), path[2:])...)
		case hasIterators && (path[1] == "value" || path[1] == "key"):
			elements := listElements(selectField(scopes, "for_each"), scopes, path[1] == "key")
			referents = append(referents, selectPath(elements, path[2:])...)
		}
	}
	return referents
}

// listElements returns the elements of the collections that a for_each may evaluate to, or only those of sets.
// An expression that has literals of its own is returned whole.
func listElements(collections, scopes []value.Value, onlySets bool) (elements []value.Value) {
	const maxCount = 1000 // References may form a cycle.
	for index := 0; index < min(len(collections), maxCount); index++ {
		v := collections[index]
		collections = append(collections, resolveReferences(v.Str(), scopes, false)...)
		elements = append(elements, v.Items()...)
		if !v.Is(value.Collections) && !(Domain{}).IsPlaceholder(v.Str()) {
			elements = append(elements, v)
		}
		for _, e := range v.Entries() {
			if !onlySets {
				elements = append(elements, e.Value)
			}
		}
	}
	return elements
}

// findResultTraversals returns the references whose whole value may be the result of expr.
func findResultTraversals(expr hclsyntax.Expression) (traversals []hcl.Traversal) {
	var operands []hclsyntax.Expression
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return []hcl.Traversal{expr.Traversal}
	case *hclsyntax.TemplateWrapExpr:
		operands = append(operands, expr.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		operands = append(operands, expr.Expression)
	case *hclsyntax.ConditionalExpr:
		operands = append(operands, expr.TrueResult, expr.FalseResult)
	case *hclsyntax.IndexExpr: // A computed index may select any element.
		operands = append(operands, expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		operands = append(operands, expr.Source)
	case *hclsyntax.ForExpr:
		operands = append(operands, expr.ValExpr)
		if element, isName := expr.ValExpr.(*hclsyntax.ScopeTraversalExpr); isName && len(element.Traversal) == 1 {
			operands = append(operands, expr.CollExpr)
		}
	case *hclsyntax.TupleConsExpr:
		operands = expr.Exprs
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			operands = append(operands, item.ValueExpr)
		}
	case *hclsyntax.FunctionCallExpr:
		for index, argument := range expr.Args {
			if mayReturnArgument(hclformat.GetFunctionName(expr), index) {
				operands = append(operands, argument)
			}
		}
	}
	for _, operand := range operands {
		traversals = append(traversals, findResultTraversals(operand)...)
	}
	return traversals
}

// mayReturnArgument reports whether the result of function may be its argument at index, possibly encoded.
func mayReturnArgument(function string, index int) bool {
	switch function {
	case "try", "coalesce", "merge", "one", "sensitive", "nonsensitive", "ephemeralasnull", "tostring",
		"toset", "tolist", "tomap", "concat", "values", "flatten",
		"trimspace", "chomp", "base64encode", "base64decode", "jsonencode", "yamlencode", "urlencode":
		return true
	case "lookup", "element":
		return index != 1
	}
	return false
}

// convertTraversal returns the names and the string indexes of traversal, up to its first numeric index.
func convertTraversal(traversal hcl.Traversal) []string {
	path := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			path = append(path, step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() != cty.String {
				return path
			}
			path = append(path, step.Key.AsString())
		}
	}
	return path
}

// selectField returns the field called name of each map in values, and of each map in their lists.
func selectField(values []value.Value, name string) (fields []value.Value) {
	for _, v := range values {
		fields = append(fields, selectField(v.Items(), name)...)
		if field := v.Get(name); field.Exists() {
			fields = append(fields, field)
		}
	}
	return fields
}

// selectPath returns what is at path in each of values. An expression on the way is returned whole.
func selectPath(values []value.Value, path []string) (selected []value.Value) {
	for _, v := range values {
		if len(path) == 0 || strings.HasPrefix(v.Str(), "${") {
			selected = append(selected, v)
		} else {
			selected = append(selected, selectPath(selectField([]value.Value{v}, path[0]), path[1:])...)
		}
	}
	return selected
}
