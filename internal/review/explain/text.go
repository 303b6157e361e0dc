package explain

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"yisp/internal/diag"
	"yisp/internal/provenance"
)

// FormatText formats fields for a terminal.
func FormatText(fields []Field, color bool) string {
	var b strings.Builder
	colorizer := diag.Colorizer(color)
	for i, f := range fields {
		if i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(colorizer.Colorize(diag.Bold, diag.SanitizeForTerminal(f.formatTitle())) + "\n\n")
		if f.Leaves == nil {
			writeRows(&b, newHistoryRows(f.History), alignRight, colorizer)
		} else {
			writeRows(&b, newLeafRows(f), alignLeft, colorizer)
		}
	}
	return b.String()
}

func (f Field) formatTitle() string {
	name := strings.TrimSpace(f.Resource + "  " + f.Path)
	switch {
	case f.Removed && f.History[len(f.History)-1].Operation == provenance.VerbOmitted:
		return name + " was omitted"
	case f.Removed:
		return name + " was removed"
	case f.Leaves == nil:
		return name + " = " + f.Value.Text
	case name == "":
		return "the document"
	}
	return name
}

// row is one line of a field's table, with the detail lines below it.
type row struct {
	value, position, operation string
	details                    []string
}

func newLeafRows(f Field) []row {
	rows := make([]row, len(f.Leaves))
	for i, leaf := range f.Leaves {
		last := leaf.History[0]
		path := strings.TrimPrefix(strings.TrimPrefix(leaf.Path, f.Path), ".")
		rows[i] = row{
			value: path + ": " + leaf.Value.Text, position: last.String(), operation: last.describeOperation(),
		}
	}
	return rows
}

func newHistoryRows(steps []Step) []row {
	var rows []row
	var shownCalls []diag.Location
	for _, s := range steps {
		r := row{
			value: s.Value.Text, position: s.String(), operation: s.describeOperation(), details: s.formatInputs(""),
		}
		if s.Value.JSON == nil {
			r.value = "-"
		}
		for _, read := range s.Reads {
			r.details = append(r.details, "read by "+read.Label+" at "+read.String())
		}
		// A stack of only includes is uninformative, so it is shown only if it has a function call.
		inFunction := slices.ContainsFunc(s.Calls, func(call diag.Location) bool {
			return call.Label == "called from"
		})
		if inFunction && !slices.Equal(s.Calls, shownCalls) {
			shownCalls = s.Calls
			for _, call := range s.Calls {
				r.details = append(r.details, call.Label+" "+call.String())
			}
		}
		rows = append(rows, r)
	}
	return rows
}

// describeOperation names the step's operation, as in "merged by maps.merge at index.yaml:1:1".
func (s Step) describeOperation() string {
	text := s.Operation
	if s.By != "" {
		text += " by " + s.By
	}
	if s.At.Line > 0 {
		text += " at " + s.At.String()
	}
	return text
}

// formatInputs returns the lines for the step's expression and, recursively indented, its inputs.
func (s Step) formatInputs(indent string) []string {
	var lines []string
	if s.Expression != "" {
		lines = append(lines, indent+s.Expression)
	}
	for _, input := range s.Inputs {
		lines = append(lines, fmt.Sprintf("%s  %s  %s  %s", indent, input.formatWithName(), input.Position,
			input.describeOperation()))
		lines = append(lines, input.formatInputs(indent+"    ")...)
	}
	return lines
}

// formatWithName returns the input's value, preceded by its name if it has one.
func (input Input) formatWithName() string {
	switch input.Name {
	case "":
		return input.Value.Text
	case conditionPrefix:
		return conditionPrefix + " " + input.Value.Text
	}
	return input.Name + " = " + input.Value.Text
}

// alignment is the alignment of the value column.
type alignment bool

const (
	alignLeft  alignment = false
	alignRight alignment = true
)

func writeRows(b *strings.Builder, rows []row, align alignment, colorizer diag.Colorizer) {
	var valueWidth, positionWidth int
	for _, r := range rows {
		valueWidth = max(valueWidth, utf8.RuneCountInString(r.value))
		positionWidth = max(positionWidth, utf8.RuneCountInString(r.position))
	}
	padding := valueWidth
	if align == alignLeft {
		// One long leaf should not push every position off the screen. A negative width pads on the right.
		const maxValueWidth = 80
		padding = -min(valueWidth, maxValueWidth)
	}
	for _, r := range rows {
		position := colorizer.Colorize(diag.Blue,
			fmt.Sprintf("%-*s", positionWidth, diag.SanitizeForTerminal(r.position)))
		fmt.Fprintf(b, "  %*s  %s   %s\n", padding, diag.SanitizeForTerminal(r.value), position,
			diag.SanitizeForTerminal(r.operation))
		for _, detail := range r.details {
			fmt.Fprintf(b, "%*s%s\n", valueWidth+6, "",
				colorizer.Colorize(diag.Faint, diag.SanitizeForTerminal(detail)))
		}
	}
}
