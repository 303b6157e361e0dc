package diag

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// The severities of a Problem.
const (
	severityError   = "error"
	severityWarning = "warning"
)

// Problem is an Error with resolved positions and redacted text.
type Problem struct {
	Severity string `json:"severity"` // "error" or "warning"
	Rule     Rule   `json:"rule,omitempty"`
	Message  string `json:"message"`
	Location
	Hints   []string   `json:"hints,omitempty"`
	Related []Location `json:"related,omitempty"`
	Trace   []Location `json:"trace,omitempty"` // innermost first
	cause   error
}

// AsWarning returns the problem as one that does not stop a command.
func (p Problem) AsWarning() Problem {
	p.Severity = severityWarning
	return p
}

// Report is the error that a failed command returns.
type Report struct {
	Problems []Problem
}

// NewReport converts err, unless it already is a Report. A nil redactor redacts nothing.
func NewReport(files *FileSet, err error, redactor Redactor) *Report {
	var existing *Report
	if errors.As(err, &existing) {
		return existing
	}
	if redactor == nil {
		redactor = noRedactor{}
	}
	var r Report
	for _, e := range AsList(0, err) {
		r.Problems = append(r.Problems, files.newProblem(e, redactor))
	}
	return &r
}

func (s *FileSet) newProblem(e *Error, redactor Redactor) Problem {
	p := Problem{
		Severity: severityError,
		Rule:     e.Rule,
		Message:  redactor.RedactMessage(e, e.Message),
		Location: s.locate(e, LabeledPos{Pos: e.Pos}, redactor),
		Trace:    s.locateTrace(e.Trace),
		cause:    e.cause,
	}
	if e.Warning {
		p.Severity = severityWarning
	}
	for _, hint := range e.Hints {
		p.Hints = append(p.Hints, redactor.RedactMessage(e, hint))
	}
	for _, m := range e.Related {
		p.Related = append(p.Related, s.locate(e, m, redactor))
	}
	return p
}

// locateTrace omits the middle of a long call stack.
func (s *FileSet) locateTrace(positions []LabeledPos) []Location {
	const countAtEachEnd = 8
	skipped := len(positions) - 2*countAtEachEnd
	if skipped <= 1 {
		return s.appendLocations(nil, positions)
	}
	locations := s.appendLocations(nil, positions[:countAtEachEnd])
	locations = append(locations, Location{Label: fmt.Sprintf("… %d more", skipped)})
	return s.appendLocations(locations, positions[countAtEachEnd+skipped:])
}

func (s *FileSet) appendLocations(locations []Location, positions []LabeledPos) []Location {
	for _, m := range positions {
		locations = append(locations, Location{Position: s.Position(m.Pos), Label: m.Label})
	}
	return locations
}

func (r *Report) Error() string { return strings.TrimSuffix(r.Render(false), "\n") }

// Unwrap exposes causes such as context.Canceled and fs.ErrNotExist.
func (r *Report) Unwrap() []error {
	var causes []error
	for _, p := range r.Problems {
		if p.cause != nil {
			causes = append(causes, p.cause)
		}
	}
	return causes
}

// Render writes the problems as the command line shows them.
func (r *Report) Render(color bool) string {
	var b strings.Builder
	for i, p := range r.Problems {
		if i > 0 {
			b.WriteByte('\n')
		}
		p.render(&b, Colorizer(color))
	}
	return b.String()
}

func (p Problem) render(b *strings.Builder, colorizer Colorizer) {
	severityColor := Red
	if p.Severity == severityWarning {
		severityColor = Yellow
	}
	fmt.Fprintf(b, "%s %s\n", colorizer.Colorize(severityColor, p.Severity+":"),
		colorizer.Colorize(Bold, SanitizeForTerminal(p.Message)))

	// The margin is as wide as the longest line number, so that all the quoted lines are aligned.
	locations := append([]Location{p.Location}, p.Related...)
	digits := 2
	for _, location := range locations {
		digits = max(digits, len(strconv.Itoa(location.Line)))
	}
	margin := strings.Repeat(" ", digits)
	bar := colorizer.Colorize(Blue, margin+" |")
	for _, location := range locations {
		if location.Line == 0 {
			continue
		}
		carets := strings.TrimSpace(strings.Repeat("^", location.Width) + " " + location.Label)
		fmt.Fprintf(b, "%s %s\n%s\n", colorizer.Colorize(Blue, margin+"-->"), SanitizeForTerminal(location.String()),
			bar)
		fmt.Fprintf(b, "%s %s\n", colorizer.Colorize(Blue, fmt.Sprintf("%*d |", digits, location.Line)),
			location.Source)
		fmt.Fprintf(b, "%s %*s%s\n", bar, location.indent, "", colorizer.Colorize(severityColor, carets))
	}
	for _, hint := range p.Hints {
		fmt.Fprintf(b, "%s = %s\n", margin, SanitizeForTerminal(hint))
	}
	for _, location := range p.Trace {
		fmt.Fprintf(b, "%s %s\n", margin, SanitizeForTerminal(strings.TrimSpace(location.Label+" "+location.String())))
	}
}
