// Package fieldpath splits and joins field paths in which a backslash escapes the separator, such as a.b\.c.
package fieldpath

import "strings"

// Split cuts path at each separator that no backslash precedes, and unescapes the others.
// A backslash before any other character is literal. The result has at least one segment.
func Split(path, separator string) []string {
	parts := strings.Split(path, separator)
	segments := parts[:0]
	first := 0 // the index in parts at which the current segment starts
	for i, part := range parts {
		if unescaped, isEscaped := strings.CutSuffix(part, `\`); isEscaped && i+1 < len(parts) {
			parts[i] = unescaped
			continue
		}
		segments = append(segments, strings.Join(parts[first:i+1], separator))
		first = i + 1
	}
	return segments
}

// Join concatenates segments with separator, and escapes each separator inside a segment.
func Join(segments []string, separator string) string {
	escaped := make([]string, len(segments))
	for i, segment := range segments {
		escaped[i] = strings.ReplaceAll(segment, separator, `\`+separator)
	}
	return strings.Join(escaped, separator)
}
