package emit_test

import (
	"bytes"
	"context"
	"math"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
	sigs "sigs.k8s.io/yaml"
	"sigs.k8s.io/yaml/kyaml"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/format/emit"
	"yisp/internal/provenance"
	"yisp/internal/testbed/gen"
	"yisp/value"
)

type fatalReporter interface {
	Fatalf(format string, args ...any)
}

func encode(t fatalReporter, v value.Value, o emit.Options) []byte {
	if o.MaxSize = math.MaxInt64; o.Origins == nil {
		o.Origins = provenance.NewOrigins()
	}
	out, err := emit.Encode(context.Background(), []value.Value{v}, o)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return out.Bytes()
}

func hasKey(v value.Value, matches func(string) bool) bool {
	found := false
	for _, e := range v.Entries() {
		found = found || matches(e.Name()) || hasKey(e.Value, matches)
	}
	for _, item := range v.Items() {
		found = found || hasKey(item, matches)
	}
	return found
}

// assertRoundTrip checks every output format against every parser, including ours.
func assertRoundTrip(t fatalReporter, v value.Value, origins *provenance.Origins) {
	for _, o := range []emit.Options{
		{Format: emit.YAML, Indent: 2},
		{Format: emit.YAML, Indent: 5},
		{Format: emit.KYAML},
		{Format: emit.JSON, Indent: 2},
	} {
		o.Origins, o.Comments = origins, true
		text := encode(t, v, o)
		if o.Format == emit.JSON && !gen.EqualJSON(v, text) {
			t.Fatalf("encoding/json reads other data from\n%s", text)
		}
		if o.Format == emit.JSON && hasKey(v, func(key string) bool { return len(key) > 100 }) {
			continue // JSON has no way to mark a long key for a YAML reader
		}
		var decoded any
		if err := yaml.Unmarshal(text, &decoded); err != nil || !gen.EqualDecoded(v, decoded) {
			t.Fatalf("yaml.v3 reads %#v (%v) from\n%s", decoded, err, text)
		}
		if converted, err := sigs.YAMLToJSON(text); err != nil || !gen.EqualJSON(v, converted) {
			t.Fatalf("Kubernetes reads %s (%v) from\n%s", converted, err, text)
		}
		parsedOrigins := provenance.NewOrigins()
		file := &diag.File{Text: string(text)}
		thread := eval.NewThread(context.Background(), eval.Config{Origins: parsedOrigins, MaxSteps: 1 << 30})
		if err := parsedOrigins.Files.Add(file); err != nil {
			t.Fatalf("%v", err)
		}
		if docs, err := thread.ParseDataFile(file); err != nil || len(docs) != 1 || !value.Equal(docs[0], v) {
			t.Fatalf("we read other data (%v) from\n%s", err, text)
		}
	}
}

func TestEveryValueRoundTrips(t *testing.T) {
	gen.Check(t, "5000", func(t *rapid.T) { assertRoundTrip(t, gen.AnyValue().Draw(t, "value"), nil) })
}

func TestCommentsNeverChangeData(t *testing.T) {
	gen.Check(t, "2000", func(t *rapid.T) {
		origins := provenance.NewOrigins()
		addComments := func(v value.Value) value.Value {
			lines := rapid.SampledFrom([]string{"", "# a", "# a\n\n# b: ["})
			return origins.WithComments(v, &provenance.Comments{
				Head: lines.Draw(t, "head"),
				Line: rapid.SampledFrom([]string{"", "# c"}).Draw(t, "line"),
				Foot: lines.Draw(t, "foot"),
			})
		}
		var addNestedComments func(v value.Value) value.Value
		addNestedComments = func(v value.Value) value.Value {
			for _, e := range v.Entries() {
				v = v.With(value.Entry{Key: addComments(e.Key), Value: addNestedComments(e.Value)})
			}
			for i, item := range v.Items() {
				v = v.WithItem(i, addComments(addNestedComments(item)))
			}
			return v
		}
		assertRoundTrip(t, addComments(addNestedComments(gen.AnyValue().Draw(t, "value"))), origins)
	})
}

func TestKYAMLMatchesReferenceEncoder(t *testing.T) {
	// We quote a few keys that the reference encoder does not, such as 0x and 1e999, because other parsers need that.
	numeric := regexp.MustCompile(`^[\d_]`)
	compared := 0
	gen.Check(t, "5000", func(t *rapid.T) {
		v := gen.AnyValue().Draw(t, "value")
		var expected bytes.Buffer
		var decoded any
		err := new(kyaml.Encoder).FromYAML(bytes.NewReader(encode(t, v, emit.Options{Format: emit.JSON})), &expected)
		if err != nil || yaml.Unmarshal(expected.Bytes(), &decoded) != nil || !gen.EqualDecoded(v, decoded) ||
			hasKey(v, numeric.MatchString) {
			return // the reference is wrong here
		}
		if compared++; !bytes.Equal(encode(t, v, emit.Options{Format: emit.KYAML}), expected.Bytes()) {
			t.Fatalf("actual\n%s\nexpected\n%s", encode(t, v, emit.Options{Format: emit.KYAML}), &expected)
		}
	})
	if compared < 1000 {
		t.Errorf("only %d values were compared", compared)
	}
}

// The writer's byte tests must quote all that this specification of ambiguous text matches.
func TestAmbiguousTextIsQuoted(t *testing.T) {
	words := regexp.MustCompile(`(?i)^(|~|null|y|n|yes|no|on|off|true|false|=|<<|[-+]?\.(inf|nan)|` +
		`\d{4}-\d\d?-\d\d?([Tt\s].*)?)$`)
	numbers := regexp.MustCompile(`(?i)^[-+]?(0x[-+]?[0-9a-f]*|0o[-+]?[0-7]*|0b[-+]?[01]*|` +
		`(\d+(:\d+)*(\.\d*)?|\.\d*)(e[-+]?\d+)?)$`)
	gen.Check(t, "20000", func(t *rapid.T) {
		s := rapid.OneOf(gen.String(), rapid.StringMatching(`[-+]?[0-9_.][-+0-9_.:exob]{0,4}`)).Draw(t, "text")
		text := string(encode(t, value.NewString(s), emit.Options{Format: emit.YAML, Indent: 2}))
		if text == s+"\n" && (words.MatchString(s) || numbers.MatchString(strings.ReplaceAll(s, "_", ""))) {
			t.Fatalf("%q is bare", s)
		}
	})
	for _, s := range []string{"500m", "1Gi", "1.2.3", "-v", "a:b", "a#b", "é"} {
		if text := encode(t, value.NewString(s), emit.Options{Format: emit.YAML, Indent: 2}); string(text) != s+"\n" {
			t.Errorf("%q is written as %s", s, text)
		}
	}
}

func FuzzWriters(f *testing.F) {
	f.Add("key", "\tq1\nnorth\n", uint8(0))
	f.Add(strings.Repeat("long ", 300), "a\r\n\r\nb", uint8(2))
	f.Fuzz(func(t *testing.T, key, text string, style uint8) {
		if !utf8.ValidString(key) || !utf8.ValidString(text) {
			return
		}
		s := value.NewString(text).WithStyle(value.Style(style % 4))
		inner := value.NewMap(value.Entry{Key: value.NewString(key).WithStyle(value.Style(style / 4 % 4)), Value: s})
		assertRoundTrip(t, s, nil)
		assertRoundTrip(t, inner.With(value.Field(key+"2", value.NewList([]value.Value{s, inner, s}))), nil)
	})
}
