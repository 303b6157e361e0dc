package lsp

import (
	"iter"
	"path/filepath"
	"slices"

	"yisp/internal/format/readers"
)

// listEntryPoints yields the files whose builds may use the named one, nearest first, and whether each is known to.
// Ancestor index files come first, because one of them usually suffices and the rest need a search of the whole
// project.
func listEntryPoints(project *Project, name string) iter.Seq2[string, bool] {
	return func(yield func(entryPoint string, isKnownDependent bool) bool) {
		for _, index := range findAncestorIndexFiles(project, name) {
			if !yield(index, index == name) {
				return
			}
		}
		for _, entryPoint := range findDependentEntryPoints(project, name) {
			if !yield(entryPoint, true) {
				return
			}
		}
	}
}

// listNearestEntryPoints yields the first maxCount distinct results of listEntryPoints.
func listNearestEntryPoints(project *Project, name string, maxCount int) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		for entryPoint := range listEntryPoints(project, name) {
			if seen[entryPoint] {
				continue
			}
			seen[entryPoint] = true
			if !yield(entryPoint) || len(seen) == maxCount {
				return
			}
		}
	}
}

// findAncestorIndexFiles returns the index files from the named file's directory up to the project root.
func findAncestorIndexFiles(project *Project, name string) []string {
	var indexes []string
	for dir := filepath.Dir(name); ; dir = filepath.Dir(dir) {
		if index := findIndexFile(project, dir); index != "" {
			indexes = append(indexes, index)
		}
		if dir == project.Loader.Root || dir == filepath.Dir(dir) {
			return indexes
		}
	}
}

// findDependentEntryPoints returns, nearest first, the entry points that transitively load the named file by literal
// paths. An entry point is an index file, or a file that nothing loads.
func findDependentEntryPoints(project *Project, name string) []string {
	files, _ := project.Loader.ListSourceFiles(project.Loader.Root) // A partial list suffices.
	files = slices.DeleteFunc(files, func(file string) bool { return !isYAML(file) })
	dependents := project.FindDependents(files)

	var found []string
	queued := map[string]bool{name: true}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if len(dependents[file]) == 0 || file == findIndexFile(project, filepath.Dir(file)) {
			found = append(found, file)
		}
		for _, dependent := range dependents[file] {
			if !queued[dependent] {
				queued[dependent] = true
				queue = append(queue, dependent)
			}
		}
	}
	if len(found) == 0 {
		// The files load each other in a cycle, which a build of any of them reports.
		return []string{name}
	}
	return found
}

// findIndexFile returns the index file of dir, or "" if it has none.
func findIndexFile(project *Project, dir string) string {
	index, _ := project.Loader.Locate(dir, ".", true)
	return index
}

func isYAML(name string) bool { return readers.NewStandardTable().IsProgram(name) }
