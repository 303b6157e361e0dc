package toml

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	gotoml "github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/internal/testbed/gen"
	"yisp/value"
)

func drawTable(t *rapid.T, depth int) value.Value {
	var entries []value.Entry
	for _, name := range rapid.SliceOfNDistinct(rapid.String(), 0, 3, rapid.ID).Draw(t, "keys") {
		entries = append(entries, value.Field(name, drawValue(t, depth-1)))
	}
	return value.NewMap(entries...)
}

func drawValue(t *rapid.T, depth int) value.Value {
	kind := rapid.IntRange(0, 2+2*min(depth, 1)).Draw(t, "kind")
	switch kind {
	case 0:
		return value.NewString(rapid.String().Draw(t, "string"))
	case 1:
		return value.NewInt(rapid.Int64().Draw(t, "int"))
	case 2:
		return value.NewFloat(rapid.Float64().Draw(t, "float"))
	case 3:
		return drawTable(t, depth)
	}
	items := make([]value.Value, rapid.IntRange(0, 2).Draw(t, "length"))
	for i := range items {
		items[i] = drawValue(t, depth-1)
	}
	return value.NewList(items)
}

func TestWriteAndParseRoundTrip(t *testing.T) {
	gen.Check(t, "1000", func(t *rapid.T) {
		table := drawTable(t, 5)
		text, err := Write(table, provenance.NewOrigins(), math.MaxInt64)
		if err != nil {
			t.Fatal(err)
		}
		parsed, err := Parse(&diag.File{Text: text})
		if err != nil || !value.Equal(parsed, table) {
			t.Fatalf("%s\nreads as %s (%v)", text, parsed.Preview(), err)
		}
	})
}

// The duplicate key rules are implemented here, so the library's decoder is the oracle.
func TestParseMatchesLibraryDecoder(t *testing.T) {
	key := rapid.SampledFrom([]string{"a", "b", "a.a", "a.b", "a.b.a", `"a"`})
	line := rapid.SampledFrom([]string{
		"[%s]", "[%s]", "[[%s]]", "%s = 1", "%s = {}", "%s = []", "%s = [{a = 1}]", "%s = {a.a = 1, a.b = 2}",
	})
	gen.Check(t, "5000", func(t *rapid.T) {
		var text string
		for range rapid.IntRange(1, 5).Draw(t, "lines") {
			text += fmt.Sprintf(line.Draw(t, "line")+"\n", key.Draw(t, "key"))
		}
		actual, err := Parse(&diag.File{Text: text})
		var expected, roundTripped map[string]any
		if libraryErr := gotoml.Unmarshal([]byte(text), &expected); (err == nil) != (libraryErr == nil) {
			t.Fatalf("%s\nParse returns %v, and the library %v", text, err, libraryErr)
		}
		if err != nil {
			return
		}
		parsed, _ := Write(actual, provenance.NewOrigins(), math.MaxInt64)
		if err := gotoml.Unmarshal([]byte(parsed), &roundTripped); err != nil ||
			!reflect.DeepEqual(roundTripped, expected) {
			t.Fatalf("%s\nreads as\n%s(%v)", text, parsed, err)
		}
	})
}
