package overlay

import (
	"maps"
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// Index finds the objects that match a selector without a full scan, so that n patches of n objects take linear time.
// It is not safe for concurrent use.
//
// Every field but objects is a lazily filled cache, which replace keeps consistent.
type Index struct {
	// objects has None for a deleted object, so that the indexes of the others stay valid.
	objects []value.Value
	// indexesByField lists, for each field and key, the objects that have or once had the key. Nothing is removed, so
	// these are only candidates, which find tests against the selector.
	indexesByField map[indexField]map[string][]int
	// sortedNames contains the keys of byName in order, for the prefix search of a glob.
	sortedNames []string
	// stream contains the objects as one value.
	stream value.Value
	// schemas includes the CRDs among the objects.
	schemas *schemas.Registry
}

// indexField is a property by which objects are looked up. Its values, such as "Deployment" for byKind, are the keys.
type indexField uint8

const (
	byName indexField = iota
	byKind
	byNamespace
	byLabel
)

// NewIndex returns an index of objects. The index takes ownership of the slice and modifies it.
func NewIndex(objects []value.Value) *Index {
	return &Index{objects: objects, indexesByField: map[indexField]map[string][]int{}}
}

// extractKeys returns the keys under which object is indexed.
func (f indexField) extractKeys(object value.Value) []string {
	id := manifest.Identify(object)
	switch f {
	case byName:
		// A generated object also matches its name without the hash.
		return slices.Compact([]string{id.Name, manifest.TrimHashSuffix(id.Name)})
	case byKind:
		return []string{id.Kind}
	case byNamespace:
		return []string{id.Namespace}
	default:
		var keys []string
		for _, label := range object.Get("metadata").Get("labels").Entries() {
			keys = append(keys, formatLabel(label))
		}
		return keys
	}
}

func formatLabel(label value.Entry) string { return label.Name() + "=" + label.Value.Text() }

// lookupTable returns the object indexes for each key of f.
func (x *Index) lookupTable(f indexField) map[string][]int {
	if byKey := x.indexesByField[f]; byKey != nil {
		return byKey
	}
	byKey := make(map[string][]int, len(x.objects))
	for objectIndex, object := range x.objects {
		for _, key := range f.extractKeys(object) {
			byKey[key] = append(byKey[key], objectIndex)
		}
	}
	x.indexesByField[f] = byKey
	return byKey
}

// findByNamePrefix returns the indexes of the objects whose names start, or once started, with prefix.
func (x *Index) findByNamePrefix(prefix string) []int {
	named := x.lookupTable(byName)
	if x.sortedNames == nil {
		x.sortedNames = slices.Sorted(maps.Keys(named))
	}
	var indexes []int
	first, _ := slices.BinarySearch(x.sortedNames, prefix)
	for _, name := range x.sortedNames[first:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		indexes = append(indexes, named[name]...)
	}
	return indexes
}

// registryWithCRDs returns a registry in which the CRDs among the objects take precedence over base.
func (x *Index) registryWithCRDs(base *schemas.Registry, origins *provenance.Origins) *schemas.Registry {
	if x.schemas == nil {
		x.schemas = base.WithCRDs(origins, x.objects)
	}
	return x.schemas
}

// toStream returns the objects as a stream. It compacts away deleted objects, which invalidates earlier object indexes.
func (x *Index) toStream() value.Value {
	if !x.stream.Exists() {
		*x = *NewIndex(slices.DeleteFunc(x.objects, isDeleted))
		x.stream = value.NewStream(slices.Clone(x.objects))
	}
	return x.stream
}

// replace stores object at objectIndex. None deletes the old object.
func (x *Index) replace(objectIndex int, object value.Value) {
	old := x.objects[objectIndex]
	x.objects[objectIndex] = object

	for f, byKey := range x.indexesByField {
		oldKeys := f.extractKeys(old)
		for _, key := range f.extractKeys(object) {
			if slices.Contains(oldKeys, key) {
				continue
			}
			byKey[key] = append(byKey[key], objectIndex)
			if f == byName {
				// The sorted names lack the new one, so a glob would miss the renamed object.
				x.sortedNames = nil
			}
		}
	}
	if manifest.IsCRD(old) {
		// The new CRD may have different merge keys for the lists of its kind.
		x.schemas = nil
	}
	if isDeleted(object) {
		x.stream = value.Value{}
	} else if x.stream.Exists() {
		x.stream = x.stream.WithItem(objectIndex, object)
	}
}

// find returns the sorted indexes of the objects that match s.
func (x *Index) find(s *selector, meter *limit.Meter) ([]int, error) {
	candidates := x.findCandidates(s)
	if err := meter.Charge(int64(len(candidates))); err != nil {
		return nil, err
	}
	var matches []int
	for _, objectIndex := range candidates {
		if s.matches(x.objects[objectIndex]) {
			matches = append(matches, objectIndex)
		}
	}
	// An object that was renamed, or that has two names, can be a candidate twice and out of order.
	slices.Sort(matches)
	return slices.Compact(matches), nil
}

// findCandidates returns a short list of indexes that includes every match. The caller must not modify it.
func (x *Index) findCandidates(s *selector) []int {
	// Testing this many objects is cheaper than indexing another field.
	const maxScanCount = 8

	var shortest []int
	narrowed := false
	if wildcard := strings.IndexAny(s.name, `*?[\`); wildcard > 0 {
		shortest = x.findByNamePrefix(s.name[:wildcard])
		narrowed = true
	}
	narrow := func(f indexField, key string) {
		if key == "" || isGlob(key) {
			return
		}
		if narrowed && len(shortest) <= maxScanCount {
			return
		}
		indexes := x.lookupTable(f)[key]
		if !narrowed || len(indexes) < len(shortest) {
			shortest = indexes
			narrowed = true
		}
	}
	narrow(byName, s.name)
	for _, label := range s.labels {
		narrow(byLabel, formatLabel(label))
	}
	narrow(byNamespace, s.namespace)
	narrow(byKind, s.kind)
	if narrowed {
		return shortest
	}

	all := make([]int, len(x.objects))
	for objectIndex := range all {
		all[objectIndex] = objectIndex
	}
	return all
}
