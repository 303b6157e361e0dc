package manifest

import (
	"slices"

	"yisp/value"
)

// NestUnderPath wraps v in one map for each key of path, so that GetPath returns it for path.
func NestUnderPath(v value.Value, path ...string) value.Value {
	for _, key := range slices.Backward(path) {
		v = value.NewMap(value.Field(key, v)).At(v.Origin())
	}
	return v
}

// GetPath returns the value at path, a list of keys and indexes, in v, or None.
func GetPath(v value.Value, path []string) value.Value {
	for _, key := range path {
		v = v.Child(key)
	}
	return v
}

// SetPath returns v with newValue at path, which must exist.
func SetPath(v value.Value, path []string, newValue value.Value) value.Value {
	if len(path) == 0 {
		return newValue
	}
	if v.Kind() == value.List {
		i := value.ParseIndex(path[0])
		return v.WithItem(i, SetPath(v.Item(i), path[1:], newValue))
	}
	entry := v.Entry(path[0])
	entry.Value = SetPath(entry.Value, path[1:], newValue)
	return v.With(entry)
}
