package vfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Disk is the operating system's file system.
type Disk struct{}

func (Disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (Disk) Lstat(path string) (fs.FileInfo, error)     { return os.Lstat(path) }
func (Disk) ReadLink(path string) (string, error)       { return os.Readlink(path) }
func (Disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (Disk) DiskPath(dir string) (string, error)        { return dir, nil }

func (Disk) ReadFile(path string, maxSize int64) ([]byte, error) {
	// Without O_NONBLOCK, opening a pipe would wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readRegularFile(file, maxSize)
}

func readRegularFile(file fs.File, maxSize int64) ([]byte, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	case info.Size() > maxSize:
		return nil, ErrTooLarge
	}
	// Requesting one extra byte detects the end of the file in a single read.
	data := make([]byte, info.Size()+1)
	n, err := file.Read(data)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if int64(n) == info.Size() {
		return data[:n], nil
	}
	return ReadAll(io.MultiReader(bytes.NewReader(data[:n]), file), maxSize)
}

// ReadAll reads to the end, or fails with ErrTooLarge after maxSize bytes.
func ReadAll(r io.Reader, maxSize int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if int64(len(data)) > maxSize {
		return nil, ErrTooLarge
	}
	return data, err
}
