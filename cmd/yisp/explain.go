package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"yisp"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain PATH {FIELD | -o html}",
		Short: "Show every line that set a field, oldest first",
		Long: `Build PATH and show a field's history: each value, the line that set it, the operation, and
the calls that led there. FIELD is a dotted path or a JSON Pointer, after an optional Kind/name:.
It may contain * and name=app. For a map or a list, each leaf is shown with its last writer.

With -o html and no FIELD, write an HTML report: the output beside its sources, with the
history of each line.`,
		Example: `  yisp explain env/prod Deployment/shop:spec.replicas
  yisp explain env/prod 'Deployment/shop:spec.template.spec.containers.name=app'
  yisp explain . '/resource/aws_instance/*/instance_type' -o json
  yisp explain env/prod -o html > prod.html`,
	}
	var format string
	addOutputFlag(cmd, &format, "text", "json", "html")
	o := addUnvalidatedBuildFlags(cmd)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if format == "html" && len(args) != 1 {
			return errors.New("explain -o html takes a path and no field, because the report covers every field")
		}
		if format != "html" && len(args) != 2 {
			return errors.New("explain takes a path and a field, or a path and -o html")
		}
		return nil
	}
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, args []string) error {
		if format == "html" {
			return writeStdoutUnlessError(yisp.ExplainHTML(cmd.Context(), o.Options, args[0]))
		}
		explanation, err := yisp.Explain(cmd.Context(), o.Options, args[0], args[1])
		switch {
		case err != nil:
			return err
		case format == "json":
			return writeJSON(explanation)
		}
		return writeStdout(explanation.Text(useColor(os.Stdout)))
	})
	return cmd
}
