package atomicfile

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// newDirLock locks a file in dir, as Windows cannot lock the directory itself. Removing the file afterwards is safe,
// because that fails while another process has it open.
func newDirLock(dir string) (lock *flock.Flock, unlock func()) {
	lock = flock.New(filepath.Join(dir, ".yisp-lock"))
	return lock, func() {
		lock.Close()
		os.Remove(lock.Path())
	}
}

// lockTempFile has nothing to do, because Windows does not remove a file that its writer has open.
func lockTempFile(string) (release func(), ok bool) { return func() {}, true }

func removeIfUnlocked(path string) { os.Remove(path) }
