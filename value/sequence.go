package value

import (
	"slices"
	"sync/atomic"
)

// sequence is a persistent array: any edit costs O(log n) and leaves the old
// version intact, which keeps folds and long runs of patches linear.
type sequence[T any] struct {
	root       *rope[T]
	tail       *chunk[T] // shared with the versions that this one was appended to
	tailLength int       // the number of items of tail that belong to this version
}

const chunkSize = 32

// chunk stores the last items of the versions that share it. Each slot is written once, by the version that claims it,
// and a version reads only the slots before its own end. So versions on different goroutines never race on a slot.
type chunk[T any] struct {
	claimed atomic.Int32 // the number of claimed slots
	items   [chunkSize]T
}

// claimSlot reserves slot for the caller, and reports false if it is out of range or already claimed.
func (c *chunk[T]) claimSlot(slot int) bool {
	return slot < chunkSize && c.claimed.CompareAndSwap(int32(slot), int32(slot+1))
}

func newSequence[T any](items []T) sequence[T] { return sequence[T]{root: newLeaf(items)} }

func (s sequence[T]) len() int { return s.root.len() + s.tailLength }

func (s sequence[T]) at(i int) T {
	if n := s.root.len(); i >= n {
		return s.tail.items[i-n]
	}
	r := s.root
	for r.items == nil {
		if n := r.left.size; i < n {
			r = r.left
		} else {
			r = r.right
			i -= n
		}
	}
	return r.items[i]
}

// push appends in place when no other version has claimed the next slot, and else starts a new tail.
func (s sequence[T]) push(item T) sequence[T] {
	if s.tail == nil || !s.tail.claimSlot(s.tailLength) {
		s = sequence[T]{root: s.toRope(), tail: new(chunk[T])}
		s.tail.claimed.Store(1)
	}
	s.tail.items[s.tailLength] = item
	s.tailLength++
	return s
}

func (s sequence[T]) set(i int, item T) sequence[T] {
	if i >= s.root.len() {
		s = sequence[T]{root: s.toRope()}
	}
	s.root = s.root.set(i, item)
	return s
}

// toRope returns all the items, including the tail, as one rope.
func (s sequence[T]) toRope() *rope[T] {
	if s.tailLength == 0 {
		return s.root
	}
	return joinRopes(s.root, newLeaf(s.tail.items[:s.tailLength]))
}

// toSlice returns the items, copying only if they are not contiguous.
func (s sequence[T]) toSlice() []T {
	r := s.toRope()
	if r != nil && r.items != nil {
		return slices.Clip(r.items)
	}
	return r.appendTo(make([]T, 0, r.len()))
}

// rope is a height-balanced tree whose leaves are slices of any length. Nil is empty.
type rope[T any] struct {
	left, right  *rope[T]
	items        []T
	size, height int
}

// maxCopiedLeafSize is the maximum number of items that an edit copies.
const maxCopiedLeafSize = 8

func newLeaf[T any](items []T) *rope[T] {
	if len(items) == 0 {
		return nil
	}
	return &rope[T]{items: items, size: len(items)}
}

// newBranch joins two non-empty ropes of similar height.
func newBranch[T any](l, r *rope[T]) *rope[T] {
	return &rope[T]{left: l, right: r, size: l.size + r.size, height: max(l.height, r.height) + 1}
}

func (r *rope[T]) len() int {
	if r == nil {
		return 0
	}
	return r.size
}

// joinRopes returns the items of l and then those of r, as a balanced rope.
func joinRopes[T any](l, r *rope[T]) *rope[T] {
	switch {
	case l == nil:
		return r
	case r == nil:
		return l
	case l.size+r.size <= maxCopiedLeafSize:
		return newLeaf(r.appendTo(l.appendTo(make([]T, 0, l.size+r.size))))
	case l.height > r.height+1:
		return joinAndRotate(l.left, joinRopes(l.right, r))
	case r.height > l.height+1:
		return joinAndRotate(joinRopes(l, r.left), r.right)
	}
	return newBranch(l, r)
}

// joinAndRotate joins two ropes, rotating if their heights differ by more than one.
func joinAndRotate[T any](l, r *rope[T]) *rope[T] {
	switch {
	case l.height > r.height+1:
		if l.left.height >= l.right.height {
			return newBranch(l.left, newBranch(l.right, r))
		}
		return newBranch(newBranch(l.left, l.right.left), newBranch(l.right.right, r))
	case r.height > l.height+1:
		if r.right.height >= r.left.height {
			return newBranch(newBranch(l, r.left), r.right)
		}
		return newBranch(newBranch(l, r.left.left), newBranch(r.left.right, r.right))
	}
	return newBranch(l, r)
}

// set returns the rope with item i replaced. It halves a long leaf, and copies only a short one.
func (r *rope[T]) set(i int, item T) *rope[T] {
	left, right := r.left, r.right
	if r.items != nil {
		if r.size <= maxCopiedLeafSize {
			items := slices.Clone(r.items)
			items[i] = item
			return newLeaf(items)
		}
		left, right = newLeaf(r.items[:r.size/2]), newLeaf(r.items[r.size/2:])
	}
	if i < left.size {
		return joinRopes(left.set(i, item), right)
	}
	return joinRopes(left, right.set(i-left.size, item))
}

// slice returns the items [from, to), sharing their memory. The bounds are clamped to the rope.
func (r *rope[T]) slice(from, to int) *rope[T] {
	from, to = max(from, 0), min(to, r.len())
	switch {
	case from >= to:
		return nil
	case to-from == r.size:
		return r
	case r.items != nil:
		return newLeaf(r.items[from:to])
	}
	return joinRopes(r.left.slice(from, to), r.right.slice(from-r.left.size, to-r.left.size))
}

func (r *rope[T]) appendTo(out []T) []T {
	switch {
	case r == nil:
		return out
	case r.items != nil:
		return append(out, r.items...)
	}
	return r.right.appendTo(r.left.appendTo(out))
}
