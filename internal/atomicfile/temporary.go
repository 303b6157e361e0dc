package atomicfile

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A temporary file is named by a prefix, hexadecimal digits and a suffix.
const (
	temporaryPrefix = ".yisp-"
	temporaryDigits = 16
	temporarySuffix = ".tmp"
)

// tempFile is a file that its writer keeps locked until it is renamed or removed. The system releases the lock when the
// writer dies, which is how RemoveStaleFiles distinguishes stale files from those in use.
type tempFile struct {
	file    *os.File
	release func()
}

func createTempFile(dir string, mode fs.FileMode) (*tempFile, error) {
	for {
		name := fmt.Sprintf("%s%0*x%s", temporaryPrefix, temporaryDigits, rand.Uint64(), temporarySuffix)
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		if release, ok := lockTempFile(file.Name()); ok {
			return &tempFile{file: file, release: release}, nil
		}
		// Another process removed the file just before it was locked.
		file.Close()
	}
}

// rename moves the file to the path to, or removes it if that fails.
func (t *tempFile) rename(to string) error {
	defer t.release()
	err := t.file.Close()
	if err == nil {
		err = os.Rename(t.file.Name(), to)
	}
	if err != nil {
		os.Remove(t.file.Name())
	}
	return err
}

func (t *tempFile) remove() {
	defer t.release()
	t.file.Close()
	os.Remove(t.file.Name())
}

// RemoveStaleFiles removes the temporary files that killed writers left in dir, and keeps those of live ones.
func RemoveStaleFiles(dir string) {
	entries, _ := os.ReadDir(dir) // a directory may allow writing but not listing
	for _, entry := range entries {
		if entry.Type().IsRegular() && isTempFileName(entry.Name()) {
			removeIfUnlocked(filepath.Join(dir, entry.Name()))
		}
	}
}

func isTempFileName(name string) bool {
	digits, hasPrefix := strings.CutPrefix(name, temporaryPrefix)
	digits, hasSuffix := strings.CutSuffix(digits, temporarySuffix)
	return hasPrefix && hasSuffix && len(digits) == temporaryDigits && strings.Trim(digits, "0123456789abcdef") == ""
}
