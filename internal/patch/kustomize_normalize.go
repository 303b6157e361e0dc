package patch

import (
	"slices"

	"yisp/internal/schema"
	"yisp/value"
)

// normalize applies the side effects that Kustomize's merge has even on unpatched fields: implicit nulls and empty
// items of keyed lists are removed, ambiguous strings are quoted, and the last of the items with one key replaces the
// first. It copies only what it changes.
func (m merger) normalize(v, patch value.Value, s *schema.Schema) (value.Value, error) {
	s = m.findObjectSchema(s, v)
	for _, e := range v.Entries() {
		switch {
		case IsImplicitNull(e.Value):
			v = m.Origins.RecordRemoval(v.Without(e.Name()), e.Name(), e.Value, patch, m.Op.WithVerb("removed"))
		case isAmbiguousString(e.Value) && !m.Kustomize.Overwritten[e]:
			v = v.With(value.Entry{Key: e.Key, Value: e.Value.WithStyle(value.DoubleQuoted)})
		case e.Value.Len() > 0:
			normalized, err := m.normalize(e.Value, patch, s.Field(e.Name()))
			if err != nil {
				return v, err
			}
			if normalized != e.Value {
				v = v.With(value.Entry{Key: e.Key, Value: normalized})
			}
		}
	}
	strategy, keys := s.Strategy()
	if v.Kind() != value.List || strategy != schema.ByKey && strategy != schema.Union {
		return v, nil
	}
	if err := m.rejectMissingKey(v, keys, patch); err != nil {
		return v, err
	}
	items := make([]value.Value, 0, v.Len())
	for _, item := range v.Items() {
		normalized, err := m.normalize(item, patch, s.Items())
		if err != nil {
			return v, err
		}
		if strategy == schema.Union || item.Len() > 0 || item.Is(value.NonNullScalars) {
			items = append(items, normalized)
		}
	}
	items = m.removeDuplicates(items, keys, patch)
	if slices.Equal(items, v.Items()) {
		return v, nil
	}
	return value.NewList(items).InheritFrom(v), nil
}

// rejectMissingKey returns an error if only some items of list have its merge key. Kustomize drops the others.
func (m merger) rejectMissingKey(list value.Value, keys []string, patch value.Value) error {
	hasKey := func(item value.Value) bool {
		_, ok := getItemKey(item, keys)
		return ok
	}
	index := slices.IndexFunc(list.Items(), func(item value.Value) bool { return !hasKey(item) })
	if len(keys) == 0 || index < 0 || !slices.ContainsFunc(list.Items(), hasKey) {
		return nil
	}
	return m.Origins.Errorf(list.Item(index),
		"yisp does not build a kustomization with a patched object in which an item lacks its merge key %q", keys[0]).
		AddRelated(m.Origins.Pos(patch), "the patch").
		Hint("Kustomize would drop the list's other items; add the key or remove this item")
}

// isAmbiguousString reports whether v is an unquoted string that YAML 1.1 would parse as another type.
func isAmbiguousString(v value.Value) bool {
	if v.Str() == "" || v.Style().ForcesString() {
		return false
	}
	_, isBool := value.ParseYAML11Bool(v.Str())
	return isBool || value.ParsePlain(v.Str()).Kind() != value.String
}

// removeDuplicates keeps the last of the items with one key. It moves to the index of the first, unless items have a
// secondary key. In that case an item without one duplicates every earlier item with its primary key.
func (m merger) removeDuplicates(items []value.Value, keys []string, patch value.Value) []value.Value {
	staysLast := len(findPrimaryKeysWithSecondary(items, keys)) > 0
	slotsByKey := make(map[string][]int, len(items))
	for i, item := range items {
		key, ok := getItemKey(item, keys)
		if !ok {
			continue
		}
		slot := i
		slotsByKey[key.primary] = slices.DeleteFunc(slotsByKey[key.primary], func(earlier int) bool {
			if other, _ := getItemKey(items[earlier], keys); key.secondary != "" && key != other {
				return false
			}
			m.Kustomize.Warn(m.Origins.Errorf(items[earlier],
				"a patch makes Kustomize drop this item for one with its key").
				AddRelated(m.Origins.Pos(item), "the item that is kept").
				AddRelated(m.Origins.Pos(patch), "the patch"))
			items[earlier] = value.Value{}
			if !staysLast {
				slot = earlier
			}
			return true
		})
		items[i] = value.Value{}
		items[slot] = item
		slotsByKey[key.primary] = append(slotsByKey[key.primary], slot)
	}
	return slices.DeleteFunc(items, func(item value.Value) bool { return !item.Exists() })
}
