package syntax

import (
	"context"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"yisp/internal/diag"
)

// HelmHint is the hint for `{{ … }}` where YAML expects data.
const HelmHint = "this looks like a Helm or Go template, which is not YAML: " +
	"render a chart with helm.template, or quote the text"

const oneTagHint = "a node takes one tag: put the inner call in brackets, as in !outer [!inner x]"

// diagnoseError converts the parser's error to a diagnostic at the position to fix. The parser read no further than
// lastLine, which is zero-based.
func (s source) diagnoseError(ctx context.Context, cause error, lastLine int) error {
	starts := []int{0} // the offset of each line up to lastLine, and then the end of that line
	for line := range strings.Lines(s.text) {
		if len(starts) > lastLine+1 {
			break
		}
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	if err := s.diagnoseFlowError(ctx, starts[len(starts)-1]); err != nil {
		return err
	}
	n := s.findFailingLine(ctx, cause, starts[1:])
	above := s.text[:starts[n]]
	line := strings.TrimSuffix(s.text[starts[n]:starts[n+1]], "\n")

	// A Unicode space in the previous line can make the parser join the two lines.
	if err := s.findUnicodeSpace(starts[max(0, n-1)], starts[n+1]); err != nil {
		return err
	}
	message := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(cause.Error(), "")
	err := diag.Errorf(s.pos(starts[n]+measureIndent(line)), "invalid YAML: %s", message)
	if hint := suggestFix(above, line, message); hint != "" {
		err.Hint("%s", hint)
	}
	return err
}

// tryParse returns the parser's error for text, which is a prefix of the source, possibly with a suffix appended.
func (s source) tryParse(ctx context.Context, text string) error {
	_, _, err := decodeAll(ctx, s.prepareInput(text))
	return err
}

// findFailingLine returns the index of the line that causes the error; ends has the end offset of each line. yaml.v3
// often reports the start of the enclosing block, but the shortest prefix that fails with the same error ends at the
// right line.
func (s source) findFailingLine(ctx context.Context, cause error, ends []int) int {
	fails := func(line int) bool {
		err := s.tryParse(ctx, s.text[:ends[line]])
		return err != nil && err.Error() == cause.Error()
	}
	// Each attempt parses from the start, so search backwards from where the parser stopped.
	high, stride := len(ends)-1, 1
	for high-stride >= 0 && fails(high-stride) {
		high -= stride
		stride *= 2
	}
	low := max(0, high-stride+1)
	return low + sort.Search(high-low, func(i int) bool { return fails(low + i) })
}

// findUnicodeSpace returns the error for one of unicodeSpaces that indents a line or follows a colon, or nil.
func (s source) findUnicodeSpace(from, to int) error {
	match := regexp.MustCompile(`(?m)(?:^[ -]*|:)([` + unicodeSpaces + `])`).FindStringSubmatchIndex(s.text[from:to])
	if match == nil {
		return nil
	}
	offset := from + match[2]
	r, _ := utf8.DecodeRuneInString(s.text[offset:])
	return newUnicodeSpaceError(s.pos(offset), r)
}

func measureIndent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func matchesPattern(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }

// isLikelyHelmTemplate reports whether a line has a template's braces outside quotes, or follows a line that starts
// with them.
func isLikelyHelmTemplate(above, line string) bool {
	return matchesPattern(`(^|[^$"'])\{\{`, line) || matchesPattern(`(?m)^\s*\{\{`, getLastDocument(above))
}

func getLastDocument(text string) string { return text[strings.LastIndex(text, "\n---")+1:] }

// suggestFix returns the hint for a common error in line, or "". above is the text before line.
func suggestFix(above, line, message string) string {
	switch {
	case matchesPattern(`^[ -]*\t`, line) || strings.Contains(message, "tab character"):
		return "a tab cannot indent YAML: use spaces"
	case isLikelyHelmTemplate(above, line):
		return HelmHint
	case matchesPattern(`(^|[\s\[,])![\w.-]+\s+![\w.-]`, line):
		return oneTagHint
	case matchesPattern(`(?m)^!(import|let)\b`, getLastDocument(above)) && matchesPattern(`^\S`, line):
		return "!import and !let are separate documents: put --- on the line after them"
	case strings.Contains(message, "max depth"):
		return "data nesting far exceeds the limit of 1000 levels"
	case strings.HasPrefix(line, "```"):
		return "this is a Markdown code fence: remove it and the one that closes it"
	case matchesPattern(`^\s*(//|/\*)`, line):
		return "comments in YAML start with #"
	case strings.Contains(message, "mapping values are not allowed"):
		return `check this line's indentation, and quote a value that contains ": "`
	case strings.Contains(message, "unknown escape") || strings.Contains(message, "hexdecimal"):
		return "a backslash starts an escape in double quotes: write \\\\, or use single quotes"
	case strings.Contains(message, "invalid Unicode character escape"):
		return "an escape from \\uD800 to \\uDFFF is a surrogate, and must be part of a surrogate pair"
	case strings.Contains(message, "end of stream") || strings.Contains(message, "document indicator"):
		return "unterminated quoted string"
	case strings.Contains(message, "cannot start any token"):
		return "quote a value that starts with @, % or `"
	case strings.Contains(message, "expected key") || strings.Contains(message, "expected '-'"):
		return "check that this line's indentation matches the other lines of its block"
	}
	return ""
}
