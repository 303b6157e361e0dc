package check_test

import (
	"path/filepath"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/testbed/validation"
)

// caseDirectory contains cases whose results package integration verifies against tofu validate.
const caseDirectory validation.Directory = "../../../../testdata/validation"

func TestBoundaries(t *testing.T) {
	runCases(t, "terraform/*.cases", func(t *testing.T, result *yisp.Result) error {
		_, err := result.Bytes(t.Context(), yisp.Encoding{Format: yisp.JSON})
		return err
	})
}

// TestRootModuleBoundaries writes a file, because an undeclared reference is an error only in a known directory.
func TestRootModuleBoundaries(t *testing.T) {
	runCases(t, "terraform/root-module/*.cases", func(t *testing.T, result *yisp.Result) error {
		return result.WriteFile(t.Context(), filepath.Join(t.TempDir(), "main.tf.json"), "", yisp.Encoding{})
	})
}

func runCases(t *testing.T, pattern string, writeJSON func(*testing.T, *yisp.Result) error) {
	for _, c := range caseDirectory.LoadCases(t, pattern) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			var warnings []yisp.Problem
			result, err := yisp.Build(t.Context(), yisp.Options{
				Stdin:     strings.NewReader(c.YAML),
				Schemas:   []string{caseDirectory.ProviderSchemas()},
				OnWarning: func(warning yisp.Problem) { warnings = append(warnings, warning) },
			}, "-")
			if err == nil {
				err = writeJSON(t, result)
			}
			c.AssertResult(t, err, warnings)
		})
	}
}
