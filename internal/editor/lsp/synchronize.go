package lsp

import (
	"context"
	"maps"

	"github.com/sourcegraph/jsonrpc2"
)

// handleDocumentSync handles the notification that a document was opened, changed, saved or closed.
func (s *server) handleDocumentSync(ctx context.Context, req *jsonrpc2.Request) error {
	params, name, err := s.readParams(req)
	if err != nil {
		return err
	}
	if name == "" {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	isOpen := s.open[name] != nil
	switch {
	case req.Method == "textDocument/didOpen" || len(params.ContentChanges) > 0:
		doc := newDocument(ctx, params.TextDocument.URI, name, params.TextDocument.Version, params.getLatestText())
		s.setDocument(name, doc)
	case req.Method == "textDocument/didClose" && isOpen:
		s.closeDocument(ctx, name)
	case req.Method == "textDocument/didSave" && isOpen:
		s.buildAfterSave(ctx, name)
	}
	select {
	case s.diagnoseSignal <- struct{}{}:
	default: // A signal is already pending, and covers this change too.
	}
	return nil
}

// setDocument stores a new version of a document, or with nil removes it, and marks what must be diagnosed again.
// The caller holds the lock.
func (s *server) setDocument(name string, doc *document) {
	old := s.open[name]
	s.open = maps.Clone(s.open)
	if doc == nil {
		delete(s.open, name)
	} else {
		s.open[name] = doc
	}
	if old.isOutdatedBy(doc) {
		s.invalidateBuilds(name)
	}
	s.lastChanged = name
	s.staleDocuments[name] = true
	for other := range s.open {
		// The inputs of a check in progress are not yet known, so it may be reading the old text.
		if found := s.checkResults[other]; found.isPending || found.dependsOn(name) {
			s.staleDocuments[other] = true
		}
	}
}

// closeDocument removes a document and clears its diagnostics. The caller holds the lock.
func (s *server) closeDocument(ctx context.Context, name string) {
	uri := s.open[name].uri
	s.recordBuild(ctx, name, diagnosticSet{})
	s.setDocument(name, nil)
	delete(s.checkResults, name)
	s.sendDiagnostics(ctx, PublishDiagnosticsParams{URI: uri, Diagnostics: []Diagnostic{}})
}
