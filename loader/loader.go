// Package loader finds and reads the files of a build: under its root, at pinned URLs and in pinned commits.
//
// A Store contains the state that all builds under one root share. Each build creates a Loader from it, which records
// that build's dependencies.
package loader

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/vfs"
	"yisp/value"
)

// Loader reads the files of one build. ReadSource, ReadFile, RecordDependency and Inputs may be called concurrently,
// provided that no other method is running.
type Loader struct {
	Root  string        // the store's root
	Files *diag.FileSet // assigns positions to the sources that are read

	ctx   context.Context
	store *Store
	// explicitPaths contains the files from the command line, which may be read even outside the root.
	explicitPaths map[string]bool

	// A loop may repeat a request many times, so the results are cached.
	locateCache map[pathRequest]string
	existsCache map[pathRequest]bool
	globCache   map[pathRequest][]Match
	copyCache   map[pathRequest]string

	mu     sync.Mutex
	inputs map[string]InputKind
	// repoLoaders has a loader for each repository that the build has accessed.
	repoLoaders map[*repository]*Loader
}

// pathRequest is a path literal, with the directory of the file that contains it.
type pathRequest struct {
	dir, path string
	allowDir  bool // a directory resolves to its index file
}

// InputKind is how a build depends on a path.
type InputKind uint8

// The kinds of input.
const (
	InputFile    InputKind = iota // it was read
	InputDir                      // it was listed
	InputMissing                  // it was looked up and does not exist
)

// NewLoader returns a loader for one build. It is cheap, and needs no closing.
func (s *Store) NewLoader(ctx context.Context, files *diag.FileSet) *Loader {
	return &Loader{
		Root:          s.Root(),
		Files:         files,
		ctx:           ctx,
		store:         s,
		explicitPaths: map[string]bool{},
		locateCache:   map[pathRequest]string{},
		existsCache:   map[pathRequest]bool{},
		globCache:     map[pathRequest][]Match{},
		copyCache:     map[pathRequest]string{},
		inputs:        map[string]InputKind{},
		repoLoaders:   map[*repository]*Loader{},
	}
}

func (l *Loader) recordInput(path string, kind InputKind) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.inputs[path] = kind
}

// RecordDependency records that the build depends on a file that another build has already read.
// For a URL, that is the lock file.
func (l *Loader) RecordDependency(name string) {
	if IsURL(name) {
		l.recordLockDependency()
	} else {
		l.recordInput(name, InputFile)
	}
}

func (l *Loader) recordLockDependency() {
	if l.store.jail.exists(l.store.lockPath()) {
		l.recordInput(l.store.lockPath(), InputFile)
	} else {
		l.recordInput(l.store.lockPath(), InputMissing)
	}
}

// Inputs returns every path on which the build so far depends.
func (l *Loader) Inputs() map[string]InputKind {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.inputs)
}

// Locate returns the name of the file at path, relative to dir. With allowDir, a directory resolves to its index file.
func (l *Loader) Locate(dir, path string, allowDir bool) (string, error) {
	req := pathRequest{dir: dir, path: path, allowDir: allowDir}
	if name, isCached := l.locateCache[req]; isCached {
		return name, nil
	}
	dest, err := l.resolveLoadTarget(dir, path)
	if err != nil {
		return "", err
	}
	if dest.downloadURL != "" {
		return dest.downloadURL, nil
	}
	name, err := dest.loader.locateLocal(pathRequest{dir: dest.dir, path: dest.path, allowDir: allowDir})
	if err != nil {
		return "", dest.annotateError(err)
	}
	l.locateCache[req] = name
	return name, nil
}

func (l *Loader) locateLocal(req pathRequest) (string, error) {
	if req.path == "" {
		return "", errors.New("the path is empty")
	}
	name := l.store.absolutePath(req.dir, req.path)
	if l.explicitPaths[name] {
		return name, nil
	}
	found, err := l.store.jail.resolve(name)
	switch {
	case vfs.IsMissing(err):
		l.recordInput(name, InputMissing)
		return "", l.store.suggestPath(req.dir, req.path)
	case err != nil:
		return "", l.store.wrapReadError(name, err)
	case !found.mode.IsDir():
		return name, nil
	case !req.allowDir:
		return "", fmt.Errorf("%s is a directory, not a file", req.path)
	}
	return l.resolveDir(found.path, l.store.jail.resolve)
}

// ExistsUntracked is like Exists, but records no dependency on path and returns false on error.
func (l *Loader) ExistsUntracked(dir, path string) bool {
	req := pathRequest{dir: dir, path: path}
	has, isCached := l.existsCache[req]
	if !isCached {
		dest, err := l.resolveLoadTarget(dir, path)
		has = err == nil && dest.downloadURL == "" &&
			dest.loader.store.jail.exists(dest.loader.store.absolutePath(dest.dir, dest.path))
		l.existsCache[req] = has
	}
	return has
}

// Exists reports whether path, relative to dir, exists.
func (l *Loader) Exists(dir, path string) (bool, error) {
	dest, err := l.resolveLoadTarget(dir, path)
	if err != nil {
		return false, err
	}
	if dest.downloadURL != "" {
		return false, errors.New("the existence of a URL cannot be pinned")
	}
	return dest.loader.existsLocal(dest.dir, dest.path)
}

func (l *Loader) existsLocal(dir, path string) (bool, error) {
	name := l.store.absolutePath(dir, path)
	found, err := l.store.jail.resolve(name)
	switch {
	case vfs.IsMissing(err):
		l.recordInput(name, InputMissing)
		return false, nil
	case err != nil:
		return false, l.store.wrapReadError(name, err)
	case found.mode.IsDir():
		l.recordInput(name, InputDir)
	default:
		l.recordInput(name, InputFile)
	}
	return true, nil
}

// DisplayName returns name as it appears in messages.
func (l *Loader) DisplayName(name string) string {
	if isHTTP(name) {
		return publicURL(name)
	}
	return l.getLoaderFor(name).store.displayName(filepath.Clean(name))
}

// ReadFile returns the content of the file or URL name, and records the dependency.
func (l *Loader) ReadFile(name string) ([]byte, error) {
	l.RecordDependency(name)
	if isHTTP(name) {
		return l.store.remote.fetch(name)
	}
	return l.getLoaderFor(name).readLocalFile(name)
}

// readLocalFile reads a file of this loader's own store.
func (l *Loader) readLocalFile(name string) ([]byte, error) {
	read := l.store.ReadFile
	if l.explicitPaths[name] {
		read = l.store.readWithoutJailCheck
	}
	data, err := read(name)
	return data, l.store.wrapReadError(name, err)
}

// ReadSource reads a file as text, and adds it to l.Files.
func (l *Loader) ReadSource(name string) (*diag.File, error) {
	data, err := l.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file := &diag.File{Name: l.DisplayName(name), Path: name, Dir: filepath.Dir(name), Text: syntax.Decode(data)}
	file.RawText = value.UnsafeString(data)
	if isHTTP(name) {
		file.Dir = name
	}
	return file, l.Files.Add(file)
}
