package patch

// This file implements the differences between Kustomize's resolution of a JSON patch path and yisp's.

import (
	"strconv"

	"yisp/value"
)

// canCreateKey reports whether the next segment may be a key that does not exist yet. Kustomize allows that in a
// replace.
func (w *pathWalker) canCreateKey() bool {
	return w.isAtAddTarget() || w.Kustomize != nil && w.action == "replace" && len(w.currentPath) == len(w.path)-1
}

// readsMissingAsNull reports whether the next segment is the last of a test or a copy, for which Kustomize treats a
// missing key as null.
func (w *pathWalker) readsMissingAsNull() bool {
	reads := w.op.verb == "copy" || w.op.verb == "test" && w.entry.Value.Kind() == value.Null
	return w.Kustomize != nil && reads && len(w.currentPath) == len(w.path)-1
}

// parseItemIndex returns the index in list that segment refers to, or a negative number.
func (w *pathWalker) parseItemIndex(list value.Value, segment string) int {
	if segment == "-" {
		return list.Len()
	}
	if w.Kustomize == nil {
		return value.ParseIndex(segment)
	}
	// Kustomize counts a negative index from the end of the list as it is after the operation.
	i, err := strconv.Atoi(segment)
	switch {
	case err != nil:
		return -1
	case i >= 0:
		return i
	case w.isAtAddTarget():
		return list.Len() + 1 + i
	}
	return list.Len() + i
}
