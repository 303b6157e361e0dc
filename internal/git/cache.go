package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"yisp/internal/atomicfile"
	"yisp/internal/limit"
)

// incomingDirPrefix starts the name of a directory that a fetch is writing.
const incomingDirPrefix = "incoming-"

// gitDirFlag makes git use its working directory as the repository, and never an ancestor.
const gitDirFlag = "--git-dir=."

// IsObjectID reports whether text is the full id of an object.
func IsObjectID(text string) bool {
	return len(text) == 40 && strings.Trim(text, "0123456789abcdef") == ""
}

// Cache stores the commits that were fetched from one URL. Each is a bare repository without history, named by the
// commit. It gets that name only once it is complete, and is then immutable, so a reader needs no lock.
type Cache struct {
	Client  Client
	Dir     string
	URL     string
	Timeout time.Duration // for one fetch
}

// Open returns the objects of a commit, or false if it is not cached or is corrupt.
func (c Cache) Open(commit string) (objects *Objects, found bool) {
	objects = c.Client.OpenObjects(filepath.Join(c.Dir, commit), gitDirFlag)
	if _, err := objects.read(commit+"^{tree}", limit.DefaultSize); err != nil {
		objects.Close()
		return nil, false
	}
	return objects, true
}

func (c Cache) hasCommit(commit string) bool {
	objects, found := c.Open(commit)
	if found {
		objects.Close()
	}
	return found
}

// Fetch caches the commit that ref (a branch, a tag or an ID) resolves to, and returns the commit's ID.
func (c Cache) Fetch(ref string) (commit string, err error) {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return "", err
	}
	unlock, err := atomicfile.LockDir(c.Client.ctx, c.Dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	c.removeStaleDirs()
	if IsObjectID(ref) && c.hasCommit(ref) {
		return ref, nil // Another process may have fetched it while this one waited.
	}
	// The name is new each time, because the git of a killed process may still be writing to its own.
	tempDir, err := os.MkdirTemp(c.Dir, incomingDirPrefix)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(tempDir)
	commit, err = c.fetchInto(tempDir, ref)
	if err != nil || c.hasCommit(commit) {
		return commit, err
	}
	// A cancelled lookup does not show that the cached commit is corrupt.
	if err := c.Client.ctx.Err(); err != nil {
		return "", err
	}
	commitDir := filepath.Join(c.Dir, commit)
	if err := os.RemoveAll(commitDir); err != nil {
		return "", err
	}
	return commit, os.Rename(tempDir, commitDir)
}

// removeStaleDirs removes the directories that killed processes left. The caller holds the lock, so none is in use.
func (c Cache) removeStaleDirs() {
	entries, _ := os.ReadDir(c.Dir) // Leftover directories are harmless.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), incomingDirPrefix) {
			os.RemoveAll(filepath.Join(c.Dir, entry.Name()))
		}
	}
}

func (c Cache) fetchInto(dir, ref string) (commit string, err error) {
	if _, err := c.Client.Run(dir, "init", "--quiet", "--bare", "--template=", "."); err != nil {
		return "", err
	}
	fetch := c.Client.newCommand(dir, gitDirFlag,
		"-c", "protocol.version=2", // The older protocols serve only the commits at the tips of refs.
		"-c", "fetch.unpackLimit=1", // Git flushes a pack to the disk, and checks it when it is opened.
		"-c", "gc.auto=0",
		"-c", "maintenance.auto=false",
		"fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", c.URL, ref)
	// Other transports start programs or are not encrypted. The list also restricts redirects and insteadOf.
	protocols := "https:ssh:file"
	if strings.HasPrefix(c.URL, "http://") {
		protocols += ":http"
	}
	fetch.Env = []string{"GIT_ALLOW_PROTOCOL=" + protocols, "GIT_TERMINAL_PROMPT=0"}
	timedOut := fmt.Errorf("timed out after %s; add timeout=SECONDS to the URL's query string", c.Timeout)
	ctx, cancel := context.WithTimeoutCause(c.Client.ctx, c.Timeout, timedOut)
	defer cancel()
	if _, err := fetch.Run(ctx); err != nil {
		return "", err
	}
	commit, err = c.Client.Run(dir, gitDirFlag, "rev-parse", "--verify", "FETCH_HEAD^{commit}")
	if err == nil && IsObjectID(ref) && commit != ref {
		return "", errors.New("the object ID is not a commit")
	}
	return commit, err
}

// SubmoduleURL returns the URL of the submodule at path, from the .gitmodules of commit.
func (c Client) SubmoduleURL(from *Objects, commit, path string) (string, error) {
	output, err := c.Run(from.dir, gitDirFlag, "config", "--no-includes", "--null", "--list",
		"--blob", commit+":.gitmodules")
	if err != nil {
		return "", err
	}
	settings := map[string]string{}
	var section string
	for setting := range strings.SplitSeq(output, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		settings[key] = value
		if name, isPath := strings.CutSuffix(key, ".path"); isPath && value == path {
			section = name
		}
	}
	url := settings[section+".url"]
	if url == "" {
		return "", fmt.Errorf(".gitmodules has no URL for the submodule %s", path)
	}
	return url, nil
}
