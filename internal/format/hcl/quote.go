package hcl

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// QuoteTemplate converts a template of the JSON syntax to a quoted string of the native syntax with the same value.
func QuoteTemplate(template string) (string, error) {
	parts, err := SplitTemplate(template)
	if err != nil {
		return "", err
	}
	var w strings.Builder
	w.WriteByte('"')
	for i, p := range parts {
		if p.IsCode {
			w.WriteString(p.Text)
			continue
		}
		writeEscaped(&w, p.Text)
		if stripMarkerCrossesLine(parts, i) {
			w.WriteString(`${""}`)
		}
	}
	w.WriteByte('"')
	return w.String(), nil
}

// stripMarkerCrossesLine reports whether a ~ would strip across the end of the line of text at i. In the
// JSON form it strips only the line next to it, but in quotes it would strip all white space.
func stripMarkerCrossesLine(parts []TemplatePart, i int) bool {
	last, _ := utf8.DecodeLastRuneInString(parts[i].Text)
	if i+1 == len(parts) || parts[i+1].IsCode || !unicode.IsSpace(last) {
		return false
	}
	followsStrip := i > 0 && parts[i-1].IsCode && strings.HasSuffix(parts[i-1].Text, "~}")
	precedesStrip := i+2 < len(parts) && parts[i+2].IsCode && parts[i+2].Text[len("${")] == '~'
	return followsStrip || precedesStrip
}

func writeEscaped(w *strings.Builder, text string) {
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			w.WriteByte('\\')
			w.WriteRune(r)
		case r == '\n':
			w.WriteString(`\n`)
		case r < ' ' || r == '\uFEFF':
			fmt.Fprintf(w, `\u%04x`, r)
		default:
			w.WriteRune(r)
		}
	}
}

// TemplatePart is a part of a template: at most a line of its text, or one whole ${…} or %{…}.
type TemplatePart struct {
	Text   string
	IsCode bool
}

// SplitTemplate splits a template, and rejects one that does not parse.
func SplitTemplate(template string) ([]TemplatePart, error) {
	if !strings.Contains(template, "${") && !strings.Contains(template, "%{") {
		return []TemplatePart{{Text: template}}, nil
	}
	if _, err := ParseTemplate(template); err != nil {
		return nil, err
	}
	// It has parsed, so there are no diagnostics.
	tokens, _ := hclsyntax.LexTemplate([]byte(template), "", hcl.InitialPos)
	var parts []TemplatePart
	start, depth := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenTemplateSeqEnd:
			depth--
		}
		if end := token.Range.End.Byte; depth == 0 && end > start {
			isCode := token.Type == hclsyntax.TokenTemplateSeqEnd
			parts = append(parts, TemplatePart{Text: template[start:end], IsCode: isCode})
			start = end
		}
	}
	if depth != 0 {
		return nil, errors.New("unterminated expression")
	}
	return parts, nil
}
