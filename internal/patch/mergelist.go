package patch

import (
	"slices"
	"strconv"
	"strings"

	"yisp/internal/limit"
	"yisp/internal/schema"
	"yisp/value"
)

// mergeLists merges two lists that have the schema s. It also reports whether base was replaced.
func (m merger) mergeLists(base, overlay value.Value, s *schema.Schema) (merged value.Value, replaced bool, err error) {
	strategy, keys := s.Strategy()
	items := overlay.Items()
	if index := slices.IndexFunc(items, isListDirective); index >= 0 && m.appliesDirectives {
		switch {
		case getPatchDirective(items[index]) == "replace":
			strategy = schema.Replace
		case strategy == schema.Unknown || strategy == schema.Replace:
			strategy = schema.ByKey
			keys = []string{value.NameField}
		}
		items = slices.Delete(slices.Clone(items), index, index+1)
	}
	switch strategy {
	case schema.ByKey:
		merged, err = m.mergeByKey(base, items, s.Items(), keys)
		return merged, false, err
	case schema.Append, schema.Union:
		merged, err = m.appendItems(base, items, s.Items(), strategy)
		return merged, false, err
	default:
	}
	if strategy == schema.Unknown && m.mode == Strategic && areAllNamed(base.Items()) && areAllNamed(items) {
		err = m.Origins.Errorf(overlay, "no schema specifies whether this list merges by name or replaces the old one").
			AddRelated(m.Origins.Pos(base), "the old list").
			Hint("add the item {$patch: merge} or {$patch: replace}, or pass the kind's CRD with --schemas")
		return base, false, err
	}
	hasDirective := len(items) < overlay.Len()
	if s.IsUntypedList() && !hasDirective && m.mode == Strategic && areAllNamed(base.Items()) && areAllNamed(items) {
		err = m.Origins.Errorf(overlay,
			"the CRD does not specify whether this list merges by name or replaces the old one").
			AddRelated(m.Origins.Pos(base), "the old list").
			Hint("add the item {$patch: merge} or {$patch: replace}")
		return base, false, err
	}
	if index := slices.IndexFunc(items, hasDeleteDirective); index >= 0 && m.appliesDirectives {
		err = m.Origins.Errorf(items[index],
			"this list is replaced as a whole, so $patch: delete cannot remove one item").
			Hint("list the items to keep, or add the item {$patch: merge} to merge by name")
		return base, false, err
	}
	merged, err = m.replace(base, overlay, s)
	return merged, true, err
}

func hasDeleteDirective(item value.Value) bool { return getPatchDirective(item) == "delete" }

// areAllNamed reports whether there are items, and each has a name.
func areAllNamed(items []value.Value) bool {
	for _, item := range items {
		if _, named := item.FieldIdentity(value.NameField); !named {
			return false
		}
	}
	return len(items) > 0
}

// mergeByKey merges items, which have the schema s, into those of list with the same keys. New ones go last.
func (m merger) mergeByKey(
	list value.Value, items []value.Value, s *schema.Schema, keys []string,
) (value.Value, error) {
	selector := keySelector{
		name: "keys " + strings.Join(keys, " "),
		getKey: func(item value.Value) (string, bool) {
			key, missing := s.GetItemKey(item, keys)
			return key, missing == ""
		},
	}
	for _, item := range items {
		key, missing := s.GetItemKey(item, keys)
		if missing != "" {
			return list, m.Origins.Errorf(item, "this item lacks %q, the merge key of its list", missing).
				Hint("to replace the whole list, add the item {$patch: replace}")
		}
		indexes, err := m.findItems(list, selector, key)
		if err != nil {
			return list, err
		}
		if len(keys) == 2 && keys[1] == "protocol" && len(indexes) == 0 && item.Get("protocol").Is(value.Absent) {
			if indexes, err = m.findUniquePort(list, item, keys[0]); err != nil {
				return list, err
			}
		}
		if len(indexes) == 0 {
			indexes = []int{list.Len()}
		} else if m.isKeyOnlySelector(item, keys[0]) {
			item = item.Without(keys[0])
		}
		for _, i := range indexes {
			if list, err = m.mergeItem(list, i, item, s); err != nil {
				return list, err
			}
		}
	}
	return list, nil
}

// findUniquePort returns the index of the port with the number of item, regardless of protocol. Several are an error.
func (m merger) findUniquePort(list, item value.Value, field string) ([]int, error) {
	number, _ := item.FieldIdentity(field)
	selector := keySelector{name: "field " + field, getKey: func(port value.Value) (string, bool) {
		return port.FieldIdentity(field)
	}}
	indexes, err := m.findItems(list, selector, number)
	if len(indexes) > 1 {
		return nil, m.Origins.Errorf(item, "several ports have the number %s", number).Hint("specify the protocol")
	}
	return indexes, err
}

// isKeyOnlySelector reports whether the key field of item serves only to select the old item. That field is excluded
// from the merge, so that the old one keeps its comment and its history.
func (m merger) isKeyOnlySelector(item value.Value, field string) bool {
	return m.Origins.Comments(item.Entry(field).Key) == nil && !item.Get("$patch").Exists()
}

// mergeItem merges item into index i of list, which may equal its length.
func (m merger) mergeItem(list value.Value, i int, item value.Value, s *schema.Schema) (value.Value, error) {
	old := list.Item(i)
	merged, _, err := m.merge(old, item, s)
	switch {
	case err != nil:
		return list, err
	case merged.Exists():
		merged = m.mergeComments(merged, item, false)
		return m.setItem(list, i, merged), m.Meter.Charge(limit.EditCost(list))
	case old.Exists():
		shorter := m.setItem(list, i, value.Value{})
		return m.Origins.RecordRemoval(shorter, strconv.Itoa(i), old, item, m.Op.WithVerb("removed")), nil
	}
	return list, nil
}

// appendItems appends items to list. A union skips the scalars that list already has.
func (m merger) appendItems(
	list value.Value, items []value.Value, s *schema.Schema, strategy schema.Strategy,
) (value.Value, error) {
	selector := keySelector{name: "scalar", getKey: getScalarKey}
	for _, item := range items {
		if key, isScalar := getScalarKey(item); isScalar && strategy == schema.Union {
			indexes, err := m.findItems(list, selector, key)
			if err != nil {
				return list, err
			}
			if len(indexes) > 0 {
				continue
			}
		}
		var err error
		if list, err = m.mergeItem(list, list.Len(), item, s); err != nil {
			return list, err
		}
	}
	return list, nil
}

// getScalarKey identifies a scalar as Value.Identity identifies a field, so that 0x50 and 80 are the same item.
func getScalarKey(item value.Value) (string, bool) {
	return item.CanonicalText(), item.Is(value.NonNullScalars)
}
