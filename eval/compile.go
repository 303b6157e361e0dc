package eval

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
)

// program is a compiled file. It is immutable and has no reference to the thread that compiled it, so any number of
// threads may run it concurrently.
type program struct {
	file *diag.File
	errs diag.List // if there are any, it cannot be run
	docs []operand
	// documentInfos has an item for each of docs. It is nil for a data file.
	documentInfos []documentInfo
	slotCount     int        // the size of its frame
	globals       []variable // the slots to fill from Config.Globals before it runs
	exports       []variable
	reads         []*globalRead
}

// variable is a name at the top level of a file, and the slot of its value.
type variable struct {
	name string
	pos  diag.Pos
	slot int
}

// cloneErrors returns the program's errors, or nil. They are copies, because an error accumulates a trace and hints as
// it propagates.
func (p *program) cloneErrors() error { return diag.Clone(p.errs.Err()) }

// compile compiles file with reader. It is safe for concurrent use.
func compile(ctx context.Context, c Config, file *diag.File, reader format.Reader) *program {
	if reader.IsProgram {
		return newResolver(&c, file).resolveFile(ctx)
	}
	docs, err := reader.Decode(file, c.Origins)
	if err != nil {
		return &program{file: file, errs: diag.AsList(0, err)}
	}
	p := &program{file: file, docs: make([]operand, len(docs))}
	for i, doc := range docs {
		p.docs[i].constant = doc
	}
	return p
}

// readAndCompile compiles the file name. The error reports a read failure or cancellation; errors in the file's content
// are part of the program.
func readAndCompile(ctx context.Context, c Config, name string, reader format.Reader) (*program, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	file, err := c.Loader.ReadSource(name)
	if err != nil {
		return nil, err
	}
	p := compile(ctx, c, file, reader)
	if err := context.Cause(ctx); err != nil {
		return nil, err // the parser may have stopped halfway
	}
	return p, nil
}

// Cache lets many threads read, parse and resolve a file once. Each thread still evaluates the file separately. It is
// safe for concurrent use.
//
// The threads must have the same root, KeepTags and Readers, and builtins with the same declarations. A Cache never
// rereads a file, so use a new one once files have changed.
type Cache struct {
	origins *provenance.Origins

	entries parallel.Memo[cacheKey, *cacheEntry]
}

// cacheKey contains every setting that may differ between threads and affects the resolver's output.
type cacheKey struct {
	moduleKey
	recordsHistory, dependenciesOnly, tracesCalls bool
	globals                                       string // their names
}

// cacheEntry stores a file's program, once a thread has compiled it.
type cacheEntry struct {
	mu      sync.Mutex // held while compiling, so that other threads wait for the result
	program *program
}

// NewCache returns an empty cache, which stores the comments of its files in shared. The Origins of each thread that
// uses it must be shared, or a fork of that.
func NewCache(shared *provenance.Origins) *Cache {
	return &Cache{origins: shared}
}

// getProgram is readAndCompile, memoized across threads. A read failure is not cached, since it may be caused by one
// thread's loader or context.
func (c *Cache) getProgram(ctx context.Context, config Config, name string, reader format.Reader) (*program, error) {
	key := cacheKey{
		moduleKey:        moduleKey{name: name, reader: reader.Name},
		recordsHistory:   config.RecordHistory,
		dependenciesOnly: config.DependenciesOnly,
		tracesCalls:      config.Trace != nil,
		globals:          strings.Join(slices.Sorted(maps.Keys(config.Globals)), " "),
	}
	entry := c.entries.Get(key, func() *cacheEntry { return new(cacheEntry) })
	entry.mu.Lock()
	defer entry.mu.Unlock()
	if entry.program != nil {
		config.Loader.RecordDependency(name)
		return entry.program, nil
	}
	config.Origins = c.origins
	var err error
	entry.program, err = readAndCompile(ctx, config, name, reader)
	return entry.program, err
}
