// These tests cover yisp's own diagnostics. The integration package compares the output with Kustomize's.
package kustomize_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"yisp"
)

const poolObject = `apiVersion: x.example/v1
kind: Pool
metadata: {name: pool, labels: {tier: a}}
spec:
  text: a.b
  digits: "7"
  count: 1
  blank: null
  json: '{"k": "a.b"}'
  items: [{name: app, value: a}, {name: app-2, value: a}]
`

// A diagnosticCase builds a kustomization whose first line lists pool.yaml, and whose other lines are fields.
type diagnosticCase struct {
	name, fields string
	// extraFile is the content of extra.yaml.
	extraFile string
	// expected lists the diagnostics as "severity file:line".
	expected []string
}

func buildDiagnostics(t *testing.T, c diagnosticCase) []yisp.Problem {
	var problems []yisp.Problem
	options := yisp.Options{
		FS: fstest.MapFS{
			"kustomization.yaml": {Data: []byte("resources: [pool.yaml]\n" + c.fields)},
			"pool.yaml":          {Data: []byte(poolObject)},
			"extra.yaml":         {Data: []byte(c.extraFile)},
		},
		DisableTypeCheck: true,
		OnWarning:        func(warning yisp.Problem) { problems = append(problems, warning) },
	}
	_, err := yisp.Build(t.Context(), options)
	if buildError, isBuildError := errors.AsType[*yisp.Error](err); isBuildError {
		return append(problems, buildError.Problems...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return problems
}

func runDiagnosticCases(t *testing.T, cases []diagnosticCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var actual []string
			for _, problem := range buildDiagnostics(t, c) {
				t.Log(problem.Message)
				actual = append(actual, fmt.Sprintf("%s %s:%d", problem.Severity, problem.File, problem.Line))
			}
			if !slices.Equal(actual, c.expected) {
				t.Errorf("the diagnostics are %q, expected %q", actual, c.expected)
			}
		})
	}
}

func expectWarning(file string, line int) []string {
	return []string{fmt.Sprintf("warning %s.yaml:%d", file, line)}
}

func expectError(file string, line int) []string {
	return []string{fmt.Sprintf("error %s.yaml:%d", file, line)}
}

// formatReplacement returns a field with source on line 3, paths on line 6 and options on line 7.
func formatReplacement(source, paths, options string) string {
	return "replacements:\n- " + source + "\n  targets:\n  - select: {kind: Pool}\n    fieldPaths: [" + paths +
		"]\n    options: {" + options + "}"
}

func formatSource(path string) string { return "source: {kind: Pool, fieldPath: " + path + "}" }

func formatPatch(target, patch string) string {
	return fmt.Sprintf("patches: [{target: {%s}, patch: %q}]", target, patch)
}

func TestUnsupportedFeatures(t *testing.T) {
	const envGenerator = "configMapGenerator: [{name: a, envs: [extra.yaml]}]"
	const objectHeader, readsExtraFile = "kind: Queue\nmetadata: {name: a}\n", "bases: [extra.yaml]"
	onLine2 := expectError("kustomization", 2)
	runDiagnosticCases(t, []diagnosticCase{
		{name: "crds", fields: "crds: [extra.yaml]", expected: onLine2},
		{name: "validators", fields: "validators: [extra.yaml]", expected: onLine2},
		{name: "buildMetadata", fields: "buildMetadata: [originAnnotations]", expected: onLine2},
		{name: "empty lists", fields: "crds: []\nvalidators: []\nbuildMetadata: []"},
		{name: "a chart without permission to run helm", fields: "helmCharts: [{name: a}]", expected: onLine2},
		{name: "a plugin", fields: "transformers: [extra.yaml]", expected: expectError("extra", 2),
			extraFile: "apiVersion: x.example/builtin\nkind: HashTransformer\nmetadata: {name: a}"},
		{name: "a built-in transformer", fields: "transformers: [extra.yaml]",
			extraFile: "apiVersion: builtin\nkind: HashTransformer\nmetadata: {name: a}"},
		{name: "an internal annotation", fields: "commonAnnotations: {internal.config.kubernetes.io/prefixes: a}",
			expected: onLine2},
		{name: "a removed internal annotation", fields: "commonAnnotations: {internal.config.kubernetes.io/path: a}"},
		{name: "CR line endings", fields: envGenerator, extraFile: "A=1\rB=2\r", expected: onLine2},
		{name: "CRLF line endings", fields: envGenerator, extraFile: "A=1\r\nB=2\r\n"},
		{name: "one line that ends in CR", fields: envGenerator, extraFile: "A=1\r"},
		{name: "a BOM on line 1", fields: envGenerator, extraFile: "\ufeffA=1\nB=2"},
		{name: "a BOM on line 2", fields: envGenerator, extraFile: "A=1\n\ufeffB=2", expected: onLine2},
		{name: "tagSuffix in a Pod", fields: "images: [{name: a, tagSuffix: -x}]\n" + readsExtraFile,
			extraFile: objectHeader + "spec: {containers: [{image: a}]}", expected: onLine2},
		{name: "a schema in a comment", fields: readsExtraFile, expected: expectError("extra", 3),
			extraFile: objectHeader + `list: # {"x-kubernetes-patch-strategy": "merge"}` + "\n- a"},
		{name: "a comment that is not JSON", fields: readsExtraFile,
			extraFile: objectHeader + `list: # see "x-kubernetes-patch-strategy"` + "\n- a"},
		{name: "a replacement modifies its source first", expected: expectError("kustomization", 6),
			fields: formatReplacement(formatSource("spec.text"), "spec.text, spec.digits", "delimiter: .")},
		{name: "a replacement modifies its source last",
			fields: formatReplacement(formatSource("spec.text"), "spec.digits, spec.text", "delimiter: .")},
	})
}

func TestErrorPositions(t *testing.T) {
	const objectHeader, readsExtraFile = "kind: Queue\nmetadata: {name: a}\n", "bases: [extra.yaml]"
	runDiagnosticCases(t, []diagnosticCase{
		{name: "an undefined alias", fields: readsExtraFile, extraFile: objectHeader + "a: *none",
			expected: expectError("extra", 3)},
		{name: "a map as a key", fields: readsExtraFile, extraFile: objectHeader + "a: {{b}}",
			expected: expectError("extra", 3)},
		{name: "a scalar under a merge key", fields: readsExtraFile, extraFile: objectHeader + "a: {<<: b}",
			expected: expectError("extra", 3)},
		{name: "a line of an inline patch", expected: expectError("kustomization", 6), fields: `patches:
- target: {kind: Pool}
  patch: |
    - {op: test, path: /kind, value: Pool}
    - {op: remove, path: /none}`},
		{name: "a patch removes the name", expected: expectError("kustomization", 2),
			fields: formatPatch("", "- {op: remove, path: /metadata/name}")},
		{name: "an invalid image pattern", fields: "images:\n- {name: 'a('}",
			expected: expectError("kustomization", 3)},
		{name: "an unknown nested key", fields: "images:\n- name: a\n  tag: b",
			expected: expectError("kustomization", 4)},
		{name: "a target path", fields: formatReplacement("sourceValue: a", "spec.none", ""),
			expected: expectError("kustomization", 6)},
		{name: "a source path", fields: formatReplacement(formatSource("spec.blank"), "spec.text", ""),
			expected: expectError("kustomization", 3)},
	})
}

func TestPatchNeedsOneSource(t *testing.T) {
	for entry, expected := range map[string]string{
		"{target: {kind: Pool}}":          "a patch needs either path or patch",
		"{path: extra.yaml, patch: '[]'}": "a patch takes either path or patch, not both",
	} {
		problems := buildDiagnostics(t, diagnosticCase{fields: "patches: [" + entry + "]"})
		if len(problems) != 1 || problems[0].Message != expected {
			t.Errorf("the diagnostics for %s are %v, expected %q", entry, problems, expected)
		}
	}
}

// Each warning is followed by a similar case that has none.
func TestWarnings(t *testing.T) {
	const (
		variable     = "vars: [{name: V, objref: {apiVersion: x.example/v1, kind: Pool, name: pool}}]"
		nullLabel    = "{apiVersion: x.example/v1, kind: Pool, metadata: {name: pool, labels: {tier: null}}}"
		mergesSecret = "secretGenerator: [{name: a, behavior: merge}]\nbases: [extra.yaml]"
		secretHeader = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
		replacesAll  = "{kind: Secret, metadata: {name: a, annotations: {$patch: replace}}}"
		copiesAll    = "- {op: copy, from: /metadata, path: /spec/copy}"
	)
	onLine2 := expectWarning("kustomization", 2)
	runDiagnosticCases(t, []diagnosticCase{
		{name: "a repeated key", fields: "namePrefix: a\nnamePrefix: b", expected: expectWarning("kustomization", 3)},
		{name: "a second document", fields: "---\nnamePrefix: a", expected: expectWarning("kustomization", 3)},
		{name: "an empty second document", fields: "---\n"},
		{name: "an unmatched target", fields: formatPatch("name: other", "[]"), expected: onLine2},
		{name: "a matched target", fields: formatPatch("name: pool", "[]")},
		{name: "an unused image", fields: "images: [{name: a}]", expected: onLine2},
		{name: "a used image", fields: "images: [{name: a}]\nbases: [extra.yaml]",
			extraFile: "{kind: Pod, metadata: {name: a}, spec: {containers: [{image: a}]}}"},
		{name: "an unused var", fields: variable, expected: onLine2},
		{name: "a used var", fields: variable + "\ncommonAnnotations: {k: $(V)}"},
		{name: "an unknown behavior", fields: "secretGenerator: [{name: a, behavior: add}]", expected: onLine2},
		{name: "behavior create", fields: "secretGenerator: [{name: a, behavior: create}]"},
		{name: "a merge drops the type", fields: mergesSecret, extraFile: secretHeader + "type: a", expected: onLine2},
		{name: "a merge drops stringData", fields: mergesSecret, extraFile: secretHeader + "stringData: {k: v}",
			expected: onLine2},
		{name: "a merge keeps the type", fields: mergesSecret, extraFile: secretHeader + "type: Opaque"},
		{name: "a null label becomes a string", fields: "patchesStrategicMerge: [extra.yaml]", extraFile: nullLabel,
			expected: expectWarning("extra", 1)},
		{name: "a null label is removed", fields: "patches: [{path: extra.yaml}]", extraFile: nullLabel},
		{name: "a patch discards a hash", expected: onLine2,
			fields: formatPatch("kind: Secret", replacesAll) + "\nsecretGenerator: [{name: a}]"},
		{name: "a patch discards no hash", fields: formatPatch("kind: Pool", replacesAll)},
		{name: "a patch copies internal annotations", fields: formatPatch("", copiesAll), expected: onLine2},
		{name: "a patch copies labels", fields: formatPatch("", "- {op: copy, from: /metadata/labels, path: /copy}")},
		{name: "a rounded integer", expected: onLine2,
			fields: formatPatch("", "- {op: add, path: /size, value: 9007199254740993}")},
		{name: "an exact integer", fields: formatPatch("", "- {op: add, path: /size, value: 9007199254740992}")},

		{name: "a substring match", fields: formatReplacement("sourceValue: b", "'spec.items.[name=app].value'", ""),
			expected: expectWarning("kustomization", 6)},
		{name: "an anchored match", fields: formatReplacement("sourceValue: b", "'spec.items.[name=^app].value'", "")},
		{name: "a field under a null", fields: formatReplacement("sourceValue: b", "spec.blank.k", "create: true"),
			expected: expectWarning("kustomization", 6)},
		{name: "a string becomes a number", expected: expectWarning("kustomization", 7),
			fields: formatReplacement(formatSource("spec.digits"), "spec.new", "create: true")},
		{name: "an annotation stays a string",
			fields: formatReplacement(formatSource("spec.digits"), "metadata.annotations.k", "create: true")},
		{name: "a list empties a string", fields: formatReplacement(formatSource("spec.items"), "spec.text", ""),
			expected: expectWarning("pool", 5)},
		{name: "a delimiter in embedded JSON",
			fields:   formatReplacement("sourceValue: b", "spec.json.k", "delimiter: ."),
			expected: expectWarning("kustomization", 7)},
		{name: "a delimiter in a string", fields: formatReplacement("sourceValue: b", "spec.text", "delimiter: .")},
	})
}
