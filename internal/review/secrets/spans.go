package secrets

import (
	"slices"
	"strings"

	"yisp/internal/diag"
)

// mergeSpans sorts spans, and joins those that overlap or touch.
func mergeSpans(spans []diag.Span) (merged []diag.Span) {
	slices.SortFunc(spans, func(a, b diag.Span) int { return a.From - b.From })
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.From <= merged[last].To {
			merged[last].To = max(merged[last].To, span.To)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// splitSpans merges spans and splits them at the line ends of text, so that redacting them keeps every line and its
// indentation.
func splitSpans(text string, spans []diag.Span) (split []diag.Span) {
	for _, span := range mergeSpans(spans) {
		offset := span.From
		for line := range strings.Lines(text[span.From:span.To]) {
			if trimmed := strings.TrimSpace(line); trimmed != "" {
				start := offset + strings.Index(line, trimmed)
				split = append(split, diag.Span{From: start, To: start + len(trimmed)})
			}
			offset += len(line)
		}
	}
	return split
}

// redactSpans returns text with the placeholder for each line of each span.
func redactSpans(text string, spans []diag.Span) string {
	return diag.Redact(text, diag.Span{To: len(text)}, splitSpans(text, spans))
}

// findOccurrences returns the spans at which substring, which is not empty, occurs in text.
func findOccurrences(text, substring string) (spans []diag.Span) {
	for offset := 0; ; {
		index := strings.Index(text[offset:], substring)
		if index < 0 {
			return spans
		}
		offset += index + len(substring)
		spans = append(spans, diag.Span{From: offset - len(substring), To: offset})
	}
}

// getSubstrings returns the text of each span.
func getSubstrings(text string, spans []diag.Span) (substrings []string) {
	for _, span := range spans {
		substrings = append(substrings, text[span.From:span.To])
	}
	return substrings
}
