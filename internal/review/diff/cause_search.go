package diff

import (
	"slices"

	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// Limits of the search. A change that exceeds them has no cause.
const (
	maxSearchDepth  = 2000
	initialBudget   = 5_000_000
	budgetPerChange = 2000
)

// causeSearch traces a difference between two builds back to an edited line. It never returns an unedited line.
type causeSearch struct {
	old, new *traceIndex
	cache    map[valuePair]editedLine // the results of searchValues; zero while in progress
	// cacheByExcluded has a separate cache for each excluded hunk.
	cacheByExcluded map[hunk]map[valuePair]editedLine
	depth           int
	remainingSteps  int64 // the remaining work
}

// valuePair is a value in both builds. One of them may be None.
type valuePair struct{ old, new value.Value }

// tracePair is the dependency traces of a value in both builds.
type tracePair struct{ old, new dependencyTrace }

func (s *causeSearch) getTraces(v valuePair) tracePair {
	t := tracePair{old: s.old.traceValue(v.old), new: s.new.traceValue(v.new)}
	s.remainingSteps -= int64(1 + len(t.old) + len(t.new))
	return t
}

// findFirst runs searches in order until one returns an edit.
func findFirst(searches ...func() editedLine) editedLine {
	for _, find := range searches {
		if f := find(); f.exists() {
			return f
		}
	}
	return editedLine{}
}

// findExcludingHunk runs find as if the lines of excluded were not edited.
func (s *causeSearch) findExcludingHunk(excluded hunk, find func() editedLine) editedLine {
	if s.cacheByExcluded[excluded] == nil {
		s.cacheByExcluded[excluded] = map[valuePair]editedLine{}
	}
	found := s.cache
	s.old.excludedHunk, s.new.excludedHunk, s.cache = excluded, excluded, s.cacheByExcluded[excluded]
	f := find()
	s.old.excludedHunk, s.new.excludedHunk, s.cache = hunk{}, hunk{}, found
	return f
}

// searchValues returns the edit that made two values differ.
func (s *causeSearch) searchValues(v valuePair) editedLine {
	if f, isKnown := s.cache[v]; isKnown || s.remainingSteps < 0 || s.depth > maxSearchDepth {
		return f
	}
	s.cache[v] = editedLine{}
	s.depth++
	t := s.getTraces(v)
	f := findFirst(
		func() editedLine { return s.findBranchChange(t) },
		func() editedLine { return s.findChangedReference(v, t) },
		func() editedLine { return s.searchInputsAndLiteral(v, t) },
		func() editedLine { return s.searchChildren(v) },
		func() editedLine { return s.findEditedStep(t, mayChangeValue) },
		func() editedLine { return s.searchAllDependencies(v, t) },
	)
	s.depth--
	s.cache[v] = f
	return f
}

// searchIfDifferent is searchValues for values that may be equal.
func (s *causeSearch) searchIfDifferent(v valuePair) editedLine {
	if v.old.Box() != nil && v.new.Box() != nil || s.remainingSteps < 0 {
		return editedLine{} // No two functions are equal. Their results are compared instead.
	}
	if f, isKnown := s.cache[v]; isKnown {
		return f
	}
	// Comparing a part costs far less than following a step.
	const partsPerStep = 64
	s.remainingSteps -= limit.EqualCost(v.old, v.new) / partsPerStep
	if value.Equal(v.old, v.new) && slices.Equal(v.old.Names(), v.new.Names()) {
		if v.new.Len() > 0 {
			s.cache[v] = editedLine{}
		}
		return editedLine{}
	}
	return s.searchValues(v)
}

// searchEvents calls compare with the event of each step that filter accepts and the other build's paired event, which
// may be nil, until it returns an edit.
func (s *causeSearch) searchEvents(
	t tracePair, filter func(traceStep) bool,
	compare func(st traceStep, oldEvent, newEvent *provenance.Event) editedLine,
) editedLine {
	for _, st := range t.new {
		if st.event == nil || !filter(st) {
			continue
		}
		if f := compare(st, s.new.findPairedEvent(st, t.old), st.event); f.exists() {
			return f
		}
	}
	for _, st := range t.old {
		if st.event == nil || !filter(st) {
			continue
		}
		if f := compare(st, st.event, s.old.findPairedEvent(st, t.new)); f.exists() {
			return f
		}
	}
	return editedLine{}
}

// findBranchChange searches for a condition with a different result, or a key or a path that selected a different
// value.
func (s *causeSearch) findBranchChange(t tracePair) editedLine {
	isControlDependency := func(st traceStep) bool {
		return st.role != provenance.RolePassed && st.role != provenance.RoleComputed
	}
	return s.searchEvents(t, isControlDependency, func(st traceStep, oldEvent, newEvent *provenance.Event) editedLine {
		switch {
		case oldEvent == nil || newEvent == nil:
			return editedLine{}
		case st.role == provenance.RoleIncluded && haveCommonPath(oldEvent, newEvent):
			return editedLine{} // The value may come from the common path.
		case st.role != provenance.RoleGuarded:
			return s.searchInputs(withoutDefaultInput(oldEvent), withoutDefaultInput(newEvent), value.Scalars)
		case oldEvent.IsTrue != newEvent.IsTrue:
			return s.searchInputs(oldEvent, newEvent, value.Any)
		}
		return editedLine{}
	})
}

// withoutDefaultInput returns a selection without its default, which is a value to select and not a key.
func withoutDefaultInput(selection *provenance.Event) *provenance.Event {
	const collectionAndKey = 2
	if len(selection.Inputs) <= collectionAndKey || !selection.Inputs[0].Is(value.Collections) {
		return selection
	}
	return &provenance.Event{Inputs: selection.Inputs[:collectionAndKey]}
}

// haveCommonPath reports whether two calls of include have a path in common.
func haveCommonPath(oldEvent, newEvent *provenance.Event) bool {
	oldPaths := map[string]bool{}
	for _, path := range listPaths(oldEvent.Inputs) {
		oldPaths[path] = true
	}
	return slices.ContainsFunc(listPaths(newEvent.Inputs), func(path string) bool { return oldPaths[path] })
}

func listPaths(inputs []value.Value) []string {
	var paths []string
	for _, input := range inputs {
		paths = append(paths, listPaths(input.Items())...)
		if input.Kind() == value.String {
			paths = append(paths, input.Str())
		}
	}
	return paths
}

// findChangedReference finds an edited reference that both values passed through, and that now reads another location.
func (s *causeSearch) findChangedReference(v valuePair, t tracePair) editedLine {
	oldFile, oldLine := s.old.locate(s.old.origins.Pos(v.old))
	newFile, newLine := s.new.locate(s.new.origins.Pos(v.new))
	if oldFile == nil || newFile == nil || oldFile.counterpart == newFile.file &&
		oldFile.getCounterpartLine(oldLine) == newLine {
		return editedLine{}
	}
	isReference := func(st traceStep) bool { return st.belongsToValue && st.event == nil }
	oldEdit := s.findEditedStep(tracePair{old: t.old}, isReference).replacedBy
	newEdit := s.findEditedStep(tracePair{new: t.new}, isReference)
	if newEdit.File != oldEdit.File || newEdit.Line != oldEdit.Line {
		return editedLine{}
	}
	return newEdit
}

// searchInputs compares the inputs of two events that have one of kinds. It starts with the last, because the first is
// a builtin's main operand, most of which is irrelevant to any one change.
func (s *causeSearch) searchInputs(oldEvent, newEvent *provenance.Event, kinds value.Kinds) editedLine {
	for _, m := range slices.Backward(pairInputs(oldEvent, newEvent)) {
		if !m.old.Is(kinds) && !m.new.Is(kinds) {
			continue
		}
		if f := s.searchIfDifferent(m); f.exists() {
			return f
		}
	}
	return editedLine{}
}

// pairInputs pairs the inputs of two events, either of which may be nil. Unpaired inputs come first.
func pairInputs(oldEvent, newEvent *provenance.Event) []valuePair {
	var oldInputs, newInputs []value.Value
	if oldEvent != nil {
		oldInputs = oldEvent.Inputs
	}
	if newEvent != nil {
		newInputs = newEvent.Inputs
	}
	shared := min(len(oldInputs), len(newInputs))
	var pairs []valuePair
	for _, input := range oldInputs[shared:] {
		pairs = append(pairs, valuePair{old: input})
	}
	for _, input := range newInputs[shared:] {
		pairs = append(pairs, valuePair{new: input})
	}
	for i := range shared {
		pairs = append(pairs, valuePair{old: oldInputs[i], new: newInputs[i]})
	}
	return pairs
}

// searchCall compares the arguments of a call in both builds, and the files that it read.
func (s *causeSearch) searchCall(_ traceStep, oldEvent, newEvent *provenance.Event) editedLine {
	// A call that only one build has is the cause, if its line is edited.
	if oldEvent == nil && s.new.findEditAt(newEvent.Pos).exists() {
		return s.new.findEditAt(newEvent.Pos)
	}
	if newEvent == nil && s.old.findEditAt(oldEvent.Pos).exists() {
		return s.old.findEditAt(oldEvent.Pos)
	}
	f := s.searchInputs(oldEvent, newEvent, value.Any)
	if f.exists() || newEvent == nil {
		return f
	}
	for _, path := range newEvent.Files {
		if f := s.new.findFileEdit(path); f.exists() {
			return f
		}
	}
	return editedLine{}
}

// searchInputsAndLiteral searches the inputs and the source text of a value. It finds nothing for two collections, as
// only some of their children differ.
func (s *causeSearch) searchInputsAndLiteral(v valuePair, t tracePair) editedLine {
	if v.old.Len() > 0 && v.new.Len() > 0 {
		return editedLine{}
	}
	return findFirst(
		func() editedLine { return s.searchComputation(v, t) },
		func() editedLine { return s.new.findContentEdit(v.new) },
		func() editedLine { return s.new.findLiteralEdit(v.new) },
		func() editedLine { return s.old.findLiteralEdit(v.old) },
	)
}

// searchComputation compares the calls that computed two scalars.
func (s *causeSearch) searchComputation(v valuePair, t tracePair) editedLine {
	if v.old.Len() > 0 || v.new.Len() > 0 {
		return editedLine{}
	}
	isProducer := func(st traceStep) bool {
		return st.belongsToValue && st.role == provenance.RoleComputed && st.event != nil
	}
	oldIndex, newIndex := slices.IndexFunc(t.old, isProducer), slices.IndexFunc(t.new, isProducer)
	if oldIndex >= 0 && newIndex >= 0 && len(t.old[oldIndex].event.Inputs) == len(t.new[newIndex].event.Inputs) {
		// They are compared regardless of position, as a line may have moved.
		if f := s.searchCall(traceStep{}, t.old[oldIndex].event, t.new[newIndex].event); f.exists() {
			return f
		}
	}
	return s.searchEvents(t, isProducer, s.searchCall)
}

// findEditedStep finds a reference, a key or a call in t that filter accepts and that is on an edited line.
func (s *causeSearch) findEditedStep(t tracePair, filter func(traceStep) bool) editedLine {
	for _, st := range t.new {
		if f := s.new.findEditAt(st.pos); f.exists() && filter(st) {
			return f
		}
	}
	for _, st := range t.old {
		if f := s.old.findEditAt(st.pos); f.exists() && filter(st) {
			return f
		}
	}
	return editedLine{}
}

// mayChangeValue excludes the calls that only processed an ancestor of the value, as most of those do not change it.
func mayChangeValue(st traceStep) bool {
	return st.belongsToValue || st.event == nil ||
		st.role != provenance.RolePassed && st.role != provenance.RoleIncluded
}

func acceptAnyStep(traceStep) bool { return true }

// searchAllDependencies is the broadest search: any differing input of any call that processed the value, and the
// values that it overwrote, from which it may have been computed.
func (s *causeSearch) searchAllDependencies(v valuePair, t tracePair) editedLine {
	isOwn := func(st traceStep) bool { return st.belongsToValue && st.role != provenance.RoleGuarded }
	isOfAncestor := func(st traceStep) bool { return !st.belongsToValue && st.role != provenance.RoleGuarded }
	return findFirst(
		func() editedLine { return s.searchOverwritten(v) },
		func() editedLine { return s.searchEvents(t, isOwn, s.searchCall) },
		func() editedLine { return s.searchEvents(t, isOfAncestor, s.searchCall) },
		func() editedLine { return s.findEditedStep(t, acceptAnyStep) },
	)
}

// searchOverwritten compares the values that two values overwrote, at each write in their histories.
func (s *causeSearch) searchOverwritten(v valuePair) editedLine {
	for writes := 0; writes < maxTraceSteps && (v.old.Exists() || v.new.Exists()); writes++ {
		oldHistory, newHistory := s.old.origins.History(v.old), s.new.origins.History(v.new)
		// If both values exist and only one overwrote something, that did not affect the other.
		if oldHistory.Previous.Exists() == v.old.Exists() && newHistory.Previous.Exists() == v.new.Exists() {
			if f := s.searchIfDifferent(valuePair{old: oldHistory.Previous, new: newHistory.Previous}); f.exists() {
				return f
			}
		}
		if oldHistory.Operand.Exists() != v.old.Exists() || newHistory.Operand.Exists() != v.new.Exists() {
			break
		}
		v = valuePair{old: oldHistory.Operand, new: newHistory.Operand}
	}
	return editedLine{}
}
