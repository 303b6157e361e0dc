package yisp_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"yisp"
	"yisp/value"
)

// newConstantBuiltinOptions returns options with a builtin, "given", that always returns v.
func newConstantBuiltinOptions(v value.Value) yisp.Options {
	given := yisp.Builtin{Name: "given", Run: func(yisp.Call) (value.Value, error) { return v, nil }}
	return yisp.Options{FS: files(), Builtins: []yisp.Builtin{given}}
}

func evaluateToString(t *testing.T, o yisp.Options, program string, e yisp.Encoding) string {
	t.Helper()
	result, err := yisp.Eval(t.Context(), o, program)
	if err != nil {
		t.Error(err)
		return ""
	}
	text, err := result.Bytes(t.Context(), e)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

func TestBuildsMayMergeIntoOneMapFromABuiltin(t *testing.T) {
	shared := value.NewMap()
	for i := range 40 {
		shared = shared.With(value.Field(fmt.Sprint("k", i), value.NewInt(int64(i))))
	}
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Go(func() {
			program := fmt.Sprintf(
				"!maps.length [!maps.merge [!given [], !for [{n: !lists.iota 200}, {!fmt g%d-(*n): 1}]]]", i)
			if actual := evaluateToString(t, newConstantBuiltinOptions(shared), program,
				yisp.Encoding{}); actual != "240\n" {
				t.Errorf("the map has %s keys", actual)
			}
		})
	}
	wg.Wait()
}

func TestAValueFromAnotherBuildKeepsItsDataAndLosesItsOrigins(t *testing.T) {
	other, err := yisp.Eval(t.Context(), yisp.Options{FS: files()}, "# theirs\na: [1.10] # theirs\nb: {c: x} # theirs")
	if err != nil {
		t.Fatal(err)
	}
	const expected = "# ours\nv:\n  a:\n    - 1.10 # <expression>:2\n  b:\n    c: x # <expression>:2\n"
	actual := evaluateToString(t, newConstantBuiltinOptions(other.Documents()[0]), "# ours\nv: !given",
		yisp.Encoding{SourceMap: true})
	if actual != expected {
		t.Errorf("the output is\n%s", actual)
	}
}

func TestABuiltinPassesOnItsArgumentsWithTheirComments(t *testing.T) {
	wrap := yisp.Builtin{
		Name:   "wrap",
		Params: []yisp.Param{{Name: "M", Accepts: value.Maps}, {Name: "FN", Accepts: value.Funcs}},
		Run: func(c yisp.Call) (value.Value, error) {
			doubled, err := c.Apply(c.Arg(1), value.NewInt(2))
			return value.NewMap(c.Arg(0).Entry("a"), value.Field("doubled", doubled)), err
		},
	}
	o := yisp.Options{FS: files(), Builtins: []yisp.Builtin{wrap}}
	actual := evaluateToString(t, o, "!wrap\n- a: 1 # kept\n- !lambda [[n], !mul [*n, 2]]", yisp.Encoding{})
	if actual != "a: 1 # kept\ndoubled: 4\n" {
		t.Errorf("the output is\n%s", actual)
	}
}

func TestAFunctionFromAnotherBuildIsRejected(t *testing.T) {
	other, err := yisp.Eval(t.Context(), yisp.Options{FS: files()}, "f: !lambda [[n], *n]")
	if err != nil {
		t.Fatal(err)
	}
	_, err = yisp.Eval(t.Context(), newConstantBuiltinOptions(other.Documents()[0]), "!given")
	if err == nil || !strings.Contains(err.Error(), "not from this call's arguments") {
		t.Errorf("the error is %v", err)
	}
}
