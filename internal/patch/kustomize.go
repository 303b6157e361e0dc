package patch

// This file implements the differences between Kustomize's strategic merge and yisp's.

import (
	"slices"
	"strconv"

	"yisp/internal/diag"
	"yisp/internal/schema"
	"yisp/value"
)

// KustomizeMode makes an Editor merge and patch as that program does, bugs included.
type KustomizeMode struct {
	// Warn is called wherever the result is unlikely to be what the patch's author intended.
	Warn func(*diag.Error)
	// FindSchema returns the schema of a map by its apiVersion and kind, or nil. Only strategic merges call it.
	FindSchema func(value.Value) *schema.Schema
	// Overwritten contains the entries whose scalars the last strategic merge overwrote, with their new values.
	Overwritten map[value.Entry]bool
}

// NewImplicitNull returns the null of a key with no value, which Kustomize's merge drops.
func NewImplicitNull() value.Value { return value.NewNull().WithStyle(value.Plain) }

// IsImplicitNull reports whether v is a result of NewImplicitNull.
func IsImplicitNull(v value.Value) bool { return v.Kind() == value.Null && v.Style() == value.Plain }

// mergeAsKustomize is MergeWithSchema for a whole object.
func (m merger) mergeAsKustomize(base, overlay value.Value, s *schema.Schema) (value.Value, error) {
	if m.hasIgnoredReplaceDirective(overlay) {
		return base, nil
	}
	m.Kustomize.Overwritten = map[value.Entry]bool{}
	merged, _, err := m.merge(base, overlay, s)
	if err != nil {
		return base, err
	}
	return m.normalize(merged, overlay, s)
}

// findObjectSchema returns s, or if that is nil the schema of the first candidate that has an apiVersion and a kind.
// Kustomize thus merges a Deployment by its keys even inside a custom resource.
func (m merger) findObjectSchema(s *schema.Schema, candidates ...value.Value) *schema.Schema {
	for _, candidate := range candidates {
		if s == nil && candidate.Kind() == value.Map {
			s = m.Kustomize.FindSchema(candidate)
		}
	}
	return s
}

// rejectDirectiveInNewList returns an error if list, which a patch adds to an existing map, merges by the schema s
// and has a directive item. Kustomize would output that item alone.
func (m merger) rejectDirectiveInNewList(list value.Value, s *schema.Schema) error {
	index := slices.IndexFunc(list.Items(), isDirectiveItem)
	if strategy, _ := s.Strategy(); index < 0 || strategy != schema.ByKey && strategy != schema.Union {
		return nil
	}
	return m.Origins.Errorf(list.Item(index),
		"yisp does not build a kustomization with $patch: %s in a list that the object lacks",
		getPatchDirective(list.Item(index))).
		Hint("Kustomize would output the directive as data and drop the other items; remove the directive")
}

func isDirectiveItem(item value.Value) bool { return item.Len() == 1 && getPatchDirective(item) != "" }

// warnIgnoredDirective warns of a key that is a directive for Kubernetes, and data for Kustomize.
func (m merger) warnIgnoredDirective(key value.Value, directive string) {
	if directive == "$retainKeys" || directive == "$deleteFromPrimitiveList" || directive == "$setElementOrder" {
		m.Kustomize.Warn(m.Origins.Errorf(key, "Kustomize does not apply %s, and prints it as data", directive))
	}
}

// hasIgnoredReplaceDirective reports whether overlay, which is a whole object or a keyed item, has "$patch: replace".
func (m merger) hasIgnoredReplaceDirective(overlay value.Value) bool {
	if getPatchDirective(overlay) != "replace" {
		return false
	}
	m.Kustomize.Warn(m.Origins.Errorf(overlay.Get("$patch"),
		"Kustomize ignores a whole object or item with $patch: replace").
		Hint("put the directive in the map or list that is to be replaced"))
	return true
}

// adaptToBaseStyle returns overlay with the style and type that Kustomize outputs when it replaces base.
func (m merger) adaptToBaseStyle(base, overlay value.Value) (value.Value, error) {
	switch {
	case !base.Exists():
	case base.Kind() == value.Null && overlay.Is(value.Collections):
		return overlay.WithStyle(value.Unstyled), nil
	case base.Kind() != overlay.Kind() && (base.Is(value.Collections) || overlay.Is(value.Collections)):
		return overlay, m.Origins.Errorf(overlay, "the patch has %s where the object has %s",
			overlay.Kind().Describe(), base.Kind().Describe()).AddRelated(m.Origins.Pos(base), "the object's value")
	case base.Is(value.Collections) && base.Len() > 0:
		return overlay.WithStyle(base.Style()), nil
	case base.Style().ForcesString():
		// The old quotes are kept, so any value becomes a string.
		return value.NewString(overlay.Text()).WithStyle(base.Style()).At(overlay.Origin()), nil
	case overlay.Style().ForcesString():
		return overlay.WithStyle(value.Unstyled), nil
	}
	return overlay, nil
}

// mergeListsAsKustomize merges two lists that have the schema s. The base may be None.
func (m merger) mergeListsAsKustomize(base, overlay value.Value, s *schema.Schema) (value.Value, error) {
	strategy, keys := s.Strategy()
	if strategy != schema.ByKey && strategy != schema.Union {
		m.warnReplacedItems(base, overlay)
		return m.recordWrite(base, overlay, "merged")
	}
	items := overlay.Items()
	if index := slices.IndexFunc(items, isDirectiveItem); index >= 0 {
		directiveValue := getPatchDirective(items[index])
		hasDirective := func(item value.Value) bool { return getPatchDirective(item) != "" }
		conflictsAfter := func(item value.Value) bool {
			return hasDirective(item) && (getPatchDirective(item) != "delete" || directiveValue != "replace")
		}
		if slices.ContainsFunc(items[:index], hasDirective) || slices.ContainsFunc(items[index+1:], conflictsAfter) {
			return base, m.Origins.Errorf(items[index],
				"yisp does not build a kustomization with $patch both for a list and in one of its items").
				Hint("Kustomize would misapply them; remove one of the two directives")
		}
		overlay = overlay.Splice(index, index+1)
		if directiveValue == "delete" {
			return value.Value{}, nil
		}
		if directiveValue == "replace" {
			return m.replace(base, overlay, s)
		}
	}
	if !base.Exists() {
		base = value.NewList(nil).InheritFrom(overlay)
	}
	return m.mergeAndPrepend(base, overlay.Items(), s.Items(), keys)
}

func (m merger) warnReplacedItems(base, overlay value.Value) {
	if index := slices.IndexFunc(overlay.Items(), func(v value.Value) bool {
		return getPatchDirective(v) != ""
	}); index >= 0 {
		m.Kustomize.Warn(m.Origins.Errorf(overlay.Item(index),
			"Kustomize has no key for this list, so it prints $patch as data"))
		return
	}
	if !areAllNamed(base.Items()) || !areAllNamed(overlay.Items()) {
		return
	}
	itemsByName := make(map[string]value.Value, overlay.Len())
	for _, item := range overlay.Items() {
		itemsByName[item.Get(value.NameField).Text()] = item
	}
	for _, old := range base.Items() {
		item := itemsByName[old.Get(value.NameField).Text()]
		if slices.ContainsFunc(old.Entries(), func(e value.Entry) bool { return !item.Get(e.Name()).Exists() }) {
			m.Kustomize.Warn(m.Origins.Errorf(overlay,
				"Kustomize has no key for this list, so it replaces the old items").
				AddRelated(m.Origins.Pos(old), "all or part of this one is lost").
				Hint("to change one item, use a JSON patch"))
			return
		}
	}
}

// listItemKey identifies an item of a list that merges. The first key is the primary one, and the others may be
// missing. A list without keys contains scalars.
type listItemKey struct{ primary, secondary string }

func getItemKey(item value.Value, keys []string) (key listItemKey, ok bool) {
	if len(keys) == 0 {
		return listItemKey{primary: item.Text()}, item.Is(value.NonNullScalars)
	}
	key.primary, ok = item.FieldIdentity(keys[0])
	key.secondary, _ = item.Identity(keys[1:], nil)
	return key, ok
}

// findPrimaryKeysWithSecondary returns the primary keys of the items that have a secondary key.
func findPrimaryKeysWithSecondary(items []value.Value, keys []string) map[string]bool {
	found := map[string]bool{}
	for _, item := range items {
		if key, _ := getItemKey(item, keys); key.secondary != "" {
			found[key.primary] = true
		}
	}
	return found
}

// mergeAndPrepend merges items, which have the schema s, into those of list with the same keys, and puts them first.
// Where items have a secondary key, as ports may, only the new ones go first.
func (m merger) mergeAndPrepend(
	list value.Value, items []value.Value, s *schema.Schema, keys []string,
) (value.Value, error) {
	old := slices.Clone(list.Items())
	indexesByKey := make(map[listItemKey][]int, len(old))
	for i, item := range old {
		key, _ := getItemKey(item, keys)
		indexesByKey[key] = append(indexesByKey[key], i)
	}
	hasSecondary := findPrimaryKeysWithSecondary(slices.Concat(old, items), keys)
	var front []value.Value
	seen := make(map[listItemKey]bool, len(items))
	for _, item := range items {
		key, ok := getItemKey(item, keys)
		if !ok && len(old) > 0 {
			return list, m.newMissingMergeKeyError(item, keys)
		}
		if seen[key] && len(old) > 0 {
			m.Kustomize.Warn(m.Origins.Errorf(item,
				"Kustomize ignores this item, as the patch has one with the same key"))
			continue
		}
		seen[key] = true
		matches := indexesByKey[key]
		dropped := len(matches) == 0 && len(indexesByKey[listItemKey{primary: key.primary}]) > 0
		if key.secondary == "" {
			dropped = hasSecondary[key.primary] || len(hasSecondary) > 0 && hasDeleteDirective(item)
		}
		if dropped {
			m.Kustomize.Warn(m.Origins.Errorf(item, "Kustomize drops this item, because only some items set their %s",
				keys[1]).
				Hint("write %s in every item of the object and the patch, or in none", keys[1]))
			continue
		}
		var target value.Value
		if len(matches) > 0 {
			target = old[matches[0]]
		}
		merged, err := m.mergeKeyedItem(target, item, s, keys)
		switch {
		case err != nil:
			return list, err
		case !merged.Exists():
			for _, i := range matches {
				list = m.Origins.RecordRemoval(list, strconv.Itoa(i), old[i], item, m.Op.WithVerb("removed"))
				old[i] = value.Value{}
			}
		case len(matches) == 0:
			front = append(front, merged)
		case len(hasSecondary) > 0:
			old[matches[0]] = merged
		default:
			front = append(front, merged)
			old[matches[0]] = value.Value{}
		}
	}
	old = slices.DeleteFunc(old, func(item value.Value) bool { return !item.Exists() })
	return value.NewList(append(front, old...)).InheritFrom(list), m.Meter.Charge(int64(len(old)))
}

func (m merger) newMissingMergeKeyError(item value.Value, keys []string) error {
	if len(keys) == 0 {
		return m.Origins.Errorf(item, "this list must contain strings, not %s", item.Describe())
	}
	return m.Origins.Errorf(item, "this item lacks %q, the merge key of its list", keys[0]).
		Hint("Kustomize may erase the list for this; add the key, or add the item {$patch: replace}")
}

func (m merger) mergeKeyedItem(old, item value.Value, s *schema.Schema, keys []string) (value.Value, error) {
	if old.Exists() && (len(keys) == 0 || m.hasIgnoredReplaceDirective(item)) {
		return old, nil
	}
	if old.Exists() && m.isKeyOnlySelector(item, keys[0]) {
		item = item.Without(keys[0])
	}
	merged, _, err := m.merge(old, item, s)
	return merged, err
}
