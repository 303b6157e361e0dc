package atomicfile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestRemoveStaleFilesKeepsFileOfLiveWriter(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	pending, err := Prepare(path, strings.NewReader("new"))
	if err != nil {
		t.Fatal(err)
	}
	RemoveStaleFiles(dir)
	if err := pending.Commit(); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(path); string(data) != "new" {
		t.Errorf("the file contains %q", data)
	}
}

func TestLockDirCanBeCancelled(t *testing.T) {
	dir := t.TempDir()
	unlock, err := LockDir(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if _, err := LockDir(ctx, dir); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second lock returns %v", err)
	}
}
