package schemas

import (
	"slices"
	"strings"
)

// Cluster contains the values of a Helm chart's .Capabilities.
type Cluster struct {
	Version string   // such as "v1.34.3"
	APIs    []string // such as "apps/v1" and "apps/v1/Deployment"
}

// Cluster describes the cluster that the schemas were pulled from, or else that of the built-in kinds.
func (r *Registry) Cluster() (Cluster, error) {
	if r == nil {
		return Cluster{}, nil
	}
	layers, err := r.readLayers()
	if err != nil {
		return Cluster{}, err
	}
	for _, layer := range layers {
		if layer.set == nil {
			continue
		}
		if description, isCluster := strings.CutPrefix(layer.set.source, "Kubernetes v"); isCluster {
			version, _, _ := strings.Cut(description, " ")
			return Cluster{Version: "v" + version, APIs: layer.set.listAPIVersions()}, nil
		}
	}
	return r.fallback.Cluster()
}

// listAPIVersions lists the set's versions and kinds in the format of Helm's --api-versions.
func (s *schemaSet) listAPIVersions() []string {
	var apis []string
	for name, line := range s.jsonByName {
		// The built-in set marks with "since" the kinds that were added after its oldest version.
		if apiVersion, kind, isKind := strings.Cut(name, " "); isKind && !strings.Contains(line, `"since":`) {
			apis = append(apis, apiVersion, apiVersion+"/"+kind)
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}
