package kube

import (
	"maps"
	"slices"
	"testing"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/format/syntax"
	"yisp/internal/provenance"
)

func newTestDomain(t *testing.T, sources ...schemas.Source) Domain {
	read := func() ([]schemas.Source, error) { return sources, nil }
	return Domain{Schemas: schemas.NewRegistry(t.Context(), provenance.NewOrigins(), read)}
}

// parseBuild returns a build whose documents are the items of the list json.
func parseBuild(t *testing.T, json string) domain.Build {
	t.Helper()
	list, err := syntax.ParseJSON(&diag.File{Text: json})
	if err != nil {
		t.Fatal(err)
	}
	return domain.Build{Docs: list.Items(), Origins: provenance.NewOrigins()}
}

// validateObjects runs the validator of objects, which is the last.
func validateObjects(t *testing.T, d Domain, b domain.Build, maxSteps int64) (domain.Validation, error) {
	t.Helper()
	validators := d.Validators(domain.ValidationInput{Build: b, IsDetected: true, MaxSteps: maxSteps})
	return validators[len(validators)-1].Validate(t.Context())
}

func TestViolationIsADiagnosticAndFailureIsAnError(t *testing.T) {
	build := parseBuild(t, `[{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "dat": {}}]`)
	result, err := validateObjects(t, newTestDomain(t), build, 1000)
	if err != nil || len(result.Diagnostics) != 1 {
		t.Fatalf("the diagnostics are %v, and the error is %v", result.Diagnostics, err)
	}
	if d := result.Diagnostics[0]; d.Rule != "kubernetes/unknown-field" || !slices.Equal(d.Documents, build.Docs) {
		t.Errorf("the diagnostic has the rule %q and %d documents", d.Rule, len(d.Documents))
	}

	corrupt := newTestDomain(t, schemas.Source{Name: "cluster.jsonl", Text: "{"})
	if _, err := validateObjects(t, corrupt, build, 1000); err == nil {
		t.Error("expected an error for a corrupt schema file")
	}
	if _, err := validateObjects(t, newTestDomain(t), build, 1); err == nil {
		t.Error("expected an error for the step limit")
	}
}

func TestObjectsWithoutSchemaAreCounted(t *testing.T) {
	const widget = `{"apiVersion": "example.com/v1", "kind": "Widget"}`
	build := parseBuild(t, `[{"apiVersion": "v1", "kind": "Pod"}, `+widget+`, `+widget+`]`)
	result, err := validateObjects(t, newTestDomain(t), build, 1000)
	if err != nil || !maps.Equal(result.Unvalidated, map[string]int{"example.com/v1 Widget": 2}) {
		t.Errorf("the counts are %v, and the error is %v", result.Unvalidated, err)
	}
}
