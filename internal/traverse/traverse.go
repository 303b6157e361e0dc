// Package traverse iterates over the descendants of a value, and transforms them. A Tagged value is a leaf.
package traverse

import (
	"iter"
	"slices"
	"strconv"

	"yisp/value"
)

// Children yields each key of a map with its value, or each index of a list with its item.
func Children(v value.Value) iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		for _, entry := range v.Entries() {
			if !yield(entry.Name(), entry.Value) {
				return
			}
		}
		for i, item := range v.Items() {
			if !yield(strconv.Itoa(i), item) {
				return
			}
		}
	}
}

// VisitLeaves calls visit for each value in v that is neither a map nor a list, in document order. It skips keys.
func VisitLeaves(v value.Value, visit func(leaf value.Value)) {
	if !v.Is(value.Collections) {
		visit(v)
	}
	for _, entry := range v.Entries() {
		VisitLeaves(entry.Value, visit)
	}
	for _, item := range v.Items() {
		VisitLeaves(item, visit)
	}
}

// Transform returns the replacement for a value.
type Transform func(value.Value) value.Value

// MapLeaves returns v with transform applied to each value that VisitLeaves visits. Unchanged subtrees are shared.
func MapLeaves(v value.Value, transform Transform) value.Value {
	if !v.Is(value.Collections) {
		return transform(v)
	}
	return MapChildren(v, func(child value.Value) value.Value { return MapLeaves(child, transform) })
}

// MapChildren returns v with transform applied to each item or map value, and v itself if none changes.
// The result has the origin and the style of v.
func MapChildren(v value.Value, transform Transform) value.Value {
	return MapKeysAndChildren(v, nil, transform)
}

// MapKeysAndChildren is MapChildren that also applies transformKey, unless it is nil, to each key.
// The transformed keys must be distinct.
func MapKeysAndChildren(v value.Value, transformKey, transform Transform) value.Value {
	var changedEntries []value.Entry
	hasRenamedKey := false
	entries := v.Entries()
	for i := range entries {
		key := entries[i].Key
		if transformKey != nil {
			key = transformKey(key)
			hasRenamedKey = hasRenamedKey || key.Str() != entries[i].Name()
		}
		if child := transform(entries[i].Value); child != entries[i].Value || key != entries[i].Key {
			if changedEntries == nil {
				changedEntries = slices.Clone(entries)
			}
			changedEntries[i] = value.Entry{Key: key, Value: child}
		}
	}
	if hasRenamedKey {
		return value.NewMap(changedEntries...).InheritFrom(v)
	}
	if changedEntries != nil {
		return v.WithEntries(changedEntries)
	}
	var changedItems []value.Value
	items := v.Items()
	for i := range items {
		if child := transform(items[i]); child != items[i] {
			if changedItems == nil {
				changedItems = slices.Clone(items)
			}
			changedItems[i] = child
		}
	}
	if changedItems != nil {
		return value.NewList(changedItems).InheritFrom(v)
	}
	return v
}

// TryMapItems returns list with transform applied to each item, and list itself if none changes or it is not a list.
// It stops at the first error.
func TryMapItems(list value.Value, transform func(item value.Value) (value.Value, error)) (value.Value, error) {
	for i, item := range list.Items() {
		mapped, err := transform(item)
		if err != nil {
			return list, err
		}
		if mapped != item {
			list = list.WithItem(i, mapped)
		}
	}
	return list, nil
}
