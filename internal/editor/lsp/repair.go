package lsp

import (
	"context"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
)

// repairSyntax makes incomplete text parse, because the resolver stops at a syntax error. It only appends to lines and
// empties lines, so the remaining text keeps its line and column.
func repairSyntax(ctx context.Context, text string) string {
	if _, hasError := findFirstErrorLine(ctx, text); !hasError {
		return text
	}
	lines := strings.Split(text, "\n")
	start := 0
	for end := 1; end <= len(lines); end++ {
		if end == len(lines) || startsDocument(lines[end]) {
			documentLines(lines[start:end]).repair(ctx)
			start = end
		}
	}
	return strings.Join(lines, "\n")
}

func startsDocument(line string) bool { return line == "---" || strings.HasPrefix(line, "--- ") }

// findFirstErrorLine returns the index of the line with the first syntax error, if there is one.
func findFirstErrorLine(ctx context.Context, text string) (index int, hasError bool) {
	file := &diag.File{Text: text}
	for _, err := range syntax.ParseDocuments(ctx, file) {
		if err != nil {
			number, _ := file.Line(file.Offset(diag.AsList(0, err)[0].Pos))
			return number - 1, true
		}
	}
	return 0, false
}

// documentLines is the lines of one YAML document, which its methods modify in place.
type documentLines []string

// A lineEdit replaces the text of one line.
type lineEdit struct {
	line int
	text string
}

func (d documentLines) findFirstErrorLine(ctx context.Context) (index int, hasError bool) {
	return findFirstErrorLine(ctx, strings.Join(d, "\n"))
}

// repair fixes one error after another. Each attempt parses the document again, so after maxFixes it only truncates the
// document at the error, and after maxTruncations more it empties the document.
func (d documentLines) repair(ctx context.Context) {
	const maxFixes, maxTruncations = 4, 5
	for tries := 0; ; tries++ {
		line, hasError := d.findFirstErrorLine(ctx)
		if !hasError {
			return
		}
		if tries == maxFixes+maxTruncations {
			clear(d)
			return
		}
		if tries < maxFixes {
			if edit, helps := d.findBestEdit(ctx, line); helps {
				d[edit.line] = edit.text
				continue
			}
		}
		clear(d[line:])
	}
}

// findBestEdit returns the edit near errorLine after which the parser gets furthest, if any gets it past that line.
func (d documentLines) findBestEdit(ctx context.Context, errorLine int) (best lineEdit, helps bool) {
	furthest := errorLine
	for _, edit := range d.listCandidateEdits(errorLine) {
		original := d[edit.line]
		if edit.text == original {
			continue
		}
		d[edit.line] = edit.text
		reached, stillBroken := d.findFirstErrorLine(ctx)
		d[edit.line] = original
		if !stillBroken {
			return edit, true
		}
		if reached > furthest {
			best = edit
			furthest = reached
		}
	}
	return best, furthest > errorLine
}

// listCandidateEdits returns the edits that may fix errorLine, the most likely first. The parser often detects an error
// only on the next line, so each is also tried on the previous non-blank line.
func (d documentLines) listCandidateEdits(errorLine int) []lineEdit {
	above := max(0, errorLine-1)
	for above > 0 && strings.TrimSpace(d[above]) == "" {
		above--
	}
	appendTo := func(line int, text string) lineEdit { return lineEdit{line: line, text: d[line] + text} }
	upTo := func(line int) string { return strings.Join(d[:line+1], " ") }
	return []lineEdit{
		appendTo(errorLine, getClosingDelimiters(d[errorLine])),
		appendTo(above, getClosingDelimiters(d[above])),
		appendTo(errorLine, " :"),
		appendTo(above, " :"),
		appendTo(errorLine, ","),
		appendTo(above, ","),
		appendTo(above, getClosingDelimiters(upTo(above))),
		appendTo(errorLine, getClosingDelimiters(upTo(errorLine))),
		{line: errorLine, text: ""},
	}
}

// getClosingDelimiters returns the text that closes the open quote and brackets in text.
func getClosingDelimiters(text string) string {
	var pending []byte // the closing brackets, innermost last
	var quote byte     // the quote that is open, or 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == '"' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case opensQuote(text, i):
			quote = c
		case c == '[':
			pending = append(pending, ']')
		case c == '{':
			pending = append(pending, '}')
		case len(pending) > 0 && c == pending[len(pending)-1]:
			pending = pending[:len(pending)-1]
		}
	}
	if len(pending) > 0 {
		pending = append(pending, ' ') // Without a space, a tag at the end of the text would include the bracket.
	}
	if quote != 0 {
		pending = append(pending, quote)
	}
	slices.Reverse(pending)
	return string(pending)
}

// opensQuote distinguishes a quote that starts a scalar from one inside a plain word, as in "it's". A quote directly
// after a single quote opens too, since ” is an escaped quote.
func opensQuote(text string, i int) bool {
	if text[i] != '"' && text[i] != '\'' {
		return false
	}
	return i == 0 || strings.IndexByte(" [{,'", text[i-1]) >= 0
}
