// Package module reads a Terraform module, a file or a directory, as one document in the JSON form.
package module

import (
	"path/filepath"
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/relocation"
	"yisp/internal/format"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/loader"
	"yisp/value"
)

// Destination is where the output of a build will be used.
type Destination struct {
	// Dir is where Terraform will find the output. It is absolute, with symlinks resolved.
	Dir string
	// File is the name of the output in Dir, if known.
	File string
	// Bind is called with the position of each path that is valid only in Dir.
	Bind func(path diag.Pos)
	// UntrackedLoader reads the project without adding dependencies to the build.
	UntrackedLoader eval.Loader
	// Relocations receives each module that is in a directory other than Dir.
	Relocations *relocation.Set
}

// NewSourceLoaders returns the module loaders for one build. They call destination only when they load a module.
func NewSourceLoaders(destination func() Destination) []eval.SourceLoader {
	load := func(t *eval.Thread, name string) ([]value.Value, error) {
		doc, err := newModuleLoader(t, destination()).load(name)
		return []value.Value{doc}, err
	}
	return []eval.SourceLoader{
		{
			Name: "Terraform", FilePatterns: language.FilePatterns(), Extension: ".tf",
			Readers: format.Table{newReader()},
			Load:    load,
		},
		{Name: "OpenTofu", Extension: ".tofu", Load: load},
	}
}

// moduleLoader is the state of loading one module.
type moduleLoader struct {
	thread      *eval.Thread
	origins     *provenance.Origins
	destination Destination

	blocks    []language.Block
	byAddress map[string]int // the index in blocks of each named block
	errs      diag.List
}

func newModuleLoader(t *eval.Thread, destination Destination) *moduleLoader {
	return &moduleLoader{thread: t, origins: t.Origins, destination: destination, byAddress: map[string]int{}}
}

func (ml *moduleLoader) load(name string) (value.Value, error) {
	files := []string{name}
	if ml.thread.Loader.IsDir(name) {
		var err error
		files, err = ml.listFiles(filepath.Dir(name))
		if err != nil {
			return value.Value{}, err
		}
	}
	if err := ml.readFiles(name, files); err != nil {
		return value.Value{}, err
	}
	if err := ml.relocate(name, files); err != nil {
		return value.Value{}, err
	}
	return ml.buildDocument(), nil
}

// readFiles adds the blocks of files, which make up the file or directory name.
func (ml *moduleLoader) readFiles(name string, files []string) error {
	// A file that is read by itself has nothing to override.
	isOverride := func(file string) bool { return file != name && language.IsOverride(file) }
	ordinary := slices.DeleteFunc(slices.Clone(files), isOverride)
	for _, file := range parallel.MapOrdered(len(ordinary), func(i int) decodeResult {
		return ml.decode(ordinary[i])
	}) {
		ml.declareBlocks(ml.extractBlocks(file))
	}
	if len(ml.errs) > 0 {
		return ml.errs
	}
	for _, file := range files {
		if isOverride(file) {
			ml.applyOverrides(ml.extractBlocks(ml.decode(file)))
		}
	}
	return ml.errs.Err()
}

// relocate rebases the paths in the blocks of the file or directory name for the destination.
func (ml *moduleLoader) relocate(name string, files []string) error {
	r := &relocation.Relocation{
		Thread:          ml.thread,
		UntrackedLoader: ml.destination.UntrackedLoader,
		ModuleDir:       filepath.Dir(name),
		OutputDir:       ml.destination.Dir,
		Files:           slices.Sorted(slices.Values(files)),
		ReadModule:      ml.readChildModule,
		Bind:            ml.destination.Bind,
	}
	if loader.IsURL(name) {
		r.ModuleDir = name
	}
	var err error
	if ml.blocks, err = ml.destination.Relocations.Rebase(r, ml.blocks); err != nil || !r.IsMoved() {
		return err
	}
	isVariable := func(b language.Block) bool { return b.Scope == language.Variable }
	if !ml.thread.Loader.IsDir(name) && !slices.ContainsFunc(ml.blocks, isVariable) {
		return nil
	}
	return r.WarnAboutVariableFiles()
}

func (ml *moduleLoader) readChildModule(dir string) ([]language.Block, error) {
	child := newModuleLoader(ml.thread, ml.destination)
	files, err := child.listFiles(dir)
	if err == nil {
		err = child.readFiles(dir, files)
	}
	return child.blocks, err
}

// listFiles returns the files of the module in dir, sorted by name.
func (ml *moduleLoader) listFiles(dir string) ([]string, error) {
	if dir == ml.destination.Dir && loader.FilePatterns(language.FilePatterns()).Match(ml.destination.File) {
		return nil, diag.Errorf(0, "the output %s would be part of the module that it is built from",
			ml.destination.File).
			Hint("write it to another directory: Terraform and the next build would find every block twice in this one")
	}
	files, err := ml.globFiles(dir, language.FilePatterns()...)
	if err != nil {
		return nil, err
	}
	// OpenTofu reads x.tofu instead of x.tf.
	replaced := map[string]bool{}
	for _, file := range files {
		if stem, found := strings.CutSuffix(file, ".tofu"); found {
			replaced[stem+".tf"] = true
		}
		if stem, found := strings.CutSuffix(file, ".tofu.json"); found {
			replaced[stem+".tf.json"] = true
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return replaced[file] }), nil
}

// globFiles returns the files in dir that match one of patterns, sorted.
func (ml *moduleLoader) globFiles(dir string, patterns ...string) ([]string, error) {
	matches, err := ml.thread.Loader.Glob(dir, "{"+strings.Join(patterns, ",")+"}")
	var files []string
	for _, match := range matches {
		if !match.IsDir {
			files = append(files, match.Name)
		}
	}
	return files, err
}

type decodeResult struct {
	docs []value.Value
	err  error
}

// decode is safe for concurrent use.
func (ml *moduleLoader) decode(file string) decodeResult {
	docs, err := ml.thread.Decode(file, format.Table{newReader()}.FindOr(file, format.JSON()))
	return decodeResult{docs: docs, err: err}
}

// extractBlocks returns the blocks of file, and records its errors.
func (ml *moduleLoader) extractBlocks(file decodeResult) []language.Block {
	if file.err != nil {
		ml.errs = append(ml.errs, diag.AsList(0, file.err)...)
	}
	var blocks []language.Block
	for _, doc := range file.docs {
		for b := range language.Blocks(doc) {
			switch b.Defect {
			case language.WellFormed:
				blocks = append(blocks, b)
			case language.UnknownType:
				ml.addError(newUnknownTypeError(ml.origins, b.Key()))
			case language.InvalidLabelMap, language.InvalidBody:
				ml.addError(ml.origins.Errorf(b.Body, "Terraform needs a map here, not %s", b.Body.Kind().Describe()))
			case language.EmptyLabelMap, language.NullBody: // These declare nothing.
			}
		}
	}
	return blocks
}

func (ml *moduleLoader) addError(err *diag.Error) { ml.errs = append(ml.errs, err) }

// declareBlocks adds the blocks of a file that is not an override file.
func (ml *moduleLoader) declareBlocks(blocks []language.Block) {
	for _, b := range blocks {
		if first, isDuplicate := ml.byAddress[b.Address()]; isDuplicate {
			ml.addError(ml.newDuplicateError(ml.blocks[first], b))
			continue
		}
		if b.IsNamed() {
			ml.byAddress[b.Address()] = len(ml.blocks)
		}
		ml.blocks = append(ml.blocks, b)
	}
}

func (ml *moduleLoader) newDuplicateError(first, second language.Block) *diag.Error {
	err := ml.origins.Errorf(second.Key(), "%s is defined twice", second.Address())
	err.AddRelated(ml.origins.Pos(first.Key()), "first defined here")
	for _, b := range []language.Block{first, second} {
		if file := ml.origins.Position(b.Key()).File; strings.HasSuffix(file, ".json") {
			err.Hint("if an earlier build wrote %s, move it out of the module's directory", file)
		}
	}
	return err
}

// buildDocument returns the blocks as one map.
func (ml *moduleLoader) buildDocument() value.Value {
	var root keyNode
	for _, b := range ml.mergeSettings() {
		root.add(bodyItem{keys: b.Keys, value: b.Body}, b.Keys)
	}
	entries := root.toEntries(ml.origins)
	for i, e := range entries {
		if language.IsUnnamedBlockType(e.Name()) {
			entries[i] = root.children[i].toListEntry(ml.origins)
		}
	}
	doc := value.NewMap(entries...)
	if len(entries) > 0 {
		doc = doc.At(value.Origin(ml.origins.Pos(entries[0].Key)))
	}
	return doc
}

// mergeSettings returns the blocks with the terraform blocks merged, so that a patch finds them at one path. A block
// that repeats a setting remains separate, since Terraform applies both.
func (ml *moduleLoader) mergeSettings() []language.Block {
	var blocks []language.Block
	first := -1
	for _, b := range ml.blocks {
		isSettings := b.Scope == language.Settings
		if isSettings && first >= 0 && !haveCommonKey(blocks[first].Body, b.Body) {
			for _, e := range b.Body.Entries() {
				blocks[first].Body = blocks[first].Body.With(e)
			}
			continue
		}
		if isSettings && first < 0 {
			first = len(blocks)
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func haveCommonKey(a, b value.Value) bool {
	return slices.ContainsFunc(b.Names(), func(name string) bool { return a.Get(name).Exists() })
}
