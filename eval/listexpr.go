package eval

import (
	"slices"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// maxCopiedLength is the length above which a spliced list or a merged map is extended, not copied, so that a fold can
// grow it in linear time.
const maxCopiedLength = 64

// listExpr is a data list with code in it.
type listExpr struct {
	items []operand
	pos   diag.Pos
}

func (e *listExpr) eval(t *Thread) (value.Value, error) {
	start := t.startList()
	list, err := e.evalFrom(t, 0)
	return t.attachOmittedItems(list, start), err
}

// evalFrom returns the list of e.items[first:].
func (e *listExpr) evalFrom(t *Thread, first int) (value.Value, error) {
	base := len(t.stack)
	for i := first; i < len(e.items); i++ {
		splice, ok := e.items[i].expr.(*spliceExpr)
		if !ok {
			if err := e.items[i].pushAll(t); err != nil {
				return value.Value{}, err
			}
			continue
		}
		spliced, err := splice.eval(t)
		if err != nil {
			return spliced, err
		}
		if spliced.Len() > maxCopiedLength && first == 0 { // only the first long list is shared
			return e.concatWithLargeList(t, base, spliced, i+1)
		}
		t.stack = append(t.stack, spliced.Items()...)
		t.addTraceStepToStack(len(t.stack)-spliced.Len(), provenance.DependencyTrace{Parent: spliced})
		if err := t.chargePushedItems(base, spliced.Len(), e.pos); err != nil {
			return spliced, err
		}
	}
	return t.popList(base, e.pos)
}

// concatWithLargeList concatenates t.stack[base:], largeList and e.items[next:].
func (e *listExpr) concatWithLargeList(t *Thread, base int, largeList value.Value, next int) (value.Value, error) {
	before, err := t.popList(base, e.pos)
	if err != nil {
		return before, err
	}
	after, err := e.evalFrom(t, next)
	if err != nil {
		return after, err
	}
	all, err := t.finalizeCollection(before.Concat(largeList).Concat(after), 0, e.pos)
	return t.addTraceStep(all, provenance.DependencyTrace{Parent: largeList}), err
}

// spliceExpr is `splice`.
type spliceExpr struct {
	lists []argument
	pos   diag.Pos
}

// evalListArg evaluates argument i, which must be a list or null.
func (e *spliceExpr) evalListArg(t *Thread, i int) (value.Value, error) {
	v, err := e.lists[i].evalOrNull(t)
	if err != nil {
		return v, err
	}
	if !v.Is(value.Lists | value.Nulls) {
		return v, diag.Errorf(e.lists[i].pos, "splice needs lists or null, not %s", v.Describe()).
			Hint("a literal list is one argument: !splice [[a, b]]")
	}
	return v, nil
}

// eval joins the lists without copying them, so that a fold can grow one.
func (e *spliceExpr) eval(t *Thread) (value.Value, error) {
	all := value.NewList(nil)
	var lists []value.Value // only while recording dependencies
	for i := range e.lists {
		v, err := e.evalListArg(t, i)
		if err != nil {
			return v, err
		}
		if all, err = t.Concat(all, v); err != nil {
			return v, diag.AsList(e.pos, err)
		}
		if t.DependenciesOnly {
			lists = append(lists, v)
		}
	}
	all = all.At(value.Origin(e.pos))
	for _, list := range lists {
		all = t.addTraceStep(all, provenance.DependencyTrace{Pos: e.pos, Parent: list})
	}
	return all, nil
}

func (e *spliceExpr) spread(t *Thread) error {
	base := len(t.stack)
	for i := range e.lists {
		v, err := e.evalListArg(t, i)
		if err != nil {
			return err
		}
		t.stack = append(t.stack, v.Items()...)
		t.addTraceStepToStack(len(t.stack)-v.Len(), provenance.DependencyTrace{Parent: v})
		if err := t.chargePushedItems(base, v.Len(), e.pos); err != nil {
			return err
		}
	}
	return nil
}

// Concat joins two lists within the limits.
func (t *Thread) Concat(a, b value.Value) (value.Value, error) {
	length := int64(a.Len() + b.Len())
	if err := limit.CheckItemCount(length); err != nil {
		return a, err
	}
	const maxCopied = 32 // longer lists share their storage
	return a.Concat(b), t.Meter.Charge(min(length, maxCopied))
}

// chargePushedItems checks the limits after n values were pushed on the list being collected in t.stack[base:].
func (t *Thread) chargePushedItems(base, n int, pos diag.Pos) error {
	const maxStackItems = 2 * value.MaxItems // the total for all lists under construction
	if err := t.Meter.Charge(int64(n)); err != nil {
		return diag.AsList(pos, err)
	}
	if err := limit.CheckItemCount(int64(len(t.stack) - base)); err != nil {
		return diag.AsList(pos, err)
	}
	if len(t.stack) > maxStackItems {
		return diag.Errorf(pos, "the lists under construction exceed the limit of %d items", maxStackItems)
	}
	return nil
}

// popList pops t.stack[base:] as a list with the position pos.
func (t *Thread) popList(base int, pos diag.Pos) (value.Value, error) {
	list := value.NewList(slices.Clone(t.stack[base:]))
	t.stack = t.stack[:base]
	return t.finalizeCollection(list, limit.ItemSteps, pos)
}
