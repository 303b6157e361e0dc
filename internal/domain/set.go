package domain

import (
	"iter"
	"slices"

	"yisp/internal/patch"
	"yisp/internal/schema"
	"yisp/value"
)

// Set lists domains in detection order. The last one accepts any documents.
//
// A value can appear inside another backend's documents, as a Secret can in Terraform configuration. So the methods
// that take a single value consult every domain.
type Set []Domain

// Detect returns the first domain that detects docs.
func (s Set) Detect(docs []value.Value) Domain { return s[s.DetectIndex(docs)] }

// DetectIndex returns the index of that domain.
func (s Set) DetectIndex(docs []value.Value) int {
	return slices.IndexFunc(s, func(d Domain) bool { return d.Detects(docs) })
}

// Implementations yields the domains in s that implement Interface.
func Implementations[Interface any](s Set) iter.Seq[Interface] {
	return func(yield func(Interface) bool) {
		for _, d := range s {
			if implementation, ok := d.(Interface); ok && !yield(implementation) {
				return
			}
		}
	}
}

// anyDomain reports whether predicate is true for a domain in s that implements Interface.
func anyDomain[Interface any](s Set, predicate func(Interface) bool) bool {
	return slices.ContainsFunc(s, func(d Domain) bool {
		implementation, ok := d.(Interface)
		return ok && predicate(implementation)
	})
}

// FindSchema returns the result of the first domain that recognizes v.
func (s Set) FindSchema(v value.Value) (*schema.Schema, bool, error) {
	for d := range Implementations[patch.SchemaFinder](s) {
		if found, isKnown, err := d.FindSchema(v); isKnown || err != nil {
			return found, isKnown, err
		}
	}
	return nil, false, nil
}

// Identify returns the result of the first domain that recognizes v.
func (s Set) Identify(v value.Value) (patch.Identity, bool) {
	for d := range Implementations[patch.ObjectIdentifier](s) {
		if id, isKnown := d.Identify(v); isKnown {
			return id, true
		}
	}
	return patch.Identity{}, false
}

// Envelope returns the wrapper in which the domain of docs expects several JSON documents.
func (s Set) Envelope(docs []value.Value) (fields []value.Entry, list string) {
	if len(s) > 0 {
		if d, ok := s.Detect(docs).(JSONDialect); ok {
			return d.Envelope(docs)
		}
	}
	return nil, ""
}

// ReadsOctal reports whether any backend parses 0644 as octal inside v.
func (s Set) ReadsOctal(v value.Value) bool {
	return anyDomain(s, func(d JSONDialect) bool { return d.ReadsOctal(v) })
}

// NeedsStringKeys reports whether any backend requires every key inside doc to be a string.
func (s Set) NeedsStringKeys(doc value.Value) bool {
	return anyDomain(s, func(d JSONDialect) bool { return d.NeedsStringKeys(doc) })
}

// IsOrderSignificant reports whether the key order of the map v is significant to any backend.
func (s Set) IsOrderSignificant(v value.Value) bool {
	return anyDomain(s, func(d KeyOrderProvider) bool { return d.IsOrderSignificant(v) })
}
