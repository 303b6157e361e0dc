package refs

import (
	"slices"
	"strconv"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// PodSpec is a map that contains a list of containers, with its path in the object.
type PodSpec struct {
	Spec value.Value
	Path []string
}

// ContainerListKeys returns the keys of the container lists in a pod spec.
func ContainerListKeys() []string {
	return []string{"initContainers", "containers", "ephemeralContainers"}
}

// PodSpecs returns every map in object that contains a list of containers, at any depth and in any kind. A CRD has
// none, because its containers are part of a schema.
func PodSpecs(object value.Value) []PodSpec {
	if manifest.IsCRD(object) {
		return nil
	}
	const typicalDepth = 16
	return appendPodSpecs(nil, object, make([]string, 0, typicalDepth))
}

func appendPodSpecs(found []PodSpec, v value.Value, path []string) []PodSpec {
	const minSpecDepth = 3 // a map of lists of maps
	if v.Depth() < minSpecDepth {
		return found
	}
	hasContainers := func(key string) bool { return v.Get(key).Item(0).Kind() == value.Map }
	if slices.ContainsFunc(ContainerListKeys(), hasContainers) {
		found = append(found, PodSpec{Spec: v, Path: slices.Clone(path)})
	}
	for _, entry := range v.Entries() {
		found = appendPodSpecs(found, entry.Value, append(path, entry.Name()))
	}
	for i, item := range v.Items() {
		found = appendPodSpecs(found, item, append(path, strconv.Itoa(i)))
	}
	return found
}

// PodSelectorParentPaths returns the paths, relative to a pod spec, of the maps whose labelSelector selects other pods.
func PodSelectorParentPaths() []string {
	paths := []string{"topologySpreadConstraints"}
	for _, affinity := range []string{"affinity/podAffinity/", "affinity/podAntiAffinity/"} {
		paths = append(paths, affinity+"requiredDuringSchedulingIgnoredDuringExecution",
			affinity+"preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm")
	}
	return paths
}
