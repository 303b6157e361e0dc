package secrets

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yisp/internal/diag"
	"yisp/internal/format/readers"
	"yisp/internal/provenance"
	"yisp/internal/testbed/gen"
)

// Redaction runs on text that has just failed to parse, so it must accept any input.
func TestAnyTextIsTokenizedInOrder(t *testing.T) {
	fragments := strings.Split("password|a|word|: |:|=| = |\n|\n  |- |[|]|{|}|, |\"|'|\"\"\"|\\|#| # |//|/*|*/|!|"+
		"!fmt |!yisp |&a |*a|(*a)|${|${a}|<<E\n|\nE\n|>|? |---\n|é|\u00a0|\t|://|@|1|true|x(|)|export ", "|")
	gen.Check(t, "500", func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(fragments, "|")), 0, 14).Draw(t, "fragments"), "")
		policy := &Policy{Readers: readers.NewStandardTable(), IsBuiltin: func(name string) bool {
			return name == "fmt"
		}}
		origins := provenance.NewOrigins()
		for _, name := range []string{"a.yaml", "a.json", "a.jsonc", "a.toml", "a.env", "a.tf"} {
			file := &diag.File{Name: name, Path: name, Text: text}
			if err := origins.Files.Add(file); err != nil {
				t.Fatal(err)
			}
			end := 0
			for _, token := range policy.getSource(origins, file.Pos(0)).tokens {
				if token.From > token.To || token.To <= end || token.To > len(text) {
					t.Fatalf("in %s, the token %v follows offset %d", name, token.Span, end)
				}
				end = token.To
			}
			for offset := range len(text) + 1 {
				report := policy.Report(origins, diag.Errorf(file.Pos(offset), "the string %q is wrong", text))
				if report.Problems[0].Position != origins.Files.Position(file.Pos(offset)) {
					t.Fatalf("in %s, the error at offset %d is reported as %v", name, offset, report)
				}
			}
		}
		if redacted := policy.RedactText(text); strings.Count(redacted, "\n") != strings.Count(text, "\n") {
			t.Fatalf("the redacted text %q has other lines", redacted)
		}
	})
}
