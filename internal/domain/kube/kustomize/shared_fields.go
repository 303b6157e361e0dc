package kustomize

// The fields that one label or annotation transformer creates in an object share one value in Kustomize: a later
// transformer that overwrites one of them changes them all. A field leaves the group when it is deleted or its parent
// is replaced.
//
// Values are immutable here, so a group is identified by its key. The transformer allocates the key string once, and
// edits of a map preserve the keys of the entries that they overwrite.

import (
	"maps"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/traverse"
	"yisp/value"
)

// sharedFields tracks the groups of one build.
type sharedFields struct {
	// keys contains the key of each group. Keys compare by address, not by text.
	keys map[value.Value]bool
	// pendingWrites maps a key to the value last written to its group in the object being edited.
	pendingWrites map[value.Value]value.Value
}

// newSharedKey returns the key of a new group for the label or annotation entry.
func (b *builder) newSharedKey(entry value.Entry) value.Value {
	key := value.Field(strings.Clone(entry.Name()), entry.Value).Key
	b.sharedFields.keys[key] = true
	return key
}

// readField returns the value of the field name in the map m, including a pending write to its group.
func (b *builder) readField(m value.Value, name string) value.Value {
	entry := m.Entry(name)
	if newValue, isPending := b.sharedFields.pendingWrites[entry.Key]; isPending {
		return newValue
	}
	return entry.Value
}

// writeField returns the map m with the field name set to v. The rest of its group changes in storeResource.
func (b *builder) writeField(m value.Value, name string, v value.Value) value.Value {
	if key := m.Entry(name).Key; b.sharedFields.keys[key] {
		b.sharedFields.pendingWrites[key] = v
	}
	return withField(m, name, v)
}

// recordPatchWrites records as pending the entries in overwritten, which a strategic merge wrote into object.
// Kustomize visits fields in the order of their names, so the last in that order determines the value of a group.
func (b *builder) recordPatchWrites(object value.Value, overwritten map[value.Entry]bool) {
	maps.DeleteFunc(overwritten, func(entry value.Entry, _ bool) bool { return !b.sharedFields.keys[entry.Key] })
	compareNames := func(x, y value.Entry) int { return strings.Compare(x.Name(), y.Name()) }
	lastVisited := map[value.Value]value.Value{} // by shared key; a write inherits its style
	var visit func(v value.Value)
	visit = func(v value.Value) {
		for _, item := range v.Items() {
			visit(item)
		}
		for _, entry := range slices.SortedFunc(slices.Values(v.Entries()), compareNames) {
			if overwritten[entry] {
				lastVisited[entry.Key] = inheritStyle(lastVisited[entry.Key], entry.Value)
				b.sharedFields.pendingWrites[entry.Key] = lastVisited[entry.Key]
			} else if b.sharedFields.keys[entry.Key] && !b.sharedFields.pendingWrites[entry.Key].Exists() {
				lastVisited[entry.Key] = entry.Value
			}
			visit(entry.Value)
		}
	}
	if len(overwritten) > 0 {
		visit(object)
	}
}

// propagateWrites returns object with the pending writes applied to all fields of their groups.
func (b *builder) propagateWrites(object value.Value) value.Value {
	if len(b.sharedFields.pendingWrites) == 0 {
		return object
	}
	defer clear(b.sharedFields.pendingWrites)
	b.charge(object.ExpandedSize())
	return b.applyPendingWrites(object, false)
}

func (b *builder) applyPendingWrites(v value.Value, inSelector bool) value.Value {
	if v.Kind() == value.List {
		return traverse.MapChildren(v, func(item value.Value) value.Value {
			return b.applyPendingWrites(item, inSelector)
		})
	}
	for _, entry := range v.Entries() {
		updated := entry.Value
		if newValue, isPending := b.sharedFields.pendingWrites[entry.Key]; isPending && !newValue.Same(entry.Value) {
			updated = newValue
			if history := b.Origins.History(newValue); history.Op != nil {
				updated = b.Origins.Overwrite(entry.Value, newValue.At(history.Operand.Origin()), history.Op)
			}
			if inSelector {
				b.warnIfSelectorChanged(entry, newValue)
			}
		} else if updated.Is(value.Collections) {
			isSelector := strings.HasSuffix(entry.Name(), "selector") || strings.HasSuffix(entry.Name(), "Selector")
			updated = b.applyPendingWrites(updated, inSelector || isSelector)
		}
		if updated != entry.Value {
			v = v.With(value.Entry{Key: entry.Key, Value: updated})
		}
	}
	return v
}

// warnIfSelectorChanged warns that written replaces the selector entry old, unless that contains a var to expand.
func (b *builder) warnIfSelectorChanged(old value.Entry, newValue value.Value) {
	if scalarText(old.Value) == scalarText(newValue) || strings.Contains(old.Value.Str(), "$(") {
		return
	}
	b.Warn(diag.Errorf(b.Origins.Pos(newValue), "Kustomize also changes the label %q in selectors here", old.Name()).
		AddRelated(b.Origins.Pos(old.Value), "the selectors' previous value").
		Hint("the fields that one transformer adds share one value, and a workload's selector is immutable").
		Hint("if that is intended, set the label with includeSelectors: true; otherwise use another key"))
}

// unshareFields returns v with none of its fields in a group, as it is after Kustomize copies or rebuilds it.
func (b *builder) unshareFields(v value.Value) value.Value {
	if len(b.sharedFields.keys) == 0 {
		return v
	}
	v = traverse.MapChildren(v, b.unshareFields)
	for _, entry := range v.Entries() {
		if b.sharedFields.keys[entry.Key] {
			key := value.NewString(strings.Clone(entry.Name())).At(entry.Key.Origin())
			v = v.With(value.Entry{Key: key, Value: entry.Value})
		}
	}
	return v
}
