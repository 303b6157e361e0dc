package loader

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"yisp/internal/diag"
	"yisp/internal/git"
	"yisp/internal/vfs"
)

const (
	// mountPrefix starts the virtual directory at which a repository is mounted. It does not exist on disk, but lets
	// the same code resolve local files and files in a repository.
	mountPrefix = string(filepath.Separator) + "yisp-git:"

	defaultGitTimeout = time.Minute
	// maxSubmoduleDepth bounds the nesting of submodules.
	maxSubmoduleDepth = 16
)

// repository is one commit of a git repository. It has its own store, rooted at its mount point, so the jail confines
// its paths just as it confines a build's to the root.
type repository struct {
	spec          *repoSpec
	ensureMounted func() error // fetches the commit if necessary, once
	store         *Store       // is set once open has succeeded, under the remote's lock
}

// getMountPoint returns the mount point of the repository that contains name, or "".
func getMountPoint(name string) string {
	rest, isMounted := strings.CutPrefix(name, mountPrefix)
	if !isMounted {
		return ""
	}
	key, _, _ := strings.Cut(rest, string(filepath.Separator))
	return mountPrefix + key
}

// hashToDirName derives a valid directory name from text.
func hashToDirName(text string) string {
	digest := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", digest[:16])
}

// findRepository returns the open repository that contains name, or nil.
func (r *remoteReader) findRepository(name string) *repository {
	mount := getMountPoint(name)
	if mount == "" {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if found := r.repositories[mount]; found != nil && found.store != nil {
		return found
	}
	return nil
}

// openRepository returns the repository of a. It is opened once, however many builds request it.
func (r *remoteReader) openRepository(a *repoSpec) (*repository, error) {
	mount := mountPrefix + hashToDirName(fmt.Sprint(a.lockKey(), " ", a.submodules))
	r.mu.Lock()
	found := r.repositories[mount]
	if found == nil {
		found = &repository{spec: a}
		found.ensureMounted = sync.OnceValue(func() error { return r.mountRepository(found, mount) })
		r.repositories[mount] = found
	}
	r.mu.Unlock()
	return found, diag.Clone(found.ensureMounted())
}

// mountRepository creates the store of repo at rootPath.
func (r *remoteReader) mountRepository(repo *repository, rootPath string) error {
	a := repo.spec
	commit, err := r.resolveCommit(a)
	if err != nil {
		return err
	}
	root, err := r.readCommit(checkout{spec: a, source: a.gitSource, commit: commit, mountPoint: rootPath})
	if err != nil {
		return err
	}
	config := r.store.config
	config.FS = git.CommitFS{MountPoint: rootPath, Root: root}
	config.Root = rootPath
	config.DisplayName = func(path string) string {
		relative, inside := vfs.RelativeTo(rootPath, path)
		if !inside {
			relative = ".." + path
		}
		return a.formatPath(strings.TrimSuffix(filepath.ToSlash(relative), "."))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	repo.store = &Store{config: config, jail: newJail(config.FS, rootPath)}
	return nil
}

// resolveCommit returns the commit that a is pinned to. While locking, it pins an unpinned address.
func (r *remoteReader) resolveCommit(a *repoSpec) (string, error) {
	locked, err := r.readLock()
	if err != nil {
		return "", err
	}
	name := a.lockKey()
	pin := locked.Repositories[name]
	switch {
	case pin == "" && !r.canPin():
		return "", newNotPinnedError(name)
	case pin == "" || r.PinMode == PinUpdate:
		return r.pinCommit(a)
	case git.IsObjectID(a.ref) && pin != a.ref:
		return "", diag.Errorf(0, "%s pins %s to another commit, %s", LockFile, name, pin).
			Hint("run yisp lock --update")
	}
	return pin, nil
}

// pinCommit fetches and pins the commit that the ref of a currently points to.
func (r *remoteReader) pinCommit(a *repoSpec) (string, error) {
	cache, err := r.getGitCache(a.gitSource, a.timeout)
	if err != nil {
		return "", err
	}
	commit, err := r.fetchCommit(cache, a.gitSource, cmp.Or(a.ref, "HEAD"))
	if err != nil {
		return "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// A ref that is requested with and without submodules keeps one commit, even if it moves in between.
	commit = cmp.Or(r.newPins.Repositories[a.lockKey()], commit)
	r.newPins.Repositories[a.lockKey()] = commit
	return commit, nil
}

// checkout is a commit and its mount point.
type checkout struct {
	spec       *repoSpec // that the build requested
	source     gitSource // of the commit, which may be a submodule's
	commit     string
	mountPoint string
	depth      int // of submodules
}

// readCommit returns the files of a pinned commit, and fetches it if the cache lacks it.
func (r *remoteReader) readCommit(c checkout) (*git.Node, error) {
	cache, err := r.getGitCache(c.source, c.spec.timeout)
	if err != nil {
		return nil, err
	}
	objects, found := cache.Open(c.commit)
	if !found {
		if _, err := r.fetchCommit(cache, c.source, c.commit); err != nil {
			return nil, err
		}
		objects, found = cache.Open(c.commit)
	}
	if !found {
		return nil, cmp.Or(r.ctx.Err(), fmt.Errorf("git cannot read what it fetched to %s", cache.Dir))
	}
	r.mu.Lock()
	r.objectReaders = append(r.objectReaders, objects)
	r.mu.Unlock()
	return objects.OpenTree(c.commit, c.mountPoint, r.newSubmoduleReader(c, cache.Client)), nil
}

// newSubmoduleReader reads the submodules of parent lazily. They need no pin, as the parent commit records their
// commits.
func (r *remoteReader) newSubmoduleReader(parent checkout, client git.Client) git.SubmoduleReader {
	return func(objects *git.Objects, commit, rootPath string) (map[string]*git.Node, error) {
		if !parent.spec.submodules {
			return nil, nil
		}
		if parent.depth == maxSubmoduleDepth {
			return nil, fmt.Errorf("its submodules pass the limit of %d levels", maxSubmoduleDepth)
		}
		relative, _ := vfs.RelativeTo(parent.mountPoint, rootPath)
		literal, err := client.SubmoduleURL(objects, parent.commit, filepath.ToSlash(relative))
		if err != nil {
			return nil, err
		}
		from, err := parent.source.resolveSubmoduleURL(literal)
		if err != nil {
			return nil, err
		}
		child := checkout{
			spec: parent.spec, source: from, commit: commit, mountPoint: rootPath, depth: parent.depth + 1,
		}
		root, err := r.readCommit(child)
		if err != nil {
			return nil, err
		}
		return root.Children()
	}
}

func (r *remoteReader) fetchCommit(cache git.Cache, from gitSource, ref string) (commit string, err error) {
	if r.PinMode == Offline {
		return "", newNotCachedError(from.publicURL)
	}
	if r.Progress != nil {
		r.Progress(from.publicURL)
	}
	commit, err = cache.Fetch(ref)
	if err != nil {
		return "", cmp.Or(r.ctx.Err(),
			fmt.Errorf("cannot fetch %s from %s: %w", ref, from.publicURL, from.redactCredentials(err)))
	}
	return commit, nil
}

// getGitCache returns the cache of one source. Caches are not shared, so a pin resolves only to a commit from its own
// source.
func (r *remoteReader) getGitCache(from gitSource, timeout time.Duration) (git.Cache, error) {
	client, err := r.getGitClient()
	if err != nil {
		return git.Cache{}, err
	}
	dir, err := r.getGitCacheDir()
	if err != nil {
		return git.Cache{}, err
	}
	return git.Cache{
		Client:  client,
		Dir:     filepath.Join(dir, hashToDirName(from.publicURL)),
		URL:     from.url,
		Timeout: cmp.Or(timeout, r.Timeout, defaultGitTimeout),
	}, nil
}

// makeGitCacheDir falls back to a temporary directory if the cache cannot be created, since downloads also work without
// one.
func (r *remoteReader) makeGitCacheDir() (string, error) {
	dir, err := r.getCacheDir()
	dir = filepath.Join(dir, "git")
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return r.store.makeTempDir()
	}
	return dir, nil
}

// close stops the git processes that read commits.
func (r *remoteReader) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, objects := range r.objectReaders {
		objects.Close()
	}
	for _, repo := range r.repositories {
		if repo.store != nil {
			repo.store.Close()
		}
	}
}
