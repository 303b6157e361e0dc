package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"yisp/internal/atomicfile"
	"yisp/internal/domain"
)

// PullResult describes one schema file that has been stored.
type PullResult struct {
	Path            string
	Source          string
	TypeCount       int
	UnavailableAPIs []string
}

// PullSchemas stores a cluster's schemas in file, by default in the project's schema directory.
func (w *Workspace) PullSchemas(ctx context.Context, file string, kubectlFlags []string) (PullResult, error) {
	schemas, err := pullClusterSchemas(ctx, kubectlFlags)
	if err != nil {
		return PullResult{}, w.redactError(err)
	}
	file = cmp.Or(file, filepath.Join(w.findRoot(w.dir), schemaDir, schemas.FileName))
	pulled, err := w.storeSchemas(w.absolutePath(file), schemas)
	return pulled, w.redactError(err)
}

// PullProviders evaluates path, and stores the schemas of its providers in its project's schema directory.
func (w *Workspace) PullProviders(ctx context.Context, o RunOptions, path string) ([]PullResult, error) {
	o.schemasPending = true
	if !w.isOnDisk() {
		return nil, errors.New("only a project on disk can store schemas")
	}
	r := w.newRun(ctx, o)
	pulled, err := r.pullProviders(path)
	return pulled, r.flushWarningsAndRedact(err)
}

func (r *run) pullProviders(path string) ([]PullResult, error) {
	docs, err := r.evaluateStandalone(newEntryPoint(path))
	if err := r.flushWarningsAndRedact(err); err != nil {
		return nil, err
	}
	providers, err := r.pullProviderSchemas(docs, path)
	if err != nil {
		return nil, err
	}
	pulled := make([]PullResult, len(providers))
	for i, schemas := range providers {
		file := filepath.Join(r.projectStates[0].loader.Root, schemaDir, schemas.FileName)
		if pulled[i], err = r.workspace.storeSchemas(file, schemas); err != nil {
			return nil, err
		}
	}
	return pulled, nil
}

func (w *Workspace) storeSchemas(file string, schemas *domain.PulledSchemas) (PullResult, error) {
	if err := w.newWriter(nil, nil).CheckFilePath(file); err != nil {
		return PullResult{}, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return PullResult{}, err
	}
	if err := atomicfile.Write(file, schemas.Data); err != nil {
		return PullResult{}, err
	}
	return PullResult{
		Path: w.relativePath(file), Source: schemas.Source, TypeCount: schemas.TypeCount,
		UnavailableAPIs: schemas.UnavailableAPIs,
	}, nil
}
