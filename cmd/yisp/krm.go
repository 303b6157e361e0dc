package main

import (
	"os"

	"github.com/spf13/cobra"

	"yisp"
)

func newKRMCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "krm",
		Short: "Run as a Kustomize function",
		Long: `Read a ResourceList on standard input and write a new one. The functionConfig specifies a program
in spec.yisp, or a path in spec.target. The program reads the stream *items, and its documents replace them.`,
		Example: "  kustomize build --enable-alpha-plugins --enable-exec .",
		Args:    cobra.NoArgs,
	}
	o := addBuildFlags(cmd)
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, _ []string) error {
		result, err := yisp.KRM(cmd.Context(), o.Options)
		if err != nil {
			return err
		}
		return result.Write(cmd.Context(), os.Stdout, yisp.Encoding{})
	})
	return cmd
}
