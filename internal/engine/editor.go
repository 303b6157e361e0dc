package engine

import (
	"context"
	"io"

	"yisp/internal/editor/lsp"
	"yisp/internal/review/explain"
	"yisp/internal/vfs"
	"yisp/loader"
	"yisp/value"
)

// ServeEditor serves the Language Server Protocol until the client exits or ctx ends.
func ServeEditor(ctx context.Context, c Config, o RunOptions, in io.Reader, out io.Writer) error {
	// An editor builds files that were only opened, and its standard streams carry the protocol.
	c.FS = nil
	c.Stdin = nil
	c.Log = nil
	o.AllowCommands = nil
	o.AllowEmpty = true
	return lsp.Serve(ctx, editorBackend{config: c, options: o}, in, out)
}

// editorBackend opens a new workspace for each request, since the files change between requests.
type editorBackend struct {
	config  Config
	options RunOptions
}

// Name only resolves a path, so its workspace needs no closing.
func (b editorBackend) Name(path string) string {
	return Open(context.Background(), b.config).resolveArgument(path).path
}

func (b editorBackend) Open(ctx context.Context, name string, unsaved map[string]string) (*lsp.Project, error) {
	files := b.config.defaultView()
	files.files = vfs.Overlay(files.files, unsaved)
	files.remote.PinMode = loader.Offline
	w := openView(ctx, b.config, files)
	r := w.newRun(ctx, b.options)
	state, err := r.openProjectState(w.resolveArgument(name).dir)
	if err != nil {
		return nil, err
	}
	analyzer, err := r.newAnalyzer(state)
	if err != nil {
		w.Close()
		return nil, err
	}
	kinds, providers := state.project.backends.getRegistries()
	return &lsp.Project{
		Analyzer:    analyzer,
		Loader:      state.loader,
		Kinds:       kinds,
		Providers:   providers,
		Secrets:     w.policy,
		NewRedactor: r.newRedactor,
		HasValues:   len(b.options.Values) > 0,
		Evaluate: func(path string) ([]value.Value, error) {
			// The editor cannot know whether another entry point includes the file.
			return r.evaluate(&EntryPoint{Paths: []string{path}, IsFragment: true})
		},
		Validate: r.validate,
		Explain: func(
			ctx context.Context, path string, at explain.SourceEntry, limit int,
		) ([]explain.Field, int, error) {
			o := b.options
			o.history = fullHistory
			r := w.newRun(ctx, o)
			docs, err := r.evaluate(newEntryPoint(path))
			if err != nil {
				return nil, 0, err
			}
			return explain.ExplainSourceEntry(ctx, r.newBuild(docs), r.listDomains().Detect(docs), at, limit, w.policy)
		},
		Close: w.Close,
	}, nil
}
