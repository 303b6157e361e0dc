// Package syntax parses YAML with references into yaml.v3 nodes, and JSON into values.
package syntax

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"yisp/internal/diag"
	"yisp/value"
)

// Decode returns the text of a file, with its byte order mark and line endings normalized. It takes ownership of data.
// Invalid bytes are kept for ValidateText to report.
func Decode(data []byte) string {
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // a byte order mark is never ASCII; this saves a copy
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither transformer fails
	}
	text := value.UnsafeString(data)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !strings.Contains(text, "\n") {
		// A parser that does not recognize these line endings would read everything after a comment as part of it.
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.ReplaceAll(text, "\n\ufeff", "\n") // left by joining files with cat
}

// ValidateText rejects a file that has a NUL byte or invalid UTF-8.
func ValidateText(f *diag.File) error {
	offset := strings.IndexByte(f.Text, 0)
	if offset < 0 && utf8.ValidString(f.Text) {
		return nil
	}
	for i, r := range f.Text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(f.Text[i:], string(utf8.RuneError)) {
			offset = i
			break
		}
	}
	return diag.Errorf(f.Pos(offset), "%s is not UTF-8 text", f.Name).
		Hint("save it with the encoding UTF-8, or UTF-16 with a byte order mark; " +
			"files.read-base64 reads other bytes")
}

// ValidateSource rejects input that must not reach a parser. That includes Git conflict markers, because some conflicts
// would parse as one long string.
func ValidateSource(f *diag.File) error {
	if offset := findLineWithPrefix(f.Text, "<<<<<<< "); offset >= 0 {
		return diag.Errorf(f.Pos(offset), "the file contains Git conflict markers").Hint("finish the merge first")
	}
	if err := ValidateText(f); err != nil {
		return err
	}
	return checkNodeCount(f, diag.Span{To: len(f.Text)}, maxFileNodes)
}

// Parsing takes far more memory than its text: about 250 bytes per node while yaml.v3 retains a document, and 50
// afterwards.
const maxDocumentNodes, maxFileNodes = 8_000_000, 40_000_000

// checkNodeCount rejects text with more than maxNodes nodes, estimated from its punctuation.
func checkNodeCount(f *diag.File, part diag.Span, maxNodes int) error {
	text := f.Text[part.From:part.To]
	if len(text) <= maxNodes {
		return nil
	}
	nodeCount := 0
	for _, punctuation := range []string{": ", ":\n", `":`, "- ", "-\n", "? ", ",", "[", "{"} {
		// a colon means a key and its value
		nodeCount += strings.Count(text, punctuation) * (1 + strings.Count(punctuation, ":"))
	}
	if nodeCount <= maxNodes {
		return nil
	}
	return diag.Errorf(f.Pos(part.From),
		"the input exceeds the limit of about %d nodes in one YAML document, or %d in a file",
		maxDocumentNodes, maxFileNodes).
		Hint("split it into several documents or files")
}

// findLineWithPrefix returns the offset of the first line that starts with prefix, or -1.
func findLineWithPrefix(text, prefix string) int {
	for from := 0; ; from++ {
		offset := strings.Index(text[from:], prefix)
		if offset < 0 {
			return -1
		}
		from += offset
		if from == 0 || text[from-1] == '\n' {
			return from
		}
	}
}
