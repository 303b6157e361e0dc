// Package value defines yisp's immutable values.
//
// A Value is three words and is passed by copy. No function here modifies its arguments, and callers must not modify
// the returned slices. Any number of goroutines may therefore read one value, and derive edited versions from it,
// concurrently.
package value

import (
	"math"
	"unsafe"
)

// Value is any yisp value. The zero Value has the kind None.
//
// It has four fields because that is the maximum that Go keeps in registers. This is the only file that uses unsafe;
// each cast is guarded by the kind and flags.
type Value struct {
	ptr    unsafe.Pointer // a string's bytes, a collection's children, or a number's literalForms
	bits   uint64         // a number, a string's length, or a collection's length and size
	origin Origin
	shape  uint32 // kind, flags and depth
}

// sizeShift is the bit offset of a collection's ExpandedSize in Value.bits. Its length is in the lower bits.
const sizeShift = 32

// The bit fields of Value.shape.
const (
	kindMask   = 0xf
	flagStream = 1 << 6
	flagLarge  = 1 << 7 // ptr is a *largeList or a *largeMap, not an array
	flagOctal  = 1 << 8
	flagKey    = 1 << 9 // a key whose literal is a number, boolean or null
	styleShift = 10
	styleMask  = 7 << styleShift
	depthShift = 16
)

// Kind returns the runtime type of v.
func (v Value) Kind() Kind { return Kind(v.shape & kindMask) }

// Is reports whether v's kind is in the set.
func (v Value) Is(set Kinds) bool { return set&(1<<v.Kind()) != 0 }

// Exists reports whether v is not None.
func (v Value) Exists() bool { return v.Kind() != None }

// Origin returns the handle to v's provenance.
func (v Value) Origin() Origin { return v.origin }

// At returns v with the origin o.
func (v Value) At(o Origin) Value {
	v.origin = o
	return v
}

// OrNull returns null if v is None, and otherwise v.
func (v Value) OrNull() Value {
	if v.shape == uint32(None) {
		v.shape = uint32(Null)
	}
	return v
}

// Same reports whether v and w are identical in memory, which implies Equal.
func (v Value) Same(w Value) bool { return v.ptr == w.ptr && v.bits == w.bits && v.shape == w.shape }

// NewNull returns null.
func NewNull() Value { return Value{shape: uint32(Null)} }

// NewBool returns true or false.
func NewBool(b bool) Value {
	if b {
		return Value{bits: 1, shape: uint32(Bool)}
	}
	return Value{shape: uint32(Bool)}
}

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.Kind() == Bool && v.bits != 0 }

// NewInt returns an integer.
func NewInt(n int64) Value { return Value{bits: uint64(n), shape: uint32(Int)} }

// Int returns the number in an Int, and 0 for anything else.
func (v Value) Int() int64 {
	if v.Kind() != Int {
		return 0
	}
	return int64(v.bits)
}

// NewFloat returns a float.
func NewFloat(f float64) Value { return Value{bits: math.Float64bits(f), shape: uint32(Float)} }

// Float returns any number as the nearest float, and 0 for anything else.
func (v Value) Float() float64 {
	switch v.Kind() {
	case Int:
		return float64(v.Int())
	case Float, BigInt:
		return math.Float64frombits(v.bits)
	default:
		return 0
	}
}

// newBigInt returns a BigInt without digits. The caller must add them with withLiteralForms.
func newBigInt(nearest float64) Value {
	return Value{bits: math.Float64bits(nearest), shape: uint32(BigInt)}
}

func (v Value) withLiteralForms(w literalForms) Value {
	v.ptr = unsafe.Pointer(&w)
	return v
}

// WithLiteral returns the number, boolean or null v with the source literal that Text returns, such as True or ~.
func (v Value) WithLiteral(literal string) Value {
	if !v.Is(Numbers|Bools|Nulls) || literal == v.Text() {
		return v
	}
	return v.withLiteralForms(literalForms{literal: literal, canonical: v.CanonicalText()})
}

// literalForms returns the strings stored with a number, a boolean or a null, or nil.
func (v Value) literalForms() *literalForms {
	if !v.Is(Numbers | Bools | Nulls) {
		return nil
	}
	return (*literalForms)(v.ptr)
}

// IsOctal reports whether v has a literal like 0644, which YAML parsers interpret differently.
func (v Value) IsOctal() bool { return v.shape&flagOctal != 0 }

// NewString returns a string, which must be valid UTF-8.
func NewString(s string) Value {
	return Value{ptr: unsafe.Pointer(unsafe.StringData(s)), bits: uint64(len(s)), shape: uint32(String)}
}

// Str returns the text of a String, and "" for anything else.
func (v Value) Str() string {
	if v.Kind() != String {
		return ""
	}
	return unsafe.String((*byte)(v.ptr), int(v.bits))
}

// Style returns the YAML style of v in its source.
func (v Value) Style() Style { return Style(v.shape & styleMask >> styleShift) }

// WithStyle returns v with the style s.
func (v Value) WithStyle(s Style) Value {
	v.shape = v.shape&^styleMask | uint32(s)<<styleShift
	return v
}

// UnsafeString returns b as a string without copying. The caller must not modify b afterwards.
func UnsafeString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// UnsafeBytes returns s as bytes without copying. The result must not be modified.
func UnsafeBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Box wraps a function or a type, which other packages define.
type Box struct {
	Of interface{ Name() string }
}

// NewBoxed returns a Func or a Type.
func NewBoxed(k Kind, b *Box) Value {
	if k != Func {
		k = Type
	}
	return Value{ptr: unsafe.Pointer(b), shape: uint32(k)}
}

// Box returns the box of a Func or a Type, and nil for anything else.
func (v Value) Box() *Box {
	if !v.Is(1<<Func | 1<<Type) {
		return nil
	}
	return (*Box)(v.ptr)
}

// tagged is the payload of a Tagged value.
type tagged struct {
	tag   string
	inner Value
}

// NewTagged returns inner with another tool's YAML tag, such as "!Ref".
func NewTagged(tag string, inner Value) Value {
	var m childStats
	m.add(inner)
	return m.newValue(Tagged, unsafe.Pointer(&tagged{tag: tag, inner: inner}), 0, 0)
}

// Tag returns the parts of a Tagged.
func (v Value) Tag() (tag string, inner Value) {
	if v.Kind() != Tagged {
		return "", v
	}
	t := (*tagged)(v.ptr)
	return t.tag, t.inner
}

// newValue returns a value whose children are at ptr and have the statistics m.
func (m childStats) newValue(k Kind, ptr unsafe.Pointer, length int, flags uint32) Value {
	size := min(m.size+1, maxExpandedSize)
	depth := min(m.depth+1, math.MaxUint16)
	return Value{
		ptr:   ptr,
		bits:  uint64(length) | uint64(size)<<sizeShift,
		shape: uint32(k) | flags | uint32(depth)<<depthShift,
	}
}

func (m childStats) newFlatList(items []Value) Value {
	return m.newValue(List, unsafe.Pointer(unsafe.SliceData(items)), len(items), 0)
}

func (m childStats) newFlatMap(entries []Entry) Value {
	return m.newValue(Map, unsafe.Pointer(unsafe.SliceData(entries)), len(entries), 0)
}

func (l *largeList) toValue() Value {
	return l.histogram.stats().newValue(List, unsafe.Pointer(l), l.items.len(), flagLarge)
}

func (l *largeMap) toValue(length int) Value {
	return l.histogram.stats().newValue(Map, unsafe.Pointer(l), length, flagLarge)
}

// The callers of these casts check the kind, and isLarge.

func (v Value) isLarge() bool         { return v.shape&flagLarge != 0 }
func (v Value) flatItems() []Value    { return unsafe.Slice((*Value)(v.ptr), uint32(v.bits)) }
func (v Value) flatEntries() []Entry  { return unsafe.Slice((*Entry)(v.ptr), uint32(v.bits)) }
func (v Value) largeList() *largeList { return (*largeList)(v.ptr) }
func (v Value) largeMap() *largeMap   { return (*largeMap)(v.ptr) }
