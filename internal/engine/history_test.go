package engine

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"yisp/internal/patch"
	"yisp/internal/review/explain"
	"yisp/internal/testbed/gen"
	"yisp/value"
)

// drawProgram generates a chain of every type of write.
func drawProgram(t *rapid.T) string {
	data := func() []byte { return gen.MarshalJSON(gen.SmallMap().Draw(t, "data")) }
	operation := func() string {
		op := rapid.SampledFrom([]string{"add", "replace", "remove", "copy"}).Draw(t, "op")
		segment := rapid.SampledFrom([]string{"a", "b", "0", "*", "-", "name=a"})
		path := "/" + strings.Join(rapid.SliceOfN(segment, 1, 3).Draw(t, "path"), "/")
		operand := data()
		if op == "add" && strings.Contains(path, "*") {
			operand = []byte("[1]") // Adding a map under a wildcard is rejected where there is no map.
		}
		return fmt.Sprintf("{op: %s, path: %q, from: /a, value: %s, optional: true}", op, path, operand)
	}
	program := fmt.Sprintf("&wrap !lambda [{v: null, d: %s}, {a: *v, b: *d, c: !fmt x(*values.n)}]\n", data())
	program += fmt.Sprintf("---\n!chain\n- %s\n", data())
	for range rapid.IntRange(0, 5).Draw(t, "steps") {
		segments := []string{
			fmt.Sprintf("!maps.merge %s", data()),
			fmt.Sprintf("!maps.merge-patch %s", data()),
			"!maps.patch " + operation(),
			fmt.Sprintf("!lambda [[m], {<<: [%s, *m], name: *values.n}]", data()),
			"!lambda [[m], !wrap {v: *m}]",
			"!lambda [[m], !maps.merge [*m, *m]]",
			"!lambda [[m], !maps.patch [{a: {b: *m}}, {op: add, path: /*/b, value: {b: 1}}]]",
			"!maps.omit a",
			"!maps.pick [a, b]",
		}
		program += "- " + segments[rapid.IntRange(0, len(segments)-1).Draw(t, "step")] + "\n"
	}
	return program
}

// newTestWorkspace has texts as 0.yaml, 1.yaml and so on.
func newTestWorkspace(texts ...string) *Workspace {
	fsys := fstest.MapFS{}
	for i, text := range texts {
		fsys[fmt.Sprint(i, ".yaml")] = &fstest.MapFile{Data: []byte(text)}
	}
	return Open(context.Background(), Config{FS: fsys})
}

func newTestOptions(h historyLevel) RunOptions {
	return RunOptions{Values: []Setting{Set("n=1")}, AllowEmpty: true, history: h}
}

func buildProgram(t *rapid.T, w *Workspace, h historyLevel) (*Result, []byte) {
	result, err := w.Build(context.Background(), newTestOptions(h), []string{"0.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	text, err := result.Encode(context.Background(), Encoding{SourceMap: true})
	if err != nil {
		t.Fatal(err)
	}
	return result, text.Bytes()
}

func TestRecordingNeverChangesTheOutput(t *testing.T) {
	gen.Check(t, "1000", func(t *rapid.T) {
		w := newTestWorkspace(drawProgram(t))
		_, expected := buildProgram(t, w, noHistory)
		for _, h := range []historyLevel{noHistory, briefHistory, fullHistory} {
			if _, actual := buildProgram(t, w, h); !bytes.Equal(actual, expected) {
				t.Fatalf("recorded:\n%s\nplain:\n%s", actual, expected)
			}
		}
	})
}

func TestTheLastStepOfEveryLeafIsItsValue(t *testing.T) {
	gen.Check(t, "300", func(t *rapid.T) {
		w := newTestWorkspace(drawProgram(t))
		result, _ := buildProgram(t, w, noHistory)
		var visit func(path patch.Pointer, v value.Value)
		visit = func(path patch.Pointer, v value.Value) {
			for _, e := range v.Entries() {
				visit(append(path, patch.Segment{Key: e.Name()}), e.Value)
			}
			for i, item := range v.Items() {
				visit(append(path, patch.Segment{Key: fmt.Sprint(i)}), item)
			}
			if v.Len() > 0 {
				return
			}
			fields, err := w.Explain(context.Background(), newTestOptions(noHistory), "0.yaml", path.String())
			if err != nil || len(fields) != 1 {
				t.Fatalf("%s: %v", path, err)
			}
			last := fields[0].History[len(fields[0].History)-1]
			if !gen.EqualJSON(v, last.Value.JSON) || last.Line == 0 {
				t.Fatalf("%s is %s, but\n%s", path, v.Preview(), explain.FormatText(fields, false))
			}
		}
		visit(nil, result.Docs[0])
	})
}

func TestADiffIsEmptyExactlyWhenTheDataIsEqual(t *testing.T) {
	frames := []string{
		"%s",
		"[1, %s]",
		"resource: {t: %s}",
		"{apiVersion: x/v1, kind: K, spec: [{name: a, v: %s}]}\n---\n{apiVersion: x/v1, kind: K}",
		"a: 1\n---\n%s",
	}
	equalPairs := 0
	gen.Check(t, "3000", func(t *rapid.T) {
		a := gen.SmallMap().Draw(t, "a")
		key := gen.Key().Draw(t, "key")
		var b value.Value
		if rapid.Bool().Draw(t, "reorder") && a.Get(key).Exists() {
			b = a.Without(key).With(a.Entry(key))
		} else {
			b = a.With(value.Field(key, gen.SmallValue().Draw(t, "change")))
		}
		frame := rapid.SampledFrom(frames).Draw(t, "frame")
		w := newTestWorkspace(fmt.Sprintf(frame, gen.MarshalJSON(a)), fmt.Sprintf(frame, gen.MarshalJSON(b)))
		d, err := w.Diff(context.Background(), RunOptions{}, "0.yaml", "1.yaml")
		if err != nil {
			t.Fatal(err)
		}
		same := gen.EqualJSON(a, gen.MarshalJSON(b))
		if same != (len(d.Changes) == 0) || same != (d.Text(false) == "") {
			t.Fatalf("%s and %s give\n%s", gen.MarshalJSON(a), gen.MarshalJSON(b), d.Text(false))
		}
		if same {
			equalPairs++
		}
	})
	if equalPairs < 100 {
		t.Errorf("only %d pairs were equal", equalPairs)
	}
}
