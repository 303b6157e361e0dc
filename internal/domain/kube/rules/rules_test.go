package rules_test

import (
	"strings"
	"testing"

	"yisp"
	"yisp/internal/testbed/validation"
)

// caseDirectory contains cases whose results package integration verifies against kube-apiserver.
const caseDirectory validation.Directory = "../../../../testdata/validation"

func TestRuleBoundaries(t *testing.T) { runCases(t, caseDirectory.LoadCases(t, "kubernetes/*.cases")) }

func TestManifests(t *testing.T) {
	runCases(t, caseDirectory.LoadManifests(t, "*.yaml"), caseDirectory.WidgetCRD())
}

func runCases(t *testing.T, cases []validation.Case, schemas ...string) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			var warnings []yisp.Problem
			_, err := yisp.Build(t.Context(), yisp.Options{
				Stdin:     strings.NewReader(c.YAML),
				Schemas:   schemas,
				OnWarning: func(warning yisp.Problem) { warnings = append(warnings, warning) },
			}, "-")
			c.AssertResult(t, err, warnings)
		})
	}
}
