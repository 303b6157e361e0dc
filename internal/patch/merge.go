package patch

import (
	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/schema"
	"yisp/value"
)

// MergeMode selects one of the three merge algorithms.
type MergeMode uint8

// The merge modes. In each, an explicit field takes precedence over a type's default.
const (
	Deep       MergeMode = iota // maps.merge: null is a value; types and schemas determine how lists merge
	MergePatch                  // RFC 7386: null deletes, and no directive or schema applies
	Strategic                   // k8s.patch: null deletes, and schemas determine how lists merge
)

// merger is the state of one merge at one depth. It is passed by value, so a change applies to the descendants of a
// value and not to its siblings.
type merger struct {
	*Editor
	guard             *identityChecker // nil when any two maps may merge
	mode              MergeMode
	appliesDirectives bool // $patch and the other directives are applied, not data
	inNewValue        bool // the part being merged has no counterpart in the base
}

// Merge returns overlay merged into base. It returns None if overlay deletes it.
func (e *Editor) Merge(base, overlay value.Value, mode MergeMode) (value.Value, error) {
	m := merger{Editor: e, mode: mode, appliesDirectives: mode == Strategic}
	merged, _, err := m.merge(base, overlay, nil)
	return merged, err
}

// MergeWithSchema is a strategic Merge of values that have the schema s, if it is not nil.
func (e *Editor) MergeWithSchema(base, overlay value.Value, s *schema.Schema) (value.Value, error) {
	m := merger{Editor: e, mode: Strategic, appliesDirectives: true}
	if e.Kustomize != nil {
		return m.mergeAsKustomize(base, overlay, s)
	}
	merged, _, err := m.merge(base, overlay, s)
	return merged, err
}

// MergeCheckingIdentity is a deep Merge for the call at the position call. If the SchemaFinder is an
// ObjectIdentifier, it rejects merging two different objects, at any depth.
func (e *Editor) MergeCheckingIdentity(base, overlay value.Value, call diag.Pos) (value.Value, error) {
	m := merger{Editor: e, mode: Deep}
	if identifier, ok := e.SchemaFinder.(ObjectIdentifier); ok {
		m.guard = &identityChecker{identifier: identifier, origins: e.Origins, call: call}
	}
	merged, _, err := m.merge(base, overlay, nil)
	return merged, err
}

// merge also reports whether base was replaced rather than merged into.
func (m merger) merge(base, overlay value.Value, s *schema.Schema) (merged value.Value, replaced bool, err error) {
	if m.Deleted != nil && base.Exists() && hasDeleteDirective(overlay) {
		m.Deleted[overlay] = true
	}
	if m.Kustomize != nil {
		if overlay, err = m.adaptToBaseStyle(base, overlay); err != nil {
			return base, false, err
		}
		s = m.findObjectSchema(s, base, overlay)
		if base.Is(value.Collections) && base.Len() == 0 {
			base = base.WithStyle(overlay.Style())
		}
	}
	if !overlay.Is(value.Collections) || base.Kind() != overlay.Kind() {
		merged, err = m.replace(base, overlay, s)
		return merged, true, err
	}
	if m.mode != MergePatch && m.Kustomize == nil && !s.HasMergeInfo() {
		found, known, err := m.findSchema(base, overlay)
		if err != nil {
			return base, false, err
		}
		if known {
			s = found
			m.appliesDirectives = true
		}
	}
	switch {
	case overlay.Kind() == value.List && m.Kustomize != nil:
		merged, err = m.mergeListsAsKustomize(base, overlay, s)
	case overlay.Kind() == value.List:
		merged, replaced, err = m.mergeLists(base, overlay, s)
	case m.appliesDirectives && getPatchDirective(overlay) == "replace":
		merged, err = m.replace(base, overlay, s)
		return merged, true, err
	default:
		merged, err = m.mergeMaps(base, overlay, s)
	}
	return m.propagateType(merged, overlay), replaced, err
}

// findSchema returns the schema that controls the merge: a type attached to either side, or else the SchemaFinder's. A
// value that the SchemaFinder recognizes may still have no schema.
func (m merger) findSchema(base, overlay value.Value) (s *schema.Schema, known bool, err error) {
	for _, side := range [...]value.Value{base, overlay} {
		if s := schema.FromBox(m.Origins.Metadata(side).Type); s != nil {
			return s, true, nil
		}
	}
	return m.SchemaFinder.FindSchema(base)
}

// propagateType attaches the type of overlay to merged if it has none, for the next merge.
func (m merger) propagateType(merged, overlay value.Value) value.Value {
	typ := m.Origins.Metadata(overlay).Type
	if typ == nil || !merged.Exists() || m.Origins.Metadata(merged).Type != nil {
		return merged
	}
	return m.Origins.WithType(merged, typ)
}

// replace returns overlay as the replacement for base, which may be None.
func (m merger) replace(base, overlay value.Value, s *schema.Schema) (value.Value, error) {
	v, err := m.stripDirectives(overlay, s)
	if err != nil || !v.Exists() {
		return v, err
	}
	return m.recordWrite(base, v, "merged")
}

// isLiteralMerge reports whether a patch is all data, with no directive and no null that deletes.
func (m merger) isLiteralMerge() bool { return m.mode == Deep && !m.appliesDirectives }

// stripDirectives returns a part of a patch that has no base to merge into, without its directives and deletions.
func (m merger) stripDirectives(overlay value.Value, s *schema.Schema) (value.Value, error) {
	if overlay.Len() == 0 || m.isLiteralMerge() || overlay.Kind() == value.List && !m.appliesDirectives {
		return overlay, nil
	}
	// The caller records the whole value as one write, so its descendants record nothing.
	unrecorded := *m.Editor
	unrecorded.Op = nil
	m.Editor = &unrecorded
	m.inNewValue = true
	if overlay.Kind() == value.Map {
		return m.mergeMaps(value.NewMap().InheritFrom(overlay), overlay, s)
	}
	if m.Kustomize != nil {
		return m.mergeListsAsKustomize(value.Value{}, overlay, s)
	}
	if strategy, _ := s.Strategy(); strategy != schema.ByKey {
		m.mode = Deep // The items are data, so their nulls stay.
	}
	items := make([]value.Value, 0, overlay.Len())
	for _, item := range overlay.Items() {
		if isListDirective(item) {
			continue
		}
		item, err := m.stripDirectives(item, s.Items())
		if err != nil {
			return item, err
		}
		if item.Exists() {
			items = append(items, item)
		}
	}
	return value.NewList(items).InheritFrom(overlay), m.Meter.Charge(int64(len(items)))
}

func (m merger) mergeMaps(base, overlay value.Value, s *schema.Schema) (value.Value, error) {
	err := m.Meter.Charge(limit.EditCost(base) + limit.EntrySteps*int64(overlay.Len()))
	if err != nil {
		return base, err
	}
	if m.guard != nil {
		if err := m.guard.check(base, overlay); err != nil {
			return base, err
		}
	}
	if m.guard != nil && m.BlockListJoiner != nil {
		base, overlay, err = m.BlockListJoiner.JoinBlockLists(base, overlay)
		if err != nil {
			return base, err
		}
	}
	if m.appliesDirectives {
		base, overlay, err = m.applyDirectives(base, overlay)
		if err != nil || !base.Exists() {
			return base, err
		}
	}
	if base.Len() == 0 && m.Op == nil && m.isLiteralMerge() {
		return overlay.At(base.Origin()), nil
	}
	result := newMapEditor(base, overlay.Len())
	for _, later := range overlay.Entries() {
		if err := m.mergeEntry(&result, later, s); err != nil {
			return base, err
		}
	}
	return m.Origins.MergeOmissions(result.finish(), overlay, m.Op), nil
}

// mergeEntry merges one entry into a map that has the schema s.
func (m merger) mergeEntry(result *mapEditor, later value.Entry, s *schema.Schema) error {
	old := result.get(later.Name())
	// A map of defaults still merges into an explicit one, as it may have fields that the other lacks.
	bothMaps := old.Value.Kind() == value.Map && later.Value.Kind() == value.Map
	if isExplicitOverDefault(old, later) && !bothMaps {
		return nil
	}
	if m.Kustomize != nil && !m.inNewValue && old.Value.Is(value.Absent) {
		if err := m.rejectDirectiveInNewList(later.Value, s.Field(later.Name())); err != nil {
			return err
		}
	}
	var merged value.Value
	var err error
	replaced := true
	switch {
	case later.Value.Kind() == value.Null && m.mode != Deep:
		// The null deletes the entry, so merged stays None.
		if !old.Value.Exists() && m.mode == Strategic && m.Kustomize == nil && s.IsUnknownField(later.Name()) {
			err = diag.Errorf(m.Origins.KeyPos(later), "there is no field %q to remove", later.Name()).
				Suggest(later.Name(), s.Fields())
		}
	case later.Key.IsDefaulted() && !bothMaps:
		// A default list replaces an earlier one, even where explicit lists are concatenated.
		merged, err = m.replace(old.Value, later.Value, s.Field(later.Name()))
	default:
		merged, replaced, err = m.merge(old.Value, later.Value, s.Field(later.Name()))
	}
	if err != nil {
		return err
	}
	switch {
	case old.Value.Exists() && merged.Exists():
		entry := value.Entry{Key: m.mergeEntryKey(old.Key, later.Key, replaced), Value: merged}
		result.set(entry)
		if m.Kustomize != nil && merged.Is(value.Scalars) {
			m.Kustomize.Overwritten[entry] = true
		}
	case old.Value.Exists():
		result.remove(m.Editor, old, later.Value)
	case merged.Exists():
		result.set(value.Entry{Key: later.Key, Value: merged})
	}
	return nil
}
