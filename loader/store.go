package loader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/parallel"
	"yisp/internal/vfs"
)

// Config specifies where a Store's files are, and how they are read.
type Config struct {
	FS             vfs.FS
	Root           string // absolute and without symlinks
	SourcePatterns FilePatterns
	DisplayName    func(path string) string // formats a path for messages
	MaxSize        int64
	Remote         RemoteOptions
	OnRead         func(size int64) // if set, is called with the size of each file
}

// Store is the state that the builds under one root share: the jail with its cache, the lock file, and the downloads.
// It is safe for concurrent use. It assumes that files do not change while it is open, so a build that should see a
// change needs a new Store.
type Store struct {
	config Config
	jail   *jail
	remote *remoteReader // nil in the store of a repository, which is reached only through the build's own store

	// sourceDirs caches the []fs.DirEntry of each source directory, since every overlay looks up its bases.
	sourceDirs sync.Map

	mu       sync.Mutex
	tempDirs []string                          // created for external programs
	listings parallel.Memo[string, dirListing] // of the directories in which a path was missing
}

// Open returns a store, which must be closed. Cancelling ctx aborts its downloads.
func Open(ctx context.Context, c Config) (*Store, error) {
	if err := checkRoot(c.FS, c.Root); err != nil {
		return nil, fmt.Errorf("cannot use %s as the root: %w", c.Root, vfs.UnwrapPathError(err))
	}
	s := &Store{config: c, jail: newJail(c.FS, c.Root)}
	s.remote = newRemoteReader(ctx, s)
	return s, nil
}

func checkRoot(fsys vfs.FS, root string) error {
	if IsInsideGitDir(fsys, root) {
		return errInsideGitDir
	}
	info, err := fsys.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return errors.New("it is not a directory")
	}
	return nil
}

// Root returns the directory to which reads are confined.
func (s *Store) Root() string { return s.config.Root }

// Close stops git, and removes the temporary directories.
func (s *Store) Close() {
	if s.remote != nil {
		s.remote.close()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, dir := range s.tempDirs {
		os.RemoveAll(dir)
	}
	s.tempDirs = nil
}

// makeTempDir creates a directory that Close removes.
func (s *Store) makeTempDir() (string, error) {
	dir, err := os.MkdirTemp("", "yisp-copy-")
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tempDirs = append(s.tempDirs, dir)
	return dir, nil
}

func (s *Store) displayName(path string) string { return s.config.DisplayName(path) }

// absolutePath joins path to dir, and resolves the symlinks in its directory so that a file has one name.
func (s *Store) absolutePath(dir, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		path = filepath.Clean(path)
	} else {
		path = filepath.Join(dir, path)
	}
	return filepath.Join(s.realDir(filepath.Dir(path)), filepath.Base(path))
}

// realDir resolves the symlinks in a directory under the root. Any other path is returned unchanged, so that the jail
// rejects it without revealing what exists outside.
func (s *Store) realDir(dir string) string {
	found, err := s.jail.resolve(dir)
	if errors.Is(err, vfs.ErrOutsideRoot) {
		// The path may reach the root through a symlink, as /tmp does on macOS.
		found, err = s.jail.resolve(vfs.RealPath(s.config.FS, dir))
	}
	if err != nil {
		return dir
	}
	return found.path
}

// Resolve follows the symlinks in a path under the root, and reports whether it is a directory.
func (s *Store) Resolve(path string) (realPath string, isDir bool, err error) {
	found, err := s.jail.resolve(path)
	return found.path, found.mode.IsDir(), err
}

// ReadDir lists a directory under the root, sorted by name.
func (s *Store) ReadDir(path string) ([]fs.DirEntry, error) { return s.jail.readDir(path) }

// ReadFile returns the content of a file under the root.
func (s *Store) ReadFile(path string) ([]byte, error) {
	file, err := s.jail.resolve(path)
	if err != nil {
		return nil, err
	}
	return s.readWithoutJailCheck(file.path)
}

// readWithoutJailCheck bypasses the jail, so the caller must have validated path.
func (s *Store) readWithoutJailCheck(path string) ([]byte, error) {
	data, err := s.config.FS.ReadFile(path, s.config.MaxSize)
	s.reportRead(data)
	return data, err
}

// readStream reads r up to the size limit. The name is for messages.
func (s *Store) readStream(r io.Reader, name string) ([]byte, error) {
	data, err := vfs.ReadAll(r, s.config.MaxSize)
	if errors.Is(err, vfs.ErrTooLarge) {
		return nil, limit.NewSizeError(name, s.config.MaxSize)
	}
	s.reportRead(data)
	return data, err
}

func (s *Store) reportRead(data []byte) {
	if s.config.OnRead != nil {
		s.config.OnRead(int64(len(data)))
	}
}

// wrapReadError converts a failure to resolve or read path to a user-facing error. It returns nil if err is nil.
func (s *Store) wrapReadError(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, vfs.ErrOutsideRoot) && s.remote == nil:
		return diag.Errorf(0, "%s is outside its repository, or is a symlink that points outside it",
			s.displayName(path)).
			Hint("a file from a repository reads only that repository, and other pinned URLs")
	case errors.Is(err, vfs.ErrOutsideRoot):
		return diag.Errorf(0,
			"%s is outside the root, %s, or is a symlink that points outside it", s.displayName(path), s.Root()).
			Hint("a build reads only under its root; to allow more, pass a parent directory with --root")
	case errors.Is(err, vfs.ErrNotRegular):
		return fmt.Errorf("%s is not a regular file", s.displayName(path))
	case errors.Is(err, vfs.ErrTooLarge):
		return limit.NewSizeError(s.displayName(path), s.config.MaxSize)
	}
	return diag.Errorf(0, "cannot read %s: %w", s.displayName(path), vfs.UnwrapPathError(err))
}
