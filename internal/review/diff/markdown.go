package diff

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"yisp/internal/diag"
)

const (
	// maxCommentSize is below GitHub's limit of 65,536 characters, which leaves space for the user's own text.
	maxCommentSize = 60_000
	// minSectionSize is the smallest useful section. A section that would get less is omitted.
	minSectionSize = 600
	// maxLineLength prevents one minified file from filling a whole section.
	maxLineLength = 400
)

// Markdown formats the changes for a pull request.
func (d *Diff) Markdown() string {
	sections := convertNotices(d.Notices())
	if len(d.Changes) > 0 {
		var w textWriter
		w.writeChanges(d.Changes)
		sections = append(sections, section{title: diag.FormatCount(len(d.Changes), "change"), text: w.String()})
	}
	if len(sections) == 0 {
		return "No changes.\n"
	}
	return formatComment(d.Summary(), d.Changes, sections)
}

// Markdown formats the changes for a pull request, with a collapsible section for each cause.
func (r Review) Markdown() string {
	sections := r.listSections(false)
	if len(sections) == 0 {
		return "No changes in " + formatEntryPointCount(r.Compared) + ".\n"
	}
	var overview textWriter
	signs := map[State]byte{Existing: '~', Fixed: '~', Broken: '~', Created: '+', Deleted: '-'}
	for _, entryPoint := range r.Changed {
		summary := entryPoint.Summary()
		if entryPoint.State == Broken {
			summary = "fails"
		}
		overview.writeLine(signs[entryPoint.State], entryPoint.Name+": "+summary, diag.Position{})
	}
	if len(r.Changed) > 0 {
		sections = slices.Insert(sections, 0, section{title: "Changed entries", text: overview.String()})
	}
	return formatComment(r.Summary(), r.listDestructiveChanges(), sections)
}

// formatComment returns a comment of at most maxCommentSize. Destroyed resources are never collapsed. All user text is
// inside code blocks, or escaped.
func formatComment(summary string, destructive []Change, sections []section) string {
	var b strings.Builder
	b.WriteString("**" + summary + "**\n")
	isComplete := true
	if countDestroyed(destructive) > 0 {
		var w textWriter
		w.writeDestroyed(destructive)
		text, fits := truncateText(strings.TrimSuffix(w.String(), "\n"), maxCommentSize/4)
		b.WriteString("\n" + formatCodeBlock(text))
		isComplete = fits
	}

	const footerSize = 300
	available := maxCommentSize - footerSize - b.Len()
	shown := sections[:min(len(sections), available/minSectionSize)]
	sectionLimit := computeSectionLimit(shown, available)
	for _, s := range shown {
		text, fits := truncateText(s.text, sectionLimit-len(s.formatDetails("")))
		b.WriteString(s.formatDetails(text))
		isComplete = isComplete && fits
	}
	if omittedCount := len(sections) - len(shown); omittedCount > 0 {
		const footer = "\nOmitted to fit a comment: %s. `-o text` and `-o html` show all.\n"
		fmt.Fprintf(&b, footer, diag.FormatCount(omittedCount, "section"))
	} else if !isComplete {
		b.WriteString("\nSome text is omitted to fit a comment. `-o text` and `-o html` show all.\n")
	}
	return b.String()
}

// formatDetails returns the section as a details element that contains text. A short section starts open.
func (s section) formatDetails(text string) string {
	const maxOpenLines = 12
	tag := "<details>"
	if strings.Count(s.text, "\n") <= maxOpenLines {
		tag = "<details open>"
	}
	title := html.EscapeString(truncateLine(escapeLine(s.title), maxLineLength/4))
	return "\n" + tag + "<summary><code>" + title + "</code></summary>\n\n" + formatCodeBlock(text) + "\n</details>\n"
}

// computeSectionLimit divides available by max-min fairness: small sections stay complete, and the others share the
// rest.
func computeSectionLimit(sections []section, available int) int {
	sizes := make([]int, len(sections))
	for i, s := range sections {
		sizes[i] = len(s.formatDetails(s.text))
	}
	slices.Sort(sizes)
	share := available
	for i, size := range sizes {
		share = available / (len(sizes) - i)
		if size > share {
			break
		}
		available -= size
	}
	return share
}

// truncateText returns the first lines of text that fit in size, followed by a count of the omitted lines.
func truncateText(text string, size int) (truncated string, isComplete bool) {
	// The fence around the text grows with its longest run of backticks.
	fence := 2 * (len(chooseFence(text)) - len(chooseFence("")))
	if len(text)+fence <= size {
		return text, true
	}
	const countLineSize = 40
	var b strings.Builder
	remaining := strings.Count(text, "\n")
	maxFenceLength := 0
	for line := range strings.Lines(text) {
		line = truncateLine(strings.TrimSuffix(line, "\n"), maxLineLength) + "\n"
		maxFenceLength = max(maxFenceLength, len(chooseFence(line)))
		if b.Len()+len(line)+2*maxFenceLength+countLineSize > size {
			fmt.Fprintf(&b, "  … %s omitted\n", diag.FormatCount(remaining, "line"))
			break
		}
		b.WriteString(line)
		remaining--
	}
	return b.String(), false
}

func truncateLine(line string, size int) string {
	if len(line) <= size {
		return line
	}
	return strings.ToValidUTF8(line[:size], "") + "…"
}

func formatCodeBlock(text string) string {
	fence := chooseFence(text)
	return fence + "diff\n" + text + fence + "\n"
}

// chooseFence returns a code fence that is longer than any run of backticks in text, so that the text cannot close it.
func chooseFence(text string) string {
	maxRunLength := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		maxRunLength = max(maxRunLength, len(run))
	}
	return strings.Repeat("`", maxRunLength+1)
}
