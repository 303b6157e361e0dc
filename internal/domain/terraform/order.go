package terraform

import (
	"slices"
	"strconv"

	"yisp/internal/domain"
	"yisp/value"
)

// provisionerBlockType is the only block type whose keys are ordered: provisioners run in source order.
const provisionerBlockType = "provisioner"

// listProvisionerMapPaths returns the paths, in a block's body, of the maps whose keys are types of provisioner.
func listProvisionerMapPaths(body value.Value) [][]string {
	provisioners := body.Get(provisionerBlockType)
	var paths [][]string
	if provisioners.Kind() == value.Map {
		paths = append(paths, []string{provisionerBlockType})
	}
	for i := range provisioners.Items() {
		paths = append(paths, []string{provisionerBlockType, strconv.Itoa(i)})
	}
	return paths
}

// HasSameProvisionerOrder reports whether two bodies that are equal as data also run their provisioners in one order.
func HasSameProvisionerOrder(a, b value.Value) bool {
	for _, path := range listProvisionerMapPaths(a) {
		inA, inB := a, b
		for _, step := range path {
			inA = inA.Child(step)
			inB = inB.Child(step)
		}
		if !slices.Equal(inA.Names(), inB.Names()) {
			return false
		}
	}
	return true
}

// ListOrderedMaps returns the maps of provisioners in a resource, or in each removed block.
func (Domain) ListOrderedMaps(resource domain.Resource) [][]string {
	names := getPathKeys(resource)
	if len(names) == 0 || names[0] != "resource" && names[0] != "removed" {
		return nil
	}
	paths := listProvisionerMapPaths(resource.Value)
	for i, body := range resource.Value.Items() {
		for _, path := range listProvisionerMapPaths(body) {
			paths = append(paths, append([]string{strconv.Itoa(i)}, path...))
		}
	}
	return paths
}

// IsOrderSignificant reports whether the map v has provisioners, which run in source order, or both static and dynamic
// blocks of one type, which form one list. It uses the keys alone, since the output may be a fragment of a
// configuration.
func (Domain) IsOrderSignificant(v value.Value) bool {
	// Of two different provisioners, at least one is not "file".
	if v.Get("local-exec").Exists() || v.Get("remote-exec").Exists() {
		return true
	}
	isAlsoStatic := func(dynamic value.Entry) bool { return v.Get(dynamic.Name()).Exists() }
	hasMixedType := func(byType value.Value) bool { return slices.ContainsFunc(byType.Entries(), isAlsoStatic) }
	dynamics := v.Get("dynamic")
	return hasMixedType(dynamics) || slices.ContainsFunc(dynamics.Items(), hasMixedType)
}
