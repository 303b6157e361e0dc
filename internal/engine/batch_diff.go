package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yisp/internal/review/diff"
)

// DiffEach compares each entry point of s in the git revision name with its version in the work tree. If the change
// breaks entry points, DiffEach returns their errors together with the review.
func (w *Workspace) DiffEach(ctx context.Context, o RunOptions, name string, s Selection) (*diff.Review, error) {
	if len(s.Paths) == 0 {
		s.Paths = []string{"."}
	}
	first, _ := cutTreeSuffix(s.Paths[0])
	rev, err := w.openRevision(ctx, name, first, o.Values)
	if err != nil {
		return nil, err
	}
	defer rev.close()

	b := w.newBatch(ctx, o)
	b.oldWorkspace = rev.workspace
	if err := b.enqueueFromBothSides(s); err != nil {
		return nil, cmp.Or(rev.readError(), err)
	}
	b.processJobs(s.Progress, func(j *job) error { return j.compare(rev) })
	if err := context.Cause(ctx); err != nil {
		return nil, w.redactError(err)
	}

	review := &diff.Review{Compared: len(b.jobs), OldPrefix: rev.displayPrefix()}
	var compared []*entryPointBuild
	var oldReads [][]string
	for _, j := range b.jobs {
		oldReads = append(oldReads, j.old.run.listValuesReads()...)
		if j.oldFailureHint != "" && !j.new.hasDocs {
			review.FailingEntries = append(review.FailingEntries, j.id)
			continue
		}
		compared = append(compared, j.old, j.new)
		if j.err != nil && j.oldFailureHint == "" {
			j.changes.State = diff.Broken
			j.changes.Errors = listProblems(j.err)
		}
		if j.changes.State != diff.Existing || len(j.changes.Changes) > 0 {
			review.Changed = append(review.Changed, j.changes)
		}
	}
	review.UnreadFiles, err = b.discovery.findUnreadFiles(rev, s, compared)
	if err := cmp.Or(rev.readError(), err); err != nil {
		return nil, w.redactError(err)
	}
	err = b.reportJobProblems(oldReads)
	review.Warnings = b.reportedWarnings
	if err != nil && !slices.ContainsFunc(review.Changed, func(e diff.EntryPointDiff) bool {
		return e.State == diff.Broken
	}) {
		return nil, err
	}
	return review, err
}

// enqueueFromBothSides queues each entry point of s that the revision or the work tree has.
func (b *batch) enqueueFromBothSides(s Selection) error {
	newDiscovery := b.discovery
	if err := newDiscovery.discover(s, true); err != nil {
		return newDiscovery.redactError(err)
	}
	// The work tree's ignore files apply to both sides, so that a newly ignored entry point is not reported as deleted.
	oldDiscovery := &entryPointDiscovery{
		run: b.oldWorkspace.newRun(b.ctx, b.options), filePatterns: newDiscovery.filePatterns, skipsIgnoreFiles: true,
	}
	if err := oldDiscovery.discover(s, true); err != nil {
		return oldDiscovery.redactError(err)
	}
	b.enqueuePairs(oldDiscovery.entryPoints, newDiscovery.entryPoints)
	return newDiscovery.redactError(b.rejectUnmatchedPaths(s, oldDiscovery))
}

// rejectUnmatchedPaths returns an error for a path that matches nothing on either side, which would otherwise be
// reported as "no changes".
func (b *batch) rejectUnmatchedPaths(s Selection, oldDiscovery *entryPointDiscovery) error {
	for _, path := range b.discovery.unmatchedPaths {
		if slices.Contains(oldDiscovery.unmatchedPaths, path) {
			return newNoEntriesError(path)
		}
	}
	if len(b.jobs) == 0 {
		return newNoEntriesError(strings.Join(s.Paths, " "))
	}
	return nil
}

// compare sets j.changes to the differences between the two sides of j. It returns the error of the new side.
func (j *job) compare(rev *revision) error {
	oldSide, newSide := j.old, j.new
	j.changes = diff.EntryPointDiff{Name: j.id, State: diff.Existing, Diff: new(diff.Diff)}
	if rev.hasSameFailure(oldSide, newSide) {
		j.oldFailureHint = rev.describeOldFailure()
	}
	fileChanges := compareDependencies(oldSide, newSide, &rev.fileChanges)
	switch {
	case newSide.err != nil && (!newSide.hasDocs || oldSide.err != nil):
		return newSide.err
	case oldSide.err != nil:
		// An error here would block the change that fixes the entry point.
		j.changes.State = diff.Fixed
		oldSide.docs = nil
		hint := "this fails at " + rev.name + ", so there is nothing to compare with"
		j.warnings = convertToWarnings(oldSide.run.redactError(oldSide.err), hint)
	case oldSide.entryPoint == nil:
		j.changes.State = diff.Created
	case newSide.entryPoint == nil:
		j.changes.State = diff.Deleted
	}
	d, err := diffSides(oldSide, newSide)
	if err != nil {
		j.oldFailureHint = ""
		return err
	}
	d.Changes = append(d.Changes, fileChanges...)
	j.changes.Diff = d
	return newSide.err
}
