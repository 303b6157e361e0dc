package patch_test

import (
	"bytes"
	"context"
	"regexp"
	"strconv"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"pgregory.net/rapid"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/internal/testbed/gen"
	"yisp/value"
)

type noSchemas struct{}

func (noSchemas) FindSchema(value.Value) (*schema.Schema, bool, error) { return nil, false, nil }

func newEditor(op *provenance.Op) *patch.Editor {
	meter := limit.NewMeter(context.Background(), 1_000_000)
	return &patch.Editor{
		Origins: provenance.NewOrigins(), Meter: &meter, Indexes: new(patch.Indexes), SchemaFinder: noSchemas{}, Op: op,
	}
}

func applyOps(e *patch.Editor, doc, ops value.Value) (value.Value, error) {
	parsed, err := e.ParseOperations(ops, nil)
	if err != nil {
		return doc, err
	}
	return e.Apply(doc, parsed)
}

// drawPointer generates a path that usually exists in doc.
func drawPointer(t *rapid.T, doc value.Value, extra ...string) string {
	var path string
	for range rapid.IntRange(1, 3).Draw(t, "length") {
		steps := doc.Names()
		for i := range doc.Items() {
			steps = append(steps, strconv.Itoa(i))
		}
		step := rapid.SampledFrom(append(append(steps, steps...), append(extra, "a", "-", "1")...)).Draw(t, "step")
		path += "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(step)
		if doc = doc.Child(step); !doc.Is(value.Collections) {
			break
		}
	}
	return path
}

func drawOperation(t *rapid.T, doc value.Value, extra ...string) value.Value {
	verbs := []string{"add", "remove", "replace", "move", "copy", "test"}
	return value.NewMap(
		value.Field("op", value.NewString(rapid.SampledFrom(verbs).Draw(t, "op"))),
		value.Field("path", value.NewString(drawPointer(t, doc, extra...))),
		value.Field("from", value.NewString(drawPointer(t, doc))),
		value.Field("value", gen.SmallValue().Draw(t, "value")),
	)
}

func TestPatchAgreesWithTheOracle(t *testing.T) {
	applied := 0
	gen.Check(t, "5000", func(t *rapid.T) {
		doc := gen.SmallMap().Draw(t, "doc")
		for range 4 {
			op := drawOperation(t, doc)
			verb := op.Get("op").Str()
			// Contrary to the RFC, the oracle's test treats a missing value as null, and it moves a value into itself.
			if verb == "test" && bytes.Contains(append(gen.MarshalJSON(op), gen.MarshalJSON(doc)...), []byte("null")) ||
				verb == "move" && strings.HasPrefix(op.Get("path").Str(), op.Get("from").Str()+"/") {
				continue
			}
			oracle, err := jsonpatch.DecodePatch(gen.MarshalJSON(value.NewList([]value.Value{op})))
			if err != nil {
				t.Fatal(err)
			}
			expected, expectedErr := oracle.ApplyWithOptions(gen.MarshalJSON(doc), &jsonpatch.ApplyOptions{})
			actual, err := applyOps(newEditor(nil), doc, op)
			if (err == nil) != (expectedErr == nil) || err == nil && !gen.EqualJSON(actual, expected) {
				t.Fatalf("%s on %s returns %s (%v), expected %s (%v)",
					gen.MarshalJSON(op), gen.MarshalJSON(doc), gen.MarshalJSON(actual), err, expected, expectedErr)
			}
			if err == nil {
				doc, applied = actual, applied+1
			}
		}
	})
	if applied < 1000 {
		t.Errorf("only %d operations applied", applied)
	}
}

func TestMergePatchAgreesWithTheOracle(t *testing.T) {
	// Contrary to the RFC, the oracle also drops the nulls of maps inside a list.
	nullInList := regexp.MustCompile(`\[.*: null`)
	gen.Check(t, "5000", func(t *rapid.T) {
		doc, changes := gen.SmallMap().Draw(t, "doc"), gen.SmallMap().Draw(t, "changes")
		expected, expectedErr := jsonpatch.MergePatch(gen.MarshalJSON(doc), gen.MarshalJSON(changes))
		actual, err := newEditor(nil).Merge(doc, changes, patch.MergePatch)
		if err != nil || expectedErr != nil ||
			!gen.EqualJSON(actual, expected) && !nullInList.Match(gen.MarshalJSON(changes)) {
			t.Fatalf("%s on %s returns %s (%v), expected %s (%v)",
				gen.MarshalJSON(changes), gen.MarshalJSON(doc), gen.MarshalJSON(actual), err, expected, expectedErr)
		}
	})
}

// checkEditsArePure checks that no edit changes its inputs, and that recording does not change its result.
func checkEditsArePure(fail func(string, ...any), doc, patchValue value.Value) {
	docBefore, patchBefore := gen.MarshalJSON(doc), gen.MarshalJSON(patchValue)
	edits := []func(*patch.Editor) (value.Value, error){
		func(e *patch.Editor) (value.Value, error) { return applyOps(e, doc, patchValue) },
	}
	for _, mode := range []patch.MergeMode{patch.Deep, patch.MergePatch, patch.Strategic} {
		edits = append(edits, func(e *patch.Editor) (value.Value, error) { return e.Merge(doc, patchValue, mode) })
	}
	for i, edit := range edits {
		plain, err := edit(newEditor(nil))
		recorded, recordedErr := edit(newEditor(new(provenance.Op)))
		bothSucceeded := err == nil && recordedErr == nil
		if bothSucceeded && plain.ExpandedSize() < 100_000 &&
			!bytes.Equal(gen.MarshalJSON(plain), gen.MarshalJSON(recorded)) {
			fail("edit %d returns %s, but recorded %s", i, gen.MarshalJSON(plain), gen.MarshalJSON(recorded))
		}
		if !bytes.Equal(gen.MarshalJSON(doc), docBefore) || !bytes.Equal(gen.MarshalJSON(patchValue), patchBefore) {
			fail("edit %d changed its input", i)
		}
	}
}

func TestNoEditChangesItsInput(t *testing.T) {
	gen.Check(t, "3000", func(t *rapid.T) {
		doc := gen.SmallMap().Draw(t, "doc")
		checkEditsArePure(t.Fatalf, doc, gen.SmallMap().Draw(t, "over"))
		checkEditsArePure(t.Fatalf, doc, value.NewList([]value.Value{
			drawOperation(t, doc, "*", "name=a"), drawOperation(t, doc, "*"),
		}))
	})
}

func FuzzPatch(f *testing.F) {
	f.Add(`{"a": [{"name": "x", "b": {}}]}`,
		`[{"op": "add", "path": "/*/name=x/b", "value": {"c": 1}}, {"op": "move", "from": "/a/0", "path": "/~2~1"}]`)
	f.Add(`{"a": [{"name": "x"}], "b": {"c": 1}}`,
		`{"a": [{"$patch": "merge"}, {"name": "x", "$patch": "delete"}], "b": {"$retainKeys": ["d"], "d": null}}`)
	f.Add(`[1]`, `[{"op": "remove", "path": ""}, {"op": "copy", "from": "", "path": "/-", "optional": true},
		{"op": "test", "path": "/0", "value": 1}]`)
	f.Fuzz(func(t *testing.T, docText, patchText string) {
		if p, err := patch.ParsePointer(patchText); err == nil {
			if reparsed, _ := patch.ParsePointer(p.String()); reparsed.String() != p.String() ||
				len(reparsed) != len(p) {
				t.Fatalf("%q reads back as %q", p, reparsed)
			}
		}
		doc, docErr := syntax.ParseJSON(&diag.File{Text: docText})
		patchValue, patchErr := syntax.ParseJSON(&diag.File{Text: patchText})
		if docErr == nil && patchErr == nil {
			checkEditsArePure(t.Fatalf, doc, patchValue)
		}
	})
}
