package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"yisp/internal/engine/watch"
	"yisp/internal/vfs"
	"yisp/loader"
	"yisp/value"
)

// Build evaluates paths as one entry point, and validates its documents.
func (w *Workspace) Build(ctx context.Context, o RunOptions, paths []string) (*Result, error) {
	r := w.newRun(ctx, o)
	return r.newResult(r.evaluateAndValidate(paths))
}

// evaluateStandalone is evaluate for a command with a single run, which must therefore read every --set.
func (r *run) evaluateStandalone(entryPoint *EntryPoint) ([]value.Value, error) {
	docs, err := r.evaluate(entryPoint)
	if err != nil {
		return nil, err
	}
	return docs, r.rejectUnreadSettings()
}

func (r *run) evaluateAndValidate(paths []string) ([]value.Value, error) {
	docs, err := r.evaluateStandalone(newEntryPoint(paths...))
	if err != nil {
		return nil, err
	}
	return docs, r.validate(docs)
}

// Eval evaluates the source text program. If it has no documents, the result is null.
func (w *Workspace) Eval(ctx context.Context, o RunOptions, program string) (*Result, error) {
	o.SkipValidation = true // The result is for inspection, and need not be applicable.
	r := w.newRun(ctx, o)
	return r.newResult(r.evaluateExpression(program))
}

func (r *run) evaluateExpression(program string) ([]value.Value, error) {
	state, err := r.startEvaluation(r.workspace.dir)
	if err != nil {
		return nil, err
	}
	docs, err := r.evaluateText(state, strings.NewReader(program), "<expression>")
	if err != nil {
		return nil, err
	}
	if len(docs) == 0 {
		docs = []value.Value{value.NewNull()}
	}
	return docs, r.rejectUnreadSettings()
}

// Watch builds paths in a new workspace whenever one of their inputs changes, until ctx ends.
func Watch(ctx context.Context, c Config, o RunOptions, paths []string, onResult func(*Result, error)) error {
	if slices.Contains(paths, "-") {
		return errNotWatchable
	}
	return watchInputs(ctx, c, o, func(w *Workspace) (map[string]loader.InputKind, error) {
		r := w.newRun(ctx, o)
		result, err := r.newResult(r.evaluateAndValidate(paths))
		if ctx.Err() == nil {
			onResult(result, err)
		}
		return r.listWatchedPaths(), err
	})
}

var errNotWatchable = errors.New("only files on disk can be watched")

// watchInputs calls build with a new workspace whenever one of the inputs that it returns changes.
func watchInputs(
	ctx context.Context, c Config, o RunOptions, build func(*Workspace) (map[string]loader.InputKind, error),
) error {
	if c.FS != nil || slices.Contains(o.Values, ValuesFile("-")) {
		return errNotWatchable
	}
	inputs := map[string]loader.InputKind{}
	watch.Run(ctx, func(disk vfs.FS) map[string]loader.InputKind {
		v := c.defaultView()
		v.files = disk
		w := openView(ctx, c, v)
		defer w.Close()
		visited, err := build(w)
		// A failed build stopped early, so the fix may be in a file that it did not read.
		if err == nil {
			clear(inputs)
		}
		maps.Copy(inputs, visited)
		return maps.Clone(inputs)
	})
	return nil
}
