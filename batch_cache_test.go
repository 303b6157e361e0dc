package yisp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"yisp"
)

// generateLargeCRD returns a CRD that is large enough for the batch caches. It has literals that Kustomize normalizes,
// and it ends in a string whose trailing blank line is significant.
func generateLargeCRD(plural, lastField string) string {
	var text strings.Builder
	fmt.Fprintf(&text, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: K%[1]s, plural: %[1]s}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
`, plural)
	for i := range 300 {
		fmt.Fprintf(&text, "          f%d: {type: number, maximum: %d.0} # a remark\n", i, i)
	}
	return text.String() + "          last: " + lastField + "\n        description: |+\n          kept\n\n"
}

func generateLargeCRDOverlays() (files fstest.MapFS, entries []string) {
	texts := map[string]string{
		"base/kustomization.yaml": "resources: [valid.yaml, invalid.yaml]\n",
		"base/valid.yaml":         generateLargeCRD("valids", "{type: string}"),
		"base/invalid.yaml":       generateLargeCRD("invalids", "{description: untyped}"),
		"data.yaml":               generateLargeCRD("data", "{type: string}") + "# the end\n",
		"plain/index.yaml":        "!include ../data.yaml\n",
		"nested/index.yaml":       "a: &data !ref ../data.yaml\nb:\n  c: *data\n",
	}

	const patch = "patches:\n- target: {name: valids.example.com}\n  patch: '[{op: add, path: %s, value: %s}]'\n"
	for name, steps := range map[string]string{
		"same":     "",
		"labelled": "commonLabels: {a: b}\n",
		"shallow":  fmt.Sprintf(patch, "/spec/names/singular", "one"),
		"deep":     fmt.Sprintf(patch, "/spec/versions/0/schema/openAPIV3Schema/properties/f1/type", "wrong"),
	} {
		texts[name+"/kustomization.yaml"] = "resources: [../base]\n" + steps
	}
	files = fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files, []string{"base", "same", "labelled", "shallow", "deep", "plain", "nested"}
}

func TestSharedLargeValuesDoNotChangeTheOutput(t *testing.T) {
	files, entries := generateLargeCRDOverlays()
	o := yisp.Options{FS: files}
	for _, encoding := range []yisp.Encoding{{}, {SortKeys: true}, {SourceMap: true}} {
		out := t.TempDir()
		layout := yisp.Layout{Dir: out, File: "all.yaml", Encoding: encoding}
		built, err := yisp.BuildEach(t.Context(), o, yisp.Entries{Paths: entries}, layout)
		if err != nil || len(built.Entries) != len(entries) || len(built.Warnings) != 2 {
			t.Fatalf("the entries returned %+v and %v", built, err)
		}
		for _, entry := range built.Entries {
			alone, err := yisp.Build(t.Context(), o, entry.Path)
			if err != nil {
				t.Fatal(err)
			}
			expected, _ := alone.Bytes(t.Context(), encoding)
			if actual, err := os.ReadFile(filepath.Join(out, entry.Path, "all.yaml")); !slices.Equal(actual, expected) {
				t.Errorf("%s is written otherwise than alone, with %+v: %v", entry.Path, encoding, err)
			}
			// A result can be encoded again with other options.
			expected, _ = alone.Bytes(t.Context(), yisp.Encoding{})
			if actual, err := entry.Bytes(t.Context(), yisp.Encoding{}); !slices.Equal(actual, expected) {
				t.Errorf("%s keeps the encoding %+v: %v", entry.Path, encoding, err)
			}
			if actual, expected := fmt.Sprint(entry.Warnings()), fmt.Sprint(alone.Warnings()); actual != expected {
				t.Errorf("%s warns of\n%s\nand alone of\n%s", entry.Path, actual, expected)
			}
		}
	}
}

func TestSharedTextCountsTowardsTheLimitOfEachEntry(t *testing.T) {
	files, _ := generateLargeCRDOverlays()
	// Each input and each CRD's text is within the limit, and two of them are not.
	o := yisp.Options{FS: files, MaxSize: 30_000}
	_, err := yisp.BuildEach(t.Context(), o, yisp.Entries{Paths: []string{"base", "same"}}, yisp.Layout{})
	failure := fmt.Sprint(err)
	if !strings.Contains(failure, "the output") || !strings.Contains(failure, "base, same") {
		t.Errorf("the entries returned %v", err)
	}
}
