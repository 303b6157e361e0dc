package engine

import (
	"cmp"
	"context"
	"strings"

	"yisp/value"
)

// KRM reads a ResourceList from standard input, runs the program that it names, and returns the new list.
func (w *Workspace) KRM(ctx context.Context, o RunOptions) (*Result, error) {
	r := w.newRun(ctx, o)
	list, err := r.runKRMFunction()
	return r.newResult([]value.Value{list}, err)
}

func (r *run) runKRMFunction() (value.Value, error) {
	state, err := r.startEvaluation(r.workspace.dir)
	if err != nil {
		return value.Value{}, err
	}
	file, err := r.readStream(state, r.workspace.resolveArgument("-"))
	if err != nil {
		return value.Value{}, err
	}
	input, err := state.thread.ParseDataFile(file)
	if err != nil {
		return value.Value{}, err
	}
	return krmHost{r}.buildResponse(input)
}

// krmHost implements krm.Host for a run that has started.
type krmHost struct{ *run }

func (h krmHost) Evaluate(program, target string, items []value.Value) (docs []value.Value, err error) {
	state := h.projectStates[0]
	state.thread.Globals["items"] = value.NewStream(items)
	if program != "" {
		docs, err = h.evaluateText(state, strings.NewReader(program), "spec.yisp")
	} else {
		docs, err = h.evaluateTarget(state, cmp.Or(target, "."))
	}
	if err != nil {
		return nil, err
	}
	return docs, h.rejectUnreadSettings()
}

func (h krmHost) evaluateTarget(state *projectState, target string) (docs []value.Value, err error) {
	// The target comes from a file, so unlike a path on the command line it must be under the root.
	if target, err = state.loader.Locate(h.workspace.dir, target, true); err == nil {
		docs, err = state.thread.EvalFiles(target)
	}
	return h.finalizeAndEndEvaluation(state, docs, err)
}

func (h krmHost) Validate(objects []value.Value, skipsValidators bool) error {
	h.options.SkipValidation = h.options.SkipValidation || skipsValidators
	return h.validate(objects)
}
