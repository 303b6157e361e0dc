package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/engine/output"
	"yisp/internal/format/emit"
	"yisp/loader"
	"yisp/value"
)

// Encoding says how to write a Result. The zero value is YAML.
type Encoding struct {
	Format    emit.Format
	SortKeys  bool
	SourceMap bool
}

// Validate returns an error if e is invalid.
func (e Encoding) Validate() error {
	switch {
	case !slices.Contains([]emit.Format{"", emit.YAML, emit.JSON, emit.KYAML}, e.Format):
		return fmt.Errorf("the output format must be yaml, json or kyaml, not %q", e.Format)
	case e.SourceMap && e.Format == emit.JSON:
		return errors.New("JSON has no comments, so it cannot contain a source map")
	}
	return nil
}

// FormatOf returns the format for the extension of path.
func FormatOf(path string) emit.Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return emit.JSON
	case ".kyaml":
		return emit.KYAML
	}
	return emit.YAML
}

// Result is the documents of a run that has ended. It is safe for concurrent use.
type Result struct {
	Docs []value.Value
	run  *run
	// isSnapshot is set for documents that no backend will read, such as the expected result of a test.
	isSnapshot bool
}

// newResult finishes the run, and returns docs or else err.
func (r *run) newResult(docs []value.Value, err error) (*Result, error) {
	if err := r.flushWarningsAndRedact(err); err != nil {
		return nil, err
	}
	return &Result{Docs: docs, run: r}, nil
}

// Warnings returns the warnings of the run, including those of writes so far.
func (r *Result) Warnings() []diag.Problem { return r.run.listReportedWarnings() }

// Unvalidated counts the resources that were not validated because they have no schema, by type.
func (r *Result) Unvalidated() map[string]int { return maps.Clone(r.run.unvalidated) }

// Files returns the files that the run read, sorted.
func (r *Result) Files() []string {
	var files []string
	for path, kind := range r.run.listInputs() {
		if kind == loader.InputFile {
			files = append(files, r.run.workspace.relativePath(path))
		}
	}
	slices.Sort(files)
	return files
}

// Encode encodes the documents for the run's output file, if that is known.
func (r *Result) Encode(ctx context.Context, e Encoding) (emit.Output, error) {
	return r.encodeForFile(ctx, r.run.options.Out, e)
}

// encodeForFile encodes the documents for file, or for standard output if file is "". It writes nothing.
func (r *Result) encodeForFile(ctx context.Context, file string, e Encoding) (emit.Output, error) {
	docs := r.Docs
	if e.Format != emit.JSON || r.isSnapshot {
		return r.encode(ctx, docs, e)
	}
	for d, input := range r.run.listValidationInputs(docs, file) {
		if converter, ok := d.(domain.JSONConverter); ok {
			var err error
			input.Docs = docs
			if docs, err = converter.ConvertToJSON(input, !r.run.options.SkipValidation); err != nil {
				return nil, r.run.redactError(err)
			}
		}
	}
	return r.encode(ctx, docs, e)
}

// EncodeAsArray returns the documents as one JSON array, however many there are.
func (r *Result) EncodeAsArray(ctx context.Context) (emit.Output, error) {
	return r.encode(ctx, []value.Value{value.NewList(r.Docs)}, Encoding{Format: emit.JSON})
}

func (r *Result) encode(ctx context.Context, docs []value.Value, e Encoding) (emit.Output, error) {
	if err := e.Validate(); err != nil {
		return nil, r.run.redactError(err)
	}
	w := r.run.workspace
	out, err := emit.Encode(ctx, docs, emit.Options{
		Format:          cmp.Or(e.Format, emit.YAML),
		Indent:          2,
		SortKeys:        e.SortKeys,
		Comments:        true,
		RejectCommitIDs: true,
		SourceMap:       e.SourceMap,
		MaxSize:         w.config.MaxSize,
		Origins:         r.run.origins,
		Backend:         w.policy.Domains,
		Cache:           r.run.caches.encodedYAML,
	})
	return out, r.run.redactError(err)
}

// Write writes the documents to w, or nothing if they cannot all be encoded.
func (r *Result) Write(ctx context.Context, w io.Writer, e Encoding) error {
	out, err := r.Encode(ctx, e)
	if err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return r.run.redactError(err)
}

// WriteFile replaces a file, and also the depfile unless that is empty.
func (r *Result) WriteFile(ctx context.Context, path, depfile string, e Encoding) error {
	err := r.run.checkRelativePathsValidAt(path)
	if err == nil && !r.isSnapshot {
		err = r.run.validateDestination(ctx, r.Docs, path)
	}
	if err := r.run.flushWarningsAndRedact(err); err != nil {
		return err
	}
	e.Format = cmp.Or(e.Format, FormatOf(path))
	out, err := r.encodeForFile(ctx, path, e)
	if err != nil {
		return err
	}
	to := r.newWriter()
	if depfile != "" && r.run.workspace.isOnDisk() {
		to.Dependencies = r.run.findDependencies(r.Docs, path).Inputs
	}
	return r.run.redactError(to.WriteFile(path, depfile, out))
}

// WriteDir writes each resource to its own file under dir.
func (r *Result) WriteDir(ctx context.Context, dir string, e Encoding) error {
	contents, err := r.encodeResourceFiles(ctx, e)
	if err != nil {
		return r.run.redactError(err)
	}
	u := output.Update{
		Dir:         dir,
		Files:       map[string]output.File{},
		Owners:      r.run.listOwners(),
		IsExclusive: true,
		Sources:     &entryPointDiscovery{run: r.run},
	}
	for name, content := range contents {
		u.Files[name] = output.File{Owner: u.Owners[0], Content: content}
	}
	return r.run.redactError(r.newWriter().WriteDirectory(ctx, u))
}

// encodeResourceFiles encodes each resource, keyed by its path in the output directory.
func (r *Result) encodeResourceFiles(ctx context.Context, e Encoding) (map[string]emit.Output, error) {
	extension := ".yaml" // This is for KYAML too, as kubectl skips other extensions.
	if e.Format == emit.JSON {
		extension = ".json"
	}
	origins := r.run.origins
	detected := r.run.listDomains().Detect(r.Docs)
	files := map[string]emit.Output{}
	owners := map[string]domain.Resource{}
	for _, resource := range detected.ListResources(r.run.newBuild(r.Docs)) {
		var dir, name string
		namer, ok := detected.(domain.FileNamer)
		if ok {
			dir, name, ok = namer.GetFileName(resource)
		}
		if !ok {
			return nil, origins.Errorf(resource.Value,
				"an output directory contains one file for each Kubernetes object, and this document is not a named "+
					"object").
				Hint("pass --out to write one file")
		}
		file := output.FileName(dir, name, extension)
		if first, taken := owners[file]; taken {
			conflict := origins.Errorf(resource.Value, "%s and %s conflict: both would be written to %s",
				first.Address, resource.Address, file)
			return nil, conflict.AddRelated(origins.Pos(first.Value), "the first")
		}
		out, err := r.encode(ctx, []value.Value{resource.Value}, e)
		if err != nil {
			return nil, err
		}
		files[file] = out
		owners[file] = resource
	}
	return files, nil
}

func (r *Result) newWriter() output.Destination {
	return r.run.workspace.newWriter(r.run.listInputs(), r.run.warnImmediately)
}

// newWriter returns an output destination that overwrites none of inputs.
func (w *Workspace) newWriter(inputs map[string]loader.InputKind, warn func(*diag.Error) error) output.Destination {
	if !w.isOnDisk() {
		return output.Destination{Dir: w.config.Dir, Warn: warn}
	}
	roots := []string{loader.FindRoot(w.cachedDisk, w.dir)} // With --root, this is still the repository.
	for _, p := range w.listProjects() {
		roots = append(roots, p.store.Root())
	}
	return output.Destination{Dir: w.dir, Inputs: inputs, Roots: roots, Warn: warn}
}
