package edit

import (
	"yisp/internal/limit"
	"yisp/value"
)

// This file joins lists of blocks: moved, import, removed, and a provider's configurations.

// identityRule determines when two blocks of a list are the same block.
type identityRule uint8

const (
	byContent identityRule = iota
	byAlias
	byAddress // the address that a moved, removed or import block is about
)

// getIdentity returns the value by which block is compared.
func (l identityRule) getIdentity(block value.Value) value.Value {
	switch {
	case l == byAlias:
		return block.Get("alias").OrNull()
	case l == byAddress && block.Get("from").Exists():
		return block.Get("from")
	case l == byAddress && block.Get("to").Exists() && !block.Get("for_each").Exists():
		return block.Get("to")
	}
	return block
}

// indexKey is the cache key of a list's index. list has no origin, since that changes while the items do not.
type indexKey struct {
	list value.Value
	rule identityRule
}

// takeIdentityIndex returns the identities of the blocks in list, numbered by index, or nil if two blocks share one.
// The caller owns the set.
func (ed Editor) takeIdentityIndex(list value.Value, rule identityRule) (*value.Set, error) {
	key := indexKey{list: list.At(0), rule: rule}
	if known := ed.State.indexes[key]; known != nil {
		delete(ed.State.indexes, key)
		return known, nil
	}
	if err := ed.Meter.Charge(list.ExpandedSize()); err != nil {
		return nil, err
	}
	identities := &value.Set{}
	for _, block := range list.Items() {
		if identities.Add(rule.getIdentity(block)).Exists() {
			return nil, nil
		}
	}
	return identities, nil
}

func (m *State) cacheIndex(list value.Value, rule identityRule, identities *value.Set) {
	const minCachedLength = 16 // Indexing a shorter list again costs about as much as caching it.
	if list.Len() < minCachedLength {
		return
	}
	if m.indexes == nil {
		m.indexes = map[indexKey]*value.Set{}
	}
	m.indexes[indexKey{list: list.At(0), rule: rule}] = identities
}

// joinLists returns the blocks of base and then those of later. It merges two with the same identity by
// mergeDuplicates. A single block remains a map if base was one.
func (ed Editor) joinLists(base, later value.Value, rule identityRule, mergeDuplicates mergeFunc) (value.Value, error) {
	list := toList(base)
	identities, err := ed.takeIdentityIndex(list, rule)
	if err != nil {
		return base, err
	}
	added := toList(later)
	if identities == nil {
		// The first list repeats a block, so its blocks are joined one by one as well.
		added = list.Concat(added)
		list = value.NewList(nil).InheritFrom(list)
		identities = &value.Set{}
	}
	for _, block := range added.Items() {
		if err := ed.Meter.Charge(block.ExpandedSize() + limit.EditCost(list)); err != nil {
			return base, err
		}
		index := identities.Intern(rule.getIdentity(block))
		if index < list.Len() {
			block, err = mergeDuplicates(list.Item(index), block)
			list = list.WithItem(index, block)
		} else {
			block, err = ed.recordInsertion(block)
			list = list.Append(block)
		}
		if err != nil {
			return base, err
		}
	}
	if list.Len() == 1 && base.Kind() == value.Map {
		return list.Item(0), nil
	}
	ed.State.cacheIndex(list, rule, identities)
	return list, nil
}

// mergeFunc merges two values at the same path.
type mergeFunc func(earlier, later value.Value) (value.Value, error)

func keepEarlier(earlier, _ value.Value) (value.Value, error) { return earlier, nil }
