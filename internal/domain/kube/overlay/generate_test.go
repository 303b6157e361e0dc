package overlay_test

import (
	"strings"
	"testing"
)

// formatGenerator returns a document that calls the generator k8s.<builtin>.
func formatGenerator(builtin, options string) string {
	return "---\n!k8s." + builtin + " {" + options + "}\n"
}

const noChange = "!k8s.select {}"

func TestGenerators(t *testing.T) {
	const maxLineLength = 64 << 10
	files := map[string]string{
		"text.txt": "é", "binary.bin": "\xff",
		"app.env":      "# comment\n\n  A=1 \nB='two' # three\nC=a=b\nD\n=ignored\r\nE=last\r",
		"repeated.env": "KEY=1\nKEY=2\n",
		"max.env":      "A=" + strings.Repeat("a", maxLineLength-3) + "\nB=1\n",
		"long.env":     "A=" + strings.Repeat("a", maxLineLength-2) + "\nB=1\n",
	}
	var cases []transformCase
	for _, c := range []struct {
		builtin, options, errorText string
		expected                    fieldMap
	}{
		{builtin: "configmap", expected: fieldMap{"0.data": missing, "0.binaryData": missing, "0.type": missing}},
		{builtin: "secret", expected: fieldMap{"0.data": "{}", "0.type": "Opaque"}},
		{builtin: "secret", options: "type: x.example/key", expected: fieldMap{"0.type": "x.example/key"}},
		{builtin: "configmap", options: "files: [text.txt, binary.bin]",
			expected: fieldMap{"0.data": "{text.txt: é}", "0.binaryData": "{binary.bin: /w==}"}},
		{builtin: "secret", options: "files: [text.txt, binary.bin]",
			expected: fieldMap{"0.data": "{text.txt: w6k=, binary.bin: /w==}", "0.binaryData": missing}},
		{builtin: "configmap", options: "hash: false, namespace: one, labels: {k: 1}, annotations: {j: true}",
			expected: fieldMap{"0.metadata": "{name: a, namespace: one, labels: {k: '1'}, annotations: {j: 'true'}}"}},
		{builtin: "configmap", options: "labels: {tier: [a]}", errorText: "tier"},
		{builtin: "configmap", options: "data: {azAZ09-_.: v}", expected: fieldMap{"0.data": "{azAZ09-_.: v}"}},
		{builtin: "configmap", options: "data: {a/b: v}", errorText: "a/b"},
		{builtin: "configmap", options: "data: {'a:b': v}", errorText: "a:b"},
		{builtin: "configmap", options: "data: {é: v}", errorText: "é"},
		{builtin: "configmap", options: "data: {'': v}", errorText: `""`},
		{builtin: "configmap", options: "data: {port: null}", errorText: "port"},
		{builtin: "configmap", options: "data: {text.txt: v}, files: text.txt", errorText: "text.txt"},
		{builtin: "configmap", options: "envs: app.env",
			expected: fieldMap{"0.data": `{A: "1 ", B: "'two' # three", C: a=b, D: "", E: last}`}},
		{builtin: "configmap", options: "envs: repeated.env", errorText: "KEY"},
		{builtin: "configmap", options: "envs: max.env", expected: fieldMap{"0.data.B": "'1'"}},
		{builtin: "configmap", options: "envs: long.env", errorText: "64"},
	} {
		cases = append(cases, transformCase{
			name: c.builtin + " " + c.options, objects: formatGenerator(c.builtin, "name: a, "+c.options),
			steps: noChange, files: files, expected: c.expected, errorText: c.errorText,
		})
	}
	runTransformCases(t, cases)
}

// The integration tests verify the hash function against Kustomize. These cases cover when it is applied.
func TestHashedNames(t *testing.T) {
	const hashedName, path = "app-4h2mbtbbt6", "1.spec.volumes.0.configMap.name" // the hash of {a: b}
	const volume = "containers: [{name: a}], volumes: [{configMap: {name: app}}]"
	const setData = "!k8s.patch {kind: ConfigMap, data: {a: b}}"
	generator, pod := formatGenerator("configmap", "name: app, data: {a: b}"), formatPod("name: a", volume)
	inOne := formatGenerator("configmap", "name: app, namespace: one, data: {a: b}")
	inTwo := formatGenerator("configmap", "name: app, namespace: two, data: {a: other}")
	runTransformCases(t, []transformCase{
		{name: "a reference gets the hash", objects: generator + pod, steps: noChange,
			expected: fieldMap{"0.metadata.name": hashedName, path: hashedName}},
		{name: "a suffix precedes the hash", objects: generator + pod, steps: "!k8s.suffix -s",
			expected: fieldMap{"0.metadata.name": "app-s-4h2mbtbbt6", path: "app-s-4h2mbtbbt6"}},
		{name: "a suffix follows a literal name", objects: formatObject("v1", "ConfigMap", "name: "+hashedName, ""),
			steps: "!k8s.suffix -s", expected: fieldMap{"0.metadata.name": hashedName + "-s"}},
		{name: "metadata is not hashed", objects: generator, steps: "!k8s.labels {k: v}\n!k8s.namespace one",
			expected: fieldMap{"0.metadata.name": hashedName}},
		{name: "patched data is hashed again", objects: formatGenerator("configmap", "name: app, data: {a: old}") + pod,
			steps: setData, expected: fieldMap{"0.metadata.name": hashedName, path: hashedName}},
		{name: "a name inside a string is updated", steps: "!k8s.prefix p-",
			objects:  generator + formatPool("name: a", "args: ['"+hashedName+",x="+hashedName+"', app]"),
			expected: fieldMap{"1.args": "['p-" + hashedName + ",x=p-" + hashedName + "', app]"}},
		{name: "a name inside a Secret is updated", steps: "!k8s.prefix p-",
			objects:  generator + formatGenerator("secret", "name: a, hash: false, data: {k: "+hashedName+"}"),
			expected: fieldMap{"1.data.k": "cC1hcHAtNGgybWJ0YmJ0Ng=="}},
		{name: "a new name changes the hash of data that contains it", steps: "!k8s.prefix p-",
			objects:  generator + formatGenerator("configmap", "name: outer, data: {k: "+hashedName+"}"),
			expected: fieldMap{"1.metadata.name": "p-outer-2m9c7hf6k4", "1.data.k": "p-" + hashedName}},
		{name: "a patch of the name removes the hash", objects: generator + pod,
			steps:    "!k8s.patch {target: ConfigMap, patch: {metadata: {name: fixed}}}",
			expected: fieldMap{"0.metadata.name": "fixed", path: "fixed"}},
		{name: "a literal name has priority", steps: noChange, expected: fieldMap{path: "app"},
			objects: generator + pod + formatObject("v1", "ConfigMap", "name: app", "")},
		{name: "another kind", objects: formatGenerator("secret", "name: app") + pod, steps: noChange,
			expected: fieldMap{path: "app"}},
		{name: "another namespace", objects: inOne + formatPod("name: a, namespace: two", volume), steps: noChange,
			expected: fieldMap{path: "app"}},
		{name: "the same namespace has priority", steps: noChange, expected: fieldMap{path: hashedName},
			objects: inTwo + formatPod("name: a, namespace: one", volume) + inOne},
		{name: "two candidates", objects: inOne + pod + inTwo, steps: noChange, errorText: hashedName},
		{name: "data contains its own name", objects: generator, errorText: "ConfigMap/app",
			steps: "!k8s.patch {kind: ConfigMap, data: {a: " + hashedName + "}}"},
	})
}
