package emit

import (
	"slices"
	"strings"

	"yisp/internal/provenance"
	"yisp/value"
)

// maxImplicitKeyLength is just below the limit that parsers set on a key without a '?'.
const maxImplicitKeyLength = 1000

// linePrefix is the token that precedes a value on its line.
type linePrefix uint8

const (
	atRoot linePrefix = iota
	afterKey
	afterDash
)

func (w *writer) writeYAMLDocument(doc value.Value) {
	w.quotesKeys = w.Backend != nil && w.Backend.NeedsStringKeys(doc)
	c := w.getComments(doc)
	if c != nil {
		w.writeCommentLines(c.Head, 0)
	}
	w.writeYAMLValue(doc, 0, atRoot, c)
	if c != nil && c.Foot != "" {
		if !w.afterKeepBlock {
			w.writeString("\n")
		}
		w.writeCommentLines(c.Foot, 0)
	}
}

// writeYAMLValue writes v and ends its line. The key or dash before it is at column indent.
func (w *writer) writeYAMLValue(v value.Value, indent int, prefix linePrefix, c *provenance.Comments) {
	if w.valueOffsets != nil {
		w.valueOffsets = append(w.valueOffsets, int(w.totalBytes.Load())+len(w.buf))
	}
	w.afterKeepBlock = false
	childIndent := indent + len("- ") // the column of v's children
	if prefix != afterDash {
		childIndent = (indent/w.Indent + 1) * w.Indent
	}
	tag := ""
	if v.Kind() == value.Tagged {
		tag, v = v.Tag()
		w.writeSpaceIf(prefix != atRoot)
		w.writeString(tag)
	}
	lineStarted := prefix != atRoot || tag != ""
	if v.Len() == 0 {
		w.writeSpaceIf(lineStarted)
		w.writeYAMLScalar(v, indent, childIndent, tag != "", c)
		return
	}
	if prefix == atRoot {
		childIndent = 0
	}
	hasComment := c != nil && c.Line != ""
	if !lineStarted && hasComment {
		w.writeCommentLines(c.Line, 0)
	}
	// The first child shares the line of a dash, unless a tag or a comment is there.
	sameLine := prefix == afterDash && tag == "" && !hasComment
	if lineStarted && !sameLine {
		w.endLine(v, c)
	}
	if v.Kind() == value.Map {
		w.writeYAMLMap(v, childIndent, sameLine)
	} else {
		w.writeYAMLList(v, childIndent, sameLine)
	}
}

func (w *writer) writeSpaceIf(needed bool) {
	if needed {
		w.buf = append(w.buf, ' ')
	}
}

// startChild writes the head comment and the indentation of an entry or item.
func (w *writer) startChild(c *provenance.Comments, indent int, sameLine bool) {
	switch hasComment := c != nil && c.Head != ""; {
	case !hasComment && sameLine:
		w.writeSpaceIf(true)
		return
	case hasComment && sameLine:
		first, rest, _ := strings.Cut(c.Head, "\n")
		w.writeString(" " + first + "\n")
		w.writeCommentLines(rest, indent)
	case hasComment:
		w.writeCommentLines(c.Head, indent)
	}
	w.writeIndent(indent)
}

// endChild writes the foot comment of an entry or item. A blank line keeps it from joining the next one.
func (w *writer) endChild(c *provenance.Comments, indent int, last bool) {
	if c != nil && c.Foot != "" {
		w.writeCommentLines(c.Foot, indent)
		if !last {
			w.writeString("\n")
		}
	}
}

func (w *writer) writeYAMLMap(v value.Value, indent int, sameLine bool) {
	entries := w.orderEntries(v)
	for i := range entries {
		if !w.flushIfFullAndContinue() {
			return
		}
		e := &entries[i]
		c := w.getComments(e.Key)
		w.startChild(c, indent, sameLine && i == 0)
		start := len(w.buf)
		w.writeYAMLKey(e.Key)
		if len(w.buf)-start > maxImplicitKeyLength {
			w.buf = append(slices.Insert(w.buf, start, '?', ' '), '\n')
			w.writeIndent(indent)
		}
		w.buf = append(w.buf, ':')
		w.writeYAMLField(e.Value, indent, c)
		w.endChild(c, indent, i == len(entries)-1)
	}
}

// writeYAMLKey writes a key that was a number, a boolean or null as one, unless a reader would then
// change its text: 80 stays plain, and 94940e5 gets quotes.
func (w *writer) writeYAMLKey(key value.Value) {
	name := key.Str()
	if scalar := key.FromKey(); scalar.Kind() != value.String && !w.quotesKeys && scalar.CanonicalText() == name {
		w.writeString(name)
		return
	}
	plain, control := classifyString(name)
	w.writeYAMLFlowScalar(key, plain && !mayParseAsNonString(name), control)
}

func (w *writer) writeYAMLList(v value.Value, indent int, sameLine bool) {
	items := v.Items()
	for i, item := range items {
		if !w.flushIfFullAndContinue() {
			return
		}
		c := w.getComments(item)
		w.startChild(c, indent, sameLine && i == 0)
		w.buf = append(w.buf, '-')
		w.writeYAMLValue(item, indent, afterDash, c)
		w.endChild(c, indent, i == len(items)-1)
	}
}

// writeYAMLScalar writes a scalar or an empty collection, and ends its line.
func (w *writer) writeYAMLScalar(v value.Value, indent, childIndent int, tagged bool, c *provenance.Comments) {
	if v.Kind() != value.String {
		w.writeNonStringLeaf(v)
		w.endLine(v, c)
		return
	}
	s := v.Str()
	plain, control := classifyString(s)
	if !plain && !control && strings.Contains(s, "\n") {
		w.writeLiteralBlock(v, indent, childIndent, c)
		return
	}
	w.writeYAMLFlowScalar(v, plain && (tagged || !mayParseAsNonString(s)), control)
	w.endLine(v, c)
}

// writeNonStringLeaf writes an empty collection, or a scalar that is not a string.
func (w *writer) writeNonStringLeaf(v value.Value) {
	switch v.Kind() {
	case value.Map:
		w.writeString("{}")
	case value.List:
		w.writeString("[]")
	case value.Func, value.Type:
		w.recordError(ValidateSerializable(w.Origins, v))
	default:
		if w.KeepLiterals || w.KeepCommitIDs && MayBeCommitID(v, w.Format) {
			w.buf = v.AppendText(w.buf)
			return
		}
		if w.RejectCommitIDs && (v.Kind() == value.Float || v.IsOctal() && !w.KeepCommitIDs) {
			w.recordError(CheckNotCommitID(w.Origins, v))
		}
		w.buf = v.AppendCanonicalText(w.buf)
	}
}

// writeYAMLFlowScalar writes a string on one line, preserving its quoting style.
func (w *writer) writeYAMLFlowScalar(v value.Value, plain, control bool) {
	switch s := v.Str(); {
	case plain && !v.Style().IsQuoted():
		w.writeString(s)
	case v.Style() == value.SingleQuoted && !control && !strings.Contains(s, "\n"):
		w.writeString("'")
		w.writeString(strings.ReplaceAll(s, "'", "''"))
		w.writeString("'")
	default:
		w.writeQuoted(s, escapeYAML)
	}
}

// writeLiteralBlock writes a multi-line string as a block scalar whose lines start at column childIndent.
func (w *writer) writeLiteralBlock(v value.Value, indent, childIndent int, c *provenance.Comments) {
	s := v.Str()
	w.writeString("|")
	if s[0] == ' ' || s[0] == '\t' || s[0] == '\n' { // a parser cannot detect the indentation
		w.buf = append(w.buf, byte('0'+childIndent-indent))
	}
	keep := s == "\n" || strings.HasSuffix(s, "\n\n")
	if keep {
		w.writeString("+")
	} else if !strings.HasSuffix(s, "\n") {
		w.writeString("-")
	}
	w.endLine(v, c)
	for line := range strings.SplitSeq(strings.TrimSuffix(s, "\n"), "\n") {
		if !w.flushIfFullAndContinue() {
			return
		}
		if line != "" {
			w.writeIndent(childIndent)
		}
		w.buf = append(append(w.buf, line...), '\n')
	}
	w.afterKeepBlock = keep
}
