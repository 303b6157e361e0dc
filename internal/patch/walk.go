package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/value"
)

// pathWalker applies one action at the end of a path, and rebuilds the document as the recursion unwinds.
//
// It represents a child as an entry. An item of a list, and the document itself, is an entry with no key. An entry
// whose returned value is None has been removed.
type pathWalker struct {
	*Editor
	op          *Operation
	action      string // add, replace, remove, test, get or update
	path        Pointer
	pathField   string      // the field of the operation that path came from
	entry       value.Entry // the value to write or test, or the value that was read or removed
	currentPath Pointer     // the path so far, with each wildcard replaced by the key that it matched
	matchCount  int         // how often the end of the path was reached
}

func (w *pathWalker) run(doc value.Value) (value.Value, error) {
	w.currentPath = make(Pointer, 0, len(w.path))
	changed, err := w.visit(value.Entry{Value: doc})
	if err != nil {
		return doc, err
	}
	return changed.Value, limit.CheckDepthAndLength(changed.Value)
}

// visit returns the replacement for child, the value at currentPath.
func (w *pathWalker) visit(child value.Entry) (value.Entry, error) {
	err := w.Meter.Charge(limit.EditCost(child.Value))
	if err != nil {
		return child, err
	}
	if len(w.currentPath) == len(w.path) {
		return w.applyAction(child)
	}
	next := w.path[len(w.currentPath)]
	switch child.Value.Kind() {
	case value.Map:
		child.Value, err = w.visitMap(child.Value, next)
	case value.List:
		child.Value, err = w.visitList(child.Value, next)
	default:
		if !w.op.optional {
			err = w.newUnresolvedError(child.Value, "is %s, not a map or a list", child.Value.Kind().Describe())
		}
	}
	return child, err
}

// descend visits child, which the path segment step selects.
func (w *pathWalker) descend(child value.Entry, step string) (value.Entry, error) {
	oldMatchCount := w.matchCount
	w.currentPath = append(w.currentPath, Segment{Key: step})
	child, err := w.visit(child)
	w.currentPath = w.currentPath[:len(w.currentPath)-1]
	if w.matchCount > oldMatchCount && w.action != "get" && w.action != "test" {
		// This entry is now explicit, even if it came from a type's default.
		child.Key = child.Key.WithDefaulted(false)
	}
	return child, err
}

func (w *pathWalker) descendToItem(item value.Value, step string) (value.Value, error) {
	changed, err := w.descend(value.Entry{Value: item}, step)
	return changed.Value, err
}

// isAtAddTarget reports whether the next segment is the last of an add, and so need not exist yet.
func (w *pathWalker) isAtAddTarget() bool {
	return w.action == "add" && len(w.currentPath) == len(w.path)-1
}

// recordRemoval returns a collection with the removal of a child in its history.
func (w *pathWalker) recordRemoval(from value.Value, step string, child value.Value) value.Value {
	return w.Origins.RecordRemoval(from, step, child, w.op.source, w.Op.WithVerb("removed"))
}

func (w *pathWalker) visitMap(m value.Value, next Segment) (value.Value, error) {
	if next.IsWildcard {
		return w.visitAllEntries(m)
	}
	old := m.Entry(next.Key)
	switch {
	case old.Value.Exists():
	case w.canCreateKey():
		pos := w.Origins.Pos(w.op.source.Get("path"))
		old.Key = value.NewString(next.Key).At(value.Origin(pos))
	case w.readsMissingAsNull():
		path := w.op.source.Get(w.pathField)
		if w.action == "get" {
			w.Kustomize.Warn(w.Origins.Errorf(path, "there is no key %q, so Kustomize copies null", next.Key))
		}
		_, err := w.descend(value.Entry{Value: value.NewNull().At(path.Origin())}, next.Key)
		return m, err
	case w.op.optional:
		return m, nil
	default:
		return m, w.newMissingKeyError(m, next.Key)
	}
	changed, err := w.descend(old, next.Key)
	switch {
	case err != nil || changed == old:
		return m, err
	case !changed.Value.Exists():
		return w.recordRemoval(m.Without(next.Key), next.Key, old.Value), nil
	}
	return m.With(changed), nil
}

func (w *pathWalker) visitAllEntries(m value.Value) (value.Value, error) {
	entries := make([]value.Entry, 0, m.Len())
	for _, old := range m.Entries() {
		changed, err := w.descend(old, old.Name())
		if err != nil {
			return m, err
		}
		if changed.Value.Exists() {
			entries = append(entries, changed)
		} else {
			m = w.recordRemoval(m, old.Name(), old.Value)
		}
	}
	if len(entries) == m.Len() {
		return m.WithEntries(entries), nil
	}
	return value.NewMap(entries...).InheritFrom(m), nil
}

func (w *pathWalker) visitList(list value.Value, next Segment) (value.Value, error) {
	if next.IsWildcard {
		return w.visitAllItems(list)
	}
	if _, _, ok := next.ParseSelector(); ok && w.Kustomize == nil {
		return w.visitSelectedItems(list, next)
	}
	i := w.parseItemIndex(list, next.Key)
	inserting := w.isAtAddTarget() && i >= 0 && i <= list.Len()
	old := list.Item(i)
	switch {
	case inserting:
		old = value.Value{}
	case old.Exists():
	case w.op.optional:
		return list, nil
	default:
		return list, w.newUnresolvedError(list, "is a list of %s, and has no item %q",
			diag.FormatCount(list.Len(), "item"),
			next.Key)
	}
	changed, err := w.descendToItem(old, next.Key)
	switch {
	case err != nil || changed == old:
		return list, err
	case !changed.Exists():
		return w.recordRemoval(w.setItem(list, i, changed), next.Key, old), nil
	case inserting && i < list.Len():
		return list.Splice(i, i, changed), nil
	}
	return w.setItem(list, i, changed), nil
}

func (w *pathWalker) visitAllItems(list value.Value) (value.Value, error) {
	items := make([]value.Value, 0, list.Len())
	for i, old := range list.Items() {
		step := strconv.Itoa(i)
		changed, err := w.descendToItem(old, step)
		if err != nil {
			return list, err
		}
		if changed.Exists() {
			items = append(items, changed)
		} else {
			list = w.recordRemoval(list, step, old)
		}
	}
	return value.NewList(items).InheritFrom(list), nil
}

// visitSelectedItems follows a segment such as name=app.
func (w *pathWalker) visitSelectedItems(list value.Value, selector Segment) (value.Value, error) {
	field, expected, _ := selector.ParseSelector()
	indexes, err := w.Select(list, field, expected)
	if err != nil {
		return list, err
	}
	if len(indexes) == 0 && !w.op.optional {
		return list, w.newMissingItemError(list, field, expected)
	}
	for _, i := range indexes {
		old := list.Item(i)
		changed, err := w.descendToItem(old, selector.Key)
		if err != nil {
			return list, err
		}
		list = w.setItem(list, i, changed)
		if !changed.Exists() {
			list = w.recordRemoval(list, strconv.Itoa(i), old)
		}
	}
	return list, nil
}

// Select returns the indexes of the items whose field equals expected, in descending order. A string must match
// exactly, while a number may have any equivalent literal.
func (e *Editor) Select(list value.Value, field, expected string) ([]int, error) {
	selector := keySelector{
		name:   "field " + field,
		getKey: func(item value.Value) (string, bool) { return item.FieldIdentity(field) },
	}
	indexes, err := e.findItems(list, selector, expected)
	if err != nil {
		return nil, err
	}
	number, isNumber := value.ParseNumber(expected)
	if !isNumber || number.CanonicalText() == expected {
		return indexes, nil
	}
	canonicalMatches, err := e.findItems(list, selector, number.CanonicalText())
	for _, i := range canonicalMatches {
		if list.Item(i).Get(field).Is(value.Numbers) {
			indexes = append(indexes, i)
		}
	}
	slices.Sort(indexes)
	slices.Reverse(indexes)
	return indexes, err
}

// formatCurrentPath returns currentPath for messages.
func (w *pathWalker) formatCurrentPath() string {
	if len(w.currentPath) == 0 {
		return "the document"
	}
	return w.currentPath.String()
}

// errorf returns an error at the operation's path. The formatted text follows the current path in the message.
func (w *pathWalker) errorf(format string, args ...any) *diag.Error {
	path := w.op.source.Get(w.pathField)
	return w.Origins.Errorf(path, "cannot %s %s: %s %s", w.op.verb, path.Str(), w.formatCurrentPath(),
		fmt.Sprintf(format, args...))
}

// newUnresolvedError returns the error for a path that cannot be followed beyond the value reached.
func (w *pathWalker) newUnresolvedError(reached value.Value, format string, args ...any) *diag.Error {
	return w.errorf(format, args...).AddRelated(w.Origins.Pos(reached), "the path resolves up to here")
}

func (w *pathWalker) newMissingItemError(list value.Value, field, expected string) error {
	return w.newUnresolvedError(list, "has no item whose %s is %q", field, expected).
		Suggest(expected, list.FieldIdentities(field))
}

func (w *pathWalker) newMissingKeyError(m value.Value, key string) error {
	err := w.newUnresolvedError(m, "has no key %q", key)
	if intended := w.suggestEscapedPath(m, key); intended != nil {
		return err.Hint("a slash in a key is written ~1: %s", intended)
	}
	err.Suggest(key, m.Names())
	if len(err.Hints) == 0 && m.Len() > 0 {
		err.Hint("its keys are %s", diag.FormatNames(m.Names()))
	}
	if w.path[:len(w.currentPath)].hasWildcard() {
		err.Hint("to skip the branches that lack it, add optional: true")
	}
	return err
}

// suggestEscapedPath returns the probably intended path, if the key that m lacks looks like the start of one that
// contains a slash. Otherwise it returns nil.
func (w *pathWalker) suggestEscapedPath(m value.Value, key string) Pointer {
	before, after := w.path[:len(w.currentPath)], w.path[len(w.currentPath)+1:]
	// A dot suggests the prefix of a key that is being added, such as the label example.com/tier.
	looksPrefixed := len(after) == 1 && strings.Contains(key, ".")
	for i, segment := range after {
		key += "/" + segment.Key
		if looksPrefixed || m.Get(key).Exists() {
			return slices.Concat(before, Pointer{{Key: key}}, after[i+1:])
		}
	}
	return nil
}
