package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"yisp/internal/vfs"
	"yisp/loader"
)

func TestChangesAreDetectedByPolling(t *testing.T) {
	for name, open := range map[string]func() (*fsnotify.Watcher, error){
		"no watcher": func() (*fsnotify.Watcher, error) { return nil, syscall.EMFILE },
		"a watcher that accepts no directory": func() (*fsnotify.Watcher, error) {
			watcher, err := fsnotify.NewWatcher()
			if err != nil {
				return nil, err
			}
			return watcher, watcher.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "index.yaml")
			ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
			defer stop()
			seen := false
			runWithWatcher(ctx, func(vfs.FS) map[string]loader.InputKind {
				if _, err := os.Stat(path); err == nil {
					seen = true
					stop()
				} else {
					time.AfterFunc(100*time.Millisecond, func() { _ = os.WriteFile(path, nil, 0o666) })
				}
				return map[string]loader.InputKind{path: 0}
			}, open)
			if !seen {
				t.Error("the new file triggered no build")
			}
		})
	}
}

func TestARenameDuringTheFirstBuildIsDetected(t *testing.T) {
	path, saved := filepath.Join(t.TempDir(), "index.yaml"), filepath.Join(t.TempDir(), "saved.yaml")
	err := errors.Join(os.WriteFile(path, []byte("old"), 0o666), os.WriteFile(saved, []byte("new"), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer stop()
	var text []byte
	Run(ctx, func(disk vfs.FS) map[string]loader.InputKind {
		text, _ = disk.ReadFile(path, 100)
		if os.Rename(saved, path) != nil {
			stop() // It has been moved already.
		}
		return map[string]loader.InputKind{path: loader.InputFile}
	})
	if string(text) != "new" {
		t.Errorf("the last build read %q", text)
	}
}
