package integration

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"yisp/internal/testbed"
)

var chartFiles = files{
	"chart/Chart.yaml":           "{apiVersion: v2, name: probe, version: 1.10.0}",
	"chart/values.yaml":          "{kept: default, dropped: default}",
	"chart/crds/crd.yaml":        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: from-crds}}",
	"chart/templates/empty.yaml": "# only a comment",
	"chart/templates/config.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
data:
  values: {{ toJson .Values | quote }}
  minor: {{ .Capabilities.KubeVersion.Minor | quote }}
  api: {{ .Capabilities.APIVersions.Has "example.com/v1" | quote }}
`,
}

// useHelm isolates helm from the user's own settings.
func useHelm(t *testing.T) {
	t.Helper()
	testbed.RequirePrograms(t, "helm")
	for _, name := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"} {
		t.Setenv(name, t.TempDir())
	}
}

func writeHelmProject(t *testing.T, project files) string {
	t.Helper()
	useHelm(t)
	maps.Copy(project, chartFiles)
	return project.write(t, t.TempDir())
}

func TestHelmReceivesEveryOption(t *testing.T) {
	dir := writeHelmProject(t, files{"app/index.yaml": `!helm.template
chart: ../chart
release: shop
namespace: prod
values: {country: no, dropped: null, mode: "0644", size: 3}
include-crds: true
kube-version: 1.30
api-versions: [example.com/v1]
`})
	assertSameObjects(t, runCommand(t, dir, "yisp", "build", "app", "--allow-cmd=helm"), `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: from-crds, namespace: prod}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop, namespace: prod}
data: {values: '{"country":"no","kept":"default","mode":"0644","size":3}', minor: "30", api: "true"}`)
}

func TestHelmReadsARepository(t *testing.T) {
	served := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(served)))
	defer server.Close()
	program := "!helm.template {chart: probe, version: 1.10.0, repo: '" + server.URL + "'}"
	dir := writeHelmProject(t, files{"index.yaml": program})
	runCommand(t, dir, "helm", "package", "chart", "--destination", served)
	runCommand(t, dir, "helm", "repo", "index", served)
	assertContains(t, runCommand(t, dir, "yisp", "build", "--allow-cmd=helm"), "name: release-name",
		"namespace: default")
}

func TestHelmFailures(t *testing.T) {
	dir := writeHelmProject(t, files{
		"index.yaml":     "!helm.template {chart: chart}",
		"app/index.yaml": "!helm.template {chart: ../chart}",
	})
	_, err := tryCommand(t, dir, "yisp", "build")
	assertErrorContains(t, err, "--allow-cmd=helm")
	_, err = tryCommand(t, dir, "yisp", "build", "app", "--root=app", "--allow-cmd=helm")
	assertErrorContains(t, err, "outside")

	files{"chart/templates/fail.yaml": `{{ required "give a host" .Values.host }}`}.write(t, dir)
	_, err = tryCommand(t, dir, "yisp", "build", "--allow-cmd=helm")
	assertErrorContains(t, err, "give a host", "index.yaml:1")
}

func TestHelmChartIsADependency(t *testing.T) {
	dir := writeHelmProject(t, files{"index.yaml": "!helm.template {chart: chart}"})
	requireNoError(t, os.Mkdir(filepath.Join(dir, "out"), 0o777))
	runCommand(t, dir, "yisp", "build", "--allow-cmd=helm", "--out=out/all.yaml", "--depfile=out/all.d")
	assertContains(t, readFile(t, filepath.Join(dir, "out/all.d")), "chart/values.yaml", "chart/templates/config.yaml")
}

// installableChart has every feature that `helm install` treats differently from `helm template`.
var installableChart = files{
	"chart/Chart.yaml": "{apiVersion: v2, name: installed, version: 1.0.0}",
	"chart/crds/kinds.yaml": `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: doors.charts.example, labels: {from: chart}}
spec:
  group: charts.example
  scope: Cluster
  names: {kind: Door, plural: doors}
  versions:
    - name: v1
      served: yes
      storage: yes
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`,
	"chart/templates/door.yaml": `apiVersion: charts.example/v1
kind: Door
metadata: {name: door, labels: {from: chart}}
spec:
  plain: [no, On, y, N, yEs, "no", !!str off, !!bool yes, 0644, 0o17, 1_000, 1e3, 0x1F, 12:30, 2024-01-15, ~, =]
  keys: {on: a, 010: b, "no": c, True: d}
  repeated: {a: 1, b: 2}
  repeated: {a: 3}
  base: &base {a: 1, b: 2}
  merged: {<<: *base, b: 3}
  overridden: {b: 3, c: 4, <<: *base, d: 5}
  values: {{ toJson .Values | quote }}
  text: |
    ---
    # Source: not/a/marker
`,
	"chart/templates/maps.yaml": `{{- range $name, $more := dict
  "bare" "" "blank" "namespace: ''" "unset" "namespace: null" "pinned" "namespace: default"
  "installing" "annotations: {helm.sh/hook: 'pre-install,pre-delete'}"
  "deleting" "annotations: {helm.sh/hook: pre-delete}"
  "rolling" "annotations: {helm.sh/hook: post-rollback}"
  "testing" "annotations: {helm.sh/hook: test}" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {from: chart}
  {{ $more }}
{{- end }}
`,
	"chart/templates/list.yaml": `apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: listed, labels: {from: chart}}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: listed, labels: {from: chart}}}
`,
	"values.yaml": "{id: 94940e5, version: 1.10, mode: 0644, big: 123456789012345678901, text: '1.10'}",
	"index.yaml": `!helm.template
chart: chart
release: shop
namespace: installed
values: {id: 94940e5, version: 1.10, mode: 0644, big: 123456789012345678901, text: '1.10'}`,
}

// indexSpecsByName returns the spec of each object in a List, by its kind, namespace and name.
func indexSpecsByName(t *testing.T, list string) map[string]any {
	t.Helper()
	var parsed struct {
		Items []struct {
			Kind     string
			Metadata struct{ Name, Namespace string }
			Spec     any
		}
	}
	requireNoError(t, json.Unmarshal([]byte(list), &parsed))
	specs := map[string]any{}
	for _, item := range parsed.Items {
		if item.Kind == "CustomResourceDefinition" {
			item.Spec = nil // the server fills in its defaults
		}
		specs[item.Kind+" "+item.Metadata.Namespace+"/"+item.Metadata.Name] = item.Spec
	}
	return specs
}

func TestHelmTemplateMatchesHelmInstall(t *testing.T) {
	c := getSharedCluster(t)
	useHelm(t)
	dir := installableChart.write(t, t.TempDir())
	runCommand(t, dir, "helm", "install", "shop", "chart", "--values=values.yaml",
		"--namespace=installed", "--create-namespace", "--kubeconfig="+c.Kubeconfig)
	installed, err := c.kubectl(t.Context(), "",
		"get", "crds,doors,configmaps,clusterroles", "--all-namespaces", "--selector=from=chart", "--output=json")
	requireNoError(t, err)
	expected := indexSpecsByName(t, installed)
	actual := indexSpecsByName(t, runCommand(t, dir, "yisp", "build", "--allow-cmd=helm", "-o", "json"))
	if difference := cmp.Diff(expected, actual); difference != "" || len(actual) == 0 {
		t.Errorf("-installed +built:\n%s", difference)
	}
}
