package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"yisp"
)

func newDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doc [NAME]",
		Short: "Show the documentation of forms and builtins",
		Example: `  yisp doc
  yisp doc maps
  yisp doc maps.patch`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNames,
	}
	markdown := cmd.Flags().Bool("markdown", false, "write the full reference page")
	cmd.RunE = withExitCode(exitFailure, func(_ *cobra.Command, args []string) error {
		if *markdown {
			return writeStdout(yisp.ReferencePage())
		}
		if len(args) == 0 {
			return writeStdout(formatEntryList(yisp.Reference()))
		}
		entries, err := yisp.Lookup(args[0])
		switch {
		case err != nil:
			return err
		case len(entries) == 1:
			return writeStdout(entries[0].Text())
		}
		return writeStdout(formatEntryList(entries))
	})
	return cmd
}

func completeNames(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, e := range yisp.Reference() {
		names = append(names, e.Name+"\t"+e.Summary())
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// formatEntryList returns a line for each of entries, under the names of their groups.
func formatEntryList(entries []yisp.ReferenceEntry) string {
	var b strings.Builder
	for i, e := range entries {
		if i == 0 || entries[i-1].Group != e.Group {
			fmt.Fprintf(&b, "\n%s\n", e.Group)
		}
		fmt.Fprintf(&b, "  %-20s %s\n", e.Name, e.Summary())
	}
	return strings.TrimPrefix(b.String(), "\n")
}
