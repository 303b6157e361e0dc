// Package kube is the domain of Kubernetes objects. Its subpackages implement the larger features.
package kube

import (
	"slices"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/domain/kube/check"
	"yisp/internal/domain/kube/kustomize"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/domain/plain"
	"yisp/internal/schema"
	"yisp/value"
)

// Domain implements the domain interfaces for Kubernetes. It treats a document that is not an object as plain data.
type Domain struct {
	Schemas *schemas.Registry
	// Cluster provides the capabilities for a kustomization's charts.
	Cluster schemas.Cluster
	// OutputCache is nil unless other builds may contain the same values.
	OutputCache *kustomize.OutputCache
}

// Detects reports whether any document is an object, a malformed object, or a list that contains an object.
func (d Domain) Detects(docs []value.Value) bool {
	return slices.ContainsFunc(docs, func(doc value.Value) bool {
		return manifest.IsObject(doc) || manifest.ContainsObjects(doc) || check.IsMalformedObject(d.Schemas, doc)
	})
}

// ListResources returns the objects, with each List replaced by its items.
func (d Domain) ListResources(b domain.Build) []domain.Resource {
	b.Docs = manifest.FlattenLists(b.Docs)
	registry := d.Schemas.WithCRDs(b.Origins, b.Docs)
	resources := plain.Domain{}.ListResources(b)
	for i, doc := range b.Docs {
		if !manifest.IsObject(doc) {
			continue
		}
		id := manifest.Identify(doc)
		resources[i].Address = id.String()
		resources[i].ShortAddress = id.ShortString()
		resources[i].Schema = func() *schema.Schema {
			found, _, _ := registry.FindSchema(doc) // Validation reports a schema that cannot be read.
			return found
		}
	}
	return resources
}

// IsEmpty also treats a List with no items as empty.
func (Domain) IsEmpty(docs []value.Value) bool {
	return plain.Domain{}.IsEmpty(manifest.FlattenLists(docs))
}

// GetFileName puts an object that has a name in the directory of its namespace.
func (Domain) GetFileName(resource domain.Resource) (dir, name string, ok bool) {
	id := manifest.Identify(resource.Value)
	name = id.Name
	if name == "" {
		name = strings.TrimSuffix(resource.Value.Get("metadata").Get("generateName").Str(), "-")
	}
	return id.Namespace, id.Kind + "-" + name, manifest.IsObject(resource.Value) && name != ""
}

// GetSelector returns the k8s.patch selector that matches exactly this object.
func (Domain) GetSelector(resource domain.Resource) value.Value {
	if !manifest.IsObject(resource.Value) {
		return value.Value{}
	}
	id := manifest.Identify(resource.Value)
	target := value.NewMap(resource.Value.Entry("apiVersion"), resource.Value.Entry("kind"))
	if id.Name != "" {
		target = target.With(value.Field("name", value.NewString(id.Name)))
	}
	if id.Namespace != "" {
		target = target.With(value.Field("namespace", value.NewString(id.Namespace)))
	}
	return target
}

// Envelope returns the fields of a List if every document is an object, because kubectl rejects a bare array.
func (Domain) Envelope(docs []value.Value) (fields []value.Entry, list string) {
	for _, doc := range docs {
		if !manifest.IsObject(doc) {
			return nil, ""
		}
	}
	return []value.Entry{
		value.Field("apiVersion", value.NewString("v1")),
		value.Field("kind", value.NewString("List")),
	}, "items"
}

// NeedsStringKeys reports whether doc is an object. kubectl would convert both of the keys 1.1 and 1.10 to "1.1".
func (Domain) NeedsStringKeys(doc value.Value) bool { return manifest.IsObject(doc) }

// ReadsOctal reports whether v is an object, in which 0644 is a file's mode.
func (Domain) ReadsOctal(v value.Value) bool { return manifest.IsObject(v) }
