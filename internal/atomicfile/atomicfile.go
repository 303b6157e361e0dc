// Package atomicfile replaces files atomically: after a concurrent read, a full disk or a kill, the content is either
// the old or the new. It also serializes the processes that write to one directory.
package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"yisp/internal/vfs"
)

// PendingWrite is new content in a temporary file that has not yet replaced its destination.
type PendingWrite struct {
	path string
	temp *tempFile // nil when there is nothing left to do
}

// Write replaces the file at path, keeping its mode and any symlink to it.
func Write(path string, data []byte) error {
	pending, err := Prepare(path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	return pending.Commit()
}

// Prepare writes content durably to a temporary file next to path, and removes stale temporary files from that
// directory. A device or a pipe cannot be replaced, so it is written immediately.
func Prepare(path string, content io.WriterTo) (*PendingWrite, error) {
	pending, err := prepareWrite(path, content)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, vfs.UnwrapPathError(err))
	}
	return pending, nil
}

func prepareWrite(path string, content io.WriterTo) (*PendingWrite, error) {
	old, err := os.Stat(path)
	if err == nil && (!old.Mode().IsRegular() || isFileDescriptorPath(path)) {
		return new(PendingWrite), appendToFile(path, content)
	}
	path, err = resolveSymlinks(path)
	if err != nil {
		return nil, err
	}
	RemoveStaleFiles(filepath.Dir(path))
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temp, err := createTempFile(filepath.Dir(path), mode)
	if err != nil {
		return nil, err
	}
	if err := writeAndSync(temp.file, content, old); err != nil {
		temp.remove()
		return nil, err
	}
	return &PendingWrite{path: path, temp: temp}, nil
}

// writeAndSync writes content to file, which is to replace old. If there is no existing file, old is nil.
func writeAndSync(file *os.File, content io.WriterTo, old fs.FileInfo) error {
	if _, err := content.WriteTo(file); err != nil {
		return err
	}
	if old != nil {
		// The umask may have narrowed the mode that the file was made with.
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	return file.Sync()
}

func appendToFile(path string, content io.WriterTo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(file)
	return errors.Join(err, file.Close())
}

// isFileDescriptorPath reports whether a path names an open file, which the shell may have opened to append.
func isFileDescriptorPath(path string) bool {
	return strings.HasPrefix(path, "/dev/std") ||
		strings.HasPrefix(path, "/dev/fd/") ||
		strings.HasPrefix(path, "/proc/self/fd/")
}

// resolveSymlinks returns the real path of the file at path, which need not exist yet.
func resolveSymlinks(path string) (string, error) {
	if !filepath.IsAbs(path) {
		var err error
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
	}
	return vfs.Resolve(vfs.Disk{}, path)
}

// IsUnchanged reports whether the destination already has the new content.
func (p *PendingWrite) IsUnchanged() bool {
	if p.temp == nil {
		return false
	}
	content, err := os.ReadFile(p.temp.file.Name())
	if err != nil {
		return false
	}
	old, err := vfs.Disk{}.ReadFile(p.path, int64(len(content)))
	return err == nil && bytes.Equal(old, content)
}

// Commit renames the temporary file to its destination.
func (p *PendingWrite) Commit() error {
	if p.temp == nil {
		return nil
	}
	temp := p.temp
	p.temp = nil
	return temp.rename(p.path)
}

// Discard drops the content, unless it was committed.
func (p *PendingWrite) Discard() {
	if p.temp != nil {
		p.temp.remove()
		p.temp = nil
	}
}
