// Package program runs other programs, without a shell.
package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"yisp/internal/diag"
	"yisp/internal/limit"
)

// StartCost is the number of steps that starting a program costs.
const StartCost = 1000

const (
	// maxStderr is how much of a program's standard error goes into a message.
	maxStderr = 64 << 10
	// pipeDelay is how long to wait, after a program exits, for a child process that keeps the pipes open.
	pipeDelay = 500 * time.Millisecond
)

// Command is a program to run.
type Command struct {
	Name    string
	Args    []string
	Dir     string
	Stdin   []byte
	Env     []string // added to the environment
	Unset   []string // the names of variables to remove from the environment
	MaxSize int64    // of its output; zero for the default
}

// Run returns the program's standard output. If it fails, the error includes its standard error.
func (c Command) Run(ctx context.Context) ([]byte, error) {
	c.MaxSize = cmp.Or(c.MaxSize, limit.DefaultSize)
	runCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout := &cappedWriter{remaining: c.MaxSize}
	stdout.onFull = func() { stop(limit.NewSizeError("the output of "+c.Name, c.MaxSize)) }

	cmd, stderr := c.newCmd(runCtx)
	cmd.Stdin = bytes.NewReader(c.Stdin)
	cmd.Stdout = stdout
	err := cmd.Run()
	if err := c.wrapExitError(runCtx, err, stderr); err != nil {
		return nil, err
	}
	return stdout.data, nil
}

// RunText is Run for a program whose output must be text.
func (c Command) RunText(ctx context.Context) (string, error) {
	output, err := c.Run(ctx)
	if err != nil {
		return "", err
	}
	if !utf8.Valid(output) {
		return "", fmt.Errorf("the output of %s is not UTF-8 text", c.Name)
	}
	return string(output), nil
}

// Process is a running program that answers requests.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.Reader
	wait   func() error
}

// Start starts the program, which must be closed. It does not use c.Stdin or c.MaxSize.
func (c Command) Start(ctx context.Context) (*Process, error) {
	cmd, stderr := c.newCmd(ctx)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, c.wrapExitError(ctx, err, stderr)
	}
	wait := func() error { return c.wrapExitError(ctx, cmd.Wait(), stderr) }
	return &Process{Stdin: stdin, Stdout: stdout, wait: wait}, nil
}

// Close closes the program's input and waits for it. If it failed, the error includes its standard error.
func (p *Process) Close() error {
	p.Stdin.Close()
	_, _ = io.Copy(io.Discard, p.Stdout) // a program cannot exit while its output is unread
	return p.wait()
}

// newCmd returns the command, and the writer that will get its standard error.
func (c Command) newCmd(ctx context.Context) (*exec.Cmd, *cappedWriter) {
	stderr := &cappedWriter{remaining: maxStderr}
	cmd := exec.CommandContext(ctx, c.Name, c.Args...)
	cmd.Dir = c.Dir
	cmd.Stderr = stderr
	inherited := slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(c.Unset, name)
	})
	cmd.Env = slices.Concat(inherited, c.Env)
	cmd.WaitDelay = pipeDelay
	killProcessGroupOnCancel(cmd)
	return cmd, stderr
}

// wrapExitError converts the result of running the program to a user-facing error. It returns nil on success.
func (c Command) wrapExitError(ctx context.Context, err error, stderr *cappedWriter) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, os.ErrNotExist):
		return diag.Errorf(0, "the program %s was not found", c.Name).Hint("install it, and put it on the PATH")
	case err != nil:
		return &RunError{Name: c.Name, Cause: err, Stderr: strings.TrimRight(string(stderr.data), " \n")}
	}
	return nil
}

// RunError is the error of a program that could not start, or that exited with a failure.
type RunError struct {
	Name   string
	Cause  error
	Stderr string
}

func (f *RunError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s failed: %v\n%s", f.Name, f.Cause, f.Stderr), "\n")
}

func (f *RunError) Unwrap() error { return f.Cause }

// cappedWriter keeps the start of what is written to it, and drops the rest.
type cappedWriter struct {
	data      []byte
	remaining int64
	onFull    func() // if set, is called when something is dropped
}

func (w *cappedWriter) Write(p []byte) (int, error) {
	kept := min(int64(len(p)), w.remaining)
	w.data = append(w.data, p[:kept]...)
	w.remaining -= kept
	if kept < int64(len(p)) && w.onFull != nil {
		w.onFull()
	}
	return len(p), nil
}
