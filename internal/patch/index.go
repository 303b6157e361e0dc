package patch

import (
	"slices"
	"sort"

	"yisp/value"
)

// Indexes caches the item indexes of a few large keyed lists, and updates them on each edit. Without it, every patch of
// a long sequence would scan the list. The zero value is ready to use. It is not safe for concurrent use.
type Indexes struct {
	recent [8]*itemIndex
	oldest int // the element of recent to evict next
}

// keySelector extracts the key of a list item.
type keySelector struct {
	name   string // equal for two selectors only if getKey is equivalent
	getKey func(item value.Value) (key string, ok bool)
}

// itemIndex finds the items of one list by key.
//
// It stores slots rather than indexes. An item's slot is the index that it would have if nothing had been removed, so a
// removal need not renumber the items after it.
type itemIndex struct {
	keySelector
	list         value.Value
	slotsByKey   map[string][]int // in ascending order
	removedSlots []int            // in ascending order
}

// findItems returns the indexes of the items with key, in descending order so that they can be removed one by one.
func (e *Editor) findItems(list value.Value, selector keySelector, key string) ([]int, error) {
	const minIndexedLength = 32
	var found []int
	if list.Len() < minIndexedLength {
		for i, item := range slices.Backward(list.Items()) {
			if itemKey, ok := selector.getKey(item); ok && itemKey == key {
				found = append(found, i)
			}
		}
		return found, nil
	}
	index := e.Indexes.lookup(list, selector)
	if index == nil {
		if err := e.Meter.Charge(int64(list.Len())); err != nil {
			return nil, err
		}
		index = e.Indexes.build(list, selector)
	}
	for _, slot := range slices.Backward(index.slotsByKey[key]) {
		removedBefore, _ := slices.BinarySearch(index.removedSlots, slot)
		found = append(found, slot-removedBefore)
	}
	return found, nil
}

func (all *Indexes) lookup(list value.Value, selector keySelector) *itemIndex {
	for _, index := range all.recent {
		if index != nil && index.name == selector.name && index.list.Same(list) {
			return index
		}
	}
	return nil
}

// build indexes list, and evicts the oldest index.
func (all *Indexes) build(list value.Value, selector keySelector) *itemIndex {
	index := &itemIndex{keySelector: selector, list: list, slotsByKey: make(map[string][]int, list.Len())}
	for i, item := range list.Items() {
		index.add(item, i)
	}
	all.recent[all.oldest] = index
	all.oldest = (all.oldest + 1) % len(all.recent)
	return index
}

// setItem returns list with item at index i, replacing the existing item or else appending. None removes the existing
// item. The cached indexes of list are transferred to the result.
func (e *Editor) setItem(list value.Value, i int, item value.Value) value.Value {
	old := list.Item(i)
	var edited value.Value
	switch {
	case !old.Exists():
		edited = list.Append(item)
	case item.Exists():
		edited = list.WithItem(i, item)
	default:
		edited = list.Splice(i, i+1)
	}
	for _, index := range e.Indexes.recent {
		if index != nil && index.list.Same(list) {
			index.list = edited
			index.replace(i, old, item)
		}
	}
	return edited
}

// replace records that item has replaced old at index i. Either may be None.
func (x *itemIndex) replace(i int, old, item value.Value) {
	// The nth removed slot is preceded by removedSlots[n]-n remaining items.
	removedBefore := sort.Search(len(x.removedSlots), func(n int) bool { return x.removedSlots[n]-n > i })
	slot := i + removedBefore
	if key, ok := x.getKey(old); ok {
		if index, found := slices.BinarySearch(x.slotsByKey[key], slot); found {
			x.slotsByKey[key] = slices.Delete(x.slotsByKey[key], index, index+1)
		}
	}
	if item.Exists() {
		x.add(item, slot)
	} else {
		x.removedSlots = slices.Insert(x.removedSlots, removedBefore, slot)
	}
}

func (x *itemIndex) add(item value.Value, slot int) {
	if key, ok := x.getKey(item); ok {
		insertAt, _ := slices.BinarySearch(x.slotsByKey[key], slot)
		x.slotsByKey[key] = slices.Insert(x.slotsByKey[key], insertAt, slot)
	}
}
