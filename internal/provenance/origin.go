// Package provenance records where values came from: their source positions, comments, history and dependency traces. A
// value.Value carries only a value.Origin, which the Origins of its build resolves.
package provenance

import (
	"sync"
	"sync/atomic"

	"yisp/internal/diag"
	"yisp/value"
)

// forkBit marks an Origin whose metadata is in a fork, not in the original store.
const forkBit = value.MetadataBit >> 1

// Metadata is everything that is known about a value apart from its data.
type Metadata struct {
	Pos      diag.Pos
	Comments *Comments
	Type     *value.Box // the schema that the value was validated against
	// Declaration is the schema that lists the fields which the value can have. Unlike Type, maps.merge drops it.
	Declaration *value.Box
	History     *History
	Trace       *DependencyTrace
}

// isOnlyPos reports whether n fits in an Origin.
func (n Metadata) isOnlyPos() bool { return n == Metadata{Pos: n.Pos} }

// Comments are the comments of an entry, an item or a document, each with its '#'.
type Comments struct {
	Head, Line, Foot string
}

// recordsPerPage is the size of a page of metadata. A page never moves, so it can be read during an insertion.
const recordsPerPage = 256

// Origins stores the files and the metadata that values refer to. Adding and reading metadata is safe for concurrent
// use; recording removals and events is not.
type Origins struct {
	Files *diag.FileSet
	// EventLog is complete only if the build is for a diff.
	EventLog EventLog

	// shared, if set, has the metadata of values that several builds use.
	shared *Origins

	mu       sync.Mutex                                  // guards count, interned and writes to pages
	pages    atomic.Pointer[[]*[recordsPerPage]Metadata] // read without the lock
	count    int
	interned map[Metadata]value.Origin

	deletedDocuments, omissions *Removal
}

// NewOrigins returns an empty store.
func NewOrigins() *Origins { return &Origins{Files: new(diag.FileSet)} }

// Fork returns a store for one build. It reads the current and future metadata of o, and stores its own separately, so
// that it is freed with the build. A fork cannot be forked.
func (o *Origins) Fork() *Origins { return &Origins{Files: o.Files, shared: o} }

// Add stores n and returns its handle.
func (o *Origins) Add(n Metadata) value.Origin {
	if n.isOnlyPos() {
		return value.Origin(n.Pos)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.add(n)
}

// add is Add for a caller that has locked mu.
func (o *Origins) add(n Metadata) value.Origin {
	var pages []*[recordsPerPage]Metadata
	if p := o.pages.Load(); p != nil {
		pages = *p
	}
	if o.count == len(pages)*recordsPerPage {
		pages = append(pages, new([recordsPerPage]Metadata))
		o.pages.Store(new(pages))
	}
	pages[o.count/recordsPerPage][o.count%recordsPerPage] = n
	o.count++
	if o.shared != nil {
		return value.Origin(o.count-1) | value.MetadataBit | forkBit
	}
	return value.Origin(o.count-1) | value.MetadataBit
}

func (o *Origins) Metadata(v value.Value) Metadata {
	// This function and its callers Pos, Comments and History are close to the inlining budget.
	origin := v.Origin()
	if origin < value.MetadataBit {
		return Metadata{Pos: diag.Pos(origin)}
	}
	if o.shared != nil && origin&forkBit == 0 {
		o = o.shared
	}
	origin &^= value.MetadataBit | forkBit
	return (*o.pages.Load())[origin/recordsPerPage][origin%recordsPerPage]
}

// Pos returns the position of the literal or the expression that produced v.
func (o *Origins) Pos(v value.Value) diag.Pos { return o.Metadata(v).Pos }

// Position is Pos as a file, line and column.
func (o *Origins) Position(v value.Value) diag.Position { return o.Files.Position(o.Pos(v)) }

// KeyPos returns the position of e's key, or else of its value.
func (o *Origins) KeyPos(e value.Entry) diag.Pos {
	if pos := o.Pos(e.Key); pos != 0 {
		return pos
	}
	return o.Pos(e.Value)
}

// Comments returns the comments of v, or nil.
func (o *Origins) Comments(v value.Value) *Comments {
	if v.Origin() < value.MetadataBit {
		return nil
	}
	return o.Metadata(v).Comments
}

// WithComments returns v with the comments c, which may be nil.
func (o *Origins) WithComments(v value.Value, c *Comments) value.Value {
	if c != nil && *c == (Comments{}) {
		c = nil
	}
	n := o.Metadata(v)
	if n.Comments == c {
		return v
	}
	n.Comments = c
	return v.At(o.intern(n))
}

func (o *Origins) WithType(v value.Value, t *value.Box) value.Value {
	n := o.Metadata(v)
	n.Type = t
	return v.At(o.intern(n))
}

// WithDeclaration returns v with declaration, which may be nil.
func (o *Origins) WithDeclaration(v value.Value, declaration *value.Box) value.Value {
	n := o.Metadata(v)
	if n.Declaration == declaration {
		return v
	}
	n.Declaration = declaration
	return v.At(o.intern(n))
}

// intern stores equal metadata once, however often a loop adds it.
func (o *Origins) intern(n Metadata) value.Origin {
	if n.History != nil || n.Trace != nil || n.isOnlyPos() {
		return o.Add(n)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	origin, ok := o.interned[n]
	if !ok {
		if o.interned == nil {
			o.interned = map[Metadata]value.Origin{}
		}
		origin = o.add(n)
		o.interned[n] = origin
	}
	return origin
}

// Errorf returns an error at the position of v.
func (o *Origins) Errorf(v value.Value, format string, args ...any) *diag.Error {
	err := diag.Errorf(o.Pos(v), format, args...)
	err.End = o.End(v)
	return err
}

// End returns the end of v's source text if v is a string that is written without quotes or escapes, and otherwise 0.
func (o *Origins) End(v value.Value) diag.Pos { return o.Files.End(o.Pos(v), v.Str()) }

func (o *Origins) NewDuplicateKeyError(first, second value.Value) *diag.Error {
	return o.Errorf(second, "duplicate key %q", second.Str()).AddRelated(o.Pos(first), "first defined here")
}
