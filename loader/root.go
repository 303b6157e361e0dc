package loader

import (
	"os"
	"path/filepath"
	"slices"

	"yisp/internal/vfs"
)

// FindRoot returns the root for an entry point in dir, which must be absolute and have no symlinks. That is the
// repository, or else the outermost directory below the home or the temporary directory.
func FindRoot(fsys vfs.FS, dir string) string {
	for current := dir; ; current = filepath.Dir(current) {
		if isWorkTree(fsys, current) {
			return current
		}
		if isFileSystemRoot(current) {
			return findOutermostDir(fsys, dir)
		}
	}
}

func isFileSystemRoot(dir string) bool { return dir == filepath.Dir(dir) }

// findOutermostDir returns the highest ancestor of dir below a directory that contains unrelated projects.
func findOutermostDir(fsys vfs.FS, dir string) string {
	home, _ := os.UserHomeDir() // without a home directory, the other boundaries still apply
	var boundaries []string
	for _, boundary := range []string{home, os.TempDir(), "/tmp"} {
		if filepath.IsAbs(boundary) {
			boundaries = append(boundaries, vfs.RealPath(fsys, boundary))
		}
	}
	isBoundary := func(current string) bool { return isFileSystemRoot(current) || slices.Contains(boundaries, current) }
	for !isBoundary(dir) && !isBoundary(filepath.Dir(dir)) {
		dir = filepath.Dir(dir)
	}
	return dir
}
