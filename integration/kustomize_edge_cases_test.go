package integration

import (
	"strings"
	"testing"

	"yisp/internal/testbed"
)

func TestEdgeCasesAgreeWithKustomize(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	const objects = `apiVersion: v1
kind: ConfigMap
metadata:
  name: source
data:
  empty: ""
  gone: null
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, finalizers: [a]}}
---
apiVersion: shop.example/v1
kind: Pool
metadata:
  name: pool
spec:
  bare: {}
  flow: {a: 1}
  from: 2020-01-01
  until: 2021-01-01
  large: 9007199254740993
  block:
    blank:
    folded: >
      a
        b
      c
`
	copying := func(kind, from, to string) string {
		return "{source: {kind: " + kind + ", fieldPath: " + from + "}, " +
			"targets: [{select: {kind: Pool}, fieldPaths: [" + to + "], options: {create: true}}]}"
	}
	copiesEmpty := "replacements: [" +
		copying("ConfigMap", "data.empty", "spec.bare.a, spec.bare.b.c, spec.flow.b, spec.block.b, spec.b") + "]\n"
	const (
		generates  = "configMapGenerator: [{name: made, literals: [a=b]}]\n"
		patchPool  = "patches: [{path: patch.yaml, target: {kind: Pool}}]\n"
		patchMade  = generates + "patches: [{path: patch.yaml, target: {name: made}}]\n"
		partial    = "kind: Any\nmetadata: {name: any}\n"
		addsNumber = "- {op: add, path: /spec/n1, value: 9223372036854775807}"
	)
	for name, c := range map[string]struct{ steps, patch string }{
		"empty text is created":          {steps: copiesEmpty},
		"empty text after a JSON patch":  {patchPool + copiesEmpty, "- {op: add, path: /a, value: 1}"},
		"empty text in a map now filled": {patchPool + copiesEmpty, partial + "spec:\n  bare:\n    z: 1"},
		"a block is copied into brackets": {
			steps: "replacements: [" + copying("Pool", "spec.block", "spec.bare.a, spec.copy") + "]",
		},
		"a date is copied over a date": {steps: "replacements: [" + copying("Pool", "spec.from", "spec.until") + "]"},
		"yes in a config is text": {"transformers: [patch.yaml]", `{apiVersion: builtin, kind: LabelTransformer,
			metadata: {name: a}, labels: {a: yes}, fieldSpecs: [{path: metadata/labels, create: true}]}`},
		"replicas by a name of another kind": {
			"patches: [{path: patch.yaml, target: {kind: Deployment}}]\nreplicas: [{name: web, count: 3}]",
			"- {op: replace, path: /kind, value: StatefulSet}\n- {op: replace, path: /metadata/name, value: db}",
		},
		"any local-config but false": {steps: `commonAnnotations: {config.kubernetes.io/local-config: "no"}
patchesJson6902:
- target: {name: pool}
  patch: '- {op: replace, path: /metadata/annotations/config.kubernetes.io~1local-config, value: "false"}'`},
		"an OpenAPI file displaces the built-in keys": {`openapi: {path: patch.yaml}
patches:
- patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, finalizers: [b]}}"`, `{"definitions": {}}`},
		"a JSON patch rounds numbers": {patchPool, addsNumber},
		"a missing key reads as null": {
			patchPool, "- {op: test, path: /spec/a, value: null}\n- {op: copy, from: /spec/a, path: /spec/b}",
		},
		"optional means nothing": {patchPool, "- {op: add, path: /a, value: 1, optional: maybe}"},
		"the hash of what is read": {
			patchMade, partial + "data:\n  day: 2020-01-01\n  text: >\n    a\n      b\n    c\n",
		},
		"the hash of null data": {patchMade, "- {op: replace, path: /data, value: null}"},
		"a merge over a null":   {steps: "configMapGenerator: [{name: source, behavior: merge, literals: [a=b]}]"},
		"annotations are replaced": {steps: generates + "replacements: [{source: {kind: Pool, fieldPath: spec.flow}, " +
			"targets: [{select: {name: made}, fieldPaths: [metadata.annotations], options: {create: true}}]}]"},
	} {
		t.Run(name, func(t *testing.T) {
			tree := files{
				"kustomization.yaml": "resources: [objects.yaml]\n" + c.steps,
				"objects.yaml":       objects,
				"patch.yaml":         c.patch,
			}
			requireNoError(t, compareBuilds(t, golden, tree, "."))
		})
	}
}

// Argo CD passes Kustomize the cluster's version and APIs as flags, and a plugin the same in variables. No chart
// here has apiVersions, since Kustomize writes those of one chart over its flag for all the others.
func TestAKustomizationsChartsSeeArgoCDsCluster(t *testing.T) {
	testbed.RequirePrograms(t, "helm") // yisp runs it too.
	golden := openKustomizeGoldenFile(t)
	tree := files{
		"kustomization.yaml": `helmCharts:
- {name: c, releaseName: a}
- {name: c, releaseName: b, kubeVersion: 1.20.0}`,
		"charts/c/Chart.yaml":  "{apiVersion: v2, name: c, version: 1.0.0}",
		"charts/c/values.yaml": "{}",
		"charts/c/templates/t.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: "{{.Release.Name}}"}
data:
  version: "{{.Capabilities.KubeVersion.Version}}"
  apis: '{{.Capabilities.APIVersions.Has "served/v1"}}'`,
	}
	c := newBuildCase(t, tree, ".", "--enable-helm", "--helm-kube-version=1.31.0", "--helm-api-versions=served/v1")
	expected := c.loadKustomizeOutput(t, golden)
	if !strings.Contains(expected, "v1.31.0") {
		t.Fatalf("Kustomize ignored --helm-kube-version:\n%s", expected)
	}
	t.Setenv("ARGOCD_APP_SOURCE_PATH", ".")
	t.Setenv("KUBE_VERSION", "1.31.0")
	t.Setenv("KUBE_API_VERSIONS", "served/v1")
	assertSameObjects(t, runCommand(t, c.dir, "yisp", "argocd", "--allow-cmd=helm"), expected)
}

func TestAGeneratorsFileFromGitIsKeyedByItsName(t *testing.T) {
	fileURL := createUpstreamRepository(t, files{"motd.txt": "hello"}) + "//motd.txt"
	dir := files{
		"kustomization.yaml": `configMapGenerator: [{name: a, files: ["` + fileURL + `?ref=v1"]}]`,
	}.write(t, t.TempDir())
	runCommand(t, dir, "yisp", "lock")
	assertContains(t, runCommand(t, dir, "yisp", "build"), "  motd.txt: hello")
}
