package kustomize

// This file finds the candidate targets of a name reference. A base that is included for a thousand tenants yields a
// thousand objects with the same previous name, so indexes replace a scan for each reference.

import (
	"cmp"
	"slices"
	"strings"

	"yisp/value"
)

// indexUnion is the union of several lists of resource indexes.
type indexUnion [][]int

func (lists indexUnion) size() int {
	size := 0
	for _, list := range lists {
		size += len(list)
	}
	return size
}

func (lists indexUnion) toSortedSlice() []int {
	indexes := slices.Concat(lists...)
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// findCandidates returns the resources that previously had name, match the rule and satisfy predicate. It may omit
// those that selectCandidate would discard first.
func (f *nameReferenceUpdater) findCandidates(name value.Value, predicate func(resource) bool) []resource {
	const maxScanCount = 8
	visible := f.findInReferableNamespaces(scalarText(name))
	if visible.size() > maxScanCount {
		if compatible := f.findByCompatibleAffixes(scalarText(name)); compatible.size() < visible.size() {
			found := f.filterCandidates(name, compatible, func(r resource) bool {
				return predicate(r) && f.sharesAffixes(r, true)
			})
			if len(found) > 0 {
				return found
			}
		}
	}
	return f.filterCandidates(name, visible, predicate)
}

// filterCandidates returns the candidates for name whose indexes are in among.
func (f *nameReferenceUpdater) filterCandidates(
	name value.Value, among indexUnion, predicate func(resource) bool,
) []resource {
	var roleKind gvk
	role := f.referrer.object.Get("roleRef")
	if strings.HasSuffix(f.spec.path, "roleRef/name") && role.Get("apiGroup").Exists() && role.Get("kind").Exists() {
		roleKind = gvk{group: role.Get("apiGroup").Str(), kind: role.Get("kind").Str()}
	}
	var found []resource
	for _, i := range among.toSortedSlice() {
		r := f.acc.resources[i]
		if r.object.Exists() &&
			r.matchesPreviousID(func(id resourceID) bool { return id.name == scalarText(name) }) &&
			r.matchesPreviousID(func(id resourceID) bool { return id.matches(f.target) }) &&
			r.matchesPreviousID(func(id resourceID) bool { return id.matches(roleKind) }) &&
			(f.sharesNamespace(r) || r.id.kind == "ServiceAccount" && f.canReference(r)) &&
			predicate(r) {
			found = append(found, r)
		}
	}
	return found
}

// findInReferableNamespaces returns a superset of the resources that have had name in a namespace that the referrer can
// reference.
func (f *nameReferenceUpdater) findInReferableNamespaces(name string) indexUnion {
	referrerNamespace := f.referrer.id.namespace
	if referrerNamespace == clusterScopeNamespace {
		return indexUnion{f.acc.byName[name]}
	}
	lookup := func(namespace string) []int { return f.acc.byScopedName[scopedName{namespace, name}] }
	lists := indexUnion{lookup(referrerNamespace), lookup(clusterScopeNamespace)}
	if f.referrer.id.kind == "RoleBinding" {
		for _, subject := range f.referrer.object.Get("subjects").Items() {
			lists = append(lists, lookup(cmp.Or(subject.Get("namespace").Str(), "default")))
		}
	}
	return lists
}

// affixIndexes indexes the resources that have or had one name.
type affixIndexes struct{ byPrefixes, bySuffixes affixIndex }

// findByCompatibleAffixes returns a superset of the resources with name that share the referrer's affixes leniently.
func (f *nameReferenceUpdater) findByCompatibleAffixes(name string) indexUnion {
	index, known := f.affixIndexesByName[name]
	if !known {
		index = affixIndexes{byPrefixes: affixIndex{}, bySuffixes: affixIndex{}}
		for _, i := range f.acc.byName[name] {
			index.byPrefixes.add(i, f.acc.resources[i].prefixes)
			index.bySuffixes.add(i, f.acc.resources[i].suffixes)
		}
		f.affixIndexesByName[name] = index
	}
	byPrefixes, bySuffixes := index.byPrefixes.findCompatible(f.referrer.prefixes), index.bySuffixes.findCompatible(
		f.referrer.suffixes)
	if byPrefixes.size() < bySuffixes.size() {
		return byPrefixes
	}
	return bySuffixes
}

// affixIndex maps each list of prefixes or of suffixes, and each tail of such a list, to resource indexes.
type affixIndex map[affixKey][]int

// affixKey is a list of prefixes or of suffixes, or a tail of such a list.
type affixKey struct {
	joined         string
	isCompleteList bool // false for a proper tail
}

func newAffixKey(affixes []string, isWhole bool) affixKey {
	return affixKey{joined: strings.Join(affixes, "\n"), isCompleteList: isWhole}
}

func (x affixIndex) add(index int, affixes []string) {
	for start := range len(affixes) + 1 {
		key := newAffixKey(affixes[start:], start == 0)
		x[key] = append(x[key], index)
	}
}

// findCompatible returns the resources whose lists end with affixes, or are a tail of affixes.
func (x affixIndex) findCompatible(affixes []string) indexUnion {
	lists := indexUnion{x[newAffixKey(affixes, false)]}
	for start := range len(affixes) + 1 {
		lists = append(lists, x[newAffixKey(affixes[start:], true)])
	}
	return lists
}
