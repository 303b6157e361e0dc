package syntax

import (
	"context"
	"strings"

	"yisp/internal/diag"
)

// Inside [ ] and { }, YAML reads some characters as indicators that are text elsewhere, so [${x}] does not parse.
// yaml.v3 then reports only that it expected a comma, without a column. This file finds the text to quote. It runs only
// after the parser has failed, and never affects the meaning of a file.

// newMissingQuotesError returns the error for unquoted text in a flow collection. relation is "contains" or "starts
// with".
func newMissingQuotesError(pos diag.Pos, relation, indicator string) *diag.Error {
	return diag.Errorf(pos, "invalid YAML: inside [ ] or { }, a string that %s %q needs quotes", relation, indicator).
		Hint(`quote the whole value, as in ["${x}"] or {url: "http://a/?b=c"}, or write it outside brackets`)
}

// diagnoseFlowError returns the error for missing quotes before the offset end, if that is the first error in the
// source.
func (s source) diagnoseFlowError(ctx context.Context, end int) error {
	scanner := flowScanner{source: s}
	scanner.text = s.text[:end]
	start, err := scanner.findMissingQuotes()
	if err == nil {
		return nil
	}
	lineStart, lineEnd := scanner.lineBounds()
	if isLikelyHelmTemplate(s.text[:lineStart], s.text[lineStart:lineEnd]) {
		return nil
	}
	// The scanner handles only a subset of YAML, so the parser must confirm that the error is in this collection.
	parsesBefore := s.tryParse(ctx, s.text[:start]+"[]") == nil
	parsesThrough := s.tryParse(ctx, s.text[:lineEnd]) == nil
	if !parsesBefore || parsesThrough {
		return nil
	}
	return err
}

// flowScanner scans enough of YAML to distinguish brackets from the text of scalars and comments.
type flowScanner struct {
	source
	offset int
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

// peek returns the byte at s.offset+ahead, or a line break past the end.
func (s *flowScanner) peek(ahead int) byte {
	if s.offset+ahead >= len(s.text) {
		return '\n'
	}
	return s.text[s.offset+ahead]
}

func (s *flowScanner) isAtAnyByte(set string) bool { return strings.IndexByte(set, s.peek(0)) >= 0 }

// isAtIndicator reports whether the current byte is in set and is followed by a blank, as in "- " or ": ".
func (s *flowScanner) isAtIndicator(set string) bool { return s.isAtAnyByte(set) && isBlank(s.peek(1)) }

func (s *flowScanner) isAtComment() bool {
	return s.peek(0) == '#' && (s.offset == 0 || isBlank(s.text[s.offset-1]))
}

// lineBounds returns the offsets of the current line.
func (s *flowScanner) lineBounds() (start, end int) {
	offset := min(s.offset, len(s.text))
	rest, _, _ := strings.Cut(s.text[offset:], "\n")
	return strings.LastIndexByte(s.text[:offset], '\n') + 1, offset + len(rest)
}

// skipUntil moves to the next byte in the set, or to the end of the line.
func (s *flowScanner) skipUntil(set string) {
	for s.peek(0) != '\n' && !s.isAtAnyByte(set) {
		s.offset++
	}
}

// skipQuoted moves past a quoted scalar.
func (s *flowScanner) skipQuoted() {
	quote := s.peek(0)
	for s.offset++; s.offset < len(s.text); s.offset++ {
		switch c := s.peek(0); {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && s.peek(1) == quote:
			s.offset++
		case c == quote:
			s.offset++
			return
		}
	}
}

// skipBlockScalar moves from a '|' or '>' past the lines that belong to it.
func (s *flowScanner) skipBlockScalar() {
	start, end := s.lineBounds()
	minIndent := measureIndent(s.text[start:]) + 1
	s.offset = min(end+1, len(s.text))
	first := true
	for line := range strings.Lines(s.text[s.offset:]) {
		if strings.TrimSpace(line) != "" {
			if measureIndent(line) < minIndent {
				return
			}
			if first {
				minIndent = measureIndent(line)
				first = false
			}
		}
		s.offset += len(line)
	}
}

// findMissingQuotes scans block context. It returns the first error in a flow collection, and the offset of the
// outermost bracket around it.
func (s *flowScanner) findMissingQuotes() (start int, err error) {
	for s.offset < len(s.text) {
		switch {
		case isBlank(s.peek(0)) || s.isAtIndicator("-?:"):
			s.offset++
		case s.isAtAnyByte("#"):
			s.skipUntil("")
		case s.isAtAnyByte("!&") || strings.HasPrefix(s.text[s.offset:], "--- "):
			s.skipUntil(" \t")
		case s.isAtAnyByte(`"'`):
			s.skipQuoted()
		case s.isAtAnyByte("|>"):
			s.skipBlockScalar()
		case s.isAtAnyByte("[{"):
			start = s.offset
			if err := s.scanCollection(); err != nil {
				return start, err
			}
		default:
			for s.peek(0) != '\n' && !s.isAtIndicator(":") && !s.isAtComment() {
				s.offset++
			}
		}
	}
	return 0, nil
}

// abort ends the scan at an error that quotes would not fix, such as a missing comma or bracket.
func (s *flowScanner) abort() { s.offset = len(s.text) }

// scanCollection scans from an opening bracket to its closing bracket, or to the first error.
func (s *flowScanner) scanCollection() error {
	var open []int     // the offsets of the brackets that are open
	inValue := false   // a key and its colon have been passed since the last comma
	afterNode := false // a scalar or a collection has just ended, so punctuation must follow
	for s.offset < len(s.text) {
		var err error
		switch {
		case isBlank(s.peek(0)):
			s.offset++
		case s.isAtAnyByte("#"):
			s.skipUntil("")
		case s.isAtAnyByte(","):
			inValue, afterNode = false, false
			s.offset++
		case s.isAtAnyByte(":") && afterNode && !inValue:
			inValue, afterNode = true, false
			s.offset++
		case s.isAtAnyByte("]}"):
			opening := open[len(open)-1]
			open = open[:len(open)-1]
			s.offset++
			err = s.rejectTextAfterClosingDelimiter(opening)
			if len(open) == 0 {
				return err
			}
			inValue, afterNode = false, true
		case afterNode: // a comma is missing
			s.abort()
		case s.isAtAnyByte("[{"):
			open = append(open, s.offset)
			inValue = false
			s.offset++
		case s.isAtIndicator("?"):
			s.offset++
		case s.isAtAnyByte("!&"):
			s.skipUntil(" \t,[]{}")
		case s.isAtAnyByte(`"'`):
			opening := s.offset
			s.skipQuoted()
			err = s.rejectTextAfterClosingDelimiter(opening)
			afterNode = true
		default:
			err = s.scanPlainScalar(inValue)
			afterNode = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rejectTextAfterClosingDelimiter rejects text directly after a closing bracket or quote, as in [a]b, which means that
// the opening one was intended as text too.
func (s *flowScanner) rejectTextAfterClosingDelimiter(opening int) error {
	// Another quote or bracket is more likely the next item, with its comma missing.
	if s.isAtAnyByte(" \t\n#,:[]{}\"'") {
		return nil
	}
	return diag.Errorf(s.pos(opening), "invalid YAML: unexpected text after the end of this %c", s.text[opening]).
		Hint(`if it is all one value, quote the whole of it, as in "[a]b" or '"a"b'`)
}

// scanPlainScalar scans a plain scalar in a flow collection.
func (s *flowScanner) scanPlainScalar(inValue bool) error {
	start := s.offset
	if s.isAtIndicator("-") { // this is more likely a block's item, below a bracket that was never closed
		s.abort()
		return nil
	}
	if s.isAtAnyByte("?:@`%|>") {
		return newMissingQuotesError(s.pos(start), "starts with", s.text[start:start+1])
	}
	if s.isAtAnyByte("*") {
		s.offset += 1 + ReferencePrefixLength(s.text[s.offset+1:])
		if s.isAtAnyByte("[") {
			return diag.Errorf(s.pos(start), "invalid YAML: a reference takes no brackets").
				Hint("write an index as a path segment, as in *list.0, or quote the value if it is a string")
		}
	}
	for s.offset < len(s.text) && !s.isAtAnyByte(",]}") && !s.isAtComment() {
		isColon := s.isAtIndicator(":")
		if !isColon && !s.isAtAnyByte("[{?") {
			s.offset++
			continue
		}
		switch {
		case strings.Contains(s.text[start:s.offset], "\n"): // a comma or a bracket is missing above
			s.abort()
		case !isColon:
			return newMissingQuotesError(s.pos(start), "contains", s.text[s.offset:s.offset+1])
		case inValue:
			return newMissingQuotesError(s.pos(start), "contains", ": ").
				Hint("if another key starts there, put a comma before it")
		}
		return nil
	}
	return nil
}
