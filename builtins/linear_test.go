package builtins_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"yisp"
)

// Steps count the work inside builtins, so a quadratic builtin exceeds a limit that is linear.
func TestWorkIsLinear(t *testing.T) {
	const n = 10_000
	options := yisp.Options{FS: fstest.MapFS{}, MaxSteps: 500 * n}
	for _, name := range listCollectionBuiltins() {
		for variant, program := range buildPrograms(name, n) {
			if _, err := yisp.Eval(t.Context(), options, program); err != nil {
				t.Errorf("%s, %s: %v", name, variant, err)
			}
		}
	}
}

// BenchmarkBuiltins reports the time per item, which stays about constant if a builtin is linear.
func BenchmarkBuiltins(b *testing.B) {
	for _, name := range listCollectionBuiltins() {
		for _, variant := range []string{"whole", "fold"} {
			for _, n := range []int{1000, 100_000} {
				b.Run(fmt.Sprintf("%s/%s/%d", name, variant, n), func(b *testing.B) {
					program := buildPrograms(name, n)[variant]
					for b.Loop() {
						if _, err := yisp.Eval(b.Context(), yisp.Options{FS: fstest.MapFS{}}, program); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/item")
				})
			}
		}
	}
}

// listCollectionBuiltins returns the names of the builtins whose work grows with their input.
func listCollectionBuiltins() []string {
	var names []string
	for _, e := range yisp.Reference() {
		if e.Group == "Lists" || e.Group == "Maps" || e.Group == "Strings" || e.Name == "documents" {
			names = append(names, e.Name)
		}
	}
	return names
}

// inputsTemplate binds n, and a list, words, pairs, a map and a text of that size.
const inputsTemplate = `!let
n: %d
list: !lists.iota *n
words: !for [{i: *list}, !fmt w(*i)]
pairs: !lists.zip [*words, *list]
map: !maps.from-entries *pairs
text: !strings.join [*words, "\n"]
---
`

// buildPrograms returns the two programs of a builtin's workload at size n.
func buildPrograms(name string, n int) map[string]string {
	start := "[0]"
	switch {
	case strings.HasPrefix(name, "maps."):
		start = "{0: 0}"
	case strings.HasPrefix(name, "strings."):
		start = "'0'"
	}
	const fold = "!types.of [!lists.reduce [!lists.iota %d, !lambda [[acc, i], %s], %s]]"
	return map[string]string{
		"whole": fmt.Sprintf(inputsTemplate+"!types.of [!%s %s]", n, name, workloads[name].callArgs),
		"fold":  fmt.Sprintf(fold, n, workloads[name].foldBody, start),
	}
}

// A workload is two ways to run a builtin on a large input.
type workload struct {
	// callArgs is the arguments of one call on the inputs.
	callArgs string
	// foldBody is the body of a fold that grows *acc over n iterations. Where a builtin must read all of its argument,
	// the body calls it on the item and adds the result to *acc.
	foldBody string
}

// workloads has an entry for each of listCollectionBuiltins.
var workloads = map[string]workload{
	"lists.length": {
		callArgs: "*list",
		foldBody: "!lists.concat [*acc, [!lists.length *acc]]",
	},
	"lists.at": {
		callArgs: "[*list, -1]",
		foldBody: "!lists.concat [*acc, [!lists.at [*acc, *i]]]",
	},
	"lists.car": {
		callArgs: "*list",
		foldBody: "!lists.cons [!lists.car *acc, *acc]",
	},
	"lists.cdr": {
		callArgs: "*list",
		foldBody: "!lists.cdr [!lists.concat [*acc, [*i, *i]]]",
	},
	"lists.cons": {
		callArgs: "[0, *list]",
		foldBody: "!lists.cons [*i, *acc]",
	},
	"lists.concat": {
		callArgs: "[*list, *list]",
		foldBody: "!lists.concat [[*i], *acc, [*i]]",
	},
	"lists.flatten": {
		callArgs: "*pairs",
		foldBody: "!lists.flatten [*acc, [{a: *i}]]",
	},
	"lists.slice": {
		callArgs: "[*list, 1]",
		foldBody: "!lists.slice [!lists.concat [*acc, [*i, *i]], 0, -1]",
	},
	"lists.iota": {
		callArgs: "*n",
		foldBody: "!splice [*acc, !lists.iota 2]",
	},
	"lists.contains": {
		callArgs: "[*list, -1]",
		foldBody: "!lists.concat [*acc, [!lists.contains [*acc, 0]]]",
	},
	"lists.reverse": {
		callArgs: "*list",
		foldBody: "!lists.concat [*acc, !lists.reverse [[*i, 0]]]",
	},
	"lists.uniq": {
		callArgs: "*pairs",
		foldBody: "!lists.concat [*acc, !lists.uniq [[*i, 0]]]",
	},
	"lists.zip": {
		callArgs: "[*list, *list]",
		foldBody: "!lists.concat [*acc, !lists.zip [[*i], [0]]]",
	},
	"lists.enumerate": {
		callArgs: "*list",
		foldBody: "!lists.concat [*acc, !lists.enumerate [[*i]]]",
	},
	"lists.pluck": {
		callArgs: "[*pairs, 0]",
		foldBody: "!lists.concat [*acc, !lists.pluck [[{a: *i}], a]]",
	},
	"lists.map": {
		callArgs: "[*list, not]",
		foldBody: "!lists.concat [*acc, !lists.map [[*i], not]]",
	},
	"lists.filter": {
		callArgs: "[*list, math.abs]",
		foldBody: "!lists.concat [*acc, !lists.filter [[*i], math.abs]]",
	},
	"lists.reduce": {
		callArgs: "[*list, add]",
		foldBody: "[!splice *acc, !lists.reduce [[*i, 1], add]]",
	},
	"lists.find": {
		callArgs: "[*pairs, not]",
		foldBody: "!lists.concat [*acc, [!lists.find [*acc, not]]]",
	},
	"lists.any": {
		callArgs: "[*pairs, not]",
		foldBody: "!lists.concat [*acc, [!lists.any [*acc, not]]]",
	},
	"lists.all": {
		callArgs: "*pairs",
		foldBody: "!lists.concat [*acc, [!lists.all *acc]]",
	},
	"lists.sort": {
		callArgs: "*words",
		foldBody: "!lists.concat [*acc, !lists.sort [[*i, 0]]]",
	},
	"lists.group-by": {
		callArgs: "[*words, strings.trim]",
		foldBody: "!lists.concat [*acc, [!lists.group-by [[*i], math.abs]]]",
	},
	"documents": {
		callArgs: "*list",
		foldBody: "!documents [*acc, *i]",
	},

	"maps.merge": {
		callArgs: "[*map, *map]",
		foldBody: "!maps.merge [*acc, {*i : 1, all: {*i : 1}}]",
	},
	"maps.patch": {
		callArgs: "[*map, {op: replace, path: /*, value: 1}]",
		foldBody: "!maps.patch [*acc, [{op: add, path: !fmt /(*i), value: 1}, {op: replace, path: /0, value: *i}]]",
	},
	"maps.update": {
		callArgs: "[*map, /*, !lambda [[v], 1]]",
		foldBody: "!maps.update [!maps.merge [*acc, {*i : 1}], /0, !lambda [[v], *i]]",
	},
	"maps.merge-patch": {
		callArgs: "[*map, *map]",
		foldBody: "!maps.merge-patch [*acc, {*i : 1, !fmt x(*i): null}]",
	},
	"maps.make": {
		callArgs: "[a, *list]",
		foldBody: "!maps.merge [*acc, !maps.make [*i, 1]]",
	},
	"maps.get": {
		callArgs: "[*map, w1]",
		foldBody: "!maps.merge [*acc, {*i : !maps.get [*acc, *i, 0]}]",
	},
	"maps.has": {
		callArgs: "[*map, w1]",
		foldBody: "!maps.merge [*acc, {*i : !maps.has [*acc, *i]}]",
	},
	"maps.length": {
		callArgs: "*map",
		foldBody: "{<<: *acc, *i : !maps.length *acc}",
	},
	"maps.keys": {
		callArgs: "*map",
		foldBody: "!maps.merge [*acc, {*i : !maps.keys {a: 1}}]",
	},
	"maps.values": {
		callArgs: "*map",
		foldBody: "!maps.merge [*acc, {*i : !maps.values {a: 1}}]",
	},
	"maps.to-entries": {
		callArgs: "*map",
		foldBody: "!maps.merge [*acc, {*i : !maps.to-entries {a: 1}}]",
	},
	"maps.from-entries": {
		callArgs: "*pairs",
		foldBody: "!maps.merge [*acc, !maps.from-entries [[[*i, 1]]]]",
	},
	"maps.pick": {
		callArgs: "[*map, *words]",
		foldBody: "!maps.merge [*acc, {*i : !maps.pick [*acc, 0]}]",
	},
	"maps.omit": {
		callArgs: "[*map, *words]",
		foldBody: "!maps.omit [!maps.merge [*acc, {*i : 1, !fmt x(*i): 1}], !fmt x(*i)]",
	},
	"maps.map-values": {
		callArgs: "[*map, not]",
		foldBody: "!maps.merge [*acc, !maps.map-values [{*i : 1}, not]]",
	},
	"maps.filter": {
		callArgs: "[*map, neq]",
		foldBody: "!maps.merge [*acc, !maps.filter [{*i : x}, neq]]",
	},

	"strings.concat": {
		callArgs: "[*text, *text]",
		foldBody: "!strings.concat [*i, *acc, *i]",
	},
	"strings.join": {
		callArgs: "[*words, ',']",
		foldBody: "!strings.join [[*acc, *i], ',']",
	},
	"strings.format": {
		callArgs: "['%s.', *text]",
		foldBody: "!strings.format ['%s,%d', *acc, *i]",
	},
	"strings.quote": {
		callArgs: "*text",
		foldBody: "!strings.quote [!fmt (*acc)(*i)]",
	},
	"strings.to-number": {
		callArgs: "[!strings.repeat ['1', *n]]",
		foldBody: "!strings.concat [*acc, !strings.to-number '1']",
	},
	"strings.length": {
		callArgs: "*text",
		foldBody: "!strings.concat [*acc, !strings.length abc]",
	},
	"strings.slice": {
		callArgs: "[*text, *n]",
		foldBody: "!strings.concat [*acc, !strings.slice [*acc, -1]]",
	},
	"strings.contains": {
		callArgs: "[*text, z]",
		foldBody: "!strings.concat [*acc, !strings.contains [*acc, '0']]",
	},
	"strings.starts-with": {
		callArgs: "[*text, *text]",
		foldBody: "!strings.concat [*acc, !strings.starts-with [*acc, a]]",
	},
	"strings.ends-with": {
		callArgs: "[*text, *text]",
		foldBody: "!strings.concat [*acc, !strings.ends-with [*acc, a]]",
	},
	"strings.trim": {
		callArgs: "*text",
		foldBody: "!strings.trim [!strings.concat [*acc, *i]]",
	},
	"strings.trim-prefix": {
		callArgs: "[*text, *text]",
		foldBody: "!strings.trim-prefix [!strings.concat [*acc, *i], z]",
	},
	"strings.trim-suffix": {
		callArgs: "[*text, *text]",
		foldBody: "!strings.trim-suffix [!strings.concat [*acc, *i], z]",
	},
	"strings.toUpper": {
		callArgs: "*text",
		foldBody: "!strings.concat [*acc, !strings.toUpper a]",
	},
	"strings.toLower": {
		callArgs: "*text",
		foldBody: "!strings.concat [*acc, !strings.toLower A]",
	},
	"strings.replace": {
		callArgs: "[*text, w, vv]",
		foldBody: "!strings.concat [*acc, !strings.replace [a, a, *i]]",
	},
	"strings.split": {
		callArgs: "[*text, w]",
		foldBody: "!strings.join [!lists.cons [*acc, !strings.split [a-b, '-']], '']",
	},
	"strings.lines": {
		callArgs: "*text",
		foldBody: "!strings.join [!lists.cons [*acc, !strings.lines a], '']",
	},
	"strings.repeat": {
		callArgs: "[ab, *n]",
		foldBody: "!strings.concat [*acc, !strings.repeat [a, 2]]",
	},
	"strings.indent": {
		callArgs: "[*text, 2]",
		foldBody: "!strings.concat [*acc, !strings.indent [a, 2]]",
	},
	"strings.sha256": {
		callArgs: "*text",
		foldBody: "!strings.concat [*acc, !strings.sha256 a]",
	},
	"strings.md5": {
		callArgs: "*text",
		foldBody: "!strings.concat [*acc, !strings.md5 a]",
	},
}
