package value

// flagDefaulted marks the key of an entry that came from a type's default. The flag is on the key so that it stays with
// the map, and does not follow a value that is copied to another key.
const flagDefaulted = 1 << 15

// IsDefaulted reports whether v is the key of an entry that came from a type's default and has not been overwritten.
func (v Value) IsDefaulted() bool { return v.shape&flagDefaulted != 0 }

// WithDefaulted returns the key v with the IsDefaulted flag set or cleared. The result is Equal to v, but may not be
// the Same.
func (v Value) WithDefaulted(isDefaulted bool) Value {
	v.shape &^= flagDefaulted
	if isDefaulted {
		v.shape |= flagDefaulted
	}
	return v
}
