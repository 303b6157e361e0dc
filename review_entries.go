package yisp

import (
	"context"
	"slices"

	"yisp/internal/engine"
	"yisp/internal/review/diff"
	"yisp/internal/review/page"
)

// DiffEach compares many entries in a git revision with their versions in the work tree, including added and removed
// entries. An entry that does not build at the revision causes a warning. If the change breaks entries, DiffEach
// returns both their errors and the review.
func DiffEach(ctx context.Context, o Options, revision string, selection Entries) (*Review, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	full, err := w.DiffEach(ctx, o.toRunOptions(), revision, engine.Selection(selection))
	if full == nil {
		return nil, toPublicError(err)
	}
	return &Review{
		Changed:        mapSlice(full.Changed, toPublicChangedEntry),
		Compared:       full.Compared,
		FailingEntries: full.FailingEntries,
		UnreadFiles:    full.UnreadFiles,
		Warnings:       toPublicProblems(full.Warnings),
		original:       full,
	}, toPublicError(err)
}

// Review is the changes in many entries.
type Review struct {
	// Changed lists the entries that differ, sorted by path.
	Changed []ChangedEntry
	// Compared counts the changed and the unchanged entries.
	Compared int
	// FailingEntries could not be compared, because they fail now and at the revision in the same way.
	FailingEntries []string
	// UnreadFiles are the configuration files under the paths that differ from the revision, and that no entry read.
	UnreadFiles []string
	Warnings    []Problem

	original *diff.Review
}

// ChangedEntry is the changes in one of many entries.
type ChangedEntry struct {
	Path string `json:"entry"`
	// State is "kept", "created", "deleted", "mended" for an entry that does not build at the revision,
	// or "broken" for one that the change makes fail.
	State   string   `json:"state"`
	Changes []Change `json:"changes"`
}

func toPublicChangedEntry(e diff.EntryPointDiff) ChangedEntry {
	changes := append([]Change{}, mapSlice(e.Changes, toPublicChange)...)
	return ChangedEntry{Path: e.Name, State: string(e.State), Changes: changes}
}

// Text formats the changes for a terminal, under the line that causes them. A change that many entries share is shown
// once.
func (r *Review) Text(color bool) string { return r.original.Text(color) }

// Markdown formats the same for a pull request, within the size limit of a comment.
func (r *Review) Markdown() string { return r.original.Markdown() }

// HTML returns a self-contained report for browsing the entries. The title says what was compared.
func (r *Review) HTML(title string) ([]byte, error) {
	// A broken entry that has no build appears only as a notice.
	hasNoBuild := func(e diff.EntryPointDiff) bool { return e.State == diff.Broken && len(e.Changes) == 0 }
	entries := slices.DeleteFunc(slices.Clone(r.original.Changed), hasNoBuild)
	return page.RenderDiff(title, entries, r.Compared, r.original.Notices())
}
