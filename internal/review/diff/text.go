package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"yisp/internal/diag"
	"yisp/internal/format/emit"
	"yisp/value"
)

// Text formats the changes for a terminal. Each line starts with ' ', '+', '-' or '~', as in a patch.
func (d *Diff) Text(color bool) string {
	w := textWriter{colorizer: diag.Colorizer(color)}
	w.writeDestroyed(d.Changes)
	w.writeChanges(d.Changes)
	if len(d.Changes) > 0 && len(d.UnreadFiles) > 0 {
		w.WriteString("\n")
	}
	w.writeSections(convertNotices(d.Notices()))
	return w.String()
}

// textWriter builds the text of a diff.
type textWriter struct {
	strings.Builder
	colorizer diag.Colorizer
}

// writeLine writes one line, with a position after it unless that is zero.
func (w *textWriter) writeLine(sign byte, text string, position diag.Position) {
	text = string(sign) + " " + escapeLine(text)
	switch sign {
	case '+':
		text = w.colorizer.Colorize(diag.Green, text)
	case '-':
		text = w.colorizer.Colorize(diag.Red, text)
	case '~':
		text = w.colorizer.Colorize(diag.Bold, text)
	}
	if position.File != "" {
		text += "  " + w.colorizer.Colorize(diag.Blue, escapeLine(position.String()))
	}
	w.WriteString(text + "\n")
}

// writeSections writes each section under its title.
func (w *textWriter) writeSections(sections []section) {
	for _, s := range sections {
		w.WriteString(w.colorizer.Colorize(diag.Bold, "@@ "+escapeLine(s.title)+" @@") + "\n" + s.text + "\n")
	}
}

// escapeLine escapes the line breaks and terminal control characters in user text.
func escapeLine(text string) string {
	return strings.ReplaceAll(diag.SanitizeForTerminal(text), "\n", `\n`)
}

// writeDestroyed lists the resources that would be destroyed, if any.
func (w *textWriter) writeDestroyed(changes []Change) {
	if countDestroyed(changes) == 0 {
		return
	}
	w.writeLine('-',
		"These resources are removed from the configuration, and applying it would destroy them:", diag.Position{})
	for _, c := range changes {
		for _, resource := range c.Destroyed {
			w.writeLine('-', "  "+resource.Address, cmp.Or(c.Cause, c.Old.position()))
			if resource.Successor != "" {
				w.writeLine(' ', "    if it was renamed to "+resource.Successor+", keep it with", diag.Position{})
				w.writeLine(' ', "    "+resource.SuggestedFix, diag.Position{})
			}
		}
	}
	w.WriteString("\n")
}

// position returns the position of s, or the zero Position if s is nil.
func (s *Side) position() diag.Position {
	if s == nil {
		return diag.Position{}
	}
	return s.Position
}

func countDestroyed(changes []Change) int {
	count := 0
	for _, c := range changes {
		count += len(c.Destroyed)
	}
	return count
}

// writeChanges writes each change, under a heading for each resource.
func (w *textWriter) writeChanges(changes []Change) {
	for i, c := range changes {
		startsResource := i == 0 || c.Resource != changes[i-1].Resource || c.Pointer == ""
		if startsResource && i > 0 {
			w.WriteString("\n")
		}
		if startsResource {
			w.writeHeading(c)
		}
		w.writeChange(c)
	}
}

// writeHeading writes the name of the resource whose first change is c.
func (w *textWriter) writeHeading(c Change) {
	if c.Resource == "" {
		return
	}
	sign := byte('~')
	switch {
	case c.Pointer == "" && c.Kind == Added:
		sign = '+'
	case c.Pointer == "" && c.Kind == Removed:
		sign = '-'
	}
	w.writeLine(sign, c.Resource, diag.Position{})
}

func (w *textWriter) writeChange(c Change) {
	if c.Old == nil && c.New == nil {
		w.writeLine(' ', "    "+describeFile(c.Kind), c.Cause)
		return
	}
	if c.Kind == Reordered {
		c.Path += " (reordered)"
	}
	if c.Pointer != "" {
		w.writeLine(' ', "  "+c.Path, diag.Position{})
	}
	if c.Kind == Changed && isMultilineText(c.Old.value, c.New.value) {
		w.writeLineDiff(c.Old, c.New)
	} else {
		w.writeSide('-', c.Old)
		w.writeSide('+', c.New)
	}
	lastShown := cmp.Or(c.New, c.Old)
	if c.Cause.File != "" && c.Cause != lastShown.Position {
		w.writeLine(' ', "    caused by", c.Cause)
	}
}

// isMultilineText reports whether both values are strings, and one has several lines.
func isMultilineText(oldValue, newValue value.Value) bool {
	if oldValue.Kind() != value.String || newValue.Kind() != value.String {
		return false
	}
	return strings.Contains(oldValue.Str(), "\n") || strings.Contains(newValue.Str(), "\n")
}

// writeSide writes a value as YAML, with its position on the first line.
func (w *textWriter) writeSide(sign byte, s *Side) {
	if s == nil {
		return
	}
	position := s.Position
	for line := range strings.SplitSeq(emit.FormatYAML(context.Background(), s.origins, s.value), "\n") {
		w.writeLine(sign, "    "+line, position)
		position = diag.Position{}
	}
}

// contextLines is how many unchanged lines are shown on each side of a change to a text.
const contextLines = 2

// writeLineDiff writes the lines that differ between two texts.
func (w *textWriter) writeLineDiff(oldSide, newSide *Side) {
	w.writeLine('-', "    |", oldSide.Position)
	w.writeLine('+', "    |", newSide.Position)
	oldLines := slices.Collect(strings.Lines(oldSide.value.Str()))
	newLines := slices.Collect(strings.Lines(newSide.value.Str()))
	consumed := 0 // the number of old lines processed
	trailing := 0 // the context lines due after the previous change
	for _, d := range lcs.DiffLines(oldSide.listComparedLines(oldLines), newSide.listComparedLines(newLines)) {
		w.writeTextLines(' ', elideLines(oldLines[consumed:d.Start], trailing, contextLines))
		w.writeTextLines('-', oldLines[d.Start:d.End])
		w.writeTextLines('+', newLines[d.ReplStart:d.ReplEnd])
		consumed = d.End
		trailing = contextLines
	}
	w.writeTextLines(' ', elideLines(oldLines[consumed:], contextLines, 0))
}

// listComparedLines returns the lines of the side before redaction, so that a changed secret is a changed line.
func (s *Side) listComparedLines(shown []string) []string {
	if lines := slices.Collect(strings.Lines(s.original)); len(lines) == len(shown) {
		return lines
	}
	return shown
}

// elideLines keeps the first and the last few lines, with "…" for the others.
func elideLines(lines []string, first, last int) []string {
	if len(lines) <= first+last+1 {
		return lines
	}
	return slices.Concat(lines[:first], []string{"…"}, lines[len(lines)-last:])
}

func (w *textWriter) writeTextLines(sign byte, lines []string) {
	for _, line := range lines {
		text, ended := strings.CutSuffix(line, "\n")
		if !ended && sign != ' ' {
			text += `  (no trailing newline)`
		}
		w.writeLine(sign, "      "+strings.ReplaceAll(text, "\r", `\r`), diag.Position{})
	}
}

// Summary counts the changes.
func (d *Diff) Summary() string {
	counts := map[Kind]int{}
	for _, c := range d.Changes {
		counts[c.Kind]++
	}
	changed := counts[Changed] + counts[Reordered]
	summary := fmt.Sprintf("%d added, %d changed, %d removed", counts[Added], changed, counts[Removed])
	return summary + summarizeDestroyed(d.Changes) + Review{UnreadFiles: d.UnreadFiles}.summarizeNotices()
}

func summarizeDestroyed(changes []Change) string {
	count := countDestroyed(changes)
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("; %d would be destroyed", count)
}
