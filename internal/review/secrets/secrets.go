// Package secrets decides which values are sensitive, and redacts them from all output meant for people.
//
// A value of a build is sensitive if its ancestor keys imply it (context.go), if it becomes such a value unchanged, or
// if it is computed from one (tracker.go, sensitivity.go). A string may also contain credentials (inline.go,
// embedded.go).
//
// Source text is tokenized by its real parser (source.go). A literal whose destination the syntax tree does not show is
// an input, which is redacted unless the build shows that it is not a secret (redactor.go, flow.go). Text that does not
// parse keeps only its keys and punctuation (unparsed.go).
package secrets

import (
	"slices"
	"sort"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/format"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
)

// Policy decides what a command redacts in the files of one workspace. It is safe for concurrent use.
type Policy struct {
	ShowSecrets bool // redact nothing
	Domains     domain.Set
	Readers     format.Table
	// IsBuiltin reports whether a tag, without its !, needs no definition.
	IsBuiltin func(name string) bool

	// sources has, for each file, its parts, which are parsed on first use.
	sources parallel.Memo[*diag.File, []lazySource]

	mu sync.Mutex
	// fileSecrets has the sensitive literals in the first searchedCount files of the workspace.
	fileSecrets   secretSet
	searchedCount int
}

func (p *Policy) newContext(origins *provenance.Origins) keyContext {
	return keyContext{domains: p.Domains, origins: origins}
}

type lazySource struct {
	part     diag.Span
	tokenize func() *tokenizedSource
}

// listSources returns the parts of file that overlap span. There is at least one.
func (p *Policy) listSources(
	origins *provenance.Origins, file *diag.File, span diag.Span,
) (sources []*tokenizedSource) {
	parts := p.sources.Get(file, func() []lazySource { return p.splitSources(origins, file) })
	first := sort.Search(len(parts)-1, func(i int) bool { return parts[i].part.To > span.From })
	for i := first; i == first || i < len(parts) && parts[i].part.From < span.To; i++ {
		sources = append(sources, parts[i].tokenize())
	}
	return sources
}

// splitSources returns the parts of file. Each is parsed on first use, in parallel with its neighbours.
func (p *Policy) splitSources(origins *provenance.Origins, file *diag.File) (parts []lazySource) {
	const batchSize = 16
	// The store is new, so that the tokens do not keep one run's history in memory.
	c := p.newContext(&provenance.Origins{Files: origins.Files})
	for batch := range slices.Chunk(splitFile(file, p.Readers), batchSize) {
		parseBatch := sync.OnceValue(func() []*tokenizedSource {
			sources := make([]*tokenizedSource, len(batch))
			parallel.ForEach(len(batch), func(index int) {
				sources[index] = newSource(file, batch[index], p.IsBuiltin)
				if !isTemplateStub(file) {
					sources[index].buildTokens(parseFile(file, batch[index], p.Readers), c, true)
				}
			})
			return sources
		})
		for index, part := range batch {
			parts = append(parts, lazySource{part: part, tokenize: func() *tokenizedSource {
				return parseBatch()[index]
			}})
		}
	}
	return parts
}

// listAllSources returns all the parts of files.
func (p *Policy) listAllSources(origins *provenance.Origins, files []*diag.File) (sources []*tokenizedSource) {
	for _, file := range files {
		sources = append(sources, p.listSources(origins, file, diag.Span{To: len(file.Text)})...)
	}
	return sources
}

// getSource returns the tokens around pos, which is in some file.
func (p *Policy) getSource(origins *provenance.Origins, pos diag.Pos) *tokenizedSource {
	file := origins.Files.File(pos)
	return p.listSources(origins, file, diag.Span{From: file.Offset(pos)})[0]
}

// isTemplateStub reports whether file only names a template that another program rendered.
func isTemplateStub(file *diag.File) bool { return file.CallSite != 0 && file.Path == "" }

// getValueTokens returns the tokens of the scalar, the reference or the call at pos.
func (p *Policy) getValueTokens(origins *provenance.Origins, pos diag.Pos) []token {
	if pos == 0 {
		return nil
	}
	return p.getSource(origins, pos).getValueTokens(pos)
}

// findFileSecrets returns the spans at which text repeats a sensitive literal of any file that has been read.
func (p *Policy) findFileSecrets(origins *provenance.Origins, text string) []diag.Span {
	p.mu.Lock()
	defer p.mu.Unlock()
	files := origins.Files.Files()
	for _, file := range files[p.searchedCount:] {
		if !hasCredentialStem(file.Text) && !containsAny(file.Text, "://", "sensitive") {
			continue
		}
		for _, s := range p.listSources(origins, file, diag.Span{To: len(file.Text)}) {
			for _, t := range s.tokens {
				if t.kind == literalToken && t.isSensitive() {
					p.fileSecrets.add(t.text)
				}
			}
		}
	}
	p.searchedCount = len(files)
	return p.fileSecrets.find(text)
}

// Report converts err to a report with its source lines, for a command that evaluated nothing.
func (p *Policy) Report(origins *provenance.Origins, err error) *diag.Report {
	return p.NewRedactor(origins, DataFlowEvidence{}).Report(err)
}

// PairBuilds links the root scopes of two compared builds, before any other use. A value may have moved into or out of
// a secret, so each build also redacts the secrets of the other.
func PairBuilds(oldRoot, newRoot Scope) {
	oldRoot.tracker.counterpart, newRoot.tracker.counterpart = newRoot.tracker, oldRoot.tracker
}

// RedactText returns free text, such as a comment, without the credentials in it.
func (p *Policy) RedactText(text string) string {
	if p.ShowSecrets {
		return text
	}
	return redactSpans(text, findCredentials(text, p.newContext(nil)))
}

// FindSensitiveStrings returns the strings in b that are sensitive where they are, or become so by a reference.
func FindSensitiveStrings(domains domain.Set, b domain.Build) map[string]bool {
	tr := newSecretTracker(&Policy{Domains: domains}, b.Origins, b.Docs)
	tr.findDocumentSecretsOnce()
	texts := map[string]bool{}
	for literal := range tr.secretLiterals {
		texts[literal.text] = true
	}
	return texts
}
