package integration

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/testbed/validation"
)

// caseDirectory contains the cases that the unit tests of kube/rules and terraform/check run against yisp.
const caseDirectory validation.Directory = "../testdata/validation"

func validateManifest(t *testing.T, source, schemas string) error {
	options := yisp.Options{Stdin: strings.NewReader(source), Schemas: []string{schemas}}
	_, err := yisp.Build(t.Context(), options, "-")
	return err
}

func TestRecordedResultsMatchAPIServer(t *testing.T) {
	c := getSharedCluster(t)
	cases := append(caseDirectory.LoadManifests(t, "*.yaml"), caseDirectory.LoadCases(t, "kubernetes/*.cases")...)
	for _, testCase := range cases {
		t.Run(testCase.Name, func(t *testing.T) {
			t.Parallel()
			object, err := renderProgram(t.Context(), testCase.YAML, yisp.JSON)
			requireNoError(t, err)
			if err := c.dryRunCreate(t, object); (err != nil) != (testCase.Expected == validation.Rejected) {
				t.Errorf("the recorded result is %s, but kube-apiserver returned: %.600v", testCase.Expected, err)
			}
		})
	}
}

// TestFieldMutations mutates each field of each accepted manifest. The server must reject whatever yisp rejects.
func TestFieldMutations(t *testing.T) {
	c := getSharedCluster(t)
	var stats detectionStats
	for _, m := range caseDirectory.LoadManifests(t, "accepted-*.yaml") {
		t.Run(m.Name, func(t *testing.T) {
			text, err := renderProgram(t.Context(), m.YAML, yisp.JSON)
			requireNoError(t, err)
			var object any
			requireNoError(t, json.Unmarshal([]byte(text), &object))
			mutateFields(object, "", func(change string) {
				changed, err := json.Marshal(object)
				requireNoError(t, err)
				stats.compareResults(t, c, string(changed), change)
			})
		})
	}
	stats.assertDetectionRate(t, 90)
}

// mutateFields calls try once for each omitted field of v, and once for each replacement of each value.
func mutateFields(v any, path string, try func(change string)) {
	visit := func(child any, path string, set func(any)) {
		for _, other := range listReplacements(child) {
			set(other)
			try(fmt.Sprintf("with %s as %.30s", path, fmt.Sprintf("%#v", other)))
		}
		set(child)
		mutateFields(child, path, try)
	}
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			child := v[key]
			delete(v, key)
			try("without " + path + "." + key)
			visit(child, path+"."+key, func(child any) { v[key] = child })
		}
	case []any:
		for i, child := range v {
			visit(child, fmt.Sprintf("%s[%d]", path, i), func(child any) { v[i] = child })
		}
	}
}

// listReplacements returns values of the same type as v that are often invalid.
func listReplacements(v any) []any {
	switch v := v.(type) {
	case string:
		return []any{"", "other", "An_other/../:"}
	case float64:
		return []any{-1, 0, 100_000}
	case bool:
		return []any{!v}
	case []any:
		return []any{[]any{}, slices.Concat(v, v)}
	default:
		return []any{map[string]any{}}
	}
}
