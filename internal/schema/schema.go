// Package schema compiles JSON Schema and validates values against it. One validator serves user-defined types and
// Kubernetes objects.
package schema

import "yisp/value"

// Schema is a compiled schema. It does not change once compiled, so goroutines and builds may share it.
// A nil *Schema allows anything.
type Schema struct {
	box     value.Box   // makes the schema a value, and points back to it
	name    string      // of a predefined type
	source  value.Value // what it was compiled from
	dialect Dialect
	// definition is the name by which other schemas refer to this one, if it was compiled with one.
	definition string

	kinds        value.Kinds // zero allows any
	nullable     bool
	defaultValue value.Value
	enum         []value.Value

	properties           map[string]*Schema
	propertyOrder        []string
	required             []string
	additionalProperties *Schema
	isClosed             bool // rejects a field that is not in properties
	isEmbeddedResource   bool // contains a Kubernetes object
	prunesNestedFields   bool // accepts any field, but no field nested in it
	items                *Schema

	isMergeList   bool     // a list is merged, not replaced
	mergeKeys     []string // the fields that identify its items
	hasUniqueKeys bool     // no two items may have the same keys

	bounds              *bounds
	ref                 func() *Schema // returns the target of $ref, which may be compiled lazily
	allOf, anyOf, oneOf []*Schema
	not                 *Schema
}

// Dialect selects the validation rules of a schema.
type Dialect uint8

// The dialects.
const (
	User    Dialect = iota // created with `schema`; unknown keywords are errors
	Custom                 // from a CRD
	Builtin                // of a kind that the API server decodes into Go structs
)

// Name returns a predefined type's name, or else the schema's title.
func (s *Schema) Name() string {
	if s.name != "" {
		return s.name
	}
	if title := s.source.Get("title").Str(); title != "" {
		return title
	}
	return "schema"
}

// Value returns the schema as a type.
func (s *Schema) Value() value.Value { return value.NewBoxed(value.Type, &s.box) }

// Source returns the data that the schema was compiled from.
func (s *Schema) Source() value.Value { return s.source }

// FromBox returns the schema in a type's box, or nil.
func FromBox(b *value.Box) *Schema {
	if b == nil {
		return nil
	}
	s, _ := b.Of.(*Schema)
	return s
}

func (s *Schema) hasBranches() bool {
	return s.allOf != nil || s.anyOf != nil || s.oneOf != nil || s.not != nil
}

// findIncludedSchema returns the first schema that satisfies has, among s and those that it includes through $ref and
// allOf.
func (s *Schema) findIncludedSchema(has func(*Schema) bool) *Schema {
	if s == nil || has(s) {
		return s
	}
	if s.ref != nil {
		if found := s.ref().findIncludedSchema(has); found != nil {
			return found
		}
	}
	for _, part := range s.allOf {
		if found := part.findIncludedSchema(has); found != nil {
			return found
		}
	}
	return nil
}

// Field returns the schema of a map's value.
func (s *Schema) Field(name string) *Schema {
	owner := s.findIncludedSchema(func(s *Schema) bool { return s.ownField(name) != nil })
	if owner == nil {
		return nil
	}
	return owner.ownField(name)
}

// ownField is Field without the schemas that s includes.
func (s *Schema) ownField(name string) *Schema {
	if field := s.properties[name]; field != nil {
		return field
	}
	return s.additionalProperties
}

// ForbidsField reports whether the schema is closed, and does not declare a field.
func (s *Schema) ForbidsField(name string) bool {
	return s.findIncludedSchema(func(s *Schema) bool {
		return s.isClosed && !s.isEmbeddedResource && s.properties[name] == nil
	}) != nil
}

// Fields returns the names of a map's declared fields. The caller must not change them.
func (s *Schema) Fields() []string {
	owner := s.findIncludedSchema(func(s *Schema) bool { return len(s.propertyOrder) > 0 })
	if owner == nil {
		return nil
	}
	return owner.propertyOrder
}

// Items returns the schema of a list's items.
func (s *Schema) Items() *Schema {
	owner := s.findIncludedSchema(func(s *Schema) bool { return s.items != nil })
	if owner == nil {
		return nil
	}
	return owner.items
}

// Kinds returns the kinds that the schema allows, or zero if it does not specify any.
func (s *Schema) Kinds() value.Kinds {
	owner := s.findIncludedSchema(func(s *Schema) bool { return s.kinds != 0 })
	if owner == nil {
		return 0
	}
	return owner.kinds
}

// Default returns the value of a missing field, or None.
func (s *Schema) Default() value.Value {
	owner := s.findIncludedSchema(func(s *Schema) bool { return s.defaultValue.Exists() })
	if owner == nil {
		return value.Value{}
	}
	return owner.defaultValue
}

// GetItemKey returns the identity of item in a keyed list whose items have the schema s, or else the name of a key that
// it lacks.
func (s *Schema) GetItemKey(item value.Value, keys []string) (key, missing string) {
	return item.Identity(keys, func(field string) value.Value { return s.Field(field).Default() })
}

// HasMergeInfo reports whether the schema has any keyword that affects a merge.
func (s *Schema) HasMergeInfo() bool {
	return s.findIncludedSchema(func(s *Schema) bool {
		return s.isMergeList || s.properties != nil || s.additionalProperties != nil
	}) != nil
}

// Strategy is how a later list merges into an earlier one.
type Strategy uint8

// The strategies.
const (
	Unknown Strategy = iota // no schema specifies the list's type
	Replace                 // the later list replaces the earlier one
	Append                  // the later items go last
	Union                   // the later items go last, unless they are there already
	ByKey                   // items with the same keys are merged, and new ones go last
)

// Strategy returns how a list merges, and its keys for ByKey.
func (s *Schema) Strategy() (Strategy, []string) {
	mergeList := s.findIncludedSchema(func(s *Schema) bool { return s.isMergeList })
	switch {
	case mergeList == nil && s.Kinds() == 0:
		return Unknown, nil
	case mergeList == nil:
		return Replace, nil
	case len(mergeList.mergeKeys) > 0:
		return ByKey, mergeList.mergeKeys
	case mergeList.dialect == User:
		return Append, nil
	}
	return Union, nil
}
