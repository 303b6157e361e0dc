package engine

import (
	"slices"
	"strconv"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/fieldpath"
	"yisp/internal/patch"
)

// listValuesReads returns the paths under *values that the run's files refer to, whether or not the references were
// evaluated.
func (r *run) listValuesReads() [][]string {
	var paths [][]string
	for _, thread := range r.threads {
		for _, path := range thread.ListGlobalReads(valuesName) {
			paths = append(paths, resolveSelectors(thread, path)...)
		}
	}
	return paths
}

// resolveSelectors returns path as --set has it, with an index for each segment such as name=app. Such a segment also
// reads that field of every item, so the result includes those paths.
func resolveSelectors(thread *eval.Thread, path []string) (paths [][]string) {
	visited := thread.Globals[valuesName]
	for depth, segment := range path {
		next, _ := thread.SelectChild(visited, segment) // An ambiguous segment selects no item.
		field, _, isSelector := patch.Segment{Key: segment}.ParseSelector()
		if isSelector {
			for i, item := range visited.Items() {
				paths = append(paths, slices.Concat(path[:depth], []string{strconv.Itoa(i), field}))
				if item == next {
					path[depth] = strconv.Itoa(i)
				}
			}
		}
		visited = next
	}
	return append(paths, path)
}

// rejectUnreadSettings returns an error for each --set whose key no reference reads: it is most likely a typo, and the
// build would keep the value that it was meant to change. It also rejects typos in values files. A command with several
// runs passes the paths that its other runs read.
func (r *run) rejectUnreadSettings(otherReads ...[]string) error {
	if len(r.options.Values) == 0 {
		return nil
	}
	reads := append(r.listValuesReads(), otherReads...)
	tree := new(pathTree)
	for _, read := range reads {
		tree.add(read)
	}
	var errs diag.List
	for _, d := range r.valuesDocuments {
		errs = append(errs, d.findTypos(d.doc, nil, tree)...)
	}
	for _, s := range r.options.Values {
		if !s.isAssignment() {
			continue
		}
		segments := s.splitKey()
		if tree.overlaps(segments) {
			continue
		}
		file, err := r.newFlagFile(s)
		if err != nil {
			return err
		}
		errs = append(errs, newUnreadSettingError(file.Pos(0), s.source, segments, reads))
	}
	return errs.Err()
}

// pathTree is a set of paths. The zero value is empty.
type pathTree struct {
	isTerminal bool // a path of the set ends here
	children   map[string]*pathTree
}

func (t *pathTree) add(path []string) {
	for _, segment := range path {
		if t.children == nil {
			t.children = map[string]*pathTree{}
		}
		if t.children[segment] == nil {
			t.children[segment] = new(pathTree)
		}
		t = t.children[segment]
	}
	t.isTerminal = true
}

// overlaps reports whether a path of the set is a prefix of path, or has path as a prefix.
func (t *pathTree) overlaps(path []string) bool {
	for _, segment := range path {
		if t.isTerminal {
			return true
		}
		t = t.children[segment]
		if t == nil {
			return false
		}
	}
	return t.isTerminal || len(t.children) > 0
}

// newUnreadSettingError returns the error for an unread key, with its near match among reads.
func newUnreadSettingError(pos diag.Pos, source settingSource, segments []string, reads [][]string) *diag.Error {
	key := joinKey(segments)
	err := diag.Errorf(pos, "%s %s would do nothing: no file reads *values.%s", source, key, key)
	var known, candidates []string
	for _, read := range reads {
		known = append(known, joinKey(read))
		// The typo may be in a map that is read whole, so the key's own last segments are kept.
		candidates = append(candidates, joinKey(slices.Concat(read, segments[min(len(read), len(segments)):])))
	}
	err.Suggest(key, candidates)
	if len(known) > 0 {
		slices.Sort(known)
		err.Hint("the files read %s", diag.FormatNames(slices.Compact(known)))
	}
	return err
}

// joinKey returns the key as --set has it.
func joinKey(segments []string) string { return fieldpath.Join(segments, ".") }
