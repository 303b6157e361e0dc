package loader

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"yisp/internal/atomicfile"
	"yisp/internal/diag"
	"yisp/internal/git"
	"yisp/internal/parallel"
)

// PinMode controls downloads and changes to the lock file.
type PinMode uint8

// The pin modes.
const (
	Pinned    PinMode = iota // download only what is pinned
	Offline                  // use only the cache
	PinNew                   // pin what is not pinned yet
	PinUpdate                // also accept new content
)

// RemoteOptions configures how URLs are read.
type RemoteOptions struct {
	PinMode  PinMode
	CacheDir string           // by default, yisp in the user's cache directory
	Timeout  time.Duration    // for one download or fetch; by default 30 seconds, and 60 for git
	Progress func(url string) // called before each download
}

// ErrOffline is the cause when a URL is not in the cache and may not be downloaded.
var ErrOffline = errors.New("it has not been downloaded")

// remoteReader reads the URLs and the repositories of one store. It is safe for concurrent use.
type remoteReader struct {
	RemoteOptions
	ctx          context.Context
	store        *Store
	readLock     func() (pins, error) // the lock file, as it was when the first URL was read
	getGitClient func() (git.Client, error)
	// getGitCacheDir returns the directory that caches fetched commits.
	getGitCacheDir func() (string, error)
	fetchCache     parallel.Memo[string, func() ([]byte, error)]

	mu      sync.Mutex
	newPins pins // the pins of the downloads so far
	// repositories contains the requested repositories, by mount point.
	repositories  map[string]*repository
	objectReaders []*git.Objects
}

func newRemoteReader(ctx context.Context, store *Store) *remoteReader {
	r := &remoteReader{
		RemoteOptions: store.config.Remote,
		ctx:           ctx,
		store:         store,
		readLock:      diag.OnceValues(store.readLock),
		newPins:       pins{}.clone(),
		getGitClient:  diag.OnceValues(func() (git.Client, error) { return git.NewClient(ctx) }),
		repositories:  map[string]*repository{},
	}
	r.getGitCacheDir = diag.OnceValues(r.makeGitCacheDir)
	return r
}

func (r *remoteReader) canPin() bool { return r.PinMode == PinNew || r.PinMode == PinUpdate }

// fetch reads a URL once, however many builds request it.
func (r *remoteReader) fetch(name string) ([]byte, error) {
	once := r.fetchCache.Get(name, func() func() ([]byte, error) {
		return diag.OnceValues(func() ([]byte, error) { return r.fetchVerified(name) })
	})
	return once()
}

// getNewPins returns a copy of the pins of the downloads so far.
func (r *remoteReader) getNewPins() pins {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.newPins.clone()
}

func computeDigest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// fetchVerified returns a URL's content, from the cache or the network, after verifying it against its pin.
func (r *remoteReader) fetchVerified(name string) ([]byte, error) {
	locked, err := r.readLock()
	if err != nil {
		return nil, err
	}
	publicName := publicURL(name)
	pin := locked.Modules[publicName]
	if !r.canPin() {
		if pin == "" {
			return nil, newNotPinnedError(publicName)
		}
		if data, ok := r.readCache(pin); ok {
			return data, nil
		}
	}
	if r.PinMode == Offline {
		return nil, newNotCachedError(publicName)
	}
	data, err := r.download(name, publicName)
	if err != nil {
		return nil, err
	}
	digest := computeDigest(data)
	if err := r.checkPin(publicName, pin, digest); err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.newPins.Modules[publicName] = digest
	r.mu.Unlock()
	_ = r.writeCache(digest, data) // without a cache, the next build downloads again
	return data, nil
}

func newNotPinnedError(publicName string) error {
	return diag.Errorf(0, "%s is not pinned in %s", publicName, LockFile).
		Hint("run yisp lock to download it and pin its content")
}

func newNotCachedError(publicName string) error {
	return diag.Errorf(0, "cannot read %s: %w", publicName, ErrOffline).Hint("run yisp build once")
}

// checkPin returns an error if digest differs from pin, which is empty for unpinned content.
func (r *remoteReader) checkPin(publicName, pin, digest string) error {
	if pin == "" || pin == digest || r.PinMode == PinUpdate {
		return nil
	}
	return diag.Errorf(0, "the content of %s has changed since it was pinned in %s", publicName, LockFile).
		Hint("pinned %s, received %s", pin, digest).
		Hint("if the change is expected, run yisp lock --update")
}

// readCache treats a corrupt cache file as missing.
func (r *remoteReader) readCache(digest string) (data []byte, ok bool) {
	path, err := r.cachePath(digest)
	if err != nil {
		return nil, false
	}
	data, err = os.ReadFile(path)
	return data, err == nil && computeDigest(data) == digest
}

func (r *remoteReader) writeCache(digest string, data []byte) error {
	path, err := r.cachePath(digest)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

func (r *remoteReader) cachePath(digest string) (string, error) {
	dir, err := r.getCacheDir()
	return filepath.Join(dir, "sha256", strings.TrimPrefix(digest, "sha256:")), err
}

func (r *remoteReader) getCacheDir() (string, error) {
	if r.CacheDir != "" {
		return filepath.Abs(r.CacheDir)
	}
	userCache, err := os.UserCacheDir()
	return filepath.Join(userCache, "yisp"), err
}
