package engine

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/parallel"
	"yisp/internal/vfs"
	"yisp/loader"
	"yisp/value"
)

// Selection names many entry points. The public type Entries documents each field.
type Selection struct {
	Paths    []string
	Exclude  []string
	Progress func(done, total int)
}

// IsTree reports whether path has the form DIR/..., which matches every entry point at or below DIR.
func IsTree(path string) bool {
	_, isTree := cutTreeSuffix(filepath.ToSlash(path))
	return isTree
}

// cutTreeSuffix returns the DIR of DIR/..., or any other path unchanged.
func cutTreeSuffix(path string) (dir string, isTree bool) {
	if path == "..." {
		return ".", true
	}
	return strings.CutSuffix(path, "/...")
}

// entryPointDiscovery resolves a Selection to entry points. Its run records the inputs of that.
type entryPointDiscovery struct {
	*run
	flagPatterns excludePatterns // from --exclude; they apply to every entry point
	filePatterns excludePatterns // from ignore files; they apply only to the entry points of a tree
	// skipsIgnoreFiles is set if filePatterns were copied from another discovery.
	skipsIgnoreFiles bool
	// outputDir is not searched.
	outputDir string

	entryPoints    []*EntryPoint // in argument order and without duplicates
	isEntry        map[string]bool
	unmatchedPaths []string // the arguments that matched nothing, if that is allowed
	treeRoots      []string // the directories of the arguments that have the form DIR/...
	isWalked       map[string]bool
	// isCandidate marks the walked directories that have an index file or a kustomization.
	isCandidate map[string]bool
}

// entryPointCandidate is a path that is an entry point unless its main file shows otherwise.
type entryPointCandidate struct {
	state *projectState
	path  string
	// mainFile is the index file or the kustomization.
	mainFile string
}

// discover sets entryPoints to those of s. With allowsMissing, a path need not exist or match any.
func (d *entryPointDiscovery) discover(s Selection, allowsMissing bool) (err error) {
	if d.flagPatterns, err = d.workspace.parseExcludeFlags(s.Exclude); err != nil {
		return err
	}
	d.isWalked = map[string]bool{}
	d.isCandidate = map[string]bool{}
	paths := s.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	d.isEntry = map[string]bool{}
	for _, path := range paths {
		found, err := d.resolvePath(path, allowsMissing)
		if err != nil {
			return err
		}
		for _, entry := range found {
			if !d.isEntry[entry] {
				d.isEntry[entry] = true
				d.entryPoints = append(d.entryPoints, newEntryPoint(entry))
			}
		}
	}
	return nil
}

func (d *entryPointDiscovery) resolvePath(path string, allowsMissing bool) ([]string, error) {
	dir, isTree := cutTreeSuffix(filepath.ToSlash(path))
	if isTree && dir == "" {
		dir = "/"
	}
	arg := d.workspace.resolveArgument(dir)
	if arg.isStream || loader.IsURL(path) {
		return nil, errors.New("only a file or a directory can be one of multiple entries")
	}
	state, err := d.openProjectState(arg.dir)
	if err != nil {
		return nil, err
	}
	files := d.workspace.view.files
	if allowsMissing && (!vfs.Exists(files, arg.path) ||
		!isTree && !listSourcePatterns().IsEntryPoint(files, arg.path)) {
		d.unmatchedPaths = append(d.unmatchedPaths, path)
		return nil, nil
	}
	if !isTree {
		return d.resolveExplicitPath(state, arg.path)
	}
	d.treeRoots = append(d.treeRoots, arg.path)
	candidates, err := d.findCandidates(state, arg.path)
	if err != nil {
		return nil, err
	}
	entries, err := d.filterEntryPoints(candidates)
	switch {
	case err != nil || len(entries) > 0:
		return entries, err
	case allowsMissing:
		d.unmatchedPaths = append(d.unmatchedPaths, path)
		return nil, nil
	}
	return nil, newNoEntriesError(path)
}

func newNoEntriesError(path string) error {
	return diag.Errorf(0, "%s matches no entry", path).
		Hint("an entry is a directory with an index file or a kustomization, which no pattern excludes")
}

// resolveExplicitPath returns path, unless it is excluded or contains only definitions.
func (d *entryPointDiscovery) resolveExplicitPath(state *projectState, path string) ([]string, error) {
	if d.flagPatterns.excludes(path) {
		return nil, nil
	}
	if name, err := state.loader.LocateEntryPoint(path); err == nil &&
		slices.Contains(loader.IndexNames(), filepath.Base(name)) {
		return d.filterEntryPoints([]entryPointCandidate{{state: state, path: path, mainFile: name}})
	}
	return []string{path}, nil // The build reports a missing path.
}

// findCandidates returns the directories under root that have a main file and are not excluded.
func (d *entryPointDiscovery) findCandidates(state *projectState, root string) ([]entryPointCandidate, error) {
	if err := d.readIgnoreFilesAbove(state, root); err != nil {
		return nil, err
	}
	var candidates []entryPointCandidate
	err := state.loader.Walk(root, func(dir string, files []string) (bool, error) {
		if dir == d.outputDir && dir != root {
			return false, nil
		}
		d.isWalked[dir] = true
		if slices.Contains(files, ignoreFileName) {
			if err := d.readIgnoreFile(state, dir); err != nil {
				return false, err
			}
		}
		mainFile, _ := findMainFile(files...)
		d.isCandidate[dir] = mainFile != ""
		if mainFile != "" && !d.isExcluded(dir) {
			candidates = append(candidates, entryPointCandidate{
				state: state, path: dir, mainFile: filepath.Join(dir, mainFile),
			})
		}
		return true, nil
	})
	return candidates, err
}

// isExcluded reports whether a pattern excludes dir from a tree.
func (d *entryPointDiscovery) isExcluded(dir string) bool {
	// An ignore file applies only below its own directory.
	var applicable excludePatterns
	for _, e := range d.filePatterns {
		if _, inside := vfs.RelativeTo(e.base, dir); inside {
			applicable = append(applicable, e)
		}
	}
	return append(applicable, d.flagPatterns...).excludes(dir)
}

// filterEntryPoints omits the candidates that cannot be built alone. The files that it parses stay cached.
func (d *entryPointDiscovery) filterEntryPoints(candidates []entryPointCandidate) ([]string, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	config, err := d.newEvalConfig(candidates[0].state, value.NewMap())
	if err != nil {
		return nil, err
	}
	config.Warnings = nil // The builds report them.
	thread := eval.NewThread(d.ctx, config)
	isFragment := make([]bool, len(candidates))
	parallel.ForEach(len(candidates), func(i int) {
		_, detector := findMainFile(filepath.Base(candidates[i].mainFile))
		isFragment[i] = !detector.IsEntryPoint(thread, candidates[i].mainFile)
	})
	var entries []string
	for i, c := range candidates {
		if !isFragment[i] {
			entries = append(entries, c.path)
		}
	}
	return entries, d.ctx.Err()
}

// isDeleted reports whether path, a former entry point, is in one of the trees and is no longer an entry point.
func (d *entryPointDiscovery) isDeleted(path string) bool {
	inTree := slices.ContainsFunc(d.treeRoots, func(root string) bool {
		_, inside := vfs.RelativeTo(root, path)
		return inside
	})
	if !inTree || d.isExcluded(path) || d.isEntry[path] {
		return false
	}
	// A file, a hidden directory or a directory of HCL is never discovered, so it was named on the command line.
	files := d.workspace.view.files
	isModule := d.isWalked[path] && listSourcePatterns().IsEntryPoint(files, path) && !d.isCandidate[path]
	return d.isWalked[path] && !isModule || !vfs.Exists(files, path)
}
