package schemas

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// Catalog lists the kinds that a cluster serves, according to the schemas. It is immutable.
type Catalog struct {
	served map[versionKind]bool
	// sourceByGroup and sourceByKind name the source that lists every served version of a group or a kind.
	sourceByGroup map[string]string
	sourceByKind  map[groupKind]string
}

// retiredGroups were built in once, and no version of them is served any more.
const retiredGroups = "extensions settings.k8s.io auditregistration.k8s.io"

// Catalog returns the served kinds of r and its fallbacks.
func (r *Registry) Catalog() (*Catalog, error) {
	if r == nil {
		return new(Catalog), nil
	}
	return r.readCatalog()
}

func (r *Registry) buildCatalog() (*Catalog, error) {
	fallback, err := r.fallback.Catalog()
	if err != nil {
		return nil, err
	}
	layers, err := r.readLayers()
	if err != nil || len(layers) == 0 {
		return fallback, err
	}
	c := &Catalog{
		served: map[versionKind]bool{}, sourceByGroup: map[string]string{}, sourceByKind: map[groupKind]string{},
	}
	maps.Copy(c.sourceByGroup, fallback.sourceByGroup)
	maps.Copy(c.sourceByKind, fallback.sourceByKind)
	if cluster := slices.IndexFunc(layers, layer.isCluster); cluster >= 0 {
		// A cluster does not serve the built-in kinds that it does not list.
		for _, group := range slices.Concat(slices.Collect(maps.Keys(c.sourceByGroup)),
			strings.Fields(retiredGroups)) {
			c.sourceByGroup[group] = layers[cluster].set.source
		}
	} else {
		maps.Copy(c.served, fallback.served)
	}
	for _, l := range slices.Backward(layers) {
		c.addSchemaSet(l)
		for _, crd := range slices.Backward(l.crds) {
			c.addCRD(crd)
		}
	}
	return c, nil
}

// isCluster reports whether l contains all the schemas of a cluster.
func (l layer) isCluster() bool {
	return l.hasAllGroupKinds && l.set.hasKind(versionKind{apiVersion: "v1", kind: "Namespace"})
}

func (c *Catalog) addSchemaSet(l layer) {
	if l.set == nil {
		return
	}
	for name := range l.set.jsonByName {
		apiVersion, kind, isKind := strings.Cut(name, " ")
		if !isKind {
			continue
		}
		c.served[versionKind{apiVersion: apiVersion, kind: kind}] = true
		if l.hasAllGroupKinds {
			c.sourceByGroup[manifest.GroupOf(apiVersion)] = l.set.source
		}
	}
}

func (c *Catalog) addCRD(crd value.Value) {
	defined := readCRDGroupKind(crd)
	for _, version := range crd.Get("spec").Get("versions").Items() {
		key := versionKind{apiVersion: defined.group + "/" + version.Get("name").Str(), kind: defined.kind}
		// A CRD that is written only for its schema may omit served.
		c.served[key] = version.Get("served").Bool() || !version.Get("served").Exists()
		c.sourceByKind[defined] = describeCRDSource(crd)
	}
}

// Serves reports whether a version of a kind is known to be served.
func (c *Catalog) Serves(apiVersion, kind string) bool {
	return c.served[versionKind{apiVersion: apiVersion, kind: kind}]
}

// FindAuthoritativeSource returns the name of the source that would list kind in group if it were served. If it returns
// "", an unlisted kind may still be served.
func (c *Catalog) FindAuthoritativeSource(group, kind string) string {
	return cmp.Or(c.sourceByKind[groupKind{group: group, kind: kind}], c.sourceByGroup[group])
}

// ListVersions returns the sorted apiVersions in which kind is served, in any group.
func (c *Catalog) ListVersions(kind string) []string {
	return c.collectServedNames(func(key versionKind) (string, bool) { return key.apiVersion, key.kind == kind })
}

// ListKinds returns the sorted kinds that are served in apiVersion.
func (c *Catalog) ListKinds(apiVersion string) []string {
	return c.collectServedNames(func(key versionKind) (string, bool) { return key.kind, key.apiVersion == apiVersion })
}

func (c *Catalog) collectServedNames(selectName func(versionKind) (string, bool)) []string {
	var names []string
	for key, served := range c.served {
		if name, isSelected := selectName(key); served && isSelected {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
