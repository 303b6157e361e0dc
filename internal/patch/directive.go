package patch

// This file implements the directives of a strategic merge: the keys of a patch that start with $.

import (
	"slices"
	"strings"

	"yisp/value"
)

// getPatchDirective returns the value of a map's $patch, or "".
func getPatchDirective(v value.Value) string { return v.Get("$patch").Str() }

// isListDirective reports whether item is a directive for its whole list, such as {$patch: replace}.
func isListDirective(item value.Value) bool {
	directiveValue := getPatchDirective(item)
	return item.Len() == 1 && (directiveValue == "replace" || directiveValue == "merge")
}

// applyDirectives applies the directives in overlay. It returns the new base, which is None if they delete it, and
// overlay without them.
func (m merger) applyDirectives(base, overlay value.Value) (newBase, rest value.Value, err error) {
	for _, e := range overlay.Entries() {
		directive, field, _ := strings.Cut(e.Name(), "/")
		if m.Kustomize != nil && e.Name() != "$patch" {
			m.warnIgnoredDirective(e.Key, directive)
			continue
		}
		switch directive {
		case "$patch":
			directiveValue := e.Value.Str()
			if directiveValue == "delete" {
				return value.Value{}, overlay, nil
			}
			if directiveValue != "replace" && directiveValue != "merge" {
				err = m.Origins.Errorf(e.Value, "$patch must be delete, replace or merge, not %s", e.Value.Describe())
			}
		case "$retainKeys":
			base, err = m.retainKeys(base, overlay, e.Value)
		case "$deleteFromPrimitiveList":
			base, err = m.deleteFromList(base, field, e.Value)
		case "$setElementOrder":
			err = m.Origins.Errorf(e.Key, "$setElementOrder is not supported").
				Hint("to set the order, write the whole list with an item {$patch: replace}")
		default:
			continue
		}
		if err != nil {
			return base, overlay, err
		}
		overlay = overlay.Without(e.Name())
	}
	return base, overlay, nil
}

// retainKeys returns base with only the given keys.
func (m merger) retainKeys(base, overlay, keys value.Value) (value.Value, error) {
	if keys.Kind() != value.List {
		return base, m.Origins.Errorf(keys, "$retainKeys must be a list of keys, not %s", keys.Describe())
	}
	kept := map[string]bool{}
	for _, key := range keys.Items() {
		kept[key.Text()] = true
	}
	for _, e := range overlay.Entries() {
		if !kept[e.Name()] && !strings.HasPrefix(e.Name(), "$") && e.Value.Kind() != value.Null {
			return base, m.Origins.Errorf(e.Key, "the patch sets %q, which its $retainKeys omits", e.Name())
		}
	}
	result := newMapEditor(base, base.Len())
	for _, e := range base.Entries() {
		if !kept[e.Name()] {
			result.remove(m.Editor, e, keys)
		}
	}
	return result.finish(), nil
}

// deleteFromList returns base without the scalars toDelete in the list at field.
func (m merger) deleteFromList(base value.Value, field string, toDelete value.Value) (value.Value, error) {
	old := base.Entry(field)
	if old.Value.Kind() != value.List {
		return base, nil
	}
	deleted := map[string]bool{}
	for _, item := range toDelete.Items() {
		deleted[item.CanonicalText()] = true
	}
	kept := slices.DeleteFunc(slices.Clone(old.Value.Items()), func(item value.Value) bool {
		return deleted[item.CanonicalText()]
	})
	list, err := m.recordWrite(old.Value, value.NewList(kept).InheritFrom(old.Value), "merged")
	return base.With(value.Entry{Key: old.Key.WithDefaulted(false), Value: list}), err
}
