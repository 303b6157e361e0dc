package diff

import (
	"cmp"
	"slices"

	"yisp/internal/align"
	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// maxTraceSteps bounds the steps examined for one value, as a fold produces a very long trace.
const maxTraceSteps = 300

// dependencyTrace lists a value's data and control dependencies in one build, most recent first.
type dependencyTrace []traceStep

type traceStep struct {
	pos   diag.Pos
	role  provenance.DependencyRole
	event *provenance.Event
	// belongsToValue is set if the step belongs to the value, and not to a collection that contained it.
	belongsToValue bool
}

// traceIndex indexes the dependency traces and the event log of one build.
type traceIndex struct {
	*buildFiles
	otherIndex *traceIndex
	// callSites has the positions with events, by line, in column order.
	callSites map[fileLine][]diag.Pos
	// pairedEvents caches, for each call site, the other build's event for each iteration.
	pairedEvents map[diag.Pos][]*provenance.Event
	// operands caches, for each call, the nodes of its arguments by position.
	operands map[*provenance.Event]map[diag.Pos]*argumentNode
}

type fileLine struct {
	path string
	line int
}

// argumentNode is a node in an argument of a call, linked to its ancestors.
type argumentNode struct {
	value  value.Value
	key    diag.Pos
	parent *argumentNode
}

func newTraceIndex(s *buildFiles) *traceIndex {
	l := &traceIndex{
		buildFiles:   s,
		callSites:    map[fileLine][]diag.Pos{},
		pairedEvents: map[diag.Pos][]*provenance.Event{},
		operands:     map[*provenance.Event]map[diag.Pos]*argumentNode{},
	}
	for pos := range s.origins.EventLog.Events {
		if e, line := s.locate(pos); e != nil {
			key := fileLine{path: e.file.Path, line: line}
			l.callSites[key] = append(l.callSites[key], pos)
		}
	}
	for _, sites := range l.callSites {
		slices.Sort(sites)
	}
	return l
}

// traceValue returns the steps of v, and then those of the collections that it was selected from.
func (l *traceIndex) traceValue(v value.Value) dependencyTrace {
	if !v.Exists() {
		return nil
	}
	w := traceCollector{traceIndex: l, pending: []value.Value{v}, seen: map[*provenance.DependencyTrace]bool{}}
	return w.collect(1)
}

// traceRemoval returns the steps that led to a removal.
func (l *traceIndex) traceRemoval(r *provenance.Removal) dependencyTrace {
	if r == nil {
		return nil
	}
	w := traceCollector{traceIndex: l, seen: map[*provenance.DependencyTrace]bool{}}
	w.steps = dependencyTrace{{pos: r.Cause}}
	if part := w.addWrite(r.Op, r.Cause, true); part != nil {
		w.pending = append(w.pending, part.value)
	}
	return w.collect(0)
}

// traceCollector builds a dependencyTrace.
type traceCollector struct {
	*traceIndex
	steps   dependencyTrace
	pending []value.Value // the values whose steps are yet to be added
	seen    map[*provenance.DependencyTrace]bool
}

// collect adds the steps of the pending values. Those of the first ownCount values are marked isOwn.
func (w *traceCollector) collect(ownCount int) dependencyTrace {
	for i := 0; i < len(w.pending) && len(w.steps) < maxTraceSteps; i++ {
		v := w.pending[i]
		metadata := w.origins.Metadata(v)
		for r := metadata.Trace; r != nil && !w.seen[r] && len(w.steps) < maxTraceSteps; r = r.Next {
			w.seen[r] = true
			w.steps = append(w.steps, traceStep{pos: r.Pos, role: r.Role, event: r.Event, belongsToValue: i < ownCount})
			if r.Parent.Exists() {
				w.pending = append(w.pending, r.Parent)
			}
		}
		for h := w.origins.History(v); h.Operand.Exists() &&
			len(w.steps) < maxTraceSteps; h = w.origins.History(h.Operand) {
			if h.Op.Verb != provenance.VerbChosen {
				w.addWrite(h.Op, metadata.Pos, i < ownCount)
			}
		}
	}
	return w.steps
}

// addWrite adds op, which wrote the value at pos, and that value's ancestors in its arguments. It returns the operand
// at pos, or nil.
func (w *traceCollector) addWrite(op *provenance.Op, pos diag.Pos, isOwn bool) *argumentNode {
	if op == nil {
		return nil
	}
	w.steps = append(w.steps, traceStep{pos: op.Pos, event: op.Event, belongsToValue: isOwn})
	written := w.getOperands(op.Event)[pos]
	for part := written; part != nil; part = part.parent {
		w.steps = append(w.steps, traceStep{pos: part.key})
		if part != written {
			w.pending = append(w.pending, part.value)
		}
	}
	return written
}

// getOperands returns the nodes of a call's arguments by position.
func (l *traceIndex) getOperands(call *provenance.Event) map[diag.Pos]*argumentNode {
	if call == nil || l.operands[call] != nil {
		return l.operands[call]
	}
	parts := map[diag.Pos]*argumentNode{}
	var add func(part *argumentNode)
	add = func(part *argumentNode) {
		parts[l.origins.Pos(part.value)] = part
		for _, e := range part.value.Entries() {
			add(&argumentNode{value: e.Value, key: l.origins.Pos(e.Key), parent: part})
		}
		for _, item := range part.value.Items() {
			add(&argumentNode{value: item, parent: part})
		}
	}
	for i, input := range call.Inputs {
		// The first of several arguments is the target of the write. It may be large, and shared by many calls.
		const maxIndexedSize = 100_000
		if (i > 0 || len(call.Inputs) == 1) && input.ExpandedSize() < maxIndexedSize {
			add(&argumentNode{value: input})
		}
	}
	l.operands[call] = parts
	return parts
}

// findCounterpartSite returns the other build's call site that corresponds to pos, or 0.
func (l *traceIndex) findCounterpartSite(pos diag.Pos) diag.Pos {
	e, line := l.locate(pos)
	if e == nil || e.counterpart == nil {
		return 0
	}
	sites := l.callSites[fileLine{path: e.file.Path, line: line}]
	otherSites := l.otherIndex.callSites[fileLine{path: e.counterpart.Path, line: e.getCounterpartLine(line)}]
	rank, _ := slices.BinarySearch(sites, pos)
	if l.findEditAt(pos).exists() {
		// An edit shifts the columns, so the sites are matched by their order on the line.
		if len(sites) != len(otherSites) {
			return 0
		}
		return otherSites[rank]
	}
	index, found := slices.BinarySearchFunc(otherSites, l.offsetInLine(pos),
		func(counterpart diag.Pos, offset int) int {
			return cmp.Compare(l.otherIndex.offsetInLine(counterpart), offset)
		})
	if !found {
		return 0
	}
	return otherSites[index]
}

func (l *traceIndex) offsetInLine(pos diag.Pos) int {
	file := l.origins.Files.File(pos)
	_, start := file.Line(file.Offset(pos))
	return file.Offset(pos) - start
}

// findPairedEvent returns the other build's event that corresponds to that of s, or nil. It prefers an event in the
// other trace, and otherwise pairs by iteration.
func (l *traceIndex) findPairedEvent(s traceStep, other dependencyTrace) *provenance.Event {
	site := l.findCounterpartSite(s.event.Pos)
	if site == 0 {
		return nil
	}
	var candidates []*provenance.Event
	for _, candidate := range other {
		if candidate.event != nil && candidate.event.Pos == site && !slices.Contains(candidates, candidate.event) {
			candidates = append(candidates, candidate.event)
		}
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	if l.pairedEvents[s.event.Pos] == nil {
		events, others := l.origins.EventLog.Events[s.event.Pos], l.otherIndex.origins.EventLog.Events[site]
		l.pairedEvents[s.event.Pos] = pairIterations(events, others)
	}
	return l.pairedEvents[s.event.Pos][s.event.Iteration]
}

// pairIterations returns, for each of events, the corresponding event in others, or nil.
func pairIterations(events, others []*provenance.Event) []*provenance.Event {
	if len(events) == len(others) {
		return others
	}
	paired := make([]*provenance.Event, len(events))
	differs, othersDiffer := map[int]bool{}, map[int]bool{}
	for _, m := range align.DiffItems(summarizeEvents(events), summarizeEvents(others)) {
		differs[m.Old] = true
		othersDiffer[m.New] = true
		if m.Old >= 0 && m.New >= 0 {
			paired[m.Old] = others[m.New]
		}
	}
	next := 0
	for i := range events {
		if differs[i] {
			continue
		}
		for othersDiffer[next] {
			next++
		}
		paired[i] = others[next]
		next++
	}
	return paired
}

// summarizeEvents returns the small inputs of each event as one value, by which events are aligned.
func summarizeEvents(events []*provenance.Event) []value.Value {
	const maxComparedSize = 200
	all := make([]value.Value, len(events))
	for i, event := range events {
		isExcluded := func(input value.Value) bool {
			return input.ExpandedSize() > maxComparedSize || input.Box() != nil
		}
		all[i] = value.NewList(slices.DeleteFunc(slices.Clone(event.Inputs), isExcluded))
	}
	return all
}
