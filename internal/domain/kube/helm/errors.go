package helm

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/program"
	"yisp/internal/traverse"
	"yisp/value"
)

// newTemplatePos returns a position for line in the chart file source. Diagnostics quote the text at a position, and
// rendered text contains the values. So the position is in a placeholder file, which has the template's name and
// contains only the call site.
func (r renderer) newTemplatePos(source string, line int) (diag.Pos, error) {
	if source == "" {
		return r.callSite, nil
	}
	files := r.thread.Origins.Files
	placeholder := &diag.File{
		Name:     source,
		CallSite: r.callSite,
		Text:     strings.Repeat("\n", line-1) + fmt.Sprintf("# rendered by helm for %s\n", files.Position(r.callSite)),
	}
	if _, inChart, found := strings.Cut(source, "/"); found && r.Chart.displayPath != "" {
		placeholder.Name = path.Join(r.Chart.displayPath, inChart)
	}
	if caller := files.File(r.callSite); caller != nil {
		placeholder.Dir = caller.Dir
	}
	if err := files.Add(placeholder); err != nil {
		return 0, err
	}
	return placeholder.Pos(line - 1), nil
}

// templatePattern matches a template's name in a helm error, and its optional line number.
var templatePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s("]+/templates/[^\s:)"]+)(?::([1-9]\d{0,4})\b)?(?::\d+)?`)
})

// convertHelmError converts a helm failure to a diagnostic at the template that it names, with the values redacted.
func (r renderer) convertHelmError(err error) error {
	var failure *program.RunError
	if !errors.As(err, &failure) {
		return err
	}
	message, _, _ := strings.Cut(failure.Stderr, "\n\nUse --debug flag") // yisp has no such flag
	message = strings.TrimPrefix(message, "Error: ")
	source, line := "", 1
	if match := templatePattern().FindStringSubmatch(message); match != nil {
		source = match[1]
		line, _ = strconv.Atoi(cmp.Or(match[2], "1")) // the pattern admits only a small number
	} else if strings.Contains(message, "the specifications of the schema") {
		source = path.Base(r.Chart.source) + "/values.schema.json"
	}
	pos, err := r.newTemplatePos(source, line)
	if err != nil {
		return err
	}
	return diag.Errorf(pos, "helm failed: %s", cmp.Or(r.redactValues(message), failure.Cause.Error()))
}

// redactValues redacts the strings and long numbers of r.Values in message. A chart's own messages may contain them,
// and so do schema violations and the errors of template functions.
func (r renderer) redactValues(message string) string {
	var texts []string
	for _, text := range r.Values {
		// helm has already reported any syntax error
		docs, _ := r.thread.ParseYAMLDialect(text, r.callSite, convertFromYAML11)
		texts = appendScalarStrings(texts, value.NewList(docs))
	}
	// The longest string goes first, so that one with another as its prefix is fully redacted.
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	// Template names are preserved, although a value often repeats the chart's name.
	for _, name := range templatePattern().FindAllString(message, -1) {
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, name) }) {
			pairs = append(pairs, name, name)
		}
	}
	for _, text := range texts {
		pairs = append(pairs, text, diag.RedactedPlaceholder)
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

// appendScalarStrings appends the strings and numbers in v to texts, each verbatim and escaped as by strconv.Quote.
func appendScalarStrings(texts []string, v value.Value) []string {
	// A shorter string is more likely to be a word of the message than a copy of the value.
	const minLength = 4
	traverse.VisitLeaves(v, func(leaf value.Value) {
		if leaf.Is(value.Strings|value.Numbers) && len(leaf.Text()) >= minLength {
			quoted := strconv.Quote(leaf.Text())
			texts = append(texts, leaf.Text(), quoted[1:len(quoted)-1])
		}
	})
	return texts
}
