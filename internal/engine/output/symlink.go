package output

import (
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/vfs"
	"yisp/loader"
)

// CheckFilePath rejects an output file that is a symlink in a project, since anyone can commit one.
// It applies checkDirectoryPath to the file's directory.
func (d Destination) CheckFilePath(path string) error {
	if err := d.checkDirectoryPath(filepath.Dir(path)); err != nil {
		return err
	}
	absolute := d.absolutePath(path)
	file := resolveParent(absolute)
	_, err := vfs.Disk{}.ReadLink(file)
	// With the root /, even /dev/stdout is in the project.
	if err == nil && d.isInProject(file) && !strings.HasPrefix(absolute, "/dev/") {
		return newSymlinkError(path)
	}
	return nil
}

// checkDirectoryPath rejects a path through a symlink in a project whose target is outside it or among git's files.
func (d Destination) checkDirectoryPath(path string) error {
	absolute := d.absolutePath(path)
	if vfs.RealPath(vfs.Disk{}, absolute) == absolute || strings.HasPrefix(absolute, "/dev/") {
		return nil
	}
	for ; filepath.Dir(absolute) != absolute; absolute = filepath.Dir(absolute) {
		symlink := resolveParent(absolute)
		target := vfs.RealPath(vfs.Disk{}, symlink)
		isSafe := d.isInProject(target) && !loader.IsInsideGitDir(vfs.Disk{}, target)
		if target != symlink && d.isInProject(symlink) && !isSafe {
			return newSymlinkError(symlink)
		}
	}
	return nil
}

// resolveParent follows the symlinks in an absolute path, except one that is its last component.
func resolveParent(path string) string {
	return filepath.Join(vfs.RealPath(vfs.Disk{}, filepath.Dir(path)), filepath.Base(path))
}

func (d Destination) isInProject(path string) bool {
	return slices.ContainsFunc(d.Roots, func(root string) bool {
		_, inside := vfs.RelativeTo(root, path)
		return inside
	})
}

func newSymlinkError(path string) error {
	return diag.Errorf(0, "%s is a symlink, and will not be written through", path).
		Hint("delete the symlink, or pass the path of its target")
}
