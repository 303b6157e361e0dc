package integration

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"yisp/internal/domain/kube/refs"
	"yisp/internal/testbed"
)

// Every path of the table is written into every kind of the table, so that a row which Kustomize lacks shows as
// well as one that it has for another kind.
func TestReferenceTableAgreesWithKustomize(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	var targets, referrers, paths []string
	for _, rule := range refs.KustomizeRules() {
		targets = append(targets, rule.To)
		referrers = append(referrers, rule.From[strings.LastIndexByte(rule.From, '/')+1:]+" "+rule.From)
		paths = append(paths, rule.Path)
	}
	distinct := func(all []string) []string { return slices.Compact(slices.Sorted(slices.Values(all))) }
	for _, target := range distinct(targets) {
		objects := []string{formatObjectOfKind(t, target, "target", map[string]any{})}
		for i, referrer := range distinct(referrers) {
			body := map[string]any{}
			for _, path := range distinct(paths) {
				writeTargetName(body, refs.SplitPath(path))
			}
			objects = append(objects, formatObjectOfKind(t, strings.Fields(referrer)[1], fmt.Sprint("r", i), body))
		}
		tree := files{"kustomization.yaml": "resources: [all.yaml]\nnamePrefix: p-",
			"all.yaml": strings.Join(objects, "\n---\n")}
		t.Run(target, func(t *testing.T) { requireNoError(t, compareBuildHashes(t, golden, tree, ".")) })
	}
}

// writeTargetName writes the name "target" at a path, unless a parent is not a map.
func writeTargetName(m map[string]any, path []string) {
	if len(path) == 1 {
		m[path[0]] = "target"
		return
	}
	if m[path[0]] == nil {
		m[path[0]] = map[string]any{}
	}
	if below, isMap := m[path[0]].(map[string]any); isMap {
		writeTargetName(below, path[1:])
	}
}

// formatObjectOfKind returns body as the JSON of an object of a kind, which is written [[group/]version/]Kind.
func formatObjectOfKind(t *testing.T, kind, name string, body map[string]any) string {
	t.Helper()
	parts := strings.Split(kind, "/")
	body["kind"] = parts[len(parts)-1]
	body["apiVersion"] = "v1"
	if len(parts) == 3 && parts[0] != "" {
		body["apiVersion"] = parts[0] + "/v1"
	}
	writeTargetName(body, []string{"metadata", "name"})
	if metadata, isMap := body["metadata"].(map[string]any); isMap {
		metadata["name"] = name
	}
	text, err := json.Marshal(body)
	requireNoError(t, err)
	return string(text)
}

func TestAKustomizationsChartsAgree(t *testing.T) {
	testbed.RequirePrograms(t, "helm") // yisp runs it too.
	golden := openKustomizeGoldenFile(t)
	tree := files{
		"top/kustomization.yaml": "resources: [../base]\nnamespace: top\nnamePrefix: p-\n" +
			formatPatch(", target: {name: a}", "{kind: ConfigMap, metadata: {name: a}, immutable: true}"),
		"base/kustomization.yaml": `helmCharts:
- {name: c, releaseName: a, valuesFile: v.yaml, valuesInline: {a: null, l: [2], m: {z: yes}}}
- {name: c, releaseName: b, namespace: own, valuesMerge: merge, valuesInline: {a: i, b: 2}}
- {name: c, additionalValuesFiles: [v.yaml]}`,
		"base/v.yaml":               "a: file\nl: [1]\nm: {x: 1}",
		"base/charts/c/Chart.yaml":  "{apiVersion: v2, name: c, version: 1.0.0}",
		"base/charts/c/values.yaml": "a: chart",
		"base/charts/c/templates/t.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: "{{.Release.Name}}", annotations: {a: True, b: 1.10}, labels: {blank: }}
binaryData:
data: {ns: "{{.Release.Namespace}}", values: {{toJson .Values | quote}}}`,
	}
	requireNoError(t, compareBuilds(t, golden, tree, "top", "--enable-helm"))
}

func TestReplacementsInsideTextAgree(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	tree := files{
		"kustomization.yaml": `resources: [a.yaml]
replacements:
- sourceValue: "5"
  targets: [{select: {name: a}, fieldPaths: [data.j.b.c, data.p.b, data.i.b, 'data.t.l.[name=x].v', data.t.q]}]
- sourceValue: new
  targets: [{select: {name: a}, options: {create: true}, fieldPaths: [data.j.n.m, data.t.n.m]}]`,
		"a.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  j: '{"z": 1.0, "s": "<x>", "b": {"c": 1}}'
  p: "{\n\"z\": [1], \"b\": \"x\"}"
  i: "{\n  \"b\": 1}"
  t: |
    # head
    q:   "quoted" # line
    l:
      - {name: x, v: 1}`,
	}
	requireNoError(t, compareBuilds(t, golden, tree, "."))
}
