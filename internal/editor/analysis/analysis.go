// Package analysis finds errors statically, across files. It serves `yisp check` and the editor.
package analysis

import (
	"context"
	"errors"
	"slices"
	"strings"

	"yisp/builtins"
	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/parallel"
	"yisp/loader"
)

// Analyzer outlines files on demand, each once. It belongs to one goroutine.
type Analyzer struct {
	Config      eval.Config
	ctx         context.Context
	outlines    map[string]*eval.Outline
	exports     map[*eval.Outline]*diag.Dictionary // of the modules in which a name was missing
	inspections inspectionResults
}

// New returns an analyzer.
func New(ctx context.Context, c eval.Config) *Analyzer {
	return &Analyzer{
		Config:      c,
		ctx:         ctx,
		outlines:    map[string]*eval.Outline{},
		exports:     map[*eval.Outline]*diag.Dictionary{},
		inspections: newInspectionResults(),
	}
}

// noCursor is the cursor offset for a file that is not being edited.
const noCursor = -1

// parseOutline outlines a file without the cache, and is safe for concurrent use. The outline has no File if the file
// cannot be read, and only errors if its format cannot contain code.
func (a *Analyzer) parseOutline(name string, cursor int) *eval.Outline {
	file, err := a.Config.Loader.ReadSource(name)
	if err != nil {
		return &eval.Outline{Errors: diag.AsList(0, err)}
	}
	reader, known := a.Config.FindReader(name)
	if !known || reader.IsProgram {
		var cursorPos diag.Pos
		if cursor != noCursor {
			cursorPos = file.Pos(cursor)
		}
		return eval.Analyze(a.ctx, a.Config, file, cursorPos)
	}
	o := &eval.Outline{File: file}
	if _, err := reader.Decode(file, a.Config.Origins); err != nil {
		o.Errors = diag.AsList(0, err)
	}
	return o
}

// Outline returns the resolver's outline of the named file.
func (a *Analyzer) Outline(name string) *eval.Outline {
	if a.outlines[name] == nil && a.IsData(name) {
		a.outlines[name] = a.newDataOutline(name)
	}
	if a.outlines[name] == nil {
		a.outlines[name] = a.parseOutline(name, noCursor)
	}
	return a.outlines[name]
}

// OutlineAt is Outline with the symbols that are visible at an offset.
func (a *Analyzer) OutlineAt(name string, offset int) *eval.Outline {
	a.outlines[name] = a.parseOutline(name, offset)
	return a.outlines[name]
}

// ResolveImport returns the outline of the file that a symbol of from imports, or nil.
func (a *Analyzer) ResolveImport(from *eval.Outline, s *eval.Symbol) *eval.Outline {
	if s == nil || s.Path == "" {
		return nil
	}
	name, err := a.Config.Loader.Locate(from.File.Dir, s.Path, true)
	if err != nil || !a.Config.Readers.IsProgram(name) {
		return nil
	}
	imported := a.Outline(name)
	if imported.File == nil {
		return nil
	}
	return imported
}

// Target is the result of resolving a use statically.
type Target struct {
	Outline *eval.Outline // where Symbol is defined
	Symbol  *eval.Symbol  // nil if the use is not bound
	Rest    []string      // the unresolved path segments
}

// ResolveUse resolves use through imports, and marks each symbol that it passes as used.
func (a *Analyzer) ResolveUse(from *eval.Outline, use eval.Use) Target {
	t := Target{Outline: from, Symbol: use.Symbol, Rest: strings.Split(use.Name, ".")[1:]}
	for len(t.Rest) > 0 {
		module := a.ResolveImport(t.Outline, t.Symbol)
		if module == nil {
			break
		}
		member := module.FindExport(t.Rest[0])
		if member == nil {
			break
		}
		member.IsUsed = true
		t = Target{Outline: module, Symbol: member, Rest: t.Rest[1:]}
	}
	return t
}

// Check returns the errors and warnings in files, and in the data files that they load.
func (a *Analyzer) Check(names []string) (all diag.List) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return a.outlines[name] != nil })
	outlines := make([]*eval.Outline, len(names))
	for _, name := range names {
		a.inspectAncestors(name) // A source may reference a file in any directory, so all are inspected first.
	}
	parallel.ForEach(len(names), func(i int) {
		if a.inspections.includesFile(names[i]) {
			outlines[i] = a.newDataOutline(names[i])
		} else {
			outlines[i] = a.parseOutline(names[i], noCursor)
		}
	})
	for i, name := range names {
		a.outlines[name] = outlines[i]
	}
	found := make([]diag.List, len(names))
	for i, o := range outlines {
		found[i] = a.FindProblems(o)
	}
	// Only now is it known which imports other files use indirectly.
	for i, o := range outlines {
		all = append(all, SortByPosition(append(found[i], FindUnusedImports(o)...))...)
	}
	return all
}

// SortByPosition sorts the problems of one file in place, and returns them.
func SortByPosition(problems diag.List) diag.List {
	slices.SortStableFunc(problems, func(a, b *diag.Error) int { return int(a.Pos) - int(b.Pos) })
	return problems
}

// FindProblems returns the errors in one file, including those in its references to other files.
func (a *Analyzer) FindProblems(o *eval.Outline) diag.List {
	found := slices.Clone(o.Errors)
	guards := map[string]bool{}
	for _, path := range o.ProbedPaths {
		guards[path] = true
	}
	for _, load := range o.Loads {
		if load.Use.Optional || hasExistenceCheck(load.Path, guards) {
			continue
		}
		err := a.checkLoad(o, load)
		if err != nil && !errors.Is(err, loader.ErrOffline) {
			found = append(found, diag.AsList(load.Pos, err)...)
		}
	}
	for _, use := range o.Uses {
		if use.Symbol != nil {
			found = append(found, a.checkUse(o, use)...)
		}
	}
	return found
}

// checkUse finds wrong arguments to a known function, and a name that an imported file does not bind.
func (a *Analyzer) checkUse(o *eval.Outline, use eval.Use) diag.List {
	t := a.ResolveUse(o, use)
	if len(t.Rest) == 0 {
		if use.Call == nil {
			return nil
		}
		return t.Symbol.CheckCall(use.Call, o.File, use.Pos)
	}
	module := a.ResolveImport(t.Outline, t.Symbol)
	if module == nil || module.IsPartial || use.IsOptional {
		return nil
	}
	missing := t.Rest[0]
	err := diag.Errorf(use.Pos, "%s binds no %q", module.File.Name, missing)
	return diag.List{err.Suggest(missing, a.getExportNames(module).Candidates(missing))}
}

func (a *Analyzer) getExportNames(module *eval.Outline) *diag.Dictionary {
	if a.exports[module] == nil {
		names := make([]string, len(module.Exports))
		for i, s := range module.Exports {
			names[i] = s.Name
		}
		a.exports[module] = diag.NewDictionary(names)
	}
	return a.exports[module]
}

// FindUnusedImports returns a warning for each import in o that no file analyzed so far uses.
func FindUnusedImports(o *eval.Outline) (warnings diag.List) {
	for _, s := range o.Symbols {
		if s.Kind == eval.Import && !s.IsUsed && !o.IsPartial {
			warning := diag.Errorf(s.Pos, "the import %s is not used", s.Name)
			warning.Warning = true
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// ResolveLoad returns the files that load reads, and the field that a ref selects.
func (a *Analyzer) ResolveLoad(o *eval.Outline, load eval.Load) (names []string, field string, err error) {
	return builtins.ResolveFiles(&a.Config, o.File, load.Path, load.Use)
}

// FindDependents maps each file that one of names loads by a literal path to the files that load it. It caches no
// outline, as names may be a whole repository.
func (a *Analyzer) FindDependents(names []string) map[string][]string {
	dependents := map[string][]string{}
	outlines := parallel.MapOrdered(len(names), func(i int) *eval.Outline { return a.parseOutline(names[i], noCursor) })
	for i, o := range outlines {
		if a.ctx.Err() != nil {
			break
		}
		for _, load := range o.Loads {
			loaded, _, _ := a.ResolveLoad(o, load) // a wrong path loads nothing
			for _, name := range loaded {
				dependents[name] = append(dependents[name], names[i])
			}
		}
	}
	return dependents
}

// hasExistenceCheck reports whether the file tests the existence of path or of a prefix. The path may then be missing.
func hasExistenceCheck(path string, guards map[string]bool) bool {
	for length := range len(path) + 1 {
		if guards[path[:length]] {
			return true
		}
	}
	return false
}

// checkLoad reports a path that does not resolve.
func (a *Analyzer) checkLoad(o *eval.Outline, load eval.Load) error {
	names, _, err := a.ResolveLoad(o, load)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := a.checkLoadedFile(name, load.Use); err != nil {
			return err
		}
	}
	return nil
}

// checkLoadedFile reports a URL that is not pinned, and a data file that does not parse. Each data file is reported
// once. A loaded program is checked only if it is passed to Check itself.
func (a *Analyzer) checkLoadedFile(name string, use eval.PathUse) error {
	if a.Config.Loader.IsDir(name) {
		return a.checkSourceDir(name, use)
	}
	if loader.IsURL(name) {
		_, err := a.Config.Loader.ReadFile(name)
		return err
	}
	reader, known := a.Config.FindReader(name)
	asText := use.Access == eval.ReadBytes || reader.IncludedAsText && use.Access != eval.LoadData
	if asText || !known || reader.IsProgram || a.outlines[name] != nil {
		return nil
	}
	return a.Outline(name).Errors.Err()
}

// checkSourceDir is checkLoadedFile for each file of another tool's source, if its source loader has readers.
func (a *Analyzer) checkSourceDir(dir string, use eval.PathUse) error {
	sourceLoader := a.Config.FindSourceLoader(dir)
	if sourceLoader == nil || len(sourceLoader.Readers) == 0 {
		return nil
	}
	matches, err := a.Config.Loader.Glob(dir, "*")
	if err != nil {
		return err
	}
	var errs diag.List
	for _, match := range matches {
		if match.IsDir || !loader.FilePatterns(sourceLoader.FilePatterns).Match(match.Path) {
			continue
		}
		if err := a.checkLoadedFile(match.Name, use); err != nil {
			errs = append(errs, diag.AsList(0, err)...)
		}
	}
	return errs.Err()
}
