package engine

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/format"
	"yisp/internal/vfs"
	"yisp/loader"
)

// findUnreadFiles returns the configuration files under a selection's paths that differ from a revision, and that
// none of the sides read. A diff cannot show what those change, so they get a warning.
func (r *run) findUnreadFiles(rev *revision, s Selection, sides []*entryPointBuild) ([]string, error) {
	w := r.workspace
	roots := map[string]bool{}
	for _, path := range s.Paths {
		root, _ := cutTreeSuffix(filepath.ToSlash(path))
		roots[w.resolveArgument(root).path] = true
	}
	// Terraform accepts a variable file from any directory, and teams often keep them in a separate one. It may also
	// read what a sparse checkout omits.
	finders := slices.Collect(domain.Implementations[domain.DependencyFinder](backends{}.listDomains()))
	hasDependencies := slices.ContainsFunc(sides, func(s *entryPointBuild) bool { return s.dependencies != nil })
	unread := map[string]bool{}
	for _, path := range rev.files.ListPossiblyChangedFiles(func(dir string) bool {
		return isInSearchedTree(dir, roots)
	}) {
		name := filepath.Base(path)
		isExternalInput := func(d domain.DependencyFinder) bool { return d.IsExternalInput(name) }
		mayBeRead := hasDependencies && (slices.ContainsFunc(finders, isExternalInput) ||
			rev.files.IsOmittedBySparseCheckout(path))
		if isConfigurationFile(name) && (mayBeRead || isInSearchedTree(path, roots)) {
			unread[path] = true
		}
	}
	removeReadFilesFromSet(unread, sides)

	names, err := r.listChangedFiles(rev, slices.Sorted(maps.Keys(unread)), s.Exclude)
	if len(names) > 0 {
		r.warnings.all.Add(newUnreadWarning(names))
	}
	return names, err
}

// listChangedFiles returns the names of those candidates that differ from a revision, without the ones that
// the patterns in exclude or an ignore file match.
func (r *run) listChangedFiles(rev *revision, candidates, exclude []string) (names []string, err error) {
	w := r.workspace
	// A separate run keeps the ignore files out of the entry point's inputs.
	d := &entryPointDiscovery{run: w.newRun(r.ctx, r.options)}
	if d.flagPatterns, err = w.parseExcludeFlags(exclude); err != nil {
		return nil, err
	}
	ignoredDir := "" // the directory whose ignore files are in filePatterns
	for _, path := range candidates {
		if dir := filepath.Dir(path); dir != ignoredDir {
			state, err := d.openProjectState(rev.files.TopLevel())
			if err != nil {
				return nil, err
			}
			d.filePatterns, ignoredDir = nil, dir
			if err := d.readIgnoreFilesAbove(state, path); err != nil {
				return nil, d.redactError(err)
			}
		}
		if !d.isExcluded(path) && rev.files.HasChanged(path) {
			names = append(names, w.relativePath(path))
		}
	}
	return names, nil
}

// removeReadFilesFromSet deletes from paths each file that one of the sides read, directly or through a symlink,
// and their own output.
func removeReadFilesFromSet(paths map[string]bool, sides []*entryPointBuild) {
	type workspacePath struct {
		workspace *Workspace
		path      string
	}
	read := map[workspacePath]bool{}
	for _, s := range sides {
		for path, kind := range s.run.listInputs() {
			if kind == loader.InputFile {
				read[workspacePath{s.run.workspace, path}] = true
			}
		}
		for path := range s.dependencies {
			read[workspacePath{s.run.workspace, path}] = true
		}
		for _, path := range s.buildOutputs {
			delete(paths, path)
		}
	}
	for file := range read {
		delete(paths, file.path)
	}
	for file := range read {
		if len(paths) > 0 {
			delete(paths, vfs.RealPath(file.workspace.cachedFS, file.path))
		}
	}
}

// isInSearchedTree reports whether path is one of roots, or below one and in no directory that discovery skips by its
// name.
func isInSearchedTree(path string, roots map[string]bool) bool {
	for !roots[path] {
		path = filepath.Dir(path)
		name := filepath.Base(path)
		if !roots[path] && (strings.HasPrefix(name, ".") || name == "node_modules" || path == filepath.Dir(path)) {
			return false
		}
	}
	return true
}

// isConfigurationFile reports whether a file name is that of configuration, and not of documentation, source code,
// a test, a package manifest or a development tool's settings.
func isConfigurationFile(name string) bool {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	packageManifests := []string{
		"package.json", "package-lock.json", "pnpm-lock.yaml", "tsconfig.json",
		"pyproject.toml", "Cargo.toml", "pom.xml",
	}
	switch {
	case name == ".env", strings.HasPrefix(name, ".env."), strings.HasPrefix(name, ".argocd-source"):
		return true
	case strings.HasPrefix(name, "."), slices.Contains(packageManifests, name):
		return false
	case format.HasExtension(stem, ".test", ".expected", ".tftest", ".tofutest"):
		return false
	}
	return format.HasExtension(name,
		".yaml", ".yml", ".yisp", ".kyaml", ".json", ".jsonc", ".json5", ".toml", ".env", ".xml",
		".tf", ".tofu", ".tfvars", ".tfbackend", ".hcl", ".tftpl", ".tpl", ".tmpl", ".gotmpl",
		".properties", ".ini", ".conf", ".cfg", ".jsonnet", ".libsonnet", ".cue")
}

func newUnreadWarning(names []string) *diag.Error {
	subject, pronoun := diag.FormatCount(len(names), "changed file"), "their"
	if len(names) == 1 {
		subject, pronoun = "this changed file", "its"
	}
	warning := diag.Errorf(0, "no entry reads %s, so the diff does not show %s effect:", subject, pronoun)
	warning.Hints = slices.Clone(names)
	return warning.Hint("to stop listing a file, add it to %s", ignoreFileName)
}
