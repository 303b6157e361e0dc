package hcl

import (
	"strings"
	"unicode"

	"yisp/internal/provenance"
	"yisp/value"
)

// takeCommentsBefore consumes the comments that start before offset, and returns them as YAML comment lines.
func (r *reader) takeCommentsBefore(offset int) string {
	var lines []string
	for len(r.comments) > 0 && r.comments[0].Start.Byte < offset {
		lines = append(lines, convertComment(r.sourceText(r.comments[0]))...)
		r.comments = r.comments[1:]
	}
	return strings.Join(lines, "\n")
}

// takeLineComment consumes the comment that follows offset on its line, if there is one.
func (r *reader) takeLineComment(offset int) string {
	if len(r.comments) == 0 || r.comments[0].Start.Byte < offset {
		return ""
	}
	start := r.comments[0].Start.Byte
	if strings.TrimLeft(r.original[offset:start], " \t,") != "" {
		return ""
	}
	return strings.ReplaceAll(r.takeCommentsBefore(start+1), "\n", " ")
}

func (r *reader) withComments(v value.Value, comments provenance.Comments) value.Value {
	if comments == (provenance.Comments{}) {
		return v
	}
	return r.origins.WithComments(v, &comments)
}

func joinLines(first, second string) string { return strings.Trim(first+"\n"+second, "\n") }

func joinWithSpace(first, second string) string { return strings.TrimSpace(first + " " + second) }

// convertComment rewrites a comment in any of HCL's three styles with YAML's '#'.
func convertComment(comment string) []string {
	comment = strings.Map(sanitizeCommentRune, strings.TrimSpace(comment))
	if rest, found := strings.CutPrefix(comment, "//"); found {
		return []string{"#" + rest}
	}
	if strings.HasPrefix(comment, "#") {
		return []string{comment}
	}
	var lines []string
	inside := strings.TrimSuffix(strings.TrimPrefix(comment, "/*"), "*/")
	for line := range strings.SplitSeq(strings.Trim(inside, "* \t\n"), "\n") {
		line = strings.TrimPrefix(strings.TrimSpace(line), "*")
		lines = append(lines, strings.TrimSpace("# "+strings.TrimSpace(line)))
	}
	return lines
}

// sanitizeCommentRune replaces a character that YAML rejects, or that ends a comment in YAML but not in HCL.
func sanitizeCommentRune(c rune) rune {
	if c == '\n' || c == '\t' || unicode.IsGraphic(c) || unicode.Is(unicode.Join_Control, c) {
		return c
	}
	return ' '
}
