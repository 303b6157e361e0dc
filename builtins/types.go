package builtins

import (
	"slices"

	"yisp/internal/limit"
	"yisp/internal/schema"
	"yisp/value"
)

func typeBuiltins() []builtin {
	v := arg("VALUE", value.Any)
	return []builtin{
		{
			Name:    "schema",
			Params:  params{arg("SCHEMA", value.Maps)},
			Doc:     "Creates a type from JSON Schema. As a tag, the type applies defaults and validates a value.",
			Example: "&Db !schema {type: object, properties: {port: {type: integer, default: 5432}}}\n---\n!Db {}",
			Result:  "{port: 5432}",
			Run:     makeType,
		},
		{
			Name:   "types.assert",
			Params: params{arg("TYPE", value.Types|value.Strings), v},
			Doc: "Validates a value against a type, or the name of a predefined one, and returns it with " +
				"defaults applied.",
			Example: "!types.assert [*int, 3]",
			Result:  "3",
			Run:     assertType,
		},
		{
			Name:    "types.of",
			Params:  params{v},
			Doc:     "Returns the name of a value's type: null, bool, int, float, string, array, map, lambda or type.",
			Example: "!types.of [[1]]",
			Result:  "array",
			Run:     getKindName,
		},
		{
			Name:    "types.get",
			Params:  params{v},
			Doc:     "Returns the schema that a value was validated against, as data, or null.",
			Example: "&Port !schema {type: integer}\n---\n!types.get [!Port 80]",
			Result:  "{type: integer}",
			Run:     getSchema,
		},
	}
}

func makeType(c call) (result, error) {
	const stepsPerNode = 16 // A compiled schema is far larger than its source.
	if err := c.Meter.Charge(stepsPerNode * c.Args[0].ExpandedSize()); err != nil {
		return fail(err)
	}
	s, err := schema.Compiler{Origins: c.Origins}.Compile(c.Args[0])
	return s.Value(), err
}

func assertType(c call) (result, error) {
	typ := c.Args[0]
	var s *schema.Schema
	switch {
	case typ.Kind() == value.Type:
		s = schema.FromBox(typ.Box())
	case typ.Str() == "array": // This is how types.of names a list.
		s = schema.Predefined("list")
	default:
		s = schema.Predefined(typ.Str())
	}
	if s == nil {
		return fail(c.Errorf(0, "%s is not a predefined type", typ.Describe()).
			Suggest(typ.Str(), schema.PredefinedNames()))
	}
	return c.Validate(s, c.Args[1], "the value", c.Pos())
}

func getKindName(c call) (result, error) {
	_, untagged := c.Args[0].Tag()
	switch untagged.Kind() {
	case value.List:
		return value.NewString("array"), nil
	case value.Func:
		return value.NewString("lambda"), nil
	default:
		return value.NewString(untagged.Kind().String()), nil
	}
}

// getSchema returns the schema of a type, or of the type attached to a value.
func getSchema(c call) (result, error) {
	box := c.Args[0].Box()
	if box == nil {
		box = c.Origins.Metadata(c.Args[0]).Type
	}
	s := schema.FromBox(box)
	if s == nil {
		return value.NewNull(), nil
	}
	return inlineSchemas(c, s.Source())
}

// inlineSchemas replaces the types inside a schema with their own schemas.
func inlineSchemas(c call, v value.Value) (result, error) {
	if s := schema.FromBox(v.Box()); s != nil {
		return inlineSchemas(c, s.Source())
	}
	switch v.Kind() {
	case value.List:
		list, err := buildList(c, v.Items(), func(_ int, item value.Value) (result, error) {
			return inlineSchemas(c, item)
		})
		return list.InheritFrom(v), err
	case value.Map:
		err := c.Meter.Charge(limit.EntrySteps * int64(v.Len()))
		if err != nil {
			return fail(err)
		}
		entries := slices.Clone(v.Entries())
		for i, e := range entries {
			if entries[i].Value, err = inlineSchemas(c, e.Value); err != nil {
				return fail(err)
			}
		}
		return v.WithEntries(entries), nil
	default:
		return v, nil
	}
}
