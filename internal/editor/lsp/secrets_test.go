package lsp_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/editor/lsp"
)

func TestHoverRedactsSecrets(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{})
	for text, expected := range map[string]string{
		"!let {token: made-up}\n---\n*to‸ken":                               `token: "(hidden)"`,
		"!let {db: {port: 1, password: made-up}}\n---\n*d‸b":                `{port: 1, password: "(hidden)"}`,
		"!let {a: made-up}\n---\n!k8s.secret {name: s, data: {b: *‸a}}":     `a: "(hidden)"`,
		"&f‸ !lambda [{port: 1, password: made-up}, *port]":                 "{port: 1, password: (hidden)}",
		"!let\n# Try it with token=made-up\nhost: example.com\n---\n*ho‸st": "token=(hidden)",
	} {
		actual := sendRequest[*lsp.Hover](e, "hover", "app.yaml", text)
		if actual == nil || !strings.Contains(actual.Contents.Value, expected) {
			t.Errorf("the hover in %q is %v, which lacks %q", text, actual, expected)
		}
	}
}

func TestDiagnosticsRedactSecrets(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{})
	e.setBuffer("app.yaml", "password: *made-up\n")
	e.expectDiagnostics("app.yaml", "0:10-18 error (hidden) is not bound")
}

func TestCompletionRedactsSecretsInComments(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{})
	const text = "!let\n# Try it with token=made-up\nhost: example.com\n---\n*ho‸"
	var documentation string
	for _, item := range sendRequest[[]lsp.CompletionItem](e, "completion", "app.yaml", text) {
		if item.Label == "host" && item.Documentation != nil {
			documentation = item.Documentation.Value
		}
	}
	if documentation != "Try it with token=(hidden)" {
		t.Errorf("the documentation is %q", documentation)
	}
}

func TestCompletionRedactsSecretFields(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{})
	const text = "!let {db: {port: 1, password: made-up}}\n---\n*db.‸"
	var details []string
	for _, item := range sendRequest[[]lsp.CompletionItem](e, "completion", "app.yaml", text) {
		details = append(details, item.Detail)
	}
	if actual := strings.Join(details, ", "); actual != `1, "(hidden)"` {
		t.Errorf("the details are %s", actual)
	}
}

func TestCompletionRedactsValueAssignedToSecret(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{})
	for text, expected := range map[string]string{
		"!let {word: made-up}\n---\npassword: *wo‸":                              `word: "(hidden)"`,
		"!let {db: {word: made-up}}\n---\n!k8s.secret {name: a, data: {a: *db.‸": `"(hidden)"`,
		"!let {word: made-up}\n---\nhost: *wo‸":                                  `word: "made-up"`,
	} {
		items := sendRequest[[]lsp.CompletionItem](e, "completion", "app.yaml", text)
		index := slices.IndexFunc(items, func(item lsp.CompletionItem) bool { return item.Label == "word" })
		if index < 0 || items[index].Detail != expected {
			t.Errorf("the completions of %q are %v, expected the detail %s", text, items, expected)
		}
	}
}

func TestNoResponseShowsASecret(t *testing.T) {
	const marker = "zq7xw-made-up"
	e := startEditor(t, yisp.Options{}, files{"lib.yaml": "!let {word: " + marker + "}\n"})
	for _, program := range []string{
		"!let {db: {port: 1, password: SECRET}}\n---\na: *db\n",
		"!let {word: SECRET}\n---\n!k8s.secret {name: a, data: {a: *word}}\n",
		"!import {lib: lib.yaml}\n---\npassword: *lib.word\n",
		"&f !lambda [{word: SECRET}, {password: *word}]\n---\n!f {}\n",
		"a: &url postgres://shop:SECRET@db\nb: *url\n",
		"locals: {w: SECRET}\noutput: {a: {sensitive: true, value: \"${local.w}\"}}\n",
		"a: {token: !SECRET, word: *SECRET}\n",
	} {
		program = strings.ReplaceAll(program, "SECRET", marker)
		e.save("index.yaml", program)
		for offset := range len(program) {
			for _, method := range []string{"hover", "completion"} {
				response := sendRequest[json.RawMessage](e, method, "index.yaml", program[:offset]+"‸"+program[offset:])
				if strings.Contains(string(response), marker) {
					t.Fatalf("%s at offset %d of %q returns %s", method, offset, program, response)
				}
			}
		}
	}
	e.setBuffer("index.yaml", "a: {word: *"+marker+"}\n")
	e.expectDiagnostics("index.yaml", "0:10-24 error (hidden) is not bound")
}
