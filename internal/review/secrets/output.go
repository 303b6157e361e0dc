package secrets

import (
	"strings"

	"yisp/internal/diag"
	"yisp/value"
)

// outputIndex indexes the scalars in a build's output and in their histories, by position and by text. Those literals
// are public, since explain shows them.
type outputIndex struct {
	byPosition map[diag.Pos]value.Value
	byText     map[string]value.Value
}

func (tr *secretTracker) newOutputIndex() outputIndex {
	index := outputIndex{byPosition: map[diag.Pos]value.Value{}, byText: map[string]value.Value{}}
	seen := map[value.Value]bool{}
	var pending []value.Value
	add := func(scalar value.Value, c keyContext) {
		if !tr.isSecretAt(scalar, c) {
			pending = append(pending, scalar)
		}
	}
	for _, doc := range tr.docs {
		visitScalars(doc, tr.newContext(), add)
	}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		h := tr.origins.History(v)
		if !v.Is(value.NonNullScalars) || h.Op != nil && (seen[v] || tr.isSensitive(v)) {
			continue
		}
		index.byPosition[tr.origins.Pos(v)], index.byText[v.Text()] = v, v
		if h.Op == nil {
			continue
		}
		seen[v] = true
		pending = append(pending, h.Operand, h.Previous)
		if h.Operand.Exists() || findCredentials(v.Str(), tr.policy.newContext(nil)) == nil {
			pending = append(pending, h.Inputs...)
		}
	}
	return index
}

// getOutput returns the index of the output, which it builds on first use.
func (tr *secretTracker) getOutput() outputIndex {
	if tr.output.byText == nil {
		tr.output = tr.newOutputIndex()
	}
	return tr.output
}

// findOutput returns a scalar of the output that has the position pos or the given text, or None.
func (tr *secretTracker) findOutput(pos diag.Pos, text string) value.Value {
	output := tr.getOutput()
	if v := output.byPosition[pos]; pos != 0 && v.Exists() {
		return v
	}
	return output.byText[text]
}

// isInOutput reports whether the build's output, or its history, shows the literal t.
func (tr *secretTracker) isInOutput(t token) bool {
	v := tr.findOutput(t.origin, t.text)
	return t.kind == literalToken && v.Exists() && !tr.isSensitive(v) && tr.secretTexts.find(t.text) == nil
}

// flowsIntoSecret reports whether the literal t becomes a secret in the build, regardless of its own context.
func (tr *secretTracker) flowsIntoSecret(t token) bool {
	isPath := takesPathOrCommand(t.context.tag) || t.context.key == "files"
	return tr.secretPositions[t.origin] && t.context.tag != "fmt" && !isPath ||
		tr.renderedSecrets[strings.TrimSpace(t.text)] || tr.findCounterpartSecrets(t.text, t.context.key) != nil
}

// findRedactions extends tokenizedSource.findRedactions with the build's data about t.
func (tr *secretTracker) findRedactions(s *tokenizedSource, t token, showsInput inputFilter) []diag.Span {
	switch {
	case t.kind != literalToken:
	case tr.isSecretName(t.text, t.context):
		return nil
	case tr.flowsIntoSecret(t):
		t.context.level = secret
	}
	return s.findRedactions(t, showsInput)
}
