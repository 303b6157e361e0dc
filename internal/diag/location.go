package diag

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Location is a position with its source line.
type Location struct {
	Position
	Width  int    `json:"width,omitempty"` // of the token, in characters
	Label  string `json:"label,omitempty"`
	Source string `json:"-"` // the line, truncated if it is long
	indent int    // characters of Source before the token
}

// ExcerptSpan returns the part of the line around offset that a diagnostic shows. A long line is truncated.
func (f *File) ExcerptSpan(offset int) Span {
	const margin = 100
	line := f.lineSpan(offset)
	part := Span{From: max(line.From, offset-margin), To: min(line.To, offset+margin)}
	for part.From > line.From && !utf8.RuneStart(f.Text[part.From]) {
		part.From--
	}
	for part.To < line.To && !utf8.RuneStart(f.Text[part.To]) {
		part.To++
	}
	return part
}

// locate quotes the line at m, which is one of e's positions.
func (s *FileSet) locate(e *Error, m LabeledPos, redactor Redactor) Location {
	location := Location{Label: redactor.RedactMessage(e, m.Label)}
	f := s.File(m.Pos)
	if f == nil {
		return location
	}
	caret := f.Offset(m.Pos)
	line := f.lineSpan(caret)
	quoted := f.ExcerptSpan(caret)
	secrets := redactor.FindRedactions(e, f, quoted)
	for _, secret := range secrets {
		// A caret inside a secret moves to the start of its placeholder.
		if secret.From <= caret && caret < secret.To {
			caret = max(secret.From, quoted.From)
		}
	}
	before := replaceControlChars(Redact(f.Text, Span{From: quoted.From, To: caret}, secrets))
	if quoted.From > line.From {
		before = "…" + before
	}
	rest := replaceControlChars(Redact(f.Text, Span{From: caret, To: quoted.To}, secrets))
	if quoted.To < line.To {
		rest += "…"
	}
	location.Position = s.Position(m.Pos)
	location.Source = before + rest
	location.Width = max(1, utf8.RuneCountInString(LeadingToken(rest)))
	if end := f.Offset(e.End); e.End > m.Pos && m.Pos == e.Pos && len(secrets) == 0 {
		location.Width = max(1, utf8.RuneCountInString(f.Text[caret:min(end, quoted.To)]))
	}
	location.indent = utf8.RuneCountInString(before)
	return location
}

// LeadingToken returns the word or quoted string at the start of text.
func LeadingToken(text string) string {
	if text == "" {
		return ""
	}
	if text[0] == '"' || text[0] == '\'' {
		if end := strings.IndexByte(text[1:], text[0]); end >= 0 {
			return text[:end+2]
		}
	}
	if end := strings.IndexAny(text[1:], " \t\n,]}"); end >= 0 {
		text = text[:end+1]
	}
	return strings.TrimSuffix(text, ":")
}

// replaceControlChars prevents terminal escape sequences in s from taking effect.
func replaceControlChars(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsControl(r):
			return utf8.RuneError
		}
		return r
	}, s)
}

// SanitizeForTerminal replaces the control characters in s, except line breaks.
func SanitizeForTerminal(s string) string {
	lines := strings.Split(s, "\n")
	for i := range lines {
		lines[i] = replaceControlChars(lines[i])
	}
	return strings.Join(lines, "\n")
}
