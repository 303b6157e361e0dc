package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yisp"
)

// options is the flags of a command that reads a project.
type options struct {
	yisp.Options
	warnings []yisp.Problem
}

// wrapAction is withExitCode for an action that reads a project. It also prints the action's warnings.
func (o *options) wrapAction(exitCode int, run action) action {
	wrapped := withExitCode(exitCode, run)
	return func(cmd *cobra.Command, args []string) error {
		if err := rejectAllowCmdWithoutEquals(os.Args); err != nil {
			return err
		}
		// The flag parser does not check this, as its message would quote the value, which may be a password.
		for _, s := range o.Values {
			if err := s.Validate(); err != nil {
				return err
			}
		}
		if tuner, ok := cmd.Context().Value(gcTunerKey{}).(*gcTuner); ok {
			o.OnRead = tuner.onRead
			tuner.isUnlimited.Store(o.MaxSteps != 0 || o.MaxSize != 0)
		}
		err := wrapped(cmd, args)
		var exit *exitError
		hadWarnings := len(o.warnings) > 0
		o.flushWarnings()
		if hadWarnings && errors.As(err, &exit) && exit.err != nil {
			fmt.Fprintln(os.Stderr) // A blank line separates the warnings from the errors.
		}
		return err
	}
}

// addReadFlags adds the flags of every command that reads a project.
func addReadFlags(cmd *cobra.Command) *options {
	o := &options{Options: yisp.Options{Stdin: os.Stdin, Log: os.Stderr}}
	o.OnWarning = o.addWarning
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&o.Root, "root", "", "read nothing outside this `directory` (default: the repository)")
	f.Var(listFlag{target: &o.KeepTags, isCommaSeparated: true}, "keep-tags",
		"pass other tools' `tags` through, such as Ref,Sub")
	f.BoolVar(&o.Strict, "strict", false, "fail on warnings")
	f.BoolVar(&o.ShowSecrets, "show-secrets", false, "show secrets in messages")
	f.Var(limitFlag{&o.MaxSize, "size"}, "max-size",
		"maximum size of a file, string or output, such as 1GiB (default 256MiB)")
	return o
}

// addBuildFlags adds the flags of every command that evaluates.
func addBuildFlags(cmd *cobra.Command) *options {
	o := addReadFlags(cmd)
	f := cmd.Flags()
	f.Var(limitFlag{&o.MaxSteps, "count"}, "max-steps",
		"maximum number of evaluation steps in a build (default 100000000)")
	f.VarP(settingFlag{&o.Values, yisp.ValuesFile, "file"}, "values", "f", "merge a file into *values")
	f.Var(settingFlag{&o.Values, yisp.Set, "key=value"}, "set", "set a field of *values to a YAML scalar")
	f.Var(settingFlag{&o.Values, yisp.SetString, "key=value"}, "set-string", "set a field of *values to a string")
	f.Var(listFlag{target: &o.AllowCommands, isCommaSeparated: true}, "allow-cmd",
		"let the build run `programs`, as in --allow-cmd=helm,go; without a value, any program")
	f.Lookup("allow-cmd").NoOptDefVal = yisp.AnyCommand
	f.Var(listFlag{target: &o.Schemas}, "schemas",
		"`path` of a file or directory of CRDs, OpenAPI documents or provider schemas")
	f.BoolVar(&o.AllowEmpty, "allow-empty", false, "accept a build with no documents, or only empty ones")
	f.BoolVar(&o.RequireSchemas, "require-schemas", false, "reject objects and resources that have no schema")
	f.BoolVar(&o.DisableTypeCheck, "disable-type-check", false, "do not validate the output")
	f.BoolVar(&o.DisableTypeCheck, "allow-untyped-manifest", false, "alias for --disable-type-check")
	f.BoolVar(&o.ShowTrace, "show-trace", false, "print each call and its result on standard error")
	return o
}

// addUnvalidatedBuildFlags is addBuildFlags for a command that does not validate. The validation flags are hidden but
// accepted, so that one set of flags works for every command, except --require-schemas.
func addUnvalidatedBuildFlags(cmd *cobra.Command) *options {
	o := addBuildFlags(cmd)
	for _, name := range []string{"allow-empty", "require-schemas", "disable-type-check", "allow-untyped-manifest"} {
		cmd.Flag(name).Hidden = true
	}
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if o.RequireSchemas {
			return fmt.Errorf("%s disables validation, so it cannot be combined with --require-schemas", cmd.Name())
		}
		return nil
	}
	return o
}

// rejectAllowCmdWithoutEquals rejects `--allow-cmd helm`, which would allow every program and treat helm as a path. It
// reads the raw args, because parsed flags have no order.
func rejectAllowCmdWithoutEquals(args []string) error {
	index := slices.Index(args, "--allow-cmd")
	if index < 0 || index == len(args)-1 {
		return nil
	}
	next := args[index+1]
	program, _, _ := strings.Cut(next, ",")
	if _, err := exec.LookPath(program); err == nil && !strings.Contains(program, "/") {
		return fmt.Errorf("write --allow-cmd=%s to allow that program, or ./%[1]s if it is a path", next)
	}
	return nil
}

func addEncodingFlags(cmd *cobra.Command) *yisp.Encoding {
	e := new(yisp.Encoding)
	addOutputFlag(cmd, (*string)(&e.Format), "yaml", "json", "kyaml")
	cmd.Flags().BoolVar(&e.SortKeys, "sort-keys", false, "sort the keys of maps")
	return e
}

// addOutputFlag adds -o, whose first choice is the default.
func addOutputFlag(cmd *cobra.Command, target *string, choices ...string) {
	usage := "one of " + strings.Join(choices, ", ") + " (default " + choices[0] + ")"
	cmd.Flags().VarP(choiceFlag{target, choices}, "output", "o", usage)
	complete := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", complete))
}
