package engine

// This file registers the domains. No other file of the engine may import one.

import (
	"context"
	"sync"

	"yisp/builtins"
	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/kube"
	"yisp/internal/domain/kube/krm"
	"yisp/internal/domain/kube/kustomize"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/domain/plain"
	"yisp/internal/domain/terraform"
	"yisp/internal/domain/terraform/dependency"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/format/emit"
	"yisp/internal/review/secrets"
	"yisp/loader"
	"yisp/value"
)

// backends is the domains that have state. The zero value has no schemas, which is enough to detect sources and to
// encode documents.
type backends struct {
	kube      kube.Domain
	terraform terraform.Domain
	// readKubeSources evaluates one project's Kubernetes schema files, once.
	readKubeSources func() ([]schemas.Source, error)
}

// listDomains returns the domains in detection order.
func (b backends) listDomains() domain.Set { return domain.Set{b.kube, b.terraform, plain.Domain{}} }

// newBackends returns the backends with the schemas of p.
func (w *Workspace) newBackends(p *project) backends {
	b := w.combineProjectSchemas([]*project{p})
	b.readKubeSources = sync.OnceValues(func() ([]schemas.Source, error) { return w.readKubernetesSchemas(p) })
	return b
}

// combineProjectSchemas returns the backends with the schemas of all projects, and the dependency finder of the first.
func (w *Workspace) combineProjectSchemas(projects []*project) (b backends) {
	b.terraform.Dependencies = &dependency.Finder{Store: projects[0].store, IsIgnored: w.view.isIgnored}
	b.terraform.Providers = provider.NewRegistry(func() ([]provider.Source, error) {
		return concatSources(projects, func(p *project) ([]provider.Source, error) {
			locations, err := p.schemaFiles.loadLocations()
			sources, _ := terraform.SplitSchemaFiles(locations)
			return sources, err
		})
	})
	b.kube.Schemas = schemas.NewRegistry(w.ctx, w.origins, func() ([]schemas.Source, error) {
		read := func(p *project) ([]schemas.Source, error) { return p.backends.readKubeSources() }
		return concatSources(projects, read)
	})
	return b
}

func (w *Workspace) readKubernetesSchemas(p *project) ([]schemas.Source, error) {
	locations, err := p.schemaFiles.loadLocations()
	if err != nil {
		return nil, err
	}
	_, locations = terraform.SplitSchemaFiles(locations)
	// The files are evaluated with only the built-in schemas, as they define the others.
	var builtIn backends
	builtIn.kube.Schemas = schemas.NewRegistry(w.ctx, w.origins, func() ([]schemas.Source, error) { return nil, nil })
	config, err := w.newThreadConfig(p.schemaFiles.loader, builtIn, w.origins, RunOptions{})
	if err != nil {
		return nil, err
	}
	thread := eval.NewThread(w.ctx, config)
	return schemas.ReadSources(locations, func(path string) ([]value.Value, error) { return thread.EvalFiles(path) })
}

// loadSchemas reads the schemas now, and not on first use.
func (b backends) loadSchemas() error {
	if err := b.kube.Schemas.Load(); err != nil {
		return err
	}
	_, err := b.terraform.Providers.Providers()
	return err
}

// backendState is the backends' state in one run.
type backendState struct{ terraform terraform.BuildState }

// configureForRun returns b with the options and the state of r.
func (b backends) configureForRun(r *run) backends {
	b.kube.Cluster = schemas.Cluster{Version: r.options.KubeVersion, APIs: r.options.APIVersions}
	b.kube.OutputCache = r.caches.kustomizeOutput
	b.terraform.State = &r.backendState.terraform
	return b
}

func (s *backendState) setHost(r *run) { s.terraform.Host = backendHost{r} }

// batchCaches has the results that the runs of a batch share for large values. It keeps those values alive, so it lasts
// for one command and not for the workspace. The zero value caches nothing.
type batchCaches struct {
	kustomizeOutput *kustomize.OutputCache
	validation      *domain.ValidationCache
	encodedYAML     *emit.Cache
}

func newBatchCaches() batchCaches {
	return batchCaches{
		kustomizeOutput: new(kustomize.OutputCache), validation: new(domain.ValidationCache),
		encodedYAML: new(emit.Cache),
	}
}

func (b backends) newLibraryConfig(o RunOptions) builtins.Config {
	return builtins.Config{
		Domains:        b.listDomains(),
		Registry:       b.kube.Schemas,
		Providers:      b.terraform.Providers,
		SchemasPending: o.schemasPending,
		Cluster:        schemas.Cluster{Version: o.KubeVersion, APIs: o.APIVersions},
		Authorize:      o.checkProgramAllowed,
	}
}

// getRegistries returns the schemas from which the editor completes keys.
func (b backends) getRegistries() (*schemas.Registry, *provider.Registry) {
	return b.kube.Schemas, b.terraform.Providers
}

// listRedactionDomains returns the domains that classify secrets, using the files of every open project.
func (w *Workspace) listRedactionDomains() domain.Set {
	listDomains := func(external *terraform.ExternalSecrets) domain.Set {
		return backends{terraform: terraform.Domain{ExternalSecrets: external}}.listDomains()
	}
	return listDomains(&terraform.ExternalSecrets{
		InputsByDir: new(sync.Map),
		ListRegistries: func() (registries []*provider.Registry) {
			for _, p := range w.listProjects() {
				registries = append(registries, p.backends.terraform.Providers)
			}
			return registries
		},
		NewLoaders: func(files *diag.FileSet) (loaders []*loader.Loader) {
			for _, p := range w.listProjects() {
				loaders = append(loaders, p.store.NewLoader(w.ctx, files))
			}
			return loaders
		},
		FindSensitiveStrings: func(nested *terraform.ExternalSecrets, b domain.Build) map[string]bool {
			return secrets.FindSensitiveStrings(listDomains(nested), b)
		},
	})
}

func pullClusterSchemas(ctx context.Context, kubectlFlags []string) (*domain.PulledSchemas, error) {
	return schemas.Pull(ctx, kubectlFlags)
}

func (r *run) pullProviderSchemas(docs []value.Value, path string) ([]*domain.PulledSchemas, error) {
	return r.backendState.terraform.PullSchemas(r.ctx, r.newBuild(docs), r.projectStates[0].dir, path)
}

func (h krmHost) buildResponse(input []value.Value) (value.Value, error) {
	return krm.Run(h, h.origins, input)
}
