package secrets

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/provenance"
	"yisp/value"
)

// maxSecretCount bounds the secrets that are each searched for in a whole string, which keeps that linear.
// A string with more is redacted whole.
const maxSecretCount = 256

// Scope is the sensitivity context of a value in a build's documents. The scopes of a build are safe for concurrent
// use.
type Scope struct {
	tracker *secretTracker
	context keyContext
	// secrets are redacted wherever a scalar in this scope contains them.
	secrets []string
	// isEmbedded is set for data that was parsed from a string, and so has no provenance of its own.
	isEmbedded bool
}

// NewRootScope returns the scope of each of docs, which are the documents of a recording build.
func (p *Policy) NewRootScope(origins *provenance.Origins, docs []value.Value) Scope {
	return Scope{tracker: newSecretTracker(p, origins, docs), context: p.newContext(origins)}
}

func (s Scope) showsSecrets() bool { return s.tracker.policy.ShowSecrets }

// Enter returns the scope of the child of parent at key, which is a map key or a list index.
func (s Scope) Enter(parent value.Value, key string) Scope {
	if parent.Kind() == value.List {
		s.context = s.context.enterItem(parent, value.ParseIndex(key))
	} else if !s.showsSecrets() {
		s.context = s.context.enterField(s.context.newParentMap(parent), key)
	}
	return s
}

// EnterResource returns the scope of resource, whose document is in this scope.
func (s Scope) EnterResource(resource domain.Resource) Scope {
	for i, step := range resource.Path {
		s = s.Enter(resource.Ancestors[i], step)
	}
	return s
}

// Redact returns v with a placeholder for each secret in it. A string of several lines keeps its other lines.
func (s Scope) Redact(v value.Value) value.Value {
	if s.showsSecrets() {
		return v
	}
	defer s.tracker.lock()()
	mapper := scalarMapper{replace: s.redactScalar, redactsKey: s.tracker.isSecretKey, remainingVisits: math.MaxInt}
	return mapper.mapValue(v, s.context)
}

// RedactKey returns step, a key or an index of parent in this scope, or the placeholder if it is sensitive.
func (s Scope) RedactKey(parent value.Value, step string) string {
	if s.showsSecrets() || parent.Kind() == value.List {
		return step
	}
	defer s.tracker.lock()()
	// The key may have been removed from parent.
	entry := cmp.Or(parent.Entry(step), value.Field(step, value.Value{}))
	if s.tracker.isSecretKey(s.context.newParentMap(parent), entry, s.context) {
		return diag.RedactedPlaceholder
	}
	return step
}

func (s Scope) redactScalar(scalar value.Value, c keyContext) value.Value {
	text := scalar.Text()
	spans, isKnown := s.findSecrets(scalar, c, strings.Contains(strings.TrimSpace(text), "\n"))
	switch {
	case !isKnown:
		return newPlaceholder(scalar)
	case len(spans) > 0:
		return value.NewString(redactSpans(text, spans)).At(scalar.Origin())
	}
	return scalar
}

func newPlaceholder(scalar value.Value) value.Value {
	return value.NewString(diag.RedactedPlaceholder).At(scalar.Origin())
}

// findSecrets returns the spans of the secrets in scalar, whose context is c. It reports false if all of scalar must
// be redacted, as one that is computed from a secret must unless searchesInputs is set.
func (s Scope) findSecrets(scalar value.Value, c keyContext, searchesInputs bool) (spans []diag.Span, isKnown bool) {
	tr, text := s.tracker, scalar.Text()
	if tr.isSecretAt(scalar, c) {
		return nil, false
	}
	spans = append(findCredentials(scalar.Str(), c), tr.findCounterpartSecrets(text, c.key)...)
	for _, found := range s.secrets {
		spans = append(spans, findOccurrences(text, found)...)
	}
	if s.isEmbedded {
		return append(spans, tr.findKnownSecrets(text)...), true
	}
	if !tr.isSensitive(scalar) {
		return spans, true
	}
	if !searchesInputs {
		return nil, false
	}
	inputSpans, isKnown := s.findInputSecrets(scalar)
	return append(spans, inputSpans...), isKnown
}

// findInputSecrets returns the spans of the secrets that the string v was computed from. It reports false unless v is
// known to contain each of them unchanged.
func (s Scope) findInputSecrets(v value.Value) (spans []diag.Span, isKnown bool) {
	tr, text := s.tracker, v.Text()
	h := tr.origins.History(tr.getOriginalValue(v))
	if tr.isSecret(v) || s.context.depth == maxEmbeddingDepth {
		return nil, false
	}
	if h.Op == nil {
		return tr.findKnownSecrets(text), tr.isInProgramOutput(tr.origins.Pos(v))
	}
	if !resultContainsInputs(h.Op.FunctionName) {
		return nil, false
	}
	s.context.depth++
	var secrets []string
	for _, input := range h.Inputs {
		visitScalars(input, tr.newContext(), func(part value.Value, c keyContext) {
			inner, isPartKnown := s.findSecrets(part, c, true)
			if !isPartKnown {
				inner = []diag.Span{{To: len(part.Text())}}
			}
			secrets = append(secrets, getSubstrings(part.Text(), splitSpans(part.Text(), inner))...)
		})
	}
	slices.Sort(secrets)
	for index, found := range slices.Compact(secrets) {
		occurrences := findOccurrences(text, found)
		if occurrences == nil || index == maxSecretCount {
			return nil, false
		}
		spans = append(spans, occurrences...)
	}
	return spans, true
}

// resultContainsInputs reports whether the string that function returns contains its inputs, apart from escapes.
func resultContainsInputs(function string) bool {
	switch function {
	case "fmt", "strings.concat", "strings.join", "json.marshal", "yaml.marshal", "terraform.jsonencode":
		return true
	}
	return false
}

// listSecrets returns the distinct secrets in the scalar v. It reports false if all of v must be redacted.
func (s Scope) listSecrets(v value.Value, searchesInputs bool) (secrets []string, isKnown bool) {
	if s.showsSecrets() || !v.Is(value.Scalars) {
		return nil, true
	}
	defer s.tracker.lock()()
	spans, isKnown := s.findSecrets(v, s.context, searchesInputs || strings.Contains(v.Str(), "\n"))
	secrets = getSubstrings(v.Text(), splitSpans(v.Text(), spans))
	slices.Sort(secrets)
	secrets = slices.Compact(secrets)
	return secrets, isKnown && len(secrets) <= maxSecretCount
}

// PairScopes returns the scopes in which to show that oldValue changes to newValue. A value that replaces a secret, or
// is replaced by one, is very likely that secret or its successor, so each side's secrets are redacted on both.
func PairScopes(oldScope Scope, oldValue value.Value, newScope Scope, newValue value.Value) (Scope, Scope) {
	oldSecrets, isOldKnown := oldScope.listSecrets(oldValue, false)
	newSecrets, isNewKnown := newScope.listSecrets(newValue, false)
	isOneLine := !strings.Contains(oldValue.Str(), "\n") && !strings.Contains(newValue.Str(), "\n")
	isUnmatched := isOneLine && oldValue.Exists() && newValue.Exists() && (oldSecrets == nil) != (newSecrets == nil)
	if !isOldKnown || !isNewKnown || isUnmatched {
		oldScope.context.level, newScope.context.level = secret, secret
	}
	isCommon := func(found string) bool { return !isUnlikelyByChance(found) }
	secrets := slices.DeleteFunc(append(oldSecrets, newSecrets...), isCommon)
	oldScope.secrets = slices.Concat(oldScope.secrets, secrets)
	newScope.secrets = slices.Concat(newScope.secrets, secrets)
	return oldScope, newScope
}

// EnterEmbedded returns the scope of data, which the string text in this scope contains as JSON or YAML.
// It reports false if text is a secret itself, or if showing data could reveal one.
func (s Scope) EnterEmbedded(text, data value.Value) (Scope, bool) {
	secrets, isKnown := s.listSecrets(text, true)
	for index, found := range secrets {
		// An unquoted value extends to the end of the line, and so includes the next fields.
		if end := strings.IndexAny(found, ",}]"); end > 0 && countInValues(data, found) == 0 {
			found = found[:end]
		}
		// A secret that the parser split or unescaped, or that is in a key, could not be redacted.
		if !isKnown || countInValues(data, found) < strings.Count(text.Str(), found) {
			return s, false
		}
		secrets[index] = found
	}
	s.secrets, s.isEmbedded = slices.Concat(s.secrets, secrets), true
	return s, isKnown
}

// countInValues returns how often text occurs in the scalars of v. Keys do not count, and nor do the names of items,
// as a path shows both.
func countInValues(v value.Value, text string) (count int) {
	visitScalars(v, keyContext{}, func(scalar value.Value, c keyContext) {
		if c.key != value.NameField {
			count += strings.Count(scalar.Text(), text)
		}
	})
	return count
}

// EnterHistory returns the scope for the history of v. The earlier forms of a secret are secrets too.
func (s Scope) EnterHistory(v value.Value) Scope {
	if s.showsSecrets() || !v.Is(value.NonNullScalars) {
		return s
	}
	defer s.tracker.lock()()
	if s.tracker.mayBeSensitive(v) && s.tracker.isSecret(v) {
		s.context.level = secret
	}
	return s
}

// EnterInputs returns the scope for the inputs of the call that returned result in this scope.
func (s Scope) EnterInputs(result value.Value) Scope {
	if findCredentials(result.Str(), s.context) != nil {
		s.context.level = secret // The inputs together would reveal the secret.
	}
	return s
}

// CallSource returns the source text, up to the end of its line, of the call at pos, whose inputs this scope is for.
// It is empty if that would reveal a secret.
func (s Scope) CallSource(pos diag.Pos) string {
	tr := s.tracker
	file := tr.origins.Files.File(pos)
	if file == nil || s.context.level != public && !s.showsSecrets() {
		return ""
	}
	defer tr.lock()()
	parsed, offset := tr.policy.getSource(tr.origins, pos), file.Offset(pos)
	part := diag.Span{From: offset, To: file.ExcerptSpan(offset).To}
	if tokens := parsed.getValueTokens(pos); len(tokens) > 0 {
		part.To = min(part.To, tokens[0].end)
	}
	var spans []diag.Span
	for _, t := range parsed.getTokens(part) {
		if t.kind == commentToken {
			part.To = t.From
		} else if !s.showsSecrets() {
			spans = append(spans, tr.findRedactions(parsed, t, showAllInputs)...)
		}
	}
	return strings.TrimSpace(diag.SanitizeForTerminal(diag.Redact(file.Text, part, mergeSpans(spans))))
}
