package eval

import (
	"slices"

	"yisp/internal/format/syntax"
)

// globalRead is a reference into a global, directly or through aliases. An alias is a name that `let` binds to a plain
// reference, as in !let {v: *values.image}.
type globalRead struct {
	global string
	path   []string
	// isAliasUsed is set when this is the value of an alias that is used. Those uses then specify more precisely what
	// is read.
	isAliasUsed bool
	// isExported is set when this is the value of an alias that an importing file can use.
	isExported bool
}

// maxAliasPathLength bounds the paths that are followed, so that a chain of aliases takes linear memory.
const maxAliasPathLength = 32

// recordGlobalRead records a reference to b, if b is a global or an alias of a part of one.
func (r *resolver) recordGlobalRead(b *binding, steps []syntax.Segment) {
	if b == nil || b.aliasOf == nil {
		return
	}
	b.aliasOf.isAliasUsed = true
	path := append(make([]string, 0, len(b.aliasOf.path)+len(steps)-1), b.aliasOf.path...)
	for _, step := range steps[1:] {
		path = append(path, step.Name)
	}
	r.reads = append(r.reads, &globalRead{global: b.aliasOf.global, path: path})
}

// markBindingAsAlias makes b an alias, given the reads that resolving its plain reference added.
func markBindingAsAlias(b *binding, added []*globalRead) {
	if len(added) == 1 && len(added[0].path) <= maxAliasPathLength {
		b.aliasOf = added[0]
	}
}

// ListGlobalReads returns the sorted, distinct paths of the references to global in the loaded files, whether or not
// they ran. A reference may read everything under its path, and the global itself has the empty path.
func (t *Thread) ListGlobalReads(global string) [][]string {
	var paths [][]string
	for _, m := range t.startedModules {
		for _, read := range m.reads {
			readWhole := !read.isAliasUsed || read.isExported && m.isImported
			if read.global == global && readWhole {
				paths = append(paths, slices.Clone(read.path))
			}
		}
	}
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal)
}
