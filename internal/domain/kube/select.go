package kube

import (
	"path"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/overlay"
)

// Select parses "Kind:", "Kind/name:" or "Kind/name" from the start of field. The name may be a glob, or lack a
// generator's hash.
func (Domain) Select(resources []domain.Resource, field string) (selected []domain.Resource, rest string, err error) {
	if strings.HasPrefix(field, "/") {
		return nil, field, nil
	}
	// A name may contain colons, so the longest prefix that names an object is used.
	unknown := ""
	for end := len(field); end > 0; end = strings.LastIndexByte(field[:end], ':') {
		kind, name, _ := strings.Cut(field[:end], "/")
		if end == len(field) && name == "" {
			continue // A bare word is a field.
		}
		if selected = filterByName(resources, kind, name); selected != nil {
			return selected, field[min(end+1, len(field)):], nil
		}
		if end < len(field) && !strings.Contains(kind, ".") {
			unknown = field[:end]
		}
	}
	if unknown == "" {
		return nil, field, nil
	}
	names := make([]string, len(resources))
	for i, resource := range resources {
		names[i] = resource.ShortAddress
	}
	missing := diag.Errorf(0, "the build has no object %s", unknown).Suggest(unknown, names)
	return nil, "", missing.Hint("there are %s", diag.FormatNames(names))
}

// filterByName returns the objects of kind whose name matches pattern, or else those that match without their hash.
func filterByName(resources []domain.Resource, kind, pattern string) []domain.Resource {
	isMatch := func(id manifest.ID) bool {
		matches, _ := path.Match(pattern, id.Name) // An invalid glob matches nothing.
		return strings.EqualFold(kind, id.Kind) && (pattern == "" || matches)
	}
	var exact, hashed []domain.Resource
	for _, resource := range resources {
		id := manifest.Identify(resource.Value)
		if isMatch(id) {
			exact = append(exact, resource)
		} else if isMatch(overlay.UnhashedID(resource.Value)) {
			hashed = append(hashed, resource)
		}
	}
	if exact != nil {
		return exact
	}
	return hashed
}
