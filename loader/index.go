package loader

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/vfs"
)

// IndexNames lists the file names that a directory may resolve to. It must contain only one of them.
func IndexNames() []string { return []string{"index.yisp", "index.yaml", "index.yml"} }

// FilePatterns are glob patterns for file names, such as "*.tf". A directory with no index file but with a matching
// file is a source directory: it resolves to itself, and its name ends in a separator.
type FilePatterns []string

// IsDir reports whether a name from Locate or LocateEntryPoint refers to a source directory.
func (l *Loader) IsDir(name string) bool {
	return strings.HasSuffix(name, "/") || strings.HasSuffix(name, string(filepath.Separator))
}

// Match reports whether the file name matches one of the patterns. As in a glob, a hidden name never does.
func (m FilePatterns) Match(name string) bool {
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(m, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // The patterns are yisp's own, and valid.
		return matches
	})
}

func (m FilePatterns) matchAny(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() && m.Match(e.Name()) })
}

// IsEntryPoint reports whether path is a file, or a directory with an index file or a file that matches m.
func (m FilePatterns) IsEntryPoint(fsys vfs.FS, path string) bool {
	info, err := fsys.Stat(path)
	if err != nil {
		// The build reports any other error, which must not be treated as a missing entry point.
		return !vfs.IsMissing(err)
	}
	if !info.IsDir() {
		return true
	}
	entries, err := fsys.ReadDir(vfs.RealPath(fsys, path))
	return err != nil || slices.Concat(m, IndexNames()).matchAny(entries)
}

// resolveDir returns the index file of dir, or dir itself if it is a source directory. It looks up each index file with
// find.
func (l *Loader) resolveDir(dir string, find func(path string) (resolvedPath, error)) (string, error) {
	dirName := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	if _, isCached := l.store.sourceDirs.Load(dir); isCached {
		l.recordInput(dir, InputDir)
		return dirName, nil
	}
	var matches []string
	for _, name := range IndexNames() {
		path := filepath.Join(dir, name)
		_, err := find(path)
		if err == nil {
			matches = append(matches, name)
		} else if !vfs.IsMissing(err) {
			return "", l.store.wrapReadError(path, err)
		}
	}
	if len(matches) == 1 {
		return filepath.Join(dir, matches[0]), nil
	}

	// Adding or removing a file in the directory would change the result.
	l.recordInput(dir, InputDir)
	displayName := l.store.displayName(dir)
	if len(matches) > 1 {
		const message = "the directory %s has more than one index file: %s"
		return "", diag.Errorf(0, message, displayName, diag.FormatNames(matches)).Hint("keep one of them")
	}
	if entries := l.store.listDir(dir); l.store.config.SourcePatterns.matchAny(entries) {
		l.store.sourceDirs.Store(dir, entries)
		return dirName, nil
	}
	err := diag.Errorf(0, "the directory %s has no index.yisp, index.yaml or index.yml", displayName)
	err.Hint("add one, or specify a file")
	if len(l.store.config.SourcePatterns) > 0 {
		err.Hint("a directory can also be built if it contains one of %s",
			diag.FormatNames(l.store.config.SourcePatterns))
	}
	return "", err
}

// HasMatchingFile reports whether dir, a name from Locate, contains a file that matches one of patterns.
func (l *Loader) HasMatchingFile(dir string, patterns []string) bool {
	return FilePatterns(patterns).matchAny(l.getLoaderFor(dir).store.listDir(filepath.Clean(dir)))
}

// listDir returns the contents of dir. The caller must not modify the slice.
func (s *Store) listDir(dir string) []fs.DirEntry {
	if entries, isCached := s.sourceDirs.Load(dir); isCached {
		return entries.([]fs.DirEntry)
	}
	entries, _ := s.jail.readDir(dir) // An unreadable directory contains nothing to build.
	return entries
}
