package secrets

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/value"
)

// SourceRedactor redacts the source lines in an HTML report. An input is shown only if it is in the output of one of
// the builds. Add every build before calling RedactLines. It is not safe for concurrent use.
type SourceRedactor struct {
	// builds maps the file set of each workspace to its builds.
	builds map[*diag.FileSet][]*secretTracker
	// buildsByFile maps each file to the builds that have a value from it.
	buildsByFile map[*diag.File][]*secretTracker
}

// NewSourceRedactor returns a SourceRedactor without builds.
func NewSourceRedactor() *SourceRedactor {
	return &SourceRedactor{
		builds: map[*diag.FileSet][]*secretTracker{}, buildsByFile: map[*diag.File][]*secretTracker{},
	}
}

// AddBuild adds the build for which [Policy.NewRootScope] returned root.
func (s *SourceRedactor) AddBuild(root Scope) {
	tr := root.tracker
	s.builds[tr.origins.Files] = append(s.builds[tr.origins.Files], tr)
	if root.showsSecrets() {
		return
	}
	defer tr.lock()()
	files := map[*diag.File]bool{}
	for pos := range tr.getOutput().byPosition {
		files[tr.origins.Files.File(pos)] = true
	}
	for pos := range tr.secretPositions {
		files[tr.origins.Files.File(pos)] = true
	}
	for file := range files {
		s.buildsByFile[file] = append(s.buildsByFile[file], tr)
	}
}

// AddRedacted records that redacted, a value of the build with the scope root, was replaced with the placeholder. It is
// for a value that is redacted only because the other side of a change is a secret.
func (s *SourceRedactor) AddRedacted(root Scope, redacted value.Value) {
	if tr := root.tracker; redacted.Str() == diag.RedactedPlaceholder && !root.showsSecrets() {
		defer tr.lock()()
		tr.secretPositions[tr.origins.Pos(redacted)] = true
	}
}

// FileSets returns the files of the builds.
func (s *SourceRedactor) FileSets() iter.Seq[*diag.FileSet] { return maps.Keys(s.builds) }

// RedactLines returns the lines at part of file, which is in files, without comments and secrets.
func (s *SourceRedactor) RedactLines(files *diag.FileSet, file *diag.File, part diag.Span) []string {
	builds := s.buildsByFile[file]
	if builds == nil {
		builds = s.builds[files][:1]
	}
	policy := builds[0].policy
	for _, tr := range builds {
		defer tr.lock()()
	}
	var spans, comments []diag.Span
	for _, parsed := range policy.listSources(builds[0].origins, file, part) {
		for _, t := range parsed.getTokens(part) {
			if t.kind == commentToken {
				comments = append(comments, t.Span)
			} else if !policy.ShowSecrets {
				spans = append(spans, findSharedRedactions(builds, parsed, t)...)
			}
		}
	}
	if !policy.ShowSecrets && isWholeFileSecret(builds, file) {
		spans = []diag.Span{part}
	}
	spans = splitSpans(file.Text, spans)
	var lines []string
	start := part.From
	for line := range strings.Lines(file.Text[part.From:part.To]) {
		visible := diag.Span{From: start, To: start + len(line)}
		spans, comments = skipSpansBefore(spans, start), skipSpansBefore(comments, start)
		if len(comments) > 0 {
			visible.To = max(start, min(visible.To, comments[0].From))
		}
		count := len(spans) - len(skipSpansBefore(spans, start+len(line)))
		lines = append(lines, strings.TrimRight(diag.Redact(file.Text, visible, spans[:count]), " \t\r\n"))
		start += len(line)
	}
	return lines
}

// skipSpansBefore returns the sorted spans without those that end at or before offset.
func skipSpansBefore(spans []diag.Span, offset int) []diag.Span {
	for len(spans) > 0 && spans[0].To <= offset {
		spans = spans[1:]
	}
	return spans
}

// findSharedRedactions returns the spans in t that any of builds redacts. An input is shown if any of them shows it.
func findSharedRedactions(builds []*secretTracker, s *tokenizedSource, t token) []diag.Span {
	showsInput := func(input token) bool {
		return slices.ContainsFunc(builds, func(tr *secretTracker) bool { return tr.isInOutput(input) })
	}
	index := slices.IndexFunc(builds, func(tr *secretTracker) bool { return tr.flowsIntoSecret(t) })
	return builds[max(0, index)].findRedactions(s, t, showsInput)
}

// isWholeFileSecret reports whether all the text of file is a secret of one of builds.
func isWholeFileSecret(builds []*secretTracker, file *diag.File) bool {
	return slices.ContainsFunc(builds, func(tr *secretTracker) bool {
		return tr.secretPositions[file.Pos(0)] && tr.secretLiterals[literalKey{pos: file.Pos(0), text: file.Text}]
	})
}
