package explain

import (
	"context"
	"slices"
	"strconv"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/value"
)

// SourceEntry locates a map entry in a source file.
type SourceEntry struct {
	Path       string // the loader's path of the file
	Key, Value int    // byte offsets
}

// ExplainSourceEntry returns the history of the fields to which entry contributed, even if it was overridden. It
// explains at most maxFields, and counts all in total.
func ExplainSourceEntry(
	ctx context.Context, b domain.Build, d domain.Domain, entry SourceEntry, maxFields int, policy *secrets.Policy,
) (fields []Field, total int, err error) {
	e := &explainer{ctx: ctx, origins: b.Origins, meter: limit.NewMeter(ctx, maxSteps)}
	roots, _, err := e.selectRoots(b, d, "", policy.NewRootScope(b.Origins, b.Docs))
	if err != nil {
		return nil, 0, err
	}
	search := usageSearch{SourceEntry: entry, origins: b.Origins, dependsCache: map[value.Origin]bool{}}
	for _, root := range roots {
		search.walk(root.latestVersion().value, nil, func(path patch.Pointer) {
			total++
			if total > maxFields {
				return
			}
			for _, node := range e.findFields(nil, root, query{path: slices.Clone(path)}) {
				fields = append(fields, e.explainField(node))
			}
		})
	}
	return fields, total, e.err
}

// usageSearch finds the output fields to which a SourceEntry contributed.
type usageSearch struct {
	SourceEntry
	origins      *provenance.Origins
	dependsCache map[value.Origin]bool // memoizes dependsOnEntry, as histories share steps
}

// walk calls onMatch with the path of each matching field under v, which is at path.
func (s usageSearch) walk(v value.Value, path patch.Pointer, onMatch func(patch.Pointer)) {
	for _, entry := range v.Entries() {
		inner := append(path, patch.Segment{Key: entry.Name()}) //nolint:gocritic // siblings reuse the slot
		if s.isAtSourceOffset(s.origins.Pos(entry.Key), s.Key) || s.dependsOnEntry(entry.Value) {
			onMatch(inner)
		} else {
			s.walk(entry.Value, inner, onMatch)
		}
	}
	for i, item := range v.Items() {
		s.walk(item, append(path, patch.Segment{Key: strconv.Itoa(i)}), onMatch)
	}
}

func (s usageSearch) isAtSourceOffset(pos diag.Pos, offset int) bool {
	file := s.origins.Files.File(pos)
	return file != nil && file.Path == s.Path && file.Offset(pos) == offset
}

// dependsOnEntry reports whether v is the entry's value, was read by it, or overwrote such a value.
func (s usageSearch) dependsOnEntry(v value.Value) bool {
	if !v.Exists() {
		return false
	}
	if cached, seen := s.dependsCache[v.Origin()]; seen {
		return cached
	}
	h := s.origins.History(v)
	isEntryValue := s.isAtSourceOffset(s.origins.Pos(v), s.Value) ||
		h.Op != nil && s.isAtSourceOffset(h.Op.Pos, s.Value)
	depends := isEntryValue || s.dependsOnEntry(h.Operand) || s.dependsOnEntry(h.Previous)
	s.dependsCache[v.Origin()] = depends
	return depends
}
