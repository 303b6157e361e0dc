// Package domain defines what yisp needs to know of a backend: a program that consumes its output.
//
// Each package below this one implements [Domain] for one backend, and whichever of the optional interfaces apply.
// The engine, diff, explain and the encoders use only these interfaces.
package domain

import (
	"strconv"

	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// Domain identifies the resources of one backend. It is safe for concurrent use.
type Domain interface {
	// Detects reports whether docs are for this backend.
	Detects(docs []value.Value) bool
	// ListResources returns the resources of b, in order. Every part of every document is in exactly one resource.
	ListResources(b Build) []Resource
	// PairResources matches the resources of an old build with those of a new one, in display order.
	PairResources(oldResources, newResources []Resource) []Pair
	// Select parses the start of field, the argument of explain. It returns the resources that the prefix names and
	// the rest of field. If field names no resource, named is nil and rest is all of field.
	Select(resources []Resource, field string) (named []Resource, rest string, err error)
	// IsEmpty reports whether applying docs would delete everything that is deployed.
	IsEmpty(docs []value.Value) bool
}

// Build is the documents of one entry point.
type Build struct {
	Docs    []value.Value
	Origins *provenance.Origins
}

// Resource is what a backend creates and destroys as a whole: an object, a block, or else a document.
type Resource struct {
	// Address is the display name, such as "Deployment/shop in prod" or "aws_vpc.main". It is empty for a build's only
	// document.
	Address string
	// ShortAddress is the part of Address that is usually unique.
	ShortAddress string
	// Value is None on the side of a Pair that lacks the resource.
	Value value.Value
	// Path leads from the document to Value. It is empty if the resource is a document.
	Path []string
	// Ancestors are the collections along Path, the document first.
	Ancestors []value.Value
	// Schema, if set, returns the resource's schema, or nil if none is known.
	Schema func() *schema.Schema
}

// SchemaOrNil returns the resource's schema, or nil if none is known.
func (resource Resource) SchemaOrNil() *schema.Schema {
	if resource.Schema == nil {
		return nil
	}
	return resource.Schema()
}

// ListDocumentResources returns each of docs as a resource. They are numbered if there are several.
func ListDocumentResources(docs []value.Value) []Resource {
	resources := make([]Resource, len(docs))
	for i, doc := range docs {
		resources[i].Value = doc
		if len(docs) > 1 {
			resources[i].Address = FormatDocumentAddress(i)
			resources[i].ShortAddress = resources[i].Address
		}
	}
	return resources
}

func FormatDocumentAddress(i int) string { return "document " + strconv.Itoa(i+1) }

// Pair is the two versions of a resource.
type Pair struct {
	Old, New Resource
	// Label is the display name.
	Label string
}
