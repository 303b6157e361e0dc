package engine

import (
	"slices"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/value"
)

// CustomCall is one call of a builtin that a Go program added.
//
// A value's origin is an index into its own build's files and metadata, and is meaningless in another build. A custom
// builtin may return a value from any build, so each descendant of the result is copied and gets the call's position,
// unless this build passed it to the call.
type CustomCall struct {
	eval.Call
	// receivedValues are the values that this build passed to the call: its arguments, and the results of functions.
	receivedValues []value.Value
	// ownedValues contains every descendant of receivedValues[:indexedCount].
	ownedValues  map[value.Value]bool
	indexedCount int
	// copies ensures that a shared descendant is copied once.
	copies map[value.Value]value.Value
}

// WrapCustomBuiltin returns the Run function of a builtin that a Go program added.
func WrapCustomBuiltin(run func(*CustomCall) (value.Value, error)) func(eval.Call) (value.Value, error) {
	return func(call eval.Call) (value.Value, error) {
		// The builtin may keep or change the slice, which is otherwise part of the thread's stack.
		c := &CustomCall{Call: call, receivedValues: slices.Clone(call.Args)}
		c.Args = slices.Clone(call.Args)
		result, err := run(c)
		if err != nil {
			return value.Value{}, err
		}
		return c.importValue(result)
	}
}

// ImportArgsAndApply is Apply for values that may come from another build.
func (c *CustomCall) ImportArgsAndApply(fn value.Value, args []value.Value) (value.Value, error) {
	all, err := c.importValue(value.NewList(slices.Concat([]value.Value{fn}, args)))
	if err != nil {
		return value.Value{}, err
	}
	result, err := c.Apply(all.Item(0), all.Items()[1:]...)
	c.receivedValues = append(c.receivedValues, result)
	return result, err
}

// importValue returns v as a value of this build.
func (c *CustomCall) importValue(v value.Value) (value.Value, error) {
	if err := limit.CheckDepthAndLength(v); err != nil {
		return value.Value{}, err
	}
	if c.isFromThisBuild(v) {
		return v, nil
	}
	if v.Box() != nil {
		err := diag.Errorf(0, "%s returned %s that is not from this call's arguments", c.Name(), v.Describe())
		return value.Value{}, err
	}
	if v.Depth() == 0 {
		return c.WithCallOrigin(v.OrNull()), nil
	}
	if copied, done := c.copies[v]; done {
		return copied, nil
	}
	copied, err := c.importChildren(v)
	if err != nil {
		return value.Value{}, err
	}
	if c.copies == nil {
		c.copies = map[value.Value]value.Value{}
	}
	c.copies[v] = c.WithCallOrigin(copied)
	return c.copies[v], c.Meter.Charge(limit.EntrySteps * int64(v.Len()))
}

// importChildren copies a list, a map or a tagged value.
func (c *CustomCall) importChildren(v value.Value) (_ value.Value, err error) {
	switch v.Kind() {
	case value.List:
		items := slices.Clone(v.Items())
		for i := range items {
			if items[i], err = c.importValue(items[i]); err != nil {
				return value.Value{}, err
			}
		}
		return value.NewList(items).AsStream(v.IsStream()), nil
	case value.Map:
		entries := slices.Clone(v.Entries())
		for i := range entries {
			if entries[i].Key, err = c.importValue(entries[i].Key); err != nil {
				return value.Value{}, err
			}
			if entries[i].Value, err = c.importValue(entries[i].Value); err != nil {
				return value.Value{}, err
			}
		}
		return value.NewMap(entries...), nil
	}
	tag, inner := v.Tag()
	inner, err = c.importValue(inner)
	return value.NewTagged(tag, inner), err
}

// isFromThisBuild reports whether v is one of c.receivedValues or a descendant of one.
func (c *CustomCall) isFromThisBuild(v value.Value) bool {
	// Most results are new scalars or an argument, so the arguments need not be indexed.
	if v.Origin() == 0 && v.Box() == nil {
		return false
	}
	if c.indexedCount == 0 && slices.Contains(c.receivedValues, v) {
		return true
	}
	if c.ownedValues == nil {
		c.ownedValues = map[value.Value]bool{}
	}
	for _, received := range c.receivedValues[c.indexedCount:] {
		c.indexDescendants(received)
	}
	c.indexedCount = len(c.receivedValues)
	return c.ownedValues[v]
}

func (c *CustomCall) indexDescendants(v value.Value) {
	if c.ownedValues[v] {
		return
	}
	c.ownedValues[v] = true
	if tag, inner := v.Tag(); tag != "" {
		c.indexDescendants(inner)
	}
	for _, item := range v.Items() {
		c.indexDescendants(item)
	}
	for _, e := range v.Entries() {
		c.indexDescendants(e.Key)
		c.indexDescendants(e.Value)
	}
}
