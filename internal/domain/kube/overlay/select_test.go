package overlay_test

import (
	"fmt"
	"strings"
	"testing"
)

// k8s.select scans the objects and k8s.patch uses an index, so each selector runs through both.
func TestSelectors(t *testing.T) {
	objects := formatPool("name: web, labels: {tier: a, rank: '1'}", "") +
		formatObject("x.example/v2", "Pool", "name: web-2, namespace: one, labels: {tier: b}", "") +
		formatObject("x.example/v1", "Queue", "name: web, namespace: one-2, labels: {tier: a}", "") +
		formatObject("v1", "ConfigMap", "name: app-4h2mbtbbt6", "data: {a: b}") +
		formatObject("v1", "ConfigMap", "name: db-4h2mbtbbt6", "data: {a: other}")
	names := []string{"web", "web-2", "web", "app-4h2mbtbbt6", "db-4h2mbtbbt6"}
	var cases []transformCase
	// Each value lists the indexes of the selected objects.
	for selector, indexes := range map[string]string{
		"Pool": "01", "Pool/web": "0", "Pool/web*": "01", "'Pool/*-2'": "1", "'Pool/web-[12]'": "1", "'*/web'": "02",
		"{name: 'we?'}": "02", "{name: 'w*'}": "012", "{kind: Queue}": "2", "{apiVersion: x.example/v2}": "1",
		"{namespace: one}": "1", "{namespace: 'one*'}": "12", "{namespace: default}": "", "{}": "01234",
		"{labels: {tier: a}}": "02", "{labels: {tier: a, rank: 1}}": "0", "{labels: {rank: ''}}": "",
		"{kind: Pool, labels: {tier: a}}": "0", "ConfigMap/app": "3", "ConfigMap/db": "", "Pool/we": "",
	} {
		selected, patched := fieldMap{fmt.Sprint(len(indexes) + 1): missing}, fieldMap{}
		for index, name := range names {
			patched[fmt.Sprint(index, ".isSelected")] = missing
			if outputIndex := strings.Index(indexes, fmt.Sprint(index)); outputIndex >= 0 {
				patched[fmt.Sprint(index, ".isSelected")] = "true"
				selected[fmt.Sprint(outputIndex, ".metadata.name")] = name
			}
		}
		selected[fmt.Sprint(len(indexes), ".kind")] = missing
		cases = append(cases,
			transformCase{name: "select " + selector, objects: objects, expected: selected,
				steps: "!k8s.select " + selector},
			transformCase{name: "patch " + selector, objects: objects, expected: patched,
				steps: "!k8s.patch {target: " + selector + ", patch: {isSelected: true}, optional: true}"})
	}
	for selector, errorText := range map[string]string{
		"Pool/": "Pool/", "/web": "/web", "'Pool/[a'": "[a", "{namespace: '[a'}": "[a", "{name: null}": "name",
		"{kind: ''}": "kind", "{labels: a}": "labels", "{group: a}": "group",
	} {
		cases = append(cases,
			transformCase{name: selector, objects: objects, steps: "!k8s.select " + selector, errorText: errorText})
	}
	runTransformCases(t, cases)
}

func TestNoMatchErrorDescribesTheSelector(t *testing.T) {
	var cases []transformCase
	for selector, description := range map[string]string{
		"{kind: Queue}":                          "Queue",
		"{name: b}":                              "b",
		"{namespace: one}":                       "in one",
		"{kind: Pool, apiVersion: x.example/v2}": "Pool of x.example/v2",
		"{kind: Pool, labels: {a: b, c: d}}":     "Pool with a=b with c=d",
		"{kind: Pool, name: a, namespace: one, apiVersion: x.example/v2}": "Pool/a in one of x.example/v2",
	} {
		cases = append(cases, transformCase{name: selector, objects: formatPool("name: a", ""),
			steps: "!k8s.get " + selector, errorText: "no object matches " + description})
	}
	runTransformCases(t, cases)
}

func TestGetAndReject(t *testing.T) {
	objects := formatPool("name: a", "") + formatPool("name: b", "")
	runTransformCases(t, []transformCase{
		{name: "get one", objects: objects, steps: "!k8s.get Pool/b", expected: fieldMap{"0.metadata.name": "b"}},
		{name: "get none", objects: objects, steps: "!k8s.get Pool/c", errorText: "Pool/c"},
		{name: "get two", objects: objects, steps: "!k8s.get Pool", errorText: "2"},
		{name: "reject a name", objects: objects, steps: "!k8s.reject Pool/a",
			expected: fieldMap{"0.metadata.name": "b", "1": missing}},
		{name: "reject an unused name", objects: objects, steps: "!k8s.reject Pool/c", errorText: "Pool/c"},
		{name: "reject an unused kind", objects: objects, steps: "!k8s.reject Queue",
			expected: fieldMap{"1.metadata.name": "b"}},
	})
}
