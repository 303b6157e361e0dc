// Package engine runs the pipeline: discover, evaluate, finalize, expand, validate, and then encode, diff or explain.
//
// A [Workspace] has what does not depend on the entry point: files, compiled programs and schemas. It is safe for
// concurrent use. A run is the build of one entry point, with its own threads, limits, history and warnings, and
// belongs to one goroutine. Every error that leaves the package is redacted.
package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"log"
	"path/filepath"
	"strings"
	"sync"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/format"
	"yisp/internal/format/readers"
	"yisp/internal/limit"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/internal/vfs"
	"yisp/loader"
)

// Config is the options that all runs in a workspace share. The public Options document each field.
type Config struct {
	FS          fs.FS
	Dir         string
	Root        string
	Stdin       io.Reader
	Builtins    []eval.Builtin
	KeepTags    []string
	CacheDir    string
	MaxSize     int64
	Schemas     []string
	ShowSecrets bool
	Strict      bool
	Log         *log.Logger
	OnRead      func(size int64)
	OnWarning   func(diag.Problem)

	// domains precede the registered ones. Tests use them.
	domains domain.Set
}

// fileView is the file system that a command reads.
type fileView struct {
	files  vfs.FS
	remote loader.RemoteOptions
	// getDisplayPrefix, if set, returns the prefix of a file's name in messages.
	getDisplayPrefix func(path string) string
	// isUnchanged is set for a revision, and reports the files that are the same in the work tree.
	isUnchanged func(path string) bool
	// isIgnored, if set, reports the paths that git ignores.
	isIgnored func(path string) bool
}

// Workspace is a snapshot of the files: it assumes that they do not change. It is safe for concurrent use.
type Workspace struct {
	ctx    context.Context // ends the work that runs share, such as downloads
	config Config
	view   fileView
	// cachedFS and cachedDisk memoize the view's files and the disk, for resolving symlinks and roots.
	cachedFS, cachedDisk vfs.FS
	dir                  string // the base of relative paths: absolute, and without symlinks
	readers              format.Table
	policy               *secrets.Policy
	// origins has every file, and the comments of compiled programs. Each run works in a fork of it.
	origins *provenance.Origins
	// readStdin reads once, however many runs read "-".
	readStdin func() ([]byte, error)
	// roots caches the project root of each directory.
	roots parallel.Memo[string, string]

	mu       sync.Mutex
	projects []*project // sorted by root

	// onWarningMutex serializes the calls of OnWarning, so that the caller needs no lock.
	onWarningMutex sync.Mutex
}

// Open returns a workspace on the disk, or on c.FS. It reads nothing yet, and must be closed.
func Open(ctx context.Context, c Config) *Workspace { return openView(ctx, c, c.defaultView()) }

func (c Config) defaultView() fileView {
	v := fileView{files: vfs.Disk{}, remote: loader.RemoteOptions{CacheDir: c.CacheDir}}
	if c.FS != nil {
		v.files = vfs.Mount(c.FS)
	}
	return v
}

func openView(ctx context.Context, c Config, v fileView) *Workspace {
	c.MaxSize = cmp.Or(c.MaxSize, limit.DefaultSize)
	w := &Workspace{
		ctx:        ctx,
		config:     c,
		view:       v,
		cachedFS:   vfs.WithLstatCache(v.files),
		cachedDisk: vfs.WithLstatCache(vfs.Disk{}),
		readers:    readers.NewStandardTable(),
		origins:    provenance.NewOrigins(),
		readStdin:  sync.OnceValues(c.readStdin),
	}
	w.policy = w.newPolicy()
	if c.FS != nil {
		w.dir = filepath.Join(vfs.MountPoint, c.Dir)
		w.config.Root = vfs.MountPoint
	} else {
		dir, _ := filepath.Abs(c.Dir) // Without a working directory, only absolute paths resolve.
		w.dir = vfs.RealPath(vfs.Disk{}, dir)
	}
	return w
}

// Close releases the workspace's resources. Results that were built in it stay usable.
func (w *Workspace) Close() {
	for _, p := range w.listProjects() {
		p.store.Close()
	}
}

// isOnDisk reports whether the workspace's paths are real, so that they can be written and watched.
func (w *Workspace) isOnDisk() bool { return w.config.FS == nil }

// redactError converts an error that belongs to no run to a redacted report, or returns nil for nil.
func (w *Workspace) redactError(err error) error {
	if err == nil {
		return nil
	}
	return w.policy.Report(w.origins, err)
}

// relativePath returns path relative to the working directory, unless their only common ancestor is the root.
func (w *Workspace) relativePath(path string) string {
	if below, inside := vfs.RelativeTo(w.dir, path); inside {
		return filepath.ToSlash(below)
	}
	relative, err := filepath.Rel(w.dir, path)
	relative = filepath.ToSlash(relative)
	pathToRoot := strings.Repeat("../", strings.Count(w.dir, string(filepath.Separator)))
	if err != nil || w.isOnDisk() && strings.HasPrefix(relative, pathToRoot) {
		return filepath.ToSlash(path)
	}
	return relative
}

// displayPath returns path as messages show it.
func (w *Workspace) displayPath(path string) string {
	if w.view.getDisplayPrefix == nil {
		return w.relativePath(path)
	}
	return w.view.getDisplayPrefix(path) + w.relativePath(path)
}

func (w *Workspace) absolutePath(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(w.dir, path)
}

// pathArgument is a path from the command line.
type pathArgument struct {
	raw string
	// path is absolute, and none of its directories is a symlink.
	path string
	// dir determines the project root.
	dir string
	// isStream is set for standard input and pipes, which can be read only once and have no directory.
	isStream bool
}

func (w *Workspace) resolveArgument(path string) pathArgument {
	arg := pathArgument{raw: path, path: w.absolutePath(path), dir: w.dir}
	info, err := w.view.files.Stat(arg.path)
	switch {
	case path == "-", err == nil && !info.IsDir() && !info.Mode().IsRegular():
		arg.isStream = true
	case err == nil && info.IsDir():
		arg.path = vfs.RealPath(w.cachedFS, arg.path)
		arg.dir = arg.path
	default:
		arg.dir = vfs.RealPath(w.cachedFS, filepath.Dir(arg.path))
		arg.path = filepath.Join(arg.dir, filepath.Base(arg.path))
	}
	return arg
}

func (c Config) readStdin() ([]byte, error) {
	if c.Stdin == nil {
		return nil, errors.New("there is no standard input to read")
	}
	// One byte over the limit is enough for the loader to reject the input.
	return io.ReadAll(io.LimitReader(c.Stdin, c.MaxSize+1))
}
