package engine

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/loader"
	"yisp/value"
)

// RunOptions configures the build of one entry point. The public Options document each field.
type RunOptions struct {
	Values         []Setting
	AllowEmpty     bool
	AllowCommands  []string
	MaxSteps       int64
	KubeVersion    string
	APIVersions    []string
	RequireSchemas bool
	SkipValidation bool
	Ignore         []string
	ShowTrace      bool
	Out            string

	history historyLevel
	// schemasPending is set if the build only determines which providers are required.
	schemasPending bool
}

// historyLevel is how much provenance a run records.
type historyLevel uint8

const (
	noHistory    historyLevel = iota
	briefHistory              // merges, patches and data dependencies, for diff
	fullHistory               // also reads and calls, for explain
)

// run is the build of one entry point. It belongs to one goroutine until its documents are validated.
type run struct {
	workspace *Workspace
	ctx       context.Context
	options   RunOptions
	origins   *provenance.Origins
	warnings  warningLog

	// inBatch is set if a batch delivers the warnings, merged with those of its other runs.
	inBatch bool
	caches  batchCaches
	// entryPoint is the one that was evaluated last.
	entryPoint   *EntryPoint
	backendState backendState
	// hasPlaceholders contains the documents that came directly from a source with eval.SourceLoader.HasPlaceholders.
	hasPlaceholders map[value.Value]bool
	// unvalidated counts the resources that had no schema, by type.
	unvalidated map[string]int
	// valuesFailed is set if building *values failed.
	valuesFailed bool
	// valuesDocuments are those of the values files.
	valuesDocuments []valuesDocument
	// locationDependentPathPos is the position of a path in the output that is valid only in the output directory, or
	// 0.
	locationDependentPathPos diag.Pos
	// validationInputs has the paths beside the output that validation has read.
	validationInputs atomic.Pointer[map[string]loader.InputKind]

	// entryPaths are the absolute paths that the run has evaluated as its entry point.
	entryPaths []string

	// lastEvaluation is the evidence about which inputs become secrets. newRedactor adds the files.
	lastEvaluation secrets.DataFlowEvidence
	// flagFiles are the files that represent the values on the command line.
	flagFiles []*diag.File
	// traceEvents are those that have not been written yet.
	traceEvents []eval.TraceEvent

	projectStates []*projectState
	// threads includes those that evaluated values files.
	threads []*eval.Thread
}

// projectState is a run's state for one project. A run has several only if its paths are under several roots.
type projectState struct {
	project *project
	loader  *loader.Loader
	thread  *eval.Thread // nil until evaluation starts
	dir     string       // the directory of the first path
}

func (w *Workspace) newRun(ctx context.Context, o RunOptions) *run {
	r := &run{workspace: w, ctx: ctx, options: o, origins: w.origins.Fork(), entryPoint: newEntryPoint()}
	r.backendState.setHost(r)
	return r
}

// openProjectState returns the run's state for the project that contains dir.
func (r *run) openProjectState(dir string) (*projectState, error) {
	p, err := r.workspace.getProject(dir)
	if err != nil {
		return nil, err
	}
	for _, state := range r.projectStates {
		if state.project == p {
			return state, nil
		}
	}
	state := &projectState{project: p, loader: p.store.NewLoader(r.ctx, r.origins.Files), dir: dir}
	r.projectStates = append(r.projectStates, state)
	return state, nil
}

// newEvalConfig returns the configuration of a thread whose *values is values.
func (r *run) newEvalConfig(state *projectState, values value.Value) (eval.Config, error) {
	c, err := r.workspace.newThreadConfig(state.loader, state.project.backends, r.origins, r.options)
	if err != nil {
		return c, err
	}
	c.Cache = state.project.cache
	c.SourceLoaders = r.listSourceLoaders(state)
	c.Warnings = &r.warnings.all
	c.Globals[valuesName] = values
	if r.workspace.config.Log != nil {
		c.Print = r.addTraceEvent
		if r.options.ShowTrace {
			c.Trace = r.addTraceEvent
		}
	}
	return c, nil
}

func (r *run) newThread(state *projectState, values value.Value) (*eval.Thread, error) {
	c, err := r.newEvalConfig(state, values)
	if err != nil {
		return nil, err
	}
	thread := eval.NewThread(r.ctx, c)
	r.threads = append(r.threads, thread)
	return thread, nil
}

// startEvaluation is openProjectState that also creates the thread.
func (r *run) startEvaluation(dir string) (*projectState, error) {
	state, err := r.openProjectState(dir)
	if err != nil || state.thread != nil {
		return state, err
	}
	// An invalid --schemas is an error even if no document needs it.
	if len(r.workspace.config.Schemas) > 0 {
		if err := state.project.backends.loadSchemas(); err != nil {
			return nil, err
		}
	}
	values, err := r.buildValues(state)
	if err != nil {
		r.valuesFailed = true
		return nil, err
	}
	state.thread, err = r.newThread(state, values)
	return state, err
}

// listSourceLoaders returns the loaders of the backends' own sources, in order of precedence.
func (r *run) listSourceLoaders(state *projectState) (loaders []eval.SourceLoader) {
	options := domain.SourceOptions{
		Destination:             r.getDestination(r.options.Out),
		OnLocationDependentPath: func(pos diag.Pos) { r.locationDependentPathPos = pos },
		NewUntrackedLoader:      func() eval.Loader { return state.project.store.NewLoader(r.ctx, r.origins.Files) },
		AuthorizeProgram:        r.options.checkProgramAllowed,
	}
	for d := range domain.Implementations[domain.SourceProvider](state.project.backends.configureForRun(r).
		listDomains()) {
		loaders = append(loaders, d.NewLoaders(options)...)
	}
	return loaders
}

// listDomains returns the domains with the schemas of every project that the run has opened.
func (r *run) listDomains() domain.Set {
	var b backends
	if len(r.projectStates) == 1 {
		b = r.projectStates[0].project.backends
	} else if len(r.projectStates) > 1 {
		projects := make([]*project, len(r.projectStates))
		for i, state := range r.projectStates {
			projects[i] = state.project
		}
		b = r.workspace.combineProjectSchemas(projects)
	}
	return append(slices.Clone(r.workspace.config.domains), b.configureForRun(r).listDomains()...)
}

// requiresSequentialRuns reports whether the runs of a command must not overlap. The lines of two traces would
// interleave, and a custom builtin need not be safe for concurrent use.
func (r *run) requiresSequentialRuns() bool {
	return r.options.ShowTrace || len(r.workspace.config.Builtins) > 0
}

func (r *run) newBuild(docs []value.Value) domain.Build {
	return domain.Build{Docs: docs, Origins: r.origins}
}

// listInputs returns every path on which the run depends so far.
func (r *run) listInputs() map[string]loader.InputKind {
	all := map[string]loader.InputKind{}
	for _, state := range r.projectStates {
		maps.Copy(all, state.project.schemaFiles.loader.Inputs())
		maps.Copy(all, state.loader.Inputs())
	}
	return all
}

// listWatchedPaths returns the inputs of the run, and the paths on which only its validation depends.
func (r *run) listWatchedPaths() map[string]loader.InputKind {
	paths := r.listInputs()
	if watched := r.validationInputs.Load(); watched != nil {
		maps.Copy(paths, *watched)
	}
	return paths
}
