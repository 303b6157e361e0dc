package overlay

import (
	"slices"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/patch"
	"yisp/internal/traverse"
	"yisp/value"
)

// SetLabels merges labels into each object and its pod template. It is an error if a selector would stop matching,
// unless changeSelectors is set: the selector's existing keys then get the new values.
func (o Overlay) SetLabels(objects []value.Value, labels value.Value, changeSelectors bool) ([]value.Value, error) {
	labels, err := o.ToStringMap(labels, "label")
	if err != nil {
		return nil, err
	}
	r := labelTransformer{
		Overlay: o, labels: labels, changeSelectors: changeSelectors, setsByLabel: map[string][]*labelSet{},
	}
	for _, object := range objects {
		r.recordLabelSets(object)
	}
	if objects, err = o.MergeMetadata(objects, "labels", labels); err != nil || len(r.changedSets) == 0 {
		return objects, err
	}
	for i, object := range objects {
		if err := o.Meter.Charge(object.ExpandedSize()); err != nil {
			return nil, err
		}
		if objects[i], err = r.updateSelectors(object); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// labelSet is the labels of an object or of its pod template, before and after the transformation.
type labelSet struct {
	owner         manifest.ID
	before, after value.Value
}

// labelTransformer is the state of one call of SetLabels.
type labelTransformer struct {
	Overlay
	labels          value.Value
	changeSelectors bool
	// changedSets contains the sets that change, and setsByLabel indexes them by each old label.
	changedSets []*labelSet
	setsByLabel map[string][]*labelSet
}

func (r *labelTransformer) recordLabelSets(object value.Value) {
	parents := []value.Value{object}
	if path, found := findPodTemplatePath(object); found {
		parents = append(parents, manifest.GetPath(object, path))
	}
	for _, parent := range parents {
		set := &labelSet{owner: manifest.Identify(object), before: parent.Get("metadata").Get("labels")}
		set.after = value.NewMap(set.before.Entries()...)
		for _, label := range r.labels.Entries() {
			set.after = set.after.With(label)
		}
		if value.Equal(set.before, set.after) {
			continue
		}
		r.changedSets = append(r.changedSets, set)
		for _, label := range set.before.Entries() {
			r.setsByLabel[formatLabel(label)] = append(r.setsByLabel[formatLabel(label)], set)
		}
	}
}

// updateSelectors verifies that the selectors in object still match, and updates them if changeSelectors is set.
func (r *labelTransformer) updateSelectors(object value.Value) (value.Value, error) {
	id := manifest.Identify(object)
	if selector := object.Get("spec").Get("selector"); id.Group == "" && selector.Kind() == value.Map {
		// The selectors of the core group are plain maps of labels.
		updated, err := r.updateSelector(id, "selector", manifest.NestUnderPath(selector, "matchLabels"))
		if err != nil {
			return object, err
		}
		object = manifest.SetPath(object, []string{"spec", "selector"}, updated.Get("matchLabels"))
	}
	if manifest.IsCRD(object) {
		return object, nil
	}
	return r.updateNestedSelectors(id, "", object)
}

// updateNestedSelectors calls updateSelector on every map with matchLabels or matchExpressions in v, the value of key.
func (r *labelTransformer) updateNestedSelectors(owner manifest.ID, key string, v value.Value) (value.Value, error) {
	if v.Get("matchLabels").Exists() || v.Get("matchExpressions").Exists() {
		if key == "nodeSelectorTerms" || key == "preference" || key == "nodeSelector" {
			return v, nil
		}
		return r.updateSelector(owner, key, v)
	}
	for _, entry := range v.Entries() {
		updated, err := r.updateNestedSelectors(owner, entry.Name(), entry.Value)
		if err != nil {
			return v, err
		}
		if updated != entry.Value {
			v = v.With(value.Entry{Key: entry.Key, Value: updated})
		}
	}
	return traverse.TryMapItems(v, func(item value.Value) (value.Value, error) {
		return r.updateNestedSelectors(owner, key, item)
	})
}

func (r *labelTransformer) updateSelector(owner manifest.ID, key string, selector value.Value) (value.Value, error) {
	matchLabels := selector.Get("matchLabels")
	candidates := r.changedSets
	if matchLabels.Len() == 0 && selector.Get("matchExpressions").Len() == 0 {
		return selector, nil
	}
	for _, label := range matchLabels.Entries() {
		if sets := r.setsByLabel[formatLabel(label)]; len(sets) < len(candidates) {
			candidates = sets
		}
	}
	matcher := manifest.LabelMatcher{Text: value.Value.Text, IgnoresNull: true}
	isUnmatchedBy := func(updated value.Value) func(*labelSet) bool {
		return func(set *labelSet) bool {
			return (key == "namespaceSelector") == (set.owner.Kind == "Namespace") &&
				!areDistinctNamespaces(owner.Namespace, set.owner.Namespace) &&
				matcher.MatchesSelector(set.before, selector) &&
				!matcher.MatchesSelector(set.after, updated)
		}
	}
	unmatchedIndex := slices.IndexFunc(candidates, isUnmatchedBy(selector))
	if unmatchedIndex < 0 {
		return selector, r.Meter.Charge(int64(len(candidates)))
	}
	err := r.Origins.Errorf(r.labels,
		"these labels would stop %s from matching a selector of %s", candidates[unmatchedIndex].owner, owner).
		AddRelated(r.Origins.Pos(selector), "the selector")
	if !r.changeSelectors {
		return selector, err.Hint("to change selectors too, add the argument {selectors: true}; a cluster then needs " +
			"the workload to be recreated")
	}
	change := value.NewMap().InheritFrom(r.labels)
	for _, label := range r.labels.Entries() {
		if matchLabels.Get(label.Name()).Exists() {
			change = change.With(label)
		}
	}
	updated, mergeErr := r.Merge(selector, manifest.NestUnderPath(change, "matchLabels"), patch.MergePatch)
	switch {
	case mergeErr != nil:
		return selector, mergeErr
	case slices.ContainsFunc(candidates, isUnmatchedBy(updated)):
		return selector, err.Hint("matchExpressions are not changed; patch them first")
	case updated.Get("matchLabels").Len() == 0:
		return selector, err.Hint("the selector would have no labels left")
	}
	return updated, nil
}
