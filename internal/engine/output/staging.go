package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"yisp/internal/atomicfile"
	"yisp/internal/parallel"
	"yisp/internal/vfs"
)

// stagingDirName is the subdirectory of an output directory that contains new files until all are written. Only the
// process with the lock uses it, so any existing content is from a killed build.
const stagingDirName = ".yisp-staging"

// getStagedPath has no extension, so that no tool treats the file as a manifest.
func getStagedPath(index int) string { return path.Join(stagingDirName, strconv.Itoa(index)) }

// stageFiles writes names to a new staging directory, so that a full disk changes none of the old files.
func (out outputDirectory) stageFiles(ctx context.Context, names []string, files map[string]File) error {
	if err := out.root.RemoveAll(stagingDirName); err != nil {
		return err
	}
	if err := out.root.Mkdir(stagingDirName, 0o777); err != nil {
		return err
	}
	return parallel.TryEach(len(names), func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := out.stageFile(getStagedPath(i), names[i], files[names[i]].Content); err != nil {
			return fmt.Errorf("cannot write %s: %w", out.displayPath(names[i]), vfs.UnwrapPathError(err))
		}
		return nil
	})
}

// stageFile creates staged with the mode of the file name that it will replace.
func (out outputDirectory) stageFile(staged, name string, content io.WriterTo) error {
	if out.wasMissing[name] {
		return out.createFile(staged, content, 0o666)
	}
	old, err := out.root.Lstat(name)
	if err != nil {
		return out.createFile(staged, content, 0o666)
	}
	if err := out.createFile(staged, content, old.Mode().Perm()); err != nil {
		return err
	}
	return out.root.Chmod(staged, old.Mode().Perm()) // the umask may have narrowed it
}

func (out outputDirectory) createFile(name string, content io.WriterTo, mode fs.FileMode) error {
	file, err := out.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(file)
	return cmp.Or(err, file.Close())
}

func (out outputDirectory) removeStaging() {
	_ = out.root.RemoveAll(stagingDirName) // the next build tries again
}

func (out outputDirectory) moveStagedFiles(names []string) error {
	dirs := listParentDirs(names)
	if err := parallel.TryEach(len(dirs), func(i int) error { return out.root.MkdirAll(dirs[i], 0o777) }); err != nil {
		return err
	}
	return parallel.TryEach(len(names), func(i int) error { return out.root.Rename(getStagedPath(i), names[i]) })
}

// removeTemporaryFiles removes what killed writers of single files left in the directories of names.
func (out outputDirectory) removeTemporaryFiles(names []string) {
	for _, dir := range out.listExistingDirs(names) {
		atomicfile.RemoveStaleFiles(filepath.Join(out.root.Name(), dir))
	}
}

// removeFiles removes names, and the directories that become empty.
func (out outputDirectory) removeFiles(names []string) error {
	for _, name := range names {
		if err := out.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, dir := range slices.Backward(listParentDirs(names)) {
		// Removing a directory fails, as intended, unless it is empty.
		for dir != "." && out.root.Remove(dir) == nil {
			dir = path.Dir(dir)
		}
	}
	return nil
}
