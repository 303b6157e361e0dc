package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"yisp/internal/atomicfile"
	"yisp/internal/diag"
	"yisp/internal/format/emit"
	"yisp/internal/parallel"
	"yisp/internal/vfs"
)

// outputDirectory is a directory that this process has locked.
type outputDirectory struct {
	root        *os.Root
	displayName string // as the user named it
	// wasMissing records, for each path that checkPaths has visited, whether it did not exist. That avoids most system
	// calls for a new directory.
	wasMissing map[string]bool
}

func (out outputDirectory) displayPath(name string) string {
	return filepath.Join(out.displayName, name)
}

// File is the content of a file, and the entry point that it belongs to.
type File struct {
	Owner   Owner
	Content emit.Output
}

// Update is what one build writes to an output directory.
type Update struct {
	Dir   string
	Files map[string]File // by their paths in Dir
	// Owners are the entry points that were built, including those that have no file.
	Owners []Owner
	// IsExclusive is set for an entry point that was built alone, and cannot share Dir with others.
	IsExclusive bool
	// FileName is the name of each entry point's only file, if they have one each.
	FileName string
	Sources  Sources
}

func (u Update) writesFile(name string) bool {
	_, isWritten := u.Files[name]
	return isWritten
}

// WriteDirectory writes u.Files, and removes the files that it wrote before for u.Owners or for a deleted entry point.
// It waits for other builds that write to the directory, until ctx ends.
func (d Destination) WriteDirectory(ctx context.Context, u Update) error {
	for _, name := range slices.Sorted(maps.Keys(u.Files)) {
		if !IsListablePath(name) {
			return fmt.Errorf(
				"cannot write %q: hidden and non-portable file names are not allowed in an output directory", name)
		}
	}
	if err := d.checkDirectoryPath(u.Dir); err != nil {
		return err
	}
	absoluteDir := d.absolutePath(u.Dir)
	if err := os.MkdirAll(absoluteDir, 0o777); err != nil {
		return err
	}
	unlock, err := atomicfile.LockDir(ctx, absoluteDir)
	if err != nil {
		return err
	}
	defer unlock()
	root, err := os.OpenRoot(vfs.RealPath(vfs.Disk{}, absoluteDir))
	if err != nil {
		return err
	}
	defer root.Close()

	dir := outputDirectory{root: root, displayName: u.Dir, wasMissing: map[string]bool{".": false}}
	before, err := dir.readFileList()
	if err != nil {
		return err
	}
	p, err := d.planUpdate(dir, before, u)
	if err != nil {
		return err
	}
	if before == nil {
		if err := d.warnOfUnlistedFiles(dir, p.after.names()); err != nil {
			return err
		}
	}
	return dir.applyPlan(ctx, p, u.Files)
}

// writePlan is a change to an output directory that has been checked for safety.
type writePlan struct {
	before, after fileList
	changed       []string // the files to write
	stale         []string // the files to remove
}

func (d Destination) planUpdate(out outputDirectory, before fileList, u Update) (writePlan, error) {
	kept, owned, err := d.splitByOwner(out, u, before)
	if err != nil {
		return writePlan{}, err
	}
	names := slices.Sorted(maps.Keys(u.Files))
	for _, name := range names {
		if existing, taken := kept[name]; taken {
			const message = "%s belongs to the entry %s, so %s cannot write it"
			writer := u.Files[name].Owner
			return writePlan{}, fmt.Errorf(message, out.displayPath(name), existing.owner.Subdirectory,
				writer.Subdirectory)
		}
	}
	stale := slices.DeleteFunc(owned.names(), u.writesFile)
	if err := out.checkPaths(slices.Concat(names, stale), d.newGuard()); err != nil {
		return writePlan{}, err
	}
	isAmongSources := out.containsSources(u)
	differs := make([]bool, len(names))
	digests := make([]string, len(names))
	err = parallel.TryEach(len(names), func(i int) (err error) {
		content := u.Files[names[i]].Content
		digests[i] = computeDigest(names[i], content)
		old, isListed := before[names[i]]
		differs[i], err = out.needsWrite(names[i], content, isListed && (old.digest != "" || !isAmongSources))
		return err
	})
	if err != nil {
		return writePlan{}, err
	}
	p := writePlan{before: before, after: kept}
	for i, name := range names {
		p.after[name] = fileRecord{owner: u.Files[name].Owner, digest: digests[i]}
		if differs[i] {
			p.changed = append(p.changed, name)
		}
	}
	p.stale, err = d.selectRemovableFiles(out, u, owned, stale)
	return p, err
}

func (out outputDirectory) applyPlan(ctx context.Context, p writePlan, files map[string]File) error {
	defer out.removeStaging()
	if err := out.stageFiles(ctx, p.changed, files); err != nil {
		return err
	}
	// Until the end the list has both old and new files, so that a killed process leaves none without an owner.
	combined := maps.Clone(p.after)
	for _, name := range p.stale {
		combined[name] = p.before[name]
	}
	if p.before == nil || !maps.Equal(combined, p.before) {
		if err := out.writeFileList(combined); err != nil {
			return err
		}
	}
	if err := out.moveStagedFiles(p.changed); err != nil {
		return err
	}
	out.removeTemporaryFiles(append(combined.names(), listFileName))
	if len(p.stale) == 0 {
		return nil
	}
	if err := out.removeFiles(p.stale); err != nil {
		return err
	}
	return out.writeFileList(p.after)
}

func (d Destination) warnOfUnlistedFiles(dir outputDirectory, names []string) error {
	manifests := dir.findProbableOutputFiles(names)
	if len(manifests) == 0 {
		return nil
	}
	const message = "%s contains manifests and no %s, so yisp cannot determine which are stale: %s"
	return d.Warn(diag.Errorf(0, message, dir.displayName, listFileName, diag.FormatNames(manifests)).
		Hint("files that this build does not write are never removed; delete any that should not be applied").
		Hint("keep %s with the files, also in version control", listFileName))
}

// checkPaths returns an error unless each of names may be written or removed.
func (out outputDirectory) checkPaths(names []string, guard *inputGuard) error {
	for _, name := range names {
		if err := guard.rejectInput(out.displayPath(name)); err != nil {
			return err
		}
		if err := out.rejectSymlink(name); err != nil {
			return err
		}
	}
	return nil
}

// rejectSymlink returns an error if name or one of its ancestors is a symlink, and records which of them are missing.
func (out outputDirectory) rejectSymlink(name string) error {
	if _, checked := out.wasMissing[name]; checked {
		return nil
	}
	dir := path.Dir(name)
	if err := out.rejectSymlink(dir); err != nil {
		return err
	}
	if out.wasMissing[dir] {
		out.wasMissing[name] = true
		return nil
	}
	info, err := os.Lstat(filepath.Join(out.root.Name(), name))
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return newSymlinkError(out.displayPath(name))
	}
	out.wasMissing[name] = errors.Is(err, fs.ErrNotExist)
	return nil
}

// listExistingDirs returns the parent directories of names, except those that were missing.
func (out outputDirectory) listExistingDirs(names []string) []string {
	return slices.DeleteFunc(listParentDirs(names), func(dir string) bool { return out.wasMissing[dir] })
}

// needsWrite reports whether the file name differs from content. It returns an error if it differs and is not listed.
func (out outputDirectory) needsWrite(name string, content emit.Output, listed bool) (bool, error) {
	if out.wasMissing[name] {
		return true, nil
	}
	old, err := out.root.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return true, nil
	case err != nil:
		return false, err
	case content.Equal(old):
		return false, nil
	case !listed:
		return false, diag.Errorf(0, "%s already exists, and yisp did not write it", out.displayPath(name)).
			Hint("move it or delete it")
	}
	return true, nil
}
