// Naming memory mappings and watching the CPU count are for servers, and slow every start.
//go:debug decoratemappings=0
//go:debug updatemaxprocs=0

// Command yisp evaluates Lisp embedded in YAML, and writes YAML, JSON or KYAML.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitFailure     = 1
	exitDifferences = 1 // for diff
	exitUsage       = 2
	exitDiffError   = 2 // for diff
	exitInterrupted = 130
)

func main() { os.Exit(run()) }

func run() int {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	stopOnSignal(cancel)
	tuner := newGCTuner(cancel)

	cmd, err := newRootCommand().ExecuteContextC(context.WithValue(ctx, gcTunerKey{}, tuner))
	var exit *exitError
	switch {
	case err == nil:
		return 0
	case errors.Is(context.Cause(ctx), context.Canceled):
		fmt.Fprintln(os.Stderr, "error: interrupted")
		return exitInterrupted
	case errors.As(err, &exit):
		printError(exit.err)
		return exit.code
	}
	fmt.Fprintf(os.Stderr, "error: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
	return exitUsage
}

// stopOnSignal cancels the command on Ctrl-C or SIGTERM. A command that is blocked in a read does not notice that, so
// the process exits after a grace period in any case.
func stopOnSignal(cancel context.CancelCauseFunc) {
	const gracePeriod = 700 * time.Millisecond
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel(nil)
		time.Sleep(gracePeriod)
		os.Exit(exitInterrupted)
	}()
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "yisp",
		Short: "Evaluate Lisp embedded in YAML, and write YAML, JSON or KYAML",
		Example: `  yisp build env/prod | kubectl apply -f -
  yisp build . --out rendered.tf.json
  yisp explain env/prod Deployment/shop:spec.replicas
  yisp diff --rev main env/prod`,
		Version:       getVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newBuildCommand(),
		newExplainCommand(),
		newDiffCommand(),
		newTestCommand(),
		newEvalCommand(),
		newCheckCommand(),
		newLSPCommand(),
		newLockCommand(),
		newDocCommand(),
		newKRMCommand(),
		newArgoCDCommand(),
		newSchemasCommand(),
		newPullCommand("cache-kube-schemas"),
		newVersionCommand(),
	)
	return root
}

// exitError ends the process with an exit code. Any other error is a usage error.
type exitError struct {
	code int
	err  error // nil if there is nothing more to print
}

func (e *exitError) Error() string { return fmt.Sprintf("exit code %d", e.code) }

// action is what a command does once its flags are parsed.
type action = func(cmd *cobra.Command, args []string) error

// withExitCode returns an action whose errors end the process with exitCode.
func withExitCode(exitCode int, run action) action {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		var exit *exitError
		if err == nil || errors.As(err, &exit) {
			return err
		}
		return &exitError{exitCode, err}
	}
}
