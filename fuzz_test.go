package yisp_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"yisp"
	"yisp/value"
)

// Any program yields an error with a position, or output that builds to the same data.
func FuzzEvaluator(f *testing.F) {
	for _, e := range yisp.Reference() {
		f.Add(e.Example)
	}
	f.Add("&f !lambda [{a: !int 1, b: !fmt (*a)}, {<<: [!for [{k: [x]}, {*k : *b}]], c: !when *a?.z?}] # c\n" +
		"---\n# d\n- !f {}\n- !yisp [chain, 1, [add, 2], [when, 0, not]]")
	f.Fuzz(func(t *testing.T, program string) {
		fsys := files("index.yaml", program, "lib.yaml", "&region eu", "parts/a.yaml", "part: a", "motd.txt", "hi",
			"app.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: shop},"+
				" spec: {containers: [{name: app, image: 'shop:1'}]}}")
		o := yisp.Options{FS: fsys, MaxSteps: 20_000, MaxSize: 1 << 16, AllowEmpty: true}
		_, _ = yisp.Check(t.Context(), o) // these must not panic
		if fields, err := yisp.Explain(t.Context(), o, ".", "*"); err == nil {
			fields.Text(false)
		}
		if d, err := yisp.Diff(t.Context(), o, "app.yaml", "."); err == nil {
			d.Markdown()
		}
		first, err := yisp.Build(t.Context(), o)
		var text []byte
		if err == nil {
			text, err = first.Bytes(t.Context(), yisp.Encoding{})
		}
		if report := new(yisp.Error); err != nil {
			if !errors.As(err, &report) || report.Problems[0].Line == 0 && len(program) < int(o.MaxSize) {
				t.Fatalf("the error has no position: %v", err)
			}
			return
		}
		again, err := yisp.Build(t.Context(), yisp.Options{FS: files("index.yaml", string(text)), AllowEmpty: true})
		if err != nil || !value.Equal(value.NewList(first.Documents()), value.NewList(again.Documents())) {
			t.Fatalf("the output builds to other data (%v):\n%s", err, text)
		}
	})
}

// fmt agrees with its rule, written as a regular expression.
func FuzzFmt(f *testing.F) {
	f.Add("${a.(*a).id} (**a) (*m.k)(*m.x?) (*.txt) count(*)")
	f.Add("(*a")
	name := `[\pL\p{Nd}\pM_-]+\??`
	// The last alternative is an unterminated reference, which is an error.
	rule := regexp.MustCompile(`\(\*\*|\(\*` + name + `(\.` + name + `)*\)|\(\*[\pL\p{Nd}_]`)
	replacements := map[string]string{"(**": "(*", "(*a)": "(*a)!", "(*m.k)": "1.10"}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		valid := true
		expected := rule.ReplaceAllStringFunc(text, func(match string) string {
			known, ok := replacements[strings.ReplaceAll(match, "?", "")]
			valid = valid && ok
			return known
		})
		quoted, _ := json.Marshal(text)
		quoted = bytes.Map(func(r rune) rune { // YAML accepts fewer raw characters than JSON
			if r >= 0x7f && r <= 0x9f || r >= 0xfffe && r <= 0xffff || r == 0xfeff {
				t.Skip()
			}
			return r
		}, quoted)
		program := `!let [{a: "(*a)!", m: {k: 1.10}}, !fmt ` + string(quoted) + "]"
		result, err := yisp.Eval(t.Context(), yisp.Options{FS: files()}, program)
		if valid != (err == nil) || valid && result.Documents()[0].Str() != expected {
			t.Fatalf("expected %q (valid: %t), and the error is %v", expected, valid, err)
		}
	})
}
