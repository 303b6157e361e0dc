package hcl

import (
	"strings"
	"unicode/utf8"

	"yisp/internal/diag"
)

// recoverOriginalText returns the text of file as Terraform parses it, and the offsets of its bytes that file.Text
// lacks. The carriage returns and byte order marks that normalization removes are part of a heredoc's value.
func recoverOriginalText(file *diag.File) (text string, removed []int) {
	text = strings.TrimPrefix(file.RawText, "\ufeff")
	// Terraform cannot parse UTF-16, or a file whose only line endings are carriage returns.
	if len(text) <= len(file.Text) || !utf8.ValidString(text) {
		return file.Text, nil
	}
	for offset := range len(text) {
		normalized := offset - len(removed)
		if normalized == len(file.Text) || text[offset] != file.Text[normalized] {
			removed = append(removed, offset)
		}
	}
	return text, removed
}
