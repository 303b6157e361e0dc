package yisp

import (
	"context"
	"errors"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/engine"
)

// Error is the problems that stopped a call. Its text is what the command line prints.
type Error struct {
	Problems []Problem
}

// Problem is one error or warning.
type Problem struct {
	Severity string `json:"severity"` // "error" or "warning"
	// Rule identifies the validation rule, such as "kubernetes/unknown-field". It is empty for other problems.
	Rule    string `json:"rule,omitempty"`
	Message string `json:"message"`
	Location
	Hints   []string   `json:"hints,omitempty"`
	Related []Location `json:"related,omitempty"` // other locations that contributed
	Trace   []Location `json:"trace,omitempty"`   // the calls and includes that led there, innermost first

	// original also has the quoted lines and the cause.
	original diag.Problem
}

func (p Problem) IsWarning() bool { return p.Severity == "warning" }

// Location is a source range on one line, with an optional label.
type Location struct {
	Position
	Width  int    `json:"width,omitempty"` // of the token, in characters
	Label  string `json:"label,omitempty"`
	Source string `json:"-"` // the line, redacted, and truncated if it is long
}

// Position is a line and a column in a file. Both count from 1, and columns count characters.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// String returns file:line:column.
func (p Position) String() string { return diag.Position(p).String() }

// InRepository returns p with its file relative to the repository root, as code hosts expect. The options o are those
// of the call that returned p.
func (p Position) InRepository(o Options) Position {
	w := engine.Open(context.Background(), o.toConfig())
	defer w.Close()
	p.File = w.GetRepositoryPath(p.File)
	return p
}

func (e *Error) Error() string { return strings.TrimSuffix(e.Render(false), "\n") }

// Unwrap exposes causes such as context.Canceled and fs.ErrNotExist.
func (e *Error) Unwrap() []error { return e.toReport().Unwrap() }

// Render writes the problems as the command line shows them.
func (e *Error) Render(color bool) string { return e.toReport().Render(color) }

func (e *Error) toReport() *diag.Report {
	var r diag.Report
	for _, p := range e.Problems {
		// The caller may have modified or created the problem.
		original := p.original
		original.Severity = p.Severity
		original.Message = p.Message
		original.Hints = p.Hints
		original.Position = diag.Position(p.Position)
		r.Problems = append(r.Problems, original)
	}
	return &r
}

// toPublicError converts a report to an *Error, and returns any other error unchanged.
func toPublicError(err error) error {
	var report *diag.Report
	if errors.As(err, &report) {
		return &Error{Problems: toPublicProblems(report.Problems)}
	}
	return err
}

func toPublicProblems(problems []diag.Problem) []Problem { return mapSlice(problems, toPublicProblem) }

func toPublicProblem(p diag.Problem) Problem {
	return Problem{
		Severity: p.Severity,
		Rule:     string(p.Rule),
		Message:  p.Message,
		Location: toPublicLocation(p.Location),
		Hints:    p.Hints,
		Related:  mapSlice(p.Related, toPublicLocation),
		Trace:    mapSlice(p.Trace, toPublicLocation),
		original: p,
	}
}

func toPublicLocation(p diag.Location) Location {
	return Location{Position: Position(p.Position), Width: p.Width, Label: p.Label, Source: p.Source}
}

// mapSlice returns nil if all is empty.
func mapSlice[From, To any](all []From, transform func(From) To) []To {
	var converted []To
	for _, item := range all {
		converted = append(converted, transform(item))
	}
	return converted
}
