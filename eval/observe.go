package eval

import (
	"cmp"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// maxDetailRecords bounds the reads, calls and computations that are recorded, so that a compute-heavy program can
// still be explained. Merges and patches are always recorded.
const maxDetailRecords = 1_000_000

// NewOp returns the history record for an operation. It is nil unless recording.
func (t *Thread) NewOp(verb, functionName string, pos diag.Pos) *provenance.Op {
	if !t.RecordHistory {
		return nil
	}
	return &provenance.Op{Verb: verb, FunctionName: functionName, Pos: pos, Calls: t.callers}
}

// newDetailOp is NewOp for a record that counts towards maxDetailRecords. It is nil beyond that limit.
func (t *Thread) newDetailOp(verb string, pos diag.Pos) *provenance.Op {
	if t.detailRecordCount > maxDetailRecords {
		return nil
	}
	t.detailRecordCount++
	return t.NewOp(verb, "", pos)
}

// recordComputation records that the builtin or form functionName computed v from inputs.
func (t *Thread) recordComputation(v value.Value, functionName string, pos diag.Pos, inputs []value.Value) value.Value {
	if !t.RecordHistory {
		return v
	}
	op := t.newDetailOp("computed", pos)
	if op == nil {
		return v
	}
	op.FunctionName = functionName
	return t.Origins.WithHistory(v, provenance.History{Op: op, Inputs: inputs})
}

// recordFormResult returns v as computed at pos, from inputs, by the form functionName.
func (t *Thread) recordFormResult(v value.Value, functionName string, pos diag.Pos, inputs []value.Value) value.Value {
	v = v.At(value.Origin(pos))
	if t.DependenciesOnly {
		v = t.addTraceStep(v, t.logEvent(provenance.RoleComputed, pos, inputs...))
	}
	return t.recordComputation(v, functionName, pos, inputs)
}

// recordReferenceRead records that the reference e evaluated to v. A collection gets only a dependency trace step, for
// redaction, because history would require a copy.
func (t *Thread) recordReferenceRead(e *reference, root, v value.Value) value.Value {
	if t.DependenciesOnly {
		return t.traceRead(e, root, v)
	}
	if v.Len() > 0 && t.detailRecordCount <= maxDetailRecords {
		t.detailRecordCount++
		return t.Origins.WithTraceStep(v, provenance.DependencyTrace{Pos: e.pos})
	}
	if v.Len() > 0 || e.historyLabel == "" {
		return v
	}
	return t.Origins.Overwrite(value.Value{}, v, t.newDetailOp(e.historyLabel, e.pos))
}

// RecordSelectingCondition records that v was selected because of condition, which is at pos.
func (t *Thread) RecordSelectingCondition(v, condition value.Value, pos diag.Pos) value.Value {
	if !t.RecordHistory {
		return v
	}
	op := t.newDetailOp(provenance.VerbChosen, pos)
	if op == nil || !v.Exists() {
		return v
	}
	history := t.Origins.History(v)
	return t.Origins.WithHistory(v, provenance.History{
		Op:      op,
		Operand: v,
		Inputs:  []value.Value{condition},
		Calls:   cmp.Or(history.Calls, op.Calls),
		Removed: history.Removed,
	})
}

// recordBuiltinResult traces a call, and records its inputs if it created v instead of passing it through.
func (t *Thread) recordBuiltinResult(c Call, v value.Value) value.Value {
	t.emitTraceEvent(c.Name(), c.Args, c.Pos(), v)
	isNew := v.Origin() == value.Origin(c.Pos()) || v.Origin() == c.origin
	if t.DependenciesOnly {
		v = c.traceResult(v, isNew)
	} else if t.RecordHistory && v.Len() > 0 && t.detailRecordCount <= maxDetailRecords {
		// The children of the result have no history, so redaction looks up the arguments by their position.
		t.detailRecordCount++
		t.Origins.EventLog.Record(c.Pos(), slices.Clone(c.Args)...)
	}
	if t.RecordHistory && isNew && !v.IsStream() {
		return t.recordComputation(v, c.Name(), c.Pos(), slices.Clone(c.Args))
	}
	return v
}

// observedCall is a function call in progress.
type observedCall struct {
	name         string
	pos          diag.Pos
	args         []value.Value // only when tracing
	outerCallers *provenance.CallStack
}

// beginCall records entry into f. The caller must call endCall afterwards.
func (t *Thread) beginCall(f *function, pos diag.Pos) observedCall {
	call := observedCall{name: f.name, pos: pos, outerCallers: t.callers}
	if t.Trace != nil {
		call.args = slices.Clone(t.stack[t.base:])
	}
	t.pushCaller(pos, "called from")
	return call
}

// endCall records the end of call, and returns result with the call in its history.
func (t *Thread) endCall(call observedCall, result value.Value, err error) value.Value {
	if err == nil {
		t.emitTraceEvent(call.name, call.args, call.pos, result)
		result = t.addTraceStep(t.attachCallStack(result), provenance.DependencyTrace{Pos: call.pos})
	}
	t.callers = call.outerCallers
	return result
}

// pushCaller pushes a frame on t.callers. The caller must restore the previous value afterwards.
func (t *Thread) pushCaller(pos diag.Pos, label string) {
	if t.recordsFullHistory() && pos != 0 {
		t.callers = &provenance.CallStack{LabeledPos: diag.LabeledPos{Pos: pos, Label: label}, Outer: t.callers}
	}
}

// attachCallStack records the current call stack in the history of v, unless it already has one.
func (t *Thread) attachCallStack(v value.Value) value.Value {
	if t.callers == nil || !v.Exists() {
		return v
	}
	h := t.Origins.History(v)
	t.detailRecordCount++
	if h.Calls != nil || t.detailRecordCount > maxDetailRecords {
		return v
	}
	h.Calls = t.callers
	return t.Origins.WithHistory(v, h)
}

// attachCallStackToFields records the current call stack for each value of the map m, unless it has one at least as
// deep.
func (t *Thread) attachCallStackToFields(m value.Value) value.Value {
	if t.callers == nil || m.Kind() != value.Map || t.detailRecordCount > maxDetailRecords {
		return m
	}
	depth := t.callers.Depth()
	entries := slices.Clone(m.Entries())
	t.detailRecordCount += len(entries)
	for i, e := range entries {
		if h := t.Origins.History(e.Value); h.Calls.Depth() < depth {
			h.Calls = t.callers
			entries[i].Value = t.Origins.WithHistory(e.Value, h)
		}
	}
	return m.WithEntries(entries)
}

// TraceEvent is a call with its result, or a value that the trace builtin prints.
type TraceEvent struct {
	Pos      diag.Pos
	Function string // empty for the trace builtin
	Depth    int    // the call depth
	Args     []value.Value
	Result   value.Value
}

// emitTraceEvent passes a call and its result to Config.Trace.
func (t *Thread) emitTraceEvent(name string, args []value.Value, pos diag.Pos, result value.Value) {
	if t.Trace != nil {
		t.Trace(TraceEvent{Pos: pos, Function: name, Depth: t.callDepth, Args: slices.Clone(args), Result: result})
	}
}
