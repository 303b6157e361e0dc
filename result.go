package yisp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"

	"yisp/internal/engine"
	"yisp/internal/format/emit"
	"yisp/value"
)

// Format is an output format.
type Format string

const (
	YAML  Format = "yaml"
	JSON  Format = "json"
	KYAML Format = "kyaml"
)

// FormatOf returns the format for the extension of path.
func FormatOf(path string) Format { return Format(engine.FormatOf(path)) }

// Encoding says how to write a Result. The zero value is YAML.
type Encoding struct {
	Format    Format
	SortKeys  bool
	SourceMap bool // end each scalar's line with "# file:line"
}

// Validate returns an error if e is invalid.
func (e Encoding) Validate() error { return e.toInternal().Validate() }

func (e Encoding) toInternal() engine.Encoding {
	return engine.Encoding{Format: emit.Format(e.Format), SortKeys: e.SortKeys, SourceMap: e.SourceMap}
}

// Result is the documents of a build. It is safe for concurrent use.
type Result struct {
	original *engine.Result
}

func newResult(built *engine.Result) *Result {
	if built == nil {
		return nil
	}
	return &Result{built}
}

// Documents returns the documents as yisp's own values.
func (r *Result) Documents() []value.Value { return slices.Clone(r.original.Docs) }

// Warnings returns the warnings of the build, including those of writes so far.
func (r *Result) Warnings() []Problem { return toPublicProblems(r.original.Warnings()) }

// Files returns the files that the build read, sorted.
func (r *Result) Files() []string { return r.original.Files() }

// Bytes returns the encoded documents.
func (r *Result) Bytes(ctx context.Context, e Encoding) ([]byte, error) {
	out, err := r.original.Encode(ctx, e.toInternal())
	return out.Bytes(), toPublicError(err)
}

// Write writes the documents to w, or nothing if they cannot all be encoded.
func (r *Result) Write(ctx context.Context, w io.Writer, e Encoding) error {
	return toPublicError(r.original.Write(ctx, w, e.toInternal()))
}

// Decode stores the documents in the slice that into points to, as encoding/json does.
// In an interface, a number becomes a json.Number, which keeps every digit.
func (r *Result) Decode(ctx context.Context, into any) error {
	out, err := r.original.EncodeAsArray(ctx)
	if err != nil {
		return toPublicError(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(out.Bytes()))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// WriteFile replaces the file at path atomically, unless the build read it. If e has no Format, the extension decides.
// If depfile is not empty, WriteFile also writes a Make rule there that lists the build's inputs.
func (r *Result) WriteFile(ctx context.Context, path, depfile string, e Encoding) error {
	return toPublicError(r.original.WriteFile(ctx, path, depfile, e.toInternal()))
}

// WriteDir writes each Kubernetes object to NAMESPACE/kind-name.yaml in dir. It removes the stale files that it wrote
// there before, and no others.
func (r *Result) WriteDir(ctx context.Context, dir string, e Encoding) error {
	return toPublicError(r.original.WriteDir(ctx, dir, e.toInternal()))
}
