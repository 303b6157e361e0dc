package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/format/emit"
	"yisp/internal/review/diff"
	"yisp/loader"
)

// batch is one command over many entry points. Each has its own run, and the batch reports for all of them.
type batch struct {
	workspace *Workspace
	ctx       context.Context
	options   RunOptions
	discovery *entryPointDiscovery
	// oldWorkspace is the revision to compare with, or nil.
	oldWorkspace *Workspace
	// jobs is the work queue. Each job comes after its parent.
	jobs     []*job
	isQueued map[string]bool // by ID
	// reportedWarnings are those that the caller has received.
	reportedWarnings []diag.Problem
}

// job is the work on one entry point of a batch.
type job struct {
	id         string
	entryPoint *EntryPoint
	new        *entryPointBuild
	old        *entryPointBuild // nil unless the batch has an oldWorkspace
	err        error            // redacted
	// oldFailureHint is set if the revision fails with the same error. That makes err a warning, with this hint.
	oldFailureHint string
	// warnings are those that do not come from the new side's run.
	warnings []diag.Problem

	// files is the output of a build, by path in the output subdirectory.
	files map[string]emit.Output
	// changes is the output of a diff.
	changes diff.EntryPointDiff
}

func (w *Workspace) newBatch(ctx context.Context, o RunOptions) *batch {
	return &batch{
		workspace: w, ctx: ctx, options: o, discovery: &entryPointDiscovery{run: w.newRun(ctx, o)},
		isQueued: map[string]bool{},
	}
}

// enqueueSelection queues each entry point of s.
func (b *batch) enqueueSelection(s Selection) error {
	if err := b.discovery.discover(s, false); err != nil {
		return b.discovery.redactError(err)
	}
	for _, entryPoint := range b.discovery.entryPoints {
		b.enqueue(nil, entryPoint)
	}
	return nil
}

// reportJobProblems delivers the jobs' warnings and returns their errors. A problem that several jobs have is reported
// once. Every --set must have been read by some job, or be in otherReads.
func (b *batch) reportJobProblems(otherReads [][]string) error {
	if err := context.Cause(b.ctx); err != nil {
		return b.workspace.redactError(err)
	}
	var warnings, failures problemSet
	for _, j := range b.jobs {
		warnings.add(j.id, slices.Concat(j.new.run.listReportedWarnings(), j.warnings))
		if j.oldFailureHint != "" {
			warnings.add(j.id, convertToWarnings(j.err, j.oldFailureHint))
		} else {
			failures.add(j.id, listProblems(j.err))
		}
	}
	b.reportedWarnings = slices.Concat(b.discovery.takeNewWarnings(), warnings.listProblems())
	if len(failures.all) > 0 {
		return b.workspace.deliverWarnings(b.reportedWarnings, &diag.Report{Problems: failures.listProblems()})
	}
	// A failed entry point may not have reached the file that reads a key, so this check is last.
	reads := otherReads
	for _, j := range b.jobs {
		reads = append(reads, j.new.run.listValuesReads()...)
		if j.new.run.valuesDocuments != nil {
			b.discovery.valuesDocuments = j.new.run.valuesDocuments // Every job has the same.
		}
	}
	return b.workspace.deliverWarnings(b.reportedWarnings,
		b.discovery.redactError(b.discovery.rejectUnreadSettings(reads...)))
}

// listProblems returns the problems of an error that a run has reported, or nil for nil.
func listProblems(err error) []diag.Problem {
	var report *diag.Report
	if !errors.As(err, &report) {
		return nil
	}
	return report.Problems
}

// convertToWarnings returns the problems in err as warnings, each with hint added.
func convertToWarnings(err error, hint string) []diag.Problem {
	var warnings []diag.Problem
	for _, p := range listProblems(err) {
		p.Hints = append(slices.Clip(p.Hints), hint)
		warnings = append(warnings, p.AsWarning())
	}
	return warnings
}

// listInputs returns every path on which the batch depends so far.
func (b *batch) listInputs() map[string]loader.InputKind {
	all := b.discovery.listInputs()
	for _, j := range b.jobs {
		maps.Copy(all, j.new.run.listInputs())
	}
	return all
}

// problemSet merges the problems of many entry points.
type problemSet struct {
	all   []*sharedProblem
	byKey map[problemKey]*sharedProblem
}

// sharedProblem is a problem, with the entry points that have it.
type sharedProblem struct {
	diag.Problem
	entryIDs []string
}

// problemKey identifies a problem across entry points.
type problemKey struct {
	position diag.Position
	message  string
}

func (f *problemSet) add(entryID string, problems []diag.Problem) {
	if f.byKey == nil {
		f.byKey = map[problemKey]*sharedProblem{}
	}
	for _, p := range problems {
		key := problemKey{position: p.Position, message: p.Message}
		shared := f.byKey[key]
		if shared == nil {
			shared = &sharedProblem{Problem: p}
			f.byKey[key] = shared
			f.all = append(f.all, shared)
		}
		shared.entryIDs = append(shared.entryIDs, entryID)
	}
}

// listProblems returns each problem once, with a last hint that names its entry points.
func (f *problemSet) listProblems() []diag.Problem {
	var problems []diag.Problem
	for _, shared := range f.all {
		entryIDs := slices.Compact(shared.entryIDs)
		hint := "in the entry " + entryIDs[0]
		if len(entryIDs) > 1 {
			hint = "in the entries " + diag.FormatNames(entryIDs)
		}
		p := shared.Problem
		p.Hints = append(slices.Clip(p.Hints), hint)
		problems = append(problems, p)
	}
	return problems
}
