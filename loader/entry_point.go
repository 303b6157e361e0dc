package loader

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/vfs"
)

// LocateEntryPoint returns the file name for an absolute path from the command line, which may be outside the root.
func (l *Loader) LocateEntryPoint(path string) (string, error) {
	found, underRoot, err := l.store.resolveArgument(path)
	switch {
	case vfs.IsMissing(err):
		l.recordInput(path, InputMissing)
		return "", l.store.suggestFileName(path, l.store.displayName(path))
	case err != nil:
		return "", l.store.wrapReadError(path, err)
	case found.mode.IsDir() && underRoot:
		return l.resolveDir(found.path, l.store.jail.resolve)
	case found.mode.IsDir():
		if path, err = l.resolveDir(found.path, l.store.resolveRegularFile); err != nil {
			return "", err
		}
	}
	if !underRoot {
		l.explicitPaths[path] = true
	}
	return path, nil
}

// resolveArgument resolves a path from the command line. It may be anywhere except in a git directory.
func (s *Store) resolveArgument(path string) (found resolvedPath, underRoot bool, err error) {
	found, err = s.jail.resolve(path)
	if !errors.Is(err, vfs.ErrOutsideRoot) {
		return found, true, err
	}
	fsys := s.config.FS
	resolved, err := vfs.Resolve(fsys, path)
	if err != nil {
		return resolvedPath{}, false, err
	}
	if IsInsideGitDir(fsys, resolved) {
		return resolvedPath{}, false, errInsideGitDir
	}
	info, err := fsys.Stat(path)
	if err != nil {
		return resolvedPath{}, false, err
	}
	return resolvedPath{path: resolved, mode: info.Mode().Type()}, false, nil
}

// resolveRegularFile resolves a file in a command-line directory outside the root. It rejects symlinks, because the
// user authorized only the directory.
func (s *Store) resolveRegularFile(path string) (resolvedPath, error) {
	info, err := s.config.FS.Lstat(path)
	if err != nil {
		return resolvedPath{}, err
	}
	if !info.Mode().IsRegular() {
		return resolvedPath{}, vfs.ErrOutsideRoot
	}
	return resolvedPath{path: path}, nil
}

// ListSourceFiles returns the file at a command-line path, or the files under it if it is a directory. It skips hidden
// names, installed packages and the templates of Helm charts. On error, it also returns the files found so far.
func (l *Loader) ListSourceFiles(path string) ([]string, error) {
	found, _, err := l.store.resolveArgument(path)
	if err == nil && found.mode.IsDir() {
		return l.appendFiles(nil, found.path)
	}
	name, err := l.LocateEntryPoint(path)
	if err != nil {
		return nil, err
	}
	return []string{name}, nil
}

// appendFiles appends the files under the command-line directory dir to names.
func (l *Loader) appendFiles(names []string, dir string) ([]string, error) {
	if err := l.ctx.Err(); err != nil {
		return names, err
	}
	l.recordInput(dir, InputDir)
	entries, err := l.store.config.FS.ReadDir(dir)
	if err != nil {
		return names, l.store.wrapReadError(dir, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case l.store.shouldSkip(dir, entry):
		case entry.IsDir():
			if names, err = l.appendFiles(names, path); err != nil {
				return names, err
			}
		case entry.Type().IsRegular():
			l.explicitPaths[path] = true
			names = append(names, path)
		default:
			// The user authorized the directory, but not the targets of its symlinks.
			names = append(names, path)
		}
	}
	return names, nil
}

func (s *Store) shouldSkip(dir string, entry fs.DirEntry) bool {
	name := entry.Name()
	switch {
	case strings.HasPrefix(name, "."), name == "node_modules":
		return true
	case name == "templates" && vfs.Exists(s.config.FS, filepath.Join(dir, "Chart.yaml")):
		return true
	}
	return entry.IsDir() && isGitDir(s.config.FS, filepath.Join(dir, name))
}

// ReadStream reads source text from r, such as standard input. Paths in it are relative to dir.
func (l *Loader) ReadStream(r io.Reader, name, dir string) (*diag.File, error) {
	data, err := l.store.readStream(r, name)
	if err != nil {
		return nil, err
	}
	file := &diag.File{Name: name, Dir: dir, Text: syntax.Decode(data)}
	return file, l.Files.Add(file)
}
