package builtins_test

import (
	"strings"
	"testing"

	"yisp"
	"yisp/internal/testbed"
	"yisp/value"
)

func TestEveryExample(t *testing.T) {
	o := yisp.Options{Dir: "testdata", AllowCommands: []string{"echo", "go", "helm"}}
	for _, e := range yisp.Reference() {
		t.Run(e.Name, func(t *testing.T) {
			if e.Name == "helm.template" {
				testbed.RequirePrograms(t, "helm")
			}
			if e.Doc == "" || !strings.Contains(e.Example, e.Name) {
				t.Fatal("the entry needs a description, and an example that uses the builtin")
			}
			actual, err := yisp.Eval(t.Context(), o, e.Example)
			if err != nil {
				t.Fatalf("the example fails: %v", err)
			}
			expected, err := yisp.Eval(t.Context(), o, e.Result)
			if err != nil {
				t.Fatalf("the result does not evaluate: %v", err)
			}
			if docs := value.NewList(actual.Documents()); !value.Equal(docs, value.NewList(expected.Documents())) {
				t.Errorf("%s: actual %s, expected %s", e.Example, docs.Preview(), e.Result)
			}
		})
	}
}
