package engine

import (
	"context"
	"errors"

	"yisp/internal/diag"
	"yisp/internal/parallel"
	"yisp/internal/review/diff"
	"yisp/internal/review/explain"
	"yisp/loader"
	"yisp/value"
)

// Explain evaluates path, without validation, and returns the history of field.
func (w *Workspace) Explain(ctx context.Context, o RunOptions, path, field string) ([]explain.Field, error) {
	o.history = fullHistory
	r := w.newRun(ctx, o)
	fields, err := r.explain(path, field)
	if err := r.flushWarningsAndRedact(err); err != nil {
		return nil, err
	}
	return fields, nil
}

func (r *run) explain(path, field string) ([]explain.Field, error) {
	docs, err := r.evaluateStandalone(newEntryPoint(path))
	if err != nil {
		return nil, err
	}
	sampleDocs := docs
	if len(docs) == 0 {
		sampleDocs = explain.ListOmittedPreviews(r.origins) // Only the omitted documents can identify the domain.
	}
	return explain.Explain(r.ctx, r.newBuild(docs), r.listDomains().Detect(sampleDocs), field, r.workspace.policy)
}

// entryPointBuild is the build of an entry point in one workspace. A comparison has two.
type entryPointBuild struct {
	run *run
	// entryPoint is nil if it does not exist on this side, which counts as having no documents.
	entryPoint *EntryPoint
	docs       []value.Value
	// hasDocs is set once the evaluation has succeeded. Any err is then from validation.
	hasDocs bool
	err     error
	// children are the entry points that docs expand to.
	children []*EntryPoint
	// dependencies are the files that the backend reads by itself. It is nil unless the backend is Terraform.
	dependencies map[string]bool
	// buildOutputs are the files in the entry point's directory that an earlier build wrote.
	buildOutputs []string
}

func (w *Workspace) prepareNewSide(ctx context.Context, o RunOptions, entryPoint *EntryPoint) *entryPointBuild {
	o.history = briefHistory
	o.AllowEmpty = true
	return &entryPointBuild{run: w.newRun(ctx, o), entryPoint: entryPoint}
}

// prepareOldSide is prepareNewSide without validation, because the change may be the fix of an invalid side.
func (w *Workspace) prepareOldSide(ctx context.Context, o RunOptions, entryPoint *EntryPoint) *entryPointBuild {
	o.SkipValidation = true
	return w.prepareNewSide(ctx, o, entryPoint)
}

func (s *entryPointBuild) evaluate() {
	if s.entryPoint != nil {
		s.docs, s.err = s.run.evaluate(s.entryPoint)
		s.hasDocs = s.err == nil
	}
}

func (s *entryPointBuild) validate() {
	if s.hasDocs && s.err == nil {
		s.err = s.run.validate(s.docs)
	}
}

// Diff builds two paths and compares their documents.
func (w *Workspace) Diff(ctx context.Context, o RunOptions, from, to string) (*diff.Diff, error) {
	if from == "-" && to == "-" {
		return nil, errors.New("standard input can be used for only one side of a diff")
	}
	oldSide, newSide := w.prepareOldSide(ctx, o, newEntryPoint(from)), w.prepareNewSide(ctx, o, newEntryPoint(to))
	buildBothSides(oldSide, newSide)
	var fileChanges []diff.Change
	// A file may be a saved build, whose directory says nothing about where it is applied.
	if w.isDirectoryEntry(from) && w.isDirectoryEntry(to) {
		fileChanges = compareDependencies(oldSide, newSide, nil)
	}
	c, err := compareStandalone(oldSide, newSide)
	if err != nil {
		return nil, err
	}
	c.Changes = append(c.Changes, fileChanges...)
	return c, nil
}

func (w *Workspace) isDirectoryEntry(path string) bool {
	arg := w.resolveArgument(path)
	return !arg.isStream && arg.entryPath() == arg.dir
}

// compareStandalone is finishComparison for a command with no other runs, so one side must read each --set.
func compareStandalone(oldSide, newSide *entryPointBuild) (*diff.Diff, error) {
	if oldSide.err == nil && newSide.err == nil {
		newSide.err = newSide.run.rejectUnreadSettings(oldSide.run.listValuesReads()...)
	}
	return finishComparison(oldSide, newSide)
}

// buildBothSides evaluates both sides, and validates the new one.
func buildBothSides(oldSide, newSide *entryPointBuild) {
	if newSide.run.requiresSequentialRuns() {
		oldSide.evaluate()
		newSide.evaluate()
	} else {
		sides := []*entryPointBuild{oldSide, newSide}
		parallel.ForEach(len(sides), func(i int) { sides[i].evaluate() })
	}
	newSide.validate()
}

// finishComparison reports the errors of two built sides, or returns their differences. It drops the old side's
// warnings.
func finishComparison(oldSide, newSide *entryPointBuild) (*diff.Diff, error) {
	if err := newSide.run.flushWarningsAndRedact(newSide.err); err != nil {
		return nil, err
	}
	if oldSide.err != nil {
		return nil, oldSide.run.redactError(oldSide.err)
	}
	r := newSide.run
	d, err := diffSides(oldSide, newSide)
	if err != nil {
		return nil, r.redactError(err)
	}
	d.Warnings = r.listReportedWarnings()
	return d, nil
}

func diffSides(oldSide, newSide *entryPointBuild) (*diff.Diff, error) {
	r := newSide.run
	o := diff.Options{Ignore: r.options.Ignore, IsUnchanged: oldSide.run.workspace.view.isUnchanged}
	if o.IsUnchanged != nil {
		oldSide.run.recordChangedInputs(o.IsUnchanged)
		r.recordChangedInputs(o.IsUnchanged)
	}
	before, after := oldSide.run.newBuild(oldSide.docs), r.newBuild(newSide.docs)
	return diff.Compare(r.ctx, before, after, r.listDomains(), oldSide.run.workspace.policy, r.workspace.policy, o)
}

// recordChangedInputs adds to the event log the changed files that only an external program has read, such as a
// chart's. The search for a cause would otherwise assume that another edit is the only one.
func (r *run) recordChangedInputs(isUnchanged func(path string) bool) {
	for _, state := range r.projectStates {
		for path, kind := range state.loader.Inputs() {
			if kind != loader.InputFile || r.origins.EventLog.HasFile(path) || isUnchanged(path) {
				continue
			}
			if data, err := state.project.store.ReadFile(path); err == nil {
				r.origins.EventLog.RecordFile(path,
					&diag.File{Name: state.loader.DisplayName(path), Path: path, Text: string(data)})
			}
		}
	}
}
