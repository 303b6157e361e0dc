package terraform

import (
	"slices"

	"yisp/internal/domain"
	"yisp/value"
)

// IsEmpty reports whether a configuration has no block, as when a loop over an empty list leaves resource: {}.
func (Domain) IsEmpty(docs []value.Value) bool {
	// Keys such as data and output alone may equally be plain data.
	hasDeployableKey := func(doc value.Value) bool { return doc.Get("resource").Exists() || doc.Get("module").Exists() }
	isLabelMap := func(resource domain.Resource) bool { return isLabelMapPath(getPathKeys(resource)) }
	if !slices.ContainsFunc(docs, hasDeployableKey) {
		return false
	}
	hasBlock := func(doc value.Value) bool { return !walkLabeledBlocks(domain.Resource{Value: doc}, isLabelMap) }
	return !slices.ContainsFunc(docs, hasBlock)
}
