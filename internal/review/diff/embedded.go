package diff

import (
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// embeddedDocument is a string whose text is being compared as data.
type embeddedDocument struct {
	cause diag.Position
	// isLiteral is set when the string is its own cause, so that a position inside it is more precise.
	isLiteral bool
	source    *marshalSource // nil unless the strings were marshalled
}

// findCause returns the cause of the change at loc, which is inside the string.
func (e *embeddedDocument) findCause(c comparer, loc location) diag.Position {
	switch {
	case e.source != nil:
		return c.causes.findCause(e.source.toSourceLocation(loc))
	case !e.isLiteral:
		return e.cause
	case loc.new.Exists():
		return c.new.Origins.Position(loc.new)
	}
	return c.old.Origins.Position(loc.old)
}

// compareEmbedded compares two strings as data, and reports whether it could. It cannot if they are not both JSON or
// YAML, if only their layout or comments differ, or if a literal is rewritten: the application receives different text,
// so that is a change.
func (c comparer) compareEmbedded(loc location) bool {
	if loc.old.Kind() != value.String || loc.new.Kind() != value.String {
		return false
	}
	if getHeaderLine(loc.old.Str()) != getHeaderLine(loc.new.Str()) {
		return false
	}
	oldValue, newValue := c.parseEmbedded(c.old.Origins, loc.old), c.parseEmbedded(c.new.Origins, loc.new)
	if !oldValue.Is(value.Collections) || oldValue.Kind() != newValue.Kind() || value.Equal(oldValue, newValue) {
		return false
	}
	if hasRewrittenLiteral(c.ctx, loc.old.Str(), loc.new.Str()) {
		return false
	}
	oldScope, isOldSafe := loc.oldScope.EnterEmbedded(loc.old, oldValue)
	newScope, isNewSafe := loc.newScope.EnterEmbedded(loc.new, newValue)
	if !isOldSafe || !isNewSafe {
		return false
	}
	if loc.embedding == nil {
		cause := c.causes.findCause(loc)
		written := c.new.Origins.Position(loc.new)
		isLiteral := c.new.Origins.Position(newValue) != written && cause.File == written.File
		source := c.causes.findMarshalSource(loc, valuePair{old: oldValue, new: newValue})
		loc.embedding = &embeddedDocument{cause: cause, isLiteral: isLiteral, source: source}
	}
	loc.old = oldValue
	loc.new = newValue
	loc.oldScope = oldScope
	loc.newScope = newScope
	loc.schema = nil
	c.compare(loc)
	return true
}

// getHeaderLine returns a first line such as #cloud-config or #!/bin/sh, or "". In YAML that is a comment, but it
// determines how the application reads the rest.
func getHeaderLine(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	if !strings.HasPrefix(first, "#") || strings.HasPrefix(first, "# ") {
		return ""
	}
	return first
}

// parseEmbedded parses the string text as JSON or as one YAML document. It returns None on failure.
func (c comparer) parseEmbedded(origins *provenance.Origins, text value.Value) value.Value {
	trimmed := strings.TrimSpace(text.Str())
	// A single line such as "note: be careful" is far more likely prose than YAML.
	isJSON := strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[")
	if !isJSON && !strings.Contains(text.Str(), "\n") {
		return value.Value{}
	}
	config := eval.Config{Origins: origins, MaxSteps: limit.DefaultSteps, MaxSize: limit.DefaultSize}
	parser := eval.NewThread(c.ctx, config)
	pos := origins.Pos(text)
	if isJSON {
		if doc, err := parser.Unmarshal(text, pos, syntax.ParseJSON); err == nil {
			return doc
		}
	}
	docs, err := parser.UnmarshalYAML(text, pos)
	// Aliases can expand a short text to more nodes than can be traversed.
	const maxNodesPerByte = 4
	if err != nil || len(docs) != 1 || docs[0].ExpandedSize() > maxNodesPerByte*int64(len(trimmed)) {
		return value.Value{}
	}
	return docs[0]
}
