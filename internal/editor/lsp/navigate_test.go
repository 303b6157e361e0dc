package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/editor/lsp"
)

var sampleProject = files{
	"lib/web.yaml": `# Makes a web server.
# It listens on one port.
&app !lambda
- name: !string
  # Where it listens.
  port: 80
- {name: *name, port: *port}
---
!let
sizes: {small: 1, large: 4}
`,
	"lib/index.yaml": "!import {web: web.yaml}\n",
	"lib/notes.txt":  "",
	"data.yaml":      "first: 1\na:\n  - {😀: 1, b: 2}\n",
	"two words.yaml": "",
}

const imports = "!import {web: lib/web.yaml, lib: lib}\n---\n"

func TestDefinition(t *testing.T) {
	e := startEditor(t, yisp.Options{}, sampleProject)
	for text, expected := range map[string]string{
		"a: &x 1\nb: [😀, *‸x]":                    "app.yaml 0:3-5",
		"\ufeffa: [&x 1, *x‸]\r\n":                "app.yaml 0:5-7",
		"&x 1\n---\n!let [{x: 2}, *x‸]":           "app.yaml 2:7-8",
		imports + "!web.a‸pp {name: a}":           "lib/web.yaml 2:0-4",
		imports + "!w‸eb.app {name: a}":           "app.yaml 0:9-12",
		imports + "!lib.web.a‸pp {name: a}":       "lib/web.yaml 2:0-4",
		imports + "!web.app {name: a, po‸rt: 1}":  "lib/web.yaml 5:2-6",
		imports + "a: *web?.sizes?.lar‸ge":        "lib/web.yaml 9:18-23",
		imports + "a: !fmt x-(*web.si‸zes.large)": "lib/web.yaml 9:0-5",
		imports + "a: [1, {\nb: *web.a‸pp\nc: \"": "lib/web.yaml 2:0-4",
		imports + "a: !if [*web.a‸pp":             "lib/web.yaml 2:0-4",
		"!import {w‸eb: lib/web.yaml}":            "lib/web.yaml 0:0-1",
		"!import {lib: l‸ib}":                     "lib/index.yaml 0:0-0",
		"!include 'two w‸ords.yaml'":              "two%20words.yaml 0:0-0",
		"!include li‸b/*.yaml":                    "lib/index.yaml 0:0-0, lib/web.yaml 0:0-0",
		"a: !ref da‸ta.yaml#a.0.b":                "data.yaml 2:12-13",
		"a: !ref go‸ne.yaml":                      "",
		"a: *no‸pe":                               "",
		"a: te‸xt":                                "",
	} {
		var actual []string
		for _, location := range sendRequest[[]lsp.Location](e, "definition", "app.yaml", text) {
			actual = append(actual, strings.TrimPrefix(location.URI, e.uri("")+"/")+" "+formatRange(location.Range))
		}
		if strings.Join(actual, ", ") != expected {
			t.Errorf("%q resolves to %q, expected %q", text, actual, expected)
		}
	}
}

func TestHover(t *testing.T) {
	const appHover = "app {name: !string, port: 80}\n```\n\nMakes a web server.\nIt listens on one port."
	e := startEditor(t, yisp.Options{}, sampleProject)
	for text, expected := range map[string]string{
		"a: !strings.sp‸lit [a, b]":      "`strings.split ",
		"!yisp [‸+, 1, 2]":               "`add ",
		"a: !i‸f [":                      "`if CONDITION",
		"a: !in‸t '1'":                   "A predefined type",
		imports + "!web.a‸pp {name: a}":  appHover,
		imports + "!web.app {po‸rt: 1}":  "port\n```\n\nWhere it listens.",
		imports + "*web.sizes.la‸rge":    "sizes.large: 4",
		imports + "*w‸eb.sizes":          "!import {web: lib/web.yaml}",
		"# Adds.\n&f‸ !lambda [[a], *a]": "f [a]\n```\n\nAdds.",
	} {
		actual := sendRequest[*lsp.Hover](e, "hover", "app.yaml", text)
		if actual == nil || !strings.Contains(actual.Contents.Value, expected) {
			t.Errorf("the hover in %q lacks %q", text, expected)
		}
	}
	actual := sendRequest[*lsp.Hover](e, "hover", "app.yaml", "# Adds.\n&f !lambda [[a], *a‸]")
	if actual.Contents.Value != "```yaml\na\n```" {
		t.Errorf("a parameter's hover is %q", actual.Contents.Value)
	}
}

func TestSymbols(t *testing.T) {
	e := startEditor(t, yisp.Options{}, sampleProject)
	var actual []string
	const text = imports + "broken: [\n---\n&f !lambda [[a], *a]\n---\n" + deployment
	for _, s := range sendRequest[[]lsp.SymbolInformation](e, "documentSymbol", "app.yaml", text) {
		actual = append(actual, fmt.Sprint(s.Name, " ", s.Kind, " ", s.Location.Range.Start.Line))
	}
	expected := []string{"web 2 0", "lib 2 0", "broken 20 2", "f 12 4", "Deployment/web 19 6"}
	if !slices.Equal(actual, expected) {
		t.Errorf("the symbols are %q, expected %q", actual, expected)
	}
}
