package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"yisp"
)

func newTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [PATH…]",
		Short: "Build each NAME.test.yaml and compare it with NAME.expected.yaml",
		Long: `Build each NAME.test.yaml under the paths, and compare it as data with NAME.expected.yaml where
there is one. Finding no test is an error. The default path is ".".`,
		Example: `  yisp test
  yisp test modules --update`,
	}
	update := cmd.Flags().Bool("update", false, "write the expected files from the results")
	o := addBuildFlags(cmd)
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, paths []string) error {
		results, err := yisp.Test(cmd.Context(), o.Options, *update, paths...)
		if err != nil {
			return err
		}
		report, failures := formatTestResults(results)
		if err := writeStdout(report); err != nil {
			return err
		}
		if failures > 0 {
			return &exitError{code: exitFailure}
		}
		return nil
	})
	return cmd
}

// formatTestResults returns a line for each test, its error or differences, and the totals.
func formatTestResults(results []yisp.TestResult) (report string, failures int) {
	var b strings.Builder
	for _, t := range results {
		switch {
		case t.Err != nil:
			fmt.Fprintf(&b, "FAIL %s\n%v\n\n", t.Path, t.Err)
		case t.Diff != nil:
			fmt.Fprintf(&b, "FAIL %s differs from %s\n%s\n", t.Path, t.Expected, t.Diff.Text(useColor(os.Stdout)))
		case t.Updated:
			fmt.Fprintf(&b, "ok   %s (wrote %s)\n", t.Path, t.Expected)
		default:
			fmt.Fprintf(&b, "ok   %s\n", t.Path)
		}
		if t.Failed() {
			failures++
		}
	}
	fmt.Fprintf(&b, "%d passed, %d failed\n", len(results)-failures, failures)
	return b.String(), failures
}
