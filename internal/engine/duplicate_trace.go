package engine

import (
	"errors"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/value"
)

type evaluateFunc func(*eval.Thread) ([]value.Value, error)

// evaluateWithCallSites calls evaluate. If that defines a Terraform address twice, it evaluates again with full
// history, so that the error shows both call sites and a valid build has no overhead. The second evaluation runs no
// program and no custom builtin, since those may have side effects. If it fails differently, the first error is
// returned.
func (r *run) evaluateWithCallSites(
	state *projectState, thread *eval.Thread, evaluate evaluateFunc,
) ([]value.Value, error) {
	docs, err := evaluate(thread)
	if !errors.Is(err, domain.ErrDuplicateAddress) || len(r.workspace.config.Builtins) > 0 {
		return docs, err
	}
	o := r.options
	o.history = fullHistory
	o.AllowCommands = nil
	c, configErr := r.workspace.newThreadConfig(state.loader, state.project.backends, r.origins, o)
	if configErr != nil {
		return nil, configErr
	}
	c.RecordFieldCallStacks = true
	c.SourceLoaders = thread.SourceLoaders
	c.Globals = thread.Globals
	c.Warnings = new(diag.Warnings) // The first evaluation has reported them.
	_, withCalls := evaluate(eval.NewThread(r.ctx, c))
	if errors.Is(withCalls, domain.ErrDuplicateAddress) {
		return nil, withCalls
	}
	return nil, err
}
