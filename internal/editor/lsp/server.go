package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"
)

// A server handles requests in order on the connection's goroutine. Diagnostics and builds have their own goroutines,
// so that neither blocks a response.
type server struct {
	backend        Backend
	conn           *jsonrpc2.Conn
	connected      chan struct{} // closed once conn is set, since a request may arrive before that
	diagnoseSignal chan struct{} // signals diagnoseStale that there may be work
	buildMu        sync.Mutex    // held for a whole build, so that one runs at a time
	workers        sync.WaitGroup

	initialized bool // used only by the connection's goroutine
	shutDown    atomic.Bool

	// mu guards the fields below. Each map is keyed by the name of a file.
	mu             sync.Mutex
	stopped        bool // Serve is waiting for the workers, so no more may start
	open           documents
	lastChanged    string                        // the document that changed last
	staleDocuments map[string]bool               // the documents to diagnose again
	checkResults   map[string]diagnosticSet      // of the last check of each document
	buildResults   map[string]diagnosticSet      // of the last build for each saved file, if it failed
	buildCancels   map[string]context.CancelFunc // cancels the latest build for each saved file
}

// A pipePair joins the editor's two pipes. They belong to the caller of Serve, so Close does nothing.
type pipePair struct {
	io.Reader
	io.Writer
}

func (pipePair) Close() error { return nil }

// Serve serves one editor until it disconnects. It returns an error if there was no shutdown request.
func Serve(ctx context.Context, backend Backend, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	s := &server{
		backend:        backend,
		connected:      make(chan struct{}),
		diagnoseSignal: make(chan struct{}, 1),
		open:           documents{},
		staleDocuments: map[string]bool{},
		checkResults:   map[string]diagnosticSet{},
		buildResults:   map[string]diagnosticSet{},
		buildCancels:   map[string]context.CancelFunc{},
	}
	s.conn = jsonrpc2.NewConn(ctx, newMessageStream(in, out), jsonrpc2.HandlerWithError(s.handle).SuppressErrClosed())
	close(s.connected)
	s.workers.Go(func() { s.diagnoseStale(ctx) })

	<-s.conn.DisconnectNotify()
	cancel()
	s.mu.Lock()
	s.stopped = true
	s.mu.Unlock()
	s.workers.Wait()
	if !s.shutDown.Load() {
		return errors.New("the editor exited without a shutdown request")
	}
	return nil
}

// recoverAsError is deferred to convert a panic to an error, since one unusual file must not crash the server.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error in yisp: %v", cause)
	}
}

func newRPCError(code int64, format string, args ...any) error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (s *server) handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) (result any, err error) {
	defer recoverAsError(&err)
	<-s.connected
	switch {
	case req.Method == "exit":
		return nil, conn.Close()
	case req.Method == "initialize":
		s.initialized = true
		return json.RawMessage(initializeResult), nil
	case !s.initialized:
		return nil, newRPCError(codeNotInitialized, "initialize must come first")
	case s.shutDown.Load():
		return nil, newRPCError(jsonrpc2.CodeInvalidRequest, "the server has shut down")
	}
	switch req.Method {
	case "shutdown":
		s.shutDown.Store(true)
		return nil, nil
	case "textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "textDocument/didClose":
		return nil, s.handleDocumentSync(ctx, req)
	case "textDocument/definition":
		return runQuery(ctx, s, req, prepareRepairedText, (*projectView).findDefinition)
	case "textDocument/hover":
		return runQuery(ctx, s, req, prepareRepairedText, (*projectView).hover)
	case "textDocument/documentSymbol":
		return runQuery(ctx, s, req, prepareRepairedText, (*projectView).listSymbols)
	case "textDocument/completion":
		return runQuery(ctx, s, req, insertCursorMarker, (*projectView).complete)
	}
	if req.Notif {
		return nil, nil
	}
	return nil, newRPCError(jsonrpc2.CodeMethodNotFound, "yisp does not support %s", req.Method)
}

// readParams reads a request about a document, and returns the document's name. That is empty unless the document
// is a local file.
func (s *server) readParams(req *jsonrpc2.Request) (params documentParams, name string, err error) {
	if req.Params == nil {
		return params, "", newRPCError(jsonrpc2.CodeInvalidParams, "%s needs parameters", req.Method)
	}
	if err := json.Unmarshal(*req.Params, &params); err != nil {
		return params, "", newRPCError(jsonrpc2.CodeInvalidParams, "%v", err)
	}
	path, isLocal := parseFileURI(params.TextDocument.URI)
	if !isLocal {
		return params, "", nil
	}
	return params, s.backend.Name(path), nil
}

func (s *server) openDocuments() documents {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open
}

// A prepareFunc returns the text to resolve for a request, and the cursor's offset in it.
type prepareFunc func(ctx context.Context, doc *document, cursor Position) (text string, offset int)

// prepareRepairedText is the prepareFunc for a request about existing text.
func prepareRepairedText(_ context.Context, doc *document, cursor Position) (text string, offset int) {
	text = doc.getRepairedText()
	return text, doc.toOffset(text, cursor)
}

// runQuery runs query at a position in an open document. For any other document the response is null.
func runQuery[T any](
	ctx context.Context, s *server, req *jsonrpc2.Request, prepare prepareFunc, query func(*projectView) T,
) (T, error) {
	var null T
	params, name, err := s.readParams(req)
	if err != nil {
		return null, err
	}
	open := s.openDocuments()
	doc := open[name]
	if doc == nil {
		return null, nil
	}
	text, offset := prepare(ctx, doc, params.Position)
	unsaved := open.collectTexts(func(other *document) string {
		if other == doc {
			return text
		}
		return other.getRepairedText()
	})
	project, err := s.backend.Open(ctx, name, unsaved)
	if err != nil {
		return null, err
	}
	defer project.Close()
	outline := project.OutlineAt(name, offset)
	if outline.File == nil {
		return null, nil
	}
	v := &projectView{
		Project: project, ctx: ctx, openDocuments: open, doc: doc, outline: outline, cursor: outline.File.Pos(offset),
	}
	return query(v), nil
}
