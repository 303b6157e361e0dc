package loader

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"yisp/internal/diag"
	"yisp/internal/vfs"
)

// newTestFS returns files that each contain their own name. "a -> b" creates a symlink.
func newTestFS(names ...string) vfs.FS {
	files := fstest.MapFS{}
	for _, name := range names {
		if link, target, isSymlink := strings.Cut(name, " -> "); isSymlink {
			files[link] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else {
			files[name] = &fstest.MapFile{Data: []byte(name)}
		}
	}
	return vfs.Mount(files)
}

func openTestStore(t *testing.T, fsys vfs.FS) *Store {
	t.Helper()
	config := Config{
		FS: fsys, Root: vfs.MountPoint, SourcePatterns: FilePatterns{"*.tf"}, DisplayName: filepath.ToSlash,
		MaxSize: 100,
	}
	store, err := Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(store.Close)
	return store
}

func newTestLoader(t *testing.T, fsys vfs.FS) *Loader {
	t.Helper()
	return openTestStore(t, fsys).NewLoader(t.Context(), new(diag.FileSet))
}

// readOrError returns the content at path, or else the error message.
func readOrError(l *Loader, path string) string {
	name, err := l.Locate(l.Root, path, true)
	if err != nil {
		return err.Error()
	}
	data, err := l.ReadFile(name)
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func checkContents(t *testing.T, l *Loader, expectedByPath map[string]string) {
	t.Helper()
	for path, expected := range expectedByPath {
		if actual := readOrError(l, path); !strings.Contains(actual, expected) {
			t.Errorf("%s: actual %q, expected %q", path, actual, expected)
		}
	}
}

func TestDirResolvesToIndexFileOrItself(t *testing.T) {
	l := newTestLoader(t, newTestFS("a/index.yml", "a/main.tf", "b/main.tf", "c/index.yaml", "c/index.yml",
		"d/.main.tf"))
	checkContents(t, l, map[string]string{
		"a": "a/index.yml",
		"c": "more than one index file",
		"d": "has no index.yisp, index.yaml or index.yml",
	})
	if name, err := l.Locate(l.Root, "b", true); err != nil || !l.IsDir(name) {
		t.Errorf("b resolves to %q: %v", name, err)
	}
}

func TestSymlinksInMountedFileSystem(t *testing.T) {
	files := newTestFS("a/x", ".git/config", "in -> a/x", "git -> .git/config", "up -> ../a/x", "abs -> /a/x")
	checkContents(t, newTestLoader(t, files), map[string]string{
		"in":  "a/x",
		"git": "credentials",
		"up":  "outside the root",
		"abs": "outside the root",
	})
}

func TestOverlayFilesAreReadLikeSavedFiles(t *testing.T) {
	texts := map[string]string{filepath.FromSlash("/a/x"): "changed", filepath.FromSlash("/b/index.yaml"): "fresh"}
	l := newTestLoader(t, vfs.Overlay(newTestFS("a/x", "link -> a/x"), texts))
	checkContents(t, l, map[string]string{"a/x": "changed", "link": "changed", "b": "fresh"})
	if matches, err := l.Glob(l.Root, "*/*"); len(matches) != 2 {
		t.Errorf("the glob finds %v: %v", matches, err)
	}
}

func TestEachLoaderOfAStoreHasItsOwnInputs(t *testing.T) {
	store := openTestStore(t, newTestFS("lib/0", "lib/1"))
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			l := store.NewLoader(t.Context(), new(diag.FileSet))
			path := fmt.Sprint("lib/", i%2)
			checkContents(t, l, map[string]string{path: path})
			inputs := l.Inputs()
			if _, has := inputs[filepath.Join(l.Root, path)]; !has || len(inputs) != 1 {
				t.Errorf("reading %s depends on %v", path, inputs)
			}
		})
	}
	wg.Wait()
}

func TestCopyTreeOmitsGitDir(t *testing.T) {
	l := newTestLoader(t, newTestFS(
		"shared", "chart/Chart.yaml", "chart/.git/config", "chart/sub/.git",
		"chart/token -> .git/config", "chart/sub/shared -> ../../shared", "chart/sub/circle -> ..",
	))
	copyPath, err := l.CopyTree(l.Root, "chart")
	if err != nil {
		t.Fatal(err)
	}
	for name, expected := range map[string]string{
		"sub/circle/Chart.yaml": "chart/Chart.yaml",
		"sub/shared":            "shared",
		".git/config":           "",
		"sub/.git":              "",
		"token":                 "",
	} {
		if data, _ := os.ReadFile(filepath.Join(copyPath, name)); string(data) != expected {
			t.Errorf("the copy's %s contains %q", name, data)
		}
	}
	l.store.Close()
	if vfs.Exists(vfs.Disk{}, copyPath) {
		t.Error("the copy is still there")
	}
}
