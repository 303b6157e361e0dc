package diff

import (
	"slices"

	"yisp/internal/align"
	"yisp/value"
)

// This file has the part of the search that descends into collections.

// searchChildren searches the children in which two collections differ.
func (s *causeSearch) searchChildren(v valuePair) editedLine {
	if v.old.Kind() == value.Tagged || v.new.Kind() == value.Tagged {
		_, v.old = v.old.Tag()
		_, v.new = v.new.Tag()
		return s.searchIfDifferent(v)
	}
	for _, name := range slices.Concat(v.new.Names(), v.old.Names()) {
		if f := s.searchChild(v, name, valuePair{old: v.old.Get(name), new: v.new.Get(name)}); f.exists() {
			return f
		}
	}
	s.remainingSteps -= int64(v.old.Len() + v.new.Len())
	if s.remainingSteps < 0 {
		return editedLine{}
	}
	for _, m := range align.DiffItems(v.old.Items(), v.new.Items()) {
		if f := s.searchChild(v, "", valuePair{old: v.old.Item(m.Old), new: v.new.Item(m.New)}); f.exists() {
			return f
		}
	}
	return s.findMovedKey(v)
}

// searchChild is searchIfDifferent for a child of two collections, one of which may lack it.
func (s *causeSearch) searchChild(parent valuePair, name string, v valuePair) editedLine {
	if v.old.Exists() && v.new.Exists() {
		return s.searchIfDifferent(v)
	}
	removals := s.traceRemovals(parent, name, v)
	return findFirst(
		func() editedLine { return s.findBranchChange(removals) },
		func() editedLine { return s.findKeyEdit(parent, name) },
		func() editedLine { return s.findEditedStep(removals, mayChangeValue) },
		func() editedLine { return s.searchValues(v) },
		func() editedLine { return s.searchEvents(removals, acceptAnyStep, s.searchCall) },
	)
}

// findKeyEdit checks the line of a key that only one of two maps has.
func (s *causeSearch) findKeyEdit(parent valuePair, name string) editedLine {
	if parent.old.Get(name).Exists() && parent.new.Get(name).Exists() {
		return editedLine{}
	}
	return s.findKeyLineEdit(parent, name)
}

func (s *causeSearch) findKeyLineEdit(parent valuePair, name string) editedLine {
	return findFirst(
		func() editedLine { return s.new.findEditAt(s.new.origins.Pos(parent.new.Entry(name).Key)) },
		func() editedLine { return s.old.findEditAt(s.old.origins.Pos(parent.old.Entry(name).Key)) },
	)
}

// findMovedKey finds the edit that reordered the keys of a map.
func (s *causeSearch) findMovedKey(v valuePair) editedLine {
	if slices.Equal(v.old.Names(), v.new.Names()) {
		return editedLine{}
	}
	for _, name := range v.new.Names() {
		if f := s.findKeyLineEdit(v, name); f.exists() {
			return f
		}
	}
	return editedLine{}
}

// traceRemovals returns the trace of the removal of child from the collection that lacks it.
func (s *causeSearch) traceRemovals(parent valuePair, name string, child valuePair) tracePair {
	if !child.new.Exists() {
		return tracePair{new: s.new.traceRemoval(findRemoval(s.new.origins, parent.new, name, child.old))}
	}
	if !child.old.Exists() {
		return tracePair{old: s.old.traceRemoval(findRemoval(s.old.origins, parent.old, name, child.new))}
	}
	return tracePair{}
}
