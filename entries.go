package yisp

import (
	"context"

	"yisp/internal/engine"
)

// Entries selects many entries, each of which is built separately.
type Entries struct {
	// Paths are files and directories. "DIR/..." matches every entry at or below DIR. The default is ".".
	Paths []string
	// Exclude lists globs, in the syntax of .gitignore, for entries to skip.
	Exclude []string
	// Progress, if set, is called after each entry, by one goroutine at a time.
	Progress func(done, total int)
}

// IsTree reports whether path has the form DIR/..., which matches many entries.
func IsTree(path string) bool { return engine.IsTree(path) }

// Layout says where many entries are written. With neither File nor Dir, they are only built and validated.
type Layout struct {
	// File is the name of the one file that each entry is written to, in the entry's own directory unless Dir is set.
	File string
	// Dir gets a subdirectory for each entry, at the entry's path. Without File, that contains what Result.WriteDir
	// writes.
	Dir      string
	Encoding Encoding
}

// Validate returns an error if l is invalid.
func (l Layout) Validate() error { return l.toInternal().Validate() }

func (l Layout) toInternal() engine.Layout {
	return engine.Layout{File: l.File, Dir: l.Dir, Encoding: l.Encoding.toInternal()}
}

// BatchResult is the result of building many entries, all successfully.
type BatchResult struct {
	Entries []EntryResult
	// Warnings are those of every entry. One that several entries have appears once.
	Warnings []Problem
}

// EntryResult is the result of one of many entries.
type EntryResult struct {
	Path string
	*Result
}

// Unvalidated counts the resources that were not validated because they have no schema. The keys are types, such as
// "example.com/v1 Widget", "aws_vpc" and "data.aws_ami".
func (r *Result) Unvalidated() map[string]int { return r.original.Unvalidated() }

// BuildEach builds entries on all cores, and reads each file once for all of them. If any fails, the error
// has the problems of all that do, and nothing is written.
func BuildEach(ctx context.Context, o Options, selection Entries, layout Layout) (*BatchResult, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	built, err := w.BuildEach(ctx, o.toRunOptions(), engine.Selection(selection), layout.toInternal())
	return toPublicBatchResult(built), toPublicError(err)
}

// WatchEach repeats BuildEach whenever an input changes or an entry is added or removed, until ctx ends.
func WatchEach(
	ctx context.Context, o Options, selection Entries, layout Layout, onResult func(*BatchResult, error),
) error {
	callback := func(built *engine.BatchResult, err error) { onResult(toPublicBatchResult(built), toPublicError(err)) }
	return toPublicError(engine.WatchEach(ctx, o.toConfig(), o.toRunOptions(), engine.Selection(selection),
		layout.toInternal(), callback))
}

func toPublicBatchResult(built *engine.BatchResult) *BatchResult {
	if built == nil {
		return nil
	}
	entry := func(e engine.EntryResult) EntryResult { return EntryResult{Path: e.Path, Result: newResult(e.Result)} }
	return &BatchResult{Entries: mapSlice(built.Entries, entry), Warnings: toPublicProblems(built.Warnings)}
}
