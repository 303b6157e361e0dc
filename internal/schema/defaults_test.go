package schema_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/internal/testbed/gen"
	"yisp/value"
)

// drawRecursiveSchema draws three definitions that refer to one another in every way that defaults follow.
func drawRecursiveSchema(t *rapid.T) string {
	links := []string{
		`{"$ref": "#/$defs/%d"}`,
		`{"$ref": "#/$defs/%d", "default": {}}`,
		`{"allOf": [{"$ref": "#/$defs/%d"}]}`,
		`{"items": {"$ref": "#/$defs/%d"}, "default": [{}]}`,
		`{"additionalProperties": {"$ref": "#/$defs/%d"}, "default": {"any": {}}}`,
	}
	link := func() string {
		return fmt.Sprintf(rapid.SampledFrom(links).Draw(t, "link"), rapid.IntRange(0, 2).Draw(t, "target"))
	}
	var definitions []string
	for i := range 3 {
		fields := fmt.Sprintf(`{"n": {"default": 1}, "a": %s, "b": %s}`, link(), link())
		definitions = append(definitions, fmt.Sprintf(`"%d": {"properties": %s}`, i, fields))
	}
	return `{"$ref": "#/$defs/0", "$defs": {` + strings.Join(definitions, ", ") + `}}`
}

func TestApplyIsIdempotent(t *testing.T) {
	gen.Check(t, "1000", func(t *rapid.T) {
		text := drawRecursiveSchema(t)
		source, err := syntax.ParseJSON(&diag.File{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		s, err := schema.Compiler{Origins: provenance.NewOrigins()}.Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		c := newChecker()
		once, err := c.Apply(s, value.NewMap(), "it", nil)
		if err != nil || !once.Get("n").Exists() {
			t.Fatalf("%s returns %s (%v)", text, gen.MarshalJSON(once), err)
		}
		twice, err := c.Apply(s, once, "it", nil)
		if err != nil || !value.Equal(once, twice) {
			t.Fatalf("%s returns %s, and then %s (%v)", text, gen.MarshalJSON(once), gen.MarshalJSON(twice), err)
		}
	})
}

// The race detector fails this test if compiling or applying a schema writes to a type inside it.
func TestGoroutinesShareAType(t *testing.T) {
	shared := schema.Predefined("int")
	field := value.NewMap(
		value.Field("allOf", value.NewList([]value.Value{shared.Value()})),
		value.Field("default", value.NewInt(1)),
	)
	source := value.NewMap(value.Field("properties", value.NewMap(value.Field("n", field))))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			s, err := schema.Compiler{Origins: provenance.NewOrigins()}.Compile(source)
			if err != nil {
				t.Error(err)
				return
			}
			filled, err := newChecker().Apply(s, value.NewMap(), "it", nil)
			if err != nil || filled.Get("n").Int() != 1 {
				t.Errorf("Apply returned %s (%v)", gen.MarshalJSON(filled), err)
			}
		})
	}
	group.Wait()
}
