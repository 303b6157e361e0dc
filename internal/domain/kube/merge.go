package kube

import (
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/patch"
	"yisp/internal/schema"
	"yisp/value"
)

// FindSchema reports whether v is an object, and returns its schema if there is one.
func (d Domain) FindSchema(v value.Value) (*schema.Schema, bool, error) {
	return d.Schemas.FindSchema(v)
}

// Identify reports whether v has an apiVersion and a kind, and returns its identity. A reference such as scaleTargetRef
// has both too, but it has no metadata.
func (Domain) Identify(v value.Value) (patch.Identity, bool) {
	if !manifest.IsObject(v) {
		return patch.Identity{}, false
	}
	metadata := v.Get("metadata")
	id := patch.Identity{
		Kind:         v.Get("kind"),
		Scope:        manifest.ScalarText(metadata.Get("namespace")),
		IsDefinition: metadata.Kind() == value.Map,
	}
	for _, field := range []string{"name", "generateName"} {
		if name := metadata.Get(field); name.Is(value.NonNullScalars) {
			id.Name = name
			break
		}
	}
	return id, true
}
