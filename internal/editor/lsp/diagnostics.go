package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/editor/analysis"
	"yisp/loader"
)

// diagnosticSet is the result of a check or a build.
type diagnosticSet struct {
	byFile     map[string][]Diagnostic
	inputs     map[string]loader.InputKind
	entryPoint string // of a build
	isPending  bool   // a newer check is in progress
}

func (f diagnosticSet) dependsOn(name string) bool {
	_, ok := f.inputs[name]
	return ok
}

// newErrorDiagnosticSet reports err, which has no position, at the top of the named file.
func newErrorDiagnosticSet(name string, err error) diagnosticSet {
	d := Diagnostic{Severity: Error, Source: "yisp", Message: err.Error()}
	return diagnosticSet{byFile: map[string][]Diagnostic{name: {d}}}
}

// diagnoseStale checks documents as they change. Changes during a check are coalesced into one more check.
func (s *server) diagnoseStale(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.diagnoseSignal:
		}
		for ctx.Err() == nil {
			open, doc := s.takeStaleDocument()
			if doc == nil {
				break
			}
			s.diagnose(ctx, open, doc)
		}
	}
}

// diagnose checks doc and publishes the diagnostics, unless it has changed again meanwhile.
func (s *server) diagnose(ctx context.Context, open documents, doc *document) {
	found, err := s.check(ctx, open, doc)
	if err != nil {
		found = newErrorDiagnosticSet(doc.name, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open[doc.name] == doc {
		s.checkResults[doc.name] = found
		s.publish(ctx, doc.name)
	}
}

// takeStaleDocument dequeues a document to check: the one that changed last, before those that depend on it.
func (s *server) takeStaleDocument() (documents, *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range append([]string{s.lastChanged}, slices.Sorted(maps.Keys(s.staleDocuments))...) {
		stale := s.staleDocuments[name]
		delete(s.staleDocuments, name)
		if stale && s.open[name] != nil {
			found := s.checkResults[name]
			found.isPending = true
			s.checkResults[name] = found
			return s.open, s.open[name]
		}
	}
	return nil, nil
}

func (s *server) check(ctx context.Context, open documents, doc *document) (_ diagnosticSet, err error) {
	defer recoverAsError(&err)
	p, err := s.backend.Open(ctx, doc.name, open.collectTexts(getRawText))
	if err != nil {
		return diagnosticSet{}, err
	}
	defer p.Close()
	v := &projectView{Project: p, openDocuments: open}
	outline := p.Outline(doc.name)
	var all []Diagnostic
	for _, problem := range analysis.SortByPosition(p.FindProblems(outline)) {
		all = append(all, v.convertDiagnostic(problem, doc.name))
	}
	for _, problem := range analysis.FindUnusedImports(outline) {
		d := v.convertDiagnostic(problem, doc.name)
		d.Severity = Hint // a file that is not open may use it indirectly
		all = append(all, d)
	}
	return diagnosticSet{byFile: map[string][]Diagnostic{doc.name: all}, inputs: p.Loader.Inputs()}, nil
}

// convertDiagnostic converts e for the named file. An error in another file is reported at the call or include that led
// there, or else at the top.
func (v *projectView) convertDiagnostic(e *diag.Error, name string) Diagnostic {
	if v.redactor == nil {
		v.redactor = v.NewRedactor()
	}
	problem := v.redactor.Report(e).Problems[0]
	lines := append([]string{problem.Message}, problem.Hints...)
	d := Diagnostic{Severity: Error, Source: "yisp", Message: strings.Join(lines, "\n")}
	if e.Warning {
		d.Severity = Warning
	}
	const maxRelated = 16 // a runaway recursion has thousands
	positions := slices.Concat([]diag.LabeledPos{{Pos: e.Pos, Label: "the error is here"}}, e.Related, e.Trace)
	primaryIndex := slices.IndexFunc(positions, func(m diag.LabeledPos) bool {
		f := v.Loader.Files.File(m.Pos)
		return f != nil && f.Path == name
	})
	if primaryIndex >= 0 {
		_, d.Range = v.getTokenRange(positions[primaryIndex].Pos)
		positions = slices.Delete(positions, primaryIndex, primaryIndex+1)
	}
	if primaryIndex != 0 && problem.Line > 0 {
		d.Message = problem.String() + ": " + d.Message
	}
	for _, m := range positions[:min(len(positions), maxRelated)] {
		label := v.redactor.RedactMessage(e, cmp.Or(m.Label, "see here"))
		for _, location := range v.toLocations(m.Pos) {
			d.Related = append(d.Related, RelatedInformation{location, label})
		}
	}
	return d
}

// publish sends all diagnostics of the named file. The caller holds the lock, which preserves the order.
func (s *server) publish(ctx context.Context, name string) {
	// The list must not be nil, because only an empty one clears what the editor shows.
	checked := append([]Diagnostic{}, s.checkResults[name].byFile[name]...)
	p := PublishDiagnosticsParams{URI: s.open.getURI(name), Diagnostics: checked}
	if doc := s.open[name]; doc != nil {
		p.Version = &doc.version
	}
	// A build often repeats a diagnostic of the check or of another build.
	type diagnosticKey struct {
		line    int
		message string
	}
	seen := map[diagnosticKey]bool{}
	for _, d := range checked {
		seen[diagnosticKey{d.Range.Start.Line, d.Message}] = true
	}
	for _, saved := range slices.Sorted(maps.Keys(s.buildResults)) {
		for _, d := range s.buildResults[saved].byFile[name] {
			key := diagnosticKey{d.Range.Start.Line, d.Message}
			if !seen[key] {
				seen[key] = true
				p.Diagnostics = append(p.Diagnostics, d)
			}
		}
	}
	s.sendDiagnostics(ctx, p)
}

func (s *server) sendDiagnostics(ctx context.Context, p PublishDiagnosticsParams) {
	if ctx.Err() == nil {
		_ = s.conn.Notify(ctx, "textDocument/publishDiagnostics", p) // it fails only when the editor has disconnected
	}
}
