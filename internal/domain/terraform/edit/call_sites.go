package edit

import (
	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// findCallStack returns the recorded calls that set field in body, or nil. The field's history may be more specific
// than that of body, which can be the merge of several.
func (ed Editor) findCallStack(body value.Value, field string) *provenance.CallStack {
	bodyCalls, fieldCalls := ed.Origins.History(body).Calls, ed.Origins.History(body.Get(field)).Calls
	if fieldCalls.Depth() >= bodyCalls.Depth() {
		return fieldCalls
	}
	return bodyCalls
}

// addCallSites adds to err the innermost calls in which first and second differ. It reports whether both are known.
func (ed Editor) addCallSites(err *diag.Error, first, second *provenance.CallStack) bool {
	if ed.Op == nil || first == nil || second == nil {
		return false
	}
	for a, b := first, second; a != nil && b != nil; a, b = a.Outer, b.Outer {
		if a.Pos != b.Pos {
			err.AddRelated(a.Pos, "the first call").AddRelated(b.Pos, "the second call")
			return true
		}
	}
	err.AddRelated(ed.findRepeatedCall(second), "both calls, as this runs more than once")
	return true
}

// findRepeatedCall returns the call in stack that a loop most likely repeats: the outermost function call that does not
// also enclose the merge.
func (ed Editor) findRepeatedCall(stack *provenance.CallStack) diag.Pos {
	enclosesMerge := map[diag.Pos]bool{}
	for c := ed.Op.Calls; c != nil; c = c.Outer {
		enclosesMerge[c.Pos] = true
	}
	repeated := stack.Pos
	for c := stack; c != nil && c.Label == "called from" && !enclosesMerge[c.Pos]; c = c.Outer {
		repeated = c.Pos
	}
	return repeated
}
