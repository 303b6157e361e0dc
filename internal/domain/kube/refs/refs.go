// Package refs defines the fields in which one Kubernetes object refers to another by name.
package refs

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// Reference is one occurrence of a name reference.
type Reference struct {
	// Target is the referenced object. Its namespace is the one in the reference, or else that of the referrer. It is
	// set even for a cluster-scoped kind, since only a schema registry has the scope.
	Target manifest.ID
	// Name is the value of the reference field, and Path its keys and indexes in the referrer.
	Name value.Value
	Path []string
	// Parent is the nearest map that contains Name. It has the reference's other fields, such as items.
	Parent value.Value
	// Namespace is the namespace field in Parent, or None. AllowsNamespace is set if the reference can have one.
	Namespace       value.Value
	AllowsNamespace bool
	// Key is the key of a ConfigMap or a Secret that is read, or None.
	Key value.Value
	// Port is the number or the name of a Service's port, or None.
	Port value.Value
	// Optional is set if the target may be missing.
	Optional bool
}

// compiledSpec is the part of a fieldSpec that applies at the end of its path.
type compiledSpec struct {
	kinds []string
	flags specFlags
}

// specTrie indexes specs by path segment, so that one walk serves all specs with a common prefix.
type specTrie struct {
	segment  string         // the key of this node in its parent
	specs    []compiledSpec // the specs whose paths end here
	children []*specTrie
}

func (t *specTrie) add(spec fieldSpec) {
	for _, segment := range SplitPath(spec.path) {
		i := slices.IndexFunc(t.children, func(childNode *specTrie) bool { return childNode.segment == segment })
		if i < 0 {
			i = len(t.children)
			t.children = append(t.children, &specTrie{segment: segment})
		}
		t = t.children[i]
	}
	t.specs = append(t.specs, compiledSpec{kinds: strings.Fields(spec.targetKinds), flags: spec.flags})
}

var podSpecTrie = sync.OnceValue(func() *specTrie {
	rules := new(specTrie)
	for _, spec := range podFieldSpecs() {
		rules.add(spec)
	}
	return rules
})

var triesByKind = sync.OnceValue(func() map[manifest.ID]*specTrie {
	rules := map[manifest.ID]*specTrie{}
	for _, spec := range objectFieldSpecs() {
		for kind := range strings.FieldsSeq(spec.referrerKinds) {
			id := manifest.ID{Group: defaultGroup(kind), Kind: kind}
			if rules[id] == nil {
				rules[id] = new(specTrie)
			}
			rules[id].add(spec)
		}
	}
	return rules
})

// Find returns the references in object: those defined for its kind, and those in each of its pod specs.
func Find(object value.Value) []Reference {
	return AppendReferences(nil, manifest.Identify(object), object, PodSpecs(object))
}

// AppendReferences appends the references in object to found. It is Find for a caller that already has the ID and
// PodSpecs.
func AppendReferences(found []Reference, id manifest.ID, object value.Value, pods []PodSpec) []Reference {
	const typicalDepth = 12
	f := referenceCollector{namespace: id.Namespace, found: found}
	if rules := triesByKind()[manifest.ID{Group: id.Group, Kind: id.Kind}]; rules != nil {
		f.walk(rules, object, object)
	}
	for _, pod := range pods {
		f.path = append(make([]string, 0, typicalDepth), pod.Path...)
		f.walk(podSpecTrie(), pod.Spec, pod.Spec)
	}
	return f.found
}

// referenceCollector collects the references of one object.
type referenceCollector struct {
	namespace string
	path      []string // of the current value
	found     []Reference
}

func (f *referenceCollector) walk(t *specTrie, parent, v value.Value) {
	if v.Kind() == value.List {
		for i, item := range v.Items() {
			f.path = append(f.path, strconv.Itoa(i))
			f.walk(t, parent, item)
			f.path = f.path[:len(f.path)-1]
		}
		return
	}
	for i := range t.specs {
		f.addReferences(&t.specs[i], parent, v)
	}
	for _, childNode := range t.children {
		if child := v.Get(childNode.segment); child.Exists() {
			f.path = append(f.path, childNode.segment)
			f.walk(childNode, v, child)
			f.path = f.path[:len(f.path)-1]
		}
	}
}

func (f *referenceCollector) addReferences(spec *compiledSpec, parent, name value.Value) {
	if manifest.ScalarText(name) == "" {
		return
	}
	ref := Reference{
		Target:          manifest.ID{Namespace: f.namespace, Name: name.Text()},
		Name:            name,
		Path:            slices.Clone(f.path),
		Parent:          parent,
		AllowsNamespace: spec.flags&hasNamespace != 0,
		Key:             parent.Get("key"),
		Port:            findPort(parent),
		Optional:        spec.flags&optionalTarget != 0 || parent.Get("optional").Bool(),
	}
	if explicit := parent.Get("namespace"); ref.AllowsNamespace && manifest.ScalarText(explicit) != "" {
		ref.Namespace = explicit
		ref.Target.Namespace = explicit.Text()
	}
	if namespace, rest, found := strings.Cut(name.Text(), "/"); found && spec.flags&namespaceInName != 0 {
		ref.Target.Namespace = namespace
		ref.Target.Name = rest
	}
	for _, kind := range spec.resolveTargetKinds(parent) {
		ref.Target.Kind = kind
		ref.Target.Group = defaultGroup(kind)
		if spec.flags&kindFromRef != 0 {
			ref.Target.Group = resolveGroup(parent, kind)
		}
		f.found = append(f.found, ref)
	}
}

// resolveTargetKinds returns the kinds that a name in parent refers to. Only an RBAC rule can have several.
func (spec *compiledSpec) resolveTargetKinds(parent value.Value) []string {
	explicit := parent.Get("kind").Str()
	switch {
	case spec.flags&kindFromResources != 0:
		return resolveResourceKinds(parent.Get("resources"))
	case spec.flags&kindFromRef == 0 || explicit == "":
		return spec.kinds[:min(1, len(spec.kinds))]
	case explicit == "User" || explicit == "Group":
		return nil // These subjects are not objects.
	}
	return []string{explicit}
}

func resolveResourceKinds(resources value.Value) []string {
	const known = "ConfigMap Secret Service ServiceAccount Pod PersistentVolume PersistentVolumeClaim Deployment " +
		"StatefulSet DaemonSet Role ClusterRole ValidatingWebhookConfiguration MutatingWebhookConfiguration"
	var kinds []string
	for kind := range strings.FieldsSeq(known) {
		isPlural := func(resource value.Value) bool {
			plural, _, _ := strings.Cut(resource.Str(), "/")
			return strings.EqualFold(plural, kind+"s")
		}
		if slices.ContainsFunc(resources.Items(), isPlural) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// resolveGroup returns the group specified in parent, or else the default group of kind.
func resolveGroup(parent value.Value, kind string) string {
	for _, field := range []string{"apiGroup", "group"} {
		if group := parent.Get(field).Str(); group != "" {
			return group
		}
	}
	if apiVersion := parent.Get("apiVersion").Str(); apiVersion != "" {
		return manifest.GroupOf(apiVersion)
	}
	return defaultGroup(kind)
}

func findPort(parent value.Value) value.Value {
	port := parent.Get("port")
	for _, v := range []value.Value{port, port.Get("number"), port.Get("name"), parent.Get("servicePort")} {
		if v.Is(value.NonNullScalars) {
			return v
		}
	}
	return value.Value{}
}
