package gitrev

import (
	"context"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/git"
	"yisp/internal/vfs"
)

// readNULSeparatedOutput runs a git command that ends each record of its output with a zero byte.
func (r *Revision) readNULSeparatedOutput(dir string, args ...string) []string {
	out, err := r.git.Run(dir, args...)
	_ = r.recordFailure(err) // Err reports it.
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// findStatusSkippedFiles returns the files whose changes git does not look for. The value is true for one that
// a sparse checkout omits.
func (r *Revision) findStatusSkippedFiles() map[string]bool {
	flagged := map[string]bool{}
	for _, record := range r.readNULSeparatedOutput(r.topLevel, "ls-files", "-z", "-v") {
		// The tag is H for an ordinary file, S for skip-worktree, and lower case for assume-unchanged.
		if tag, name, _ := strings.Cut(record, " "); tag != "H" {
			path := filepath.Join(r.topLevel, name)
			flagged[path] = strings.EqualFold(tag, "S") && !vfs.Exists(r.disk, path)
		}
	}
	return flagged
}

// findIgnoredFiles returns the untracked files and directories that an ignore rule matches.
func (r *Revision) findIgnoredFiles() map[string]bool {
	ignored := map[string]bool{}
	names := r.readNULSeparatedOutput(r.topLevel, "ls-files", "-z", "--others", "--ignored", "--exclude-standard",
		"--directory")
	for _, name := range names {
		ignored[filepath.Join(r.topLevel, name)] = true
	}
	return ignored
}

// IsOmittedBySparseCheckout reports whether a sparse checkout omits a file. The revision then omits it too, or it would
// look deleted.
func (r *Revision) IsOmittedBySparseCheckout(path string) bool {
	return r.listStatusSkippedFiles()[path]
}

// IsOutsideSparseCheckout reports whether a sparse checkout omits files at or below an absolute path.
// It reports false if there is no repository, or no git.
func IsOutsideSparseCheckout(ctx context.Context, path string) bool {
	client, err := git.NewClient(ctx)
	if err != nil {
		return false
	}
	dir := vfs.FindNearestDir(vfs.Disk{}, path)
	records, _ := client.Run(dir, "--literal-pathspecs", "ls-files", "-t", "--", path)
	return strings.Contains("\n"+records, "\nS ")
}

// IsIgnored reports whether git ignores a path of the work tree, so that no revision can have it.
func (r *Revision) IsIgnored(path string) bool {
	for ; r.Contains(path) && path != r.topLevel; path = filepath.Dir(path) {
		if r.listIgnored()[path] {
			return true
		}
	}
	return false
}

// ListPossiblyChangedFiles returns the files that may differ from the revision, sorted, going by git's index.
// They include deleted and untracked files, and those that a sparse checkout omits.
// A submodule is entered only if isSearched accepts it, as its old commit may not have been fetched.
func (r *Revision) ListPossiblyChangedFiles(isSearched func(dir string) bool) []string {
	candidates := map[string]bool{}
	for pending := slices.Clone(r.listChanges()); len(pending) > 0; pending = pending[1:] {
		c := pending[0]
		if c.submoduleCommit != "" && isSearched(c.path) && vfs.Exists(r.disk, filepath.Join(c.path, ".git")) {
			pending = append(pending, r.findChanges(c.path, c.submoduleCommit)...)
		} else {
			candidates[c.path] = true
		}
	}
	for path, isOmitted := range r.listStatusSkippedFiles() {
		if !isOmitted {
			candidates[path] = true
		}
	}
	return slices.Sorted(maps.Keys(candidates))
}

// change is a path that git's index does not show to be unchanged.
type change struct {
	path string
	// submoduleCommit is set if the old version has a submodule at path.
	submoduleCommit string
}

// findChanges returns the changes in the repository at dir since version, which is a tree or a commit.
func (r *Revision) findChanges(dir, version string) []change {
	var changes []change
	for _, name := range r.readNULSeparatedOutput(dir, "ls-files", "-z", "--others", "--exclude-standard") {
		changes = append(changes, change{path: filepath.Join(dir, name)})
	}
	// Each pair of records is ":OLD-MODE NEW-MODE OLD-ID NEW-ID STATUS" and a path.
	const submoduleMode = ":160000"
	records := r.readNULSeparatedOutput(dir, "diff-index", "-z", "--no-renames", "--ignore-submodules=none", version,
		"--")
	for pair := range slices.Chunk(records, 2) {
		c := change{path: filepath.Join(dir, pair[1])}
		if fields := strings.Fields(pair[0]); fields[0] == submoduleMode {
			c.submoduleCommit = fields[2]
		}
		changes = append(changes, c)
	}
	return changes
}

// HasChanged reports whether the file at a path, which the revision or the work tree has, differs between them.
func (r *Revision) HasChanged(path string) bool {
	file, err := r.findNode(path)
	if err != nil || file.Mode.IsDir() {
		return true
	}
	if file.Mode&fs.ModeSymlink != 0 {
		oldTarget, _ := r.ReadLink(path) // An error leaves the target empty.
		newTarget, _ := r.disk.ReadLink(path)
		return oldTarget != newTarget
	}
	_, currentID := r.readWorkTreeFile(path, file, math.MaxInt32)
	return currentID != file.ID()
}
