// Package output writes a build's output to the disk without losing existing data.
package output

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"yisp/internal/atomicfile"
	"yisp/internal/diag"
	"yisp/internal/parallel"
	"yisp/loader"
)

// Destination writes the results of one build.
type Destination struct {
	Dir    string // the base of relative paths
	Inputs map[string]loader.InputKind
	// Dependencies are what the backend reads by itself. A depfile lists them with the inputs.
	Dependencies map[string]loader.InputKind
	// Roots are those of the projects, in which a symlink is not trusted.
	Roots []string
	// Warn receives each warning about the destination before anything is written. If it returns an error, nothing is.
	Warn func(*diag.Error) error
}

func (d Destination) absolutePath(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(d.Dir, path)
}

// WriteFile replaces the file at path, and depfile unless that is empty. Both are on the disk before either is
// replaced. Without a depfile, a file that already has the content keeps its modification time, so that Make does not
// rebuild its dependents.
func (d Destination) WriteFile(path, depfile string, content io.WriterTo) error {
	guard := d.newGuard()
	if err := guard.checkFile(path); err != nil {
		return err
	}
	pending, err := atomicfile.Prepare(d.absolutePath(path), content)
	if err != nil {
		return err
	}
	defer pending.Discard()
	if depfile == "" {
		if pending.IsUnchanged() {
			return nil
		}
		return pending.Commit()
	}
	if err := d.writeDepfile(guard, depfile, path); err != nil {
		return err
	}
	if err := pending.Commit(); err != nil {
		return err
	}
	// Writing the file changed its directory. That may be a prerequisite, so the file must not be older.
	if dir, err := os.Stat(filepath.Dir(d.absolutePath(path))); err == nil {
		_ = os.Chtimes(d.absolutePath(path), time.Time{}, dir.ModTime()) // at worst, Make builds once more
	}
	return nil
}

// WriteFiles replaces files, by their paths. All are on the disk before any is replaced, and one that already has the
// content keeps its modification time.
func (d Destination) WriteFiles(files map[string]File) error {
	guard := d.newGuard()
	paths := slices.Sorted(maps.Keys(files))
	pending := make([]*atomicfile.PendingWrite, len(paths))
	defer func() {
		for _, p := range pending {
			if p != nil {
				p.Discard()
			}
		}
	}()
	err := parallel.TryEach(len(paths), func(i int) (err error) {
		if err := guard.checkFile(paths[i]); err != nil {
			return err
		}
		pending[i], err = atomicfile.Prepare(d.absolutePath(paths[i]), files[paths[i]].Content)
		return err
	})
	if err != nil {
		return err
	}
	return parallel.TryEach(len(pending), func(i int) error {
		if pending[i].IsUnchanged() {
			return nil
		}
		return pending[i].Commit()
	})
}

func (d Destination) writeDepfile(guard *inputGuard, depfile, target string) error {
	if filepath.Clean(d.absolutePath(depfile)) == filepath.Clean(d.absolutePath(target)) {
		return errors.New("the depfile and the output are the same file")
	}
	if err := guard.checkFile(depfile); err != nil {
		return err
	}
	rule, err := d.formatMakeRule(target, depfile)
	if err != nil {
		return err
	}
	return atomicfile.Write(d.absolutePath(depfile), []byte(rule))
}
