package vfs

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Overlay returns base as it would be if buffers were saved at their paths. The map must not be modified afterwards.
func Overlay(base FS, buffers map[string]string) FS { return overlayFS{FS: base, buffers: buffers} }

// overlayFS is an FS whose files are shadowed by unsaved buffers, keyed by path.
type overlayFS struct {
	FS
	buffers map[string]string
}

func (o overlayFS) Stat(path string) (fs.FileInfo, error) { return o.statBufferOrBase(path, o.FS.Stat) }
func (o overlayFS) Lstat(path string) (fs.FileInfo, error) {
	return o.statBufferOrBase(path, o.FS.Lstat)
}

func (o overlayFS) statBufferOrBase(path string, stat func(string) (fs.FileInfo, error)) (fs.FileInfo, error) {
	if _, isUnsaved := o.buffers[path]; isUnsaved {
		return NewFileInfo(filepath.Base(path), 0), nil
	}
	info, err := stat(path)
	if IsMissing(err) && len(o.listUnsavedChildren(path)) > 0 {
		return NewFileInfo(filepath.Base(path), fs.ModeDir), nil
	}
	return info, err
}

// listUnsavedChildren returns the modes, by name, of the children that saving the buffers would create in dir.
func (o overlayFS) listUnsavedChildren(dir string) map[string]fs.FileMode {
	modes := map[string]fs.FileMode{}
	for path := range o.buffers {
		relative, inside := RelativeTo(dir, path)
		if !inside {
			continue
		}
		if name, _, isNested := strings.Cut(relative, separator); isNested {
			modes[name] = fs.ModeDir
		} else {
			modes[name] = 0
		}
	}
	return modes
}

func (o overlayFS) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := o.FS.ReadDir(path)
	unsavedModes := o.listUnsavedChildren(path)
	if len(unsavedModes) == 0 || err != nil && !IsMissing(err) {
		return entries, err
	}
	for _, entry := range entries {
		delete(unsavedModes, entry.Name())
	}
	for name, mode := range unsavedModes {
		entries = append(entries, fs.FileInfoToDirEntry(NewFileInfo(name, mode)))
	}
	SortEntries(entries)
	return entries, nil
}

// SortEntries sorts entries by name, as ReadDir requires.
func SortEntries(entries []fs.DirEntry) {
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
}

func (o overlayFS) ReadFile(path string, maxSize int64) ([]byte, error) {
	text, isUnsaved := o.buffers[path]
	if !isUnsaved {
		return o.FS.ReadFile(path, maxSize)
	}
	return ReadAll(strings.NewReader(text), maxSize)
}
