package yisp

import (
	"context"

	"yisp/internal/engine"
	"yisp/internal/review/diff"
	"yisp/internal/review/page"
)

// ExplainHTML builds path and returns a self-contained HTML report: the output beside its sources, with the history of
// each line. Like Explain, it does not validate the documents.
func ExplainHTML(ctx context.Context, o Options, path string) ([]byte, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	html, err := w.ExplainHTML(ctx, o.toRunOptions(), path)
	return html, toPublicError(err)
}

// HTML returns a self-contained report with the changes beside their sources. The title says what was compared.
func (d *Differences) HTML(title string) ([]byte, error) {
	return page.RenderDiff(title, []diff.EntryPointDiff{{Name: title, State: diff.Existing, Diff: d.original}}, 1,
		d.original.Notices())
}
