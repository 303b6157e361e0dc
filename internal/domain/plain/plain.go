// Package plain is the domain of data whose backend is unknown.
package plain

import (
	"strings"

	"yisp/internal/align"
	"yisp/internal/domain"
	"yisp/value"
)

// Domain treats each document as a resource.
type Domain struct{}

// Detects accepts any documents.
func (Domain) Detects([]value.Value) bool { return true }

// ListResources returns the documents.
func (Domain) ListResources(b domain.Build) []domain.Resource {
	return domain.ListDocumentResources(b.Docs)
}

// PairResources matches the documents that differ by their indexes among the unchanged ones.
func (Domain) PairResources(oldResources, newResources []domain.Resource) []domain.Pair {
	hasSeveral := len(oldResources) > 1 || len(newResources) > 1
	var pairs []domain.Pair
	for _, m := range align.DiffItems(listValues(oldResources), listValues(newResources)) {
		var p domain.Pair
		if m.Old >= 0 {
			p.Old = oldResources[m.Old]
		}
		if m.New >= 0 {
			p.New = newResources[m.New]
		}
		if hasSeveral {
			p.Label = domain.FormatDocumentAddress(m.Index())
		}
		pairs = append(pairs, p)
	}
	return pairs
}

func listValues(resources []domain.Resource) []value.Value {
	all := make([]value.Value, len(resources))
	for i, resource := range resources {
		all[i] = resource.Value
	}
	return all
}

// Select matches no resource, as documents have no names.
func (Domain) Select(_ []domain.Resource, field string) ([]domain.Resource, string, error) {
	return nil, field, nil
}

// IsEmpty reports whether there is no document, or none but {}, [] and "".
func (Domain) IsEmpty(docs []value.Value) bool {
	for _, doc := range docs {
		isEmptyCollection := doc.Is(value.Collections) && doc.Len() == 0
		isBlankString := doc.Kind() == value.String && strings.TrimSpace(doc.Str()) == ""
		if !isEmptyCollection && !isBlankString {
			return false
		}
	}
	return true
}
