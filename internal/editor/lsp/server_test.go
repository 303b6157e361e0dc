package lsp_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"yisp"
	"yisp/internal/editor/lsp"
)

func TestLifeCycle(t *testing.T) {
	e := connectEditor(t, yisp.Options{}, nil)
	expect := func(method string, params any, expected int64) {
		t.Helper()
		rpcErr := new(jsonrpc2.Error)
		err := e.conn.Call(t.Context(), method, params, nil)
		if err != nil && !errors.As(err, &rpcErr) {
			t.Fatalf("%s: %v", method, err)
		}
		if rpcErr.Code != expected {
			t.Errorf("%s returned %v, expected code %d", method, err, expected)
		}
	}
	newParams := func(uri string, line, character int) object {
		return object{"textDocument": object{"uri": uri}, "position": lsp.Position{Line: line, Character: character}}
	}
	expect("textDocument/hover", object{}, -32002)
	expect("initialize", object{}, 0)
	expect("textDocument/rename", object{}, jsonrpc2.CodeMethodNotFound)
	expect("textDocument/hover", nil, jsonrpc2.CodeInvalidParams)
	expect("textDocument/hover", []int{1}, jsonrpc2.CodeInvalidParams)
	expect("textDocument/hover", newParams("untitled:1", 0, 0), 0)
	expect("textDocument/hover", newParams(e.uri("closed.yaml"), 0, 0), 0)
	e.setBuffer("a.yaml", "a: 1")
	expect("textDocument/completion", newParams(e.uri("a.yaml"), 99, 99), 0)
	expect("textDocument/completion", newParams(e.uri("a.yaml"), -1, -1), 0)
	expect("shutdown", nil, 0)
	expect("textDocument/hover", object{}, jsonrpc2.CodeInvalidRequest)
	requireNoError(t, e.conn.Notify(t.Context(), "exit", nil))
	requireNoError(t, <-e.serverDone)
}

func TestExitWithoutShutdownFails(t *testing.T) {
	e := startEditor(t, yisp.Options{}, nil)
	requireNoError(t, e.conn.Close())
	if <-e.serverDone == nil {
		t.Error("the server reports success")
	}
}

func TestDiagnosticsAsYouType(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{"lib.yaml": "&f !lambda [[a], *a]\n"})
	for text, expected := range map[string][]string{
		"a: *nope\n":                  {"0:3-8 error *nope is not bound"},
		"a: [😀, é, *nope]\n":          {"0:11-16 error *nope"},
		"a: 1\r\nb: *nope\r\n":        {"1:3-8 error *nope"},
		"a: 1\rb: *nope\r":            {"1:3-8 error *nope"},
		"\ufeffa: *nope\nb: *nope\n":  {"0:4-9 error *nope", "1:3-8 error *nope"},
		"a: 1\nb: [1,\n":              {"1:0-1 error invalid YAML"},
		"a: yes\nb: !ref gone.yaml\n": {"0:3-6 warning yes is a string", "1:8-17 error cannot find gone.yaml"},
		"!import {lib: lib.yaml}\n":   {"0:9-12 hint the import lib is not used"},
		"a: *values.region\n":         nil,
		"":                            nil,
	} {
		e.setBuffer("new.yaml", text)
		e.expectDiagnostics("new.yaml", expected...)
	}
}

func TestUnsavedTextOfOtherFiles(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{"lib.yaml": "&f !lambda [[a], *a]\n"})
	e.setBuffer("app.yaml", "!import {lib: lib.yaml}\n---\na: !lib.f 1\n")
	e.expectDiagnostics("app.yaml")
	e.setBuffer("lib.yaml", "&g !lambda [[a], *a]\n---\n*nope")
	e.expectDiagnostics("app.yaml", `2:3-9 error lib.yaml binds no "f"`)
	e.expectDiagnostics("lib.yaml", "2:0-5 error")
	e.notify("didClose", "lib.yaml")
	e.expectDiagnostics("app.yaml")
	e.expectDiagnostics("lib.yaml")
}

// sendRequest fails on an error response, which is how the server reports a panic.
func TestEveryKeystrokeGetsResponses(t *testing.T) {
	const program = "!import {web: lib/web.yaml}\n---\n&f !lambda\n- {n: !int 1}\n- !fmt \"😀(*n)\"\n---\n" +
		"apiVersion: v1\nkind: Pod\n" +
		"spec: !if [*web.sizes?.small, !web.app {name: a}, !yisp [ref, 'data.yaml#a.0']]\n"
	e := startEditor(t, yisp.Options{}, sampleProject)
	for i := range program {
		for _, rest := range []string{"", program[i:], program[i+strings.IndexByte(program[i:], '\n'):]} {
			text := program[:i] + "‸" + rest
			sendRequest[[]lsp.CompletionItem](e, "completion", "app.yaml", text)
			sendRequest[*lsp.Hover](e, "hover", "app.yaml", text)
			sendRequest[[]lsp.Location](e, "definition", "app.yaml", text)
			symbols := sendRequest[[]lsp.SymbolInformation](e, "documentSymbol", "app.yaml", text)
			pastImport := i > strings.Index(program, "&f")
			if pastImport && (symbols == nil || symbols[0].Name != "web") {
				t.Errorf("the symbols of %q are %v", text, symbols)
			}
		}
	}
	e.waitUntil(func() bool {
		if all := fmt.Sprint(e.diagnostics); strings.Contains(all, "internal error") {
			t.Fatal(all)
		}
		return e.hasCurrentDiagnostics("app.yaml")
	})
	e.expectDiagnostics("app.yaml")
}

// BenchmarkKeystroke measures the latency from a change to its diagnostics, among 1,000 files.
func BenchmarkKeystroke(b *testing.B) {
	content := files{"index.yaml": "!include apps/*.yaml\n", "lib/web.yaml": sampleProject["lib/web.yaml"]}
	for i := len(content); i < 1000; i++ {
		call := fmt.Sprintf("!import {web: ../lib/web.yaml}\n---\n!web.app {name: app%d}\n", i)
		content[fmt.Sprintf("apps/app%d.yaml", i)] = call + strings.Repeat("---\n"+deployment, 5)
	}
	for _, c := range []struct{ name, typedIn, awaited string }{
		{"app", "apps/app500.yaml", "apps/app500.yaml"},
		{"index that includes all", "index.yaml", "index.yaml"},
		{"library with 20 open importers", "lib/web.yaml", "apps/app29.yaml"},
	} {
		b.Run(c.name, func(b *testing.B) {
			e := startEditor(b, yisp.Options{}, content)
			for i := 10; i < 30; i++ {
				name := fmt.Sprintf("apps/app%d.yaml", i)
				e.setBuffer(name, content[name])
				e.expectDiagnostics(name)
			}
			for b.Loop() {
				delete(e.diagnostics, e.uri(c.awaited))
				e.setBuffer(c.typedIn, fmt.Sprintf("%s# %d\n", content[c.typedIn], e.versions[c.typedIn]))
				e.expectDiagnostics(c.awaited)
			}
		})
	}
}
