package syntax

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"yisp/internal/diag"
	"yisp/internal/testbed/gen"
)

// dumpNode writes the fields of n that evaluation uses.
func dumpNode(b *strings.Builder, n *yaml.Node) (hasAlias bool) {
	tag := n.Tag
	if n.Style&yaml.TaggedStyle == 0 {
		tag = ""
	}
	fmt.Fprintf(b, "(%d %d %q %q %q", n.Kind, n.Style, tag, n.Anchor, n.Value)
	for _, child := range n.Content {
		hasAlias = dumpNode(b, child) || hasAlias
	}
	b.WriteString(")")
	return hasAlias || n.Kind == yaml.AliasNode
}

// On input with no references, masking and splitting change nothing that yaml.v3 reads.
func FuzzMask(f *testing.F) {
	for _, seed := range []string{
		"a: b *c? d # *e?\nf: \"*g \\uE000\"\nh: |\n  *i\n  \ue001\n",
		"- [a *b, {c: d:*e}]\n---\n# f\n- 'x\n  *y'\n",
		"a: *b.c?\n? *d\n: !t &e é\n",
		"a: 1\n# f\n---\n# h\nb: |+\n  x\n\n# c\n--- >\n y\n...\n---\n",
		"%YAML 1.2\n---\n{a: 1\n", "\ufeffa:\r\n\t- b",
		`["\\/", '\/', a\/] # \/`, "a: [${x}, {b: c?}]\n", "- [a]b\n- {c: d: e}",
		"a: b !c, d !e] # f !g}\nh: ['i !j, k', \"l !m?]\", n !o]\n",
	} {
		f.Add(seed)
	}
	// Our own validation errors, a star inside a tag or a directive, which no tool writes, and a tag before a comma or
	// a bracket, which yaml.v3 reads as part of the tag.
	knownDifferences := regexp.MustCompile("[" + unicodeSpaces + "]|<<<<<<< |[!%&]\\S*[\\[{,:?]\\*|%TAG|%YAML|\\?\\S|" +
		`(?:^|[\[{,:?-]\s*|\n\s*)(?:&\S+\s+)?!\S*[,\]}]`)
	f.Fuzz(func(t *testing.T, input string) {
		var files diag.FileSet
		file := &diag.File{Text: Decode([]byte(input))}
		if err := files.Add(file); err != nil {
			t.Fatal(err)
		}
		var actual, expected strings.Builder
		var failure error
		hasReferences := false
		for doc, err := range ParseDocuments(context.Background(), file) {
			if err != nil {
				failure = err
				_ = diag.NewReport(&files, err, nil).Error() // it must not panic
				break
			}
			hasReferences = dumpNode(&actual, doc) || hasReferences
		}
		docs, _, err := decodeAll(context.Background(), file.Text)
		for _, doc := range docs {
			hasReferences = dumpNode(&expected, doc) || hasReferences
		}
		switch {
		case hasReferences || knownDifferences.MatchString(file.Text) || ValidateText(file) != nil:
		case err != nil && failure == nil && !strings.ContainsAny(file.Text, `*\`):
			t.Fatalf("yaml.v3 returns %v, but ParseDocuments succeeds", err)
		case err == nil && (failure != nil || actual.String() != expected.String()):
			t.Fatalf("actual %s (%v)\nexpected %s", &actual, failure, &expected)
		}
	})
}

func TestLongStreamKeepsOrderAndPositions(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, "---\né: *doc%d\n", i)
	}
	var files diag.FileSet
	file := &diag.File{Text: text.String()}
	if err := files.Add(file); err != nil {
		t.Fatal(err)
	}
	n := 0
	for doc, err := range ParseDocuments(t.Context(), file) {
		if err != nil {
			t.Fatal(err)
		}
		ref := doc.Content[0].Content[1]
		if position := files.Position(Pos(ref)); ref.Value != fmt.Sprint("doc", n) || position.Line != 2*n+2 ||
			position.Column != 4 {
			t.Fatalf("document %d contains *%s at %s", n, ref.Value, position)
		}
		n++
	}
	if n != 5000 {
		t.Errorf("there are %d documents", n)
	}
}

// Any JSON encoder's escapes decode to the same string when parsed as YAML.
func TestJSONEscapesInDoubleQuotes(t *testing.T) {
	parts := []string{`\/`, `\\`, `/`, `\ud83d\ude00`, `\uD834\uDD1E`, `ud83d`, `\u00e9`, `\ue002`, `\"`, ` *a?`, `é`}
	gen.Check(t, "500", func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 6).Draw(t, "parts"), "")
		var expected string
		if err := json.Unmarshal([]byte(`"`+text+`"`), &expected); err != nil {
			t.Fatal(err)
		}
		var files diag.FileSet
		file := &diag.File{Text: fmt.Sprintf("- [\"%s\", '%[1]s', end]\n- | # %[1]s.\n  .%[1]s\n", text)}
		if err := files.Add(file); err != nil {
			t.Fatal(err)
		}
		for doc, err := range ParseDocuments(context.Background(), file) {
			if err != nil {
				t.Fatal(err)
			}
			flow, block := doc.Content[0].Content[0].Content, doc.Content[0].Content[1]
			actual := []string{flow[0].Value, flow[1].Value, block.Value, block.LineComment}
			if !slices.Equal(actual, []string{expected, text, "." + text + "\n", "# " + text + "."}) {
				t.Fatalf("%s parses as %q", file.Text, actual)
			}
			if offset := file.Offset(Pos(flow[2])); offset != strings.Index(file.Text, "end") {
				t.Fatalf("the last item of %s is at %d", file.Text, offset)
			}
		}
	})
}
