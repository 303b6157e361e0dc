package eval

import (
	"yisp/internal/diag"
	"yisp/value"
)

// function is a resolved lambda. As an expr, it creates a closure.
type function struct {
	name           string
	pos            diag.Pos
	params         []param
	hasNamedParams bool            // it takes one map of its params
	paramNameSet   map[string]bool // of the params, if they are named
	result         *typeTag        // nil if it may return any value
	body           operand
	// fastPathArity is the number of params if a call only has to run the body: the arguments are then the whole frame,
	// and there is nothing to validate or record. Otherwise it is noFastPath.
	fastPathArity int
	slotCount     int       // the size of its frame
	callCost      int64     // the steps per call, for the code in it that is not metered itself
	captures      []operand // how to read, in the enclosing frame, what it closes over
}

// noFastPath is a fastPathArity that no call can match.
const noFastPath = -1

// closure is a function with its captured values. Bindings are immutable, so it stores copies.
type closure struct {
	*function
	box      value.Box // points back at the closure, so that toValue does not allocate
	captured []value.Value
}

// Name implements the interface of value.Box.
func (c *closure) Name() string { return c.name }

func (c *closure) toValue() value.Value {
	return value.NewBoxed(value.Func, &c.box).At(value.Origin(c.pos))
}

func (f *function) eval(t *Thread) (value.Value, error) {
	c := &closure{function: f, captured: make([]value.Value, len(f.captures))}
	c.box.Of = c
	for i := range f.captures {
		c.captured[i], _ = f.captures[i].evalOrNull(t) // reading a binding cannot fail
	}
	if err := t.Meter.Charge(int64(4 + 2*len(f.captures))); err != nil {
		return value.Value{}, diag.AsList(f.pos, err)
	}
	return c.toValue(), nil
}

// Arity returns how many arguments a function takes, or -1 for anything else.
func Arity(fn value.Value) int {
	if c := asClosure(fn); c != nil && !c.hasNamedParams {
		return len(c.params)
	}
	return -1
}

// asClosure returns the closure in a value, or nil.
func asClosure(v value.Value) (c *closure) {
	if box := v.Box(); box != nil {
		c, _ = box.Of.(*closure)
	}
	return c
}
