package schema_test

import (
	"bytes"
	"context"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/internal/testbed/gen"
	"yisp/value"
)

func newChecker() *schema.Checker {
	meter := limit.NewMeter(context.Background(), 1_000_000)
	return &schema.Checker{Origins: provenance.NewOrigins(), Meter: &meter}
}

func drawSchema(t *rapid.T, depth int, mayRefer bool) value.Value {
	one := func(texts ...string) value.Value {
		return value.ParsePlain(rapid.SampledFrom(texts).Draw(t, "setting"))
	}
	list := func(item func() value.Value) value.Value {
		var distinct value.Set
		var items []value.Value
		for range rapid.IntRange(1, 3).Draw(t, "items") {
			if v := item(); !distinct.Add(v).Exists() {
				items = append(items, v)
			}
		}
		return value.NewList(items)
	}
	sub := func() value.Value { return drawSchema(t, depth-1, mayRefer) }
	typ := func() value.Value {
		names := []string{"object", "array", "string", "integer", "number", "boolean", "null"}
		return value.NewString(rapid.SampledFrom(names).Draw(t, "type"))
	}
	keywords := []string{
		"type", "enum", "const", "required", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
		"multipleOf", "pattern", "uniqueItems",
		"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
	}
	if depth > 0 {
		nesting := []string{"properties", "items", "additionalProperties", "allOf", "anyOf", "oneOf", "not"}
		keywords = append(nesting, keywords...)
	}
	if mayRefer {
		keywords = append(keywords, "$ref")
	}
	s := value.NewMap()
	for range rapid.IntRange(0, 3).Draw(t, "keywords") {
		keyword, v := rapid.SampledFrom(keywords).Draw(t, "keyword"), one("0", "1", "2")
		switch keyword {
		case "type":
			v = list(typ)
		case "enum":
			v = list(func() value.Value { return gen.SmallValue().Draw(t, "allowed") })
		case "const":
			v = gen.SmallValue().Draw(t, "const")
		case "required":
			v = list(func() value.Value { return value.NewString(gen.Key().Draw(t, "field")) })
		case "multipleOf":
			v = one("2", "0.5", "1.5")
		case "pattern":
			v = one("^a", "b$", "^.$")
		case "uniqueItems":
			v = one("true", "false")
		case "$ref":
			v = value.NewString("#/$defs/shared")
		case "items", "additionalProperties", "not":
			v = sub()
		case "allOf", "anyOf", "oneOf":
			v = list(sub)
		case "properties": // yisp's objects are closed by default, so set additionalProperties explicitly
			v = value.NewMap()
			for range 2 {
				v = v.With(value.Field(gen.Key().Draw(t, "field"), sub()))
			}
			s = s.With(value.Field("additionalProperties", one("true", "false")))
		}
		s = s.With(value.Field(keyword, v))
	}
	return s
}

func decode(t *rapid.T, v value.Value) any {
	decoded, err := jsonschema.UnmarshalJSON(bytes.NewReader(gen.MarshalJSON(v)))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestValidationAgreesWithTheOracle(t *testing.T) {
	resultCounts := map[bool]int{}
	gen.Check(t, "2000", func(t *rapid.T) {
		source := drawSchema(t, 3, true)
		source = source.With(value.Field("$defs", value.NewMap(value.Field("shared", drawSchema(t, 1, false)))))
		compiled, err := schema.Compiler{Origins: provenance.NewOrigins()}.Compile(source)
		compiler := jsonschema.NewCompiler()
		if err != nil || compiler.AddResource("s.json", decode(t, source)) != nil {
			t.Fatalf("%s: %v", gen.MarshalJSON(source), err)
		}
		oracle := compiler.MustCompile("s.json")
		for range 10 {
			v := gen.SmallValue().Draw(t, "value")
			actual, expected := newChecker().Check(compiled, v, "it"), oracle.Validate(decode(t, v))
			resultCounts[expected == nil]++
			if (actual == nil) != (expected == nil) {
				t.Fatalf("%s against %s: actual %v, oracle %v", gen.MarshalJSON(v), gen.MarshalJSON(source), actual,
					expected)
			}
		}
	})
	if min(resultCounts[true], resultCounts[false]) < 2000 {
		t.Errorf("valid and invalid results are unbalanced: %v", resultCounts)
	}
}

// A value that has passed a type passes it again unchanged.
func FuzzApply(f *testing.F) {
	f.Add(`{"properties": {"a": {"default": 1, "multipleOf": 0.5}, "b": {"$ref": "#"},
		"c": {"items": {"enum": [1, "x"]}, "uniqueItems": true}}, "required": ["a"]}`, `{"b": {"c": [1]}}`)
	f.Add(`{"$defs": {"s": {"type": ["string", "null"], "format": "cidr", "pattern": "^1"}},
		"oneOf": [{"$ref": "#/$defs/s"}, {"not": {"minimum": 2}}], "allOf": [true]}`, `"10.0.0.0/8"`)
	f.Add(`{"additionalProperties": {"format": "quantity", "x-kubernetes-int-or-string": true, "nullable": true},
		"maxProperties": 2}`, `{"cpu": "1e3"}`)
	f.Fuzz(func(t *testing.T, schemaText, valueText string) {
		source, sourceErr := syntax.ParseJSON(&diag.File{Text: schemaText})
		v, valueErr := syntax.ParseJSON(&diag.File{Text: valueText})
		if sourceErr != nil || valueErr != nil {
			return
		}
		s, err := schema.Compiler{Origins: provenance.NewOrigins()}.Compile(source)
		if err != nil {
			return
		}
		c := newChecker()
		filled, err := c.Apply(s, v, "it", nil)
		if err == nil && filled.ExpandedSize() < 1000 && c.Check(s, filled, "it") != nil {
			t.Fatalf("%s passed, and then did not", gen.MarshalJSON(filled))
		}
	})
}
