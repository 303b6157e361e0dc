package lsp

import (
	"math"
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/editor/analysis"
	"yisp/internal/editor/manual"
	"yisp/internal/review/secrets"
	"yisp/internal/schema"
	"yisp/value"
)

func (v *projectView) hover() *Hover {
	if use, ok := v.findUseAtCursor(); ok && use.IsBuiltin {
		if schema.Predefined(use.Name) != nil {
			const meaning = "A predefined type. As a tag it converts a scalar, and checks any other value."
			return &Hover{newMarkdown("`" + use.Name + "`\n\n" + meaning)}
		}
		for _, e := range manual.ListEntries() {
			if e.Name == use.Name || slices.Contains(e.Aliases, use.Name) {
				return &Hover{newMarkdown(e.Markdown())}
			}
		}
	}
	t := v.findTargetAtCursor()
	if t.Symbol == nil {
		return v.hoverField()
	}
	text := "```yaml\n" + v.formatSummary(t) + "\n```\n\n" + v.getDocComment(t)
	return &Hover{newMarkdown(strings.TrimSpace(text))}
}

// formatSummary returns a function's parameters, an import's path or the value of plain data.
func (v *projectView) formatSummary(t analysis.Target) string {
	name := strings.Join(append([]string{t.Symbol.Name}, t.Rest...), ".")
	if data := v.getRedactedData(t); data.Exists() {
		return name + ": " + data.Preview()
	}
	if t.Symbol.Path != "" {
		return v.Secrets.RedactText("!import {" + t.Symbol.Name + ": " + t.Symbol.Path + "}")
	}
	return v.formatSignature(t.Symbol)
}

// getRedactedData returns the plain data that a target names, without its secrets. It is None for anything else.
func (v *projectView) getRedactedData(t analysis.Target) value.Value {
	data, _ := v.resolveDataPath(t)
	return v.getSymbolRedactor().RedactTraced(data, 0, math.MaxInt)
}

// getSymbolRedactor returns the redactor for the values of symbols, based on the files that have been outlined.
func (v *projectView) getSymbolRedactor() *secrets.Redactor {
	if v.redactor == nil {
		evidence := secrets.DataFlowEvidence{Files: v.Loader.Files.Files(), HasEntryPoint: true, IsEvaluated: true}
		v.redactor = v.Secrets.NewRedactor(v.Config.Origins, evidence)
	}
	return v.redactor
}

// formatSignature returns a function's parameters, without the defaults that are secrets.
func (v *projectView) formatSignature(s *eval.Symbol) string {
	return v.getSymbolRedactor().RedactMessage(&diag.Error{Pos: s.Pos}, s.Signature())
}

// getDocComment returns the redacted comment lines directly above a definition.
func (v *projectView) getDocComment(t analysis.Target) string {
	f := t.Outline.File
	_, start := f.Line(f.Offset(t.Symbol.Pos))
	if v.indexFirstSymbolByLine(t.Outline)[start] < t.Symbol.Pos {
		return "" // the comment is about the first name on the line
	}
	var lines []string
	for start > 0 {
		text, ok := strings.CutPrefix(strings.TrimSpace(f.LineAt(start-1)), "#")
		if !ok {
			break
		}
		lines = append(lines, strings.TrimPrefix(text, " "))
		_, start = f.Line(start - 1)
	}
	slices.Reverse(lines)
	return v.Secrets.RedactText(strings.Join(lines, "\n"))
}

// indexFirstSymbolByLine returns the position of the first definition on each line of a file, by the line's offset.
func (v *projectView) indexFirstSymbolByLine(outline *eval.Outline) map[int]diag.Pos {
	if first, known := v.firstSymbols[outline]; known {
		return first
	}
	first := map[int]diag.Pos{}
	for _, symbol := range outline.Symbols {
		_, start := outline.File.Line(outline.File.Offset(symbol.Pos))
		if earlier, found := first[start]; !found || symbol.Pos < earlier {
			first[start] = symbol.Pos
		}
	}
	if v.firstSymbols == nil {
		v.firstSymbols = map[*eval.Outline]map[int]diag.Pos{}
	}
	v.firstSymbols[outline] = first
	return first
}
