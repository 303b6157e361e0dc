package syntax

import (
	"strings"
	"unicode"
)

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '-'
}

// IsName reports whether s is valid as a variable name or as a segment of a reference.
func IsName(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !isNameRune(r) })
}

// ReferencePrefixLength returns the length of the prefix of s that could belong to a reference, without its '*'.
func ReferencePrefixLength(s string) int {
	rest := strings.TrimLeftFunc(s, func(r rune) bool { return isNameRune(r) || strings.ContainsRune(".?=", r) })
	return len(s) - len(rest)
}

// Segment is a name in a reference. After the first, it may also select a list item, as name=app does.
type Segment struct {
	Name     string
	Optional bool // written with '?'
}

// ParseReference splits s, a reference without its '*', into segments. It returns nil if s is invalid.
func ParseReference(s string) []Segment {
	segments := make([]Segment, 0, strings.Count(s, ".")+1)
	for part := range strings.SplitSeq(s, ".") {
		name, optional := strings.CutSuffix(part, "?")
		field, expected, _ := strings.Cut(name, "=")
		isItemSelector := len(segments) > 0 && IsName(field) && IsName(expected)
		if !IsName(name) && !isItemSelector {
			return nil
		}
		segments = append(segments, Segment{Name: name, Optional: optional})
	}
	return segments
}
