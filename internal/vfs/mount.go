package vfs

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// MountPoint is the directory at which Mount exposes its files, and so the root of a build that reads them.
const MountPoint = separator

// Mount returns a file system that contains only files, at MountPoint.
func Mount(files fs.FS) FS { return mountedFS{files} }

type mountedFS struct{ files fs.FS }

// toFSPath converts an absolute path to the form that package fs uses.
func toFSPath(path string) string {
	if path == MountPoint {
		return "."
	}
	return filepath.ToSlash(strings.TrimPrefix(path, MountPoint))
}

func (m mountedFS) Stat(path string) (fs.FileInfo, error)  { return fs.Stat(m.files, toFSPath(path)) }
func (m mountedFS) Lstat(path string) (fs.FileInfo, error) { return fs.Lstat(m.files, toFSPath(path)) }
func (m mountedFS) ReadDir(path string) ([]fs.DirEntry, error) {
	return fs.ReadDir(m.files, toFSPath(path))
}
func (m mountedFS) DiskPath(string) (string, error) { return "", ErrNotOnDisk }

// ReadLink rejects a symlink that points outside the mounted files, because no path here can represent its target.
func (m mountedFS) ReadLink(path string) (string, error) {
	name := toFSPath(path)
	target, err := fs.ReadLink(m.files, name)
	if err != nil {
		return "", err
	}
	if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
		return "", ErrOutsideRoot
	}
	return target, nil
}

func (m mountedFS) ReadFile(path string, maxSize int64) ([]byte, error) {
	if _, err := Resolve(m, path); err != nil {
		return nil, err
	}
	file, err := m.files.Open(toFSPath(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readRegularFile(file, maxSize)
}
