package explain

import (
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/value"
)

// isOmittedInAllVersions reports whether every version of node was omitted by a `when`.
func (node fieldNode) isOmittedInAllVersions() bool {
	return !slices.ContainsFunc(node.versions, func(v fieldVersion) bool { return !v.removal.IsOmission() })
}

// ListOmittedPreviews returns previews of the documents and other maps that a `when` omitted from a recording build.
func ListOmittedPreviews(origins *provenance.Origins) []value.Value {
	var previews []value.Value
	for r := origins.Omissions(); r != nil; r = r.Next {
		if r.Op.OmittedPreview.Kind() == value.Map {
			previews = append(previews, r.Op.OmittedPreview)
		}
	}
	return previews
}

// selectOmitted returns the resources that field selects among those that a `when` omitted, and the rest of field.
func (e *explainer) selectOmitted(
	d domain.Domain, field string, rootScope secrets.Scope,
) (nodes []fieldNode, rest string) {
	seen := map[string]bool{}
	for r := e.origins.Omissions(); r != nil; r = r.Next {
		if r.Op.OmittedPreview.Kind() != value.Map {
			continue
		}
		resources := d.ListResources(domain.Build{Docs: []value.Value{r.Op.OmittedPreview}, Origins: e.origins})
		// The error about the build's own resources is more useful.
		selected, remainder, _ := d.Select(resources, field)
		for _, resource := range selected {
			if !seen[resource.Address] {
				seen[resource.Address] = true
				nodes = append(nodes, fieldNode{
					resource: resource.ShortAddress, versions: []fieldVersion{{removal: r}}, scope: rootScope,
				})
				rest = remainder
			}
		}
	}
	slices.Reverse(nodes)
	return nodes, rest
}

// addOmittedResourceHints adds hints for omissions without a preview to the error about a missing resource.
func (e *explainer) addOmittedResourceHints(missing error, rootScope secrets.Scope) error {
	errs := diag.AsList(0, missing)
	e.addOmissionHints(errs[0], e.origins.Omissions(), rootScope, func(preview value.Value) bool {
		return !preview.Exists()
	})
	return errs
}

// addOmittedFieldHints adds hints for the omitted items or documents that might match segment.
func (e *explainer) addOmittedFieldHints(err *diag.Error, segment patch.Segment) {
	parent := e.deepestMatch.latestVersion().value
	field, _, isSelector := segment.ParseSelector()
	switch {
	case parent.Kind() == value.List && isSelector:
		isUnnamed := func(preview value.Value) bool { return !preview.Get(field).Exists() }
		e.addOmissionHints(err, e.origins.History(parent).Removed, e.deepestMatch.scope, isUnnamed)
	case len(e.deepestMatch.path) == 0:
		hasKey := func(preview value.Value) bool { return preview.Get(segment.Key).Exists() }
		e.addOmissionHints(err, e.origins.Omissions(), e.deepestMatch.scope, hasKey)
	}
}

// addOmissionHints adds a hint, with the condition, for each of the latest omissions in r that mayMatch accepts.
func (e *explainer) addOmissionHints(
	err *diag.Error, r *provenance.Removal, scope secrets.Scope, mayMatch func(preview value.Value) bool,
) {
	const maxHints = 3
	hinted := map[diag.Pos]bool{}
	for ; r != nil && len(hinted) < maxHints; r = r.Next {
		if !r.IsOmission() || !r.Op.OmitsItem || hinted[r.Cause] || !mayMatch(r.Op.OmittedPreview) {
			continue
		}
		hinted[r.Cause] = true
		condition := e.newHistoryBuilder(scope, 1).summarizeCondition(r.Op.Condition)
		err.Hint("it may be what the when at %s omitted, %s", e.origins.Files.Position(r.Cause),
			condition.formatWithName())
	}
}
