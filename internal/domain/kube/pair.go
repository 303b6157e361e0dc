package kube

import (
	"strings"

	"yisp/internal/align"
	"yisp/internal/domain"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/overlay"
	"yisp/internal/domain/plain"
	"yisp/value"
)

// PairResources matches objects by ID. Of the remainder, it matches those that differ only in their hash, and then
// those that differ in their namespace too, so that two environments compare field by field. Last, it matches similar
// objects with different names.
func (Domain) PairResources(oldResources, newResources []domain.Resource) []domain.Pair {
	oldObjects, oldOthers := partitionObjects(oldResources)
	newObjects, newOthers := partitionObjects(newResources)
	m := resourceMatcher{unmatched: oldObjects, pairs: make([]domain.Pair, len(newObjects))}
	for i, object := range newObjects {
		m.pairs[i].New = object
	}
	m.matchInOrder()
	m.matchUnique(overlay.UnhashedID)
	m.matchUnique(func(object value.Value) manifest.ID {
		id := overlay.UnhashedID(object)
		id.Namespace = ""
		return id
	})
	m.matchSimilar(extractFeatures)
	m.matchSimilar(extractFeaturesWithoutName)
	for _, object := range m.unmatched {
		if object.Value.Exists() {
			m.pairs = append(m.pairs, domain.Pair{Old: object})
		}
	}
	for i := range m.pairs {
		m.pairs[i].Label = formatPairLabel(m.pairs[i])
	}
	return append(m.pairs, plain.Domain{}.PairResources(oldOthers, newOthers)...)
}

func partitionObjects(resources []domain.Resource) (objects, others []domain.Resource) {
	for _, resource := range resources {
		if manifest.IsObject(resource.Value) {
			objects = append(objects, resource)
		} else {
			others = append(others, resource)
		}
	}
	return objects, others
}

// resourceMatcher finds the old version of each new object.
type resourceMatcher struct {
	pairs     []domain.Pair
	unmatched []domain.Resource // the old objects; one that has been matched is cleared
}

// keyFunc returns the key that two objects must share to be paired.
type keyFunc func(value.Value) manifest.ID

// groupUnmatched returns the indexes of the unmatched old objects, grouped by toKey.
func (m *resourceMatcher) groupUnmatched(toKey keyFunc) map[manifest.ID][]int {
	indexes := map[manifest.ID][]int{}
	for i, object := range m.unmatched {
		if object.Value.Exists() {
			id := toKey(object.Value)
			indexes[id] = append(indexes[id], i)
		}
	}
	return indexes
}

func (m *resourceMatcher) match(pair, old int) {
	m.pairs[pair].Old = m.unmatched[old]
	m.unmatched[old] = domain.Resource{}
}

// matchInOrder matches equal IDs. Objects that share one, as those with generateName do, are paired in order.
func (m *resourceMatcher) matchInOrder() {
	oldIndexes := m.groupUnmatched(manifest.Identify)
	for i, p := range m.pairs {
		id := manifest.Identify(p.New.Value)
		if candidates := oldIndexes[id]; len(candidates) > 0 {
			m.match(i, candidates[0])
			oldIndexes[id] = candidates[1:]
		}
	}
}

// matchUnique matches objects with the same key, but only if each side has exactly one: with more, the pairing is
// ambiguous.
func (m *resourceMatcher) matchUnique(toKey keyFunc) {
	oldIndexes := m.groupUnmatched(toKey)
	newIndexes := map[manifest.ID][]int{}
	for i, p := range m.pairs {
		if !p.Old.Value.Exists() {
			id := toKey(p.New.Value)
			newIndexes[id] = append(newIndexes[id], i)
		}
	}
	for id, pairs := range newIndexes {
		if len(pairs) == 1 && len(oldIndexes[id]) == 1 {
			m.match(pairs[0], oldIndexes[id][0])
		}
	}
}

// matchSimilar matches the objects of one kind that have most of their fields in common.
func (m *resourceMatcher) matchSimilar(extract func(object value.Value) align.Features) {
	var oldIndexes, newIndexes []int
	for i, object := range m.unmatched {
		if object.Value.Exists() {
			oldIndexes = append(oldIndexes, i)
		}
	}
	for i, p := range m.pairs {
		if !p.Old.Value.Exists() {
			newIndexes = append(newIndexes, i)
		}
	}
	if len(oldIndexes) == 0 || len(newIndexes) == 0 {
		return
	}
	var before, after []align.Features
	for _, i := range oldIndexes {
		before = append(before, extract(m.unmatched[i].Value))
	}
	for _, i := range newIndexes {
		after = append(after, extract(m.pairs[i].New.Value))
	}
	const minSimilarity = 0.6
	for _, found := range align.MatchSimilar(before, after, minSimilarity) {
		m.match(newIndexes[found.New], oldIndexes[found.Old])
	}
}

func extractFeatures(object value.Value) align.Features { return extractBodyFeatures(object, nil) }

// extractFeaturesWithoutName masks the object's own name, which its labels and selectors often repeat.
func extractFeaturesWithoutName(object value.Value) align.Features {
	name := overlay.UnhashedID(object).Name
	return extractBodyFeatures(object, func(text string) string { return strings.ReplaceAll(text, name, "\x00") })
}

// extractBodyFeatures returns the features of object without its identity, with normalize applied to their text.
func extractBodyFeatures(object value.Value, normalize func(string) string) align.Features {
	id := manifest.Identify(object)
	body := object.Without("apiVersion").Without("kind")
	if metadata := object.Get("metadata"); metadata.Kind() == value.Map {
		body = body.With(value.Field("metadata", metadata.Without("name").Without("namespace")))
	}
	return align.ExtractFeatures(id.Group+"/"+id.Kind, body, normalize)
}

func formatPairLabel(p domain.Pair) string {
	switch {
	case !p.New.Value.Exists():
		return p.Old.Address
	case p.Old.Value.Exists() && manifest.Identify(p.Old.Value) != manifest.Identify(p.New.Value):
		// The cluster gets a new object, and the old one is no longer applied.
		return p.New.Address + ", in place of " + p.Old.Address
	}
	return p.New.Address
}
