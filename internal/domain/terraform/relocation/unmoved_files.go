package relocation

import (
	"path"
	"path/filepath"
	"slices"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/format"
	"yisp/internal/format/hcl"
	"yisp/value"
)

// findUnmovedFiles returns a warning for the local state and the tests that are in ModuleDir and not in OutputDir.
func (r *Relocation) findUnmovedFiles() (warnings diag.List) {
	l := r.Thread.Loader
	for _, name := range r.defaultStatePaths {
		if path := filepath.Join(r.ModuleDir, name); r.existsOnlyAtFirstPath(path, filepath.Join(r.OutputDir, name)) {
			const message = "Terraform will not find the local state %s, and will plan to create every resource again"
			warnings = append(warnings, diag.Errorf(0, message, l.DisplayName(path)).
				Hint("move it to the output directory before the first plan"))
		}
	}
	testPatterns := []string{"*.tftest.hcl", "*.tftest.json", "*.tofutest.hcl", "*.tofutest.json"}
	hasTests := func(dir string) bool { return l.HasMatchingFile(dir, testPatterns) }
	for _, subdir := range []string{".", "tests"} {
		if dir := filepath.Join(r.ModuleDir, subdir); hasTests(dir) && !hasTests(filepath.Join(r.OutputDir, subdir)) {
			const message = "Terraform will not run the tests in %s, because the output is for another directory"
			warnings = append(warnings, diag.Errorf(0, message, l.DisplayName(dir)).
				Hint("copy or symlink them into the output directory"))
		}
	}
	return warnings
}

// WarnAboutVariableFiles warns about each file in ModuleDir whose variables Terraform will no longer load
// automatically. The warnings have no position, since a line of such a file may contain a secret.
func (r *Relocation) WarnAboutVariableFiles() error {
	files, err := listVariableFiles(r.Thread.Loader, r.ModuleDir)
	outputVariables := r.readOutputVariables()
	for _, file := range files {
		if len(outputVariables) > 0 && setsEveryVariable(outputVariables, r.readVariables(file)) {
			continue
		}
		const message = "Terraform will not load %s, because the output is for another directory"
		relativePath := path.Join(r.relativeDir, filepath.Base(file))
		r.Thread.Warn(diag.Errorf(0, message, r.Thread.Loader.DisplayName(file)).
			Hint("move it to the output directory, or run Terraform with -var-file=%s", relativePath))
	}
	return err
}

// setsEveryVariable reports whether each variable that original sets is also set in one of the replacements.
func setsEveryVariable(replacements []value.Value, original value.Value) bool {
	return original.Exists() && !slices.ContainsFunc(original.Names(), func(name string) bool {
		return !slices.ContainsFunc(replacements, func(values value.Value) bool { return values.Get(name).Exists() })
	})
}

// listDefaultStatePaths returns the default paths of the local backend that a module with these blocks uses.
func listDefaultStatePaths(blocks []language.Block) []string {
	paths := []string{defaultStateFile, defaultWorkspaceDir}
	for _, b := range blocks {
		if b.Scope != language.Settings {
			continue
		}
		if b.Body.Get("cloud").Exists() || b.Body.Get("state_store").Exists() {
			return nil
		}
		for _, backend := range listBackends(b.Body) {
			paths = slices.DeleteFunc(paths, func(path string) bool {
				return isRemoteBackend(backend) ||
					path == defaultStateFile && backend.Body.Get("path").Exists() ||
					path == defaultWorkspaceDir && backend.Body.Get("workspace_dir").Exists()
			})
		}
	}
	return paths
}

// listVariableFiles returns the variable files that Terraform loads automatically when it runs in dir.
func listVariableFiles(l eval.Loader, dir string) ([]string, error) {
	matches, err := l.Glob(dir, "*.{tfvars,tfvars.json}")
	var files []string
	for _, match := range matches {
		if !match.IsDir && language.IsAutoLoadedVariableFile(match.Path) {
			files = append(files, match.Name)
		}
	}
	return files, err
}

// readOutputVariables returns the content of the variable files in OutputDir.
func (r *Relocation) readOutputVariables() (contents []value.Value) {
	files, _ := listVariableFiles(r.UntrackedLoader, r.OutputDir)
	for _, file := range files {
		contents = append(contents, r.readVariables(file))
	}
	return contents
}

// readVariables returns None for a file that cannot be read, which Terraform reports.
func (r *Relocation) readVariables(file string) value.Value {
	docs, _ := r.Thread.Decode(file, format.Table{hcl.NewTfvarsReader()}.FindOr(file, format.JSON()))
	return value.NewList(docs).Item(0)
}
