package syntax

import (
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
)

// FindScalar returns the span of the scalar that a parser read from source at offset, after any tag and anchor.
// Its value is text. The span of a quoted scalar has the quotes, and that of a block scalar lacks the header.
// If source does not contain text there, the span ends with the line.
func FindScalar(source string, offset int, text string) diag.Span {
	rest := source[offset:]
	if strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		return diag.Span{From: offset, To: offset + quotedPrefixLength(rest)}
	}
	// Outside YAML, an unquoted value may start with these characters.
	if (strings.HasPrefix(rest, "|") || strings.HasPrefix(rest, ">")) && !strings.HasPrefix(rest, text) {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeft(rest, " \t\n")
		offset = len(source) - len(rest)
	}
	// Only white space differs between an unquoted scalar's source text and its value.
	for word := range strings.FieldsSeq(text) {
		var isFound bool
		if rest, isFound = strings.CutPrefix(strings.TrimLeftFunc(rest, unicode.IsSpace), word); !isFound {
			line, _, _ := strings.Cut(rest, "\n")
			rest = rest[len(line):]
			break
		}
	}
	return diag.Span{From: offset, To: len(source) - len(rest)}
}

// quotedPrefixLength returns the length of the quoted string that text starts with, or of text if that is not closed.
func quotedPrefixLength(text string) int {
	delimiter := text[:1]
	if triple := strings.Repeat(delimiter, 3); strings.HasPrefix(text, triple) && strings.Contains(text[3:], triple) {
		delimiter = triple // as in TOML
	}
	for offset := len(delimiter); offset < len(text); offset++ {
		switch {
		case text[0] == '"' && text[offset] == '\\', delimiter == "'" && strings.HasPrefix(text[offset:], "''"):
			offset++
		case strings.HasPrefix(text[offset:], delimiter):
			return offset + len(delimiter)
		}
	}
	return len(text)
}

// FindProperties returns the spans of the tag and the anchor of node, which ParseDocuments parsed from file, in source
// order. It also returns the offset at which the content of node starts.
func FindProperties(file *diag.File, node *yaml.Node) (properties []diag.Span, offset int) {
	offset = file.Offset(Pos(node))
	for _, property := range []string{node.Tag, node.Anchor} {
		rest := file.Text[offset:]
		if property == "" || !strings.HasPrefix(rest, "!") && !strings.HasPrefix(rest, "&") {
			continue
		}
		length := strings.IndexAny(rest, " \t\n,]}")
		if length < 0 {
			length = len(rest)
		}
		properties = append(properties, diag.Span{From: offset, To: offset + length})
		for rest = strings.TrimLeft(rest[length:], " \t\n"); strings.HasPrefix(rest, "#"); {
			_, rest, _ = strings.Cut(rest, "\n")
			rest = strings.TrimLeft(rest, " \t\n")
		}
		offset = len(file.Text) - len(rest)
	}
	return properties, offset
}
