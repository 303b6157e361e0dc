package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yisp"
)

type diffOptions struct {
	*options
	batchFlags *selectionOptions
	format     string
	revision   string
	nameOnly   bool
}

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff {A B | --rev REV [PATH…]}",
		Short: "Compare two builds as data, with the line behind each change",
		Long: `Build two paths, or entries now and at a git revision, and compare them as data.
With --rev, each path is an entry, and DIR/... expands to every entry at or below DIR.
The exit code is 0 when they are the same, 1 when they differ and 2 on error.`,
		Example: `  yisp diff env/staging env/prod
  yisp diff --rev main ./... -o markdown
  yisp diff --rev main env/... --name-only`,
	}
	var c diffOptions
	f := cmd.Flags()
	addOutputFlag(cmd, &c.format, "text", "markdown", "html", "json", "merge-patch")
	f.AddFlag(&pflag.Flag{Name: "format", Value: cmd.Flag("output").Value, Usage: "alias for --output"})
	f.StringVar(&c.revision, "rev", "", "compare with this git `revision`")
	f.BoolVar(&c.nameOnly, "name-only", false, "list the entries that changed; with -o json, as an array")
	c.batchFlags = addSelectionFlags(cmd)
	c.options = addBuildFlags(cmd)
	f.Var(listFlag{target: &c.Ignore}, "ignore", "ignore this `field`, in the syntax of explain")
	cmd.Args = func(_ *cobra.Command, paths []string) error { return c.validateArgs(paths, f.Changed("rev")) }
	cmd.RunE = c.wrapAction(exitDiffError, func(cmd *cobra.Command, paths []string) error {
		compare := c.diffSingle
		if f.Changed("rev") && c.isBatch(paths) {
			compare = c.diffBatch
		}
		hasChanges, err := compare(cmd.Context(), paths)
		if err == nil && hasChanges {
			return &exitError{code: exitDifferences}
		}
		return err
	})
	return cmd
}

// isBatch reports whether a comparison with a revision covers many entries.
func (c *diffOptions) isBatch(paths []string) bool {
	return c.nameOnly || len(paths) > 1 || c.batchFlags.isBatch(paths)
}

func (c *diffOptions) validateArgs(paths []string, hasRevision bool) error {
	switch {
	case slices.Contains(paths, ""), !hasRevision && len(paths) != 2:
		return errors.New("diff takes two paths, or --rev and any number of paths")
	case !hasRevision && (c.nameOnly || c.batchFlags.isBatch(paths)):
		return errors.New("multiple entries can be compared only with a revision: pass --rev")
	case c.nameOnly && !slices.Contains([]string{"", "text", "json"}, c.format):
		return errors.New("--name-only supports only -o text and -o json")
	case hasRevision && c.isBatch(paths) && c.format == "merge-patch":
		return errors.New("a merge patch requires a single entry")
	case hasRevision && c.isBatch(paths):
		return nil
	}
	return c.batchFlags.validateArgs(paths)
}

// diffSingle compares two paths, or one with a revision, and reports whether they differ.
func (c *diffOptions) diffSingle(ctx context.Context, paths []string) (bool, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var d *yisp.Differences
	var err error
	title := c.formatTitle(paths)
	if len(paths) == 1 {
		d, err = yisp.DiffRevision(ctx, c.Options, c.revision, paths[0])
	} else {
		d, err = yisp.Diff(ctx, c.Options, paths[0], paths[1])
		title = paths[0] + " → " + paths[1]
	}
	if err != nil {
		return false, err
	}
	switch c.format {
	case "json":
		err = writeJSON(slices.Concat(d.Changes, convertUnreadFilesToChanges(d.UnreadFiles)))
	case "merge-patch":
		for _, change := range d.Changes {
			if change.File != "" {
				message := change.File + " differs too, which a merge patch cannot express"
				c.addWarning(yisp.Problem{Severity: "warning", Message: message})
			}
		}
		err = writeStdoutUnlessError(d.MergePatch(ctx))
	default:
		err = c.writeReport(d, title)
	}
	return len(d.Changes) > 0, err
}

// diffBatch compares many entries with a revision, and reports whether any differs.
func (c *diffOptions) diffBatch(ctx context.Context, paths []string) (bool, error) {
	review, buildErr := yisp.DiffEach(ctx, c.Options, c.revision, c.batchFlags.newEntries(paths))
	if review == nil {
		return false, buildErr
	}
	var err error
	switch {
	case c.nameOnly:
		err = c.writeNames(review.Changed)
	case c.format == "json":
		err = writeJSON(listJSONEntries(review))
	default:
		err = c.writeReport(review, c.formatTitle(paths))
	}
	return len(review.Changed) > 0, cmp.Or(err, buildErr)
}

// unreadLabel is the state, and the kind of change, that JSON has for changed files that no entry reads.
const unreadLabel = "unread"

// listJSONEntries returns the changed entries, and then an item for each thing that was not compared.
func listJSONEntries(review *yisp.Review) []yisp.ChangedEntry {
	entries := slices.Clone(review.Changed)
	for _, path := range review.FailingEntries {
		entries = append(entries, yisp.ChangedEntry{Path: path, State: "failing", Changes: []yisp.Change{}})
	}
	if unread := convertUnreadFilesToChanges(review.UnreadFiles); unread != nil {
		entries = append(entries, yisp.ChangedEntry{State: unreadLabel, Changes: unread})
	}
	return entries
}

func convertUnreadFilesToChanges(names []string) []yisp.Change {
	var changes []yisp.Change
	for _, name := range names {
		changes = append(changes, yisp.Change{File: name, Kind: unreadLabel})
	}
	return changes
}

func (c *diffOptions) formatTitle(paths []string) string {
	return strings.TrimSpace(fmt.Sprintf("%s since %s", strings.Join(paths, " "), c.revision))
}

// diffReport is changes that can be formatted for a reader.
type diffReport interface {
	Text(color bool) string
	Markdown() string
	HTML(title string) ([]byte, error)
}

func (c *diffOptions) writeReport(changes diffReport, title string) error {
	switch c.format {
	case "markdown":
		return writeStdout(changes.Markdown())
	case "html":
		return writeStdoutUnlessError(changes.HTML(title))
	}
	return writeStdout(changes.Text(useColor(os.Stdout)))
}

func (c *diffOptions) writeNames(entries []yisp.ChangedEntry) error {
	var names []string
	var lines strings.Builder
	for _, entry := range entries {
		names = append(names, entry.Path)
		lines.WriteString(quoteIfHasControlCharacter(entry.Path) + "\n")
	}
	if c.format == "json" {
		return writeJSON(names)
	}
	return writeStdout(lines.String())
}
