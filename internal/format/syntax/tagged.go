package syntax

import (
	"strings"

	"yisp/internal/diag"
)

// FindTaggedList returns the tag and the source text of the node at the start of text, if that is a tagged list. They
// are for a diagnostic, so list is […] if it is long or spans several lines.
func FindTaggedList(text string) (tag, list string, found bool) {
	const maxLength = 60
	scanner := flowScanner{source: source{file: new(diag.File), text: text}}
	for !scanner.isAtAnyByte("[") && !scanner.isAtIndicator("-") {
		start := scanner.offset
		switch {
		case scanner.offset >= len(text):
			return "", "", false
		case isBlank(scanner.peek(0)):
			scanner.offset++
		case scanner.isAtAnyByte("#"):
			scanner.skipUntil("")
		case scanner.isAtAnyByte("&"):
			scanner.skipUntil(" \t")
		case scanner.isAtAnyByte("!"):
			scanner.skipUntil(" \t")
			tag = text[start:scanner.offset]
		default:
			return "", "", false
		}
	}
	start := scanner.offset
	if scanner.isAtAnyByte("[") && scanner.scanCollection() == nil {
		list = text[start:min(scanner.offset, len(text))]
	}
	if list == "" || len(list) > maxLength || strings.Contains(text[:start+len(list)], "\n") {
		list = "[…]"
	}
	return tag, list, tag != ""
}
