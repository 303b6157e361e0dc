package kustomize

import (
	"maps"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/traverse"
	"yisp/value"
)

// referenceRule declares that the field spec contains the name of an object of the kind target.
type referenceRule struct {
	target gvk
	spec   fieldSpec
}

// updateNameReferences replaces each reference to a previous name of an object with its current name.
func (b *builder) updateNameReferences(acc *accumulator) error {
	if !slices.ContainsFunc(acc.resources, func(r resource) bool { return r.previousIDs != nil }) {
		return nil
	}
	targets := slices.SortedFunc(maps.Keys(acc.config.nameReferences), defaultKindOrder().compare)
	rulesByKind := map[gvk][]referenceRule{}
	f := nameReferenceUpdater{
		builder: b, acc: acc, byOriginalNamespace: acc.groupByOriginalNamespace(),
		affixIndexesByName: map[string]affixIndexes{},
	}
	for _, i := range acc.listIndexes() {
		r := acc.resources[i]
		kind := r.originalID().gvk
		rules, known := rulesByKind[kind]
		if !known {
			rules = acc.config.findReferenceRules(kind, targets)
			rulesByKind[kind] = rules
		}
		for _, rule := range rules {
			f.referrer = acc.resources[i]
			f.referenceRule = rule
			object, err := fieldEditor{builder: b, edit: f.updateField}.editPath(r.object, &rule.spec,
				rule.spec.segments)
			if err != nil {
				return err
			}
			r.object = object
		}
		b.storeResource(acc, i, r, r.object)
	}
	return nil
}

func (c *transformerConfig) findReferenceRules(referrer gvk, targets []gvk) []referenceRule {
	var rules []referenceRule
	for _, target := range targets {
		for _, s := range c.nameReferences[target] {
			if referrer.matches(s.gvk) {
				rules = append(rules, referenceRule{target: target, spec: s})
			}
		}
	}
	return rules
}

// groupByOriginalNamespace returns one resource for each pair of an original namespace and a current namespace.
func (acc *accumulator) groupByOriginalNamespace() map[string]map[string]resource {
	origins := map[string]map[string]resource{}
	for _, i := range acc.listIndexes() {
		r := acc.resources[i]
		first := r.originalID().namespace
		if origins[first] == nil {
			origins[first] = map[string]resource{}
		}
		origins[first][manifest.Identify(r.object).Namespace] = r
	}
	return origins
}

// nameReferenceUpdater applies one rule to one referrer at a time.
type nameReferenceUpdater struct {
	*builder
	referenceRule
	acc                 *accumulator
	byOriginalNamespace map[string]map[string]resource
	affixIndexesByName  map[string]affixIndexes // filled on demand, for names that many resources share
	referrer            resource
}

func (f *nameReferenceUpdater) updateField(field value.Value) (value.Value, error) {
	switch field.Kind() {
	case value.Null:
		return field, nil
	case value.List:
		return traverse.TryMapItems(field, f.updateField)
	case value.Map:
		return f.updateNameAndNamespace(field)
	}
	target, err := f.selectCandidate(field, f.findCandidates(field, acceptAnyResource), false)
	if target == nil {
		return field, err
	}
	return f.copyTargetField(target, "name", field), nil
}

// copyTargetField returns target's metadata field key, name or namespace, as the replacement of old.
func (f *nameReferenceUpdater) copyTargetField(target *resource, key string, old value.Value) value.Value {
	current := target.object.Get("metadata").Get(key)
	if manifest.ScalarText(current) == manifest.ScalarText(old) {
		return old
	}
	op := f.NewOp("updated to follow "+target.id.kind+"/"+target.id.name, "", f.Origins.Pos(current))
	return f.Origins.Overwrite(old, inheritStyle(old, newUntaggedScalar(current.Text(), current)), op)
}

func (f *nameReferenceUpdater) updateNameAndNamespace(reference value.Value) (value.Value, error) {
	name := reference.Get("name")
	if !name.Exists() {
		return reference, f.Origins.Errorf(reference, "%s refers to a %s, and so needs a name", f.spec.path,
			f.target.kind)
	}
	predicate := acceptAnyResource
	if explicit := reference.Get("namespace"); explicit.Exists() {
		namespace := scalarText(explicit)
		// The namespace is treated as an original one if any visible resource was originally in it.
		isOriginal := slices.ContainsFunc(slices.Collect(maps.Values(f.byOriginalNamespace[namespace])), f.canReference)
		predicate = func(r resource) bool {
			if isOriginal {
				return r.originalID().namespace == namespace
			}
			return r.id.namespace == namespace
		}
	}
	target, err := f.selectCandidate(name, f.findCandidates(name, predicate), true)
	if target == nil {
		return reference, err
	}
	for _, key := range []string{"name", "namespace"} {
		if manifest.ScalarText(target.object.Get("metadata").Get(key)) == "" {
			continue
		}
		if copied := f.copyTargetField(target, key, reference.Get(key)); copied != reference.Get(key) {
			reference = withField(reference, key, copied)
		}
	}
	return reference, nil
}

// canReference reports whether the referrer can refer to r. A RoleBinding can also refer into the namespaces of its
// ServiceAccount subjects.
func (f *nameReferenceUpdater) canReference(r resource) bool {
	if f.sharesNamespace(r) {
		return true
	}
	namespace := manifest.Identify(r.object).Namespace
	return f.referrer.id.kind == "RoleBinding" &&
		slices.ContainsFunc(f.referrer.object.Get("subjects").Items(), func(subject value.Value) bool {
			explicit := subject.Get("namespace")
			return subject.Get("kind").Str() == "ServiceAccount" && explicit.Exists() && explicit.Str() == namespace
		})
}

func (f *nameReferenceUpdater) sharesNamespace(r resource) bool {
	referrerNamespace := f.referrer.id.namespace
	return referrerNamespace == clusterScopeNamespace || r.id.namespace == clusterScopeNamespace ||
		r.id.namespace == referrerNamespace
}

// selectCandidate filters candidates by the prefixes and suffixes that they share with the referrer. It returns nil if
// none remains. Several may remain if they have the same name and, with withNamespace, the same namespace.
func (f *nameReferenceUpdater) selectCandidate(
	name value.Value, candidates []resource, withNamespace bool,
) (*resource, error) {
	hadMultiple := len(candidates) > 1
	for _, lenient := range []bool{true, false} {
		if len(candidates) > 1 {
			candidates = slices.DeleteFunc(candidates, func(r resource) bool { return !f.sharesAffixes(r, lenient) })
		}
	}
	if len(candidates) == 0 {
		if hadMultiple {
			f.Warn(f.Origins.Errorf(name, "several objects were named %s, so Kustomize leaves this unchanged",
				name.Describe()))
		}
		return nil, nil
	}
	first := &candidates[0]
	for _, other := range candidates[1:] {
		if other.id.name != first.id.name || withNamespace && other.id.namespace != first.id.namespace {
			return nil, diag.Errorf(f.Origins.Pos(name), "this may refer to %s or %s", first, other).
				AddRelated(f.Origins.Pos(first.object), "one candidate").
				AddRelated(f.Origins.Pos(other.object), "the other")
		}
	}
	return first, nil
}

func (f *nameReferenceUpdater) sharesAffixes(r resource, lenient bool) bool {
	return isEitherListSuffix(r.prefixes, f.referrer.prefixes, lenient) &&
		isEitherListSuffix(r.suffixes, f.referrer.suffixes, lenient)
}

// isEitherListSuffix reports whether the shorter list is a tail of the longer. An empty list matches a non-empty one
// only if lenient is set.
func isEitherListSuffix(a, b []string, lenient bool) bool {
	shared := min(len(a), len(b))
	if shared == 0 {
		return lenient || len(a) == len(b)
	}
	return slices.Equal(a[len(a)-shared:], b[len(b)-shared:])
}
