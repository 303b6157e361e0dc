package value

import "slices"

// maxFlatLength is the maximum number of children that an edit copies, and of keys that a lookup scans.
const maxFlatLength = 32

// largeList is a list too long to copy on an edit. It is immutable once it is a Value.
type largeList struct {
	items     sequence[Value]
	histogram depthHistogram
}

// NewList returns a list that takes ownership of items.
func NewList(items []Value) Value {
	if len(items) > maxFlatLength {
		l := largeList{items: newSequence(items), histogram: newDepthHistogram(items)}
		return l.toValue()
	}
	var m childStats
	for _, item := range items {
		m.add(item)
	}
	return m.newFlatList(items)
}

// NewStream returns a list that, as a document, is output as one document per item.
func NewStream(items []Value) Value { return NewList(items).AsStream(true) }

// IsStream reports whether v is a stream.
func (v Value) IsStream() bool { return v.shape&flagStream != 0 }

// AsStream returns the list v as a stream, or as an ordinary list.
func (v Value) AsStream(stream bool) Value {
	v.shape &^= flagStream
	if stream {
		v.shape |= flagStream
	}
	return v
}

// InheritFrom returns the collection v with the origin, the style and the stream flag of the collection old.
func (v Value) InheritFrom(old Value) Value {
	const inherited = flagStream | styleMask
	v.shape &^= inherited
	if old.Is(Collections) {
		v.shape |= old.shape & inherited
	}
	return v.At(old.origin)
}

// Items returns the items of a list, and nil for anything else. It may take O(n).
func (v Value) Items() []Value {
	switch {
	case v.Kind() != List:
		return nil
	case v.isLarge():
		return v.largeList().items.toSlice()
	}
	return v.flatItems()
}

// Item returns item i of a list, or None if there is no such item.
func (v Value) Item(i int) Value {
	switch {
	case v.Kind() != List || i < 0 || i >= v.Len():
		return Value{}
	case v.isLarge():
		return v.largeList().items.at(i)
	}
	return v.flatItems()[i]
}

// cloneAsLargeList returns a shallow copy of the list v as a largeList, whose fields the caller may replace.
func (v Value) cloneAsLargeList() *largeList {
	if v.Kind() == List && v.isLarge() {
		return new(*v.largeList())
	}
	return &largeList{items: newSequence(v.Items()), histogram: newDepthHistogram(v.Items())}
}

// WithItem returns the list v with item i replaced.
func (v Value) WithItem(i int, item Value) Value {
	if v.Len() <= maxFlatLength {
		items := slices.Clone(v.Items())
		items[i] = item
		return NewList(items).InheritFrom(v)
	}
	l := v.cloneAsLargeList()
	l.histogram = l.histogram.withReplacedChild(v.Item(i), item)
	l.items = l.items.set(i, item)
	return l.toValue().InheritFrom(v)
}

// Append returns the list v with one more item.
func (v Value) Append(item Value) Value {
	if v.Len() < maxFlatLength {
		return NewList(append(slices.Clip(v.Items()), item)).InheritFrom(v)
	}
	l := v.cloneAsLargeList()
	l.histogram = l.histogram.withChild(item)
	l.items = l.items.push(item)
	return l.toValue().InheritFrom(v)
}

// Concat returns the items of the list v, then those of the list w.
func (v Value) Concat(w Value) Value {
	switch {
	case w.Len() == 0:
		return v
	case v.Len()+w.Len() <= maxFlatLength:
		return NewList(slices.Concat(v.Items(), w.Items())).InheritFrom(v)
	case w.Len() == 1:
		return v.Append(w.Item(0))
	}
	l, after := v.cloneAsLargeList(), w.cloneAsLargeList()
	l.histogram = l.histogram.merge(after.histogram)
	l.items = sequence[Value]{root: joinRopes(l.items.toRope(), after.items.toRope())}
	return l.toValue().InheritFrom(v)
}

// Slice returns the items [from, to) of the list v. It visits the retained items or the removed ones, whichever are
// fewer.
func (v Value) Slice(from, to int) Value {
	l := v.cloneAsLargeList()
	l.items = sequence[Value]{root: l.items.toRope().slice(from, to)}
	if to-from <= max(maxFlatLength, v.Len()/2) {
		return NewList(l.items.toSlice()).InheritFrom(v)
	}
	l.histogram = l.histogram.clone()
	for i := range from {
		l.histogram.remove(v.Item(i))
	}
	for i := to; i < v.Len(); i++ {
		l.histogram.remove(v.Item(i))
	}
	return l.toValue().InheritFrom(v)
}

// Splice returns the list v with the range [from, to) replaced by items.
func (v Value) Splice(from, to int, items ...Value) Value {
	if v.Len() <= maxFlatLength {
		return NewList(slices.Concat(v.Items()[:from], items, v.Items()[to:])).InheritFrom(v)
	}
	l := v.cloneAsLargeList()
	l.histogram = l.histogram.merge(newDepthHistogram(items))
	for i := from; i < to; i++ {
		l.histogram.remove(v.Item(i))
	}
	old := l.items.toRope()
	before, after := old.slice(0, from), old.slice(to, v.Len())
	l.items = sequence[Value]{root: joinRopes(joinRopes(before, newLeaf(items)), after)}
	return l.toValue().InheritFrom(v)
}
