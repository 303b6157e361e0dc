package domain

import (
	"strings"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// SecretClassifier is a domain whose backend has secrets besides the values whose keys name a credential. Its methods
// receive both a build's values and the syntax trees of source files.
type SecretClassifier interface {
	// IsSecretKey reports whether the whole value of key in parent is secret.
	IsSecretKey(parent *ParentMap, key string) bool
	// HasTypeKeys reports whether the keys of parent are resource types, so that a key such as random_password does not
	// make its value secret.
	HasTypeKeys(parent *ParentMap) bool
	// IsPlaceholder reports whether text is only a reference that the backend resolves.
	IsPlaceholder(text string) bool
	// IsResource reports whether parent is a resource, whose fields reach the backend under the same keys.
	IsResource(parent *ParentMap) bool
	// IsInputKey reports whether the value of key may be copied elsewhere, even if parent is part of a resource.
	IsInputKey(parent *ParentMap, key string) bool
	// SecretName returns the name of doc if it is a resource that stores secrets, or else "".
	SecretName(doc value.Value) string
	// ResolveReferences returns the values in scopes that the backend may substitute, whole, for expression.
	ResolveReferences(expression string, scopes []value.Value) []value.Value
}

// ParentMap is a map, from a build or from a syntax tree, together with its ancestors.
type ParentMap struct {
	Map value.Value
	// Key is the key under which the map appears, directly or in a list.
	Key string
	// Tag is the function that the map is passed to, such as "k8s.secret". Only a syntax tree has one.
	Tag string
	// Outer is the nearest enclosing map, or nil.
	Outer *ParentMap
	// Origins has the positions of the map's values. It is nil for a document that is embedded in a string.
	Origins *provenance.Origins
}

func (h *ParentMap) Has(key string) bool { return h.Map.Get(key).Exists() }

// StringAt returns the scalar at a dotted path such as "target.kind", without its tags, or "".
func (h *ParentMap) StringAt(path string) string {
	v := h.Map
	for key := range strings.SplitSeq(path, ".") {
		v = v.Get(key)
		for v.Kind() == value.Tagged {
			_, v = v.Tag()
		}
	}
	if !v.Is(value.NonNullScalars) {
		return ""
	}
	return v.Text()
}

// RootFile returns the source file of a top-level map, or else nil.
func (h *ParentMap) RootFile() *diag.File {
	if h.Outer != nil || h.Origins == nil {
		return nil
	}
	return h.Origins.Files.File(h.Origins.Pos(h.Map))
}

// AnyAncestor reports whether predicate is true for the map or for an enclosing one.
func (h *ParentMap) AnyAncestor(predicate func(*ParentMap) bool) bool {
	for ; h != nil; h = h.Outer {
		if predicate(h) {
			return true
		}
	}
	return false
}

// IsSecretKey reports whether it is true for any domain.
func (s Set) IsSecretKey(parent *ParentMap, key string) bool {
	return anyDomain(s, func(d SecretClassifier) bool { return d.IsSecretKey(parent, key) })
}

// HasTypeKeys reports whether it is true for any domain.
func (s Set) HasTypeKeys(parent *ParentMap) bool {
	return anyDomain(s, func(d SecretClassifier) bool { return d.HasTypeKeys(parent) })
}

// IsPlaceholder reports whether it is true for any domain.
func (s Set) IsPlaceholder(text string) bool {
	return anyDomain(s, func(d SecretClassifier) bool { return d.IsPlaceholder(text) })
}

// IsResource reports whether it is true for any domain.
func (s Set) IsResource(parent *ParentMap) bool {
	return anyDomain(s, func(d SecretClassifier) bool { return d.IsResource(parent) })
}

// IsInputKey reports whether it is true for any domain.
func (s Set) IsInputKey(parent *ParentMap, key string) bool {
	return anyDomain(s, func(d SecretClassifier) bool { return d.IsInputKey(parent, key) })
}

// SecretName returns the first name that a domain returns, or "".
func (s Set) SecretName(doc value.Value) string {
	for d := range Implementations[SecretClassifier](s) {
		if name := d.SecretName(doc); name != "" {
			return name
		}
	}
	return ""
}

// ResolveReferences returns the values that all the domains return.
func (s Set) ResolveReferences(expression string, scopes []value.Value) (referents []value.Value) {
	for d := range Implementations[SecretClassifier](s) {
		referents = append(referents, d.ResolveReferences(expression, scopes)...)
	}
	return referents
}
