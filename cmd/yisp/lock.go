package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"yisp"
)

func newLockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock [PATH…]",
		Short: "Download the URLs and git sources that a build uses, and pin them in yisp.lock",
		Example: `  yisp lock ./...
  yisp lock --update`,
	}
	var l yisp.LockOptions
	f := cmd.Flags()
	f.BoolVar(&l.Update, "update", false, "accept content that has changed, and move each git ref to its newest commit")
	addExcludeFlag(cmd, &l.Exclude)
	o := addUnvalidatedBuildFlags(cmd)
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, paths []string) error {
		if isTerminal(os.Stderr) {
			l.Progress = func(url string) { fmt.Fprintf(os.Stderr, "downloading %s\n", url) }
		}
		pinned, err := yisp.Lock(cmd.Context(), o.Options, l, paths...)
		switch {
		case err != nil:
			return err
		case len(pinned) == 0:
			return writeStdout("nothing new to pin\n")
		}
		return writeStdout("pinned " + strings.Join(pinned, "\npinned ") + "\n")
	})
	return cmd
}
