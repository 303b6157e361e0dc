package edit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"yisp"
	"yisp/internal/domain/terraform/edit"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/value"
)

// Steps count the work of an edit, so a quadratic fold exceeds a limit that is linear.
func TestFoldsAreLinear(t *testing.T) {
	const n = 5000
	const program = `&part !lambda
- [i]
- resource: {terraform_data: {!fmt r(*i) : {input: *i}}}
  moved: [{from: !fmt terraform_data.old(*i), to: !fmt terraform_data.r(*i)}]
  provider: {cloud: {alias: !fmt a(*i)}}
---
!maps.length [!lists.reduce [!lists.iota %d, !lambda [[all, i], %s], {}]]`
	for _, step := range []string{
		"!maps.merge [*all, !part [*i]]",
		"!terraform.merge [*all, !part [*i]]",
		"!terraform.patch [[*all, !part [*i]], {!fmt terraform_data.r(*i) : {input: x}}]",
	} {
		options := yisp.Options{FS: fstest.MapFS{}, MaxSteps: 1500 * n}
		if _, err := yisp.Eval(t.Context(), options, fmt.Sprintf(program, n, step)); err != nil {
			t.Errorf("%s: %v", step, err)
		}
	}
}

// HCL is the oracle: inside jsonencode, a template must evaluate as it does in a string of the JSON form.
func TestJSONEncodeKeepsTemplates(t *testing.T) {
	fragments := []string{
		"a", " ", "\n", "\r\n", "\t", `"`, `\`, `\n`, "$", "%", "{", "}", "$${", "%%{", "~", "é", "\x01", "\u2028",
		"${x}", "${~ x}", "${x ~}", `${m["k"]}`, `${"q\"${x}"}`, "${m}", "${\nx # note\n}", "${<<E\n h ${x}\nE\n}",
		"%{ if true }y\n%{ endif }", "%{ for v in m ~}\n  ${v}\n  %{~ endfor }", `${{a = "}"}.a}`,
	}
	scope := &hcl.EvalContext{
		Variables: map[string]cty.Value{
			"x": cty.StringVal(`say "hi"`),
			"m": cty.ObjectVal(map[string]cty.Value{"k": cty.StringVal("v")}),
		},
		Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc},
	}
	evaluate := func(template string) (cty.Value, hcl.Diagnostics) {
		parsed, diagnostics := hclsyntax.ParseTemplate([]byte(template), "", hcl.InitialPos)
		if diagnostics.HasErrors() {
			return cty.NilVal, diagnostics
		}
		return parsed.Value(scope)
	}
	meter := limit.NewMeter(t.Context(), limit.DefaultSteps)
	editor := edit.Editor{Editor: &patch.Editor{Origins: provenance.NewOrigins(), Meter: &meter}}
	random := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for range 5000 {
		var template strings.Builder
		for range random.IntN(7) {
			template.WriteString(fragments[random.IntN(len(fragments))])
		}
		direct, diagnostics := evaluate(template.String())
		if diagnostics.HasErrors() {
			continue
		}
		expected, err := stdlib.JSONEncode(direct)
		if err != nil {
			t.Fatal(err)
		}
		encoded, err := editor.JSONEncode(value.NewString(template.String()))
		if err != nil {
			t.Fatalf("%q: %v", &template, err)
		}
		actual, diagnostics := evaluate(encoded)
		if diagnostics.HasErrors() || !actual.RawEquals(expected) {
			t.Fatalf("%q became %q, which evaluates to %#v, expected %#v: %v", &template, encoded, actual, expected,
				diagnostics)
		}
		compared++
	}
	if compared < 2500 {
		t.Errorf("only %d templates were valid", compared)
	}
}
