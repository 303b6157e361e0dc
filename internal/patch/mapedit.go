package patch

import "yisp/value"

// mapEditor makes several changes to a map. When there are many for its size it copies the map once; otherwise each
// change costs O(log n), so that a fold stays linear.
type mapEditor struct {
	current             value.Value      // the map, until it is copied
	copiesOnFirstChange bool             // the first change copies the map
	isCopied            bool             // the copy exists
	builder             value.MapBuilder // the copy
}

// newMapEditor starts an edit of m with the estimated number of changes.
func newMapEditor(m value.Value, changes int) mapEditor {
	const entriesPerChange = 16 // copying this many costs about as much as one change
	return mapEditor{current: m, copiesOnFirstChange: changes > 1 && m.Len() <= entriesPerChange*changes}
}

func (e *mapEditor) get(name string) value.Entry {
	if !e.isCopied {
		return e.current.Entry(name)
	}
	if i := e.builder.Find(name); i >= 0 {
		return e.builder.Entries[i]
	}
	return value.Entry{}
}

func (e *mapEditor) set(entry value.Entry) {
	if !e.copiesOnFirstChange {
		e.current = e.current.With(entry)
		return
	}
	if !e.isCopied {
		const spare = 2 // most merges add few keys
		e.builder.Entries = append(make([]value.Entry, 0, e.current.Len()+spare), e.current.Entries()...)
		e.isCopied = true
	}
	if i := e.builder.Find(entry.Name()); i >= 0 {
		e.builder.Entries[i] = entry
	} else {
		e.builder.Add(entry)
	}
}

// remove deletes the entry old, and records cause as the reason. A builder cannot remove entries, so later changes are
// made one at a time.
func (e *mapEditor) remove(editor *Editor, old value.Entry, cause value.Value) {
	remaining := e.finish().Without(old.Name())
	*e = mapEditor{current: editor.Origins.RecordRemoval(remaining, old.Name(), old.Value, cause,
		editor.Op.WithVerb("removed"))}
}

func (e *mapEditor) finish() value.Value {
	if !e.isCopied {
		return e.current
	}
	return e.builder.Map().InheritFrom(e.current)
}
