package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"yisp"
)

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [PATH…]",
		Short: "Evaluate files and write their documents",
		Long: `Evaluate files, directories (their index file) or "-" for standard input, and write the documents.
Nothing is written unless the whole build succeeds. The default path is ".".

DIR/... expands to every entry at or below DIR. Those, and with --each the given paths, are built
separately. Without --out or --out-dir they are only validated.`,
		Example: `  yisp build env/prod
  yisp build . -o json --set replicas=3
  yisp build . --out rendered.tf.json
  yisp build env/prod --out-dir rendered --watch
  yisp build env/... --out rendered.tf.json`,
	}
	var watch bool
	to := outputOptions{encoding: addEncodingFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&to.file, "out", "", "replace this `file` atomically; its extension selects the format")
	f.StringVar(&to.dir, "out-dir", "", "write each Kubernetes object to NAMESPACE/kind-name.yaml in this `directory`")
	f.StringVar(&to.depfile, "depfile", "", "write a Make rule for --out to this `file`")
	f.BoolVar(&watch, "watch", false, "rebuild whenever an input changes")
	f.BoolVar(&to.encoding.SourceMap, "enable-sourcemap", false, "end each scalar's line with # file:line")
	batchFlags := addSelectionFlags(cmd)
	o := addBuildFlags(cmd)
	cmd.PreRunE = func(_ *cobra.Command, paths []string) error {
		switch {
		case f.Changed("out") && to.file == "", f.Changed("out-dir") && to.dir == "":
			return errors.New("--out and --out-dir need a path")
		case batchFlags.isBatch(paths) && to.depfile != "":
			return errors.New("--depfile requires a single entry")
		case batchFlags.isBatch(paths):
			return to.layout().Validate()
		case to.file != "" && to.dir != "":
			return errors.New("--out and --out-dir can be combined only for multiple entries: pass DIR/... or --each")
		case to.depfile != "" && to.file == "":
			return errors.New("--depfile needs --out, the target of its rule")
		}
		return cmp.Or(batchFlags.validateArgs(paths), to.encoding.Validate())
	}
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, paths []string) error {
		if batchFlags.isBatch(paths) {
			return buildEach(cmd.Context(), o, batchFlags.newEntries(paths), to.layout(), watch)
		}
		o.Out = to.file
		if watch {
			return watchBuilds(cmd.Context(), o, paths, to)
		}
		result, err := yisp.Build(cmd.Context(), o.Options, paths...)
		if err != nil {
			return err
		}
		return to.write(cmd.Context(), o, result)
	})
	return cmd
}

// outputOptions is a file, a directory, or else standard output.
type outputOptions struct {
	file, dir, depfile string
	encoding           *yisp.Encoding
}

func (d outputOptions) layout() yisp.Layout {
	return yisp.Layout{File: d.file, Dir: d.dir, Encoding: *d.encoding}
}

// write writes result, and then reports the resources that were not validated.
func (d outputOptions) write(ctx context.Context, o *options, result *yisp.Result) (err error) {
	switch {
	case d.file != "":
		err = result.WriteFile(ctx, d.file, d.depfile, *d.encoding)
	case d.dir != "":
		err = result.WriteDir(ctx, d.dir, *d.encoding)
	default:
		err = result.Write(ctx, os.Stdout, *d.encoding)
	}
	if counts := result.Unvalidated(); err == nil && len(counts) > 0 {
		o.flushWarnings()
		fmt.Fprint(os.Stderr, formatUnvalidatedNote(counts))
	}
	return err
}

// watchBuilds writes each new build, and continues after a failure.
func watchBuilds(ctx context.Context, o *options, paths []string, to outputOptions) error {
	return yisp.Watch(ctx, o.Options, paths, func(result *yisp.Result, err error) {
		if err == nil {
			err = to.write(ctx, o, result)
		}
		o.printWatchStatus(err)
	})
}

func (o *options) printWatchStatus(err error) {
	o.flushWarnings()
	if err != nil {
		printError(err)
		fmt.Fprintln(os.Stderr, "failed; watching for changes")
		return
	}
	fmt.Fprintln(os.Stderr, "built; watching for changes")
}
