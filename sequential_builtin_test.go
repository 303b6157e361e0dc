package yisp_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"yisp"
	"yisp/internal/testbed"
	"yisp/value"
)

func TestACustomBuiltinNeverRunsTwiceAtOnce(t *testing.T) {
	const entries = 4
	dir := newRepositoryWithEntries(t, entries, "a: !probe []")
	var running, calls, overlaps atomic.Int32
	probe := yisp.Builtin{Name: "probe", Run: func(yisp.Call) (value.Value, error) {
		calls.Add(1)
		if running.Add(1) > 1 {
			overlaps.Add(1)
		}
		defer running.Add(-1)
		time.Sleep(20 * time.Millisecond) // This lets any other goroutine overlap with the call.
		return value.NewBool(true), nil
	}}
	o := yisp.Options{Dir: dir, Builtins: []yisp.Builtin{probe}}
	selection := yisp.Entries{Paths: []string{"./..."}}
	check := func(command string, minCallCount int32, err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		if n := calls.Swap(0); n < minCallCount {
			t.Errorf("%s called the builtin %d times, and not %d", command, n, minCallCount)
		}
		if n := overlaps.Swap(0); n > 0 {
			t.Errorf("in %s, %d calls began while another ran", command, n)
		}
	}

	_, err := yisp.BuildEach(t.Context(), o, selection, yisp.Layout{})
	check("BuildEach", entries, err)
	writeEntries(t, dir, entries, "b: !probe []")
	_, err = yisp.DiffEach(t.Context(), o, "HEAD", selection)
	check("DiffEach", 2*entries, err)
}

// newRepositoryWithEntries returns a git repository with n committed entries that contain text.
func newRepositoryWithEntries(t *testing.T, n int, text string) string {
	t.Helper()
	testbed.RequirePrograms(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	writeEntries(t, dir, n, text)
	commit := []string{"-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "start"}
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, commit} {
		git := exec.CommandContext(t.Context(), "git", args...)
		git.Dir = dir
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", args, err, out)
		}
	}
	return dir
}

func writeEntries(t *testing.T, dir string, n int, text string) {
	t.Helper()
	for i := range n {
		dir := filepath.Join(dir, fmt.Sprint("entry", i))
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "index.yaml"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
