package value

import (
	"math"
	"slices"
)

// Limits on the shape of data.
const (
	MaxDepth = 1000
	MaxItems = 10_000_000
)

// BytesPerStep is the number of string bytes that count as one node in ExpandedSize.
const BytesPerStep = 16

// maxExpandedSize is the size at which ExpandedSize saturates.
const maxExpandedSize = math.MaxUint32

// Len returns the number of items in a list or entries in a map, and otherwise 0.
func (v Value) Len() int {
	if !v.Is(Collections) {
		return 0
	}
	return int(uint32(v.bits))
}

// ExpandedSize is the cost of traversing v: its node count, with a shared node counted at each occurrence, plus one for
// every BytesPerStep bytes of a string. Every collection stores its own, so that comparing or encoding exponentially
// expanding aliases can be rejected in advance.
func (v Value) ExpandedSize() int64 {
	switch {
	case v.Kind() == String:
		return 1 + int64(v.bits/BytesPerStep)
	case v.Depth() > 0:
		return int64(v.bits >> sizeShift)
	}
	return 1
}

// Depth is the nesting depth of collections and tags in v: 0 for a scalar, and 1 for a list of scalars. Like
// ExpandedSize, it depends only on the contents of v, and not on the edits that produced it.
func (v Value) Depth() int { return int(v.shape >> depthShift) }

// keySize is what key adds to the ExpandedSize of its map. A short key adds nothing.
func keySize(key Value) int64 { return int64(key.bits / BytesPerStep) }

// childStats is the total size and the maximum depth of a collection's children.
type childStats struct {
	size  int64
	depth int
}

func (m *childStats) add(child Value) {
	m.size += child.ExpandedSize()
	m.depth = max(m.depth, child.Depth())
}

// depthHistogram is a childStats that supports removing a child. A large collection keeps one, so that an edit computes
// the new size and depth without visiting the other children.
type depthHistogram struct {
	// size is exact even beyond maxExpandedSize, as each child's size is capped at that.
	size int64
	// countByDepth[d-1] counts the children of depth d. Its last count is never zero. Versions of a collection share
	// it, so call clone before add or remove.
	countByDepth []int32
	// extraAtMaxDepth counts additional children of the maximum depth. A fold mostly adds children of equal depth, and
	// counting them here avoids copying countByDepth on each iteration.
	extraAtMaxDepth int32
}

func newDepthHistogram(items []Value) depthHistogram {
	var c depthHistogram
	for _, item := range items {
		c.add(item)
	}
	return c
}

func (c depthHistogram) stats() childStats {
	return childStats{size: c.size, depth: len(c.countByDepth)}
}

// clone returns a deep copy of c that has all its counts in countByDepth.
func (c depthHistogram) clone() depthHistogram {
	counts := slices.Clone(c.countByDepth)
	if c.extraAtMaxDepth > 0 {
		counts[len(counts)-1] += c.extraAtMaxDepth
	}
	return depthHistogram{size: c.size, countByDepth: counts}
}

func (c *depthHistogram) add(child Value) {
	c.size += child.ExpandedSize()
	if depth := child.Depth(); depth > 0 {
		c.growTo(depth)
		c.countByDepth[depth-1]++
	}
}

func (c *depthHistogram) remove(child Value) {
	c.size -= child.ExpandedSize()
	if depth := child.Depth(); depth > 0 {
		c.countByDepth[depth-1]--
	}
	for len(c.countByDepth) > 0 && c.countByDepth[len(c.countByDepth)-1] == 0 {
		c.countByDepth = c.countByDepth[:len(c.countByDepth)-1]
	}
}

// growTo extends countByDepth to include depth.
func (c *depthHistogram) growTo(depth int) {
	if missing := depth - len(c.countByDepth); missing > 0 {
		c.countByDepth = append(c.countByDepth, make([]int32, missing)...)
	}
}

// withChild returns the histogram with child added.
func (c depthHistogram) withChild(child Value) depthHistogram {
	switch child.Depth() {
	case 0:
		c.size += child.ExpandedSize()
	case len(c.countByDepth):
		c.size += child.ExpandedSize()
		c.extraAtMaxDepth++
	default:
		c = c.clone()
		c.add(child)
	}
	return c
}

// withReplacedChild returns the histogram with old replaced by child.
func (c depthHistogram) withReplacedChild(old, child Value) depthHistogram {
	if old.Depth() == child.Depth() {
		c.size += child.ExpandedSize() - old.ExpandedSize()
		return c
	}
	c = c.clone()
	c.add(child)
	c.remove(old)
	return c
}

// merge returns the combined histogram of two collections.
func (c depthHistogram) merge(other depthHistogram) depthHistogram {
	c = c.clone()
	c.size += other.size
	c.growTo(len(other.countByDepth))
	for i, count := range other.clone().countByDepth {
		c.countByDepth[i] += count
	}
	return c
}
