// Package dependency finds the files that Terraform reads for a root module besides its own configuration: local child
// modules, automatically loaded variable files, and the targets of path expressions. It evaluates only the parts of
// paths, and where a part is unknown it lists every file that could match.
package dependency

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/module"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/format"
	"yisp/internal/format/hcl"
	"yisp/internal/format/syntax"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/internal/vfs"
	"yisp/loader"
	"yisp/value"
)

// Finder finds dependencies under one project root. It reads each directory and each module once,
// and is safe for concurrent use.
type Finder struct {
	Store *loader.Store
	// IsIgnored, if set, reports the files and directories that are never dependencies.
	IsIgnored func(path string) bool

	listings parallel.Memo[string, []fs.DirEntry]
	scans    parallel.Memo[string, moduleReferences] // by a module's directory or a template's path
}

// Root is a root module.
type Root struct {
	// Dir is Terraform's working directory. It is absolute, with symlinks resolved.
	Dir string
	// Docs are the configuration that yisp builds for Dir.
	Docs []value.Value
	// Sources are the paths that Docs were built from. Those in Dir are not read again.
	Sources map[string]loader.InputKind
}

// dependencySearch is the state of one call to Find.
type dependencySearch struct {
	*Finder
	domain.Dependencies
	rootDir          string
	visitedModules   map[string]bool
	visitedPaths     map[string]bool
	visitedTemplates map[string]bool
	hasUnknownPath   bool
}

// Find returns the dependencies of a root module.
func (f *Finder) Find(root Root) domain.Dependencies {
	s := &dependencySearch{
		Finder:           f,
		Dependencies:     domain.Dependencies{Inputs: map[string]loader.InputKind{root.Dir: loader.InputDir}},
		rootDir:          root.Dir,
		visitedModules:   map[string]bool{},
		visitedPaths:     map[string]bool{},
		visitedTemplates: map[string]bool{},
	}
	docs := slices.Clone(root.Docs)
	var variableFiles []value.Value
	for _, path := range s.listFiles(root.Dir) {
		_, isSource := root.Sources[path]
		switch name := filepath.Base(path); {
		case name == provider.LockFile:
			s.addFile(path)
		case language.IsAutoLoadedVariableFile(name):
			s.addFile(path)
			variableFiles = append(variableFiles, f.parseFile(path))
		case module.IsFile(name) && !isSource:
			if doc := f.parseFile(path); isBuildOutput(name, doc, root.Docs) {
				s.BuildOutputs = append(s.BuildOutputs, path)
			} else {
				s.addFile(path)
				docs = append(docs, doc)
			}
		}
	}
	s.addReferences(root.Dir, scanModule(docs, variableFiles))
	if s.hasUnknownPath {
		s.walkFiles(root.Dir, map[string]bool{}, func(path string) {
			if _, isSource := root.Sources[path]; !isSource && !format.HasExtension(path, ".md") {
				s.addFile(path)
			}
		})
	}
	for _, path := range s.BuildOutputs {
		delete(s.Inputs, path) // A pattern may have matched it.
	}
	return s.Dependencies
}

// isBuildOutput reports whether doc, the content of a file in the root module, is an earlier build of docs.
// No other file can define the same addresses.
func isBuildOutput(name string, doc value.Value, docs []value.Value) bool {
	if !format.HasExtension(name, ".json") || language.IsOverride(name) {
		return false
	}
	addresses := map[string]bool{}
	for b := range language.Blocks(doc) {
		addresses[b.Address()] = b.IsNamed()
	}
	return slices.ContainsFunc(language.ListBlocks(docs), func(b language.Block) bool { return addresses[b.Address()] })
}

// parseFile returns the content of a configuration file or a variable file. It returns None for an invalid one,
// which Terraform would reject.
func (f *Finder) parseFile(path string) value.Value {
	data, err := f.Store.ReadFile(path)
	file := &diag.File{Name: path, Path: path, Text: syntax.Decode(data)}
	origins := provenance.NewOrigins()
	if err != nil || origins.Files.Add(file) != nil {
		return value.Value{}
	}
	if format.HasExtension(path, ".tfvars") {
		docs, _ := hcl.NewTfvarsReader().Decode(file, origins)
		return value.NewList(docs)
	}
	doc, _ := module.ReadFile(file, origins)
	return doc
}

func (s *dependencySearch) addReferences(moduleDir string, found moduleReferences) {
	for _, source := range found.modules {
		s.addModule(filepath.Join(moduleDir, source))
	}
	for pattern := range found.paths {
		s.matchFiles(moduleDir, pattern, s.visitedPaths, s.addFile)
	}
	for pattern := range found.templates {
		s.matchFiles(moduleDir, pattern, s.visitedTemplates, s.addTemplate)
	}
	s.hasUnknownPath = s.hasUnknownPath || found.hasUnknownPath
}

func (s *dependencySearch) addTemplate(path string) {
	s.addFile(path)
	s.addReferences(s.rootDir, s.scans.Get(path, func() moduleReferences {
		data, _ := s.Store.ReadFile(path) // Terraform cannot read it either.
		return scanTemplate(syntax.Decode(data))
	}))
}

func (s *dependencySearch) addModule(dir string) {
	if s.visitedModules[dir] {
		return
	}
	s.visitedModules[dir] = true
	realDir, isDir, err := s.Store.Resolve(dir)
	if errors.Is(err, vfs.ErrOutsideRoot) {
		s.OutsideModules = append(s.OutsideModules, dir)
	}
	if !isDir {
		return
	}
	s.Inputs[dir] = loader.InputDir
	// The paths keep any symlink, so that they change when its target does.
	files := slices.DeleteFunc(s.listFiles(dir), func(path string) bool { return !module.IsFile(filepath.Base(path)) })
	for _, path := range files {
		s.addFile(path)
	}
	s.addReferences(realDir, s.scans.Get(realDir, func() moduleReferences {
		docs := make([]value.Value, len(files))
		parallel.ForEach(len(files), func(i int) { docs[i] = s.parseFile(files[i]) })
		return scanModule(docs, nil)
	}))
}

// matchFiles calls visit for the files that the anchored pattern matches, unless pattern is in visited. A directory
// matches all its files.
func (s *dependencySearch) matchFiles(moduleDir, pattern string, visited map[string]bool, visit func(path string)) {
	anchorDir := s.rootDir
	if strings.HasPrefix(pattern, moduleAnchor) {
		anchorDir = moduleDir
	}
	pattern = pattern[len(moduleAnchor):]
	literal, _, hasWildcard := strings.Cut(pattern, wildcard)
	dir, rest := pattern, wildcard
	if hasWildcard {
		splitIndex := strings.LastIndex(literal, "/") + 1
		dir, rest = pattern[:splitIndex], pattern[splitIndex:]
	}
	if strings.Contains(rest, "..") || strings.Contains(rest, "/./") || strings.Contains(rest, "//") {
		rest = wildcard
	}
	baseDir := filepath.Join(anchorDir, dir)
	if visited[baseDir+"/"+rest] || !s.existsInListing(baseDir) {
		return
	}
	visited[baseDir+"/"+rest] = true
	s.walkFiles(baseDir, map[string]bool{}, func(path string) {
		relative, _ := vfs.RelativeTo(baseDir, path)
		if path == baseDir && !hasWildcard || path != baseDir && matchPattern(rest, filepath.ToSlash(relative)) {
			visit(path)
		}
	})
}

// existsInListing reports whether path exists, using the cached listing of its directory. Most candidates do not, and
// this saves a system call for each.
func (s *dependencySearch) existsInListing(path string) bool {
	_, found := slices.BinarySearchFunc(s.readDir(filepath.Dir(path)), filepath.Base(path),
		func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
	return found || path == s.Store.Root()
}

// walkFiles calls visit for each file at or below path. It enters each directory once, as visitedDirs records.
func (s *dependencySearch) walkFiles(path string, visitedDirs map[string]bool, visit func(path string)) {
	realPath, isDir, err := s.Store.Resolve(path)
	switch {
	case err != nil || visitedDirs[realPath] || s.isExcluded(path):
	case !isDir:
		visit(path)
	default:
		visitedDirs[realPath] = true
		s.Inputs[path] = loader.InputDir
		for _, entry := range s.readDir(path) {
			s.walkFiles(filepath.Join(path, entry.Name()), visitedDirs, visit)
		}
	}
}

func (s *dependencySearch) addFile(path string) {
	if !s.isExcluded(path) {
		s.Inputs[path] = loader.InputFile
	}
}

// isExcluded reports whether path is ignored, or is written by Terraform.
func (f *Finder) isExcluded(path string) bool {
	name := filepath.Base(path)
	isState := format.HasExtension(name, ".tfstate", ".tfstate.backup", ".tfstate.d", ".tfstate.lock.info")
	return name == ".terraform" || isState || f.IsIgnored != nil && f.IsIgnored(path)
}

// listFiles returns the paths of the entries of dir that are not directories.
func (f *Finder) listFiles(dir string) []string {
	var paths []string
	for _, entry := range f.readDir(dir) {
		if !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func (f *Finder) readDir(dir string) []fs.DirEntry {
	return f.listings.Get(dir, func() []fs.DirEntry {
		entries, _ := f.Store.ReadDir(dir) // Terraform cannot read such a directory either.
		return entries
	})
}
