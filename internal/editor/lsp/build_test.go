package lsp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/editor/lsp"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web}]}
`

const patch = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template: {spec: {$patch: replace, containers: [{name: a, image: a}]}}
  replicas: 2
`

// waitForBuilds waits for the builds started so far. Builds are serialized, so it waits for two more that fail.
func (e *testEditor) waitForBuilds() {
	for _, word := range []string{"one", "two"} {
		e.save("last.yaml", "!error "+word)
		e.expectDiagnostics("last.yaml", "0:0-6 error "+word)
	}
}

func TestErrorsOnSave(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{"lib.yaml": "&half !lambda [[n], !div [*n, 0]]\n"})
	e.save("alone.yaml", deployment+"  replica: 2\n")
	e.expectDiagnostics("alone.yaml", "8:2-9 error Deployment/web: ")
	e.setBuffer("alone.yaml", deployment+"  replicas: 2\n")
	e.expectDiagnostics("alone.yaml")

	e.save("twice.yaml", "a: *nope\n")
	e.waitForBuilds()
	e.expectDiagnostics("twice.yaml", "0:3-8 error *nope is not bound")

	e.save("app.yaml", "!import {lib: lib.yaml}\n---\na: !lib.half 1\n")
	e.expectDiagnostics("lib.yaml", "0:")
	e.expectDiagnostics("app.yaml", "2:3-12 error lib.yaml:1:")
	e.save("lib.yaml", "&half !lambda [[n], !div [*n, 2]]\n")
	e.expectDiagnostics("app.yaml")
	e.expectDiagnostics("lib.yaml")
}

func TestPatchesAreBuiltWithTheirBase(t *testing.T) {
	for name, loads := range map[string]string{
		"prod/patches/web.yaml":   "!include patches/*.yaml",
		"prod/computed.yaml":      "!include [!strings.concat [computed, .yaml]]",
		"shared/web.yaml":         "!include ../shared/web.yaml",
		"shared/patch/index.yaml": "!include ../shared/patch",
	} {
		t.Run(name, func(t *testing.T) {
			e := startEditor(t, yisp.Options{}, files{
				"base.yaml": deployment, name: "",
				"prod/index.yaml": "!k8s.patch\n- !include ../base.yaml\n- " + loads + "\n",
			})
			e.save(name, strings.Replace(patch, "replicas: 2", "replicas: two", 1))
			e.expectDiagnostics(name, "5:12-15 error Deployment/web: ")
			e.save(name, patch)
			e.waitForBuilds()
			e.expectDiagnostics(name)
		})
	}
}

func TestNoFalseErrorsOnSave(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the server downloaded a file")
	}))
	defer server.Close()
	e := startEditor(t, yisp.Options{AllowCommands: []string{yisp.AnyCommand}}, files{
		"yisp.lock": fmt.Sprintf("version: 1\nmodules:\n  %s/a.yaml: sha256:%064d\n", server.URL, 0),
	})
	for name, text := range (files{
		"library.yaml": "&f !lambda [[a], *a]\n",
		"values.yaml":  "region: *values.region\n",
		"program.yaml": "!exec.cmd {cmd: touch, args: [ran]}\n",
		"remote.yaml":  "!include " + server.URL + "/a.yaml\n",
	}) {
		e.save(name, text)
		e.waitForBuilds()
		e.expectDiagnostics(name)
	}
	if _, err := os.Stat(filepath.Join(e.dir, "ran")); err == nil {
		t.Error("the server ran a program")
	}
	e.save("merged.yaml", "!let {all: !maps.merge [{}, *values]}\n---\nregion: *all.region\n")
	e.expectDiagnostics("merged.yaml", `2:8-19 note all has no field "region"`)
}

func TestCommandLineValuesAreChecked(t *testing.T) {
	e := startEditor(t, yisp.Options{Values: []yisp.Setting{yisp.Set("region=eu")}}, nil)
	e.save("a.yaml", "- *values.region\n- *values.zone\n")
	e.expectDiagnostics("a.yaml", `1:2-14 error values has no field "zone"`)
}

func TestALongBuildBlocksNothingAndIsCancelled(t *testing.T) {
	e := startEditor(t, yisp.Options{MaxSteps: 1 << 60}, nil)
	const endless = "&f !lambda [[n], !if [!lt [*n, 1], 1, !add [!f [!sub [*n, 1]], !f [!sub [*n, 1]]]]]\n---\n!f 90\n"
	e.save("a.yaml", endless)
	if sendRequest[*lsp.Hover](e, "hover", "b.yaml", "!a‸dd [1, 2]") == nil {
		t.Error("no hover during the build")
	}
	e.expectDiagnostics("b.yaml")
	e.save("a.yaml", "!error stop\n")
	e.expectDiagnostics("a.yaml", "0:0-6 error stop")
	e.save("a.yaml", endless) // and the server still ends
}
