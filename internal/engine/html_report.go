package engine

import (
	"context"

	"yisp/internal/review/page"
)

// ExplainHTML evaluates path, without validation, and returns an HTML report with the history of each output line.
func (w *Workspace) ExplainHTML(ctx context.Context, o RunOptions, path string) ([]byte, error) {
	o.history = fullHistory
	r := w.newRun(ctx, o)
	html, err := r.explainAsHTML(path)
	if err := r.flushWarningsAndRedact(err); err != nil {
		return nil, err
	}
	return html, nil
}

func (r *run) explainAsHTML(path string) ([]byte, error) {
	docs, err := r.evaluateStandalone(newEntryPoint(path))
	if err != nil {
		return nil, err
	}
	return page.RenderExplanation(r.ctx, path, r.newBuild(docs), r.listDomains().Detect(docs), r.workspace.policy)
}
