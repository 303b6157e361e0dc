package loader

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"yisp/internal/diag"
)

// loadTarget is what a path resolves to: a download, or a path that one loader can look up.
type loadTarget struct {
	downloadURL string  // if it is set, no other field is
	loader      *Loader // the build's own, or that of a repository
	dir, path   string
	spec        *repoSpec // set if the path was a git address
}

// annotateError adds the repository to an error that mentions only a path within it. It returns nil if err is nil.
func (d loadTarget) annotateError(err error) error {
	var diagnostic *diag.Error
	if d.spec != nil && errors.Is(err, fs.ErrNotExist) && errors.As(err, &diagnostic) {
		return diagnostic.Hint("the repository is %s", d.spec.lockKey())
	}
	return err
}

// resolveLoadTarget resolves path from a file whose Dir is dir. It opens the repository of a git address.
func (l *Loader) resolveLoadTarget(dir, path string) (loadTarget, error) {
	local := loadTarget{loader: l.getLoaderFor(dir), dir: dir, path: path}
	if isSchemelessRepoSpec(path) && local.hasLocalPrefix() {
		return local, nil
	}
	a, err := parseRepoSpec(path)
	if a == nil && !isHTTP(path) && !isHTTP(dir) {
		return local, nil
	}
	l.recordLockDependency()
	from := l.getOriginURL(dir)
	if a == nil || l.store.remote.isPinnedFile(path) {
		return resolveDownloadTarget(from, dir, path)
	}
	if err == nil {
		err = a.checkReferenceAllowedFrom(from)
	}
	if a.likelihood != confidenceCertain {
		file, fileErr := resolveDownloadTarget(from, dir, path)
		if fileErr == nil && l.store.remote.resolvesAsFileURL(a, err == nil, file.downloadURL) {
			return file, nil
		}
	}
	if err != nil {
		return loadTarget{}, err
	}
	repository, err := l.store.remote.openRepository(a)
	if err != nil {
		return loadTarget{}, err
	}
	rootPath := repository.store.Root()
	return loadTarget{loader: l.getLoaderFor(rootPath), dir: rootPath, path: cmp.Or(a.path, "."), spec: a}, nil
}

// hasLocalPrefix reports whether a path that looks like a short git address starts with an existing file or directory,
// as when modules are vendored under github.com/ORG/REPO.
func (d loadTarget) hasLocalPrefix() bool {
	if isHTTP(d.dir) || strings.Contains(d.path, "=") {
		return false
	}
	names := strings.SplitN(d.path, "/", 4)
	start := strings.Join(names[:min(len(names), 3)], "/")
	if wildcard := strings.IndexAny(start, wildcards); wildcard >= 0 {
		start = path.Dir(start[:wildcard])
	}
	return d.loader.store.jail.exists(d.loader.store.absolutePath(d.dir, start))
}

func resolveDownloadTarget(from *url.URL, dir, path string) (loadTarget, error) {
	name, err := resolveURL(dir, path)
	if err != nil {
		return loadTarget{}, err
	}
	to, _ := url.Parse(name) // resolveURL produced it, so it is valid.
	return loadTarget{downloadURL: name}, checkCrossOrigin(from, to)
}

// getOriginURL returns the URL of the file whose Dir is dir, or nil for a local file.
func (l *Loader) getOriginURL(dir string) *url.URL {
	if isHTTP(dir) {
		location, _ := url.Parse(dir) // resolveURL produced it, so it is valid.
		return location
	}
	if repository := l.store.remote.findRepository(dir); repository != nil {
		return repository.spec.parsedURL
	}
	return nil
}

// getLoaderFor returns the loader of the repository that contains name, or else l.
func (l *Loader) getLoaderFor(name string) *Loader {
	if l.store.remote == nil {
		return l // This is a repository's loader, which receives only its own paths.
	}
	repository := l.store.remote.findRepository(name)
	if repository == nil {
		return l
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.repoLoaders[repository] == nil {
		l.repoLoaders[repository] = repository.store.NewLoader(l.ctx, l.Files)
	}
	return l.repoLoaders[repository]
}

// isPinnedFile reports whether the lock file pins a URL as a download. That takes precedence over the URL's form.
func (r *remoteReader) isPinnedFile(literal string) bool {
	locked, _ := r.readLock() // Reading the file or the repository reports the error.
	name, _, _ := strings.Cut(literal, "#")
	return isHTTP(name) && locked.Modules[publicURL(name)] != ""
}

// resolvesAsFileURL disambiguates a URL that may be a file or a repository, and is not pinned as a file. Only yisp lock
// queries the server, and it tries the likelier interpretation first. If both fail, that one's error is reported.
func (r *remoteReader) resolvesAsFileURL(a *repoSpec, isValid bool, name string) bool {
	if !r.canPin() {
		locked, _ := r.readLock() // Reading the file or the repository reports the error.
		return a.likelihood == confidencePossible && locked.Repositories[a.lockKey()] == ""
	}
	isFile := func() bool {
		_, err := r.fetch(name)
		return err == nil
	}
	isInRepository := func() bool {
		if !isValid {
			return false
		}
		repository, err := r.openRepository(a)
		if err != nil {
			return false
		}
		store := repository.store
		return strings.ContainsAny(a.path, wildcards) || store.jail.exists(store.absolutePath(store.Root(), a.path))
	}
	if a.likelihood == confidenceLikely {
		return !isInRepository() && isFile()
	}
	return isFile() || !isInRepository()
}
