package value

import (
	"cmp"
	"hash/maphash"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Equal reports whether a and b are the same data. Key order is ignored, and 1 equals 1.0. Its cost is at most the
// smaller ExpandedSize.
func Equal(a, b Value) bool {
	switch {
	case a.Same(b):
		return true
	case a.Is(Numbers) && b.Is(Numbers):
		return CompareNumbers(a, b) == 0
	case a.Kind() != b.Kind() || a.Len() != b.Len():
		return false
	}
	switch a.Kind() {
	case String:
		return a.Str() == b.Str()
	case List:
		others := b.Items()
		for i, item := range a.Items() {
			if !Equal(item, others[i]) {
				return false
			}
		}
		return true
	case Map:
		others := b.Entries()
		for i, e := range a.Entries() {
			other := others[i].Value
			if others[i].Name() != e.Name() {
				other = b.Get(e.Name())
			}
			if !Equal(e.Value, other) {
				return false
			}
		}
		return true
	case Tagged:
		tagA, innerA := a.Tag()
		tagB, innerB := b.Tag()
		return tagA == tagB && Equal(innerA, innerB)
	default:
		return false
	}
}

// CompareNumbers orders two numbers exactly. NaN equals itself and sorts first.
func CompareNumbers(a, b Value) int {
	if a.Kind() == Int && b.Kind() == Int {
		return cmp.Compare(a.Int(), b.Int())
	}
	x, y := a.Float(), b.Float()
	order := cmp.Compare(x, y)
	bothFloats := a.Kind() == Float && b.Kind() == Float
	if order != 0 || bothFloats || math.Abs(x) < exactFloatLimit {
		return order
	}
	// Both are integral and round to the same float, so compare their digits.
	order = compareMagnitudes(a, b)
	if x < 0 {
		return -order
	}
	return order
}

// exactFloatLimit is the magnitude below which a float represents every integer exactly.
const exactFloatLimit = 1 << 53

// compareMagnitudes orders two integral numbers of the same sign by absolute value.
func compareMagnitudes(a, b Value) int {
	// An integer of over 308 digits rounds to infinity, but is still less.
	switch {
	case a.Kind() == Float && math.IsInf(a.Float(), 0):
		return 1
	case b.Kind() == Float && math.IsInf(b.Float(), 0):
		return -1
	}
	p, q := formatInteger(a), formatInteger(b)
	return cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q))
}

// formatInteger formats an integral number in decimal, so that equal numbers of any kind have the same text.
func formatInteger(v Value) string {
	switch v.Kind() {
	case Int:
		return strconv.FormatInt(v.Int(), 10)
	case Float:
		return big.NewFloat(v.Float()).Text('f', 0)
	}
	return v.CanonicalText()
}

// Set detects duplicates according to Equal. Adding a value costs its ExpandedSize in steps.
type Set struct {
	seed    maphash.Seed
	buckets map[uint64][]int // indexes into members, by hash
	members []Value
}

// Add inserts v, and returns the equal value that was already in the set, or None.
func (s *Set) Add(v Value) Value {
	oldCount := len(s.members)
	if n := s.Intern(v); n < oldCount {
		return s.members[n]
	}
	return Value{}
}

// Intern inserts v, and returns an ID that only equal values share.
func (s *Set) Intern(v Value) int {
	if s.buckets == nil {
		s.seed = maphash.MakeSeed()
		s.buckets = map[uint64][]int{}
	}
	h := s.hash(v)
	for _, n := range s.buckets[h] {
		if Equal(s.members[n], v) {
			return n
		}
	}
	s.buckets[h] = append(s.buckets[h], len(s.members))
	s.members = append(s.members, v)
	return len(s.members) - 1
}

func (s *Set) hash(v Value) uint64 {
	h := uint64(v.Kind())
	switch v.Kind() {
	case Int, BigInt, Float:
		switch f := v.Float(); {
		case math.IsNaN(f):
			return 0
		case math.Abs(f) >= exactFloatLimit:
			return maphash.String(s.seed, formatInteger(v))
		default:
			return maphash.Comparable(s.seed, f)
		}
	case String:
		return maphash.String(s.seed, v.Str())
	case List:
		for _, item := range v.Items() {
			h = maphash.Comparable(s.seed, [2]uint64{h, s.hash(item)})
		}
	case Map:
		// A sum does not depend on the order of the keys.
		for _, e := range v.Entries() {
			h += maphash.Comparable(s.seed, [2]uint64{s.hash(e.Key), s.hash(e.Value)})
		}
	case Tagged:
		_, inner := v.Tag()
		return s.hash(inner)
	default:
		return maphash.Comparable(s.seed, v.At(0))
	}
	return h
}
