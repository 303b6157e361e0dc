package patch

import "yisp/value"

// UpdateFunc returns the replacement for old.
type UpdateFunc func(old value.Value) (value.Value, error)

// NewUpdate returns the operation that applies change to each value that path matches. If optional, the path may match
// nothing.
func (e *Editor) NewUpdate(path value.Value, optional bool, change UpdateFunc) (Operation, error) {
	source := value.NewMap(value.Field("path", path)).At(path.Origin())
	pointer, err := e.parsePointerField(source, "path")
	return Operation{source: source, verb: "update", path: pointer, optional: optional, updateFunc: change}, err
}

// applyUpdate performs an update at the end of its path. An unchanged value keeps its comments, and gets no step in its
// history.
func (w *pathWalker) applyUpdate(old value.Entry) (value.Entry, error) {
	changed, err := w.op.updateFunc(old.Value)
	if err != nil || changed.Same(old.Value) {
		return old, err
	}
	w.entry = value.Entry{Value: changed}
	return w.overwrite(old)
}
