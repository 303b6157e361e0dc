package lsp_test

import (
	"slices"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/editor/lsp"
)

func TestCompletion(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\n"
	e := startEditor(t, yisp.Options{}, sampleProject)
	for text, expected := range map[string]string{
		"a: !‸":                                   "strings.split if string yisp -+",
		"a: [!strings.‸]":                         "strings.split -add",
		"a: !yisp [ad‸":                           "add lambda",
		"a: !yisp\n  - ‸":                         "add",
		imports + "a: &n 1\nb: !‸":                "web add -n",
		imports + "a: !web.‸\nb: 1":               "web.app -add",
		imports + "a: !lib.web.a‸p {name: a}":     "lib.web.app",
		imports + "a: *‸\nb: &later 1":            "web values -later -add",
		imports + "a: *web.‸":                     "app sizes -name",
		imports + "a: [*web.sizes.‸\nb: 1":        "small large",
		imports + "a: !fmt \"x-(*web.‸":           "sizes",
		imports + "a: \"open\nb: *w‸":             "web",
		"&f !lambda [[a, b], !if [*‸":             "a b f",
		"&f !lambda [[a], 1]\n---\n*‸":            "f -a",
		imports + "!web.app {\n  name: a,\n  ‸\n": "port -name",
		imports + "!web.app {‸}":                  "name port",
		imports + "!web.app {name: a, ‸":          "port -name",
		imports + "!web.app\nname: a\np‸":         "port -name",
		imports + "a: !web.app\n  ‸":              "name port",
		imports + "a: !web.app\n  ‸\n  port: 1":   "name -port",
		imports + "!yisp [*web.app, {‸}]":         "name",
		imports + "- *web.app\n- {‸}":             "",
		imports + "!web.app {name: ‸}":            "",
		"!k8s.configmap {‸}":                      "name files hash",
		"!include ‸":                              "lib/ data.yaml -app.yaml",
		"!include\n- lib/‸":                       "web.yaml notes.txt",
		"!import {a: lib/w‸":                      "web.yaml -notes.txt",
		"a: !files.read \"./lib/‸":                "notes.txt",
		"!include ../‸":                           "",
		pod + "‸":                                 "spec metadata -kind",
		pod + "spec:\n  ‸":                        "containers",
		pod + "spec:\n  con‸\n  hostname: a":      "containers -hostname",
		pod + "spec:\n  containers:\n  - ‸":       "image",
		pod + "spec:\n  containers:\n    - name: a\n      ‸\n  hostname: a":   "image -name",
		pod + "spec:\n  containers: !for\n  - n: [1]\n  - ports: [{‸}]":       "containerPort",
		pod + "spec: !maps.merge [{‸}]":                                       "containers",
		pod + "spec: !let [{‸}, 1]":                                           "",
		pod + "spec: ‸":                                                       "",
		pod + "# ‸":                                                           "",
		"&f !lambda\n- []\n- apiVersion: v1\n  kind: Service\n  spec:\n    ‸": "ports",
	} {
		e.expectCompletions(text, expected)
	}
}

// expectCompletions checks the labels at the ‸ in text. A label in expected that starts with - must be absent.
// If expected is empty, there must be no completions.
func (e *testEditor) expectCompletions(text, expected string) {
	e.Helper()
	var actual []string
	for _, item := range sendRequest[[]lsp.CompletionItem](e, "completion", "app.yaml", text) {
		actual = append(actual, item.Label)
	}
	if expected == "" && actual != nil {
		e.Errorf("%q has the completions %q, expected none", text, actual)
	}
	for label := range strings.FieldsSeq(expected) {
		name, isExcluded := strings.CutPrefix(label, "-")
		if slices.Contains(actual, name) == isExcluded {
			e.Errorf("%q has the completions %q, expected %s", text, actual[:min(len(actual), 10)], label)
		}
	}
}

func TestCompletionReplacesTypedPrefix(t *testing.T) {
	e := startEditor(t, yisp.Options{}, sampleProject)
	for _, c := range []struct{ text, insert, span string }{
		{"😀: !strings.sp‸", "strings.split", "0:5-15"},
		{imports + "a: *web.si‸", "sizes", "2:8-10"},
		{imports + "!web.app {na‸}", "name: ", "2:10-12"},
		{imports + "!web.app {na‸: a}", "name", "2:10-12"},
		{"!include two w‸", "two words.yaml", "0:9-14"},
		{"\ufeff!include lib/w‸\r\n", "web.yaml", "0:14-15"},
	} {
		items := sendRequest[[]lsp.CompletionItem](e, "completion", "app.yaml", c.text)
		if !slices.ContainsFunc(items, func(item lsp.CompletionItem) bool {
			return item.TextEdit.NewText == c.insert && formatRange(item.TextEdit.Range) == c.span
		}) {
			t.Errorf("%q has no completion %q at %s", c.text, c.insert, c.span)
		}
	}
}

func TestCompletionFromAHalfTypedModule(t *testing.T) {
	e := startEditor(t, yisp.Options{}, sampleProject)
	e.setBuffer("lib/web.yaml", "a: [1,\nb: {\n---\n&fresh 1\n")
	items := sendRequest[[]lsp.CompletionItem](e, "completion", "app.yaml", imports+"*web.‸")
	if len(items) != 1 || items[0].Label != "fresh" {
		t.Errorf("the completions are %v", items)
	}
}
