package output

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"yisp/internal/diag"
	"yisp/internal/format/emit"
)

// noSources is a project without entry points.
type noSources struct{}

func (noSources) Exists(string) bool             { return false }
func (noSources) IsDeleted(string) bool          { return false }
func (noSources) DisplayPath(path string) string { return path }

func newUpdate(d Destination, prefix string, count int) Update {
	owner := Owner{Subdirectory: ".", Base: d.Dir}
	u := Update{Dir: "out", Files: map[string]File{}, Owners: []Owner{owner}, IsExclusive: true, Sources: noSources{}}
	for i := range count {
		u.Files[fmt.Sprintf("%s-%d.yaml", prefix, i)] = File{Owner: owner, Content: emit.Output{[]byte("a: 1\n")}}
	}
	return u
}

func TestBuildsAtOnceLeaveTheFilesOfOne(t *testing.T) {
	const count = 50
	d := Destination{Dir: t.TempDir(), Warn: func(warning *diag.Error) error { return warning }}
	var wg sync.WaitGroup
	for _, prefix := range []string{"a", "b", "c", "d"} {
		wg.Go(func() {
			if err := d.WriteDirectory(t.Context(), newUpdate(d, prefix, count)); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if entries, _ := os.ReadDir(filepath.Join(d.Dir, "out")); len(entries) != count+1 {
		t.Errorf("the directory contains %d files, not %d and a list", len(entries), count)
	}
}

func TestManifestsWithoutAListGetAWarning(t *testing.T) {
	var warnings diag.List
	d := Destination{Dir: t.TempDir(), Warn: func(warning *diag.Error) error {
		warnings = append(warnings, warning)
		return nil
	}}
	if err := d.WriteDirectory(t.Context(), newUpdate(d, "pay/old", 1)); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(filepath.Join(d.Dir, "out", listFileName)); err != nil {
		t.Fatal(err)
	}
	if err := d.WriteDirectory(t.Context(), newUpdate(d, "new", 1)); err != nil {
		t.Fatal(err)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, "pay/old-0.yaml") {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestAForgedDigestRemovesNoSourceFile(t *testing.T) {
	d := Destination{Dir: t.TempDir(), Warn: func(warning *diag.Error) error { return warning }}
	content := []byte("all:\n")
	list := fmt.Sprintf("%s\n.\tMakefile\t..\t%s\n", headerVersion3, computeDigest("Makefile", emit.Output{content}))
	files := fstest.MapFS{"out/Makefile": {Data: content}, "out/" + listFileName: {Data: []byte(list)}}
	if err := os.CopyFS(d.Dir, files); err != nil {
		t.Fatal(err)
	}
	if err := d.WriteDirectory(t.Context(), newUpdate(d, "a", 1)); err == nil {
		t.Error("the forged list was accepted")
	}
	if _, err := os.Stat(filepath.Join(d.Dir, "out", "Makefile")); err != nil {
		t.Error(err)
	}
}
