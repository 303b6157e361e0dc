package gitrev

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"yisp/internal/git"
	"yisp/internal/vfs"
)

// DiskPath exports the whole revision to a temporary directory, once, because an external program may read any file.
func (r *Revision) DiskPath(dir string) (string, error) {
	if !r.Contains(dir) {
		return dir, nil
	}
	exportRoot, err := r.exportToDisk()
	if err != nil {
		return "", err
	}
	exportPath := r.getExportPath(exportRoot, dir)
	return exportPath, os.MkdirAll(exportPath, 0o700) // the parent of a path in diskPaths may be in no tree
}

// getExportPath maps path into exportRoot. A path outside the revision is returned unchanged.
func (r *Revision) getExportPath(exportRoot, path string) string {
	if !r.Contains(path) {
		return path
	}
	relative, _ := vfs.RelativeTo(r.topLevel, path)
	return filepath.Join(exportRoot, relative)
}

func (r *Revision) copyToDisk() (exportRoot string, err error) {
	tempDir, err := os.MkdirTemp("", "yisp-rev-")
	if err != nil {
		return "", err
	}
	r.mu.Lock()
	r.tempDir = tempDir
	r.mu.Unlock()
	exportRoot = filepath.Join(tempDir, "tree")
	return exportRoot, r.copyNode(exportRoot, r.topLevel, r.root)
}

// copyNode writes n, the node at path, into the export. It fails if the destination exists, so it never writes through
// a symlink where two names differ only in letter case.
func (r *Revision) copyNode(exportRoot, path string, n *git.Node) error {
	if !r.Contains(path) || r.IsOmittedBySparseCheckout(path) {
		return nil
	}
	exportPath := r.getExportPath(exportRoot, path)
	switch {
	case n.Mode.IsDir():
		return r.copyDir(exportRoot, path, n)
	case n.Mode&fs.ModeSymlink != 0:
		return os.Symlink(r.getExportPath(exportRoot, vfs.RealPath(r, path)), exportPath)
	}
	content, err := r.readContent(path, n, math.MaxInt32)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(exportPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, n.Mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func (r *Revision) copyDir(exportRoot, path string, dirNode *git.Node) error {
	children, err := dirNode.Children()
	if err != nil {
		return r.recordFailure(err)
	}
	if err := os.Mkdir(r.getExportPath(exportRoot, path), 0o700); err != nil {
		return err
	}
	for name, child := range children {
		if err := r.copyNode(exportRoot, filepath.Join(path, name), child); err != nil {
			return err
		}
	}
	return nil
}
