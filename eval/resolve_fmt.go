package eval

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/value"
)

// placeholderStart opens a placeholder, which is a reference in the text of a fmt.
const placeholderStart = "(*"

// cutPlaceholder parses a placeholder from text, which follows placeholderStart. It returns the reference's source
// text, its steps, and the text after the closing parenthesis. The steps are nil if it is not a placeholder.
func cutPlaceholder(text string) (refText string, steps []syntax.Segment, rest string) {
	refText = text[:syntax.ReferencePrefixLength(text)]
	rest, closed := strings.CutPrefix(text[len(refText):], ")")
	if !closed {
		return refText, nil, text
	}
	return refText, syntax.ParseReference(refText), rest
}

// startsWithWordCharacter reports whether text starts with a letter, a digit or an underscore.
func startsWithWordCharacter(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return first == '_' || unicode.IsLetter(first) || unicode.IsDigit(first)
}

// resolveFmt resolves the text of a fmt.
func (r *resolver) resolveFmt(n *yaml.Node) operand {
	if n.Kind != yaml.ScalarNode || n.Tag != "" {
		r.reportf(n, "fmt needs a string literal").Hint("put each reference in parentheses: !fmt (*name)-suffix")
		return newNullConstant(n)
	}
	r.rejectFmtSplitByComma(n)
	e := &fmtExpr{pos: syntax.Pos(n)}
	var literal strings.Builder // the text since the last placeholder
	searchFrom := e.pos
	for rest := n.Value; ; {
		before, after, found := strings.Cut(rest, placeholderStart)
		literal.WriteString(before)
		if !found {
			break
		}
		refText, steps, following := cutPlaceholder(after)
		if steps == nil && !startsWithWordCharacter(after) { // count(*), or the escape (**
			literal.WriteString(placeholderStart)
			rest = strings.TrimPrefix(after, "*")
			continue
		}
		pos := r.locatePlaceholder(searchFrom, literal.Len(), refText)
		if steps == nil {
			err := diag.Errorf(pos, "(*%s starts a reference, but is not a complete one such as (*name.field)", refText)
			r.report(err).Hint("an item of a list is (*name.0); for a literal (*, write (**")
			return newNullConstant(n)
		}
		e.literals = append(e.literals, literal.String())
		e.refs = append(e.refs, r.resolveReference(steps, pos))
		literal.Reset()
		rest = following
		searchFrom = pos
	}
	if len(e.refs) == 0 {
		return newConstant(value.NewString(literal.String()), n)
	}
	e.literals = append(e.literals, literal.String())
	return operand{expr: e}
}

// locatePlaceholder returns the position of a placeholder's *, which is distance bytes of its scalar after from. If it
// cannot be found, the result is from.
func (r *resolver) locatePlaceholder(from diag.Pos, distance int, refText string) diag.Pos {
	const sourcePerByte = 8 // escapes and indentation make the source longer than the text
	text := placeholderStart + refText
	pos := r.locateText(from, text, maxPrefixBytes+sourcePerByte*distance)
	if strings.HasPrefix(r.source.Text[r.source.Offset(pos):], text) {
		return pos + diag.Pos(len("("))
	}
	return from
}

// checkMissingFmt rejects a scalar with a placeholder for a name that is bound, since it would reach
// the output unreplaced.
func (r *resolver) checkMissingFmt(n *yaml.Node) {
	if r.dataOnly {
		return
	}
	for rest := n.Value; ; {
		_, after, found := strings.Cut(rest, placeholderStart)
		if !found {
			return
		}
		if refText, steps, _ := cutPlaceholder(after); steps != nil && r.isLikelyPlaceholder(n, steps) {
			pos := r.locatePlaceholder(syntax.Pos(n), len(n.Value)-len(after), refText)
			r.report(diag.Errorf(pos, "(*%s) is not interpolated, because this string has no !fmt", refText)).
				Hint("put !fmt before the string, or !string to keep it literal")
			return
		}
		rest = after
	}
}

// isLikelyPlaceholder reports whether a reference in the text of n is intended for interpolation. A quoted or a block
// string in ordinary YAML may contain code such as (*p), so there neither an anchor nor a whole global counts.
func (r *resolver) isLikelyPlaceholder(n *yaml.Node, steps []syntax.Segment) bool {
	name := steps[0].Name
	if b := r.lookup(name); b != nil {
		return syntax.IsPlain(n) || b.kind != Anchor
	}
	return r.isBound(name) && (syntax.IsPlain(n) || len(steps) > 1)
}

// rejectFmtSplitByComma rejects the plain text n of a fmt in a flow collection, if a comma seems to have ended it
// early.
func (r *resolver) rejectFmtSplitByComma(n *yaml.Node) {
	start := r.source.Offset(syntax.Pos(n))
	const tag = "!fmt "
	afterTag, isTagged := strings.CutPrefix(r.source.Text[start:], tag)
	rest, isSplit := strings.CutPrefix(strings.TrimLeft(afterTag, " "), n.Value+",")
	if !isTagged || !isSplit || !syntax.IsPlain(n) {
		return
	}
	next := rest
	if end := strings.IndexAny(rest, ",]}\r\n"); end >= 0 {
		next = rest[:end]
	}
	text := strings.TrimSpace(next)
	isPlainText := text != "" && !strings.ContainsAny(text[:1], `!&*"'[{#<`) && !strings.Contains(text+" ", ": ")
	// In a map, what follows the comma would be a key with no value, even after a space.
	isInMap := strings.HasSuffix(strings.TrimRight(r.source.Text[:start], " "), ":")
	if isPlainText && (isInMap || next[0] != ' ') {
		comma := r.source.Pos(len(r.source.Text) - len(rest) - len(","))
		r.report(diag.Errorf(comma, "this comma ends the string of !fmt, and what follows is another item")).
			Hint("quote the string; for two items, put a space after the comma")
	}
}
