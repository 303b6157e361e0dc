package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/parallel"
	"yisp/internal/review/diff"
	"yisp/internal/review/gitrev"
)

// revision is a git revision that the work tree is compared with.
type revision struct {
	name  string
	files *gitrev.Revision
	// workspace reads the revision instead of the work tree.
	workspace *Workspace
	// fileChanges is shared by the entry points, which often have the same dependencies.
	fileChanges parallel.Memo[pathPair, *diff.Change]
}

// openRevision opens a revision of the repository that contains path. It must precede any run in w.
func (w *Workspace) openRevision(ctx context.Context, name, path string, values []Setting) (*revision, error) {
	if !w.isOnDisk() || path == "-" {
		return nil, errors.New("only files on disk have a revision")
	}
	files, err := gitrev.Open(ctx, w.resolveArgument(path).dir, name)
	if err != nil {
		return nil, w.redactError(err)
	}
	// Both sides use a file from the command line that git ignores, such as local values.
	for _, s := range values {
		if s.source == fromFile && s.text != "-" {
			files.UseDiskIfIgnored(w.resolveArgument(s.text).path)
		}
	}
	for _, path := range w.config.Schemas {
		files.UseDiskIfIgnored(w.resolveArgument(path).path)
	}
	rev := &revision{name: name, files: files}
	v := w.view
	v.files = files
	v.getDisplayPrefix = func(path string) string {
		if files.Contains(path) {
			return rev.displayPrefix()
		}
		return ""
	}
	var unchanged parallel.Memo[string, bool]
	v.isUnchanged = func(path string) bool {
		return unchanged.Get(path, func() bool { return !files.Contains(path) || !files.HasChanged(path) })
	}
	rev.workspace = openView(w.ctx, w.config, v)
	rev.workspace.readStdin = w.readStdin
	w.view.isIgnored = files.IsIgnored
	return rev, nil
}

func (rev *revision) close() {
	rev.workspace.Close()
	rev.files.Close()
}

// displayPrefix returns what precedes the name of one of the revision's files in messages.
func (rev *revision) displayPrefix() string { return rev.name + ":" }

// readError returns an error if git failed to read any part of the revision.
func (rev *revision) readError() error {
	if err := rev.files.Err(); err != nil {
		return rev.workspace.redactError(diag.Errorf(0, "cannot read the revision %s: %w", rev.name, err))
	}
	return nil
}

// DiffRevision compares path in the git revision name with path in the work tree.
func (w *Workspace) DiffRevision(ctx context.Context, o RunOptions, name, path string) (*diff.Diff, error) {
	rev, err := w.openRevision(ctx, name, path, o.Values)
	if err != nil {
		return nil, err
	}
	defer rev.close()

	arg := w.resolveArgument(path)
	oldSide, newSide := rev.workspace.prepareOldSide(ctx, o, newEntryPoint(path)), w.prepareNewSide(ctx, o,
		newEntryPoint(path))
	// If neither side has the entry point, the new side reports that.
	if !listSourcePatterns().IsEntryPoint(rev.files, arg.path) {
		oldSide.entryPoint = nil
	} else if !listSourcePatterns().IsEntryPoint(w.view.files, arg.path) {
		newSide.entryPoint = nil
	}
	buildBothSides(oldSide, newSide)
	if newSide.hasDocs && rev.hasSameFailure(oldSide, newSide) {
		for _, problem := range diag.AsList(0, newSide.err) {
			newSide.run.warnings.all.Add(problem.Hint("%s", rev.describeOldFailure()))
		}
		newSide.err = nil
	}
	fileChanges := compareDependencies(oldSide, newSide, &rev.fileChanges)
	var unread []string
	if oldSide.err == nil && newSide.err == nil {
		unread, newSide.err = newSide.run.findUnreadFiles(rev, Selection{Paths: []string{path}},
			[]*entryPointBuild{oldSide, newSide})
	}
	if err := rev.readError(); err != nil {
		return nil, err
	}
	c, err := compareStandalone(oldSide, newSide)
	if err != nil {
		return nil, err
	}
	c.Changes = append(c.Changes, fileChanges...)
	c.UnreadFiles = unread
	return c, nil
}

// hasSameFailure reports whether newSide failed, and oldSide has each of its errors too. Lines may have moved, so it
// compares only messages and files. An error in the values from the command line never counts. If newSide failed
// validation, hasSameFailure validates oldSide, which is otherwise skipped.
func (rev *revision) hasSameFailure(oldSide, newSide *entryPointBuild) bool {
	if newSide.err == nil || oldSide.entryPoint == nil || oldSide.hasDocs != newSide.hasDocs ||
		newSide.run.valuesFailed {
		return false
	}
	oldErr := oldSide.err
	if oldSide.hasDocs {
		oldSide.run.options.SkipValidation = newSide.run.options.SkipValidation
		oldSide.entryPoint.IsFragment = newSide.entryPoint.IsFragment
		if oldErr = oldSide.run.validate(oldSide.docs); oldErr == nil {
			return false
		}
	}
	oldCounts := map[string]int{}
	for _, key := range rev.listErrorKeys(oldSide.run, oldErr) {
		oldCounts[key]++
	}
	return !slices.ContainsFunc(rev.listErrorKeys(newSide.run, newSide.err), func(key string) bool {
		oldCounts[key]--
		return oldCounts[key] < 0
	})
}

// listErrorKeys returns a string for each problem in err that is the same on both sides.
func (rev *revision) listErrorKeys(r *run, err error) []string {
	var keys []string
	for _, problem := range diag.AsList(0, err) {
		key := r.origins.Files.Position(problem.Pos).File + "\n" + problem.Message
		keys = append(keys, strings.ReplaceAll(key, rev.displayPrefix(), ""))
	}
	return keys
}

func (rev *revision) describeOldFailure() string { return "it fails in the same way at " + rev.name }
