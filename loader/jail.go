package loader

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"yisp/internal/vfs"
)

// jail mediates all access to the files under a root. It resolves symlinks itself, so that it can reject a path outside
// the root or inside a git directory before checking whether it exists. It is safe for concurrent use.
type jail struct {
	fsys vfs.FS
	root string

	mu sync.RWMutex
	// resolved caches successful lookups. A missing path is looked up again each time, because a program that the build
	// runs may create it.
	resolved map[string]resolvedPath
}

// resolvedPath is the file or directory that a path resolves to.
type resolvedPath struct {
	path string // without symlinks, and under the root
	mode fs.FileMode
}

func newJail(fsys vfs.FS, root string) *jail {
	return &jail{fsys: fsys, root: root, resolved: map[string]resolvedPath{root: {path: root, mode: fs.ModeDir}}}
}

// resolve follows the symlinks in path, which must be absolute and clean.
func (j *jail) resolve(path string) (resolvedPath, error) {
	if found, isCached := j.getCached(path); isCached {
		return found, nil
	}
	relative, inside := vfs.RelativeTo(j.root, path)
	if !inside {
		return resolvedPath{}, vfs.ErrOutsideRoot
	}
	// Descend from the root, and stop at the first segment that is missing or rejected.
	found := resolvedPath{path: j.root, mode: fs.ModeDir}
	for name := range strings.SplitSeq(relative, string(filepath.Separator)) {
		var err error
		if found, err = j.resolveChild(found, name); err != nil {
			return resolvedPath{}, err
		}
	}
	j.setCached(path, found)
	return found, nil
}

// resolveChild resolves name within dir.
func (j *jail) resolveChild(dir resolvedPath, name string) (resolvedPath, error) {
	path := filepath.Join(dir.path, name)
	if found, isCached := j.getCached(path); isCached {
		return found, nil
	}
	if isDotGit(name) {
		return resolvedPath{}, errInsideGitDir
	}
	if !dir.mode.IsDir() {
		return resolvedPath{}, syscall.ENOTDIR
	}
	info, err := j.fsys.Lstat(path)
	if err != nil {
		return resolvedPath{}, err
	}
	if vfs.MayBeSymlink(info.Mode()) {
		resolved, err := vfs.Resolve(j.fsys, path)
		if err != nil {
			return resolvedPath{}, err
		}
		if resolved != path {
			return j.resolve(resolved)
		}
	}
	if info.IsDir() && isGitDir(j.fsys, path) {
		return resolvedPath{}, errInsideGitDir
	}
	found := resolvedPath{path: path, mode: info.Mode().Type()}
	j.setCached(path, found)
	return found, nil
}

func (j *jail) getCached(path string) (resolvedPath, bool) {
	j.mu.RLock()
	defer j.mu.RUnlock()
	found, isCached := j.resolved[path]
	return found, isCached
}

func (j *jail) setCached(path string, found resolvedPath) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.resolved[path] = found
}

// exists reports whether path exists and may be read.
func (j *jail) exists(path string) bool {
	_, err := j.resolve(path)
	return err == nil
}

// readDir lists a directory, omitting .git.
func (j *jail) readDir(path string) ([]fs.DirEntry, error) {
	dir, err := j.resolve(path)
	if err != nil {
		return nil, err
	}
	if !dir.mode.IsDir() {
		return nil, syscall.ENOTDIR
	}
	entries, err := j.fsys.ReadDir(dir.path)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return isDotGit(entry.Name()) })
	// Caching the regular files of the listing saves a system call when each is read.
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			file := filepath.Join(dir.path, entry.Name())
			j.setCached(file, resolvedPath{path: file})
		}
	}
	return entries, err
}
