package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"yisp"
)

// writeStdout returns an error if the write fails, so that the command fails.
func writeStdout(text string) error {
	_, err := io.WriteString(os.Stdout, text)
	return err
}

// writeStdoutUnlessError writes text to standard output, unless err is set.
func writeStdoutUnlessError(text []byte, err error) error {
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(text)
	return err
}

// writeJSON writes a list to standard output, as [] if it is empty.
func writeJSON[T any](items []T) error {
	if items == nil {
		items = []T{}
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(items)
}

func printError(err error) {
	var report *yisp.Error
	if errors.As(err, &report) {
		printProblems(report.Problems)
	} else if err != nil {
		fmt.Fprintf(os.Stderr, "error: %v\n", err)
	}
}

// maxWarnings is how many warnings are shown. More would obscure the command's output.
const maxWarnings = 20

// printProblems writes the first warnings, a count of the rest, and every error to standard error.
func printProblems(problems []yisp.Problem) {
	var warnings, errs []yisp.Problem
	for _, p := range problems {
		if p.IsWarning() {
			warnings = append(warnings, p)
		} else {
			errs = append(errs, p)
		}
	}
	text := renderProblems(warnings[:min(len(warnings), maxWarnings)])
	if len(warnings) > maxWarnings {
		text += fmt.Sprintf("\nwarning: %d more not shown\n", len(warnings)-maxWarnings)
	}
	if len(warnings) > 0 && len(errs) > 0 {
		text += "\n"
	}
	fmt.Fprint(os.Stderr, text+renderProblems(errs))
}

// renderProblems formats problems for standard error.
func renderProblems(problems []yisp.Problem) string {
	if len(problems) == 0 {
		return ""
	}
	report := yisp.Error{Problems: problems}
	return report.Render(useColor(os.Stderr))
}

// addWarning keeps warning until the command ends, so that the warnings can be counted.
func (o *options) addWarning(warning yisp.Problem) { o.warnings = append(o.warnings, warning) }

// flushWarnings prints the warnings so far.
func (o *options) flushWarnings() {
	printProblems(o.warnings)
	o.warnings = nil
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func useColor(f *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(f)
}
