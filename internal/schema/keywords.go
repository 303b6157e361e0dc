package schema

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"yisp/internal/limit"
	"yisp/value"
)

// keywordKinds returns the kinds of value that each supported keyword accepts.
var keywordKinds = sync.OnceValue(func() map[string]value.Kinds {
	kinds := map[string]value.Kinds{}
	takes := func(accepts value.Kinds, names ...string) {
		for _, name := range names {
			kinds[name] = accepts
		}
	}
	takes(value.Any, "default", "const", "example", "examples", "externalDocs", "description", "title",
		"$comment", "$schema", "$id", "id", "deprecated")
	takes(value.Strings|value.Lists|value.Nulls, "type")
	takes(value.Strings, "$ref", "pattern", "format", "patchStrategy", "patchMergeKey", "x-kubernetes-patch-strategy",
		"x-kubernetes-patch-merge-key", "x-kubernetes-list-type", "x-kubernetes-map-type")
	takes(value.Lists, "enum", "required", "allOf", "anyOf", "oneOf", "x-kubernetes-list-map-keys")
	takes(value.Maps, "properties", "definitions", "$defs")
	takes(value.Maps|value.Bools|value.Types, "items", "additionalProperties", "not")
	takes(value.Numbers, "minimum", "maximum", "multipleOf")
	takes(value.Numbers|value.Bools, "exclusiveMinimum", "exclusiveMaximum")
	takes(value.Ints, "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
	takes(value.Bools, "nullable", "uniqueItems", "x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields",
		"x-kubernetes-embedded-resource")
	return kinds
})

// compileKeyword adds the source entry e to s. A schema from Kubernetes may contain unknown keywords, and nulls for
// those that it does not set.
func (c *compilation) compileKeyword(s *Schema, e value.Entry) {
	accepts, known := keywordKinds()[e.Name()]
	switch {
	case known && e.Value.Is(accepts):
		c.setKeyword(s, e.Name(), e.Value)
	case c.Dialect != User && (!known || e.Value.Kind() == value.Null):
	case known:
		c.reportf(e.Value, "%s must be %s, not %s", e.Name(), accepts.Describe(), e.Value.Describe())
	default:
		c.reportf(e.Key, "the schema keyword %q is not supported", e.Name()).
			Suggest(e.Name(), slices.Sorted(maps.Keys(keywordKinds())))
	}
}

func (c *compilation) setKeyword(s *Schema, name string, v value.Value) {
	switch name {
	case "type":
		s.kinds |= c.parseTypeKeyword(v)
	case "x-kubernetes-int-or-string":
		if v.Bool() {
			s.kinds |= value.Integers | value.Strings
		}
	case "x-kubernetes-embedded-resource":
		s.isEmbeddedResource = v.Bool()
	case "nullable":
		s.nullable = v.Bool()
	case "default":
		s.defaultValue = markDefaulted(v)
	case "enum":
		s.enum = append([]value.Value{}, v.Items()...) // An empty enum allows nothing, so it must not be nil.
	case "const":
		s.allOf = append(s.allOf, &Schema{enum: []value.Value{v}, dialect: c.Dialect})
	case "properties":
		s.propertyOrder = v.Names()
		s.properties = make(map[string]*Schema, v.Len())
		for _, e := range v.Entries() {
			s.properties[e.Name()] = c.compileChild(e.Value)
		}
	case "definitions", "$defs":
		for _, e := range v.Entries() {
			c.compileChild(e.Value) // This only reports its errors, as a $ref compiles its own copy.
		}
	case "required":
		s.required = c.parseFieldNames(v)
	case "additionalProperties":
		if v.Kind() == value.Bool {
			s.isClosed = !v.Bool()
		} else {
			s.additionalProperties = c.compileChild(v)
		}
	case "items":
		s.items = c.compileChild(v)
	case "allOf":
		s.allOf = append(s.allOf, c.compileBranches(v)...)
	case "anyOf":
		s.anyOf = c.compileBranches(v)
	case "oneOf":
		s.oneOf = c.compileBranches(v)
	case "not":
		s.not = c.compileBranch(v)
	case "$ref":
		s.ref = c.compileRef(v)
	case "patchStrategy", "x-kubernetes-patch-strategy":
		c.setStrategy(s, name, v)
	case "patchMergeKey", "x-kubernetes-patch-merge-key":
		s.mergeKeys = []string{v.Str()}
	default:
		c.setBound(s, name, v)
	}
}

func (c *compilation) setStrategy(s *Schema, name string, v value.Value) {
	for strategy := range strings.SplitSeq(v.Str(), ",") {
		switch strategy {
		case "merge":
			s.isMergeList = true
		case "replace", "retainKeys":
		default:
			c.reportf(v, "%s must be merge or replace, not %q", name, strategy)
		}
	}
}

// setBound sets one of the keywords in bounds, and ignores any other.
func (c *compilation) setBound(s *Schema, name string, v value.Value) {
	switch name {
	case "minimum":
		s.ensureBounds().minimum = v
	case "maximum":
		s.ensureBounds().maximum = v
	case "exclusiveMinimum":
		s.ensureBounds().exclusiveMinimum = v
	case "exclusiveMaximum":
		s.ensureBounds().exclusiveMaximum = v
	case "multipleOf":
		if isPositive := v.Float() > 0; !isPositive {
			c.reportf(v, "multipleOf must be more than 0")
		}
		s.ensureBounds().multipleOf = v
	case "minLength":
		s.ensureBounds().length.min = c.parseCount(name, v)
	case "maxLength":
		s.ensureBounds().length.max = c.parseCount(name, v)
	case "minItems":
		s.ensureBounds().items.min = c.parseCount(name, v)
	case "maxItems":
		s.ensureBounds().items.max = c.parseCount(name, v)
	case "minProperties":
		s.ensureBounds().properties.min = c.parseCount(name, v)
	case "maxProperties":
		s.ensureBounds().properties.max = c.parseCount(name, v)
	case "uniqueItems":
		if v.Bool() {
			s.ensureBounds().uniqueItems = true
		}
	case "x-kubernetes-list-type":
		if !slices.Contains([]string{"atomic", "set", "map"}, v.Str()) {
			c.reportf(v, "%s must be atomic, set or map, not %q", name, v.Str())
		}
		if v.Str() == "set" && c.Dialect != Builtin {
			s.ensureBounds().uniqueItems = true
		}
	case "pattern":
		pattern, err := limit.CompileRegexp(v.Str())
		if err != nil {
			c.reportf(v, "invalid pattern: %v", err)
		}
		s.ensureBounds().pattern = pattern
	case "format":
		c.setFormat(s, v)
	}
}

func (s *Schema) ensureBounds() *bounds {
	if s.bounds == nil {
		anyCount := countRange{max: unbounded}
		s.bounds = &bounds{length: anyCount, items: anyCount, properties: anyCount}
	}
	return s.bounds
}

func (c *compilation) setFormat(s *Schema, format value.Value) {
	if c.Dialect == Custom && (format.Str() == "int32" || format.Str() == "quantity") {
		return // The server enforces neither on a custom resource.
	}
	if _, known := matchesFormat(format.Str(), value.NewNull()); !known && c.Dialect == User {
		c.reportf(format, "the format %q is not supported", format.Str()).Hint("the formats are %s", formatNames)
	}
	s.ensureBounds().format = format.Str()
}

func (c *compilation) parseCount(name string, v value.Value) int64 {
	if v.Int() < 0 {
		c.reportf(v, "%s cannot be negative", name)
	}
	return v.Int()
}

// parseTypeKeyword parses the name of a type, or a list of names.
func (c *compilation) parseTypeKeyword(v value.Value) value.Kinds {
	names := []value.Value{v}
	if v.Kind() == value.List {
		names = v.Items()
	}
	var all value.Kinds
	for _, name := range names {
		kinds := parseTypeName(name.Text())
		if kinds == 0 || !name.Is(value.Scalars) {
			c.reportf(name, "%s is not a type", name.Preview()).
				Hint("the types are object, array, string, integer, number, float, boolean, null, function and any")
		}
		all |= kinds
	}
	return all
}

func (c *compilation) parseFieldNames(list value.Value) []string {
	var names []string
	for _, item := range list.Items() {
		if !item.Is(value.NonNullScalars) {
			c.reportf(item, "a field name must be a string, not %s", item.Describe())
		}
		names = append(names, item.Text())
	}
	return names
}

func (c *compilation) compileBranches(list value.Value) []*Schema {
	if list.Len() == 0 {
		c.reportf(list, "the list of schemas is empty")
	}
	var branches []*Schema
	for _, item := range list.Items() {
		branches = append(branches, c.compileBranch(item))
	}
	return branches
}
