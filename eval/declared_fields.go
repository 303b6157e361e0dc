package eval

import (
	"cmp"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/schema"
	"yisp/value"
)

// This file rejects an optional path segment that a closed type forbids, as that field is always missing.

// findDeclaredSchema follows steps from v, and returns the schema that declares the fields of the final value, or nil.
// It returns an error if a step names a field that a closed schema along the path does not declare.
func (t *Thread) findDeclaredSchema(v value.Value, steps []syntax.Segment, pos diag.Pos) (*schema.Schema, error) {
	var s *schema.Schema
	for i := 1; i < len(steps); i++ {
		s = cmp.Or(schema.FromBox(t.Origins.Metadata(v).Declaration), s)
		name := steps[i].Name
		// A patch may have added fields, and then the type no longer describes the map.
		if s.ForbidsField(name) && !slices.ContainsFunc(v.Names(), s.ForbidsField) {
			return nil, diag.Errorf(pos, "the type of %s has no field %q", formatPath(steps[:i]), name).
				Suggest(name, s.Fields()).
				Hint("it has %s", diag.FormatNames(s.Fields()))
		}
		v, _ = t.SelectChild(v, name) // FollowPath has taken this step without an error, or v is None.
		s = cmp.Or(s.Items(), s.Field(name))
	}
	return s, nil
}

// attachDeclaration returns v, a child of a typed value, with its subschema s, which may be nil.
func (t *Thread) attachDeclaration(v value.Value, s *schema.Schema) value.Value {
	if s == nil || !v.Is(value.Collections) || t.Origins.Metadata(v).Declaration != nil {
		return v
	}
	return t.Origins.WithDeclaration(v, s.Value().Box())
}
