package provenance

import (
	"slices"
	"sync"

	"yisp/internal/diag"
	"yisp/value"
)

// DependencyTrace lists a value's data and control dependencies, most recent first. A History is for display; a diff
// follows the trace to find the edit that changed the value. Only the builds of a diff record complete traces.
type DependencyTrace struct {
	Pos  diag.Pos // the reference, the key, the call or the condition
	Role DependencyRole
	// Parent is the collection that the value was read from, or None. The value inherits its dependencies.
	Parent value.Value
	Event  *Event // nil if the step has nothing to compare
	Next   *DependencyTrace
}

// DependencyRole says how the Event of a step affected a value.
type DependencyRole uint8

const (
	RolePassed   DependencyRole = iota // a call or a loop passed the value through
	RoleComputed                       // a call computed the value from its inputs
	RoleGuarded                        // a condition, the only input, guarded the value
	RoleSelected                       // a key or a path, among the inputs, selected the value
	RoleIncluded                       // one of several paths, the inputs, led to the value
)

// Event is one execution of a call, a loop or a condition.
type Event struct {
	Pos       diag.Pos
	Inputs    []value.Value
	IsTrue    bool     // the result of a condition
	Iteration int      // the number of earlier events at Pos
	Files     []string // the paths that the call read as bytes
}

// EventLog records what one build did, for comparing it with another.
type EventLog struct {
	IsEnabled bool // the build is one side of a diff
	Events    map[diag.Pos][]*Event

	mu sync.Mutex // guards files, as a build preloads on other goroutines
	// files has each file that the build read, by path. The value is nil for one that is in the FileSet.
	files map[string]*diag.File
}

// Record adds an event.
func (j *EventLog) Record(pos diag.Pos, inputs ...value.Value) *Event {
	if j.Events == nil {
		j.Events = map[diag.Pos][]*Event{}
	}
	event := &Event{Pos: pos, Inputs: inputs, Iteration: len(j.Events[pos])}
	j.Events[pos] = append(j.Events[pos], event)
	return event
}

// RecordFile records that the build read path. The content is nil if the file is in the FileSet.
func (j *EventLog) RecordFile(path string, content *diag.File) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.files == nil {
		j.files = map[string]*diag.File{}
	}
	if j.files[path] == nil {
		j.files[path] = content
	}
}

// HasFile reports whether RecordFile was called for path.
func (j *EventLog) HasFile(path string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	_, isUsed := j.files[path]
	return isUsed
}

// UsedFiles returns the files that a finished build used, by path.
func (o *Origins) UsedFiles() map[string]*diag.File {
	used := map[string]*diag.File{}
	for path, content := range o.EventLog.files {
		if content != nil {
			used[path] = content
		}
	}
	// Validation may parse a file again, so the first one with each path is the one that was evaluated.
	for _, file := range slices.Backward(o.Files.Files()) {
		if _, isUsed := o.EventLog.files[file.Path]; isUsed {
			used[file.Path] = file
		}
	}
	return used
}

// WithInputs is the hook for a value that is computed outside the evaluator. It returns v with a dependency on inputs.
func (o *Origins) WithInputs(v value.Value, inputs ...value.Value) value.Value {
	if !o.EventLog.IsEnabled {
		return v
	}
	return o.WithTraceStep(v, DependencyTrace{
		Role: RoleComputed, Event: o.EventLog.Record(o.Pos(v), slices.Clone(inputs)...),
	})
}

// WithTraceStep returns v with step prepended to its dependency trace.
func (o *Origins) WithTraceStep(v value.Value, segment DependencyTrace) value.Value {
	n := o.Metadata(v)
	segment.Next = n.Trace
	n.Trace = &segment
	return v.At(o.Add(n))
}
