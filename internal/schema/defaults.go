package schema

import (
	"slices"

	"yisp/internal/provenance"
	"yisp/internal/traverse"
	"yisp/value"
)

// Apply applies the defaults of s, validates the result, and returns it with the type attached. The key of each added
// field is marked as defaulted, so that a merge can distinguish it from an explicit one.
func (c *Checker) Apply(s *Schema, v value.Value, subject string, op *provenance.Op) (value.Value, error) {
	if s.IsPredefined() {
		return v, c.Check(s, v, subject)
	}
	f := defaulter{Checker: c, op: op}
	v = f.applyDefaults(s, v, 0)
	return c.Origins.WithDeclaration(c.Origins.WithType(v, &s.box), &s.box), c.Check(s, v, subject)
}

// defaulter applies the defaults of a schema to one value.
//
// A recursive schema could expand infinitely, so two things are omitted: an optional object inside another of the same
// schema, and a default that lacks one of its own ancestor fields, and so would be cyclic. Both depend only on the path
// to a field, so Apply is idempotent.
type defaulter struct {
	*Checker
	op           *provenance.Op
	ancestors    []fieldStep // the fields that enclose the current value, outermost first
	defaultDepth int         // how many of the ancestors are being defaulted
	isCyclic     bool        // the innermost of those defaults is cyclic, so it is being discarded
}

// fieldStep is a step into a field of a map.
type fieldStep struct {
	// source is that of the map's schema. Schemas are compared by it, as a $ref compiles its own copy.
	source value.Value
	field  string
}

// applyDefaults returns v itself when nothing is missing.
func (f *defaulter) applyDefaults(s *Schema, v value.Value, depth int) value.Value {
	if s == nil || !v.Is(value.Collections) || depth > value.MaxDepth || !f.charge(1) {
		return v
	}
	if s.ref != nil {
		v = f.applyDefaults(s.ref(), v, depth)
	}
	for _, part := range s.allOf {
		v = f.applyDefaults(part, v, depth)
	}
	switch {
	case v.Kind() == value.List && s.items != nil:
		return f.applyToItems(s.items, v, depth)
	case v.Kind() == value.Map && (s.properties != nil || s.additionalProperties != nil):
		return f.applyToFields(s, v, depth)
	}
	return v
}

func (f *defaulter) applyToItems(s *Schema, list value.Value, depth int) value.Value {
	for i, item := range list.Items() {
		if filled := f.applyDefaults(s, item, depth+1); !filled.Same(item) {
			list = list.WithItem(i, filled)
		}
	}
	return list
}

func (f *defaulter) applyToFields(s *Schema, m value.Value, depth int) value.Value {
	for _, e := range m.Entries() {
		f.pushField(s, e.Name())
		filled := f.applyDefaults(s.ownField(e.Name()), e.Value, depth+1)
		f.popField()
		if !filled.Same(e.Value) {
			m = m.With(value.Entry{Key: e.Key, Value: filled})
		}
	}
	for _, name := range s.propertyOrder {
		if m.Get(name).Exists() {
			continue
		}
		if created := f.computeMissingField(s, name, depth+1); created.Exists() {
			e := value.Field(name, created)
			e.Key = e.Key.WithDefaulted(true)
			m = m.With(e)
		}
	}
	return m
}

func (f *defaulter) pushField(s *Schema, field string) {
	f.ancestors = append(f.ancestors, fieldStep{source: s.source, field: field})
}

func (f *defaulter) popField() { f.ancestors = f.ancestors[:len(f.ancestors)-1] }

// hasAncestorWithSchema reports whether the current value is inside a map that has the schema s.
func (f *defaulter) hasAncestorWithSchema(s *Schema) bool {
	return slices.ContainsFunc(f.ancestors, func(t fieldStep) bool { return t.source.Same(s.source) })
}

// hasAncestorField is hasAncestorWithSchema for one field of that map.
func (f *defaulter) hasAncestorField(s *Schema, field string) bool {
	return slices.ContainsFunc(f.ancestors, func(t fieldStep) bool {
		return t.field == field && t.source.Same(s.source)
	})
}

// computeMissingField returns the value for the field name, which a map of the schema s lacks, or None.
func (f *defaulter) computeMissingField(s *Schema, name string, depth int) value.Value {
	field := s.properties[name]
	defaultValue := field.Default()
	mayContainFields := defaultValue.Kind() == value.Map || defaultValue.Kind() == value.List && defaultValue.Len() > 0
	if f.defaultDepth > 0 && mayContainFields && f.hasAncestorField(s, name) {
		f.isCyclic = true
	}
	if f.isCyclic {
		return value.Value{}
	}
	f.pushField(s, name)
	defer f.popField()
	switch {
	case defaultValue.Exists():
		return f.expandDefault(field, defaultValue, depth)
	case slices.Contains(s.required, name):
		return value.Value{}
	}
	return f.makeOptionalObject(field, depth)
}

// expandDefault returns defaultValue with its nested defaults applied, or None if it is cyclic.
func (f *defaulter) expandDefault(field *Schema, defaultValue value.Value, depth int) value.Value {
	f.defaultDepth++
	filled := f.applyDefaults(field, f.Origins.Overwrite(value.Value{}, defaultValue, f.op), depth)
	f.defaultDepth--
	if f.isCyclic {
		f.isCyclic = false
		return value.Value{}
	}
	return filled
}

// makeOptionalObject returns a missing optional object if its defaults alone make it valid, or else None.
func (f *defaulter) makeOptionalObject(s *Schema, depth int) value.Value {
	isObject := s.findIncludedSchema(func(s *Schema) bool { return s.properties != nil }) != nil
	if !isObject || s.findIncludedSchema(f.hasAncestorWithSchema) != nil {
		return value.Value{}
	}
	created := f.applyDefaults(s, value.NewMap().At(s.source.Origin()), depth)
	if created.Len() == 0 || !f.isValid(s, created) {
		return value.Value{}
	}
	return created
}

// markDefaulted returns v with every key in it marked as defaulted.
func markDefaulted(v value.Value) value.Value {
	return traverse.MapKeysAndChildren(v, func(key value.Value) value.Value {
		return key.WithDefaulted(true)
	}, markDefaulted)
}
