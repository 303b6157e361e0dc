// Package overlay implements the generators and transformers of Kubernetes objects: patches, names, labels and images.
package overlay

import (
	"slices"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/patch"
	"yisp/value"
)

// Overlay is the context of one call of a k8s builtin. Its methods may modify a slice of objects in place, so the
// caller must own the slice, such as one from AppendObjects.
type Overlay struct {
	*patch.Editor
	Registry *schemas.Registry
}

// AppendObjects appends the objects in v, which is one object or nested lists of them, to objects.
func (o Overlay) AppendObjects(v value.Value, objects []value.Value) ([]value.Value, error) {
	if err := o.Meter.Charge(2); err != nil {
		return nil, err
	}
	var items []value.Value
	switch {
	case manifest.IsList(v):
		items = manifest.FlattenLists([]value.Value{v})
	case manifest.IsObject(v):
		return append(objects, v), nil
	case v.Is(value.Lists | value.Nulls):
		items = v.Items()
	default:
		return nil, o.Origins.Errorf(v,
			"this is not a Kubernetes object, which is a map with the string fields apiVersion and kind")
	}
	objects = slices.Grow(objects, len(items))
	for _, item := range items {
		var err error
		objects, err = o.AppendObjects(item, objects)
		if err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// ToStringMap converts the scalars in m, a map of labels, annotations or data, to strings. A null is kept, since it
// removes a key in a merge. noun describes one entry in an error message, such as "label".
func (o Overlay) ToStringMap(m value.Value, noun string) (value.Value, error) {
	entries := slices.Clone(m.Entries())
	for i, entry := range entries {
		entryValue := entry.Value
		if !entryValue.Is(value.Scalars) {
			err := o.Origins.Errorf(entryValue, "the %s %q must be a string, not %s", noun, entry.Name(),
				entryValue.Describe())
			return value.Value{}, err.Hint("yaml.marshal and json.marshal serialize data to a string")
		}
		if !entryValue.Is(value.Strings | value.Nulls) {
			entries[i].Value = value.NewString(entryValue.Text()).At(entryValue.Origin())
		}
	}
	return m.WithEntries(entries), nil
}

// isDeleted reports whether object is the None that replaces an object deleted by a patch.
func isDeleted(object value.Value) bool { return !object.Exists() }
