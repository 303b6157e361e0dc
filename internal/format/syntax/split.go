package syntax

import (
	"strings"

	"yisp/internal/diag"
)

// batchSize is how much text one core parses at a time.
const batchSize = 16 << 10

// splitIntoBatches splits a stream at document markers into batches of parts, which are parsed independently. A part
// also ends at a marker next to a comment, since yaml.v3 would move that comment to the other document.
func splitIntoBatches(text string) [][]diag.Span {
	if findLineWithPrefix(text, "%") >= 0 { // a directive belongs with the document after it
		return [][]diag.Span{{{To: len(text)}}}
	}
	var batches [][]diag.Span
	var batch []diag.Span
	batchStart, from := 0, 0
	for offset := findNextMarker(text, findContentStart(text)); offset >= 0; offset = findNextMarker(text, offset) {
		isBatchFull := offset-batchStart >= batchSize
		commentFollows := strings.HasPrefix(strings.TrimLeft(text[offset+len("---"):], " \t\n"), "#")
		if isBatchFull || commentFollows || endsInComment(text[from:offset]) {
			batch = append(batch, diag.Span{From: from, To: offset})
			from = offset
		}
		if isBatchFull {
			batches = append(batches, batch)
			batch = nil
			batchStart = offset
		}
	}
	batch = append(batch, diag.Span{From: from, To: len(text)})
	return append(batches, batch)
}

// SplitStream divides a YAML stream into parts that have whole documents, for a caller that needs only some of them.
func SplitStream(text string) (parts []diag.Span) {
	for _, batch := range splitIntoBatches(text) {
		parts = append(parts, diag.Span{From: batch[0].From, To: batch[len(batch)-1].To})
	}
	return parts
}

// findNextMarker returns the offset of the first "---" that starts a document on a line after the one at from, or -1.
func findNextMarker(text string, from int) int {
	for {
		next := strings.Index(text[from:], "\n---")
		if next < 0 {
			return -1
		}
		from += next + 1
		if rest := text[from+len("---"):]; rest == "" || isBlank(rest[0]) {
			return from
		}
	}
}

// findContentStart returns the offset of the first line that is not blank or a comment.
func findContentStart(text string) int {
	offset := 0
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t\n"); rest != "" && rest[0] != '#' {
			break
		}
		offset += len(line)
	}
	return offset
}

func endsInComment(text string) bool {
	text = strings.TrimRight(text, " \t\n")
	return isComment(text[strings.LastIndexByte(text, '\n')+1:])
}
