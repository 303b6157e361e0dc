package builtins

import (
	"maps"
	"slices"

	"yisp/eval"
	"yisp/internal/limit"
	"yisp/value"
)

// This file contains the builtins that build a map from entries, or decompose one.

// toMapKey converts v, which came from argument i, to a key.
func toMapKey(c call, i int, v value.Value) (result, error) {
	if !v.Is(value.NonNullScalars) {
		return fail(c.Errorf(i, "a key must be a string, a number or a boolean, not %s", v.Describe()))
	}
	key := v.AsKey().WithDefaulted(false).At(value.Origin(c.Origins.Pos(v)))
	return key, c.Meter.Charge(limit.EntrySteps + v.ExpandedSize())
}

// addMapEntry adds a key and a value to a new map. The key came from argument i.
func addMapEntry(c call, b *value.MapBuilder, i int, key, v value.Value) error {
	v = c.RecordComputedKey(v, key, c.ArgPos(i))
	key, err := toMapKey(c, i, key)
	if err != nil {
		return err
	}
	if first := b.Find(key.Str()); first >= 0 {
		return c.Origins.NewDuplicateKeyError(b.Entries[first].Key, key)
	}
	b.Add(value.Entry{Key: key, Value: v})
	return nil
}

func makeMap(c call) (result, error) {
	if len(c.Args)%2 != 0 {
		return fail(c.Errorf(len(c.Args)-1, "maps.make needs an even number of arguments, and this key has no value"))
	}
	b := value.MapBuilder{Entries: make([]value.Entry, 0, len(c.Args)/2)}
	for i := 0; i < len(c.Args); i += 2 {
		if err := addMapEntry(c, &b, i, c.Args[i], c.Args[i+1]); err != nil {
			return fail(err)
		}
	}
	return b.Map(), nil
}

func makeMapFromEntries(c call) (result, error) {
	pairs := c.Args[0].Items()
	b := value.MapBuilder{Entries: make([]value.Entry, 0, len(pairs))}
	for i, pair := range pairs {
		key, v := pair.Item(0), pair.Item(1)
		if pair.Kind() == value.Map {
			key, v = pair.Get("key"), pair.Get("value")
		}
		if pair.Len() != 2 || !key.Exists() || !v.Exists() {
			err := c.Errorf(0, "maps.from-entries needs pairs [key, value], and item %d is %s", i, pair.Preview())
			if isOnePair := len(pairs) == 2 && pairs[0].Is(value.NonNullScalars); isOnePair {
				return fail(c.SuggestListArg(err))
			}
			return fail(err)
		}
		if err := addMapEntry(c, &b, 0, key, v); err != nil {
			return fail(err)
		}
	}
	return b.Map(), nil
}

// newEntryListBuiltin returns a builtin that maps each entry of its argument to a list item.
func newEntryListBuiltin(item func(call, value.Entry) value.Value) func(call) (result, error) {
	return func(c call) (result, error) {
		return buildList(c, c.Args[0].Entries(), func(_ int, e value.Entry) (result, error) {
			return item(c, e), c.Meter.Charge(limit.ItemSteps)
		})
	}
}

// forEachKey visits the keys in the arguments after the first.
func forEachKey(c call, visit func(key string)) error {
	for i := 1; i < len(c.Args); i++ {
		err := forEachLeaf(c, c.Args[i], func(v value.Value) error {
			key, err := toMapKey(c, i, v)
			if err != nil {
				return err
			}
			visit(key.Str())
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// pickKeys looks each key up rather than scanning the map, so that a few keys of a large map cost little.
func pickKeys(c call) (result, error) {
	m := c.Args[0]
	byRank := map[int]value.Entry{}
	err := forEachKey(c, func(key string) {
		if rank := m.KeyOrder(key); rank >= 0 {
			byRank[rank] = m.Entry(key)
		}
	})
	if err != nil {
		return fail(err)
	}
	kept := make([]value.Entry, 0, len(byRank))
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		kept = append(kept, byRank[rank])
	}
	return retainEntries(c, kept), nil
}

func omitKeys(c call) (result, error) {
	m := c.Args[0]
	op := c.NewCallOp("removed")
	err := forEachKey(c, func(key string) {
		if old := m.Get(key); old.Exists() {
			m = c.Origins.RecordRemoval(m.Without(key), key, old, c.WithCallOrigin(old), op)
		}
	})
	if err != nil {
		return fail(err)
	}
	return m, c.Meter.Charge(limit.EditCost(m))
}

func filterEntries(c call) (result, error) {
	var kept []value.Entry
	for _, e := range c.Args[0].Entries() {
		filtered, err := keepItemIfMatches(c, e.Value, true, c.GetTypedKey(e), e.Value)
		if err != nil {
			return fail(err)
		}
		if filtered.Exists() {
			kept = append(kept, value.Entry{Key: e.Key, Value: filtered})
		}
	}
	return retainEntries(c, kept), c.Meter.Charge(limit.EntrySteps * int64(len(kept)))
}

// retainEntries returns the first argument with only the entries in kept, and records the removals.
func retainEntries(c call, kept []value.Entry) value.Value {
	filtered := value.NewMap(kept...).InheritFrom(c.Args[0])
	if op := c.NewCallOp("removed"); op != nil {
		for _, e := range c.Args[0].Entries() {
			if !filtered.Get(e.Name()).Exists() {
				filtered = c.Origins.RecordRemoval(filtered, e.Name(), e.Value, c.WithCallOrigin(e.Value), op)
			}
		}
	}
	return filtered
}

func mapValues(c call) (result, error) {
	m, fn := c.Args[0], c.Args[1]
	withKey := eval.Arity(fn) == 2
	entries := slices.Clone(m.Entries())
	for i, e := range entries {
		var mapped value.Value
		var err error
		if withKey {
			mapped, err = c.Apply(fn, c.GetTypedKey(e), e.Value)
		} else {
			mapped, err = c.Apply(fn, e.Value)
		}
		if err != nil {
			return fail(err)
		}
		// A value that the function changes no longer counts as defaulted.
		isDefaulted := e.Key.IsDefaulted() && value.Equal(mapped, e.Value)
		entries[i] = value.Entry{Key: e.Key.WithDefaulted(isDefaulted), Value: mapped}
	}
	return c.WithFirstArgPos(m.WithEntries(entries)), c.Meter.Charge(limit.EntrySteps * int64(len(entries)))
}
