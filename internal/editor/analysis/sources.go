package analysis

// This file detects the YAML files that belong to another tool's source, such as a kustomization, and so have no code.

import (
	"errors"
	"path/filepath"
	"slices"

	"yisp/builtins"
	"yisp/eval"
	"yisp/internal/diag"
	"yisp/loader"
)

// inspectionResults has the results of inspecting directories.
type inspectionResults struct {
	inspected map[string]bool // by directory
	reported  map[string]bool // by a diagnostic's position and message
	// problems has a key for each file that a source references, with the diagnostics to show for that file.
	problems map[string]diag.List
}

func newInspectionResults() inspectionResults {
	return inspectionResults{
		inspected: map[string]bool{}, reported: map[string]bool{}, problems: map[string]diag.List{},
	}
}

// IsData reports whether a source in the file's directory, in an ancestor, or inspected earlier references the file.
func (a *Analyzer) IsData(name string) bool {
	a.inspectAncestors(name)
	return a.inspections.includesFile(name)
}

// includesFile reports whether an inspected source references file.
func (s inspectionResults) includesFile(file string) bool {
	_, isNamed := s.problems[file]
	return isNamed
}

// inspectAncestors inspects the sources in the file's directory and in its ancestors, each once.
func (a *Analyzer) inspectAncestors(name string) {
	for dir := filepath.Dir(name); !a.inspections.inspected[dir]; dir = filepath.Dir(dir) {
		a.inspections.inspected[dir] = true
		for _, sourceLoader := range a.Config.SourceLoaders {
			if sourceLoader.Inspect != nil && a.hasMatchingFile(dir, sourceLoader.FilePatterns) {
				a.inspectSource(sourceLoader, dir)
			}
		}
	}
}

// hasMatchingFile reports whether a file in dir matches one of patterns. Testing literal names first avoids listing a
// large directory on each keystroke.
func (a *Analyzer) hasMatchingFile(dir string, patterns []string) bool {
	mayExist := func(pattern string) bool {
		return loader.HasWildcard(pattern) || a.Config.Loader.ExistsUntracked(dir, pattern)
	}
	return slices.ContainsFunc(patterns, mayExist) && a.Config.Loader.HasMatchingFile(dir, patterns)
}

// inspectSource assigns each diagnostic of a source to the file that contains it, or else to the source's first file.
func (a *Analyzer) inspectSource(sourceLoader eval.SourceLoader, dir string) {
	config := a.Config
	config.Warnings = new(diag.Warnings)
	files, err := sourceLoader.Inspect(eval.NewThread(a.ctx, config), dir+string(filepath.Separator))
	problems := a.inspections.problems
	isNamed := map[string]bool{}
	for _, name := range files {
		isNamed[name] = true
		if !a.inspections.includesFile(name) {
			problems[name] = nil
		}
	}
	found := config.Warnings.List()
	if err != nil {
		found = append(found, diag.AsList(0, err)...)
	}
	for _, problem := range found {
		// Nothing is downloaded or run here, and needing either is not an error in the source.
		if len(files) == 0 || errors.Is(problem, loader.ErrOffline) || errors.Is(problem, builtins.ErrNotAllowed) {
			continue
		}
		owner := files[0]
		if file := config.Origins.Files.File(problem.Pos); file != nil && isNamed[file.Path] {
			owner = file.Path
		}
		// Each overlay of a base reports the base's errors again.
		key := config.Origins.Files.Position(problem.Pos).String() + problem.Message
		if !a.inspections.reported[key] {
			a.inspections.reported[key] = true
			problems[owner] = append(problems[owner], problem)
		}
	}
}

// newDataOutline returns the outline of a file for which IsData is true. It has no symbols, only errors.
func (a *Analyzer) newDataOutline(name string) *eval.Outline {
	file, err := a.Config.Loader.ReadSource(name)
	if err != nil {
		return &eval.Outline{Errors: diag.AsList(0, err)}
	}
	return &eval.Outline{File: file, Errors: a.inspections.problems[name]}
}
