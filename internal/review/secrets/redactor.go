package secrets

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// DataFlowEvidence is a run's data about where its inputs flow. With the zero value, every input is redacted.
type DataFlowEvidence struct {
	// Docs is the output, if IsEvaluated is set.
	Docs        []value.Value
	IsEvaluated bool
	// Files are the programs and values files that the run has parsed.
	Files []*diag.File
	// ValuesFiles are those of Files that make up *values.
	ValuesFiles []*diag.File
	// HasEntryPoint is set if no program other than Files, and those that they load, can read the inputs.
	HasEntryPoint bool
}

// Redactor redacts the diagnostics and the traces of one run. It belongs to one goroutine.
type Redactor struct {
	*secretTracker
	// keepsInputsPublic reports whether no input can become a secret, and hasSecrets whether the run has any.
	keepsInputsPublic, hasSecrets func() bool
	// getSinkLevels returns the names that become secrets in the run's files, and getSecretTexts their values.
	getSinkLevels  func() sinkLevels
	getSecretTexts func() map[string]bool
	evidence       DataFlowEvidence
	errorContexts  map[*diag.Error]*errorContext
}

// NewRedactor returns the redactor of a run whose positions and history are in origins.
func (p *Policy) NewRedactor(origins *provenance.Origins, evidence DataFlowEvidence) *Redactor {
	r := &Redactor{
		secretTracker: newSecretTracker(p, origins, evidence.Docs), errorContexts: map[*diag.Error]*errorContext{},
	}
	r.evidence = evidence
	listSources := sync.OnceValue(func() []*tokenizedSource {
		if evidence.Files == nil { // A command that evaluates nothing, such as check, has parsed every loaded file.
			return p.listAllSources(origins, origins.Files.Files())
		}
		return p.listAllSources(origins, evidence.Files)
	})
	anyFile := func(test func(*tokenizedSource) bool) bool { return slices.ContainsFunc(listSources(), test) }
	r.getSinkLevels = sync.OnceValue(func() sinkLevels { return findSinkLevels(listSources()...) })
	r.getSecretTexts = sync.OnceValue(func() map[string]bool { return r.findSecretTexts(listSources()) })
	r.keepsInputsPublic = sync.OnceValue(func() bool {
		parsedPaths := listParsedPaths(evidence.Files)
		mayMakeSecret := func(s *tokenizedSource) bool {
			isUnparsed := func(path string) bool { return path == "" || !parsedPaths[filepath.Join(s.file.Dir, path)] }
			return s.hasSink || s.hasComparison && r.hasSecrets() || !s.isParsed ||
				!evidence.IsEvaluated && slices.ContainsFunc(s.loadPaths, isUnparsed)
		}
		return evidence.HasEntryPoint && len(r.secretLiterals) == 0 && !anyFile(mayMakeSecret)
	})
	r.hasSecrets = sync.OnceValue(func() bool {
		containsSecret := func(s *tokenizedSource) bool { return slices.ContainsFunc(s.tokens, s.containsSecret) }
		return len(r.secretLiterals) > 0 || anyFile(containsSecret)
	})
	return r
}

// applySinkSensitivity returns t, which is in s, at the level of any secret that the run's files pass it to.
// An input that the output shows outside a secret keeps its level.
func (r *Redactor) applySinkSensitivity(s *tokenizedSource, t token) token {
	if t.kind != literalToken || !t.isInput && !t.isIdentifier {
		return t
	}
	l := r.getSinkLevels().getLevel(t)
	if slices.Contains(r.evidence.ValuesFiles, s.file) {
		l = max(l, r.getSinkLevels()["values"])
		if len(r.evidence.ValuesFiles) == len(r.evidence.Files) {
			l = secret // The run stopped before it read the program that uses the values.
		}
	}
	if l == t.context.level {
		return t
	}
	if !r.isInOutput(t) || !r.getOutput().byPosition[t.origin].Exists() || r.secretKeys[t.text] != nil {
		t.context.level = l
	}
	return t
}

// findSecretTexts returns the literals in sources, and in the data files that they load, that are or become secrets.
func (r *Redactor) findSecretTexts(sources []*tokenizedSource) map[string]bool {
	isPublic := func(file *diag.File) bool { return r.getSinkLevels()[filepath.Base(file.Path)] == public }
	dataFiles := slices.DeleteFunc(slices.Clone(r.origins.Files.Files()), isPublic)
	texts := map[string]bool{}
	for _, s := range slices.Concat(sources, r.policy.listAllSources(r.origins, dataFiles)) {
		for _, t := range s.tokens {
			if t.kind == literalToken && r.applySinkSensitivity(s, t).isSensitive() &&
				!r.isSecretName(t.text, t.context) {
				texts[t.text] = true
			}
		}
	}
	return texts
}

// isSecretText reports whether text equals a secret. Unlike findKnownSecrets, it also matches a PIN or a short word.
func (r *Redactor) isSecretText(text string) bool {
	const minLength = 3
	return len(text) >= minLength && value.ParsePlain(text).Kind() != value.Bool &&
		(r.secretKeys[text] != nil || r.getSecretTexts()[text])
}

// listParsedPaths returns the paths by which a program can load files: their own, and an index file's directory.
func listParsedPaths(files []*diag.File) map[string]bool {
	paths := map[string]bool{}
	for _, file := range files {
		paths[file.Path] = true
		if strings.HasPrefix(filepath.Base(file.Path), "index.") {
			paths[filepath.Dir(file.Path)] = true
		}
	}
	return paths
}

func (s *tokenizedSource) containsSecret(t token) bool {
	return t.isSensitive() || s.findRedactions(t, showAllInputs) != nil
}

// Report converts err to a report with its source lines.
func (r *Redactor) Report(err error) *diag.Report {
	if r.policy.ShowSecrets {
		return diag.NewReport(r.origins.Files, err, nil)
	}
	return diag.NewReport(r.origins.Files, err, r)
}

// FindRedactions returns the spans to redact in the part of file that is quoted for e.
func (r *Redactor) FindRedactions(e *diag.Error, file *diag.File, quoted diag.Span) (spans []diag.Span) {
	s := r.policy.getSource(r.origins, file.Pos(quoted.From))
	r.findDocumentSecretsOnce()
	for _, t := range s.getTokens(quoted) {
		if t.origin == e.Pos && e.Secret {
			t.context.level = secret
		}
		t.isInValuesFile = slices.Contains(r.evidence.ValuesFiles, file) ||
			strings.Contains(filepath.Base(file.Path), "values")
		if t.origin != e.Pos || !e.IsTypo || !t.mayBeTypo() {
			spans = append(spans, r.findRedactions(s, r.applySinkSensitivity(s, t), r.showsInput)...)
		}
	}
	return splitSpans(file.Text, spans)
}

func (r *Redactor) showsInput(t token) bool {
	if t.kind == commentToken {
		// A comment may be an older secret, or the rest of one with a # in it.
		return r.keepsInputsPublic() && !r.hasSecrets()
	}
	return r.isTooSimpleForSecret(t.text) || r.isInOutput(t) || r.keepsInputsPublic()
}

var shortWordPattern = compileLazily(`^(?:[a-z]{0,5}|\d{0,5})$`)

// isTooSimpleForSecret reports whether an input is too simple to be treated as a secret, such as a port or the word
// prod.
func (r *Redactor) isTooSimpleForSecret(text string) bool {
	return shortWordPattern().MatchString(text) || !credential.redactsText(r.policy.Domains, text)
}

// isPublic reports whether a scalar without history is known not to be a secret, nor to be computed from one.
func (r *Redactor) isPublic(scalar value.Value) bool {
	pos := r.origins.Pos(scalar)
	tokens := r.policy.getValueTokens(r.origins, pos)
	isString := scalar.Kind() == value.String
	if r.isSensitive(scalar) || isString && slices.ContainsFunc(tokens, token.isSensitive) {
		return false
	}
	becomesSecret := func(t token) bool {
		t = r.applySinkSensitivity(r.policy.getSource(r.origins, pos), t)
		return t.kind == literalToken && t.isSensitive() && (isString || t.text == scalar.Text())
	}
	if r.isSecretText(scalar.Text()) || slices.ContainsFunc(tokens, becomesSecret) {
		return false
	}
	if r.isTooSimpleForSecret(scalar.Text()) {
		return true
	}
	isInOutput := r.findOutput(0, scalar.Text()).Exists() && r.secretTexts.find(scalar.Text()) == nil
	if isCall(tokens) && tokens[0].text != "!fmt" {
		// Unlike fmt, this call may change a secret so that isSensitive does not recognize it.
		return (isInOutput || r.keepsInputsPublic()) && !r.hasSecrets()
	}
	isPublicLiteral := len(tokens) == 1 && !tokens[0].isInput
	return isInOutput || isPublicLiteral || r.keepsInputsPublic() && (!isCall(tokens) || !r.hasSecrets())
}

// RedactTraced returns v, which the call at pos took or returned, as a trace may show it.
// It omits all but the first maxCount values in v.
func (r *Redactor) RedactTraced(v value.Value, pos diag.Pos, maxCount int) value.Value {
	if r.policy.ShowSecrets {
		return v
	}
	r.findDocumentSecretsOnce()
	c := r.policy.newContext(r.origins)
	if tokens := r.policy.getValueTokens(r.origins, pos); len(tokens) > 0 && tokens[0].kind == tagToken {
		c.level, c.tag = tokens[0].context.level, strings.TrimPrefix(tokens[0].text, "!")
	}
	mapper := scalarMapper{remainingVisits: maxCount, replace: func(scalar value.Value, c keyContext) value.Value {
		if !r.isPublic(scalar) {
			return newPlaceholder(scalar)
		}
		return Scope{tracker: r.secretTracker}.redactScalar(scalar, c)
	}}
	mapper.redactsKey = r.isSecretKey
	return mapper.mapValue(v, c)
}
