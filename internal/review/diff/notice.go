package diff

import (
	"fmt"
	"strings"

	"yisp/internal/diag"
)

// Notice describes a possible change that a diff could not compare. Every report shows these, so that it is never
// mistaken for "no changes".
type Notice struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
}

// Notices returns what the diff could not compare.
func (d *Diff) Notices() []Notice { return Review{UnreadFiles: d.UnreadFiles}.Notices() }

// Notices returns what the review could not compare.
func (r Review) Notices() []Notice {
	var notices []Notice
	for _, entryPoint := range r.Changed {
		if entryPoint.State != Broken {
			continue
		}
		notice := Notice{Title: entryPoint.Name + " fails"}
		for _, problem := range entryPoint.Errors {
			notice.Lines = append(notice.Lines, strings.TrimSpace(fmt.Sprint(problem.Message, "  ", problem.Position)))
		}
		notices = append(notices, notice)
	}
	if count := len(r.FailingEntries); count > 0 {
		title := "Not compared: " + formatEntryPointCount(count) + " that failed before and after the change"
		notices = append(notices, Notice{Title: title, Lines: r.FailingEntries})
	}
	if count := len(r.UnreadFiles); count > 0 {
		title := "Not compared: " + diag.FormatCount(count, "changed file") + " that no entry reads"
		notices = append(notices, Notice{Title: title, Lines: r.UnreadFiles})
	}
	return notices
}

// summarizeNotices returns the summary's suffix for the notices.
func (r Review) summarizeNotices() string {
	summary := ""
	brokenCount := 0
	for _, entryPoint := range r.Changed {
		if entryPoint.State == Broken {
			brokenCount++
		}
	}
	if brokenCount > 0 {
		summary += "; " + formatEntryPointCount(brokenCount) + " broken"
	}
	if len(r.FailingEntries) > 0 {
		summary += "; " + formatEntryPointCount(len(r.FailingEntries)) + " not compared"
	}
	if len(r.UnreadFiles) > 0 {
		summary += "; " + diag.FormatCount(len(r.UnreadFiles), "changed file") + " not compared"
	}
	return summary
}

func convertNotices(notices []Notice) []section {
	var sections []section
	for _, notice := range notices {
		var w textWriter
		for _, line := range notice.Lines {
			w.writeLine(' ', line, diag.Position{})
		}
		sections = append(sections, section{title: notice.Title, text: w.String()})
	}
	return sections
}
