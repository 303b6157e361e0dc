package eval

import (
	"slices"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/value"
)

// SourceLoader loads a source in another tool's format, such as a kustomization or a Terraform module. Unlike a reader,
// which decodes one file, it may read many files and report warnings.
type SourceLoader struct {
	// Name is unique among source loaders and readers.
	Name string
	// FilePatterns match file names. A directory with no index file and a matching file is a source.
	FilePatterns []string
	// Extension, if set, is the suffix of a file that is a source by itself.
	Extension string
	// IsFinalized is set if the source's documents already have their final generated names.
	IsFinalized bool
	// HasPlaceholders is set if a later tool may substitute values in the source's documents. When such a source
	// is built directly, the validation errors in its documents are warnings.
	HasPlaceholders bool
	// Readers, if set, parse the source's files, so that their syntax can be checked without a build.
	Readers format.Table
	// Load returns the documents of the file or directory name, as returned by the Loader.
	Load func(t *Thread, name string) ([]value.Value, error)
	// Inspect, if set, returns the files that belong to the source in dir, main file first, and its errors. Those files
	// are then not checked as programs.
	Inspect func(t *Thread, dir string) (files []string, err error)
}

// FindSourceLoader returns the source loader for a file or directory name from the Loader, or nil.
func (c *Config) FindSourceLoader(name string) *SourceLoader {
	i := slices.IndexFunc(c.SourceLoaders, func(a SourceLoader) bool {
		if c.Loader.IsDir(name) {
			return c.Loader.HasMatchingFile(name, a.FilePatterns)
		}
		return a.Extension != "" && format.HasExtension(name, a.Extension)
	})
	if i < 0 {
		return nil
	}
	return &c.SourceLoaders[i]
}

// FindReader returns the reader that parses the file name, whether it is standalone or part of a source.
func (c *Config) FindReader(name string) (reader format.Reader, found bool) {
	for i := range c.SourceLoaders {
		if reader, found := c.SourceLoaders[i].Readers.Find(name); found {
			return reader, true
		}
	}
	return c.Readers.Find(name)
}

// Decode returns the documents of a file that contains no code. Threads that share a Cache decode it only once. It is
// safe for concurrent use.
func (t *Thread) Decode(name string, reader format.Reader) ([]value.Value, error) {
	p, err := t.getProgram(name, reader)
	if err != nil {
		return nil, err
	}
	if err := p.cloneErrors(); err != nil {
		return nil, err
	}
	docs := make([]value.Value, len(p.docs))
	for i := range p.docs {
		docs[i] = p.docs[i].constant
	}
	return docs, nil
}

// WithCallSite calls run with pos and label on the call stack, so that errors and history show how a source was
// reached.
func (t *Thread) WithCallSite(pos diag.Pos, label string, run func() error) error {
	outerCallers := t.callers
	t.pushCaller(pos, label)
	err := run()
	t.callers = outerCallers
	if err != nil {
		return diag.AddCallSite(err, pos, label)
	}
	return nil
}

// loadSource returns the module of a source, loading it once per thread.
func (t *Thread) loadSource(a *SourceLoader, name string, from loadSite) (*module, error) {
	key := moduleKey{name: name, reader: a.Name}
	if m := t.modules[key]; m != nil {
		return m, nil
	}
	var docs []value.Value
	err := t.WithCallSite(from.pos, from.label, func() (err error) {
		docs, err = a.Load(t, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	m := &module{file: &diag.File{Name: t.Loader.DisplayName(name)}, reader: format.Reader{Name: a.Name}, docs: docs}
	t.modules[key] = m
	return m, nil
}
