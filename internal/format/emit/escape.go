package emit

import (
	"unicode"
	"unicode/utf8"
)

// escapeMode selects the escape rules inside double quotes.
type escapeMode uint8

const (
	escapeJSON escapeMode = iota
	escapeYAML
	escapeKYAMLKey
	escapeKYAML // like escapeKYAMLKey, but a tab is not escaped
)

// writeQuoted writes s in double quotes.
func (w *writer) writeQuoted(s string, mode escapeMode) {
	w.writeString(`"`)
	w.buf = appendEscaped(w.buf, s, mode)
	w.writeString(`"`)
}

// appendEscaped appends s, escaped for use between double quotes.
func appendEscaped(b []byte, s string, mode escapeMode) []byte {
	copied := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if mode.needsEscape(r) {
			b = append(b, s[copied:i]...)
			b = appendEscape(b, r, mode)
			copied = i + size
		}
		i += size
	}
	return append(b, s[copied:]...)
}

// needsEscape reports whether r, which is a quote, a backslash or not printable ASCII, must be escaped.
func (mode escapeMode) needsEscape(r rune) bool {
	switch {
	case r == '\t':
		return mode != escapeKYAML
	case r < utf8.RuneSelf || isControl(r):
		return true
	case mode == escapeKYAML || mode == escapeKYAMLKey:
		return !unicode.IsPrint(r)
	}
	return false
}

// shortEscape is a character that is written as a backslash and one letter.
type shortEscape struct {
	r        rune
	letter   byte
	yamlOnly bool
}

var shortEscapes = [...]shortEscape{
	{r: '"', letter: '"'},
	{r: '\\', letter: '\\'},
	{r: '\n', letter: 'n'},
	{r: '\r', letter: 'r'},
	{r: '\t', letter: 't'},
	{r: '\b', letter: 'b'},
	{r: '\f', letter: 'f'},
	{r: 0, letter: '0', yamlOnly: true},
	{r: '\a', letter: 'a', yamlOnly: true},
	{r: '\v', letter: 'v', yamlOnly: true},
	{r: 0x1b, letter: 'e', yamlOnly: true},
	{r: 0x85, letter: 'N', yamlOnly: true},
	{r: 0xa0, letter: '_', yamlOnly: true},
	{r: 0x2028, letter: 'L', yamlOnly: true},
	{r: 0x2029, letter: 'P', yamlOnly: true},
}

func appendEscape(b []byte, r rune, mode escapeMode) []byte {
	for _, short := range &shortEscapes {
		if short.r == r && (mode != escapeJSON || !short.yamlOnly) {
			return append(b, '\\', short.letter)
		}
	}
	letter, width := byte('u'), 4
	switch {
	case r < 0x80 && mode != escapeJSON:
		letter, width = 'x', 2
	case r > 0xffff:
		letter, width = 'U', 8
	}
	b = append(b, '\\', letter)
	for shift := 4 * (width - 1); shift >= 0; shift -= 4 {
		b = append(b, "0123456789abcdef"[r>>shift&0xf])
	}
	return b
}
