package value

import (
	"slices"
	"strconv"
)

// Entry is a key and its value. The key is a String whose origin carries the entry's comments.
type Entry struct {
	Key, Value Value
}

// Field returns an entry whose key has the position of v but none of its comments.
func Field(name string, v Value) Entry {
	key := NewString(name)
	if v.origin&MetadataBit == 0 {
		key.origin = v.origin
	}
	return Entry{Key: key, Value: v}
}

// Name returns the key as a string.
func (e Entry) Name() string { return e.Key.Str() }

// NewMap returns a map that takes ownership of entries, whose keys must be distinct.
func NewMap(entries ...Entry) Value {
	if len(entries) > maxFlatLength {
		return newLargeMap(entries, keyIndex{original: indexKeys(entries)})
	}
	var m childStats
	for _, e := range entries {
		m.add(e.Value)
		m.size += keySize(e.Key)
	}
	return m.newFlatMap(entries)
}

// WithEntries returns a map that inherits from v and takes ownership of entries, which must have v's keys in v's order.
func (v Value) WithEntries(entries []Entry) Value {
	if v.isLargeMap() && v.largeMap().entries.len() == len(entries) {
		// There are no tombstones, so each key keeps its slot and the index remains valid.
		return newLargeMap(entries, v.largeMap().index).InheritFrom(v)
	}
	return NewMap(entries...).InheritFrom(v)
}

// Entries returns a map's entries in order, and nil for anything else. It may take O(n).
func (v Value) Entries() []Entry {
	switch {
	case v.Kind() != Map:
		return nil
	case !v.isLarge():
		return v.flatEntries()
	}
	entries := v.largeMap().entries.toSlice()
	if len(entries) > v.Len() {
		entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !e.Key.Exists() })
	}
	return entries
}

// Names returns a map's keys as strings.
func (v Value) Names() []string {
	entries := v.Entries()
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names
}

// findEntry returns the index of the key name in entries, or -1.
func findEntry(entries []Entry, name string) int {
	for i := range entries {
		if key := &entries[i].Key; key.bits == uint64(len(name)) && key.Str() == name {
			return i
		}
	}
	return -1
}

// Entry returns the entry of the key name. Its value is None if v is not a map or lacks the key.
func (v Value) Entry(name string) Entry {
	if v.Kind() != Map {
		return Entry{}
	}
	if v.isLarge() {
		_, e := v.largeMap().find(name)
		return e
	}
	entries := v.flatEntries()
	if i := findEntry(entries, name); i >= 0 {
		return entries[i]
	}
	return Entry{}
}

// Get returns the value of a key, or None.
func (v Value) Get(name string) Value {
	// Most lookups are in a small map, where this saves copying the key as Entry does.
	if v.shape&(kindMask|flagLarge) != uint32(Map) {
		return v.Entry(name).Value
	}
	entries := v.flatEntries()
	if i := findEntry(entries, name); i >= 0 {
		return entries[i].Value
	}
	return Value{}
}

// KeyOrder returns a number that sorts the map's keys into their order, or -1 if the key name is absent.
func (v Value) KeyOrder(name string) int {
	if v.isLargeMap() {
		slot, _ := v.largeMap().find(name)
		return slot
	}
	return findEntry(v.Entries(), name)
}

// Child returns the map value or list item that the path segment selects, or None.
func (v Value) Child(segment string) Value {
	if v.Kind() == List {
		return v.Item(ParseIndex(segment))
	}
	return v.Get(segment)
}

// ParseIndex parses a list index: digits, with no sign or leading zero. It returns -1 for other text.
func ParseIndex(text string) int {
	if text == "" || !isAllDigits(text) || text[0] == '0' && text != "0" {
		return -1
	}
	i, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return i
}

// With returns the map v with e replacing the entry of the same key, or else appended.
func (v Value) With(e Entry) Value {
	if v.isLargeMap() {
		return v.withEntryInLargeMap(e).InheritFrom(v)
	}
	old := v.Entries()
	index := findEntry(old, e.Name())
	if index < 0 {
		index = len(old)
	}
	entries := make([]Entry, max(len(old), index+1))
	copy(entries, old)
	entries[index] = e
	return NewMap(entries...).InheritFrom(v)
}

// Without returns the map v without the key name.
func (v Value) Without(name string) Value {
	if v.isLargeMap() {
		return v.withoutKeyInLargeMap(name).InheritFrom(v)
	}
	entries := v.Entries()
	i := findEntry(entries, name)
	if i < 0 {
		return v
	}
	return NewMap(slices.Concat(entries[:i], entries[i+1:])...).InheritFrom(v)
}

// MapBuilder collects the entries of a new map. The zero value is ready to use.
type MapBuilder struct {
	Entries []Entry          // callers may modify an entry in place, but not its name
	slots   map[string]int32 // the index of each key, once there are too many to scan
}

// Find returns the index of the key name in Entries, or -1.
func (b *MapBuilder) Find(name string) int {
	if len(b.Entries) <= maxFlatLength {
		return findEntry(b.Entries, name)
	}
	if b.slots == nil {
		b.slots = indexKeys(b.Entries)
	}
	if i, ok := b.slots[name]; ok {
		return int(i)
	}
	return -1
}

// Add appends an entry whose key Find did not find.
func (b *MapBuilder) Add(e Entry) {
	if b.slots != nil {
		b.slots[e.Name()] = int32(len(b.Entries))
	}
	b.Entries = append(b.Entries, e)
}

// Map returns the map. The builder must not be used again.
func (b *MapBuilder) Map() Value {
	if b.slots == nil {
		return NewMap(b.Entries...)
	}
	return newLargeMap(b.Entries, keyIndex{original: b.slots})
}
