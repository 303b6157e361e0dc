package yisp

import (
	"context"
	"io"

	"yisp/internal/editor/manual"
	"yisp/internal/engine"
)

// Check runs static analysis on files and on the YAML files under directories, by default ".". It runs no program and
// downloads nothing. The problems include warnings, regardless of Options.Strict. The error is for a failure of the
// analysis itself.
func Check(ctx context.Context, o Options, paths ...string) ([]Problem, error) {
	problems, err := engine.Check(ctx, o.toConfig(), paths)
	return toPublicProblems(problems), toPublicError(err)
}

// TestResult is the result of one test.
type TestResult struct {
	Path     string
	Expected string       // the file that it was compared with, if any
	Err      error        // why it could not be built or compared
	Diff     *Differences // from the expected file to the result; nil if they are the same
	Updated  bool         // the expected file was written
}

// Failed reports whether the test failed.
func (o TestResult) Failed() bool { return o.Err != nil || o.Diff != nil }

// Test builds each NAME.test.yaml under paths, by default ".", and compares it as data with
// NAME.expected.yaml where there is one. With update, it writes the expected files instead.
// Finding no test is an error.
func Test(ctx context.Context, o Options, update bool, paths ...string) ([]TestResult, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	results, err := w.Test(ctx, o.toRunOptions(), update, paths)
	return mapSlice(results, toPublicTestResult), toPublicError(err)
}

func toPublicTestResult(o engine.TestResult) TestResult {
	return TestResult{
		Path:     o.Path,
		Expected: o.Expected,
		Err:      toPublicError(o.Err),
		Diff:     toPublicDifferences(o.Diff),
		Updated:  o.Updated,
	}
}

// LockOptions configures Lock.
type LockOptions struct {
	// Update accepts content that differs from its pin.
	Update bool
	// Exclude lists globs for the entries to skip under a path of the form DIR/....
	Exclude []string
	// Progress, if set, is called for each download, possibly from several goroutines.
	Progress func(url string)
}

// Lock downloads the URLs and git repositories that the build of paths refers to, and pins them in yisp.lock at the
// root. It returns those whose pins are new, and writes nothing if a build fails.
func Lock(ctx context.Context, o Options, l LockOptions, paths ...string) (pinned []string, err error) {
	pinned, err = engine.Lock(ctx, o.toConfig(), o.toRunOptions(), engine.LockOptions(l), paths)
	return pinned, toPublicError(err)
}

// PullResult describes one stored schema file.
type PullResult struct {
	Path            string
	Source          string // such as "Kubernetes v1.34.3"
	TypeCount       int
	UnavailableAPIs []string // the aggregated APIs that did not respond, whose kinds are omitted
}

// PullSchemas reads a cluster's schemas through kubectl, which also gets kubectlFlags, and
// stores them in a file. The default is .yisp/schemas/cluster.jsonl at the root.
func PullSchemas(ctx context.Context, o Options, file string, kubectlFlags ...string) (PullResult, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	pulled, err := w.PullSchemas(ctx, file, kubectlFlags)
	return PullResult(pulled), toPublicError(err)
}

// PullProviders evaluates path, reads the schemas of its providers through tofu or terraform, and stores each in
// .yisp/schemas at the root.
func PullProviders(ctx context.Context, o Options, path string) ([]PullResult, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	pulled, err := w.PullProviders(ctx, o.toRunOptions(), path)
	return mapSlice(pulled, func(p engine.PullResult) PullResult { return PullResult(p) }), toPublicError(err)
}

// ServeEditor serves the Language Server Protocol until the client exits or ctx ends. Regardless of o, it reads the
// disk, runs no program and downloads nothing.
func ServeEditor(ctx context.Context, o Options, in io.Reader, out io.Writer) error {
	return engine.ServeEditor(ctx, o.toConfig(), o.toRunOptions(), in, out)
}

// ReferenceEntry documents a form or a builtin.
type ReferenceEntry struct {
	Group     string
	Name      string
	Aliases   []string
	Signature string
	Doc       string
	Example   string // a program
	Result    string // the result of Example, as YAML
}

// Summary returns the first sentence of the documentation.
func (e ReferenceEntry) Summary() string { return manual.Entry(e).Summary() }

// Text writes the entry for a terminal.
func (e ReferenceEntry) Text() string { return manual.Entry(e).Text() }

// Markdown writes the entry for a page or an editor.
func (e ReferenceEntry) Markdown() string { return manual.Entry(e).Markdown() }

func toPublicReferenceEntry(e manual.Entry) ReferenceEntry { return ReferenceEntry(e) }

// Reference lists the forms and the builtins, by group.
func Reference() []ReferenceEntry { return mapSlice(manual.ListEntries(), toPublicReferenceEntry) }

// Lookup returns the entry with a name or an alias, or those of a namespace such as "maps".
func Lookup(name string) ([]ReferenceEntry, error) {
	entries, err := manual.Lookup(manual.ListEntries(), name)
	return mapSlice(entries, toPublicReferenceEntry), toPublicError(err)
}

// ReferencePage returns the whole reference as Markdown.
func ReferencePage() string { return manual.FormatReference(manual.ListEntries()) }
