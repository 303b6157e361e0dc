package diag

import (
	"strings"
	"testing"
	"unicode/utf16"
)

func TestColumnsOfALongLineAreCountedInCharacters(t *testing.T) {
	const first = "é first\n"
	line := strings.Repeat("aé€😀", 300)
	f := &File{Text: first + line}
	var files FileSet
	if err := files.Add(f); err != nil {
		t.Fatal(err)
	}
	column, units := 0, 0
	for offset, c := range line + " " {
		if actual := f.CountUTF16Units(len(first), len(first)+offset); actual != units {
			t.Fatalf("offset %d is after %d units of UTF-16, not %d", offset, actual, units)
		}
		units += utf16.RuneLen(c)
		column++
		if actual := files.Position(f.Pos(len(first) + offset)); actual.Line != 2 || actual.Column != column {
			t.Fatalf("offset %d is at %v, not in column %d", offset, actual, column)
		}
	}
}
