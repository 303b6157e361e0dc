package kustomize

import (
	"yisp/internal/traverse"
	"yisp/value"
)

// convertYAML11Scalar returns v as Kustomize reads it in a kustomization or a JSON patch, where yes is true.
func convertYAML11Scalar(v value.Value) value.Value {
	if parsed, isBool := value.ParseYAML11Bool(v.Str()); isBool && v.Style() == value.Plain {
		return value.NewBool(parsed).At(v.Origin())
	}
	read := roundTripBlockScalar(v)
	if v.Kind() == value.String && read.Kind() == value.String {
		return newStringAt(v.Str(), v) // A date keeps its literal.
	}
	return read
}

// convertYAML11Tree applies convertYAML11Scalar to all the scalars and keys in v.
func (b *builder) convertYAML11Tree(v value.Value) value.Value {
	if v.Is(value.Scalars) {
		return convertYAML11Scalar(v)
	}
	return traverse.MapChildren(b.convertYAML11Keys(v), b.convertYAML11Tree)
}

// convertYAML11Keys converts each key of m such as yes to true, with a warning.
func (b *builder) convertYAML11Keys(m value.Value) value.Value {
	for _, e := range m.Entries() {
		if key := convertYAML11Scalar(e.Key); key.Kind() == value.Bool {
			b.Warn(b.Origins.Errorf(e.Key, "Kustomize reads this key as %s", key.Text()).Hint("put it in quotes"))
			m = m.Without(e.Name()).With(value.Entry{Key: newStringAt(key.Text(), key), Value: e.Value})
		}
	}
	return m
}

// newStringAt returns text as a string that Kustomize creates, with the origin of source. It is quoted only if it would
// otherwise parse as another type, which affects later patches.
func newStringAt(text string, source value.Value) value.Value {
	result := value.NewString(text).At(source.Origin())
	if value.ParsePlain(text).Kind() != value.String {
		return result.WithStyle(value.DoubleQuoted)
	}
	return result
}

// newUntaggedScalar returns text as an unquoted scalar whose type the round trip resolves, with the origin of source.
func newUntaggedScalar(text string, source value.Value) value.Value {
	return value.NewString(text).WithStyle(value.Untagged).At(source.Origin())
}

// inheritStyle returns the scalar v as it is once Kustomize has written it over old, which may be None: in the style
// of old, and as a string if that style forces one.
func inheritStyle(old, v value.Value) value.Value {
	switch {
	case old.Style().ForcesString():
		return value.NewString(scalarText(v)).WithStyle(old.Style()).At(v.Origin())
	case old.Exists() && v.Style().ForcesString():
		return v.WithStyle(value.Unstyled)
	}
	return v
}

// stringifyValues returns m with each value replaced by its source text as a string.
func stringifyValues(m value.Value) value.Value {
	for _, e := range m.Entries() {
		if e.Value.Kind() != value.String || e.Value.Style() == value.Untagged ||
			roundTripBlockScalar(e.Value) != e.Value {
			m = m.With(value.Entry{Key: e.Key, Value: newStringAt(scalarText(e.Value), e.Value)})
		}
	}
	return m.WithStyle(value.Unstyled)
}

// editMetadata returns object with edit applied to a field of its metadata. An empty result removes the field.
func editMetadata(object value.Value, field string, edit func(value.Value) value.Value) value.Value {
	metadata := object.Entry("metadata")
	old := metadata.Value.Entry(field)
	edited := edit(old.Value)
	switch {
	case edited.Len() == 0 && !old.Value.Exists(), edited.Len() > 0 && edited == old.Value:
		return object
	case edited.Len() == 0:
		metadata.Value = metadata.Value.Without(field)
	default:
		metadata.Value = withField(metadata.Value, field, edited)
	}
	return object.With(metadata)
}

// withField returns m with key set to v. An existing key keeps its index and origin.
func withField(m value.Value, key string, v value.Value) value.Value {
	if old := m.Entry(key); old.Value.Exists() {
		return m.With(value.Entry{Key: old.Key, Value: v})
	}
	return m.With(value.Field(key, v))
}
