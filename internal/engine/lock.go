package engine

import (
	"context"
	"slices"

	"yisp/loader"
)

// LockOptions configures Lock. The public type of that name documents each field.
type LockOptions struct {
	Update   bool
	Exclude  []string
	Progress func(url string)
}

// Lock pins the URLs that evaluating paths downloads, and returns those whose pins are new.
func Lock(ctx context.Context, c Config, o RunOptions, l LockOptions, paths []string) ([]string, error) {
	v := c.defaultView()
	v.remote.Progress = l.Progress
	v.remote.PinMode = loader.PinNew
	if l.Update {
		v.remote.PinMode = loader.PinUpdate
	}
	w := openView(ctx, c, v)
	defer w.Close()
	if err := w.evaluateForLock(ctx, o, Selection{Paths: paths, Exclude: l.Exclude}); err != nil {
		return nil, err
	}
	var pinned []string
	for _, p := range w.listProjects() {
		changed, err := p.store.WriteLock(ctx)
		if err != nil {
			return nil, w.redactError(err)
		}
		pinned = append(pinned, changed...)
	}
	return pinned, nil
}

// evaluateForLock evaluates s as one entry point, unless it has a tree or an exclusion.
func (w *Workspace) evaluateForLock(ctx context.Context, o RunOptions, s Selection) error {
	if !slices.ContainsFunc(s.Paths, IsTree) && len(s.Exclude) == 0 {
		r := w.newRun(ctx, o)
		_, err := r.evaluateStandalone(newEntryPoint(s.Paths...))
		return r.flushWarningsAndRedact(err)
	}
	o.SkipValidation, o.AllowEmpty = true, true // Only the downloads matter.
	b := w.newBatch(ctx, o)
	if err := b.enqueueSelection(s); err != nil {
		return err
	}
	b.processJobs(nil, func(j *job) error { return j.new.err })
	return b.reportJobProblems(nil)
}
