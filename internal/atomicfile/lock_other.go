//go:build !windows

package atomicfile

import (
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// newFileLock returns a lock on an existing file or directory.
func newFileLock(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDONLY)) }

// newDirLock locks the directory itself, which leaves no file behind.
func newDirLock(dir string) (lock *flock.Flock, unlock func()) {
	lock = newFileLock(dir)
	return lock, func() { lock.Close() }
}

// lockTempFile locks a new temporary file, and reports whether it did so before RemoveStaleFiles could remove it.
func lockTempFile(path string) (release func(), ok bool) {
	lock := newFileLock(path)
	release = func() { lock.Close() }
	locked, err := lock.TryLock()
	if err != nil {
		// If the file exists but cannot be locked, RemoveStaleFiles cannot lock it either, and keeps it.
		return release, !errors.Is(err, fs.ErrNotExist)
	}
	if _, err := os.Lstat(path); !locked || errors.Is(err, fs.ErrNotExist) {
		release()
		return nil, false
	}
	return release, true
}

func removeIfUnlocked(path string) {
	lock := newFileLock(path)
	defer lock.Close()
	if locked, _ := lock.TryLock(); locked {
		os.Remove(path)
	}
}
