package overlay

// This file updates the references that no field spec covers: a namespace's default ServiceAccount, a ServiceAccount
// written as a User, and the namespace that a ReferenceGrant admits.

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/internal/traverse"
	"yisp/value"
)

// serviceAccountUserPrefix starts the user name of a ServiceAccount. A namespace, a colon and a name follow.
const serviceAccountUserPrefix = "system:serviceaccount:"

func newServiceAccountID(namespace, name string) manifest.ID {
	return manifest.ID{Kind: "ServiceAccount", Namespace: cmp.Or(namespace, "default"), Name: name}
}

// namespaceMoves maps groups of objects to their new namespace. A key with no name represents the objects of its kind
// in its namespace, and the key of a default ServiceAccount represents its users. The value is None unless the whole
// group has moved to the same namespace.
type namespaceMoves map[manifest.ID]value.Value

func findNamespaceMoves(before, after []value.Value) namespaceMoves {
	found := namespaceMoves{}
	for i, object := range before {
		if isDeleted(after[i]) {
			continue
		}
		id := manifest.Identify(object)
		groups := []manifest.ID{{Group: id.Group, Kind: id.Kind, Namespace: cmp.Or(id.Namespace, "default")}}
		if usesDefaultAccount(object) {
			groups = append(groups, newServiceAccountID(id.Namespace, "default"))
		}
		namespace := after[i].Get("metadata").Get("namespace")
		for _, group := range groups {
			if others, seen := found[group]; !seen {
				found[group] = namespace
			} else if manifest.ScalarText(others) != manifest.ScalarText(namespace) {
				found[group] = value.Value{}
			}
		}
	}
	return found
}

// usesDefaultAccount reports whether an object runs as, or grants a role to, the default account of its namespace.
func usesDefaultAccount(object value.Value) bool {
	runsAsDefault := func(pod refs.PodSpec) bool {
		return cmp.Or(pod.Spec.Get("serviceAccountName").Str(), pod.Spec.Get("serviceAccount").Str(), "default") ==
			"default"
	}
	id := manifest.Identify(object)
	isOwnDefault := func(subject value.Value) bool {
		return parseSubjectAccount(subject) == newServiceAccountID(id.Namespace, "default")
	}
	return slices.ContainsFunc(refs.PodSpecs(object), runsAsDefault) ||
		id.Kind == "RoleBinding" && slices.ContainsFunc(object.Get("subjects").Items(), isOwnDefault)
}

// parseSubjectAccount returns the ServiceAccount of subject if that specifies a namespace, or else the zero ID.
func parseSubjectAccount(subject value.Value) manifest.ID {
	kind, name, namespace := subject.Get("kind").Str(), subject.Get("name").Str(), subject.Get("namespace").Str()
	if rest, found := strings.CutPrefix(name, serviceAccountUserPrefix); found && kind == "User" {
		namespace, name, _ = strings.Cut(rest, ":")
	} else if kind != "ServiceAccount" {
		return manifest.ID{}
	}
	if namespace == "" {
		return manifest.ID{}
	}
	return newServiceAccountID(namespace, name)
}

// updateIndirectReferences updates the subjects of a binding and the sources of a ReferenceGrant.
func (f referenceUpdater) updateIndirectReferences(object value.Value) (value.Value, error) {
	var path []string
	var update func(item value.Value) (value.Value, error)
	switch object.Get("kind").Str() {
	case "RoleBinding", "ClusterRoleBinding":
		path, update = []string{"subjects"}, f.updateSubject
	case "ReferenceGrant":
		path, update = []string{"spec", "from"}, f.updateReferenceGrantSource
	default:
		return object, nil
	}
	items := manifest.GetPath(object, path)
	updated, err := traverse.TryMapItems(items, update)
	if err != nil || updated == items {
		return object, err
	}
	return manifest.SetPath(object, path, updated), nil
}

func (f referenceUpdater) updateReferenceGrantSource(source value.Value) (value.Value, error) {
	group := manifest.ID{
		Group:     source.Get("group").Str(),
		Kind:      source.Get("kind").Str(),
		Namespace: source.Get("namespace").Str(),
	}
	namespace := f.namespaceMoves()[group]
	return f.withField(source, "namespace", manifest.ScalarText(namespace), namespace), nil
}

func (f referenceUpdater) updateSubject(subject value.Value) (value.Value, error) {
	target := parseSubjectAccount(subject)
	if target.Name == "" {
		return subject, nil
	}
	found, err := f.findCandidates(target, true)
	isUser := subject.Get("kind").Str() == "User"
	name := target.Name
	var namespace, cause value.Value
	switch {
	case err != nil || len(found) > 0 && (!isUser || !f.hasChanged(found[0])):
		return subject, err // updateReference handles a ServiceAccount subject that is among the objects.
	case len(found) > 0:
		metadata := f.after[found[0]].Get("metadata")
		name = manifest.ScalarText(metadata.Get("name"))
		namespace = metadata.Get("namespace")
		cause = metadata.Get("name")
	case name == "default":
		namespace = f.namespaceMoves()[target]
	}
	if name == target.Name {
		cause = namespace
	}
	newNamespace := cmp.Or(manifest.ScalarText(namespace), target.Namespace)
	if isUser {
		return f.withField(subject, "name", serviceAccountUserPrefix+newNamespace+":"+name, cause), nil
	}
	return f.withField(subject, "namespace", newNamespace, cause), nil
}

// withField returns m with field set to text, attributed to cause. An empty text changes nothing.
func (f referenceUpdater) withField(m value.Value, field, text string, cause value.Value) value.Value {
	if text == "" || text == m.Get(field).Str() {
		return m
	}
	newValue := f.overwriteString(m.Get(field), text, cause, "updated to follow what it names")
	return manifest.SetPath(m, []string{field}, newValue)
}
