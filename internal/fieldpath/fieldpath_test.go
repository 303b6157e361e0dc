package fieldpath_test

import (
	"slices"
	"testing"

	"yisp/internal/fieldpath"
)

func TestSplitAndJoinAreInverses(t *testing.T) {
	for _, c := range []struct {
		path, separator string
		segments        []string
	}{
		{"", ".", []string{""}},
		{".a..b", ".", []string{"", "a", "", "b"}},
		{`a.b\.c\.d.e`, ".", []string{"a", "b.c.d", "e"}},
		{`a\\.b`, ".", []string{`a\.b`}},
		{`a\b.c\`, ".", []string{`a\b`, `c\`}},
		{`a\.`, ".", []string{"a."}},
		{"a\x00b", ".", []string{"a\x00b"}},
		{`labels/a\.io\/name`, "/", []string{"labels", `a\.io/name`}},
	} {
		if actual := fieldpath.Split(c.path, c.separator); !slices.Equal(actual, c.segments) {
			t.Errorf("Split(%q) = %q, expected %q", c.path, actual, c.segments)
		}
		if actual := fieldpath.Join(c.segments, c.separator); actual != c.path {
			t.Errorf("Join(%q) = %q, expected %q", c.segments, actual, c.path)
		}
	}
}
