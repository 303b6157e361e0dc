package patch

// This file contains the actions that a pathWalker applies at the end of its path.

import (
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// applyAction returns the replacement for old, the child at the path. Its value is None when an add creates a child.
func (w *pathWalker) applyAction(old value.Entry) (value.Entry, error) {
	w.matchCount++
	switch w.action {
	case "get":
		w.entry = old
		return old, nil
	case "remove":
		w.entry = old
		return value.Entry{}, nil
	case "test":
		return old, w.checkTestOperation(old.Value)
	case "update":
		return w.applyUpdate(old)
	}
	addsKeys := w.op.verb == "add" && w.entry.Value.Kind() == value.Map && w.path.hasWildcard()
	if !addsKeys || old.Value.Is(value.Absent) {
		return w.overwrite(old)
	}
	merged, err := w.mergeShallow(old.Value)
	return value.Entry{Key: old.Key, Value: merged}, err
}

func (w *pathWalker) checkTestOperation(actual value.Value) error {
	expected := w.entry.Value
	if err := w.Meter.Charge(limit.EqualCost(actual, expected)); err != nil {
		return err
	}
	if value.Equal(actual, expected) {
		return nil
	}
	return w.Origins.Errorf(w.op.source, "the test failed: %s has a different value", w.formatCurrentPath()).
		AddRelated(w.Origins.Pos(actual), "the existing value")
}

// overwrite replaces old with the walker's value.
func (w *pathWalker) overwrite(old value.Entry) (value.Entry, error) {
	if w.op.verb == "copy" || w.op.verb == "move" && w.matchCount > 1 {
		if err := w.Meter.Charge(limit.CopyCost(w.entry.Value)); err != nil {
			return old, err
		}
	}
	newValue, err := w.recordWrite(old.Value, w.entry.Value, w.getHistoryVerb(old.Value))
	if err != nil {
		return old, err
	}
	// Of an operation's comments, only the one beside its value is about the data.
	var lineComment value.Value // carries only that comment
	if comments := w.Origins.Comments(w.entry.Key); comments != nil {
		lineComment = w.Origins.WithComments(lineComment, &provenance.Comments{Line: comments.Line})
	}
	if old.Key.Exists() {
		return value.Entry{Key: w.mergeComments(old.Key, lineComment, true), Value: newValue}, nil
	}
	// An item has no key, so its comments are on the value.
	oldComments := w.Origins.Comments(old.Value)
	if oldComments != nil {
		newValue = w.Origins.WithComments(newValue, oldComments)
	}
	if oldComments != nil || w.Origins.Comments(lineComment) != nil {
		newValue = w.mergeComments(newValue, lineComment, true)
	}
	return value.Entry{Value: newValue}, nil
}

// getHistoryVerb returns how explain describes a write over old.
func (w *pathWalker) getHistoryVerb(old value.Value) string {
	switch {
	case w.op.verb == "move":
		return "moved"
	case w.op.verb == "copy":
		return "copied"
	case w.op.verb == "update":
		return "updated"
	case old.Exists():
		return "replaced"
	}
	return "added"
}

// mergeShallow is the shallow merge that an add of a map performs under a wildcard. That add must preserve existing
// data, so it rejects a target that is not a map.
func (w *pathWalker) mergeShallow(target value.Value) (value.Value, error) {
	added := w.entry.Value
	if target.Kind() != value.Map {
		return target, w.errorf("is %s, which the map would replace", target.Kind().Describe()).
			AddRelated(w.Origins.Pos(target), "the existing value").
			Hint("make it a map or narrow the path; to replace it, use op: replace")
	}
	result := newMapEditor(target, added.Len())
	for _, e := range added.Entries() {
		old := result.get(e.Name())
		if isExplicitOverDefault(old, e) {
			continue
		}
		if old.Value.Exists() {
			e.Key = w.mergeEntryKey(old.Key, e.Key, true)
		}
		var err error
		if e.Value, err = w.recordWrite(old.Value, e.Value, w.getHistoryVerb(old.Value)); err != nil {
			return target, err
		}
		result.set(e)
	}
	return result.finish(), w.Meter.Charge(limit.EntrySteps * int64(added.Len()))
}
