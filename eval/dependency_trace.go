package eval

import (
	"slices"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// This file records dependency traces and events, from which a diff finds the edit that caused each change. Every hook
// takes constant time for each value that the program handles anyway.

// maxDependencyRecords bounds the recorded steps and events, so that a compute-heavy program can still be diffed.
const maxDependencyRecords = 1_000_000

// reserveDependencyRecord reports whether one more step or event is to be recorded, and counts it.
func (t *Thread) reserveDependencyRecord() bool {
	if !t.DependenciesOnly || t.dependencyRecordCount > maxDependencyRecords {
		return false
	}
	t.dependencyRecordCount++
	return true
}

// addTraceStep returns v with step added to its dependency trace.
func (t *Thread) addTraceStep(v value.Value, step provenance.DependencyTrace) value.Value {
	if !v.Exists() || !t.reserveDependencyRecord() {
		return v
	}
	return t.Origins.WithTraceStep(v, step)
}

// addTraceStepToStack adds step to the dependency trace of each value in t.stack[base:].
func (t *Thread) addTraceStepToStack(base int, step provenance.DependencyTrace) {
	if !t.DependenciesOnly {
		return
	}
	for i := base; i < len(t.stack); i++ {
		t.stack[i] = t.addTraceStep(t.stack[i], step)
	}
}

// logEvent logs an event at pos, and returns the trace step for the values that depend on it.
func (t *Thread) logEvent(
	role provenance.DependencyRole, pos diag.Pos, inputs ...value.Value,
) provenance.DependencyTrace {
	step := provenance.DependencyTrace{Pos: pos, Role: role}
	if t.reserveDependencyRecord() {
		step.Event = t.Origins.EventLog.Record(pos, slices.Clone(inputs)...)
	}
	return step
}

// logCondition is event for a condition.
func (t *Thread) logCondition(pos diag.Pos, condition value.Value, isTrue bool) provenance.DependencyTrace {
	step := t.logEvent(provenance.RoleGuarded, pos, condition)
	if step.Event != nil {
		step.Event.IsTrue = isTrue
	}
	return step
}

// RecordComputedKey returns v with a dependency on its computed key.
func (t *Thread) RecordComputedKey(v, key value.Value, pos diag.Pos) value.Value {
	if !t.DependenciesOnly {
		return v
	}
	return t.addTraceStep(v, t.logEvent(provenance.RoleSelected, pos, key))
}

// traceRead returns v, the result of e, with a dependency on each collection and key on the path from root.
func (t *Thread) traceRead(e *reference, root, v value.Value) value.Value {
	parent := root
	for _, step := range e.steps[1:] {
		v = t.addTraceStep(v, provenance.DependencyTrace{
			Pos: t.Origins.Pos(parent.Entry(step.Name).Key), Parent: parent,
		})
		parent, _ = t.SelectChild(parent, step.Name) // the reference has taken this step without an error
	}
	return t.addTraceStep(v, provenance.DependencyTrace{Pos: e.pos})
}

// logCall logs the call, and returns an origin for the builtin's new values, with the call as their dependency trace.
func (c Call) logCall() value.Origin {
	step := c.logEvent(provenance.RoleComputed, c.site.pos, c.Args...)
	if step.Event == nil {
		return c.origin
	}
	return c.Origins.WithTraceStep(c.WithCallOrigin(value.Value{}), step).Origin()
}

// findEvent returns the call's event, or nil. It is not a field, because a larger Call would slow every build.
func (c Call) findEvent() *provenance.Event {
	if step := c.Origins.Metadata(c.WithCallOrigin(value.Value{})).Trace; step != nil {
		return step.Event
	}
	return nil
}

// traceResult returns the result v with the call in its dependency trace.
func (c Call) traceResult(v value.Value, isNew bool) value.Value {
	step := provenance.DependencyTrace{Pos: c.site.pos, Event: c.findEvent()}
	if isNew {
		v = c.WithCallOrigin(v)
	}
	if c.builtin.IsSelector || c.builtin.readsPath() {
		step.Role = provenance.RoleSelected
	}
	if c.builtin.readsPath() && c.builtin.Params[0].Variadic {
		step.Role = provenance.RoleIncluded
	}
	// By convention, a builtin's subject is its first argument.
	if subject := c.Arg(0); subject.Is(value.Collections) {
		step.Parent = subject
	} else if isNew && step.Role == provenance.RolePassed {
		return v
	}
	return c.addTraceStep(v, step)
}

// readsPath reports whether the builtin's first argument names a file.
func (b *Builtin) readsPath() bool { return len(b.Params) > 0 && b.Params[0].Path.Access != NoPath }

// RecordPredicate returns item with a control dependency on the predicate result that decides whether it is kept.
func (c Call) RecordPredicate(item, result value.Value, isTrue bool) value.Value {
	if !c.DependenciesOnly {
		return item
	}
	return c.addTraceStep(item, c.logCondition(c.ArgPos(1), result, isTrue))
}

// RecordCallbackResult records that the call depends on the result of one of its function arguments.
func (c Call) RecordCallbackResult(result value.Value) {
	if !c.reserveDependencyRecord() {
		return
	}
	if event := c.findEvent(); event != nil {
		event.Inputs = append(event.Inputs, result)
	}
}

// recordingLoader is a Loader that logs the files that a build uses.
type recordingLoader struct {
	Loader
	eventLog *provenance.EventLog
}

func (l recordingLoader) ReadSource(name string) (*diag.File, error) {
	l.eventLog.RecordFile(name, nil)
	return l.Loader.ReadSource(name)
}

func (l recordingLoader) RecordDependency(name string) {
	l.eventLog.RecordFile(name, nil)
	l.Loader.RecordDependency(name)
}

func (l recordingLoader) ReadFile(name string) ([]byte, error) {
	data, err := l.Loader.ReadFile(name)
	if err == nil {
		l.eventLog.RecordFile(name, &diag.File{Name: l.DisplayName(name), Path: name, Text: value.UnsafeString(data)})
	}
	return data, err
}

// RecordFileRead records that the call's result depends on the content of the file name.
func (c Call) RecordFileRead(name string) {
	if event := c.findEvent(); event != nil {
		event.Files = append(event.Files, name)
	}
}
