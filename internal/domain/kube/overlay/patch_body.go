package overlay

import (
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/schema"
	"yisp/value"
)

// patchFunc applies a compiled patch body to a value. It returns None if the patch deletes the value.
type patchFunc func(old value.Value) (value.Value, error)

// compilePatch compiles body: a partial value, a JSON Patch operation, or lists of them. mergeSchema guides the merge
// of a value that is not a whole object, such as a container. It is nil for objects, whose kinds determine the schema.
func (o Overlay) compilePatch(body value.Value, mergeSchema *schema.Schema) (patchFunc, error) {
	switch {
	case isOperation(body):
		operations, err := o.ParseOperations(body, nil)
		if err != nil {
			return nil, err
		}
		return func(old value.Value) (value.Value, error) { return o.Apply(old, operations) }, nil
	case body.Kind() == value.Map:
		return o.compileMergePatch(body, mergeSchema), nil
	case body.Kind() == value.List:
		return o.compilePatches(body.Items(), mergeSchema)
	default:
		return nil, o.Origins.Errorf(body,
			"a patch must be a partial object or a list of operations, not %s", body.Describe())
	}
}

// compilePatches compiles bodies into one function, which applies them in order until one deletes the value.
func (o Overlay) compilePatches(bodies []value.Value, mergeSchema *schema.Schema) (patchFunc, error) {
	const stepsPerBody = 16
	funcs := make([]patchFunc, len(bodies))
	for i, body := range bodies {
		if err := o.Meter.Charge(stepsPerBody); err != nil {
			return nil, err
		}
		apply, err := o.compilePatch(body, mergeSchema)
		if err != nil {
			return nil, err
		}
		funcs[i] = apply
	}
	return func(current value.Value) (value.Value, error) {
		for _, apply := range funcs {
			if isDeleted(current) {
				break
			}
			var err error
			if current, err = apply(current); err != nil {
				return value.Value{}, err
			}
		}
		return current, nil
	}, nil
}

func isOperation(v value.Value) bool { return v.Get("op").Exists() && !v.Get("kind").Exists() }

// compileMergePatch returns a function that applies body as a strategic merge patch.
func (o Overlay) compileMergePatch(body value.Value, mergeSchema *schema.Schema) patchFunc {
	namespace := body.Get("metadata").Get("namespace")
	removesNamespace := namespace.Kind() == value.Null
	// As in Kustomize, a body with a kind is written as a whole object, and its name is only a placeholder.
	isWholeObject := body.Get("kind").Exists()
	if isWholeObject {
		body = withoutIdentity(body)
	}
	return func(old value.Value) (value.Value, error) {
		if isWholeObject && namespace.Exists() && manifest.ScalarText(namespace) != manifest.Identify(old).Namespace {
			err := o.Origins.Errorf(namespace, "a patch that has a kind does not change the namespace")
			return value.Value{}, err.Hint("to change it, omit kind; otherwise omit the namespace")
		}
		merged, err := o.MergeWithSchema(old, body, mergeSchema)
		if err != nil {
			return value.Value{}, err
		}
		if isDeleted(merged) || !manifest.IsObject(old) {
			return merged, nil
		}
		return restoreIdentity(merged, old, removesNamespace), nil
	}
}

// withoutIdentity returns a partial object without its apiVersion, kind, name and namespace.
func withoutIdentity(partial value.Value) value.Value {
	partial = partial.Without("apiVersion").Without("kind")
	meta := partial.Entry("metadata")
	if meta.Value.Kind() != value.Map {
		return partial
	}
	meta.Value = meta.Value.Without("name").Without("namespace")
	if meta.Value.Len() == 0 {
		return partial.Without("metadata")
	}
	return partial.With(meta)
}

// restoreIdentity copies a missing apiVersion, kind, name and namespace from old to merged. A patch with "$patch:
// replace" or $retainKeys drops every field that it does not list, but must not change the object's identity.
func restoreIdentity(merged, old value.Value, removesNamespace bool) value.Value {
	meta := merged.Entry("metadata")
	if meta.Value.Kind() != value.Map {
		meta = old.Entry("metadata")
		meta.Value = value.NewMap().InheritFrom(meta.Value)
	}
	keys := []string{"name", "namespace"}
	if removesNamespace {
		keys = []string{"name"}
	}
	restored := restoreKeys(meta.Value, old.Get("metadata"), keys...)
	if restored != meta.Value {
		meta.Value = restored
		// Restoring the key first puts a dropped metadata at the start of the object, and not at its end.
		merged = restoreKeys(merged, old, "metadata").With(meta)
	}
	return restoreKeys(merged, old, "apiVersion", "kind")
}

// restoreKeys copies each of keys that m lacks from old to the start of m.
func restoreKeys(m, old value.Value, keys ...string) value.Value {
	var missingEntries []value.Entry
	for _, key := range keys {
		if entry := old.Entry(key); entry.Value.Exists() && !m.Get(key).Exists() {
			missingEntries = append(missingEntries, entry)
		}
	}
	if len(missingEntries) == 0 {
		return m
	}
	return value.NewMap(append(missingEntries, m.Entries()...)...).InheritFrom(m)
}
