package engine

import (
	"slices"
	"strings"
	"sync"

	"yisp/builtins"
	"yisp/eval"
	"yisp/internal/format/emit"
	"yisp/internal/review/secrets"
	"yisp/internal/schema"
	"yisp/value"
)

func (w *Workspace) newPolicy() *secrets.Policy {
	table := sync.OnceValue(func() eval.Table { return builtins.Table(builtins.Config{}) })
	isBuiltin := func(name string) bool {
		isCustom := func(b eval.Builtin) bool { return b.Name == name }
		isKept := func(tag string) bool { return strings.Trim(tag, " !") == name }
		return name == "yisp" || table()[name] != nil || eval.FindForm(name) != nil || schema.Predefined(name) != nil ||
			slices.ContainsFunc(w.config.Builtins, isCustom) || slices.ContainsFunc(w.config.KeepTags, isKept)
	}
	return &secrets.Policy{
		ShowSecrets: w.config.ShowSecrets,
		Domains:     w.listRedactionDomains(),
		Readers:     w.readers,
		IsBuiltin:   isBuiltin,
	}
}

// endEvaluation records the result of evaluating entryCount paths, and flushes the trace. It returns docs, or else err
// or an error for exceeding the size limit.
func (r *run) endEvaluation(entryCount int, docs []value.Value, err error) ([]value.Value, error) {
	if err == nil {
		err = emit.CheckSize(docs, r.workspace.config.MaxSize, r.origins)
	}
	if err != nil {
		docs = nil
	}
	isStarted := func(state *projectState) bool { return state.thread != nil && len(state.thread.ListFiles()) > 0 }
	r.lastEvaluation = secrets.DataFlowEvidence{
		Docs:        docs,
		IsEvaluated: err == nil,
		// Another entry point of a batch may use a shared input as a secret.
		HasEntryPoint: !r.inBatch && (err == nil || entryCount == 1) && slices.ContainsFunc(r.projectStates, isStarted),
	}
	r.flushTrace()
	return docs, err
}

// newRedactor returns the redactor for the run's diagnostics and traces.
func (r *run) newRedactor() *secrets.Redactor {
	evidence := r.lastEvaluation
	for _, thread := range r.threads {
		evidence.Files = append(evidence.Files, thread.ListFiles()...)
		if !slices.ContainsFunc(r.projectStates, func(state *projectState) bool { return state.thread == thread }) {
			evidence.ValuesFiles = append(evidence.ValuesFiles, thread.ListFiles()...)
		}
	}
	evidence.Files = append(evidence.Files, r.flagFiles...)
	evidence.ValuesFiles = append(evidence.ValuesFiles, r.flagFiles...)
	return r.workspace.policy.NewRedactor(r.origins, evidence)
}
