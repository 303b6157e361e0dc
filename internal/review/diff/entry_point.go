package diff

import "yisp/internal/diag"

// State is the status of an entry point relative to a revision.
type State string

// The states of an entry point.
const (
	Existing State = "kept"    // it builds on both sides
	Created  State = "created" // the revision lacks it
	Deleted  State = "deleted" // only the revision has it
	Fixed    State = "mended"  // it does not build at the revision, so all its output counts as added
	Broken   State = "broken"  // it fails now, and did not fail in that way at the revision
)

// EntryPointDiff is the differences in one of many entry points.
type EntryPointDiff struct {
	Name  string
	State State
	// Errors are those of a broken entry point. It also has changes if only its validation fails.
	Errors []diag.Problem
	*Diff
}
