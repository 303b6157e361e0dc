package loader

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"yisp/internal/diag"
	"yisp/internal/testbed"
	"yisp/internal/vfs"
)

func TestDirInRepositoryResolvesToItself(t *testing.T) {
	testbed.RequirePrograms(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	repository := t.TempDir()
	must(os.Mkdir(filepath.Join(repository, "base"), 0o777))
	must(os.WriteFile(filepath.Join(repository, "base", "main.mark"), []byte("text"), 0o666))
	for _, args := range [][]string{
		{"init"}, {"add", "."}, {"-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "one"},
	} {
		must(exec.Command("git", append([]string{"-C", repository}, args...)...).Run())
	}
	// A git hook runs with these set, and they must not redirect git away from the cache.
	t.Setenv("GIT_DIR", filepath.Join(t.TempDir(), "absent"))
	t.Setenv("GIT_OBJECT_DIRECTORY", filepath.Join(t.TempDir(), "absent", "objects"))

	patterns := FilePatterns{"*.mark"}
	remote := RemoteOptions{PinMode: PinNew, CacheDir: t.TempDir()}
	config := Config{FS: vfs.Disk{}, Root: t.TempDir(), SourcePatterns: patterns, MaxSize: 100, Remote: remote}
	store, err := Open(t.Context(), config)
	must(err)
	defer store.Close()
	l := store.NewLoader(t.Context(), new(diag.FileSet))
	address := "file://" + filepath.ToSlash(repository) + "//base"
	dir, err := l.Locate(l.Root, address, true)
	must(err)
	if !l.IsDir(dir) || !l.HasMatchingFile(dir, patterns) || !l.ExistsUntracked(dir, "../base") ||
		l.DisplayName(dir) != address {
		t.Fatalf("%s is not the directory", l.DisplayName(dir))
	}

	name, err := l.Locate(dir, "main.mark", false)
	must(err)
	file, err := l.ReadSource(name)
	must(err)
	copied, err := l.CopyTree(file.Dir, ".")
	must(err)
	data, err := os.ReadFile(filepath.Join(copied, "main.mark"))
	must(err)
	if string(data) != "text" || file.Name != address+"/main.mark" {
		t.Errorf("%s contains %q", file.Name, data)
	}
	if inputs := l.Inputs(); len(inputs) != 1 || inputs[store.lockPath()] != InputMissing {
		t.Errorf("the build depends on %v", inputs)
	}
}
