package hcl

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"yisp/internal/diag"
	"yisp/internal/format/emit"
	"yisp/internal/format/syntax"
	"yisp/internal/provenance"
	"yisp/value"
)

type templateGrammar struct{}

func (templateGrammar) Attribute(string) AttributeSyntax { return AttributeSyntax{Mode: Template} }
func (templateGrammar) Block(string) Grammar             { return templateGrammar{} }

// drawTemplate draws the inside of a quoted string or of a heredoc from fragments that are hard to escape.
func drawTemplate(t *rapid.T, extra []string, depth int) string {
	parts := append([]string{
		"$", "%", "{", "}", "$${", "%%{", "~", " ", "  ", "a", "é", "${n}", "${~ s ~}", `${"$"}`, "${1.50}", `${""}`,
		`${b ? "x" : "y"}`, "${[for v in l : v][0]}", "${b ? <<IN\n one\nIN\n : s}", "${!b ? s : <<IN\n$${\nIN\n}",
	}, extra...)
	var text strings.Builder
	for range rapid.IntRange(0, 5).Draw(t, "pieces") {
		switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
		case kind == 7 && depth > 0:
			text.WriteString("%{ if b ~}" + drawTemplate(t, extra, depth-1) + "%{ endif }")
		case kind == 8 && depth > 0:
			text.WriteString("%{ if !b }a%{~ else }" + drawTemplate(t, extra, depth-1) + "%{ endif ~}")
		case kind == 9 && depth > 0:
			text.WriteString("%{~ for i, s in l }" + drawTemplate(t, extra, depth-1) + "%{ endfor }")
		default:
			text.WriteString(rapid.SampledFrom(parts).Draw(t, "piece"))
		}
	}
	return text.String()
}

func drawExpression(t *rapid.T, depth int) string {
	switch kind := rapid.IntRange(0, 6).Draw(t, "form"); {
	case kind == 0:
		return rapid.SampledFrom([]string{
			"010", "-1.50", "1e3", "1E-7", "0", "00.5", "1e400", "1e-400", "123456789012345678901234567890.5", "null",
			"-n", "(n + 1) * 2", "(\nn # why\n)", "l[*]", "l.0", "(l)[0]", "{ for v in l : v => v }", "!b", "- 2",
		}).Draw(t, "scalar")
	case kind == 1 && depth > 0:
		key := rapid.SampledFrom([]string{"a", `"a"`, "null", "01", "(s)", `"$${k}"`, `"k${n}"`, `"//"`}).Draw(t, "key")
		return "{\na = 1\n" + key + " = " + drawExpression(t, depth-1) + "\n}"
	case kind == 2 && depth > 0:
		return "[\n" + drawExpression(t, depth-1) + "\n]"
	case kind == 3:
		opening := rapid.SampledFrom([]string{"<<END\n", "<<-END\n"}).Draw(t, "opening")
		return opening + drawTemplate(t, []string{"\n", "\n  ", "\n\ufeff", `\`, `\n`, `"`}, 2) + "\n  END"
	}
	return `"` + drawTemplate(t, []string{`\n`, `\r`, `\"`, `\\`, `\u0024`, `\u0025`, `\ufeff`}, 2) + `"`
}

func TestNativeAndJSONSyntaxEvaluateEqually(t *testing.T) {
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{
		"n": cty.NumberIntVal(7), "s": cty.StringVal("{s}"), "b": cty.True,
		"l": cty.TupleVal([]cty.Value{cty.StringVal("p"), cty.StringVal("q")}),
	}}
	rapid.Check(t, func(t *rapid.T) {
		raw := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "prefix") + "x = " + drawExpression(t, 2) + "\n"
		raw = strings.ReplaceAll(raw, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line ending"))
		file := &diag.File{Name: "a.tf", Text: syntax.Decode([]byte(raw)), RawText: raw}
		native, diagnostics := hclsyntax.ParseConfig([]byte(raw), file.Name, hcl.InitialPos)
		if diagnostics.HasErrors() {
			t.Skip("the concatenated fragments are invalid")
		}
		expected, diagnostics := native.Body.(*hclsyntax.Body).Attributes["x"].Expr.Value(scope)
		if diagnostics.HasErrors() {
			t.Skip("the concatenated fragments form an unknown name")
		}
		origins := provenance.NewOrigins()
		if err := origins.Files.Add(file); err != nil {
			t.Fatal(err)
		}
		items, err := Read(file, origins, templateGrammar{})
		if err != nil {
			t.Fatalf("%s: %v", file.Text, err)
		}
		options := emit.Options{Format: emit.JSON, MaxSize: 1 << 20, Origins: origins}
		out, err := emit.Encode(t.Context(), []value.Value{items[0].Value}, options)
		if err != nil {
			t.Fatal(err)
		}
		expr, _ := hcljson.ParseExpression(out.Bytes(), "a.tf.json")
		actual, diagnostics := expr.Value(scope)
		if diagnostics.HasErrors() || !actual.RawEquals(expected) {
			t.Fatalf("%q became %s, which evaluates to %#v, expected %#v: %v", raw, out.Bytes(), actual, expected,
				diagnostics)
		}
	})
}

func TestLimits(t *testing.T) {
	loops := strings.Repeat("[for v in [1, 2, 3, 4, 5, 6, 7, 8, 9] : ", 12) + "v" + strings.Repeat("]", 12)
	for _, expr := range []string{strings.Repeat("[", 5000), strings.Repeat("!", 5000) + "true", loops} {
		file := &diag.File{Name: "a.tfvars", Text: "x = " + expr + "\n"}
		origins := provenance.NewOrigins()
		if err := origins.Files.Add(file); err != nil {
			t.Fatal(err)
		}
		if _, err := NewTfvarsReader().Decode(file, origins); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%.20s… returns %v, expected a limit error", expr, err)
		}
	}
}
