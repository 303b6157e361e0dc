package syntax

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
)

// postprocessor unmasks parsed nodes, assigns their positions, and corrects what yaml.v3 misparses.
type postprocessor struct {
	source
	lineStarts  []int32 // the offset of each line, as yaml.v3 counts them
	isASCII     bool    // if true, columns are byte counts
	hasComments bool
	// cursor is the last result of toOffset. Nodes are visited in order, so a long line is scanned once.
	cursor struct{ line, column, offset int }
}

func newPostprocessor(src source) *postprocessor {
	f := &postprocessor{
		source:      src,
		lineStarts:  make([]int32, 1, strings.Count(src.text, "\n")+2),
		isASCII:     true,
		hasComments: strings.Contains(src.text, "#"),
	}
	for i, r := range src.text {
		if r >= ' ' && r < utf8.RuneSelf {
			continue
		}
		if r >= utf8.RuneSelf {
			f.isASCII = false
		}
		if isLineBreak(r) && !strings.HasPrefix(src.text[i:], "\r\n") {
			f.lineStarts = append(f.lineStarts, int32(i+utf8.RuneLen(r)))
		}
	}
	return f
}

// toOffset turns yaml.v3's line and column, which counts characters, into an offset in the text.
func (f *postprocessor) toOffset(line, column int) int {
	if line > len(f.lineStarts) {
		return len(f.text)
	}
	start := int(f.lineStarts[line-1])
	if f.isASCII {
		return min(start+column-1, len(f.text))
	}
	if f.cursor.line != line || f.cursor.column > column {
		f.cursor.line, f.cursor.column, f.cursor.offset = line, 1, start
	}
	for ; f.cursor.column < column; f.cursor.column++ {
		_, size := utf8.DecodeRuneInString(f.text[f.cursor.offset:])
		f.cursor.offset += size
	}
	return f.cursor.offset
}

// processNode brings n and its descendants into the form that ParseDocuments specifies.
func (f *postprocessor) processNode(n *yaml.Node) error {
	offset := f.toOffset(n.Line, n.Column)
	n.Column = int(f.pos(offset))
	if n.Style&yaml.TaggedStyle == 0 {
		n.Tag = ""
	}
	if !f.mask.isEmpty() {
		if err := f.restoreTag(n); err != nil {
			return err
		}
		f.unmask(n)
	}
	// yaml.v3 drops a bare '!', which means `not` as the head of a call and is an error on a reference.
	if n.Tag == "" && (n.Kind == yaml.AliasNode || IsEmpty(n)) && isBareTag(f.text[offset:]) {
		n.Tag = "!"
	}
	if IsPlain(n) {
		if err := f.validatePlainScalar(n, offset); err != nil {
			return err
		}
	}
	for _, child := range n.Content {
		if err := f.processNode(child); err != nil {
			return err
		}
	}
	isBlock := len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0
	if isBlock && f.hasComments && (n.Tag != "" || n.Anchor != "") {
		if opening := int(Pos(n.Content[0])) - int(Pos(n)); opening > 0 {
			reattachComments(n, f.text[offset:offset+opening])
		}
	}
	return nil
}

// restoreTag converts the plain scalar n, if it is a masked tag, to an empty node with that tag.
func (f *postprocessor) restoreTag(n *yaml.Node) error {
	if !strings.HasPrefix(n.Value, f.mask.bang) || !IsPlain(n) {
		return nil
	}
	tag := f.mask.restore(n.Value)
	if n.Tag != "" {
		return diag.Errorf(Pos(n), "invalid YAML: a second tag follows this one").Hint(oneTagHint)
	}
	// Inside brackets the scalar would have ended with the tag.
	if strings.ContainsAny(tag, tagTerminators) {
		return diag.Errorf(Pos(n), "invalid YAML: a comma or a bracket follows this tag, outside any [ ] or { }").
			Hint("remove it, or quote the value if it is a string")
	}
	n.Tag = tag
	n.Value = ""
	n.Style = yaml.TaggedStyle
	return nil
}

// unmask restores the masked characters, and converts a plain scalar that starts with '*' to a reference.
func (f *postprocessor) unmask(n *yaml.Node) {
	if reference, ok := strings.CutPrefix(n.Value, f.mask.star); ok && IsPlain(n) {
		n.Kind = yaml.AliasNode
		n.Value = reference
	}
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		n.Value = f.mask.unescape(n.Value)
	}
	n.Value = f.mask.restore(n.Value)
	n.HeadComment = f.mask.restore(n.HeadComment)
	n.LineComment = f.mask.restore(n.LineComment)
	n.FootComment = f.mask.restore(n.FootComment)
}

func isBareTag(text string) bool {
	return len(text) > 1 && text[0] == '!' && isBlank(text[1])
}

// validatePlainScalar rejects a plain scalar that parses differently from how it looks.
func (f *postprocessor) validatePlainScalar(n *yaml.Node, offset int) error {
	// In a flow collection yaml.v3 reads any '?' as a key indicator, so [?a] would be [{a: null}].
	if offset > 0 && f.text[offset-1] == '?' && n.Value != "" {
		return newMissingQuotesError(f.pos(offset-1), "starts with", "?")
	}
	if f.isASCII {
		return nil
	}
	return validateSpaces(n)
}

// unicodeSpaces are blank or invisible characters that YAML does not treat as white space.
const unicodeSpaces = "\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"

// validateSpaces rejects unicodeSpaces, usually pasted from a web page, where they change how the text parses.
func validateSpaces(n *yaml.Node) error {
	for i, r := range n.Value {
		if r < utf8.RuneSelf || !strings.ContainsRune(unicodeSpaces, r) {
			continue
		}
		before := n.Value[:i]
		key, afterColon := strings.CutSuffix(before, ":")
		if before == "" || before == "-" || afterColon && IsName(key) {
			return newUnicodeSpaceError(Pos(n), r)
		}
	}
	return nil
}

func newUnicodeSpaceError(pos diag.Pos, r rune) *diag.Error {
	return diag.Errorf(pos, "%U, a non-breaking or invisible space, appears where YAML needs an ASCII space", r).
		Hint("replace it with a space, or quote the string if it is intended")
}
