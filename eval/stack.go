package eval

import (
	"sync"

	"yisp/internal/diag"
	"yisp/value"
)

// Tree walking uses Go's stack, and a stack overflow terminates the process. So each call counts its depth among the
// expressions of its function. The sum is the nesting.
const (
	maxCallDepth = 100_000
	// maxNesting bounds the expressions in progress, and so the memory of Go's stacks.
	maxNesting = 1_200_000
	// nestingPerStack is the nesting after which evaluation continues on a new goroutine.
	nestingPerStack = 50_000
)

// These count for more nesting than other expressions, because their Go frames are larger.
const (
	mapNesting     = 3
	loopNesting    = 2
	builtinNesting = 4
)

// callSite is the source position of a call.
type callSite struct {
	pos   diag.Pos
	args  []diag.Pos // nil unless the arguments are at the call site too
	depth int        // of the expression within its function
}

// callClosure runs c with the arguments in t.stack[base:], and pops them.
func (t *Thread) callClosure(c *closure, base int, site *callSite) (value.Value, error) {
	f := c.function
	if !t.enterCall(f.callCost, site) {
		if err := t.checkCallLimits(site.pos); err != nil {
			return value.Value{}, err
		}
		if t.nestingDepth > t.stackNestingLimit {
			t.leaveCall(site)
			return t.callOnNewStack(c, base, *site)
		}
	}
	outerBase, outerFn := t.base, t.fn
	t.base, t.fn = base, c
	var v value.Value
	var err error
	if n := len(t.stack) - base; n == f.fastPathArity {
		v, err = f.body.expr.eval(t)
	} else {
		v, err = t.callSlowPath(f, n, site.pos)
	}
	t.stack = t.stack[:base]
	t.base, t.fn = outerBase, outerFn
	t.leaveCall(site)
	if err != nil {
		return v, diag.AddCallSite(err, site.pos, "called from")
	}
	return v, nil
}

// enterCall counts a call or an include against the limits. To stay inlinable, it only reports whether no limit can
// have been reached. If it returns false, the caller must call checkCallLimits.
func (t *Thread) enterCall(steps int64, site *callSite) bool {
	t.callDepth++
	t.nestingDepth += site.depth
	return t.Meter.TryCharge(steps) && t.callDepth <= maxCallDepth && t.nestingDepth <= t.stackNestingLimit
}

// leaveCall undoes enter.
func (t *Thread) leaveCall(site *callSite) {
	t.callDepth--
	t.nestingDepth -= site.depth
}

// checkCallLimits returns the error for a limit that the call at pos exceeds, or nil.
func (t *Thread) checkCallLimits(pos diag.Pos) error {
	const recursionHint = "check for infinite recursion"
	if err := t.Meter.Charge(0); err != nil {
		return diag.AsList(pos, err)
	}
	if t.callDepth > maxCallDepth {
		return diag.Errorf(pos, "call depth exceeds the limit of %d", maxCallDepth).Hint(recursionHint)
	}
	if t.nestingDepth > maxNesting {
		return diag.Errorf(pos, "expression depth exceeds the limit of %d, through %d calls", maxNesting, t.callDepth).
			Hint(recursionHint)
	}
	return nil
}

// callOnNewStack continues deep recursion on a new goroutine, and waits for it. It takes site by value, so that the
// sites of all other calls do not escape to the heap.
func (t *Thread) callOnNewStack(c *closure, base int, site callSite) (v value.Value, err error) {
	outerEnd := t.stackNestingLimit
	t.stackNestingLimit = min(t.nestingDepth+site.depth+nestingPerStack, maxNesting)
	var wg sync.WaitGroup
	wg.Go(func() { v, err = t.callClosure(c, base, &site) })
	wg.Wait()
	t.stackNestingLimit = outerEnd
	return v, err
}
