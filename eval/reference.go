package eval

import (
	"strings"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/patch"
	"yisp/value"
)

// localRef reads a slot of the running function's frame.
type localRef int

func (e localRef) eval(t *Thread) (value.Value, error) { return t.stack[t.base+int(e)], nil }

// capturedRef reads a value that the running function closed over.
type capturedRef int

func (e capturedRef) eval(t *Thread) (value.Value, error) { return t.fn.captured[e], nil }

// selfRef is the running function.
type selfRef struct{}

func (selfRef) eval(t *Thread) (value.Value, error) { return t.fn.toValue(), nil }

// anchorExpr binds a node's value.
type anchorExpr struct {
	operand
	slot int
}

func (e *anchorExpr) eval(t *Thread) (value.Value, error) {
	v, err := e.operand.eval(t)
	t.stack[t.base+e.slot] = v.OrNull()
	return v, err
}

// spread pushes the items of an anchored `for` or `splice`, although the anchor binds them as a list.
func (e *anchorExpr) spread(t *Thread) error {
	v, err := e.eval(t)
	if isMultiValued(e.operand) {
		t.stack = append(t.stack, v.Items()...)
	} else if v.Exists() {
		t.stack = append(t.stack, v)
	}
	return err
}

// reference selects a path within a binding.
type reference struct {
	root          operand
	steps         []syntax.Segment // the first names the binding
	pos           diag.Pos
	missingIsNull bool   // a missing field is null, as in `default`
	historyLabel  string // the label of this read in history; empty unless recording full history
}

func (e *reference) eval(t *Thread) (value.Value, error) {
	root, _ := e.root.evalOrNull(t) // reading a binding cannot fail
	v, err := t.FollowPath(root, e.steps, e.missingIsNull, e.pos)
	if t.hasDeclarations && v.Is(value.Collections) {
		s, _ := t.findDeclaredSchema(root, e.steps, e.pos) // Every step exists.
		v = t.attachDeclaration(v, s)
	}
	if t.RecordHistory && err == nil {
		v = t.recordReferenceRead(e, root, v)
	}
	return v, err
}

// FollowPath follows steps[1:] from v, the value of steps[0]. If lenient, it treats every step as optional, as with
// '?'.
func (t *Thread) FollowPath(v value.Value, steps []syntax.Segment, lenient bool, pos diag.Pos) (value.Value, error) {
	root := v
	for i := 1; i < len(steps); i++ {
		if child := v.Child(steps[i].Name); child.Exists() { // this saves a call for nearly every step
			v = child
			continue
		}
		next, err := t.SelectChild(v, steps[i].Name)
		if err != nil {
			return v, diag.AsList(pos, err)
		}
		if next.Exists() {
			v = next
			continue
		}
		afterOptionalNull := v.Kind() == value.Null && steps[i-1].Optional
		isOptional := (lenient || steps[i].Optional) && v.Is(value.Collections|value.Nulls)
		if afterOptionalNull || isOptional {
			_, err := t.findDeclaredSchema(root, steps, pos)
			return value.NewNull().At(value.Origin(pos)), err
		}
		return v, t.newMissingChildError(v, steps[:i], steps[i].Name, pos)
	}
	return v, nil
}

// SelectChild returns the child of v that the path segment step selects, or None. In a list, a segment such as name=app
// selects the item that a patch would match. Several matches are an error.
func (t *Thread) SelectChild(v value.Value, step string) (value.Value, error) {
	field, expected, isSelector := patch.Segment{Key: step}.ParseSelector()
	if v.Kind() != value.List || !isSelector {
		return v.Child(step), nil
	}
	editor := patch.Editor{Origins: t.Origins, Meter: &t.Meter, Indexes: &t.indexes}
	indexes, err := editor.Select(v, field, expected)
	if err != nil || len(indexes) == 0 {
		return value.Value{}, err
	}
	if count := len(indexes); count > 1 { // The indexes are in descending order.
		return value.Value{}, diag.Errorf(0,
			"%s must match exactly one item, but the list has %d matches", step, count).
			AddRelated(t.Origins.Pos(v.Item(indexes[count-1])), "the first").
			AddRelated(t.Origins.Pos(v.Item(indexes[count-2])), "the second").
			Hint("select by a unique field, or use lists.filter")
	}
	return v.Item(indexes[0]), nil
}

// formatPath joins the names of steps with dots.
func formatPath(steps []syntax.Segment) string {
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = step.Name
	}
	return strings.Join(names, ".")
}

// newMissingChildError returns the error for v, the value at prefix, having no child called name.
func (t *Thread) newMissingChildError(v value.Value, prefix []syntax.Segment, name string, pos diag.Pos) error {
	parentPath := formatPath(prefix)
	switch v.Kind() {
	case value.Map:
		err := diag.Errorf(pos, "%s has no field %q", parentPath, name).Suggest(name, v.Names())
		if v.Len() > 0 {
			err.Hint("it has %s", diag.FormatNames(v.Names()))
		}
		if key, inValues := strings.CutPrefix(parentPath+"."+name, "values."); inValues {
			err.Hint("set it with --set %s=… or -f FILE", key)
		}
		return err
	case value.List:
		if field, expected, isSelector := (patch.Segment{Key: name}).ParseSelector(); isSelector {
			return diag.Errorf(pos, "%s has no item whose %s is %q", parentPath, field, expected).
				Suggest(expected, v.FieldIdentities(field))
		}
		return diag.Errorf(pos, "%s is a list of %s, and has no item %q", parentPath, diag.FormatCount(v.Len(), "item"),
			name)
	case value.Null:
		return diag.Errorf(pos, "%s is null, and has no field %q", parentPath, name).
			Hint("*%s?.%s returns null instead", parentPath, name)
	default:
		return t.addValueOrigin(diag.Errorf(pos, "%s is %s, and has no field %q", parentPath, v.Kind().Describe(),
			name), v)
	}
}
