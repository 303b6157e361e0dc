package loader

import (
	"errors"
	"path/filepath"
	"strings"

	"yisp/internal/vfs"
)

// errInsideGitDir rejects git's own files. They contain the tokens of CI systems and everything ever committed.
var errInsideGitDir = errors.New("it is inside .git or another of git's own directories, which may contain credentials")

// isDotGit ignores letter case, as the file systems of macOS and Windows do.
func isDotGit(name string) bool { return strings.EqualFold(name, ".git") }

func isWorkTree(fsys vfs.FS, dir string) bool {
	return vfs.Exists(fsys, filepath.Join(dir, ".git"))
}

// isGitDir recognizes a git directory by its contents, as git does. It is not named .git when it is bare, when .git
// only points to it, or when the file system has an alias for it.
func isGitDir(fsys vfs.FS, dir string) bool {
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if !vfs.Exists(fsys, filepath.Join(dir, name)) {
			return false
		}
	}
	return true
}

// IsInsideGitDir reports whether path, which must have no symlinks, is or is inside a git directory. The search stops
// at the nearest work tree, since work trees are sometimes kept inside a bare repository.
func IsInsideGitDir(fsys vfs.FS, path string) bool {
	for current := path; ; current = filepath.Dir(current) {
		if isDotGit(filepath.Base(current)) || isGitDir(fsys, current) {
			return true
		}
		if isWorkTree(fsys, current) || isFileSystemRoot(current) {
			return false
		}
	}
}
