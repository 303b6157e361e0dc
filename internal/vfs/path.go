package vfs

import (
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
)

const separator = string(filepath.Separator)

// maxSymlinks is the number of symlinks in one path beyond which it counts as a loop.
const maxSymlinks = 255

// RelativeTo returns path relative to dir, and whether it is dir or is under it. The comparison is lexical, and both
// must be absolute and clean.
func RelativeTo(dir, path string) (relative string, inside bool) {
	if path == dir {
		return ".", true
	}
	rest, hasPrefix := strings.CutPrefix(path, strings.TrimSuffix(dir, separator))
	if !hasPrefix {
		return "", false
	}
	return strings.CutPrefix(rest, separator)
}

// MayBeSymlink reports whether mode may be that of a symlink or a Windows junction, which is irregular.
func MayBeSymlink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// RealPath is like Resolve, but returns path on error. The caller gets the error when it uses the path.
func RealPath(fsys FS, path string) string {
	resolved, err := Resolve(fsys, path)
	if err != nil {
		return path
	}
	return resolved
}

// Resolve follows the symlinks in an absolute path. A missing segment is left unchanged, so the result does not reveal
// whether the directories in a symlink's target exist.
func Resolve(fsys FS, path string) (string, error) {
	resolved, rest := splitRoot(path)
	symlinkCount := 0
	for rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		next := filepath.Join(resolved, name)
		target, err := readSymlink(fsys, next)
		if err != nil {
			return "", err
		}
		if target == "" {
			resolved = next
			continue
		}
		symlinkCount++
		if symlinkCount > maxSymlinks {
			return "", &fs.PathError{Op: "resolve", Path: path, Err: syscall.ELOOP}
		}
		if filepath.IsAbs(target) {
			resolved, target = splitRoot(target)
		}
		rest = target + separator + rest
	}
	return resolved, nil
}

// splitRoot splits an absolute path into the root of its volume and the rest.
func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + separator, path[len(volume):]
}

// readSymlink returns the target of the symlink at path, or "" if it is not a symlink.
func readSymlink(fsys FS, path string) (string, error) {
	info, err := fsys.Lstat(path)
	if err != nil || !MayBeSymlink(info.Mode()) {
		return "", nil //nolint:nilerr // the caller gets the error when it uses the path
	}
	target, err := fsys.ReadLink(path)
	if err != nil && info.Mode()&fs.ModeSymlink == 0 {
		return "", nil // the file is irregular in some other way
	}
	return filepath.FromSlash(target), err
}

// Exists reports whether path exists, even as a dangling symlink.
func Exists(fsys FS, path string) bool {
	_, err := fsys.Lstat(path)
	return err == nil
}

// IsDir reports whether path resolves to a directory.
func IsDir(fsys FS, path string) bool {
	info, err := fsys.Stat(path)
	return err == nil && info.IsDir()
}

// FindNearestDir returns path if it resolves to a directory, and otherwise its closest ancestor that does.
func FindNearestDir(fsys FS, path string) string {
	for !IsDir(fsys, path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return path
}
