package engine

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/parallel"
	"yisp/internal/review/diff"
	"yisp/internal/vfs"
	"yisp/loader"
	"yisp/value"
)

// findDependencies returns what the backend reads for docs if they are written to outputFile. An empty outputFile means
// the entry point's directory.
func (r *run) findDependencies(docs []value.Value, outputFile string) domain.Dependencies {
	finder, ok := r.listDomains().Detect(docs).(domain.DependencyFinder)
	if !ok {
		return domain.Dependencies{}
	}
	return finder.FindDependencies(docs, r.getDestination(outputFile).Dir, r.listInputs())
}

// pathPair is the path of a file on each side of a comparison.
type pathPair struct{ old, new string }

// compareDependencies sets the dependencies of two evaluated sides, and returns a change for each that differs. Files
// are matched by their paths from the entry point's directory. The cache may be nil.
func compareDependencies(
	oldSide, newSide *entryPointBuild, cache *parallel.Memo[pathPair, *diff.Change],
) []diff.Change {
	oldSide.findDependencies()
	newSide.findDependencies()
	if !oldSide.hasDocs || !newSide.hasDocs {
		return nil
	}
	pairs := map[pathPair]bool{}
	// An output that changes though the build does not has been edited, and Terraform reads it.
	for _, path := range newSide.buildOutputs {
		if slices.Contains(oldSide.buildOutputs, path) && slices.EqualFunc(oldSide.docs, newSide.docs, value.Equal) {
			pairs[pathPair{old: path, new: path}] = true
		}
	}
	for path := range oldSide.dependencies {
		pairs[pathPair{old: path, new: oldSide.findCounterpartPath(path, newSide)}] = true
	}
	for path := range newSide.dependencies {
		pairs[pathPair{old: newSide.findCounterpartPath(path, oldSide), new: path}] = true
	}
	byFile := map[string]diff.Change{}
	for pair := range pairs {
		if change := cache.Get(pair, func() *diff.Change {
			return compareFiles(oldSide, newSide, pair)
		}); change != nil {
			byFile[change.Resource] = *change
		}
	}
	var changes []diff.Change
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		changes = append(changes, byFile[name])
	}
	return changes
}

func (s *entryPointBuild) findDependencies() {
	if !s.hasDocs {
		return
	}
	found := s.run.findDependencies(s.docs, "")
	if found.Inputs == nil {
		return
	}
	s.buildOutputs = found.BuildOutputs
	s.dependencies = map[string]bool{}
	for path, kind := range found.Inputs {
		if kind == loader.InputFile {
			s.dependencies[path] = true
		}
	}
	for _, dir := range found.OutsideModules {
		s.run.warnings.all.Add(
			diag.Errorf(0, "the module %s is outside the root, and is not compared", s.run.workspace.relativePath(dir)).
				Hint("pass a parent directory with --root"))
	}
}

// findCounterpartPath returns the path that corresponds on the other side to one of this side's dependencies.
func (s *entryPointBuild) findCounterpartPath(path string, other *entryPointBuild) string {
	relative, _ := filepath.Rel(s.run.projectStates[0].dir, path) // Both are under one root.
	counterpart := filepath.Join(other.run.projectStates[0].dir, relative)
	if !other.dependencies[counterpart] && other.dependencies[path] {
		return path
	}
	return counterpart
}

// compareFiles returns the change between two files, or nil if they are equal. One that cannot be read has changed.
func compareFiles(oldSide, newSide *entryPointBuild, paths pathPair) *diff.Change {
	if oldSide.run.workspace == newSide.run.workspace && paths.old == paths.new {
		return nil
	}
	oldFile, oldErr := oldSide.readDependency(paths.old)
	newFile, newErr := newSide.readDependency(paths.new)
	if oldErr == nil && newErr == nil && bytes.Equal(oldFile.Content, newFile.Content) {
		return nil
	}
	switch {
	case vfs.IsMissing(oldErr):
		return diff.NewFileChange(diff.Added, oldFile, newFile)
	case vfs.IsMissing(newErr):
		return diff.NewFileChange(diff.Removed, oldFile, newFile)
	}
	return diff.NewFileChange(diff.Changed, oldFile, newFile)
}

// readDependency names the file by the target of any symlink, as that is the file that was edited.
func (s *entryPointBuild) readDependency(path string) (diff.File, error) {
	w := s.run.workspace
	content, err := s.run.projectStates[0].project.store.ReadFile(path)
	return diff.File{Name: w.relativePath(vfs.RealPath(w.cachedFS, path)), Content: content}, err
}
