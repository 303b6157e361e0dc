// Package yisp evaluates Lisp embedded in YAML, and writes YAML, JSON or KYAML.
//
// [Build] is the main function; [Explain], [Diff], [Check] and [Test] are built on it. Calls share no state, so any
// number may run concurrently. An error in the files is returned as an [*Error].
//
// This package and yisp/value are stable. The module's other packages may change in any release.
package yisp

import (
	"context"

	"yisp/internal/engine"
)

// Build evaluates files and directories, by default ".", and validates their documents as their backend would.
func Build(ctx context.Context, o Options, paths ...string) (*Result, error) {
	return runInWorkspace(ctx, o, func(w *engine.Workspace) (*engine.Result, error) {
		return w.Build(ctx, o.toRunOptions(), paths)
	})
}

// Eval evaluates the source text program. If it has no documents, the result is null.
func Eval(ctx context.Context, o Options, program string) (*Result, error) {
	return runInWorkspace(ctx, o, func(w *engine.Workspace) (*engine.Result, error) {
		return w.Eval(ctx, o.toRunOptions(), program)
	})
}

// KRM runs as a Kustomize function. It reads a ResourceList from o.Stdin, evaluates the program in its functionConfig
// with the stream *items, and returns the new ResourceList.
func KRM(ctx context.Context, o Options) (*Result, error) {
	return runInWorkspace(ctx, o, func(w *engine.Workspace) (*engine.Result, error) {
		return w.KRM(ctx, o.toRunOptions())
	})
}

// Watch builds paths, and rebuilds whenever an input changes, until ctx ends. It calls onResult after every build,
// failed or not.
func Watch(ctx context.Context, o Options, paths []string, onResult func(*Result, error)) error {
	err := engine.Watch(ctx, o.toConfig(), o.toRunOptions(), paths, func(built *engine.Result, err error) {
		onResult(newResult(built), toPublicError(err))
	})
	return toPublicError(err)
}

// runInWorkspace runs command in a new workspace.
func runInWorkspace(
	ctx context.Context, o Options, command func(*engine.Workspace) (*engine.Result, error),
) (*Result, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	built, err := command(w)
	return newResult(built), toPublicError(err)
}
