package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/limit"
	"yisp/value"
)

// gvk is a group, a version and a kind. In a pattern, an empty field matches anything.
type gvk struct{ group, version, kind string }

// parseGVK parses [[group/]version/]Kind.
func parseGVK(text string) gvk {
	slash := strings.LastIndexByte(text, '/')
	return newGVK(text[:max(slash, 0)], text[slash+1:])
}

func newGVK(apiVersion, kind string) gvk {
	group, version, found := strings.Cut(apiVersion, "/")
	if !found {
		return gvk{version: apiVersion, kind: kind}
	}
	return gvk{group: group, version: version, kind: kind}
}

// readGVK reads the fields group, version and kind of a map.
func readGVK(v value.Value) gvk {
	return gvk{group: v.Get("group").Str(), version: v.Get("version").Str(), kind: v.Get("kind").Str()}
}

func (g gvk) matches(pattern gvk) bool {
	return (pattern.kind == "" || pattern.kind == g.kind) &&
		(pattern.group == "" || pattern.group == g.group) &&
		(pattern.version == "" || pattern.version == g.version)
}

// resourceID identifies an object for Kustomize. Unlike manifest.ID, it includes the version.
type resourceID struct {
	gvk
	// namespace is "default" if it is unset, and clusterScopeNamespace for a cluster-scoped kind.
	namespace, name string
}

const clusterScopeNamespace = "_non_namespaceable_"

func (b *builder) newResourceID(g gvk, namespace, name string) resourceID {
	if b.openAPI.isClusterScoped(g) {
		namespace = clusterScopeNamespace
	}
	return resourceID{gvk: g, namespace: cmp.Or(namespace, "default"), name: name}
}

func (b *builder) readResourceID(object value.Value) resourceID {
	id := manifest.Identify(object)
	g := newGVK(object.Get("apiVersion").Str(), id.Kind)
	b.openAPI.recordKind(g)
	return b.newResourceID(g, id.Namespace, id.Name)
}

// resource is an object with its resourceBuildAnnotations. It is passed by value, and its slices are never modified in
// place, so any number of overlays can share a base's resources.
type resource struct {
	object value.Value // None once a patch has deleted it
	id     resourceID
	resourceBuildAnnotations
	// vars contains the names of the vars that read the object.
	vars []string
}

// resourceBuildAnnotations is the data that Kustomize stores in an object's internal annotations, and so loses with
// them.
type resourceBuildAnnotations struct {
	previousIDs        []resourceID // oldest first
	prefixes, suffixes []string     // innermost first
	isGenerated        bool
	needsHash          bool
	isFromChart        bool // the namespace transformer skips it
}

// withPreviousID returns r with its current ID appended to previousIDs. References are updated only for those IDs.
func (r resource) withPreviousID() resource {
	r.previousIDs = append(slices.Clip(r.previousIDs), r.id)
	return r
}

// originalID returns the first ID that r had.
func (r resource) originalID() resourceID {
	if len(r.previousIDs) == 0 {
		return r.id
	}
	return r.previousID(0)
}

// previousID returns the previous ID at index i. Kustomize does not store its group and version.
func (r resource) previousID(i int) resourceID {
	id := r.previousIDs[i]
	id.group = r.id.group
	id.version = r.id.version
	return id
}

// matchesPreviousID reports whether any previous ID satisfies predicate.
func (r resource) matchesPreviousID(predicate func(resourceID) bool) bool {
	for i := range r.previousIDs {
		if predicate(r.previousID(i)) {
			return true
		}
	}
	return false
}

// matchesAnyID reports whether the current ID or any previous one satisfies predicate.
func (r resource) matchesAnyID(predicate func(resourceID) bool) bool {
	return r.object.Exists() && (predicate(r.id) || r.matchesPreviousID(predicate))
}

func (r resource) String() string { return manifest.Identify(r.object).String() }

// accumulator contains the resources, config and vars of a kustomization. It is immutable once accumulation ends.
type accumulator struct {
	meter     *limit.Meter // charged for indexing and filtering
	resources []resource
	// config is nil until a kustomization's resources have been read.
	config *transformerConfig
	vars   []value.Value
	// byName lists the sorted indexes of the resources that have or had each name. Nothing is removed from it.
	byName map[string][]int
	// byScopedName is byName for each namespace that a resource is or was in. Many namespaces may use one name.
	byScopedName map[scopedName][]int
	// nameDictionary is built from byName for suggestions, and dropped when a name is added.
	nameDictionary *diag.Dictionary
	// hasFinalScopes is set once the IDs reflect the scopes in the OpenAPI file.
	hasFinalScopes bool
}

// A scopedName is a name in a namespace.
type scopedName struct{ namespace, name string }

func (b *builder) newAccumulator() *accumulator {
	return &accumulator{meter: &b.Meter, byName: map[string][]int{}, byScopedName: map[scopedName][]int{}}
}

// indexResource records r, the resource at index, under its current and previous names.
func (acc *accumulator) indexResource(index int, r resource) {
	addName := func(namespace, name string) {
		if acc.byName[name] == nil {
			acc.nameDictionary = nil
		}
		acc.byName[name] = insertSorted(acc.byName[name], index)
		key := scopedName{namespace, name}
		acc.byScopedName[key] = insertSorted(acc.byScopedName[key], index)
	}
	acc.meter.TryCharge(int64(1+len(r.previousIDs)) * indexSteps)
	addName(r.id.namespace, r.id.name)
	for _, id := range r.previousIDs {
		addName(id.namespace, id.name)
		addName(r.id.namespace, id.name)
	}
}

// insertSorted adds index to the sorted list indexes, which stays intact for a caller that is iterating over it.
func insertSorted(indexes []int, index int) []int {
	insertAt, found := slices.BinarySearch(indexes, index)
	switch {
	case found:
		return indexes
	case insertAt == len(indexes):
		return append(indexes, index)
	}
	return slices.Insert(slices.Clip(indexes), insertAt, index)
}

// findByID returns the indexes of the resources with a current or previous ID that has name and satisfies predicate. An
// empty name matches any.
func (acc *accumulator) findByID(name string, predicate func(resourceID) bool) []int {
	return acc.filter(name, func(r resource) bool {
		return r.matchesAnyID(func(id resourceID) bool { return (name == "" || id.name == name) && predicate(id) })
	})
}

// findByExactID returns the indexes of the resources that have or had id.
func (acc *accumulator) findByExactID(id resourceID) []int {
	return slices.DeleteFunc(slices.Clone(acc.byScopedName[scopedName{id.namespace, id.name}]), func(i int) bool {
		return !acc.resources[i].matchesAnyID(func(other resourceID) bool { return other == id })
	})
}

// filter returns the indexes of the resources that satisfy predicate. Unless name is empty, it tests only those that
// have or had name.
func (acc *accumulator) filter(name string, predicate func(resource) bool) []int {
	var found []int
	try := func(i int) {
		acc.meter.TryCharge(filterSteps + int64(len(acc.resources[i].previousIDs)))
		if acc.resources[i].object.Exists() && predicate(acc.resources[i]) {
			found = append(found, i)
		}
	}
	if name != "" {
		for _, i := range acc.byName[name] {
			try(i)
		}
		return found
	}
	for i := range acc.resources {
		try(i)
	}
	return found
}

// listIndexes returns the indexes of all resources that are not deleted.
func (acc *accumulator) listIndexes() []int { return acc.filter("", acceptAnyResource) }

func acceptAnyResource(resource) bool { return true }

// addResource appends r, and returns an error if another resource has the same ID.
func (b *builder) addResource(acc *accumulator, r resource) error {
	index := len(acc.resources)
	acc.resources = append(acc.resources, r)
	acc.indexResource(index, r)
	return b.validateUniqueID(acc, index)
}

func (b *builder) validateUniqueID(acc *accumulator, index int) error {
	r := acc.resources[index]
	candidates := acc.byScopedName[scopedName{r.id.namespace, r.id.name}]
	for _, i := range candidates {
		if other := acc.resources[i]; i != index && other.id == r.id && other.object.Exists() {
			return b.Origins.Errorf(r.object, "duplicate object %s", r).
				AddRelated(b.Origins.Pos(other.object), "the other")
		}
	}
	return b.Meter.Charge(int64(len(candidates)))
}

// storeResource stores r, with object as its new value, at index.
func (b *builder) storeResource(acc *accumulator, index int, r resource, object value.Value) {
	b.charge(resourceSteps + int64(len(r.previousIDs))*walkSteps)
	object = b.propagateWrites(object)
	if object != acc.resources[index].object && object.Exists() {
		r.id = b.readResourceID(object)
	}
	if r.id != acc.resources[index].id {
		acc.indexResource(index, r)
	}
	r.object = object
	acc.resources[index] = r
}

// extractObjects returns the objects among docs. A kind that ends in List expands to its items, which come last.
func (b *builder) extractObjects(docs []value.Value) ([]value.Value, error) {
	var objects []value.Value
	queue := slices.Clip(docs)
	for ; len(queue) > 0; queue = queue[1:] {
		doc := queue[0]
		kind := manifest.ScalarText(doc.Get("kind"))
		isList := strings.HasSuffix(kind, "List")
		switch {
		case doc.Kind() == value.Null, doc.Kind() == value.Map && doc.Len() == 0:
		case doc.Kind() != value.Map:
			return nil, b.Origins.Errorf(doc, "a Kubernetes object must be a map, not %s", doc.Describe())
		case kind == "":
			return nil, b.Origins.Errorf(doc, "this object has no kind")
		case isList && doc.Get("items").Is(value.Lists|value.Nulls):
			items := doc.Get("items")
			if len(docs) > 1 || doc != docs[0] || !b.isStreamWrapper(doc) {
				items = convertToJSON(items)
			}
			queue = append(queue, items.Items()...)
		case manifest.Identify(doc).Name == "" && !isList:
			return nil, b.Origins.Errorf(doc, "this %s has no metadata.name, which Kustomize needs", kind)
		default:
			objects = append(objects, doc)
		}
	}
	return objects, nil
}

// isStreamWrapper reports whether list is a List or a ResourceList in a file with no document separator after its
// first line. Kustomize keeps the items of such a list as written, and converts those of any other to JSON.
func (b *builder) isStreamWrapper(list value.Value) bool {
	kind, file := list.Get("kind").Str(), b.Origins.Files.File(b.Origins.Pos(list))
	return (kind == "List" || kind == "ResourceList") && file != nil && !strings.Contains(file.Text, "\n---")
}

// addObjects appends the objects among docs.
func (b *builder) addObjects(acc *accumulator, docs []value.Value) error {
	objects, err := b.extractObjects(docs)
	if err != nil {
		return err
	}
	return tryEach(objects, func(object value.Value) error {
		return b.addResource(acc, resource{object: object, id: b.readResourceID(object)})
	})
}
