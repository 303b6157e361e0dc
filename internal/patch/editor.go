// Package patch merges and patches values, keeping comments and origins.
package patch

import (
	"cmp"

	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// Editor performs the merges and patches of one call of a builtin. It is not safe for concurrent use.
type Editor struct {
	Origins      *provenance.Origins
	Meter        *limit.Meter
	Indexes      *Indexes
	Op           *provenance.Op // nil unless history is being recorded
	SchemaFinder SchemaFinder
	// Deleted, if set, collects the maps with "$patch: delete" that matched a value.
	Deleted map[value.Value]bool
	// Kustomize, if set, is the dialect of strategic merges and JSON patches.
	Kustomize       *KustomizeMode
	BlockListJoiner BlockListJoiner // may be nil; only MergeCheckingIdentity uses it
}

// SchemaFinder recognizes the values that have a meaning to a backend, such as Kubernetes objects.
type SchemaFinder interface {
	// FindSchema reports whether the backend recognizes v, and returns its schema if there is one.
	FindSchema(v value.Value) (s *schema.Schema, known bool, err error)
}

// recordWrite returns v with the replacement of old in its history, if history is being recorded.
func (e *Editor) recordWrite(old, v value.Value, verb string) (value.Value, error) {
	if e.Op == nil {
		return v, nil
	}
	if err := e.Meter.Charge(v.ExpandedSize()); err != nil {
		return v, err
	}
	return e.Origins.Overwrite(old, v, e.Op.WithVerb(verb)), nil
}

// isExplicitOverDefault reports whether the entry old is kept when later is written over it: old is explicit, and later
// is only a type's default.
func isExplicitOverDefault(old, later value.Entry) bool {
	return later.Key.IsDefaulted() && old.Value.Exists() && !old.Key.IsDefaulted()
}

// mergeEntryKey returns an entry's key after an entry with the key later was written over it. The result is defaulted
// only if both were.
func (e *Editor) mergeEntryKey(key, later value.Value, replaced bool) value.Value {
	return e.mergeComments(key, later, replaced).WithDefaulted(key.IsDefaulted() && later.IsDefaulted())
}

// mergeComments returns the key or item v after later was written over it. It keeps its comments, and takes from later
// those that it lacks. The line comment of a replaced value is dropped with that value.
func (e *Editor) mergeComments(v, later value.Value, replaced bool) value.Value {
	existing, incoming := e.Origins.Comments(v), e.Origins.Comments(later)
	losesLine := replaced && existing != nil && existing.Line != ""
	if incoming == nil && !losesLine {
		return v
	}
	var kept, added provenance.Comments
	if existing != nil {
		kept = *existing
	}
	if incoming != nil {
		added = *incoming
	}
	kept.Head = cmp.Or(kept.Head, added.Head)
	kept.Foot = cmp.Or(kept.Foot, added.Foot)
	if kept.Line == "" || replaced {
		kept.Line = added.Line
	}
	return e.Origins.WithComments(v, &kept)
}
