// Package relocation preserves the meaning of a root module whose configuration is written to another directory.
//
// [Set.Rebase] rewrites the module's paths when it is read. [Set.Validate] runs on the final configuration, because a
// patch can both fix and break a path. Both trace the data flow of strings through local values, variables and local
// child modules, and both analyze the strings as the module's author wrote them.
package relocation

import (
	"path/filepath"
	"slices"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/loader"
	"yisp/value"
)

// Relocation describes one module and the directory in which Terraform will run its configuration.
type Relocation struct {
	Thread *eval.Thread
	// UntrackedLoader adds no dependencies to the build, which changes OutputDir and must not depend on a state.
	UntrackedLoader eval.Loader
	// ModuleDir and OutputDir are absolute, with symlinks resolved. ModuleDir may also be a URL.
	ModuleDir, OutputDir string
	// Files are the sorted paths of the module's configuration files.
	Files []string
	// ReadModule returns the blocks of the child module in dir.
	ReadModule func(dir string) ([]language.Block, error)
	// Bind is called with the position of a path that is valid only for OutputDir.
	Bind func(path diag.Pos)

	// relativeDir is ModuleDir relative to OutputDir, with slashes. It is "." for a module at a URL.
	relativeDir string
	// defaultStatePaths are the paths in ModuleDir at which the module's backend keeps states by default.
	defaultStatePaths []string
}

// Set contains the relocations of one build, which have the same OutputDir.
type Set struct {
	relocations []*Relocation
	syntaxIndex
	// originals maps each string that Rebase has written to the string that it replaced.
	originals map[locatedString]value.Value
	// rebased contains the relative paths that Rebase has rewritten, and rebasedSources the subset that it
	// rewrote before the expression that uses them as a path.
	rebased, rebasedSources map[valuePartKey]*appliedRebase
}

// locatedString identifies a string after a patch has copied it.
type locatedString struct {
	text string
	pos  diag.Pos
}

// NewSet returns an empty set.
func NewSet() *Set {
	return &Set{
		syntaxIndex:    newSyntaxIndex(),
		originals:      map[locatedString]value.Value{},
		rebased:        map[valuePartKey]*appliedRebase{},
		rebasedSources: map[valuePartKey]*appliedRebase{},
	}
}

// Rebase returns blocks with each path rewritten to name, from r.OutputDir, what it named from r.ModuleDir.
func (s *Set) Rebase(r *Relocation, blocks []language.Block) ([]language.Block, error) {
	r.relativeDir, r.defaultStatePaths = ".", listDefaultStatePaths(blocks)
	if !r.isRemote() {
		relativeDir, err := filepath.Rel(r.OutputDir, r.ModuleDir)
		if err != nil {
			return nil, err
		}
		r.relativeDir = filepath.ToSlash(relativeDir)
	}
	if r.IsMoved() {
		s.relocations = append(s.relocations, r)
	} else {
		s = NewSet() // The edits only bind the paths, and are discarded.
	}
	w := newRewriter(s, r, blocks)
	w.rebaseModulePaths()
	w.rebaseRelativePaths()
	if r.IsMoved() {
		blocks = transformBlocks(blocks, w.applyEdits)
	}
	return blocks, w.err
}

// IsMoved reports whether Rebase had to change the module's paths.
func (r *Relocation) IsMoved() bool { return r.relativeDir != "." }

func (r *Relocation) isRemote() bool { return loader.IsURL(r.ModuleDir) }

// recordLocationDependentPath records that v contains a path that depends on the module's directory.
func (r *Relocation) recordLocationDependentPath(v value.Value) {
	if r.isRemote() {
		const message = "this path is relative to a module at a URL, whose files are not copied to the output directory"
		r.Thread.Warn(r.Thread.Origins.Errorf(v, message))
		return
	}
	r.Bind(r.Thread.Origins.Pos(v))
}

// isDefinedInModuleFiles reports whether v was written in one of the module's files, and not in a patch.
func (r *Relocation) isDefinedInModuleFiles(v value.Value) bool {
	file := r.Thread.Origins.Files.File(r.Thread.Origins.Pos(v))
	if file == nil {
		return false
	}
	_, found := slices.BinarySearch(r.Files, file.Path)
	return found
}

// resolvesDifferentlyAfterMove reports whether a relative path names different files in the two directories.
func (r *Relocation) resolvesDifferentlyAfterMove(path string) bool {
	return filepath.Join(r.ModuleDir, path) != filepath.Join(r.OutputDir, path)
}
