package schemas

import (
	"context"
	"slices"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// Source is a file of schemas. It has either Text or Docs.
type Source struct {
	Name string
	Text string        // a serialized schema set
	Docs []value.Value // CRDs and OpenAPI documents
}

// HasSchemas reports whether any of docs is a CRD or an OpenAPI document.
func HasSchemas(docs []value.Value) bool {
	return slices.ContainsFunc(manifest.FlattenLists(docs), func(doc value.Value) bool {
		return manifest.IsCRD(doc) || findDefinitions(doc).Exists()
	})
}

// layer contains the schemas of one source. Its CRDs take precedence over its set.
type layer struct {
	crds []value.Value
	set  *schemaSet // nil if the source has only CRDs
	// hasAllGroupKinds is set for a pulled set, which has every kind of its groups. An OpenAPI document may have only
	// some.
	hasAllGroupKinds bool
}

func readLayers(ctx context.Context, sources []Source) ([]layer, error) {
	layers := make([]layer, len(sources))
	for i, source := range sources {
		docs := manifest.FlattenLists(source.Docs)
		layers[i].crds = filterCRDs(docs)
		text, err := serializeSource(ctx, source, docs)
		if err != nil {
			return nil, err
		}
		if text == "" {
			continue
		}
		layers[i].hasAllGroupKinds = source.Text != ""
		layers[i].set, err = readSchemaSet(source.Name, text)
		if err != nil {
			return nil, err
		}
	}
	return layers, nil
}

// serializeSource returns the serialized schema set of source, or "" if it has none. The OpenAPI documents among docs
// are packed into that form, so that they get the same corrections as the schemas of a cluster.
func serializeSource(ctx context.Context, source Source, docs []value.Value) (string, error) {
	apis := make([]API, len(docs))
	for i, doc := range docs {
		apis[i].OpenAPI = doc
	}
	packed, kindCount, err := BuildSchemaSet(ctx, source.Name, apis)
	if kindCount == 0 {
		return source.Text, nil
	}
	return string(packed), err
}

// lookupScope reports whether the kind key is cluster-scoped, and whether the layer defines its scope.
func (l layer) lookupScope(key groupKind) (clusterScoped, known bool) {
	for _, crd := range l.crds {
		if readCRDGroupKind(crd) == key {
			return crd.Get("spec").Get("scope").Str() == "Cluster", true
		}
	}
	if l.set == nil {
		return false, false
	}
	return l.set.lookupScope(key)
}
