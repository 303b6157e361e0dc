package lsp_test

import (
	"regexp"
	"testing"

	"yisp"
	"yisp/internal/editor/lsp"
)

func TestHoverOnAField(t *testing.T) {
	const index = "!maps.merge\n- !ref base.yaml\n- size: 3\n"
	const patched = `!k8s.patch
- - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: other}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {k: old}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {‸k: new}}
`
	for _, c := range []struct{ file, text, expected string }{
		{"index.yaml", "!maps.merge\n- !ref base.yaml\n- si‸ze: 4\n", `size = 4\s+1 +base.yaml:1:7.*\s+4 +index`},
		{"base.yaml", "é: 0\n\"si‸ze\": 2\n", `(?s)index.yaml.*size = 3\s+2 +base.yaml:2:9`},
		{"index.yaml", "!let {n: 5}\n---\n!maps.merge [!ref base.yaml, {si‸ze: *n}]\n", `size = 5`},
		{"index.yaml", "d‸b: {password: made-up}\n", `password: "?\(hidden\)`},
		{"index.yaml", "!for [{i: [1, 2, 3, 4, 5]}, {‸a: *i}]\n", `(?s)a = 3.*2 more fields`},
		{"index.yaml", patched, `(?s)ConfigMap/b +data.k = new\s+old .*new `},
		{"index.yaml", "resource: {null_resource: {a: {cou‸nt: 2}}}\n", `null_resource.a.count = 2`},
		{"index.yaml", "!let {l: [{name: a, n: 7}]}\n---\n*l.name=a.‸n\n", `l.name=a.n: 7`},
	} {
		e := startEditor(t, yisp.Options{}, files{"index.yaml": index, "base.yaml": "size: 1\n"})
		actual := sendRequest[*lsp.Hover](e, "hover", c.file, c.text)
		if actual == nil || !regexp.MustCompile(c.expected).MatchString(actual.Contents.Value) {
			t.Errorf("the hover in %q is %v, which does not match %s", c.text, actual, c.expected)
		}
	}
}

func TestNoHoverOnAFieldOfAFailedBuild(t *testing.T) {
	e := startEditor(t, yisp.Options{}, files{})
	if actual := sendRequest[*lsp.Hover](e, "hover", "index.yaml", "‸a: 1\nb: !error stop\n"); actual != nil {
		t.Errorf("the hover is %v", actual)
	}
}
