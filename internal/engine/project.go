package engine

import (
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/vfs"
	"yisp/loader"
)

// project is the part of a workspace under one root. It is safe for concurrent use.
type project struct {
	store       *loader.Store
	cache       *eval.Cache
	schemaFiles *schemaFiles
	backends    backends
}

// getProject returns the project that contains dir, and opens it if necessary.
func (w *Workspace) getProject(dir string) (*project, error) {
	root := w.roots.Get(dir, func() string { return w.findRoot(dir) })
	w.mu.Lock()
	defer w.mu.Unlock()
	byRoot := func(p *project, root string) int { return strings.Compare(p.store.Root(), root) }
	i, isOpen := slices.BinarySearchFunc(w.projects, root, byRoot)
	if !isOpen {
		p, err := w.openProject(root)
		if err != nil {
			return nil, err
		}
		w.projects = slices.Insert(w.projects, i, p)
	}
	return w.projects[i], nil
}

func (w *Workspace) findRoot(dir string) string {
	if w.config.Root != "" {
		return vfs.RealPath(w.cachedFS, w.absolutePath(w.config.Root))
	}
	// A revision has no .git, so the disk determines the root for every view.
	return loader.FindRoot(w.cachedDisk, dir)
}

func (w *Workspace) openProject(root string) (*project, error) {
	store, err := loader.Open(w.ctx, loader.Config{
		FS:             w.view.files,
		Root:           root,
		SourcePatterns: listSourcePatterns(),
		DisplayName:    w.displayPath,
		MaxSize:        w.config.MaxSize,
		Remote:         w.view.remote,
		OnRead:         w.config.OnRead,
	})
	if err != nil {
		return nil, err
	}
	p := &project{store: store, cache: eval.NewCache(w.origins)}
	p.schemaFiles = newSchemaFiles(w, store)
	p.backends = w.newBackends(p)
	return p, nil
}

func (w *Workspace) listProjects() []*project {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.projects)
}
