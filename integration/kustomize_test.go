package integration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	diff "github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"yisp/internal/testbed"
)

// parseObjects parses a YAML stream as Kubernetes does.
func parseObjects(t *testing.T, stream string) (all []any) {
	t.Helper()
	for text := range strings.SplitSeq(stream, "\n---\n") {
		var object any
		requireNoError(t, yaml.Unmarshal([]byte(text+"\n"), &object, useNumbers))
		all = append(all, object)
	}
	return all
}

// useNumbers keeps the digits of integers that a float64 would round.
func useNumbers(decoder *json.Decoder) *json.Decoder {
	decoder.UseNumber()
	return decoder
}

func assertSameObjects(t *testing.T, actual, expected string) {
	t.Helper()
	if d := diff.Diff(parseObjects(t, expected), parseObjects(t, actual)); d != "" {
		t.Errorf("-expected +actual:\n%s", d)
	}
}

// sortLists sorts every list of maps, since Kustomize reorders objects and puts new items first.
// It also joins the lines into which Kustomize breaks base64.
func sortLists(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for key, part := range v {
			sortLists(part)
			isBase64 := key == "binaryData" || (key == "data" && v["kind"] == "Secret")
			if data, isMap := part.(map[string]any); isMap && isBase64 {
				for name, text := range data {
					data[name] = strings.ReplaceAll(fmt.Sprint(text), "\n", "")
				}
			}
		}
	case []any:
		for _, item := range v {
			sortLists(item)
		}
		slices.SortStableFunc(v, func(a, b any) int { return cmp.Compare(formatSortKey(a), formatSortKey(b)) })
	}
	return v
}

func formatSortKey(v any) string {
	if _, ok := v.(map[string]any); !ok {
		return ""
	}
	text, _ := json.Marshal(v) // it was read from JSON
	return string(text)
}

// assertMatchesKustomize checks that Kustomize and yisp build the same objects from dir.
func assertMatchesKustomize(t *testing.T, dir string) {
	t.Helper()
	compareUnordered(t, runCommand(t, dir, "yisp", "build"), runCommand(t, dir, "kustomize", "build"))
}

// compareUnordered fails t unless the streams actual and expected are equal except for the order of lists of maps.
func compareUnordered(t *testing.T, actual, expected string) {
	t.Helper()
	actual, expected = strings.TrimSuffix(actual, "\n"), strings.TrimSuffix(expected, "\n")
	if d := diff.Diff(sortLists(parseObjects(t, expected)), sortLists(parseObjects(t, actual))); d != "" {
		t.Errorf("-kustomize +yisp:\n%s", d)
	}
}

// compareIndexFile checks that the index file of tree builds the same objects as its kustomization, and returns them.
func compareIndexFile(t *testing.T, golden *goldenFile, tree files) string {
	t.Helper()
	c := newBuildCase(t, tree, ".")
	actual, err := c.runYisp(t)
	requireNoError(t, err)
	compareUnordered(t, actual, c.loadKustomizeOutput(t, golden))
	return actual
}

func TestPatchesAgreeWithKustomize(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	base := readFile(t, "testdata/kustomize/base.yaml")
	for patch := range strings.SplitSeq(readFile(t, "testdata/kustomize/patches.yaml"), "\n---\n") {
		name, _, _ := strings.Cut(strings.TrimPrefix(patch, "# "), "\n")
		t.Run(name, func(t *testing.T) {
			entry := map[string]any{"patch": patch}
			if parsed, _ := parseObjects(t, patch)[0].(map[string]any); parsed["target"] != nil {
				body, err := yaml.Marshal(parsed["patch"])
				requireNoError(t, err)
				entry = map[string]any{"target": parsed["target"], "patch": string(body)}
			}
			kustomization, err := yaml.Marshal(map[string]any{
				"resources": []string{"base.yaml"},
				"patches":   []any{entry},
			})
			requireNoError(t, err)
			tree := files{
				"base.yaml": base, "patch.yaml": patch, "kustomization.yaml": string(kustomization),
				"index.yaml": "!k8s.patch [!include [base.yaml], !include [patch.yaml]]",
			}
			unpatched, err := newBuildCase(t, tree, "base.yaml").runYisp(t)
			requireNoError(t, err)
			if compareIndexFile(t, golden, tree) == unpatched {
				t.Error("the patch changes nothing")
			}
		})
	}
}

func TestTransformersAgreeWithKustomize(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	// Kustomize also labels and annotates the Jobs of a CronJob, which is a documented difference.
	jobs := func(metadata string) string {
		return "\n- !k8s.patch {kind: CronJob, spec: {jobTemplate: {metadata: " + metadata + "}}}"
	}
	for _, c := range []struct{ field, step string }{
		{field: "namespace: prod", step: "!k8s.namespace prod"},
		{
			field: "labels: [{pairs: {team: pay}, includeTemplates: true}]",
			step:  "!k8s.labels {team: pay}" + jobs("{labels: {team: pay}}"),
		},
		{
			field: "commonAnnotations: {owner: pay}",
			step:  "!k8s.annotations {owner: pay}" + jobs("{annotations: {owner: pay}}"),
		},
		{field: "images: [{name: shop, newName: store, newTag: v2}]", step: "!k8s.images {shop: 'store:v2'}"},
		{
			field: "images: [{name: 'example.com:5000/proxy', newTag: v3}]",
			step:  "!k8s.images {'example.com:5000/proxy': 'example.com:5000/proxy:v3'}",
		},
		{
			field: "replicas: [{name: shop, count: 4}]",
			step:  "!k8s.patch {kind: Deployment, metadata: {name: shop}, spec: {replicas: 4}}",
		},
	} {
		t.Run(c.field, func(t *testing.T) {
			compareIndexFile(t, golden, files{
				"base.yaml":          readFile(t, "testdata/kustomize/base.yaml"),
				"kustomization.yaml": "resources: [base.yaml]\n" + c.field,
				"index.yaml":         "!chain\n- !include [base.yaml]\n- " + c.step,
			})
		})
	}
}

func TestHashesAgreeWithKustomize(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	compareIndexFile(t, golden, files{
		"text.conf": "a <b> & \"c\"\té\u2028😀\r\n\nlast\n",
		"empty.txt": "",
		"image.bin": "\xff\x00\xfe",
		"long.bin":  strings.Repeat("\xff\x00\xfe", 100),
		"long.txt":  strings.Repeat("long ", 100),
		// The base64 of these ends near the end of a line.
		"51.txt":  strings.Repeat("a", 51),
		"52.txt":  strings.Repeat("a", 52),
		"105.txt": strings.Repeat("a", 105),
		"kustomization.yaml": `
configMapGenerator:
- {name: empty}
- {name: literals, literals: [b=2, a=true, C=<é>, d=, e=1.10, f=null]}
- {name: files, namespace: shop, files: [text.conf, empty.txt], options: {labels: {a: b}}}
- {name: binary, files: [image.bin]}
- {name: mixed, files: [image.bin, text.conf]}
- {name: plain, literals: [a=b], options: {disableNameSuffixHash: true}}
- {name: long, files: [long.bin, long.txt]}
secretGenerator:
- {name: literals, literals: [a=b]}
- {name: typed, type: example.com/token, files: [image.bin]}
- {name: long, files: [long.txt, 51.txt, 52.txt, 105.txt]}
- {name: empty}
`,
		"index.yaml": `!documents
- !k8s.configmap {name: empty}
- !k8s.configmap {name: literals, data: {b: 2, a: true, C: <é>, d: "", e: 1.10, f: "null"}}
- !k8s.configmap {name: files, namespace: shop, files: [text.conf, empty.txt], labels: {a: b}}
- !k8s.configmap {name: binary, files: [image.bin]}
- !k8s.configmap {name: mixed, files: [image.bin, text.conf]}
- !k8s.configmap {name: plain, data: {a: b}, hash: false}
- !k8s.configmap {name: long, files: [long.bin, long.txt]}
- !k8s.secret {name: literals, data: {a: b}}
- !k8s.secret {name: typed, type: example.com/token, files: [image.bin]}
- !k8s.secret {name: long, files: [long.txt, 51.txt, 52.txt, 105.txt]}
- !k8s.secret {name: empty}
`,
	})
}

func TestKustomizeRunsKRM(t *testing.T) {
	testbed.RequirePrograms(t, "kustomize")
	build := func(role, spec string) (string, error) {
		return tryCommand(t, files{
			"kustomization.yaml": "resources: [pod.yaml]\nconfigMapGenerator: [{name: app, literals: [a=b]}]\n" +
				role + ": [function.yaml]",
			"pod.yaml": `apiVersion: v1
kind: Pod
metadata: {name: a}
spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: app}}]}]}`,
			"more/index.yaml": "{apiVersion: v1, kind: ServiceAccount, metadata: {name: made}}",
			"function.yaml": `apiVersion: krm.yisp.gammalab.net/v1
kind: Yisp
metadata:
  name: test
  annotations:
    config.kubernetes.io/function: "exec: {path: yisp, args: [krm]}"
spec: ` + spec,
		}.write(t, t.TempDir()), "kustomize", "build", "--enable-alpha-plugins", "--enable-exec")
	}
	t.Run("a transformer keeps hashes and references", func(t *testing.T) {
		out, err := build("transformers", `{yisp: "!k8s.containers [*items, {tty: true}]"}`)
		requireNoError(t, err)
		assertSameObjects(t, out, `{apiVersion: v1, kind: ConfigMap, metadata: {name: app-4h2mbtbbt6}, data: {a: b}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec: {containers: [{name: a, image: a, tty: true, envFrom: [{configMapRef: {name: app-4h2mbtbbt6}}]}]}`)
	})
	t.Run("a generator adds objects", func(t *testing.T) {
		out, err := build("generators", "{target: more}")
		requireNoError(t, err)
		assertContains(t, out, "name: made", "kind: Pod")
		if n := len(parseObjects(t, out)); n != 3 {
			t.Errorf("there are %d objects in\n%s", n, out)
		}
	})
	t.Run("an unknown field fails the build", func(t *testing.T) {
		_, err := build("transformers", `{yisp: "!k8s.containers [*items, {tyy: true}]"}`)
		assertErrorContains(t, err, `has no field "tyy"`)
	})
	t.Run("validation can be disabled", func(t *testing.T) {
		const spec = `{yisp: "!k8s.containers [*items, {tyy: true}]", allowUntypedManifest: true}`
		out, err := build("transformers", spec)
		requireNoError(t, err)
		assertContains(t, out, "tyy: true")
	})
	t.Run("no objects is an error", func(t *testing.T) {
		_, err := build("transformers", `{yisp: "!k8s.select [*items, Job]"}`)
		assertErrorContains(t, err, "--allow-empty")
	})
}

// TestDifferencesFromKustomize verifies the manual's table. Each expected value is a substring of the output or error.
func TestDifferencesFromKustomize(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	const (
		pod   = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [%s]}]}}"
		pool  = "{apiVersion: example.com/v1, kind: Pool, metadata: {name: a}, nodes: [{name: %s}]}"
		space = "{apiVersion: v1, kind: Namespace, metadata: {name: old}}"
	)
	base := fmt.Sprintf(pod, "{name: OLD}")
	for _, c := range []struct{ name, base, patch, field, step, inKustomize, inYisp string }{
		{
			name: "a new item", base: base, patch: fmt.Sprintf(pod, "{name: NEW}"),
			inKustomize: "NEW - name: OLD", inYisp: "OLD - name: NEW",
		},
		{
			name: "an item without its key", base: base, patch: fmt.Sprintf(pod, "{value: a}"),
			inKustomize: "env: []", inYisp: `lacks "name"`,
		},
		{
			name: "a list with no schema", base: fmt.Sprintf(pool, "old"), patch: fmt.Sprintf(pool, "new"),
			inKustomize: "nodes: - name: new.", inYisp: "no schema specifies",
		},
		{
			name: "an unused image", base: base,
			field: "images: [{name: b, newTag: c}]", step: "!k8s.images {b: 'b:c'}",
			inKustomize: "OLD", inYisp: "no container uses",
		},
		{
			name: "an unmatched target", base: base,
			field:       `patches: [{target: {kind: Job}, patch: '[{"op": "remove", "path": "/spec"}]'}]`,
			step:        "!k8s.patch {target: Job, patch: {op: remove, path: /spec}}",
			inKustomize: "OLD", inYisp: "no object matches",
		},
		{
			name: "a Namespace", base: space, field: "namespace: new", step: "!k8s.namespace new",
			inKustomize: "name: new", inYisp: "name: old",
		},
		{
			name: "the order", base: base + "\n---\n" + space, field: "namePrefix: ''", step: "!k8s.labels {}",
			inKustomize: "name: old ---", inYisp: "name: old.",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			field := cmp.Or(c.field, "patches: [{path: patch.yaml}]")
			step := cmp.Or(c.step, "!k8s.patch [!ref patch.yaml]")
			build := newBuildCase(t, files{
				"base.yaml":          "---\n" + c.base,
				"patch.yaml":         "---\n" + c.patch,
				"kustomization.yaml": "resources: [base.yaml]\n" + field,
				"index.yaml":         "!chain\n- !include [base.yaml]\n- " + step,
			}, ".")
			// The period marks the end of the output.
			normalizeOutput := func(out string) string { return strings.Join(strings.Fields(out), " ") + "." }
			assertContains(t, normalizeOutput(build.loadKustomizeOutput(t, golden)), c.inKustomize)
			out, err := build.runYisp(t)
			if err != nil {
				out = err.Error()
			}
			assertContains(t, normalizeOutput(out), c.inYisp)
		})
	}
}
