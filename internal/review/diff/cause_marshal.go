package diff

import (
	"slices"

	"yisp/value"
)

// marshalSource maps the parsed content of two strings to the values that were marshalled into them. Those have
// dependency traces, so each changed field can have its own cause.
type marshalSource struct {
	// collections has the source of each parsed collection of either build.
	collections map[value.Value]value.Value
	outer       *ancestorChain // of the strings
}

// findMarshalSource returns nil unless both strings at loc were computed from values equal to parsed.
func (c *causeFinder) findMarshalSource(loc location, parsed valuePair) *marshalSource {
	t := c.getSearch().getTraces(valuePair{old: loc.old, new: loc.new})
	m := &marshalSource{collections: map[value.Value]value.Value{}, outer: loc.ancestry}
	if m.addMarshalCall(t.old, parsed.old) && m.addMarshalCall(t.new, parsed.new) {
		return m
	}
	return nil
}

// addMarshalCall reports whether a call in t computed its string from a value equal to parsed, and records that value.
func (m *marshalSource) addMarshalCall(t dependencyTrace, parsed value.Value) bool {
	i := slices.IndexFunc(t, func(st traceStep) bool {
		return st.belongsToValue && st.event != nil && len(st.event.Inputs) > 0 &&
			value.Equal(st.event.Inputs[0], parsed)
	})
	if i >= 0 {
		m.add(parsed, t[i].event.Inputs[0])
	}
	return i >= 0
}

func (m *marshalSource) add(parsed, source value.Value) {
	if parsed.Is(value.Collections) {
		m.collections[parsed] = source
	}
	for _, e := range parsed.Entries() {
		m.add(e.Value, source.Get(e.Name()))
	}
	for i, item := range parsed.Items() {
		m.add(item, source.Item(i))
	}
}

// toSourceLocation maps loc, in the parsed content, to the marshalled values. A list item maps to the whole list.
func (m *marshalSource) toSourceLocation(loc location) location {
	if loc.ancestry == m.outer {
		return location{old: m.collections[loc.old], new: m.collections[loc.new], ancestry: m.outer}
	}
	parent := m.toSourceAncestors(loc.ancestry)
	if parent.parents.new.Kind() == value.List {
		return location{old: parent.parents.old, new: parent.parents.new, ancestry: parent.outer}
	}
	oldValue, newValue := parent.parents.old.Get(parent.oldKey), parent.parents.new.Get(parent.newKey)
	return location{old: oldValue, new: newValue, ancestry: parent}
}

func (m *marshalSource) toSourceAncestors(a *ancestorChain) *ancestorChain {
	if a == m.outer {
		return a
	}
	parents := valuePair{old: m.collections[a.parents.old], new: m.collections[a.parents.new]}
	return &ancestorChain{parents: parents, oldKey: a.oldKey, newKey: a.newKey, outer: m.toSourceAncestors(a.outer)}
}
