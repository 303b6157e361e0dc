package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yisp"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH…]",
		Short: "Find errors by static analysis, without evaluating",
		Long: `Check every YAML file under the paths for syntax, unbound names, unknown builtins, wrong
argument counts and missing files. Warnings fail it only with --strict. The default path is ".".`,
		Example: `  yisp check
  yisp check base env -o github`,
	}
	var format string
	addOutputFlag(cmd, &format, "text", "json", "github")
	o := addReadFlags(cmd)
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, paths []string) error {
		problems, err := yisp.Check(cmd.Context(), o.Options, paths...)
		if err != nil {
			return err
		}
		if err := writeProblems(o.Options, problems, format); err != nil {
			return err
		}
		isFailure := func(p yisp.Problem) bool { return o.Strict || !p.IsWarning() }
		if slices.ContainsFunc(problems, isFailure) {
			return &exitError{code: exitFailure}
		}
		return nil
	})
	return cmd
}

// writeProblems writes every problem, without the usual limit on warnings.
func writeProblems(o yisp.Options, problems []yisp.Problem, format string) error {
	switch format {
	case "json":
		return writeJSON(problems)
	case "github":
		return writeStdout(formatAnnotations(o, problems))
	}
	_, err := fmt.Fprint(os.Stderr, renderProblems(problems))
	return err
}

// formatAnnotations returns problems as GitHub Actions workflow commands. GitHub resolves their files from the
// repository root, whichever directory a step runs in.
func formatAnnotations(o yisp.Options, problems []yisp.Problem) string {
	messageEscaper := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, p := range problems {
		text := strings.Join(append([]string{p.Message}, p.Hints...), "\n")
		position := p.InRepository(o)
		location := fmt.Sprintf("file=%s,line=%d,col=%d", propertyEscaper.Replace(position.File), position.Line,
			position.Column)
		fmt.Fprintf(&b, "::%s %s::%s\n", p.Severity, location, messageEscaper.Replace(text))
	}
	return b.String()
}
