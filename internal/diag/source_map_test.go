package diag_test

import (
	"strings"
	"testing"

	"yisp/internal/diag"
)

func TestSourceMapLocatesOffsetsInLiterals(t *testing.T) {
	// In each case, ^ marks an offset in text and the expected result of SearchPos in source.
	for name, c := range map[string]struct {
		source, text         string
		isMapped, isComplete bool
	}{
		"quoted":            {`"a: ^b"`, "a: ^b", true, true},
		"end of the string": {`"a: b^"`, "a: b^", true, true},
		"block scalar":      {"|\n  a:\n\n    b: ^c\n", "a:\n\n  b: ^c\n", true, true},
		"tag":               {"!tag |\n  a\n  ^b\n", "a\n^b\n", true, true},
		"header comment":    {"| # a\n  ^a\n", "^a\n", true, true},
		"repeated line":     {"|\n  a\n  ^a\n", "a\n^a\n", true, true},
		"heredoc":           {"<<-EOT\n  a\n  b ^c\n  EOT\n", "a\nb ^c\n", true, true},
		"before an escape":  {`"a ^b\nc"`, "a ^b\nc", true, false},
		"after an escape":   {`^"a\nb"`, "a\n^b", false, false},
		"interpolated line": {"!fmt |\n  a\n  (*b) ^c\n", "a\nx ^c\n", false, false},
		"computed":          {"^*name\n", "a\n^b\n", false, false},
	} {
		const key = "key: "
		file := &diag.File{Text: key + strings.Replace(c.source, "^", "", 1)}
		if err := new(diag.FileSet).Add(file); err != nil {
			t.Fatal(err)
		}
		start, offset := file.Pos(len(key)), strings.Index(c.text, "^")
		m := diag.NewSourceMap(file, start, strings.Replace(c.text, "^", "", 1))
		expected := start + diag.Pos(strings.Index(c.source, "^"))
		if actual := m.SearchPos(offset); actual != expected {
			t.Errorf("%s: Search returns %d, expected %d", name, actual, expected)
		}
		if !c.isMapped {
			expected = start
		}
		if actual := m.Pos(offset); actual != expected || m.IsComplete() != c.isComplete {
			t.Errorf("%s: Pos returns %d, expected %d; IsComplete returns %v", name, actual, expected, m.IsComplete())
		}
	}
}

func TestSourceMapWithoutAFileReturnsTheStart(t *testing.T) {
	if m := diag.NewSourceMap(nil, 0, "a\nb"); m.SearchPos(2) != 0 || m.IsComplete() {
		t.Error("a line is mapped")
	}
}
