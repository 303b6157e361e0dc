package watch

import (
	"io/fs"
	"sync"

	"yisp/internal/vfs"
)

// recordingFS is the disk for one build. It records the state of each path before the build first reads it, since a
// file that is renamed over an input during the build keeps its old modification time.
type recordingFS struct {
	vfs.Disk

	mu       sync.Mutex
	recorded snapshot
}

func newRecordingFS() *recordingFS { return &recordingFS{recorded: snapshot{}} }

func (w *recordingFS) recordState(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, isRecorded := w.recorded[path]; !isRecorded {
		w.recorded[path] = readPathState(path)
	}
}

func (w *recordingFS) Lstat(path string) (fs.FileInfo, error) {
	// An ancestor directory matters only if it is listed, and it may be large.
	if !vfs.IsDir(w.Disk, path) {
		w.recordState(path)
	}
	return w.Disk.Lstat(path)
}

func (w *recordingFS) ReadDir(path string) ([]fs.DirEntry, error) {
	w.recordState(path)
	return w.Disk.ReadDir(path)
}

func (w *recordingFS) ReadFile(path string, maxSize int64) ([]byte, error) {
	w.recordState(path)
	return w.Disk.ReadFile(path, maxSize)
}

// hasChangedSinceRead reports whether any path in current differs from its state when the finished build read it.
func (w *recordingFS) hasChangedSinceRead(current snapshot) bool {
	for path, currentState := range current {
		if seen, isRecorded := w.recorded[path]; isRecorded && !seen.equal(currentState) {
			return true
		}
	}
	return false
}
