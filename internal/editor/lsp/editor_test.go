package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"yisp"
	"yisp/internal/editor/lsp"
)

type files = map[string]string

// object is a message's parameters, untyped so that a wrong field name in the server is detected.
type object = map[string]any

// testEditor is a client that is connected to a server by a pipe.
type testEditor struct {
	testing.TB
	dir         string
	conn        *jsonrpc2.Conn
	published   chan lsp.PublishDiagnosticsParams
	diagnostics map[string]lsp.PublishDiagnosticsParams
	versions    map[string]int
	serverDone  chan error
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeProject writes a repository, in a directory whose name a URI must escape.
func writeProject(t testing.TB, content files) string {
	dir := filepath.Join(t.TempDir(), "my #1 100% é")
	requireNoError(t, os.MkdirAll(filepath.Join(dir, ".git"), 0o777))
	dir, err := filepath.EvalSymlinks(dir)
	requireNoError(t, err)
	for name, text := range content {
		requireNoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		requireNoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

func connectEditor(t testing.TB, o yisp.Options, content files) *testEditor {
	e := &testEditor{
		TB: t, dir: writeProject(t, content), published: make(chan lsp.PublishDiagnosticsParams, 1<<14),
		diagnostics: map[string]lsp.PublishDiagnosticsParams{}, versions: map[string]int{},
		serverDone: make(chan error, 1),
	}
	clientConn, serverConn := net.Pipe()
	o.Dir = e.dir
	o.CacheDir = t.TempDir()
	go func() {
		e.serverDone <- yisp.ServeEditor(t.Context(), o, serverConn, serverConn)
		close(e.serverDone)
	}()
	receive := func(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
		var p lsp.PublishDiagnosticsParams
		err := json.Unmarshal(*req.Params, &p)
		e.published <- p
		return nil, err
	}
	messages := jsonrpc2.NewBufferedStream(clientConn, jsonrpc2.VSCodeObjectCodec{})
	e.conn = jsonrpc2.NewConn(t.Context(), messages, jsonrpc2.HandlerWithError(receive),
		jsonrpc2.SetLogger(discardLogger{}))
	t.Cleanup(func() { <-e.serverDone })
	return e
}

// discardLogger drops the log messages about a connection that a test has closed.
type discardLogger struct{}

func (discardLogger) Printf(string, ...any) {}

func startEditor(t testing.TB, o yisp.Options, content files) *testEditor {
	e := connectEditor(t, o, content)
	requireNoError(t, e.conn.Call(t.Context(), "initialize", object{"capabilities": object{}}, nil))
	requireNoError(t, e.conn.Notify(t.Context(), "initialized", object{}))
	return e
}

func (e *testEditor) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(e.dir, name))}).String()
}

func (e *testEditor) notify(method, name string) {
	requireNoError(e, e.conn.Notify(e.Context(), "textDocument/"+method,
		object{"textDocument": object{"uri": e.uri(name)}}))
}

// setBuffer opens or changes a buffer, and returns the position of the ‸ in text.
func (e *testEditor) setBuffer(name, text string) (cursor lsp.Position) {
	before, after, _ := strings.Cut(text, "‸")
	e.versions[name]++
	doc := object{"uri": e.uri(name), "version": e.versions[name]}
	params := object{"textDocument": doc}
	method := "textDocument/didChange"
	if e.versions[name] == 1 {
		method = "textDocument/didOpen"
		doc["text"] = before + after
	} else {
		params["contentChanges"] = []object{{"text": before + after}}
	}
	requireNoError(e, e.conn.Notify(e.Context(), method, params))
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return lsp.Position{Line: strings.Count(before, "\n"), Character: len(utf16.Encode([]rune(line)))}
}

func (e *testEditor) save(name, text string) {
	e.setBuffer(name, text)
	requireNoError(e, os.WriteFile(filepath.Join(e.dir, name), []byte(text), 0o666))
	e.notify("didSave", name)
}

// sendRequest writes a buffer and sends a request at its ‸.
func sendRequest[T any](e *testEditor, method, name, text string) (result T) {
	e.Helper()
	params := object{"textDocument": object{"uri": e.uri(name)}, "position": e.setBuffer(name, text)}
	if err := e.conn.Call(e.Context(), "textDocument/"+method, params, &result); err != nil {
		e.Fatalf("%s in %q: %v", method, text, err)
	}
	return result
}

// waitUntil receives diagnostics until done returns true. It reports false on timeout.
func (e *testEditor) waitUntil(done func() bool) bool {
	for timeout := time.After(30 * time.Second); !done(); {
		select {
		case p := <-e.published:
			e.diagnostics[p.URI] = p
		case <-timeout:
			return false
		}
	}
	return true
}

// hasCurrentDiagnostics reports whether there are diagnostics for the latest version of a file.
func (e *testEditor) hasCurrentDiagnostics(name string) bool {
	p, ok := e.diagnostics[e.uri(name)]
	return ok && (p.Version == nil || *p.Version == e.versions[name])
}

func formatRange(r lsp.Range) string {
	return fmt.Sprintf("%d:%d-%d", r.Start.Line, r.Start.Character, r.End.Character)
}

// expectDiagnostics waits until a file's diagnostics, as "LINE:FROM-TO SEVERITY MESSAGE", have the expected prefixes.
func (e *testEditor) expectDiagnostics(name string, expected ...string) {
	e.Helper()
	var actual []string
	arrived := e.waitUntil(func() bool {
		actual = nil
		for _, d := range e.diagnostics[e.uri(name)].Diagnostics {
			severity := [...]string{"", "error", "warning", "note", "hint"}[d.Severity]
			actual = append(actual, fmt.Sprintf("%s %s %s", formatRange(d.Range), severity, d.Message))
		}
		return e.hasCurrentDiagnostics(name) && slices.EqualFunc(actual, expected, strings.HasPrefix)
	})
	if !arrived {
		e.Fatalf("%s has the diagnostics %q, expected %q", name, actual, expected)
	}
}
