// Package vfs defines one interface for every source of a build's files: the disk, an fs.FS, an editor's unsaved
// buffers and, in package gitrev, a git revision. All of them take the same absolute paths, so callers are independent
// of the implementation.
package vfs

import (
	"errors"
	"io/fs"
	"syscall"
	"time"
)

// FS is a read-only file tree. It is safe for concurrent use.
//
// Paths are absolute and clean. Stat and ReadFile follow every symlink. The other methods require a path with no
// symlink among its directories, such as RealPath returns.
type FS interface {
	// Stat describes the file that path resolves to. Only the name and the mode are guaranteed to be set.
	Stat(path string) (fs.FileInfo, error)
	// Lstat is like Stat, but describes a symlink itself.
	Lstat(path string) (fs.FileInfo, error)
	// ReadLink returns the target of a symlink.
	ReadLink(path string) (string, error)
	// ReadDir lists a directory, sorted by name. The caller may modify the slice.
	ReadDir(path string) ([]fs.DirEntry, error)
	// ReadFile returns the content of a regular file of at most maxSize bytes.
	ReadFile(path string, maxSize int64) ([]byte, error)
	// DiskPath returns a directory on disk in which an external program sees the contents of dir and of the tree around
	// it.
	DiskPath(dir string) (string, error)
}

// The errors that an FS adds to those of package fs.
var (
	ErrTooLarge    = errors.New("the file is too large")
	ErrNotRegular  = errors.New("it is not a regular file")
	ErrOutsideRoot = errors.New("it is outside the root")
	ErrNotOnDisk   = errors.New("only a file on the local disk can run a program")
)

// IsMissing reports whether err means that a path does not exist.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// UnwrapPathError removes the absolute path from a system error, as messages use display names.
func UnwrapPathError(err error) error {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		return pathError.Err
	}
	return err
}

// NewFileInfo returns an fs.FileInfo that has only a name and a mode.
func NewFileInfo(name string, mode fs.FileMode) fs.FileInfo { return fileInfo{name: name, mode: mode} }

type fileInfo struct {
	name string
	mode fs.FileMode
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Mode() fs.FileMode  { return i.mode }
func (i fileInfo) IsDir() bool        { return i.mode.IsDir() }
func (i fileInfo) Size() int64        { return 0 }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) Sys() any           { return nil }
