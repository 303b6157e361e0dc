package secrets

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/provenance"
	"yisp/value"
)

// This file decides whether one value is sensitive, by tracing its history back to the results of
// findDocumentSecretsOnce.

// getOriginalValue returns v as it was written or computed, before it was read, selected or merged.
func (tr *secretTracker) getOriginalValue(v value.Value) value.Value {
	for tr.origins.History(v).Operand.Exists() {
		v = tr.origins.History(v).Operand
	}
	return v
}

// isSecret reports whether v is a secret itself: where it is written, where it is read, or where it ends up.
func (tr *secretTracker) isSecret(v value.Value) bool {
	isRead := false
	for ; tr.origins.History(v).Operand.Exists(); v = tr.origins.History(v).Operand {
		isRead = isRead || tr.isSensitiveReference(tr.origins.History(v).Op.Pos) || tr.hasSensitiveRead(v)
	}
	pos, text := tr.origins.Pos(v), v.Text()
	if (isRead || tr.hasSensitiveRead(v)) && credential.redactsText(tr.policy.Domains, text) {
		return true
	}
	tokens := tr.policy.getValueTokens(tr.origins, pos)
	return len(tokens) > 0 && tokens[0].context.redactsText(text) || tr.secretOps[tr.origins.History(v).Op] ||
		tr.secretLiterals[literalKey{pos: pos, text: text}] || tr.renderedSecrets[strings.TrimSpace(text)]
}

// isSecretKey reports whether the key of e, in the map h whose context is c, has a secret in it. It may be a
// reference to one, or be the result of a typo, as in {word:x} and {password: a,b}.
func (tr *secretTracker) isSecretKey(parent *domain.ParentMap, e value.Entry, c keyContext) bool {
	isMalformed := strings.ContainsAny(e.Name(), ":= ")
	key, text, hasColon := strings.Cut(e.Name(), ":")
	if isMalformed && (c.level == secret || findCredentials(e.Name(), c) != nil) ||
		hasColon && e.Value.Kind() == value.Null && c.enterField(parent, key).redactsText(text) {
		return true
	}
	pos := tr.origins.Pos(e.Key)
	file := tr.origins.Files.File(pos)
	isReference := file != nil && strings.HasPrefix(file.Text[file.Offset(pos):], "*")
	return (isMalformed || isReference || e.Value.Kind() == value.Null) && tr.isSensitive(e.Key)
}

func (tr *secretTracker) isSensitiveReference(pos diag.Pos) bool {
	tokens := tr.policy.getValueTokens(tr.origins, pos)
	return len(tokens) > 0 && tokens[0].kind == referenceToken && tokens[0].isSensitive()
}

// hasSensitiveRead reports whether the dependency trace of v has a sensitive reference.
func (tr *secretTracker) hasSensitiveRead(v value.Value) bool {
	trace := tr.origins.Metadata(v).Trace
	var uncached []*provenance.DependencyTrace
	for ; trace != nil; trace = trace.Next {
		if _, isCached := tr.isSensitiveTrace[trace]; isCached {
			break
		}
		uncached = append(uncached, trace)
	}
	isSensitive := tr.isSensitiveTrace[trace]
	for _, step := range slices.Backward(uncached) {
		isSensitive = isSensitive || step.Role == provenance.RolePassed && tr.isSensitiveReference(step.Pos)
		tr.isSensitiveTrace[step] = isSensitive
	}
	return isSensitive
}

// isSensitive reports whether scalar is a secret or was computed from one. A condition that chose it does not count.
// The search is a loop, as a fold makes a very long history.
func (tr *secretTracker) isSensitive(scalar value.Value) bool {
	seen := map[value.Value]bool{}
	isFound := false
	for pending := []value.Value{scalar}; len(pending) > 0 && !isFound; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		result, isCached := tr.isDerived[v]
		isFound = result
		if isCached || seen[v] || !tr.mayBeSensitive(v) {
			continue
		}
		seen[v] = true
		first := tr.getOriginalValue(v)
		h := tr.origins.History(first)
		isFound = tr.isSecret(v) || h.Op == nil && tr.isUnrecordedResultSensitive(first)
		for _, input := range h.Inputs {
			if input.Is(value.Collections) && v.Kind() != value.String {
				continue // A count reveals nothing about the items.
			}
			visitScalars(input, tr.newContext(), func(part value.Value, c keyContext) {
				isFound = isFound || tr.isSecretAt(part, c) || findCredentials(part.Str(), c) != nil
				pending = append(pending, part)
			})
		}
	}
	if !isFound {
		for v := range seen {
			tr.isDerived[v] = false
		}
	}
	tr.isDerived[scalar] = isFound
	return isFound
}

// mayBeSensitive rules out the values that reveal nothing, wherever they come from.
func (tr *secretTracker) mayBeSensitive(v value.Value) bool {
	text := v.Str()
	return v.Is(value.Numbers) || text != "" && !tr.policy.Domains.IsPlaceholder(text) && !tr.secretNames[text]
}

// isUnrecordedResultSensitive classifies a value without history that a call or another program produced, by its text
// and by the call's string arguments.
func (tr *secretTracker) isUnrecordedResultSensitive(v value.Value) bool {
	pos := tr.origins.Pos(v)
	tokens := tr.policy.getValueTokens(tr.origins, pos)
	if !tr.isInProgramOutput(pos) && !isCall(tokens) {
		return false
	}
	if _, isCached := tr.isSensitiveCall[pos]; !isCached {
		tr.isSensitiveCall[pos] = false // for a call whose result is passed to it again
		tr.isSensitiveCall[pos] = slices.ContainsFunc(tr.origins.EventLog.Events[pos],
			func(call *provenance.Event) bool {
				return slices.ContainsFunc(call.Inputs, func(input value.Value) bool {
					return input.Kind() == value.String && tr.isSensitive(input)
				})
			})
	}
	return tr.isSensitiveCall[pos] || len(tr.findKnownSecrets(v.Str())) > 0
}

// isCall reports whether tokens, which are those of one value, are those of a call.
func isCall(tokens []token) bool { return len(tokens) > 0 && tokens[0].isComputed() }

// findKnownSecrets returns the spans at which text repeats a secret of the build or of its files.
func (tr *secretTracker) findKnownSecrets(text string) []diag.Span {
	if len(text) < minSecretLength {
		return nil
	}
	spans := append(tr.secretTexts.find(text), tr.policy.findFileSecrets(tr.origins, text)...)
	return slices.DeleteFunc(spans, func(span diag.Span) bool { return tr.secretNames[text[span.From:span.To]] })
}
