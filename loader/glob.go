package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"yisp/internal/vfs"
)

// Match is one result of Glob.
type Match = struct {
	Name  string // the name to pass to the loader
	Path  string // with the same prefix as the pattern
	IsDir bool
}

const (
	// wildcards are the characters that make a path a pattern.
	wildcards = "*?[{"
	// maxAlternatives bounds the {a,b} and ** in a pattern, since each multiplies the work.
	maxAlternatives = 16
	// alternativesPerDoubleStar is the number of alternatives that one ** counts as.
	alternativesPerDoubleStar = 4
	// maxLookups bounds the directories and symlinks that one glob examines.
	maxLookups = 1_000_000
)

// HasWildcard reports whether a path may be a pattern. In an address, only the path within a repository can be.
func HasWildcard(path string) bool {
	if a, err := parseRepoSpec(path); a != nil || err != nil {
		return err == nil && strings.ContainsAny(a.path, wildcards)
	}
	return strings.ContainsAny(path, wildcards) && !strings.Contains(path, "://")
}

// Glob returns the sorted matches of pattern. As in a shell, a wildcard skips hidden names, and ** does not follow
// symlinks.
func (l *Loader) Glob(dir, pattern string) ([]Match, error) {
	req := pathRequest{dir: dir, path: pattern}
	if matches, isCached := l.globCache[req]; isCached {
		return matches, nil
	}
	dest, err := l.resolveLoadTarget(dir, pattern)
	if err != nil {
		return nil, err
	}
	if dest.downloadURL != "" {
		return nil, errors.New("a URL cannot be listed, so it takes no glob")
	}
	matches, err := dest.loader.globLocal(dest.dir, dest.path)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(matches, func(a, b Match) int { return strings.Compare(a.Path, b.Path) })
	matches = slices.Compact(matches)
	if dest.spec != nil {
		for i := range matches {
			matches[i].Path = dest.spec.withPath(matches[i].Path)
		}
	}
	l.globCache[req] = matches
	return matches, nil
}

func (l *Loader) globLocal(dir, pattern string) ([]Match, error) {
	prefix, rest := l.store.splitPattern(dir, path.Clean(pattern))
	alternatives := strings.Count(rest, ",") + alternativesPerDoubleStar*strings.Count(rest, "**")
	if alternatives > maxAlternatives || !doublestar.ValidatePattern(rest) {
		return nil, fmt.Errorf("%s is not a valid glob pattern, or exceeds the limit on alternatives", pattern)
	}
	options := []doublestar.GlobOption{doublestar.WithFailOnIOErrors(), doublestar.WithNoHidden()}
	if strings.Contains(rest, "**") {
		options = append(options, doublestar.WithNoFollow())
	}
	view := &globFS{loader: l, base: l.store.realDir(l.store.absolutePath(dir, prefix))}
	var matches []Match
	collect := func(found string, entry fs.DirEntry) error {
		match := Match{Name: filepath.Join(view.base, found), Path: prefix + found, IsDir: entry.IsDir()}
		if strings.Contains(found, "/") { // the path may contain a symlink
			match.Name = l.store.absolutePath(view.base, found)
		}
		if vfs.MayBeSymlink(entry.Type()) {
			linked, err := l.store.jail.resolve(match.Name)
			if err != nil {
				return l.store.wrapReadError(match.Name, err)
			}
			match.IsDir = linked.mode.IsDir()
		}
		matches = append(matches, match)
		return nil
	}
	err := doublestar.GlobWalk(view, rest, collect, options...)
	return matches, err
}

// splitPattern splits the literal leading directories from pattern. A directory that exists under its exact name counts
// as literal, even if the name has brackets.
func (s *Store) splitPattern(dir, pattern string) (prefix, rest string) {
	rest = pattern
	for {
		first, others, isDir := strings.Cut(rest, "/")
		if !isDir {
			return prefix, rest
		}
		if strings.ContainsAny(first, wildcards) && !s.jail.exists(s.absolutePath(dir, prefix+first)) {
			return prefix, rest
		}
		prefix += first + "/"
		rest = others
	}
}

// globFS exposes a directory under the root to the glob library, and records the paths that the library reads.
type globFS struct {
	loader      *Loader
	base        string
	lookupCount int
}

// Open implements fs.FS. The library uses only Stat and ReadDir.
func (v *globFS) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (v *globFS) Stat(name string) (fs.FileInfo, error) {
	path, err := v.countLookup(name)
	if err != nil {
		return nil, err
	}
	found, err := v.loader.store.jail.resolve(path)
	if err != nil {
		return nil, v.convertError(path, err)
	}
	return vfs.NewFileInfo(filepath.Base(path), found.mode), nil
}

func (v *globFS) ReadDir(name string) ([]fs.DirEntry, error) {
	path, err := v.countLookup(name)
	if err != nil {
		return nil, err
	}
	entries, err := v.loader.store.jail.readDir(path)
	if errors.Is(err, errInsideGitDir) && name != "." {
		return nil, nil // a wildcard matched a bare repository, which is skipped
	}
	if err != nil {
		return nil, v.convertError(path, err)
	}
	v.loader.recordInput(path, InputDir)
	return entries, nil
}

// countLookup counts one lookup of name, and returns its absolute path.
func (v *globFS) countLookup(name string) (string, error) {
	v.lookupCount++
	if v.lookupCount > maxLookups {
		return "", fmt.Errorf("the glob exceeds the limit of %d directories and symlinks", maxLookups)
	}
	return filepath.Join(v.base, filepath.FromSlash(name)), v.loader.ctx.Err()
}

// convertError returns fs.ErrNotExist, which the library skips, if path is missing, and otherwise an error that stops
// it.
func (v *globFS) convertError(path string, err error) error {
	if vfs.IsMissing(err) {
		v.loader.recordInput(path, InputMissing)
		return fs.ErrNotExist
	}
	return v.loader.store.wrapReadError(path, err)
}
