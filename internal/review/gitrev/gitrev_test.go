//go:build unix

package gitrev

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"yisp/internal/diag"
	"yisp/internal/testbed"
	"yisp/internal/vfs"
	"yisp/loader"
)

// createRepository creates a work tree whose files contain "old" in the commit and "new" on disk, and runs script in
// it.
func createRepository(t *testing.T, script string) (top string) {
	t.Helper()
	testbed.RequirePrograms(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	parent := vfs.RealPath(vfs.Disk{}, t.TempDir())
	cmd := exec.Command("sh", "-ec", `
		commit() { git add . && git -c user.name=t -c user.email=t@example.com commit -qm one; }
		git init -q module && cd module && printf old > m && commit && cd ..
		printf outside > outside
		git init -q repo && cd repo && mkdir env
		printf old > env/a && printf old > gone
		ln -s env/a near && ln -s "$PWD/env" far && ln -s ../outside out
		git -c protocol.file.allow=always submodule -q add ../module sub
		commit
		printf new > env/a && printf new > sub/m && printf new > env/added && rm gone
	`+script)
	cmd.Dir = parent
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(parent, "repo")
}

func openHead(t *testing.T, dir string) *Revision {
	t.Helper()
	r, err := Open(t.Context(), dir, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func assertContent(t *testing.T, fsys vfs.FS, path, expected string) {
	t.Helper()
	if data, err := fsys.ReadFile(path, 100); string(data) != expected {
		t.Errorf("%s contains %q, expected %q: %v", path, data, expected, err)
	}
}

func TestWorkTreePathsResolveToRevision(t *testing.T) {
	top := createRepository(t, "")
	t.Setenv("GIT_DIR", filepath.Join(top, "../module/.git")) // as in a hook
	r := openHead(t, top+"/env/deleted")
	if _, err := r.ReadFile(top+"/gone", 2); !errors.Is(err, vfs.ErrTooLarge) {
		t.Errorf("reading a file over the limit returned %v", err)
	}
	copied, err := r.DiskPath(top)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"/env/a", "/gone", "/near", "/far/a", "/sub/m"} {
		assertContent(t, r, top+name, "old")
		assertContent(t, vfs.Disk{}, copied+name, "old")
	}
	assertContent(t, r, top+"/out", "outside")
	if _, err := r.Stat(top + "/env/added"); !vfs.IsMissing(err) {
		t.Errorf("Stat of a new file returned %v", err)
	}
	r.Close()
	if vfs.Exists(vfs.Disk{}, copied) {
		t.Error("the copy is still there")
	}
}

func TestOnlyIgnoredPathsAreReadFromDisk(t *testing.T) {
	top := createRepository(t, `mkdir local; printf mine > local/values; ln -s local/values link
		printf 'local\nlink\n' > .gitignore`)
	r := openHead(t, top)
	r.UseDiskIfIgnored(top + "/env/a")
	r.UseDiskIfIgnored(top + "/link")
	r.UseDiskIfIgnored(top + "/env/added")
	assertContent(t, r, top+"/env/a", "old")
	if vfs.Exists(r, top+"/env/added") {
		t.Error("an untracked file was read from the disk")
	}

	display := func(path string) string { return path }
	config := loader.Config{FS: r, Root: loader.FindRoot(r, top+"/env"), DisplayName: display, MaxSize: 100}
	store, err := loader.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if data, err := store.NewLoader(t.Context(), new(diag.FileSet)).ReadFile(top + "/link"); string(data) != "mine" {
		t.Errorf("the ignored file contains %q: %v", data, err)
	}
}

func TestARemovedSubmoduleIsStillRead(t *testing.T) {
	top := createRepository(t, `git rm -qf sub`)
	assertContent(t, openHead(t, top), top+"/sub/m", "old")
}

func TestASubmoduleWithoutItsObjectsFailsOnlyWhenReached(t *testing.T) {
	top := createRepository(t, `rm -rf sub; git init -q sub`)
	r := openHead(t, top)
	assertContent(t, r, top+"/env/a", "old")
	if err := r.Err(); err != nil {
		t.Errorf("the error before the submodule is reached is %v", err)
	}
	if _, err := r.ReadFile(top+"/sub/m", 100); err == nil || !strings.Contains(err.Error(), "lacks the object") {
		t.Errorf("the error is %v", err)
	}
	if r.Err() == nil {
		t.Error("the error was not recorded")
	}
}
