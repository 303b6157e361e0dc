package patch

import (
	"errors"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/value"
)

// Operation is one step of a JSON Patch (RFC 6902).
type Operation struct {
	source     value.Value // the unparsed operation, for the positions in messages
	verb       string
	path, from Pointer
	value      value.Entry // with the key, for its comments
	optional   bool
	updateFunc UpdateFunc // of an update
}

// ParseOperations parses one operation, or lists of them at any depth, and appends them to ops.
func (e *Editor) ParseOperations(v value.Value, ops []Operation) ([]Operation, error) {
	const stepsPerOperation = 16
	if err := e.Meter.Charge(stepsPerOperation); err != nil {
		return nil, err
	}
	switch v.Kind() {
	case value.Null:
		return ops, nil
	case value.Map:
		op, err := e.parseOperation(v)
		return append(ops, op), err
	case value.List:
		for _, item := range v.Items() {
			var err error
			if ops, err = e.ParseOperations(item, ops); err != nil {
				return nil, err
			}
		}
		return ops, nil
	default:
		const example = "{op: add, path: /a, value: 1}"
		return nil, e.Origins.Errorf(v, "an operation must be a map such as %s, not %s", example, v.Describe())
	}
}

func (e *Editor) parseOperation(source value.Value) (Operation, error) {
	verb, optional := source.Get("op"), source.Get("optional")
	if e.Kustomize != nil {
		optional = value.Value{} // That field is a yisp extension.
	}
	op := Operation{source: source, verb: verb.Str(), value: source.Entry("value"), optional: optional.Bool()}
	verbs := []string{"add", "remove", "replace", "move", "copy", "test"}
	switch {
	case !verb.Exists():
		return op, e.newMissingFieldError(source, "op")
	case !slices.Contains(verbs, op.verb):
		return op, e.Origins.Errorf(verb, "op must be one of %s, not %s", diag.FormatNames(verbs), verb.Describe()).
			Suggest(op.verb, verbs)
	case !optional.Is(value.Bools | value.Absent):
		return op, e.Origins.Errorf(optional, "optional must be true or false, not %s", optional.Describe())
	}
	var err error
	if op.path, err = e.parsePointerField(source, "path"); err != nil {
		return op, err
	}
	switch op.verb {
	case "move", "copy":
		if op.from, err = e.parsePointerField(source, "from"); err != nil {
			return op, err
		}
		if op.from.hasWildcard() {
			return op, e.Origins.Errorf(source.Get("from"), "from selects one value, so it cannot contain a *").
				Hint("a literal star is written ~2")
		}
	case "add", "replace", "test":
		if !op.value.Value.Exists() && e.Kustomize != nil {
			e.Kustomize.Warn(e.Origins.Errorf(source, "this operation has no value, so Kustomize uses null"))
			op.value.Value = value.NewNull().At(source.Origin())
		}
		if !op.value.Value.Exists() {
			return op, e.newMissingFieldError(source, "value")
		}
	}
	return op, nil
}

// parsePointerField parses field, the path or the from of an operation.
func (e *Editor) parsePointerField(source value.Value, field string) (Pointer, error) {
	text := source.Get(field)
	if !text.Exists() {
		return nil, e.newMissingFieldError(source, field)
	}
	if text.Kind() != value.String {
		return nil, e.Origins.Errorf(text, "%s must be a string, not %s", field, text.Describe())
	}
	p, err := ParsePointer(e.normalizePath(text))
	if err != nil {
		return nil, diag.AsList(e.Origins.Pos(text), err)
	}
	if len(p) > value.MaxDepth {
		return nil, e.Origins.Errorf(text, "the path exceeds the maximum nesting depth")
	}
	return p, nil
}

// normalizePath converts path to the syntax of ParsePointer. Kustomize has no wildcards, ignores the text before the
// first slash, and treats a tilde that starts no escape as literal.
func (e *Editor) normalizePath(path value.Value) string {
	slash := strings.IndexByte(path.Str(), '/')
	if e.Kustomize == nil || slash < 0 {
		return path.Str()
	}
	if slash > 0 {
		e.Kustomize.Warn(e.Origins.Errorf(path, "Kustomize ignores %q, because a path starts with /",
			path.Str()[:slash]))
	}
	return strings.NewReplacer("~0", "~0", "~1", "~1", "~", "~0", "*", "~2").Replace(path.Str()[slash:])
}

// newMissingFieldError returns the error for an operation without a field that it needs.
func (e *Editor) newMissingFieldError(source value.Value, field string) error {
	err := e.Origins.Errorf(source, "the operation lacks %q", field)
	if near := diag.FindNearMatch(field, source.Names()); near != "" {
		err.Hint("did you mean %q?", near)
	} else if field == "op" {
		err.Hint("to merge a partial document, use maps.merge or k8s.patch")
	}
	return err
}

// Apply returns doc after the operations. It returns None if one removes the whole document.
func (e *Editor) Apply(doc value.Value, ops []Operation) (value.Value, error) {
	for i := range ops {
		var err error
		if doc, err = e.applyOperation(doc, &ops[i]); err != nil {
			return doc, diag.AsList(e.Origins.Pos(ops[i].source), err)
		}
	}
	return doc, nil
}

func (e *Editor) applyOperation(doc value.Value, op *Operation) (value.Value, error) {
	if op.verb == "move" || op.verb == "copy" {
		return e.moveOrCopy(doc, op)
	}
	w := pathWalker{Editor: e, op: op, action: op.verb, path: op.path, pathField: "path", entry: op.value}
	return w.run(doc)
}

// moveOrCopy performs a move or a copy as two walks: one reads or removes the value, and one adds it.
func (e *Editor) moveOrCopy(doc value.Value, op *Operation) (value.Value, error) {
	isNoOp := op.verb == "move" && slices.Equal(op.from, op.path)
	sourceWalker := pathWalker{Editor: e, op: op, action: "get", path: op.from, pathField: "from"}
	if op.verb == "move" && !isNoOp {
		if len(op.from) < len(op.path) && slices.Equal(op.from, op.path[:len(op.from)]) {
			return doc, errors.New("a value cannot move into itself")
		}
		sourceWalker.action = "remove"
	}
	rest, err := sourceWalker.run(doc)
	if err != nil || sourceWalker.matchCount == 0 || isNoOp {
		return doc, err
	}
	if sourceWalker.matchCount > 1 {
		return doc, e.Origins.Errorf(op.source.Get("from"), "from must match one value, but it matches %d",
			sourceWalker.matchCount)
	}
	targetWalker := pathWalker{
		Editor: e, op: op, action: "add", path: op.path, pathField: "path", entry: sourceWalker.entry,
	}
	changed, err := targetWalker.run(rest)
	if targetWalker.matchCount == 0 {
		return doc, err // An optional move with no destination must not lose the value.
	}
	return changed, err
}
