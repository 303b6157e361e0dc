package yisp_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"yisp"
)

func TestBuildEachReportsProgress(t *testing.T) {
	entry := &fstest.MapFile{Data: []byte("a: 1")}
	options := yisp.Options{FS: fstest.MapFS{"a/index.yaml": entry, "b/index.yaml": entry}}
	var calls [][2]int
	selection := yisp.Entries{
		Paths:    []string{"./..."},
		Progress: func(done, total int) { calls = append(calls, [2]int{done, total}) },
	}
	if _, err := yisp.BuildEach(t.Context(), options, selection, yisp.Layout{}); err != nil {
		t.Fatal(err)
	}
	if expected := [][2]int{{1, 2}, {2, 2}}; !slices.Equal(calls, expected) {
		t.Errorf("the progress is %v, not %v", calls, expected)
	}
}
