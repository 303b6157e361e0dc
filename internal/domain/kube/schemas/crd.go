package schemas

import (
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/schema"
	"yisp/value"
)

func filterCRDs(objects []value.Value) []value.Value {
	var crds []value.Value
	for _, object := range objects {
		if manifest.IsCRD(object) {
			crds = append(crds, object)
		}
	}
	return crds
}

// readCRDGroupKind returns the kind that a CRD defines.
func readCRDGroupKind(crd value.Value) groupKind {
	spec := crd.Get("spec")
	return groupKind{group: spec.Get("group").Str(), kind: spec.Get("names").Get("kind").Str()}
}

// findCRDVersion returns the first of the layer's CRDs that has a schema for key, and its entry in spec.versions. Both
// are None if there is no such CRD.
func (l layer) findCRDVersion(key versionKind) (crd, version value.Value) {
	target := groupKind{group: manifest.GroupOf(key.apiVersion), kind: key.kind}
	for _, crd := range l.crds {
		if readCRDGroupKind(crd) != target {
			continue
		}
		for _, version := range crd.Get("spec").Get("versions").Items() {
			apiVersion := target.group + "/" + version.Get("name").Str()
			source := version.Get("schema").Get("openAPIV3Schema")
			if apiVersion == key.apiVersion && source.Kind() == value.Map {
				return crd, version
			}
		}
	}
	return value.Value{}, value.Value{}
}

// compileCustomKind compiles the schema of one version of crd.
func (r *Registry) compileCustomKind(crd, version value.Value) (*Kind, error) {
	// The server uses the built-in apiVersion, kind and metadata schemas for every custom kind, regardless of the CRD.
	// Any built-in kind could supply them, and Namespace is a small one.
	namespace, err := r.fallback.Kind("v1", "Namespace")
	if err != nil {
		return nil, err
	}
	if namespace == nil {
		return nil, nil
	}
	source := version.Get("schema").Get("openAPIV3Schema")
	properties := source.Get("properties")
	if properties.Kind() != value.Map {
		properties = value.NewMap()
	}
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		if common := namespace.Schema.Field(name); common != nil {
			properties = properties.With(value.Field(name, common.Value()))
		}
	}
	compiler := schema.Compiler{Origins: r.origins, Dialect: schema.Custom, Definition: readCRDGroupKind(crd).kind}
	compiled, err := compiler.Compile(source.With(value.Field("properties", properties)))
	if err != nil {
		return nil, err
	}
	return &Kind{
		Schema:      compiled,
		Source:      describeCRDSource(crd),
		Server:      Custom,
		Namespaced:  crd.Get("spec").Get("scope").Str() == "Namespaced",
		KeepsStatus: version.Get("subresources").Get("status").Is(value.Absent),
	}, nil
}

func describeCRDSource(crd value.Value) string { return "the CRD " + manifest.Identify(crd).Name }
