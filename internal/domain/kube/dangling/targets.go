package dangling

import (
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/internal/domain/kube/schemas"
	"yisp/value"
)

// nameScope is the set in which names are unique: one kind in one namespace.
type nameScope struct {
	group, kind, namespace string
}

// targetIndex finds the objects of a build by name.
type targetIndex struct {
	registry *schemas.Registry
	objects  []object
	byID     map[manifest.ID]*object
	// knownNames is nil until a reference has no target, which never happens in many builds.
	knownNames *knownNames
}

func newTargetIndex(registry *schemas.Registry, objects []object) *targetIndex {
	t := &targetIndex{registry: registry, objects: objects, byID: make(map[manifest.ID]*object, len(objects))}
	for i := range objects {
		o := &objects[i]
		t.byID[t.resolveScope(o.ID).id(o.Name)] = o
	}
	return t
}

func (s nameScope) id(name string) manifest.ID {
	return manifest.ID{Group: s.group, Kind: s.kind, Namespace: s.namespace, Name: name}
}

// resolveScope returns the scope of id on the server, which ignores the namespace of a cluster-scoped kind.
func (t *targetIndex) resolveScope(id manifest.ID) nameScope {
	s := nameScope{group: id.Group, kind: id.Kind}
	if id.Namespace == "" {
		return s
	}
	clusterScoped, _ := t.registry.IsClusterScoped(id.Group, id.Kind) // Validation reports unreadable schemas.
	if !clusterScoped {
		s.namespace = id.Namespace
	}
	return s
}

// resolve returns the target of ref, or else nil and the scopes that were searched.
func (t *targetIndex) resolve(referrer *object, ref refs.Reference) (*object, []nameScope) {
	scopes := []nameScope{t.resolveScope(ref.Target)}
	if referrer.Namespace == "" && scopes[0].namespace != "" {
		// A webhook or a binding must specify a namespace even in a build that leaves the namespace to kubectl.
		scopes = append(scopes, nameScope{group: ref.Target.Group, kind: ref.Target.Kind})
	}
	for _, s := range scopes {
		if found := t.byID[s.id(ref.Target.Name)]; found != nil {
			return found, nil
		}
	}
	return nil, scopes
}

// knownNames contains the candidates for a mistyped reference.
type knownNames struct {
	// nameValues has the name of each object, also without its hash, and of each Secret that an operator will create.
	nameValues map[manifest.ID]value.Value
	// typoExemptNames has the names that are never treated as typos, in any kind.
	typoExemptNames map[string]bool
	namesByScope    map[nameScope][]string
	typoIndexes     map[nameScope]typoIndex
	namespaces      typoIndex
}

// collectKnownNames returns the known names, which it computes on first use.
func (t *targetIndex) collectKnownNames() *knownNames {
	if t.knownNames != nil {
		return t.knownNames
	}
	k := &knownNames{
		nameValues:      make(map[manifest.ID]value.Value, len(t.objects)),
		typoExemptNames: map[string]bool{},
		namesByScope:    map[nameScope][]string{},
		typoIndexes:     map[nameScope]typoIndex{},
	}
	for name := range strings.FieldsSeq("default admin edit view cluster-admin kube-root-ca.crt kubernetes") {
		k.typoExemptNames[name] = true // Every cluster has these.
	}
	var namespaces []string
	listed := map[string]bool{}
	for i := range t.objects {
		o := &t.objects[i]
		s := t.resolveScope(o.ID)
		k.add(s, o.Name, o.name())
		k.add(s, trimGeneratedHash(o.ID), o.name())
		if o.isCustom() {
			k.typoExemptNames[o.Name] = true // Operators name the objects that they create after the custom resource.
			secret := findGeneratedSecretName(o)
			k.add(nameScope{kind: "Secret", namespace: o.Namespace}, manifest.ScalarText(secret), secret)
		}
		if !listed[s.namespace] {
			listed[s.namespace] = true
			namespaces = append(namespaces, s.namespace)
		}
	}
	k.namespaces = newTypoIndex(namespaces)
	t.knownNames = k
	return k
}

func (k *knownNames) add(s nameScope, name string, match value.Value) {
	if name != "" && !k.nameValues[s.id(name)].Exists() {
		k.nameValues[s.id(name)] = match
		k.namesByScope[s] = append(k.namesByScope[s], name)
	}
}

// findNearMatch returns the name in s of which name may be a typo, with its value, or else None.
func (k *knownNames) findNearMatch(s nameScope, name string) (intended string, match value.Value) {
	if len(k.namesByScope[s]) == 0 {
		return "", value.Value{}
	}
	if k.typoIndexes[s] == nil {
		k.typoIndexes[s] = newTypoIndex(k.namesByScope[s])
	}
	for intended := range k.typoIndexes[s].findNearMatches(name) {
		return intended, k.nameValues[s.id(intended)]
	}
	return "", value.Value{}
}

// trimGeneratedHash returns the name in id without a generator's hash suffix, if it has one.
func trimGeneratedHash(id manifest.ID) string {
	// Hashes have no vowels, so "db-production" keeps its suffix.
	const hashAlphabet = "2456789bcdfghkmt"
	base := id.WithoutHash().Name
	if base != id.Name && strings.Trim(id.Name[len(base)+1:], hashAlphabet) == "" {
		return base
	}
	return id.Name
}

// findGeneratedSecretName returns the name of the Secret that an operator creates for the custom resource o, or None.
func findGeneratedSecretName(o *object) value.Value {
	spec := o.value.Get("spec")
	switch o.Kind {
	case "Certificate":
		return spec.Get("secretName")
	case "SealedSecret":
		return o.name()
	case "ExternalSecret":
		if name := spec.Get("target").Get("name"); name.Exists() {
			return name
		}
		return o.name()
	}
	return spec.Get("writeConnectionSecretToRef").Get("name")
}
