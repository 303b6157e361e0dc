package main

import (
	"os"

	"github.com/spf13/cobra"

	"yisp"
)

func newLSPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server (LSP)",
		Long: `Run the language server over standard input and output: diagnostics, go to definition, hover,
completion and symbols. It builds when a file is saved, but runs no program and downloads nothing.`,
		Example: `  yisp lsp
  yisp lsp -f values/dev.yaml --keep-tags Ref,Sub`,
		Args: cobra.NoArgs,
	}
	// The server accepts the flags of build that apply in an editor.
	build := new(cobra.Command)
	o := addBuildFlags(build)
	for _, name := range []string{
		"root", "keep-tags", "max-size", "max-steps", "values", "set", "set-string",
		"schemas", "require-schemas", "disable-type-check",
	} {
		cmd.Flags().AddFlag(build.Flags().Lookup(name))
	}
	cmd.Flags().Bool("stdio", true, "ignored; accepted because some editors pass it")
	cmd.Flags().String("clientProcessId", "", "ignored; accepted because some editors pass it")
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, _ []string) error {
		return yisp.ServeEditor(cmd.Context(), o.Options, os.Stdin, os.Stdout)
	})
	return cmd
}
