// Package gitrev exposes a git revision as a file system, without modifying the work tree or the index.
package gitrev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"yisp/internal/diag"
	"yisp/internal/git"
	"yisp/internal/vfs"
)

// Revision is a vfs.FS that resolves paths in the work tree to the files of a revision, and all other paths to the
// disk. It loads files and directories from git on demand.
type Revision struct {
	topLevel string // of the work tree
	treeID   string // the ID of root
	root     *git.Node
	git      git.Client
	disk     vfs.Disk
	// diskPaths lists the files and subtrees in the work tree that are read from the disk.
	diskPaths []string
	// exportToDisk copies the revision to the disk on its first call, and returns the root of the copy.
	exportToDisk func() (string, error)
	// fetchChangedBlobs calls fetchBlobs once.
	fetchChangedBlobs func()

	// These run git on their first call, and return the state of the work tree by absolute path.
	listStatusSkippedFiles, listIgnored func() map[string]bool
	listChanges                         func() []change

	mu           sync.Mutex
	repositories []*git.Objects
	tempDir      string // contains the export, if there is one
	firstErr     error  // the first error from git
}

// Open returns a revision of the repository that contains dir, which must be absolute and free of symlinks, and may
// have been deleted. The result must be closed.
func Open(ctx context.Context, dir, revision string) (*Revision, error) {
	client, err := git.NewClient(ctx)
	if err != nil {
		return nil, err
	}
	dir = vfs.FindNearestDir(vfs.Disk{}, dir)
	// --show-cdup preserves the caller's letter case of the top-level path, where git's own might differ.
	output, err := client.Run(dir, "rev-parse", "--is-inside-work-tree", "--is-shallow-repository", "--show-cdup")
	if err != nil {
		return nil, err
	}
	inWorkTree, output, _ := strings.Cut(output, "\n")
	isShallow, relativeTop, _ := strings.Cut(output, "\n")
	if inWorkTree != "true" {
		return nil, fmt.Errorf("%s is not in a git work tree", dir)
	}
	r := &Revision{topLevel: filepath.Join(dir, relativeTop), git: client}
	r.listStatusSkippedFiles = sync.OnceValue(r.findStatusSkippedFiles)
	r.listIgnored = sync.OnceValue(r.findIgnoredFiles)
	r.listChanges = sync.OnceValue(func() []change { return r.findChanges(r.topLevel, r.treeID) })
	go r.listStatusSkippedFiles() // The first lookup needs it.
	r.treeID, err = client.Run(dir, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil || strings.HasPrefix(r.treeID, "^") {
		return nil, newUnknownRevisionError(revision, isShallow == "true")
	}
	r.repositories = []*git.Objects{client.OpenObjects(r.topLevel)}
	r.root = r.repositories[0].OpenTree(r.treeID, r.topLevel, r.readSubmodule)
	go r.listChanges() // This overlaps the builds.
	r.exportToDisk = sync.OnceValues(r.copyToDisk)
	r.fetchChangedBlobs = sync.OnceFunc(r.fetchBlobs)
	return r, nil
}

// recordFailure keeps an error for Err unless it only describes a file, and returns it.
func (r *Revision) recordFailure(err error) error {
	if err == nil || vfs.IsMissing(err) || errors.Is(err, vfs.ErrTooLarge) || errors.Is(err, syscall.EINVAL) {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.firstErr = cmp.Or(r.firstErr, err)
	return err
}

// Err returns the first error from git. After one, nothing that was built from the revision can be trusted, because a
// caller may have mistaken the error for a missing file or an error in the entry point.
func (r *Revision) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.firstErr
}

// Close stops git, and removes the export.
func (r *Revision) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, repository := range r.repositories {
		repository.Close()
	}
	if r.tempDir != "" {
		os.RemoveAll(r.tempDir)
	}
}

// TopLevel returns the top-level directory of the work tree.
func (r *Revision) TopLevel() string { return r.topLevel }

// UseDiskIfIgnored makes the file or directory at path come from the disk if git ignores it, as it may ignore local
// values. The path is not listed in its directory. It must not run concurrently with another method.
func (r *Revision) UseDiskIfIgnored(path string) {
	// If path is a symlink, its target may be missing too.
	for _, path := range []string{path, vfs.RealPath(r.disk, path)} {
		if _, err := r.Lstat(path); vfs.IsMissing(err) && r.IsIgnored(path) {
			r.diskPaths = append(r.diskPaths, path)
		}
	}
}

// Contains reports whether path is read from the revision, and not from the disk.
func (r *Revision) Contains(path string) bool {
	_, inside := vfs.RelativeTo(r.topLevel, path)
	// No revision has .git, but that name marks the root of a build.
	if !inside || filepath.Base(path) == ".git" {
		return false
	}
	for _, diskPath := range r.diskPaths {
		if _, below := vfs.RelativeTo(diskPath, path); below {
			return false
		}
	}
	return true
}

// findNode returns the node at a path that the revision contains. It does not follow symlinks.
func (r *Revision) findNode(path string) (*git.Node, error) {
	relative, _ := vfs.RelativeTo(r.topLevel, path)
	found, err := r.root.Find(relative)
	if errors.Is(err, syscall.ENOENT) || r.IsOmittedBySparseCheckout(path) {
		return r.findUntrackedNode(path)
	}
	return found, r.recordFailure(err)
}

// findUntrackedNode handles a path that git lacks. The ancestors of diskPaths are empty directories.
func (r *Revision) findUntrackedNode(path string) (*git.Node, error) {
	for _, diskPath := range r.diskPaths {
		if _, above := vfs.RelativeTo(path, diskPath); above {
			return git.NewEmptyDir(), nil
		}
	}
	return nil, syscall.ENOENT
}

// resolveSymlinks returns an equivalent of path without symlinks.
func (r *Revision) resolveSymlinks(path string) (string, error) {
	if r.Contains(path) {
		if found, err := r.findNode(path); err == nil && found.Mode&fs.ModeSymlink == 0 {
			return path, nil
		}
	}
	resolved, err := vfs.Resolve(r, path)
	if _, inside := vfs.RelativeTo(r.topLevel, path); err == nil && !inside && !r.Contains(resolved) {
		return path, nil // only the OS can follow some symlinks, such as /dev/stdin
	}
	return resolved, err
}

func (r *Revision) Stat(path string) (fs.FileInfo, error) {
	path, err := r.resolveSymlinks(path)
	if err != nil {
		return nil, err
	}
	if !r.Contains(path) {
		return r.disk.Stat(path)
	}
	return r.Lstat(path)
}

func (r *Revision) Lstat(path string) (fs.FileInfo, error) {
	if !r.Contains(path) {
		return r.disk.Lstat(path)
	}
	found, err := r.findNode(path)
	if err != nil {
		return nil, err
	}
	return vfs.NewFileInfo(filepath.Base(path), found.Mode), nil
}

func (r *Revision) ReadLink(path string) (string, error) {
	if !r.Contains(path) {
		return r.disk.ReadLink(path)
	}
	found, err := r.findNode(path)
	if err != nil {
		return "", err
	}
	target, err := found.ReadLink()
	return target, r.recordFailure(err)
}

func (r *Revision) ReadDir(path string) ([]fs.DirEntry, error) {
	if !r.Contains(path) {
		return r.disk.ReadDir(path)
	}
	found, err := r.findNode(path)
	if err != nil {
		return nil, err
	}
	entries, err := found.ReadDir()
	isOmitted := func(entry fs.DirEntry) bool { return r.IsOmittedBySparseCheckout(filepath.Join(path, entry.Name())) }
	return slices.DeleteFunc(entries, isOmitted), r.recordFailure(err)
}

func (r *Revision) ReadFile(path string, maxSize int64) ([]byte, error) {
	path, err := r.resolveSymlinks(path)
	if err != nil {
		return nil, err
	}
	if !r.Contains(path) {
		return r.disk.ReadFile(path, maxSize)
	}
	found, err := r.findNode(path)
	if err != nil {
		return nil, err
	}
	return r.readContent(path, found, maxSize)
}

// newUnknownRevisionError returns the error for a name that is not one revision, with a hint if it is a range.
func newUnknownRevisionError(revision string, isShallow bool) error {
	err := diag.Errorf(0, "git has no revision %q", revision)
	from, to, isRange := strings.Cut(revision, "..")
	if !isRange || strings.Contains(from, ":") {
		if isShallow {
			err.Hint("this clone is shallow, so it may lack the commit: run git fetch --unshallow").
				Hint("on GitHub, check out with fetch-depth: 0; on GitLab, set GIT_DEPTH to 0")
		}
		return err
	}
	to = strings.TrimPrefix(to, ".")
	return err.Hint("--rev takes one revision and no range, and compares it with the work tree").
		Hint(`for the changes of a branch, check it out and pass --rev "$(git merge-base %s %s)"`,
			cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
}
