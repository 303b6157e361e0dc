package overlay

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/patch"
	"yisp/internal/traverse"
	"yisp/value"
)

// SetNamespace moves objects to namespace, except those of cluster-scoped kinds, and updates the references to them.
// With onlyUnset, an object that has a namespace keeps it.
func (o Overlay) SetNamespace(objects []value.Value, namespace value.Value, onlyUnset bool) ([]value.Value, error) {
	registry := o.Registry.WithCRDs(o.Origins, objects)
	move := manifest.NestUnderPath(namespace, "metadata", "namespace")
	return o.transformIDs(objects, func(object value.Value, id manifest.ID) (value.Value, error) {
		clusterScoped, err := registry.IsClusterScoped(id.Group, id.Kind)
		if err != nil || clusterScoped || onlyUnset && id.Namespace != "" {
			return object, err
		}
		return o.Merge(object, move, patch.MergePatch)
	})
}

// AddPrefix prepends prefix to the name of each object, and updates the references.
func (o Overlay) AddPrefix(objects []value.Value, prefix value.Value) ([]value.Value, error) {
	return o.renameAll(objects, prefix, func(name string) string { return prefix.Str() + name })
}

// AddSuffix appends suffix to the name of each object, before a generator's hash, and updates the references.
func (o Overlay) AddSuffix(objects []value.Value, suffix value.Value) ([]value.Value, error) {
	return o.renameAll(objects, suffix, func(name string) string { return name + suffix.Str() })
}

// IsExemptFromRename reports whether name prefixes and suffixes skip kind. A Namespace contains other objects, and
// Kubernetes dictates the names of the other two kinds.
func IsExemptFromRename(group, kind string) bool {
	return kind == "Namespace" || kind == "CustomResourceDefinition" ||
		kind == "APIService" && group == "apiregistration.k8s.io"
}

func (o Overlay) renameAll(
	objects []value.Value, cause value.Value, change func(string) string,
) ([]value.Value, error) {
	return o.transformIDs(objects, func(object value.Value, id manifest.ID) (value.Value, error) {
		if id.Name == "" || IsExemptFromRename(id.Group, id.Kind) || cause.Str() == "" {
			return object, nil
		}
		unhashed := id.Name
		if _, generated := findHashTag(o.Origins, object); generated {
			unhashed = manifest.TrimHashSuffix(id.Name)
		}
		return o.renameObject(object, change(unhashed)+id.Name[len(unhashed):], cause, "renamed"), nil
	})
}

// transformIDs applies change to each object, and updates the references to those that it renames or moves.
func (o Overlay) transformIDs(
	objects []value.Value, change func(value.Value, manifest.ID) (value.Value, error),
) ([]value.Value, error) {
	before := slices.Clone(objects)
	for i, object := range before {
		var err error
		if objects[i], err = change(object, manifest.Identify(object)); err != nil {
			return nil, err
		}
	}
	return o.updateReferences(before, objects)
}

// referenceUpdater updates name references after one transformation.
type referenceUpdater struct {
	Overlay
	registry *schemas.Registry
	// before and after have each object at the same index. A deleted object is None in after.
	before, after []value.Value
	// byName maps each old ID, without its namespace, to object indexes.
	byName map[manifest.ID][]int
	// namespaceMoves is computed on first use.
	namespaceMoves func() namespaceMoves
}

// updateReferences returns the objects of after, with each reference to an object of before set to its new name.
func (o Overlay) updateReferences(before, after []value.Value) ([]value.Value, error) {
	f := referenceUpdater{Overlay: o, before: before, after: after, byName: map[manifest.ID][]int{}}
	f.registry = o.Registry.WithCRDs(o.Origins, after)
	f.namespaceMoves = sync.OnceValue(func() namespaceMoves { return findNamespaceMoves(before, after) })
	for i, object := range before {
		id := manifest.Identify(object)
		id.Namespace = ""
		f.byName[id] = append(f.byName[id], i)
	}
	for i, object := range before {
		unhashed := manifest.Identify(object).WithoutHash()
		unhashed.Namespace = ""
		if _, generated := findHashTag(o.Origins, object); generated {
			f.byName[unhashed] = append(f.byName[unhashed], i)
		}
	}
	updated := slices.Clone(after)
	for i, object := range after {
		if isDeleted(object) {
			continue
		}
		if err := o.Meter.Charge(object.ExpandedSize()); err != nil {
			return nil, err
		}
		object, err := f.updateIndirectReferences(object)
		for _, ref := range refs.Find(after[i]) {
			if err == nil {
				object, err = f.updateReference(object, manifest.Identify(before[i]).Namespace, ref)
			}
		}
		if err != nil {
			return nil, err
		}
		updated[i] = f.updateTaggedNames(object)
	}
	if err := o.replaceNames(updated, f.findUnhashedObjects()); err != nil {
		return nil, err
	}
	return o.FinalizeNames(updated)
}

// findUnhashedObjects returns the generated objects by their previous names, or nil unless a patch has replaced a
// hashed name with a literal one. Objects that keep their hash are included, since one may share its name with an
// object in another namespace.
func (f referenceUpdater) findUnhashedObjects() objectsByName {
	names := objectsByName{}
	hasUnhashedObject := false
	for i, object := range f.before {
		tag, generated := findHashTag(f.Origins, object)
		if !generated || isDeleted(f.after[i]) {
			continue
		}
		_, stillHashed := findHashTag(f.Origins, f.after[i])
		hasUnhashedObject = hasUnhashedObject || !stillHashed
		for _, name := range append(slices.Clip(tag.previousNames), manifest.Identify(object).Name) {
			names[name] = append(names[name], f.after[i])
		}
	}
	if !hasUnhashedObject {
		return nil
	}
	return names
}

// findCandidates returns the indexes of the objects that target referred to. A match in the same namespace takes
// precedence. Otherwise an unset namespace matches any, unless hasExplicitNamespace is set.
func (f referenceUpdater) findCandidates(target manifest.ID, hasExplicitNamespace bool) ([]int, error) {
	namespace := target.Namespace
	target.Namespace = ""
	named := f.byName[target]
	if len(named) == 0 {
		return nil, nil
	}
	clusterScoped, err := f.registry.IsClusterScoped(target.Group, target.Kind)
	var exact, loose []int
	for _, i := range named {
		switch ownNamespace := manifest.Identify(f.before[i]).Namespace; {
		case clusterScoped || cmp.Or(ownNamespace, "default") == cmp.Or(namespace, "default"):
			exact = append(exact, i)
		case !hasExplicitNamespace && !areDistinctNamespaces(ownNamespace, namespace):
			loose = append(loose, i)
		}
	}
	if exact == nil {
		exact = loose
	}
	// An exact name takes precedence over a generated name that matches without its hash.
	hasOtherName := func(i int) bool { return manifest.Identify(f.before[i]).Name != target.Name }
	if len(exact) > 0 && !hasOtherName(exact[0]) {
		exact = slices.DeleteFunc(exact, hasOtherName)
	}
	return exact, err
}

// updateReference updates ref in object, whose old namespace is referrerNamespace.
func (f referenceUpdater) updateReference(
	object value.Value, referrerNamespace string, ref refs.Reference,
) (value.Value, error) {
	if _, isLink := findNameTag[nameReferenceTag](f.Origins, ref.Name); isLink && !ref.AllowsNamespace {
		return object, nil
	}
	isQualified := ref.Name.Text() != ref.Target.Name
	hasExplicitNamespace := ref.Namespace.Exists() || isQualified
	if !hasExplicitNamespace {
		ref.Target.Namespace = referrerNamespace
	}
	found, err := f.findCandidates(ref.Target, hasExplicitNamespace)
	if err != nil || len(found) == 0 {
		return object, err
	}
	target := f.after[found[0]]
	newID := manifest.Identify(target)
	if !slices.ContainsFunc(found, f.hasChanged) {
		return object, nil
	}
	for _, i := range found[1:] {
		if manifest.Identify(f.after[i]) != newID {
			return object, f.newAmbiguityError(ref.Name, f.before[found[0]], f.before[i])
		}
	}
	verb := "updated to follow " + newID.ShortString()
	metadata := target.Get("metadata")
	text := newID.Name
	if isQualified {
		text = cmp.Or(newID.Namespace, ref.Target.Namespace) + "/" + text
	}
	if text != ref.Name.Text() {
		object = manifest.SetPath(object, ref.Path, f.overwriteString(ref.Name, text, metadata.Get("name"), verb))
	}
	ownNamespace := manifest.Identify(object).Namespace
	switch {
	case isQualified || newID.Namespace == "" || newID.Namespace == manifest.ScalarText(ref.Namespace):
	case ref.AllowsNamespace && (hasExplicitNamespace || ownNamespace != newID.Namespace || ref.Path[0] == "subjects"):
		parentPath := ref.Path[:len(ref.Path)-1]
		namespace := f.overwriteString(ref.Namespace, newID.Namespace, metadata.Get("namespace"), verb)
		key := cmp.Or(ref.Parent.Entry("namespace").Key, value.NewString("namespace"))
		parent := manifest.GetPath(object, parentPath).With(value.Entry{Key: key, Value: namespace})
		object = manifest.SetPath(object, parentPath, parent)
	case areDistinctNamespaces(ownNamespace, newID.Namespace) && !ref.Optional:
		return object, f.Origins.Errorf(ref.Name, "%s has moved to a namespace where %s cannot refer to it", newID,
			manifest.Identify(object)).
			AddRelated(f.Origins.Pos(metadata.Get("namespace")), "its new namespace")
	}
	return object, nil
}

func (f referenceUpdater) hasChanged(objectIndex int) bool {
	before, after := f.before[objectIndex], f.after[objectIndex]
	return !isDeleted(after) && manifest.Identify(before) != manifest.Identify(after)
}

// updateTaggedNames updates the strings in object that have a nameReferenceTag.
func (f referenceUpdater) updateTaggedNames(object value.Value) value.Value {
	ownName := object.Get("metadata").Get("name")
	updated := traverse.MapLeaves(object, func(name value.Value) value.Value {
		tag, hasTag := findNameTag[nameReferenceTag](f.Origins, name)
		if !hasTag || name.Kind() != value.String || !strings.HasSuffix(name.Str(), tag.target.Name) {
			return name
		}
		key := tag.target
		key.Namespace = ""
		for _, i := range f.byName[key] {
			if manifest.Identify(f.before[i]) == tag.target && f.hasChanged(i) {
				newID := manifest.Identify(f.after[i])
				if newID.Name != name.Str() {
					name = f.overwriteString(name, newID.Name, f.after[i].Get("metadata").Get("name"),
						"updated to follow "+newID.ShortString())
				}
				return withNameReferenceTag(f.Origins, name, newID)
			}
		}
		return name
	})
	if updated == object || !ownName.Exists() {
		return updated
	}
	// An object's own name is not a reference, even if it was copied from another object.
	return manifest.SetPath(updated, []string{"metadata", "name"}, ownName)
}
