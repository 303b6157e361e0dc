package emit

import (
	"slices"
	"strings"
	"unicode"

	"yisp/internal/provenance"
	"yisp/value"
)

func (w *writer) writeKYAMLDocument(doc value.Value) {
	w.writeString("---\n")
	c := w.getComments(doc)
	if c != nil {
		w.writeCommentLines(strings.TrimRight(c.Head, "\n"), 0)
	}
	w.writeKYAMLValue(doc, 0)
	w.endLine(doc, c)
	w.endChild(c, 0, true)
}

func (w *writer) writeKYAMLValue(v value.Value, indent int) {
	switch {
	case v.Kind() == value.String:
		w.writeKYAMLString(v.Str(), indent+2)
	case v.Kind() == value.Tagged:
		w.writeKYAMLValue(w.untag(v), indent)
	case v.Len() == 0:
		w.writeNonStringLeaf(v)
	case v.Kind() == value.Map:
		w.writeString("{\n")
		for _, e := range w.orderEntries(v) {
			w.writeKYAMLChild(e, w.getComments(e.Key), indent+2)
		}
		w.writeIndent(indent)
		w.writeString("}")
	default:
		w.writeKYAMLList(v.Items(), indent)
	}
}

// writeKYAMLList writes one item per line, unless all are collections without comments. Those share lines,
// as in "}, {".
func (w *writer) writeKYAMLList(items []value.Value, indent int) {
	needsSeparateLines := slices.ContainsFunc(items, func(item value.Value) bool {
		return !item.Is(value.Collections) || w.getComments(item) != nil
	})
	if needsSeparateLines {
		w.writeString("[\n")
		for _, item := range items {
			w.writeKYAMLChild(value.Entry{Value: item}, w.getComments(item), indent+2)
		}
		w.writeIndent(indent)
	} else {
		w.writeString("[")
		for i, item := range items {
			if !w.flushIfFullAndContinue() {
				break
			}
			if i > 0 {
				w.writeString(", ")
			}
			w.writeKYAMLValue(item, indent)
		}
	}
	w.writeString("]")
}

// writeKYAMLChild writes the line of an entry, or of an item when there is no key.
func (w *writer) writeKYAMLChild(e value.Entry, c *provenance.Comments, indent int) {
	if !w.flushIfFullAndContinue() {
		return
	}
	w.startChild(c, indent, false)
	if e.Key.Exists() {
		start := len(w.buf)
		if isBareKey(e.Name()) {
			w.writeString(e.Name())
		} else {
			w.writeQuoted(e.Name(), escapeKYAMLKey)
		}
		if len(w.buf)-start > maxImplicitKeyLength {
			w.buf = slices.Insert(w.buf, start, '?', ' ')
		}
		w.writeString(": ")
	}
	w.writeKYAMLValue(e.Value, indent)
	w.writeString(",")
	w.endLine(e.Value, c)
	w.endChild(c, indent, true)
}

// isBareKey reports whether KYAML writes a key without quotes.
func isBareKey(s string) bool {
	for i, r := range s {
		isInnerPunctuation := i > 0 && i < len(s)-1 && (r == '-' || r == '.' || r == '/')
		if !isInnerPunctuation && r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) {
			return false
		}
	}
	for _, word := range [...]string{"t", "f", "inf", "infinity", "nan"} {
		if len(s) == len(word) && strings.EqualFold(s, word) {
			return false
		}
	}
	return !mayParseAsNonString(s)
}

// writeKYAMLString writes a string in double quotes, with each of its lines on a line of the output.
func (w *writer) writeKYAMLString(s string, indent int) {
	if !strings.Contains(s, "\n") {
		w.writeQuoted(s, escapeKYAML)
		return
	}
	w.writeString("\"\\\n")
	for line := range strings.Lines(s) {
		if !w.flushIfFullAndContinue() {
			return
		}
		w.writeIndent(indent)
		if line[0] == ' ' || line[0] == '\t' { // otherwise the parser would skip it
			w.writeString(`\`)
		} else {
			w.writeString(" ")
		}
		w.buf = appendEscaped(w.buf, line, escapeKYAML)
		w.writeString("\\\n")
	}
	w.writeIndent(indent)
	w.writeString(`"`)
}
