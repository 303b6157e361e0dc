package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/value"
)

// fieldVersion is a current or removed value at a path.
type fieldVersion struct {
	value       value.Value
	calls       *provenance.CallStack // the call stack that created it
	parentCalls *provenance.CallStack // the call stack that created its parent
	removal     *provenance.Removal   // nil unless it was removed
}

func (e *explainer) newVersion(
	v value.Value, removal *provenance.Removal, parentCalls *provenance.CallStack,
) fieldVersion {
	return fieldVersion{
		value: v, calls: cmp.Or(e.origins.History(v).Calls, parentCalls), parentCalls: parentCalls, removal: removal,
	}
}

// fieldNode is a path in one resource, with all its versions, oldest first.
type fieldNode struct {
	resource string
	path     patch.Pointer
	versions []fieldVersion
	scope    secrets.Scope
}

func (node fieldNode) latestVersion() fieldVersion { return node.versions[len(node.versions)-1] }

// selectRoots returns the resources that field selects, whether present, deleted or omitted, and the rest of field. If
// field names no resource, the roots are all documents.
func (e *explainer) selectRoots(
	b domain.Build, d domain.Domain, field string, rootScope secrets.Scope,
) ([]fieldNode, string, error) {
	resources := d.ListResources(b)
	countByShortAddress := make(map[string]int, len(resources))
	for _, resource := range resources {
		countByShortAddress[resource.ShortAddress]++
	}
	newRoot := func(resource domain.Resource, removal *provenance.Removal) fieldNode {
		var parentCalls *provenance.CallStack
		for _, ancestor := range resource.Ancestors {
			parentCalls = e.newVersion(ancestor, nil, parentCalls).calls
		}
		node := fieldNode{
			resource: resource.ShortAddress,
			versions: []fieldVersion{e.newVersion(resource.Value, removal, parentCalls)},
			scope:    rootScope.EnterResource(resource),
		}
		if countByShortAddress[resource.ShortAddress] > 1 {
			node.resource = resource.Address
		}
		return node
	}

	selected, rest, err := d.Select(resources, field)
	if selected == nil {
		if deleted, removals, remainder := e.selectDeleted(d, field); deleted != nil {
			nodes := make([]fieldNode, len(deleted))
			for i, resource := range deleted {
				nodes[i] = newRoot(resource, removals[resource.Value])
			}
			return nodes, remainder, nil
		}
		if nodes, remainder := e.selectOmitted(d, field, rootScope); nodes != nil {
			return nodes, remainder, nil
		}
		if err != nil {
			return nil, "", e.addOmittedResourceHints(err, rootScope)
		}
		selected = listDocuments(b, resources)
	}
	nodes := make([]fieldNode, len(selected))
	for i, resource := range selected {
		nodes[i] = newRoot(resource, nil)
	}
	return nodes, rest, err
}

// listDocuments returns resources if they are documents, and otherwise the documents of b.
func listDocuments(b domain.Build, resources []domain.Resource) []domain.Resource {
	if slices.ContainsFunc(resources, func(resource domain.Resource) bool { return len(resource.Path) > 0 }) {
		return domain.ListDocumentResources(b.Docs)
	}
	return resources
}

// selectDeleted returns the deleted resources that field selects, the removal of each, and the rest of field.
func (e *explainer) selectDeleted(
	d domain.Domain, field string,
) ([]domain.Resource, map[value.Value]*provenance.Removal, string) {
	deleted := domain.Build{Origins: e.origins}
	removals := map[value.Value]*provenance.Removal{}
	for removal := e.origins.DeletedDocuments(); removal != nil; removal = removal.Next {
		deleted.Docs = append(deleted.Docs, removal.Value)
		removals[removal.Value] = removal
	}
	// The error about the build's own resources is more useful.
	selected, rest, _ := d.Select(d.ListResources(deleted), field)
	return selected, removals, rest
}

// findFields appends the nodes under node that q selects.
func (e *explainer) findFields(found []fieldNode, node fieldNode, q query) []fieldNode {
	if len(found) > maxSteps/stepsPerValue {
		return found // This many fields exceed the size limit.
	}
	if len(q.path) == 0 {
		return append(found, node)
	}
	if node.isOmittedInAllVersions() {
		return append(found, node) // The children of an omitted value are unknown.
	}
	maxKeySegments := 1
	if q.isDotted {
		maxKeySegments = len(q.path)
	}
	for n := 1; n <= maxKeySegments; n++ {
		segment, rest := q.takeSegments(n)
		foundBefore := len(found)
		for _, step := range expandSegment(node.latestVersion().value, segment) {
			if child := e.getChild(node, step); child.versions != nil {
				found = e.findFields(found, child, rest)
			}
		}
		if len(found) > foundBefore {
			return found
		}
	}
	if e.deepestMatch.versions == nil || len(node.path) > len(e.deepestMatch.path) {
		e.deepestMatch = node
		e.unmatchedQuery = q
	}
	return found
}

// expandSegment returns the keys or indexes of v that s matches.
func expandSegment(v value.Value, s patch.Segment) []string {
	field, expected, isSelector := s.ParseSelector()
	switch {
	case v.Kind() != value.List && s.IsWildcard:
		return v.Names()
	case v.Kind() != value.List || !s.IsWildcard && !isSelector:
		return []string{s.Key}
	}
	var indexes []string
	for i, item := range v.Items() {
		if text, ok := item.FieldIdentity(field); s.IsWildcard || ok && text == expected {
			indexes = append(indexes, strconv.Itoa(i))
		}
	}
	if indexes == nil && isSelector {
		return []string{s.Key} // The item may have been removed.
	}
	return indexes
}

// childMatcher identifies one child in every version of its parent.
type childMatcher struct {
	key       string
	isPresent bool // the latest version has the child
	// An item is identified by a field if possible, as its index changes with the list.
	matchesByField  bool
	field, expected string
}

func newChildMatcher(latest value.Value, step string) childMatcher {
	matcher := childMatcher{key: step, isPresent: latest.Child(step).Exists()}
	matcher.field, matcher.expected, matcher.matchesByField = patch.Segment{Key: step}.ParseSelector()
	if name, hasName := latest.Item(value.ParseIndex(step)).FieldIdentity(value.NameField); hasName {
		matcher.matchesByField = true
		matcher.field = value.NameField
		matcher.expected = name
	}
	return matcher
}

func (matcher childMatcher) matchesItem(item value.Value) bool {
	text, ok := item.FieldIdentity(matcher.field)
	return ok && text == matcher.expected
}

// wasRemovedBy reports whether r removed the child from parent.
func (matcher childMatcher) wasRemovedBy(r *provenance.Removal, parent value.Value) bool {
	switch {
	case parent.Kind() != value.List:
		return r.Segment == matcher.key
	case r.IsOmission() && matcher.matchesByField:
		return !matcher.isPresent && matcher.matchesItem(r.Op.OmittedPreview)
	case matcher.matchesByField:
		return matcher.matchesItem(r.Value)
	}
	// If another item now has the index, the removed item is a different child.
	return r.Segment == matcher.key && !matcher.isPresent
}

// findChild returns the child in one version of its parent, or None.
func (matcher childMatcher) findChild(parent value.Value, isLatest bool) value.Value {
	if parent.Kind() != value.List || !matcher.matchesByField || isLatest && matcher.isPresent {
		return parent.Child(matcher.key)
	}
	return parent.Item(slices.IndexFunc(parent.Items(), matcher.matchesItem))
}

// getChild returns the child of node at step. It has no versions if it never existed.
func (e *explainer) getChild(node fieldNode, step string) fieldNode {
	latest := node.latestVersion().value
	matcher := newChildMatcher(latest, step)
	child := fieldNode{
		resource: node.resource,
		path:     append(slices.Clip(node.path), patch.Segment{Key: node.scope.RedactKey(latest, step)}),
		scope:    node.scope.Enter(latest, step),
	}
	for i, parent := range node.versions {
		var removed []fieldVersion
		for r := e.origins.History(parent.value).Removed; r != nil; r = r.Next {
			if matcher.wasRemovedBy(r, parent.value) {
				removed = append(removed, e.newVersion(r.Value, r, parent.calls))
			}
		}
		slices.Reverse(removed)
		child.versions = append(child.versions, removed...)
		if childValue := matcher.findChild(parent.value, i == len(node.versions)-1); childValue.Exists() {
			child.versions = append(child.versions, e.newVersion(childValue, parent.removal, parent.calls))
		}
	}
	return child
}

// newNotFoundError describes the deepest node that the query reached.
func (e *explainer) newNotFoundError() error {
	if e.deepestMatch.versions == nil {
		return diag.Errorf(0, "the build has no documents")
	}
	location := cmp.Or(strings.TrimSpace(e.deepestMatch.resource+" "+e.deepestMatch.path.FormatDotted()),
		"the document")
	v := e.deepestMatch.latestVersion().value
	segment := e.unmatchedQuery.path[0]

	names := e.deepestMatch.scope.Redact(v).Names()
	field, _, _ := segment.ParseSelector()
	for _, item := range v.Items() {
		if text, ok := item.FieldIdentity(field); ok {
			names = append(names, field+"="+text)
		}
	}
	err := diag.Errorf(0, "%s has no field %q", location, segment.Key).Suggest(segment.Key, names)
	if len(err.Hints) == 0 && e.unmatchedQuery.isDotted {
		err.Suggest(e.unmatchedQuery.path.FormatDotted(), names)
	}
	e.addOmittedFieldHints(err, segment)
	switch {
	case len(names) > 0:
		return err.Hint("it has %s", diag.FormatNames(names))
	case v.Kind() == value.List:
		return err.Hint("it is a list of %s", diag.FormatCount(v.Len(), "item"))
	}
	return err.Hint("it is %s", v.Kind().Describe())
}
