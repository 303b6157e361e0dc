package secrets_test

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"yisp"
)

var (
	seed          = flag.Uint64("marker.seed", 1, "the seed of the mutations")
	mutationCount = flag.Int("marker.mutations", 12, "the number of mutations of each fixture")
)

// marker is the secret in each fixture. A message may truncate or escape it, so the tests look for its prefix.
const (
	markerPrefix = "zq7xw"
	marker       = markerPrefix + "-made-up-4k"
	publicValue  = "Opaque"
)

// containsMarker reports whether text has the marker, in either case, or in base64 at any offset.
func containsMarker(text string) bool {
	for offset := range 3 {
		if strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(marker[offset:offset+6]))) {
			return true
		}
	}
	return strings.Contains(strings.ToLower(text), markerPrefix)
}

func listFixtures() []fixture {
	return slices.Concat(listProgramFixtures(), listStringFixtures(), listKustomizeFixtures(), listDataFixtures())
}

// listInvalidValues returns values that cause an error.
func listInvalidValues() []string {
	return []string{"!int [a]", "*nope", "!nope 1", "!error no", "[", "{", "\"", "a: b", "}", "@", "!div [1, 0]", "1.5"}
}

// listDerivations returns expressions that compute a value from the secret USE.
func listDerivations() []string {
	return []string{
		"USE", "!base64.encode USE", "!fmt x-(USE)-y", "!json.marshal {a: USE}", "!strings.toUpper USE",
		"!strings.join [[a, USE], _]", "!strings.replace [USE, made, _]", "!strings.repeat [USE, 9]",
		"!default [USE, a]", "!chain [USE, !strings.replace [up, _], !base64.encode]",
		"!let [{it: USE}, !base64.encode [!fmt a(*it)]]",
	}
}

// listMisuses returns expressions that fail on, or print, the value FORM.
func listMisuses() []string {
	return []string{
		"!int [FORM]", "!add [1, FORM]", "!lt [FORM, 1]", "!maps.merge [{}, FORM]", "!for [{a: FORM}, 1]",
		"!types.assert [!schema {type: string, maxLength: 2}, FORM]", "!types.assert [!schema {enum: [a]}, FORM]",
		"!error [FORM]", "!maps.from-entries [[[1, 2, FORM]]]", "!maps.get [{}, FORM]", "!files.read [FORM]",
		"!trace [FORM]", "!trace {a: [FORM]}", "!lists.map [[FORM], !lambda [[x], !int *x]]", "[FORM]",
	}
}

func pickItem[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

// addTypo makes a typo on the last line of text that has the secret, in a way that leaves its keys readable.
func addTypo(r *rand.Rand, text string) string {
	offset := strings.LastIndex(text, "SECRET")
	if offset < 0 {
		return text
	}
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	end := offset + strings.IndexByte(text[offset:], '\n') + 1
	switch r.IntN(7) {
	case 0:
		return text[:end] + text[start:end] + text[end:]
	case 1:
		return text[:start] + pickItem(r, []string{"\t", " ", "    "}) + text[start:]
	case 2:
		return text[:offset] + pickItem(r, strings.Split("* ! & @ % \" ' [ { ` | >", " ")) + text[offset:]
	case 3:
		offset += len("SECRET")
		return text[:offset] + pickItem(r, []string{":x", "\"", "'", "\\q", "\x01", " x", "${"}) + text[offset:]
	case 4:
		if strings.HasSuffix(text[:offset], ": ") { // Elsewhere, this would make a valid key of it.
			return text[:offset] + "SECRET: x" + text[offset+len("SECRET"):]
		}
	case 5:
		return strings.NewReplacer("/stringData/", "/strngData/", "  - word", "- word").Replace(text)
	}
	return text[:end-1] + pickItem(r, []string{"]", "}", ": x", ", ["}) + text[end-1:]
}

// mutate returns the fixture with one error.
func (f fixture) mutate(r *rand.Rand) fixture {
	f.files = maps.Clone(f.files)
	kind := r.IntN(3)
	if kind == 2 && f.reference != "" {
		derived := strings.ReplaceAll(pickItem(r, listDerivations()), "USE", f.reference)
		f.files[f.entryPoint] += "---\nb: " + strings.ReplaceAll(pickItem(r, listMisuses()), "FORM", derived) + "\n"
		return f
	}
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		if kind == 0 {
			f.files[name] = strings.ReplaceAll(f.files[name], "FAULT", pickItem(r, listInvalidValues()))
		} else {
			f.files[name] = addTypo(r, f.files[name])
		}
	}
	return f
}

func (f fixture) String() string { return fmt.Sprintf("%q %s", f.files, f.setting) }

// newOptions puts the fixture in the directory new. Its secret differs in old, and its public value in other.
func (f fixture) newOptions(log *strings.Builder) yisp.Options {
	files := fstest.MapFS{"new/app.expected.yaml": {Data: []byte("a: 1\n")}, "empty.yaml": {Data: []byte("a: 1\n")}}
	for name, text := range f.files {
		for dir, filler := range map[string]*strings.Replacer{
			"new/":   strings.NewReplacer("SECRET", marker, "FAULT", publicValue),
			"old/":   strings.NewReplacer("SECRET", marker+"2", "FAULT", publicValue),
			"other/": strings.NewReplacer("SECRET", marker, "FAULT", "Other"),
		} {
			files[dir+name] = &fstest.MapFile{Data: []byte(filler.Replace(text))}
		}
	}
	o := yisp.Options{FS: files, Log: log, OnWarning: func(p yisp.Problem) {
		log.WriteString((&yisp.Error{Problems: []yisp.Problem{p}}).Error())
	}}
	if f.files["values.yaml"] != "" {
		o.Values = append(o.Values, yisp.ValuesFile("new/values.yaml"))
	}
	if f.setting != "" {
		o.Values = append(o.Values, yisp.Set(strings.ReplaceAll(f.setting, "SECRET", marker)))
	}
	return o
}

// runCommands runs every command in every format, and returns the output by command.
func (f fixture) runCommands(t *testing.T, showSecrets bool) map[string]string {
	ctx, entry := t.Context(), "new/"+f.entryPoint
	var log strings.Builder
	o := f.newOptions(&log)
	o.ShowSecrets = showSecrets
	outputs := map[string]string{}

	result, err := yisp.Build(ctx, o, entry)
	if err == nil {
		_, err = result.Bytes(ctx, yisp.Encoding{Format: yisp.JSON}) // This validates Terraform configuration.
	}
	outputs["build"] = fmt.Sprint(err)
	problems, err := yisp.Check(ctx, o, "new")
	outputs["check"] = fmt.Sprint(&yisp.Error{Problems: problems}, marshalJSON(t, problems), err)
	explanation, err := yisp.Explain(ctx, o, entry, "*")
	outputs["explain"] = fmt.Sprint(explanation.Text(false), marshalJSON(t, explanation), err)
	page, err := yisp.ExplainHTML(ctx, o, entry)
	outputs["explain -o html"] = fmt.Sprint(string(page), err)
	for command, paths := range map[string][2]string{
		"diff of an addition": {"empty.yaml", entry},
		"diff of a removal":   {entry, "empty.yaml"},
		"diff beside it":      {"other/" + f.entryPoint, entry},
		"diff of a change":    {"old/" + f.entryPoint, entry},
	} {
		differences, err := yisp.Diff(ctx, o, paths[0], paths[1])
		outputs[command] = fmt.Sprint(formatDifferences(t, differences), err)
	}
	results, err := yisp.Test(ctx, o, false, "new")
	outputs["test"] = fmt.Sprint(err)
	for _, testResult := range results {
		outputs["test"] += fmt.Sprint(formatDifferences(t, testResult.Diff), testResult.Err)
	}
	o.ShowTrace = true
	_, err = yisp.Build(ctx, o, entry)
	outputs["traces and warnings"] = fmt.Sprint(log.String(), err)
	return outputs
}

func marshalJSON[T any](t *testing.T, result T) string {
	text, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func formatDifferences(t *testing.T, d *yisp.Differences) string {
	if d == nil {
		return ""
	}
	page, err := d.HTML("a change")
	if err != nil {
		t.Fatal(err)
	}
	patch, err := d.MergePatch(t.Context())
	return fmt.Sprint(d.Text(false), d.Markdown(), marshalJSON(t, d.Changes), string(page), string(patch), err)
}

// findMarkerLine returns the part of a line of text that has the marker, or "".
func findMarkerLine(text string) string {
	for line := range strings.Lines(text) {
		if containsMarker(line) {
			start := max(0, strings.Index(line, markerPrefix)-100)
			return line[start:min(len(line), start+200)]
		}
	}
	return ""
}

// expectNoMarker runs every command, reports the first whose output contains the marker, and returns the outputs.
func (f fixture) expectNoMarker(t *testing.T) map[string]string {
	outputs := f.runCommands(t, false)
	for _, command := range slices.Sorted(maps.Keys(outputs)) {
		if line := findMarkerLine(outputs[command]); line != "" {
			t.Errorf("%s shows the secret of %s\n%s", command, f, line)
			break
		}
	}
	return outputs
}

func TestNoCommandShowsASecret(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 0))
	for _, valid := range listFixtures() {
		fixtures := []fixture{valid}
		for range *mutationCount {
			fixtures = append(fixtures, valid.mutate(r))
		}
		for _, f := range fixtures {
			f.expectNoMarker(t)
		}
	}
}

// A fixture that failed to build, or that lost the marker, would pass the other test and prove nothing.
func TestSecretsAreShownOnRequest(t *testing.T) {
	for _, f := range listFixtures() {
		outputs := f.runCommands(t, true)
		for _, command := range []string{"explain", "explain -o html", "diff of an addition", "diff of a removal"} {
			if !containsMarker(outputs[command]) {
				t.Errorf("%s --show-secrets lacks the secret of %s\n%.300s", command, f, outputs[command])
			}
		}
	}
}

func TestPublicValueNextToSecretIsShown(t *testing.T) {
	for _, f := range listFixtures() {
		redacted, unredacted := f.runCommands(t, false)["explain"], f.runCommands(t, true)["explain"]
		if strings.Contains(unredacted, publicValue) && !strings.Contains(redacted, publicValue) {
			t.Errorf("explain redacts the harmless value of %s\n%s", f, redacted)
		}
	}
}

func TestEachDerivationContainsTheMarker(t *testing.T) {
	for _, derivation := range listDerivations() {
		f := newProgram("!let {token: SECRET}\n---\na: " + strings.ReplaceAll(derivation, "USE", "*token") + "\n")
		if outputs := f.runCommands(t, true); outputs["build"] != "<nil>" || !containsMarker(outputs["explain"]) {
			t.Errorf("%s returns %s and %s", derivation, outputs["build"], outputs["explain"])
		}
	}
}

func TestAnErrorRedactsASecretThatLacksItsContext(t *testing.T) {
	for _, f := range []fixture{
		newFile("a.tf", "variable \"db_password\"\n  default = \"SECRET\" }\n"),
		newFile("a.tf", "variable \"db_password\" {}\n  default = \"SECRET\" x\n}\n"),
		newFile("a.tf", "variable \"db_password\" { default \"SECRET\" }\n"),
		newFile("a.tf", "variable \"db_password { default = \"SECRET\" }\n"),
		newFile("a.tfvars", "connection = \"SECRET\" x\n"),
		newProgram("password: *values.word\n", "values.yaml", "word: !SECRET\n"),
		newProgram("password: !ZQ7XWone\n"),
		newProgram("password: !a@SECRET$b\n"),
		newFile("a.tfvars", "db_password = SECRET\n"),
		newFile("a.tfvars", "name = a.SECRET\n"),
		newFile("a.tfvars", "a = \"x%{SECRET}\"\n"),
		newFile("a.tf", "locals {\n  a = 1\n  a = { password = SECRET }\n}\n"),
		newProgram("a: *values.seed\n", "values.yaml", "db_password: !zq7xw.Pass123\n"),
		newFile("a.tf", "variable \"db_password\" {\n  default = a.SECRET\n}\n"),
		newProgram("a: *values.seed\n", "values.yaml", "seed: *Ab3.SECRET\n"),
		newProgram(secretHeader + "stringData:\n  a: !zq7xw.pass\n"),
		newProgram(secretHeader + "stringData:\n  a: *a.SECRET\n"),
		newProgram(secretHeader + "stringData:\n  a: !value.SECRET\n"),
		newProgram(secretHeader + "data:\n  a: !base64.encode [*SECRET]\n"),
		newFixture(".", "kustomization.yaml", "secretGenerator:\n- name: a\n  files:\n  - word=SECRET\n"),
		newFixture(".", "kustomization.yaml", "secretGenerator:\n- name: a\nresources:\n- word=SECRET\n"),
	} {
		if outputs := f.expectNoMarker(t); !strings.Contains(outputs["build"], "-->") {
			t.Errorf("%s fails with %s", f, outputs["build"])
		}
	}
}

func TestFailedTestRedactsOperandComparedWithSecret(t *testing.T) {
	for _, comparison := range []string{"!eq [*password, SECRET]", "!yisp [==, SECRET, [strings.trim, *password]]"} {
		f := newProgram("!let {password: a}\n---\n" + comparison + "\n")
		f.files["b.test.yaml"] = f.files[programName] // This test has no expected file.
		if outputs := f.expectNoMarker(t); !strings.Contains(outputs["test"], "evaluates to false") {
			t.Errorf("%s fails with %s", f, outputs["test"])
		}
	}
}

// A PIN, a short word and a name are shown in errors and traces, unless they become secrets.
func TestAShortInputIsRedactedIfItBecomesASecret(t *testing.T) {
	const values, use = "values.yaml", "stringData: {a: *w}\n"
	for _, f := range []fixture{
		newProgram("!let {w: SECRET, b: FAULT}\n---\n" + secretHeader + use),
		newProgram("!let {name: SECRET, b: FAULT}\n---\n" + secretHeader +
			"data: {a: !base64.encode [!fmt (*name)]}\n"),
		newProgram("!let {db: {type: SECRET}, w: *db.type, b: FAULT}\n---\n" + secretHeader + use),
		newProgram("&f !lambda [[w], {password: *w}]\n---\n[!f [SECRET], FAULT]\n"),
		newProgram("!let {w: SECRET, b: FAULT}\n---\nurl: !fmt postgres://shop:(*w)@db\n"),
		newProgram("[!trace [!fmt (*values.w)], {password: *values.w}, !maps.get [{}, !fmt (*values.w)]]\n",
			values, "w: SECRET\n"),
		newProgram(secretHeader+"stringData: {a: *values.w}\n", values, "{w: SECRET, b: FAULT}\n"),
		newProgram("a: !error [!fmt (*values.w)]\n---\n"+secretHeader+"stringData: *values\n", values, "w: SECRET\n"),
	} {
		for _, secret := range []string{"48213", "qzxwv"} {
			for _, fault := range []string{"!trace [1]", "!div [1, 0]", "*nope"} {
				short := f
				short.files = maps.Clone(f.files)
				for name, text := range f.files {
					short.files[name] = strings.NewReplacer("SECRET", secret, "FAULT", fault).Replace(text)
				}
				for command, text := range short.runCommands(t, false) {
					if strings.Contains(text, secret) {
						t.Errorf("%s shows the secret of %s\n%.600s", command, short, text)
					}
				}
			}
		}
	}
}

func TestADiffRedactsAValueThatMovesIntoASecret(t *testing.T) {
	for _, secret := range []string{marker, "qzxwv"} {
		o := yisp.Options{FS: fstest.MapFS{
			"a.yaml": {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, " +
				"data: {w: " + secret + "}}")},
			"b.yaml": {Data: []byte("!k8s.secret {name: a, data: {w: " + secret + "}}")},
		}}
		for _, paths := range [][2]string{{"a.yaml", "b.yaml"}, {"b.yaml", "a.yaml"}} {
			differences, err := yisp.Diff(t.Context(), o, paths[0], paths[1])
			if text := formatDifferences(t, differences); err != nil || strings.Contains(text, secret) {
				t.Errorf("the diff of %s returns %v and %.600s", paths, err, text)
			}
		}
	}
}

func TestAnErrorQuotesAnOrdinaryLine(t *testing.T) {
	const secret = "\n---\n" + secretHeader + "stringData: {a: *values.word}\n"
	for _, line := range []string{
		"!let {name: shop, port: 8080, tier: prod, host: *host_name}",
		"a: !lib.makeService {name: shop}",
		"[https://github.com/a/webhooks/releases/v1.yaml, 94940e5]",
		"[https://example.com/hooks/v1/app.yaml, 'example.com:5000/a', 'oci://example.com:5000/a@sha256:0a', 94940e5]",
		"94940e5",
	} {
		f := newProgram(line+secret, "values.yaml", "word: SECRET\n")
		failure := f.runCommands(t, false)["build"]
		if !strings.Contains(failure, "1 | ") || strings.Contains(failure, "(hidden)") {
			t.Errorf("%s fails with %s", f, failure)
		}
	}
}
