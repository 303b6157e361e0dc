package value

import (
	"hash/maphash"
	"sync"
)

// largeMap is a map too large to scan or to copy on an edit. It is immutable once it is a Value.
type largeMap struct {
	// entries has a slot for each key, in order. A removed entry leaves a tombstone, so slots never move.
	entries   sequence[Entry]
	index     keyIndex
	histogram depthHistogram
}

func (v Value) isLargeMap() bool { return v.Kind() == Map && v.isLarge() }

// keyIndex maps a key to its slot. Versions of a map share most of it, and a removal does not update it. A slot is
// therefore only a hint, which each version verifies against its entries.
type keyIndex struct {
	// original contains the keys that the map was created with. It is read-only, so it needs no lock.
	original map[string]int32
	// added contains the keys that edits have added since, and is nil before the first.
	added *addedKeys
	// collisions is a Map from key to slot, or None. It contains this version's keys for which added already had a
	// different slot: from another version, from before a removal, or from another key with the same hash.
	collisions Value
}

// addedKeys records the first slot that any version sharing it assigned to each key. Sharing lets a fold add a key
// without copying the index. It is safe for concurrent use.
type addedKeys struct {
	seed maphash.Seed
	mu   sync.Mutex
	// slots is keyed by a key's hash. That is enough for a hint, and a table without strings is much faster to grow and
	// to garbage-collect.
	slots map[uint32]int32
}

func (a *addedKeys) hash(name string) uint32 { return uint32(maphash.String(a.seed, name)) }

func (a *addedKeys) get(name string) (slot int32, found bool) {
	hash := a.hash(name)
	a.mu.Lock()
	defer a.mu.Unlock()
	slot, found = a.slots[hash]
	return slot, found
}

// claimSlot records slot for the key name, and reports false if a different slot is already recorded.
func (a *addedKeys) claimSlot(name string, slot int32) bool {
	hash := a.hash(name)
	a.mu.Lock()
	defer a.mu.Unlock()
	if first, found := a.slots[hash]; found {
		return first == slot
	}
	a.slots[hash] = slot
	return true
}

// withKey returns the index of a version that has added the key name at slot.
func (x keyIndex) withKey(name string, slot int32) keyIndex {
	if x.added == nil {
		x.added = &addedKeys{seed: maphash.MakeSeed(), slots: map[uint32]int32{}}
	}
	if !x.added.claimSlot(name, slot) {
		x.collisions = x.collisions.With(Field(name, NewInt(int64(slot))))
	}
	return x
}

func indexKeys(entries []Entry) map[string]int32 {
	slots := make(map[string]int32, len(entries))
	for i, e := range entries {
		slots[e.Name()] = int32(i)
	}
	return slots
}

// newLargeMap returns a map that takes ownership of entries. All their keys must be in index.
func newLargeMap(entries []Entry, index keyIndex) Value {
	l := largeMap{entries: newSequence(entries), index: index}
	for _, e := range entries {
		l.histogram.add(e.Value)
		l.histogram.size += keySize(e.Key)
	}
	return l.toValue(len(entries))
}

// find returns the slot and the entry of the key name, or -1 and a zero Entry.
func (l *largeMap) find(name string) (int, Entry) {
	if slot, found := l.index.original[name]; found {
		if e, ok := l.entryAt(int(slot), name); ok {
			return int(slot), e
		}
	}
	if l.index.added == nil {
		return -1, Entry{}
	}
	slot, found := l.index.added.get(name)
	if !found {
		return -1, Entry{}
	}
	if e, ok := l.entryAt(int(slot), name); ok {
		return int(slot), e
	}
	if slot := l.index.collisions.Get(name); slot.Exists() {
		if e, ok := l.entryAt(int(slot.Int()), name); ok {
			return int(slot.Int()), e
		}
	}
	return -1, Entry{}
}

// entryAt returns the entry at slot, and reports whether its key is name.
func (l *largeMap) entryAt(slot int, name string) (Entry, bool) {
	if slot >= l.entries.len() {
		return Entry{}, false
	}
	e := l.entries.at(slot)
	return e, e.Key.Exists() && e.Name() == name
}

// withEntryInLargeMap implements With for a large map, without preserving the origin.
func (v Value) withEntryInLargeMap(e Entry) Value {
	l := *v.largeMap()
	if slot, old := l.find(e.Name()); slot >= 0 {
		l.histogram = l.histogram.withReplacedChild(old.Value, e.Value)
		l.entries = l.entries.set(slot, e)
		return l.toValue(v.Len())
	}
	l.histogram = l.histogram.withChild(e.Value)
	l.histogram.size += keySize(e.Key)
	l.index = l.index.withKey(e.Name(), int32(l.entries.len()))
	l.entries = l.entries.push(e)
	return l.toValue(v.Len() + 1)
}

// withoutKeyInLargeMap implements Without for a large map, without preserving the origin.
func (v Value) withoutKeyInLargeMap(name string) Value {
	slot, old := v.largeMap().find(name)
	if slot < 0 {
		return v
	}
	l := *v.largeMap()
	l.histogram = l.histogram.clone()
	l.histogram.remove(old.Value)
	l.histogram.size -= keySize(old.Key)
	l.entries = l.entries.set(slot, Entry{})
	result := l.toValue(v.Len() - 1)
	if mostlyGaps := l.entries.len() > 2*result.Len(); mostlyGaps {
		return NewMap(result.Entries()...)
	}
	return result
}
