package git

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"

	"yisp/internal/vfs"
)

// lfsPointer starts the small file that Git LFS commits instead of a large one.
const lfsPointer = "version https://git-lfs.github.com/spec/v1\n"

// IsLFSPointer reports whether committed content is a Git LFS pointer file.
func IsLFSPointer(content []byte) bool { return bytes.HasPrefix(content, []byte(lfsPointer)) }

// CommitFS is a vfs.FS that contains only a commit's tree, at MountPoint.
type CommitFS struct {
	MountPoint string
	Root       *Node
}

func (f CommitFS) find(path string) (*Node, error) {
	relative, inside := vfs.RelativeTo(f.MountPoint, path)
	if !inside {
		return nil, syscall.ENOENT
	}
	return f.Root.Find(relative)
}

func (f CommitFS) DiskPath(string) (string, error) { return "", vfs.ErrNotOnDisk }

func (f CommitFS) Stat(path string) (fs.FileInfo, error) {
	path, err := vfs.Resolve(f, path)
	if err != nil {
		return nil, err
	}
	return f.Lstat(path)
}

func (f CommitFS) Lstat(path string) (fs.FileInfo, error) {
	found, err := f.find(path)
	if err != nil {
		return nil, err
	}
	return vfs.NewFileInfo(filepath.Base(path), found.Mode), nil
}

func (f CommitFS) ReadLink(path string) (string, error) {
	found, err := f.find(path)
	if err != nil {
		return "", err
	}
	return found.ReadLink()
}

func (f CommitFS) ReadDir(path string) ([]fs.DirEntry, error) {
	found, err := f.find(path)
	if err != nil {
		return nil, err
	}
	return found.ReadDir()
}

// ReadFile rejects a file that is stored in Git LFS, since a checkout would have different content.
func (f CommitFS) ReadFile(path string, maxSize int64) ([]byte, error) {
	path, err := vfs.Resolve(f, path)
	if err != nil {
		return nil, err
	}
	found, err := f.find(path)
	if err != nil {
		return nil, err
	}
	data, err := found.ReadFile(maxSize)
	if IsLFSPointer(data) {
		return nil, errors.New("it is stored in Git LFS, which yisp does not fetch")
	}
	return data, err
}
