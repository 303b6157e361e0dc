package terraform

import (
	"slices"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/traverse"
	"yisp/value"
)

// ListResources returns the blocks, and each local value. The moved, import and removed blocks form one resource per
// type.
func (Domain) ListResources(b domain.Build) []domain.Resource {
	var resources []domain.Resource
	for _, doc := range b.Docs {
		walkLabeledBlocks(domain.Resource{Value: doc}, func(resource domain.Resource) bool {
			resources = append(resources, resource)
			return true
		})
	}
	return resources
}

// walkLabeledBlocks yields the resources under the root or a label map, or resource itself if it is a block. It reports
// whether to continue.
func walkLabeledBlocks(resource domain.Resource, yield func(domain.Resource) bool) bool {
	names := getPathKeys(resource)
	hasAliases := len(names) == 2 && names[0] == "provider" && resource.Value.Kind() == value.List
	if !isLabelMapPath(names) && !hasAliases || resource.Value.Len() == 0 {
		resource.Address = formatAddress(names, resource.Value)
		resource.ShortAddress = resource.Address
		return yield(resource)
	}
	ancestors := append(slices.Clip(resource.Ancestors), resource.Value)
	for step, child := range traverse.Children(resource.Value) {
		if !walkLabeledBlocks(domain.Resource{
			Value: child, Path: append(slices.Clip(resource.Path), step), Ancestors: ancestors,
		},
			yield) {
			return false
		}
	}
	return true
}

// isLabelMapPath reports whether names is the path of the root or of a label map.
func isLabelMapPath(names []string) bool {
	return len(names) == 0 || len(names) <= getAddressLabelCount(names[0])
}

// getAddressLabelCount returns the number of keys under blockType that identify a resource.
func getAddressLabelCount(blockType string) int {
	known, _ := language.Root.Block(blockType)
	if known.Scope == language.Locals {
		return 1
	}
	return known.LabelCount
}

// getPathKeys returns the block type and the labels of resource: its path without list indexes.
func getPathKeys(resource domain.Resource) []string {
	names := make([]string, 0, len(resource.Path))
	for i, step := range resource.Path {
		if resource.Ancestors[i].Kind() == value.Map {
			names = append(names, step)
		}
	}
	return names
}

func formatAddress(names []string, body value.Value) string {
	switch alias := body.Get("alias").Str(); {
	case len(names) == 3 && names[0] == "resource":
		names = names[1:]
	case len(names) == 2 && names[0] == "provider" && alias != "":
		names = append(slices.Clip(names), alias)
	}
	return strings.Join(names, ".")
}

// getBody returns the body of resource, which may be written as a one-item list.
func getBody(resource domain.Resource) value.Value {
	if resource.Value.Kind() == value.List && resource.Value.Len() == 1 {
		return resource.Value.Item(0)
	}
	return resource.Value
}

// isResourceOrModuleBlock reports whether resource is a resource or module block, which Terraform creates and destroys.
func isResourceOrModuleBlock(resource domain.Resource) bool {
	if getBody(resource).Kind() != value.Map {
		return false
	}
	names := getPathKeys(resource)
	return len(names) == 3 && names[0] == "resource" || len(names) == 2 && names[0] == "module"
}
