package hcl

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// EscapeTemplate escapes the sequences in text that would start an interpolation or a directive.
func EscapeTemplate(text string) string {
	text = strings.ReplaceAll(text, "${", "$${")
	return strings.ReplaceAll(text, "%{", "%%{")
}

// convertTemplate converts a quoted string or a heredoc to a template of the JSON syntax. It uses the parsed parts,
// since that syntax has no backslash escapes and does not strip indentation.
func (r *reader) convertTemplate(template *hclsyntax.TemplateExpr) string {
	w := templateWriter{reader: r}
	w.writeParts(template)
	w.flush("")
	if w.sequenceCount == 1 && !w.hasText && !template.IsStringLiteral() {
		// A lone interpolation would keep the type of its value, but this template evaluates to a string.
		w.out.WriteString(`${""}`)
	}
	return w.out.String()
}

// templateWriter buffers literal text until the next sequence is known, which determines how the end of the text is
// escaped.
type templateWriter struct {
	reader        *reader
	out           strings.Builder
	pending       strings.Builder
	hasText       bool
	sequenceCount int // interpolations and directives
}

func (w *templateWriter) writeParts(template hclsyntax.Expression) {
	for _, part := range template.(*hclsyntax.TemplateExpr).Parts {
		w.writePart(part)
	}
}

func (w *templateWriter) writePart(part hclsyntax.Expression) {
	switch part := part.(type) {
	case *hclsyntax.LiteralValueExpr:
		if part.Val.Type() == cty.String {
			w.pending.WriteString(part.Val.AsString())
			return
		}
	case *hclsyntax.TemplateJoinExpr:
		w.writeForDirective(part.Tuple.(*hclsyntax.ForExpr))
		return
	case *hclsyntax.ConditionalExpr:
		if strings.HasPrefix(w.reader.sourceText(part.SrcRange), "%{") {
			w.writeIfDirective(part)
			return
		}
	}
	w.writeTemplateSequence("${" + w.reader.expressionSource(part) + "}")
}

func (w *templateWriter) writeForDirective(loop *hclsyntax.ForExpr) {
	names := loop.ValVar
	if loop.KeyVar != "" {
		names = loop.KeyVar + ", " + names
	}
	w.writeTemplateSequence("%{ for " + names + " in " + w.reader.expressionSource(loop.CollExpr) + " }")
	w.writeParts(loop.ValExpr)
	w.writeTemplateSequence("%{ endfor }")
}

func (w *templateWriter) writeIfDirective(condition *hclsyntax.ConditionalExpr) {
	w.writeTemplateSequence("%{ if " + w.reader.expressionSource(condition.Condition) + " }")
	w.writeParts(condition.TrueResult)
	if !condition.FalseResult.Range().Empty() {
		w.writeTemplateSequence("%{ else }")
		w.writeParts(condition.FalseResult)
	}
	w.writeTemplateSequence("%{ endif }")
}

func (w *templateWriter) writeTemplateSequence(text string) {
	w.flush(text[:1])
	w.out.WriteString(text)
	w.sequenceCount++
}

// flush writes the pending text. Next is the character that opens the sequence after it, if there is one.
func (w *templateWriter) flush(next string) {
	text := w.pending.String()
	w.pending.Reset()
	w.hasText = w.hasText || text != ""
	// A $ just before ${ would escape it, and so would a % before %{.
	safe := text
	if next != "" && strings.HasSuffix(text, next) {
		safe = strings.TrimRight(text, "$%")
	}
	w.out.WriteString(escapeText(safe))
	if len(safe) < len(text) {
		w.out.WriteString(`${"` + text[len(safe):] + `"}`)
	}
}

// escapeText is EscapeTemplate, and also protects two characters from the template scanner, which drops a leading byte
// order mark and reads everything after a lone carriage return as literal text.
func escapeText(text string) string {
	if rest, found := strings.CutPrefix(text, "\ufeff"); found {
		return `${"\ufeff"}` + escapeText(rest)
	}
	var out strings.Builder
	for {
		offset := findLoneCarriageReturn(text)
		if offset < 0 {
			return out.String() + EscapeTemplate(text)
		}
		before := strings.TrimRight(text[:offset], "$%")
		out.WriteString(EscapeTemplate(before) + `${"` + text[len(before):offset] + `\r"}`)
		text = text[offset+1:]
	}
}

// findLoneCarriageReturn returns the offset of the first carriage return that no line feed follows, or -1.
func findLoneCarriageReturn(text string) int {
	for i := range len(text) {
		if text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			return i
		}
	}
	return -1
}
