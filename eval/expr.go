package eval

import (
	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// expr is a resolved node. Evaluation never modifies it, because threads share the tree. The result is None where a
// `when` omits its value.
type expr interface {
	eval(t *Thread) (value.Value, error)
}

// multiValueExpr is an expr that can produce any number of values, by pushing them on the stack.
type multiValueExpr interface {
	expr
	spread(t *Thread) error
}

// operand is an expr, or a constant if expr is nil. Plain data thus needs no tree.
type operand struct {
	expr     expr
	constant value.Value
}

// getConstantOrLocal returns the value of a constant or a local, and nil if o needs evaluating. Unlike eval, it is
// small enough to inline, so the hottest nodes try it first.
func (o *operand) getConstantOrLocal(t *Thread) *value.Value {
	if o.expr == nil {
		return &o.constant
	}
	if slot, ok := o.expr.(localRef); ok {
		return &t.stack[t.base+int(slot)]
	}
	return nil
}

// eval evaluates o. The result may be None.
func (o *operand) eval(t *Thread) (value.Value, error) {
	if v := o.getConstantOrLocal(t); v != nil {
		return *v, nil
	}
	return o.expr.eval(t)
}

// evalOrNull evaluates o where exactly one value is needed, so None becomes null.
func (o *operand) evalOrNull(t *Thread) (value.Value, error) {
	if v := o.getConstantOrLocal(t); v != nil {
		return *v, nil
	}
	v, err := o.expr.eval(t)
	return v.OrNull(), err
}

// pushAll pushes the zero or more values that o produces. If it were named spread, every type that embeds an operand
// would implement multiValueExpr by accident.
func (o *operand) pushAll(t *Thread) error {
	if s, ok := o.expr.(multiValueExpr); ok {
		return s.spread(t)
	}
	v, err := o.eval(t)
	if v.Exists() {
		t.stack = append(t.stack, v)
	} else {
		t.recordOmittedItem(v)
	}
	return err
}

// argument is an operand of a form, with the position for errors about it.
type argument struct {
	operand
	pos diag.Pos
}

// finalizeCollection charges the new collection v against the limits, and sets its origin to pos.
func (t *Thread) finalizeCollection(v value.Value, stepsPerChild int64, pos diag.Pos) (value.Value, error) {
	if err := t.Meter.Charge(stepsPerChild * int64(v.Len())); err != nil {
		return v, diag.AsList(pos, err)
	}
	if err := limit.CheckDepthAndLength(v); err != nil {
		return v, diag.AsList(pos, err)
	}
	if t.RecordFieldCallStacks {
		v = t.attachCallStackToFields(v)
	}
	return v.At(value.Origin(pos)), nil
}

// isMultiValued reports whether o is a `for` or a `splice`.
func isMultiValued(o operand) bool {
	switch e := o.expr.(type) {
	case *forExpr, *spliceExpr:
		return true
	case *anchorExpr:
		return isMultiValued(e.operand)
	}
	return false
}

// commentedExpr is an item or a document with comments. They are attached to the first value that it produces.
type commentedExpr struct {
	operand
	comments *provenance.Comments
}

func (e *commentedExpr) spread(t *Thread) error {
	base := len(t.stack)
	if err := e.pushAll(t); err != nil {
		return err
	}
	if len(t.stack) > base {
		t.stack[base] = t.Origins.WithComments(t.stack[base], e.comments)
	}
	return nil
}

// passthroughTag is a node with a tag that is preserved in the output.
type passthroughTag struct {
	operand
	tag string
	pos diag.Pos
}

func (e *passthroughTag) eval(t *Thread) (value.Value, error) {
	v, err := e.evalOrNull(t)
	if err != nil {
		return v, err
	}
	if inner, _ := v.Tag(); inner != "" {
		return v, diag.Errorf(e.pos, "a value cannot have both the tags %s and %s", e.tag, inner)
	}
	return t.finalizeCollection(value.NewTagged(e.tag, v), 0, e.pos)
}
