// Package eval compiles YAML nodes to a tree of expressions, and walks that tree.
//
// The resolve*.go files build the tree: names become slots, and data with no code in it becomes a constant. The tree is
// immutable, so threads can share it through a Cache. All mutable state is in a Thread.
package eval

import (
	"context"

	"yisp/internal/concat"
	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// Loader finds and reads files. A name is a result of Locate or Glob; dir is a File's Dir.
type Loader interface {
	// Locate returns the name of the file at path. With allowDir, a directory resolves to its index file.
	Locate(dir, path string, index bool) (name string, err error)
	// IsDir reports whether name refers to a source directory, for a SourceLoader.
	IsDir(name string) bool
	// HasMatchingFile reports whether the source directory dir has a file that matches one of patterns.
	HasMatchingFile(dir string, patterns []string) bool
	// DisplayName returns name as it appears in messages.
	DisplayName(name string) string
	// Exists reports whether path, relative to dir, exists.
	Exists(dir, path string) (bool, error)
	// ExistsUntracked is Exists for disambiguating a path. It records no dependency.
	ExistsUntracked(dir, path string) bool
	// Glob returns the sorted matches of pattern.
	Glob(dir, pattern string) ([]Match, error)
	// CopyTree returns a temporary copy of a file or directory, for an external program to read.
	CopyTree(dir, path string) (string, error)
	// WorkingDir returns the directory on disk in which to run a program for a file.
	WorkingDir(dir string) (string, error)
	// ReadSource and ReadFile read a file, as text or as bytes. They are safe for concurrent use.
	ReadSource(name string) (*diag.File, error)
	ReadFile(name string) ([]byte, error)
	// RecordDependency records that the build uses a file that a Cache already had. It is safe for concurrent use.
	RecordDependency(name string)
}

// Match is one result of Glob. It is an alias, so that a Loader need not import this package.
type Match = struct {
	Name  string // the name to pass to the loader
	Path  string // with the same prefix as the pattern
	IsDir bool
}

// Config contains the dependencies and settings of a Thread.
type Config struct {
	Loader Loader
	// Library returns the same table each time. A build that has no program, such as a kustomization, never calls it.
	// It is nil where text is only data.
	Library func() Table
	Readers format.Table
	// SourceLoaders take precedence over Readers.
	SourceLoaders []SourceLoader
	Cache         *Cache // if set, compiled files are shared with the other threads that use it
	Origins       *provenance.Origins
	Warnings      *diag.Warnings
	// FindDocumentKey, if set, returns the first key that makes a map a document for some backend, or None.
	FindDocumentKey func(m value.Value) value.Value
	// Print, if set, gets each value that is passed to the trace builtin.
	Print            func(TraceEvent)
	Globals          map[string]value.Value // names that every file can read
	KeepTags         []string               // other tools' tags, without the '!'
	MaxSteps         int64
	MaxSize          int64            // of a string, in bytes
	RecordHistory    bool             // record each value's history
	DependenciesOnly bool             // with RecordHistory: only merges, patches, computations and dependency traces
	Trace            func(TraceEvent) // if set, gets each call and its result
	// RecordFieldCallStacks, with RecordHistory, attaches to each value of a map the call stack at the map's creation,
	// so that a block keeps it after being merged into another map.
	RecordFieldCallStacks bool
}

// Builtins returns the builtins that a program may call.
func (c *Config) Builtins() Table {
	if c.Library == nil {
		return nil
	}
	return c.Library()
}

// recordsFullHistory reports whether history also includes reads, arguments and callers.
func (c *Config) recordsFullHistory() bool { return c.RecordHistory && !c.DependenciesOnly }

// Thread evaluates files, each once. It is not safe for concurrent use.
type Thread struct {
	stack []value.Value // the frames of running functions, and the values being collected
	base  int           // where the running function's frame starts
	fn    *closure      // the running function
	Meter limit.Meter
	// hasDeclarations is set once a value has been validated against a type. Until then references skip the types.
	hasDeclarations bool

	callDepth             int  // the calls in progress
	nestingDepth          int  // the sum of their sites' depths
	stackNestingLimit     int  // the nesting at which to switch to a new goroutine
	recordsHistoryOrTrace bool // RecordHistory or Trace is set

	Config
	ctx                   context.Context
	builtins              Table // the result of Library, set on first use
	modules               map[moduleKey]*module
	startedModules        []*module                 // every module, including those that have no file
	runningModules        []*module                 // outermost first
	fileTexts             map[value.Value]*fileText // by the string, without its origin
	joiner                concat.Joiner
	checker               schema.Checker
	indexes               patch.Indexes         // of the lists that segments such as name=app have searched
	callers               *provenance.CallStack // only while recording
	omittedItems          []omittedItem         // of the lists under construction; only while recording full history
	dependencyRecordCount int                   // bounded by maxDependencyRecords
	detailRecordCount     int                   // bounded by maxDetailRecords
}

// NewThread returns a thread that stops when ctx does.
func NewThread(ctx context.Context, c Config) *Thread {
	t := &Thread{
		Config:                c,
		ctx:                   ctx,
		Meter:                 limit.NewMeter(ctx, c.MaxSteps),
		recordsHistoryOrTrace: c.RecordHistory || c.Trace != nil,
		stackNestingLimit:     nestingPerStack,
		modules:               map[moduleKey]*module{},
	}
	if c.DependenciesOnly {
		c.Origins.EventLog.IsEnabled = true
		t.Loader = recordingLoader{Loader: c.Loader, eventLog: &c.Origins.EventLog}
	}
	t.checker = schema.Checker{Origins: c.Origins, Meter: &t.Meter}
	return t
}

// Context returns the context of the build.
func (t *Thread) Context() context.Context { return t.ctx }

// Warn reports a possible error without stopping the build.
func (t *Thread) Warn(warning *diag.Error) {
	if t.Warnings != nil {
		t.Warnings.Add(warning)
	}
}

// Join concatenates strings within the limits.
func (t *Thread) Join(parts []string) (value.Value, error) {
	var size int64
	for _, part := range parts {
		size += int64(len(part))
	}
	if size > t.MaxSize {
		return value.Value{}, limit.NewSizeError("the string", t.MaxSize)
	}
	joined, copied := t.joiner.Join(parts)
	return value.NewString(joined), t.Meter.Charge(int64(len(parts) + copied/value.BytesPerStep))
}

// ReserveString charges a string of size bytes against the limits, before it is allocated.
func (t *Thread) ReserveString(size int64) error {
	if size > t.MaxSize || size < 0 {
		return limit.NewSizeError("the string", t.MaxSize)
	}
	return t.Meter.Charge(size / value.BytesPerStep)
}

// addValueOrigin adds the position of v to err as a related position.
func (t *Thread) addValueOrigin(err *diag.Error, v value.Value) *diag.Error {
	return err.AddRelated(t.Origins.Pos(v), "the value comes from here")
}
