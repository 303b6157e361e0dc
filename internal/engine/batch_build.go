package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/engine/output"
	"yisp/internal/format/emit"
	"yisp/loader"
)

// Layout says where the entry points of a batch are written. The public type of that name documents each field.
type Layout struct {
	File     string
	Dir      string
	Encoding Encoding
}

// Validate returns an error if l is invalid.
func (l Layout) Validate() error {
	if l.File != "" && (l.File != filepath.Base(l.File) || !output.IsListablePath(l.File)) {
		return fmt.Errorf("with multiple entries, --out takes a non-hidden file name, not %q", l.File)
	}
	return l.Encoding.Validate()
}

// BatchResult is the result of a batch in which every entry point was built.
type BatchResult struct {
	Entries  []EntryResult
	Warnings []diag.Problem
}

type EntryResult struct {
	Path   string
	Result *Result
}

// BuildEach builds each entry point of s separately. It writes them only if all succeed.
func (w *Workspace) BuildEach(ctx context.Context, o RunOptions, s Selection, l Layout) (*BatchResult, error) {
	return w.newBatch(ctx, o).build(s, l)
}

// WatchEach is BuildEach in a new workspace whenever one of the inputs changes, until ctx ends.
func WatchEach(
	ctx context.Context, c Config, o RunOptions, s Selection, l Layout, onResult func(*BatchResult, error),
) error {
	return watchInputs(ctx, c, o, func(w *Workspace) (map[string]loader.InputKind, error) {
		b := w.newBatch(ctx, o)
		result, err := b.build(s, l)
		if ctx.Err() == nil {
			onResult(result, err)
		}
		inputs := b.discovery.listInputs()
		for _, j := range b.jobs {
			maps.Copy(inputs, j.new.run.listWatchedPaths())
		}
		return inputs, err
	})
}

func (b *batch) build(s Selection, l Layout) (*BatchResult, error) {
	w := b.workspace
	if err := l.Validate(); err != nil {
		return nil, w.redactError(err)
	}
	if !w.isOnDisk() && l.File != "" && l.Dir == "" {
		return nil, w.redactError(errors.New("an entry's output can be written only to a directory on disk"))
	}
	if l.Dir != "" {
		b.discovery.outputDir = w.resolveArgument(l.Dir).path
	}
	if err := b.enqueueSelection(s); err != nil {
		return nil, err
	}
	if len(b.jobs) == 0 {
		return nil, w.redactError(newNoEntriesError(strings.Join(s.Paths, " ")))
	}
	for _, j := range b.jobs {
		j.new.run.options.Out = b.getOutputFile(j, l)
	}
	b.processJobs(s.Progress, func(j *job) error { return j.encode(l) })
	if err := b.reportJobProblems(nil); err != nil {
		return nil, err
	}
	if err := b.write(l); err != nil {
		return nil, b.discovery.redactError(err)
	}
	result := &BatchResult{Warnings: slices.Concat(b.reportedWarnings, b.discovery.listReportedWarnings())}
	for _, j := range b.jobs {
		result.Entries = append(result.Entries, EntryResult{Path: j.id, Result: j.new.getResult()})
	}
	return result, nil
}

// getOutputFile returns the one file that j is written to, or "" if there is none.
func (b *batch) getOutputFile(j *job, l Layout) string {
	switch {
	case l.File == "":
		return ""
	case l.Dir != "":
		return filepath.Join(l.Dir, filepath.FromSlash(j.getOwner().Subdirectory), l.File)
	}
	return filepath.FromSlash(path.Join(b.workspace.relativePath(
		b.workspace.resolveArgument(j.entryPoint.Paths[0]).dir), l.File))
}

func (s *entryPointBuild) getResult() *Result { return &Result{Docs: s.docs, run: s.run} }

// encode sets j.files. It also encodes documents that will not be written, as encoding can fail.
// The backend builds a child entry point by itself, so a child is never written.
func (j *job) encode(l Layout) (err error) {
	if j.new.err != nil || j.entryPoint.Parent != nil {
		return j.new.err
	}
	result, ctx := j.new.getResult(), j.new.run.ctx
	if l.File == "" && l.Dir != "" {
		j.files, err = result.encodeResourceFiles(ctx, l.Encoding)
		return err
	}
	e := l.Encoding
	e.Format = cmp.Or(e.Format, FormatOf(l.File))
	text, err := result.Encode(ctx, e)
	if l.File != "" {
		j.files = map[string]emit.Output{l.File: text}
	}
	return err
}

func (b *batch) write(l Layout) error {
	if l.File == "" && l.Dir == "" {
		return nil
	}
	u := output.Update{
		Dir: l.Dir, Files: map[string]output.File{}, FileName: l.File, Sources: b.discovery,
	}
	writers := map[string]*job{}
	for _, j := range b.jobs {
		if j.entryPoint.Parent != nil {
			continue
		}
		owner := j.getOwner()
		u.Owners = append(u.Owners, owner)
		for name, content := range j.files {
			target := path.Join(owner.Subdirectory, name)
			if l.Dir == "" {
				target = j.new.run.options.Out
			}
			if first := writers[target]; first != nil {
				return fmt.Errorf("the entries %s and %s would both be written to %s", first.id, j.id, target)
			}
			writers[target] = j
			u.Files[target] = output.File{Owner: owner, Content: content}
		}
	}
	to := b.workspace.newWriter(b.listInputs(), b.discovery.warnImmediately)
	if l.Dir == "" {
		return to.WriteFiles(u.Files)
	}
	return to.WriteDirectory(b.ctx, u)
}
