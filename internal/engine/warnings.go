package engine

import (
	"slices"
	"sync"

	"yisp/internal/diag"
)

// warningLog is the warnings of a run.
type warningLog struct {
	all diag.Warnings

	// A result may be written from several goroutines, and writing can warn.
	mu sync.Mutex
	// reported is the redacted prefix of all that the caller has received.
	reported []diag.Problem
}

// redactError converts err to a redacted report, or returns nil for nil.
func (r *run) redactError(err error) error {
	if err == nil {
		return nil
	}
	return r.newRedactor().Report(err)
}

// flushWarningsAndRedact delivers the run's new warnings, and returns err redacted.
func (r *run) flushWarningsAndRedact(err error) error {
	r.flushTrace()
	newWarnings := r.takeNewWarnings()
	if r.inBatch {
		return r.redactError(err)
	}
	if r.workspace.config.Strict && err == nil {
		// A warning that stopped one write of a result must stop the next too.
		newWarnings = r.listReportedWarnings()
	}
	return r.workspace.deliverWarnings(newWarnings, r.redactError(err))
}

// deliverWarnings passes warnings to OnWarning, and returns err. In a strict workspace, if err is nil, it returns the
// warnings as an error instead.
func (w *Workspace) deliverWarnings(warnings []diag.Problem, err error) error {
	if w.config.Strict && len(warnings) > 0 && err == nil {
		strictErr := diag.Errorf(0, "--strict fails the build because of %s",
			diag.FormatCount(len(warnings), "warning"))
		return &diag.Report{Problems: slices.Concat(warnings, w.policy.Report(w.origins, strictErr).Problems)}
	}
	if w.config.OnWarning != nil {
		w.onWarningMutex.Lock()
		defer w.onWarningMutex.Unlock()
		for _, warning := range warnings {
			w.config.OnWarning(warning)
		}
	}
	return err
}

// warnImmediately delivers warning. In a strict workspace it returns an error, on which the caller must stop.
func (r *run) warnImmediately(warning *diag.Error) error {
	r.warnings.all.Add(warning)
	return r.flushWarningsAndRedact(nil)
}

// takeNewWarnings returns the warnings that were added since the last call, redacted.
func (r *run) takeNewWarnings() []diag.Problem {
	r.warnings.mu.Lock()
	defer r.warnings.mu.Unlock()
	unreported := r.warnings.all.List()[len(r.warnings.reported):]
	if len(unreported) == 0 {
		return nil
	}
	newWarnings := r.newRedactor().Report(unreported).Problems
	r.warnings.reported = append(r.warnings.reported, newWarnings...)
	return newWarnings
}

// listReportedWarnings returns the warnings of all finished stages.
func (r *run) listReportedWarnings() []diag.Problem {
	r.warnings.mu.Lock()
	defer r.warnings.mu.Unlock()
	return slices.Clone(r.warnings.reported)
}
