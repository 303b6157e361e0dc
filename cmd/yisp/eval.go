package main

import (
	"os"

	"github.com/spf13/cobra"

	"yisp"
)

func newEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval EXPRESSION",
		Short: "Evaluate one expression",
		Example: `  yisp eval '!add [1, 2]'
  yisp eval '!yisp [lists.iota, 3]' -o json
  yisp eval '!ref env/prod#resource'`,
		Args: cobra.ExactArgs(1),
	}
	encoding := addEncodingFlags(cmd)
	o := addUnvalidatedBuildFlags(cmd)
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, args []string) error {
		result, err := yisp.Eval(cmd.Context(), o.Options, args[0])
		if err != nil {
			return err
		}
		return result.Write(cmd.Context(), os.Stdout, *encoding)
	})
	return cmd
}
