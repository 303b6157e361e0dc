package overlay_test

import "testing"

func TestPatches(t *testing.T) {
	objects := formatPool("name: a, namespace: one", "size: 1, spec: {k: v}") + formatPool("name: b", "size: 1")
	const (
		deleteA       = "{kind: Pool, metadata: {name: a}, $patch: delete}"
		deleteMissing = "{target: Pool/b, patch: {spec: {$patch: delete}}"
	)
	var cases []transformCase
	for _, c := range []struct {
		name, patches, errorText string
		expected                 fieldMap
	}{
		{name: "a glob is not merged", patches: "{kind: Pool, metadata: {name: '*'}, size: 2}",
			expected: fieldMap{"0.size": "2", "1.size": "2", "1.metadata": "{name: b}"}},
		{name: "a namespace selects", patches: "{kind: Pool, metadata: {namespace: one}, size: 2}",
			expected: fieldMap{"0.size": "2", "1.size": "1"}},
		{name: "a field named target", patches: "{kind: Pool, target: x}", expected: fieldMap{"0.target": "x"}},
		{name: "a field named op", patches: "{target: Pool, patch: {kind: Pool, op: x}}",
			expected: fieldMap{"0.op": "x"}},
		{name: "nested lists and nulls", patches: "[{kind: Pool, size: 2}, null, [{kind: Pool, size: 3}]]",
			expected: fieldMap{"0.size": "3"}},
		{name: "operations run in order", expected: fieldMap{"0.size": "1", "1.size": "2", "1.old": "1"},
			patches: "{target: Pool/b, patch: [{op: move, from: /size, path: /old}, {size: 2}]}"},
		{name: "a deleted object", patches: deleteA, expected: fieldMap{"0.metadata.name": "b", "1": missing}},
		{name: "a deleted object is not matched", patches: deleteA + ", " + deleteA, errorText: "Pool/a"},
		{name: "a deletion ends a list", patches: "{target: Pool/a, patch: [{$patch: delete}, {size: 2}]}",
			expected: fieldMap{"0.size": "1", "1": missing}},
		{name: "a deletion matches one of two objects", patches: "{target: Pool, patch: {spec: {$patch: delete}}}",
			expected: fieldMap{"0.spec.k": missing}},
		{name: "a deletion matches nothing", patches: deleteMissing + "}", errorText: "$patch"},
		{
			name: "an optional deletion", patches: deleteMissing + ", optional: true}",
			expected: fieldMap{"1.size": "1"},
		},
		{name: "replace keeps the identity", patches: "{target: Pool/a, patch: {$patch: replace, k: v}}",
			expected: fieldMap{
				"0": "{apiVersion: x.example/v1, kind: Pool, metadata: {name: a, namespace: one}, k: v}",
			}},
		{name: "null removes the namespace", patches: "{target: Pool/a, patch: {metadata: {namespace: null}}}",
			expected: fieldMap{"0.metadata": "{name: a}"}},
		{name: "a body with a kind keeps the name",
			patches:  "{target: Pool/a, patch: {kind: Queue, metadata: {name: x, namespace: one}, size: 2}}",
			expected: fieldMap{"0.kind": "Pool", "0.metadata.name": "a", "0.size": "2"}},
		{name: "a body with a kind and another namespace", errorText: "namespace",
			patches: "{target: Pool/a, patch: {kind: Pool, metadata: {namespace: two}}}"},
		{name: "a glob matches a new name", expected: fieldMap{"0.size": "3", "1.size": "1"},
			patches: "{target: 'Pool/a*', patch: {metadata: {name: new}}}, {target: 'Pool/ne*', patch: {size: 3}}"},
		{name: "an old name is not matched", errorText: "Pool/a",
			patches: "{target: Pool/a, patch: {metadata: {name: new}}}, {target: Pool/a, patch: {size: 3}}"},
		{name: "no match", patches: "{target: Queue, patch: {}, optional: false}", errorText: "Queue"},
		{name: "no patch", patches: "{target: Pool}", errorText: "patch"},
		{name: "no target", patches: "{patch: {size: 2}}", errorText: "target"},
		{name: "an operation without a target", patches: "{op: remove, path: /size}", errorText: "target"},
		{name: "an unknown key", patches: "{target: Pool, patch: {}, options: {}}", errorText: "options"},
		{name: "optional is a string", patches: "{target: Pool, patch: {}, optional: maybe}", errorText: "maybe"},
		{name: "a scalar patch", patches: "[word]", errorText: "word"},
		{name: "a scalar body", patches: "{target: Pool, patch: word}", errorText: "word"},
		{name: "a scalar target", patches: "{target: 12, patch: {}}", errorText: "12"},
	} {
		cases = append(cases, transformCase{name: c.name, objects: objects, steps: "!k8s.patch [" + c.patches + "]",
			expected: c.expected, errorText: c.errorText})
	}
	runTransformCases(t, cases)
}
