package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"yisp"
)

// selectionOptions is the flags that make a command work on many entries.
type selectionOptions struct {
	hasEachFlag bool
	exclude     []string
}

func addSelectionFlags(cmd *cobra.Command) *selectionOptions {
	s := new(selectionOptions)
	cmd.Flags().BoolVar(&s.hasEachFlag, "each", false, "treat each path as a separate entry")
	addExcludeFlag(cmd, &s.exclude)
	return s
}

func addExcludeFlag(cmd *cobra.Command, target *[]string) {
	cmd.Flags().Var(listFlag{target: target}, "exclude", "exclude the entries that this `glob` matches")
}

// isBatch reports whether paths are many entries, and not one stream.
func (s *selectionOptions) isBatch(paths []string) bool {
	return s.hasEachFlag || slices.ContainsFunc(paths, yisp.IsTree)
}

func (s *selectionOptions) validateArgs(paths []string) error {
	if len(s.exclude) > 0 && !s.isBatch(paths) {
		return errors.New("--exclude needs multiple entries: pass DIR/... or --each")
	}
	return nil
}

func (s *selectionOptions) newEntries(paths []string) yisp.Entries {
	selected := yisp.Entries{Paths: paths, Exclude: s.exclude}
	if isTerminal(os.Stderr) {
		selected.Progress = (&progressLine{startTime: time.Now()}).update
	}
	return selected
}

// progressLine updates one line of a terminal, once the work has taken longer than a second.
type progressLine struct {
	startTime time.Time
	isShown   bool
}

func (p *progressLine) update(done, total int) {
	const displayDelay = time.Second
	const clearLine = "\r\x1b[K"
	switch {
	case done == total && p.isShown:
		fmt.Fprint(os.Stderr, clearLine)
		p.isShown = false
	case done < total && time.Since(p.startTime) > displayDelay:
		fmt.Fprintf(os.Stderr, "%s%d of %d entries", clearLine, done, total)
		p.isShown = true
	}
}

// buildEach builds many entries, once or at every change.
func buildEach(ctx context.Context, o *options, selected yisp.Entries, to yisp.Layout, watch bool) error {
	finish := func(result *yisp.BatchResult, err error) error {
		if err != nil || to.File != "" || to.Dir != "" {
			return err
		}
		o.flushWarnings()
		return writeStdout(formatSummary(result))
	}
	if !watch {
		return finish(yisp.BuildEach(ctx, o.Options, selected, to))
	}
	selected.Progress = nil // The start time would have to be reset for each build.
	return yisp.WatchEach(ctx, o.Options, selected, to, func(result *yisp.BatchResult, err error) {
		o.printWatchStatus(finish(result, err))
	})
}

// formatSummary lists the built entries, and the resources that were not validated.
func formatSummary(result *yisp.BatchResult) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	unvalidated := map[string]int{}
	for _, entry := range result.Entries {
		documents := formatCount(len(entry.Documents()), "document", "documents")
		fmt.Fprintf(table, "ok\t%s\t%s\n", quoteIfHasControlCharacter(entry.Path), documents)
		for kind, objects := range entry.Unvalidated() {
			unvalidated[quoteIfHasControlCharacter(kind)] += objects
		}
	}
	fmt.Fprintf(table, "\n%s built, %s\n",
		formatCount(len(result.Entries), "entry", "entries"), formatCount(len(result.Warnings), "warning", "warnings"))
	if len(unvalidated) > 0 {
		fmt.Fprint(table, "\nThese resources have no schema, and were not validated:\n")
		for _, name := range sortByCount(unvalidated) {
			fmt.Fprintf(table, "  %d\t%s\n", unvalidated[name], name)
		}
		fmt.Fprintf(table, "To validate them, %s.\n", schemaAdvice)
	}
	_ = table.Flush() // Writing to a strings.Builder cannot fail.
	return text.String()
}

func formatCount(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return fmt.Sprintf("%d %s", n, plural)
}

// quoteIfHasControlCharacter quotes name if it has a line break or a terminal control character.
func quoteIfHasControlCharacter(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
