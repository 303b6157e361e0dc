package hcl

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestFoldPassesTheResultsOfChildrenInOrder(t *testing.T) {
	template, err := ParseTemplate("${f(g(), h(i()))}")
	if err != nil {
		t.Fatal(err)
	}
	actual := Fold(template, func(node hclsyntax.Node, children []string) string {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			children = append(children, call.Name)
		}
		return strings.Join(children, " ")
	})
	if expected := "g i h f"; actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}
