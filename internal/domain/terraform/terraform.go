// Package terraform is the domain of Terraform and OpenTofu configuration, in its JSON form.
package terraform

import (
	"slices"

	"yisp/internal/domain/terraform/check"
	"yisp/internal/domain/terraform/dependency"
	"yisp/internal/domain/terraform/provider"
	"yisp/value"
)

// Domain implements the domain interfaces for Terraform.
type Domain struct {
	// Providers may be nil.
	Providers *provider.Registry
	// Dependencies is needed only to find dependencies.
	Dependencies *dependency.Finder
	// State is needed only to load, validate and convert the configuration of one build.
	State *BuildState
	// ExternalSecrets is nil unless the domain is used for redaction.
	ExternalSecrets *ExternalSecrets
}

// Detects reports whether docs are unmistakably Terraform's, or all have only block types as keys.
func (Domain) Detects(docs []value.Value) bool {
	if check.IsConfiguration(docs) {
		return true
	}
	rootKeys := []string{
		"resource", "data", "ephemeral", "module", "variable", "output", "provider", "locals", "check",
		"terraform", "moved", "import", "removed", "//",
	}
	for _, doc := range docs {
		if doc.Kind() != value.Map || doc.Len() == 0 {
			return false
		}
		for _, name := range doc.Names() {
			if !slices.Contains(rootKeys, name) {
				return false
			}
		}
	}
	return len(docs) > 0
}
