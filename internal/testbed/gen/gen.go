// Package gen generates values for property tests.
package gen

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yisp/value"
)

// Check runs property with a fixed seed, unless -rapid.seed sets another.
func Check(t *testing.T, caseCount string, property func(*rapid.T)) {
	t.Helper()
	isSet := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { isSet[f.Name] = true })
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": caseCount, "rapid.nofailfile": "true"}
	for name, setting := range defaults {
		if !isSet[name] {
			if err := flag.Lookup(name).Value.Set(setting); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// fragments are strings that are special in YAML, except "|", which separates them here.
var fragments = strings.Split("a|b|é|日本|🔥| |  |\t|\n|\n\n|\r|\r\n|"+
	"\u00a0|\u3000|\u0085|\u2028|\ufeff|\u200d|\x00|\x1b|\x7f|\uffff|\ue000|"+
	`#|:|: | #|-|- |?|,|[|]|{|}|&|*|!|>|'|"|%|@|\|/|~|=|<<|---|...|_|.|+|0|1|7|9|e|E|x|o|0x|0o|0b|12:30|2024-01-15|T|`+
	"`|y|n|N|yes|No|on|OFF|true|null|t|f|inf|.inf|.nan|NaN|$|${a}", "|")

// String generates strings from fragments.
func String() *rapid.Generator[string] {
	fragment := rapid.SampledFrom(append(fragments, "|"))
	pieces := rapid.Map(rapid.SliceOfN(fragment, 0, 5), func(parts []string) string { return strings.Join(parts, "") })
	return rapid.OneOf(pieces, pieces, pieces, rapid.StringN(0, 6, -1))
}

// AnyValue generates arbitrary data, including strings that are special in YAML.
func AnyValue() *rapid.Generator[value.Value] {
	text := rapid.Custom(func(t *rapid.T) value.Value {
		return value.NewString(String().Draw(t, "text")).WithStyle(value.Style(rapid.IntRange(0, 3).Draw(t, "style")))
	})
	integer := rapid.Map(rapid.Int64(), value.NewInt)
	float := rapid.Map(rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64), value.NewFloat)
	return nestedValue(4, String(), rapid.OneOf(text, text, text, integer, float, plainScalar()))
}

// Key generates one of a few keys, so that the maps of two values overlap.
func Key() *rapid.Generator[string] {
	return rapid.SampledFrom([]string{"a", "b", "c", "name", "0", "x/y", "~"})
}

// SmallValue generates data from a few keys and scalars.
func SmallValue() *rapid.Generator[value.Value] { return nestedValue(3, Key(), plainScalar()) }

// SmallMap is SmallValue with a map at the root.
func SmallMap() *rapid.Generator[value.Value] {
	return mapOf(Key(), nestedValue(2, Key(), plainScalar()))
}

// plainScalar generates one of a few scalars that need no quotes.
func plainScalar() *rapid.Generator[value.Value] {
	scalars := []string{"null", "true", "false", "0", "1", "2", "-3", "1.5", "a", "b", "abc"}
	return rapid.Map(rapid.SampledFrom(scalars), value.ParsePlain)
}

// nestedValue generates lists and maps of scalars, nested at most depth deep.
func nestedValue(
	depth int, keys *rapid.Generator[string], scalars *rapid.Generator[value.Value],
) *rapid.Generator[value.Value] {
	if depth == 0 {
		return scalars
	}
	child := nestedValue(depth-1, keys, scalars)
	return rapid.OneOf(scalars, mapOf(keys, child), rapid.Map(rapid.SliceOfN(child, 0, 3), value.NewList))
}

func mapOf(keys *rapid.Generator[string], values *rapid.Generator[value.Value]) *rapid.Generator[value.Value] {
	return rapid.Custom(func(t *rapid.T) value.Value {
		m := value.NewMap()
		for range rapid.IntRange(0, 4).Draw(t, "entries") {
			m = m.With(value.Field(keys.Draw(t, "key"), values.Draw(t, "value")))
		}
		return m
	})
}

// MarshalJSON encodes v with encoding/json, so that an oracle's input is independent of our encoders.
func MarshalJSON(v value.Value) []byte {
	var parts [][]byte
	switch v.Kind() {
	case value.String:
		text, _ := json.Marshal(v.Str()) // a string cannot fail
		return text
	case value.List:
		for _, item := range v.Items() {
			parts = append(parts, MarshalJSON(item))
		}
		return []byte("[" + string(bytes.Join(parts, []byte(", "))) + "]")
	case value.Map:
		for _, e := range v.Entries() {
			parts = append(parts, []byte(string(MarshalJSON(e.Key))+": "+string(MarshalJSON(e.Value))))
		}
		return []byte("{" + string(bytes.Join(parts, []byte(", "))) + "}")
	default:
		return []byte(v.Text())
	}
}

// EqualDecoded reports whether decoded, from an oracle, equals v. Some oracles write a whole float as an integer, so a
// float need only be the same number.
func EqualDecoded(v value.Value, decoded any) bool {
	switch d := decoded.(type) {
	case nil:
		return v.Kind() == value.Null
	case bool:
		return v.Kind() == value.Bool && v.Bool() == d
	case string:
		return v.Kind() == value.String && v.Str() == d
	case int:
		return v.Kind() == value.Int && v.Int() == int64(d)
	case float64:
		return v.Kind() == value.Float && v.Float() == d
	case json.Number:
		if v.Kind() == value.Float {
			f, err := d.Float64()
			return err == nil && f == v.Float()
		}
		n, ok := new(big.Rat).SetString(d.String())
		return ok && v.Kind() == value.Int && n.Cmp(big.NewRat(v.Int(), 1)) == 0
	case []any:
		same := v.Kind() == value.List && v.Len() == len(d)
		for i := range d {
			same = same && EqualDecoded(v.Item(i), d[i])
		}
		return same
	case map[string]any:
		same := v.Kind() == value.Map && v.Len() == len(d)
		for key := range d {
			same = same && EqualDecoded(v.Get(key), d[key])
		}
		return same
	}
	return false
}

// EqualJSON is EqualDecoded for JSON text.
func EqualJSON(v value.Value, text []byte) bool {
	var decoded any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(&decoded) == nil && EqualDecoded(v, decoded)
}
