package loader

import (
	"fmt"
	"io/fs"
	"path/filepath"

	"yisp/internal/vfs"
)

// Walk visits a command-line directory and its subdirectories, in pre-order and sorted by name. It skips the same names
// as ListSourceFiles, and follows no symlinks. It does not descend where visit returns false.
func (l *Loader) Walk(path string, visit func(dir string, files []string) (bool, error)) error {
	found, _, err := l.store.resolveArgument(path)
	switch {
	case vfs.IsMissing(err):
		l.recordInput(path, InputMissing)
		return l.store.suggestFileName(path, l.store.displayName(path))
	case err != nil:
		return l.store.wrapReadError(path, err)
	case !found.mode.IsDir():
		return fmt.Errorf("%s is not a directory", l.store.displayName(path))
	}
	return l.walkDir(found.path, visit)
}

func (l *Loader) walkDir(dir string, visit func(dir string, files []string) (bool, error)) error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	l.recordInput(dir, InputDir)
	entries, err := l.store.config.FS.ReadDir(dir)
	if err != nil {
		return l.store.wrapReadError(dir, err)
	}
	var files []string
	var subdirs []fs.DirEntry
	for _, entry := range entries {
		if entry.IsDir() {
			subdirs = append(subdirs, entry)
		} else {
			files = append(files, entry.Name())
		}
	}
	if descend, err := visit(dir, files); err != nil || !descend {
		return err
	}
	for _, entry := range subdirs {
		if l.store.shouldSkip(dir, entry) {
			continue
		}
		if err := l.walkDir(filepath.Join(dir, entry.Name()), visit); err != nil {
			return err
		}
	}
	return nil
}
