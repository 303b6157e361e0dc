package loader

import (
	"errors"
	"os"
	"path/filepath"

	"yisp/internal/vfs"
)

// WorkingDir returns the directory on disk in which to run a program for a file whose Dir is dir.
func (l *Loader) WorkingDir(dir string) (string, error) {
	if IsURL(dir) {
		return "", vfs.ErrNotOnDisk
	}
	return l.store.config.FS.DiskPath(dir)
}

// CopyTree returns a temporary copy of a file or a directory, for a program to read. The build then depends on all of
// it. The copy is made through the jail, so it contains nothing that the build could not read itself.
func (l *Loader) CopyTree(dir, path string) (string, error) {
	dest, err := l.resolveLoadTarget(dir, path)
	if err != nil {
		return "", err
	}
	if dest.downloadURL != "" {
		return "", vfs.ErrNotOnDisk
	}
	copyPath, err := dest.loader.copyLocalTree(dest.dir, dest.path)
	return copyPath, dest.annotateError(err)
}

func (l *Loader) copyLocalTree(dir, path string) (string, error) {
	req := pathRequest{dir: dir, path: path}
	if copyPath, isCached := l.copyCache[req]; isCached {
		return copyPath, nil
	}
	rootPath := l.store.absolutePath(dir, path)
	_, err := l.store.jail.resolve(rootPath)
	if vfs.IsMissing(err) {
		l.recordInput(rootPath, InputMissing)
		return "", l.store.suggestPath(dir, path)
	}
	if err != nil {
		return "", l.store.wrapReadError(rootPath, err)
	}
	tempDir, err := l.store.makeTempDir()
	if err != nil {
		return "", err
	}
	copyPath := filepath.Join(tempDir, filepath.Base(rootPath))
	copier := treeCopier{loader: l, copiedDirs: map[string]string{}}
	if err := copier.copyPath(rootPath, copyPath); err != nil {
		return "", err
	}
	l.copyCache[req] = copyPath
	return copyPath, nil
}

// treeCopier copies files from under the root to the disk.
type treeCopier struct {
	loader *Loader
	// copiedDirs maps each source directory to its copy. Symlinks may reach a directory again, even in a cycle.
	copiedDirs map[string]string
}

func (c treeCopier) copyPath(from, to string) error {
	if err := c.loader.ctx.Err(); err != nil {
		return err
	}
	found, err := c.loader.store.jail.resolve(from)
	switch {
	case errors.Is(err, errInsideGitDir):
		return nil // a chart may be a repository of its own
	case err != nil:
		return c.loader.store.wrapReadError(from, err)
	case found.mode.IsDir():
		return c.copyDir(found.path, to)
	}
	c.loader.recordInput(from, InputFile)
	data, err := c.loader.readLocalFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o600)
}

func (c treeCopier) copyDir(from, to string) error {
	if first, seen := c.copiedDirs[from]; seen {
		return os.Symlink(first, to)
	}
	c.copiedDirs[from] = to
	c.loader.recordInput(from, InputDir)
	entries, err := c.loader.store.jail.readDir(from)
	if err != nil {
		return c.loader.store.wrapReadError(from, err)
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := c.copyPath(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
