package explain

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/value"
)

// verbWritten is the operation of an unmodified literal.
const verbWritten = "written"

// conditionPrefix starts the name of an input that is a condition.
const conditionPrefix = "chosen by"

// Limits on the history of one field.
const (
	maxHistory    = 100_000
	maxInputDepth = 3
	maxInputs     = 8
	maxCalls      = 12
)

// historyBuilder builds the steps of one value's history.
type historyBuilder struct {
	*explainer
	scope secrets.Scope
	// visited prevents duplicate steps for a value that was merged with itself.
	visited map[value.Origin]bool
	// inputDepth is how many more levels of inputs are shown.
	inputDepth int
}

func (e *explainer) newHistoryBuilder(scope secrets.Scope, inputDepth int) historyBuilder {
	return historyBuilder{explainer: e, scope: scope, visited: map[value.Origin]bool{}, inputDepth: inputDepth}
}

// appendHistory appends the steps that produced v. parentCalls created its parent, and so also its first literal.
func (b historyBuilder) appendHistory(steps []Step, v value.Value, parentCalls *provenance.CallStack) []Step {
	b.scope = b.scope.EnterHistory(v)
	return b.appendSteps(steps, v, parentCalls)
}

// appendSteps is appendHistory for a scope that has already entered the history of v or of a later version.
func (b historyBuilder) appendSteps(steps []Step, v value.Value, parentCalls *provenance.CallStack) []Step {
	h := b.origins.History(v)
	steps = b.appendWrites(steps, v, h, parentCalls)
	if h.Op == nil && h.Removed == nil {
		return steps
	}

	// A value also changes without a write of its own: through its children, or by conversion.
	current := b.newStep(v, nil)
	isEmptied := h.Removed != nil && !h.Removed.IsOmission() && h.Removed.Op != h.Op &&
		v.Is(value.Collections) && v.Len() == 0
	if isEmptied {
		if !h.Operand.Exists() {
			// That step would show the empty collection as what was written.
			steps = steps[:len(steps)-1]
		}
		current.Position = b.origins.Files.Position(h.Removed.Cause)
		b.setOperation(&current, h.Removed.Op.WithVerb("emptied"), h.Removed.Op.Calls)
		return append(steps, current)
	}
	if bytes.Equal(current.Value.JSON, steps[len(steps)-1].Value.JSON) {
		return steps
	}
	current.Operation = "converted"
	if v.Is(value.Collections) {
		current.Operation = "changed in its parts"
	}
	return append(steps, current)
}

// appendWrites appends the history of the value that v overwrote, that of v's operand, and the operation that wrote v.
func (b historyBuilder) appendWrites(
	steps []Step, v value.Value, h provenance.History, parentCalls *provenance.CallStack,
) []Step {
	if h.Op == nil {
		return append(steps, b.newStep(v, cmp.Or(h.Calls, parentCalls)))
	}
	if b.visited[v.Origin()] || len(b.visited) > maxHistory {
		return append(steps, b.newStep(v, h.Calls))
	}
	b.visited[v.Origin()] = true
	if !h.Operand.Exists() {
		return append(steps, b.newComputedStep(v, h))
	}
	if h.Previous.Exists() {
		steps = b.appendHistory(steps, h.Previous, parentCalls)
	}
	steps = b.appendSteps(steps, h.Operand, h.Calls)

	// A condition, a read or a first operation annotates the step that created the value. Any other operation is a new
	// step.
	last := &steps[len(steps)-1]
	reference, isRead := strings.CutPrefix(h.Op.Verb, "read by ")
	switch {
	case h.Op.Verb == provenance.VerbChosen:
		if b.inputDepth > 0 && len(last.Inputs) < maxInputs {
			last.Inputs = append(last.Inputs, b.summarizeCondition(h.Inputs[0]))
		}
	case isRead:
		last.Reads = append(last.Reads, diag.Location{Position: b.origins.Files.Position(h.Op.Pos), Label: reference})
	case last.Operation == verbWritten && last.By == "":
		b.setOperation(last, h.Op, h.Calls)
	default:
		step := b.newStep(v, h.Calls)
		b.setOperation(&step, h.Op, h.Op.Calls)
		steps = append(steps, step)
	}
	return steps
}

// newStep returns the step that writes v under calls.
func (b historyBuilder) newStep(v value.Value, calls *provenance.CallStack) Step {
	return Step{
		Position:  b.origins.Position(v),
		Value:     b.formatValue(b.scope.Redact(v)),
		Operation: verbWritten,
		Calls:     b.listCallSites(calls),
	}
}

// newComputedStep returns the step of a value that a call computed from its inputs.
func (b historyBuilder) newComputedStep(v value.Value, h provenance.History) Step {
	s := b.newStep(v, nil)
	b.setOperation(&s, h.Op, h.Op.Calls)
	if s.At == s.Position {
		s.At = diag.Position{} // The call is at the value's position, which is shown only once.
	}
	if b.inputDepth == 0 {
		return s
	}
	b.scope = b.scope.EnterInputs(v)
	s.Expression = b.scope.CallSource(h.Op.Pos)
	for _, input := range h.Inputs[:min(len(h.Inputs), maxInputs)] {
		s.Inputs = append(s.Inputs, b.summarizeInput(input))
	}
	return s
}

// newRemovalStep returns the step that removed a key or an item, or omitted it by a condition.
func (b historyBuilder) newRemovalStep(r *provenance.Removal) Step {
	s := Step{Position: b.origins.Files.Position(r.Cause)}
	b.setOperation(&s, r.RemovalOp(), r.Op.Calls)
	if r.IsOmission() {
		s.At = diag.Position{}
		s.Inputs = []Input{b.summarizeCondition(r.Op.Condition)}
	}
	return s
}

// summarizeCondition is summarizeInput for the value of a condition.
func (b historyBuilder) summarizeCondition(conditionValue value.Value) Input {
	condition := b.summarizeInput(conditionValue)
	condition.Name = strings.TrimSpace(conditionPrefix + " " + condition.Name)
	return condition
}

// summarizeInput reduces the history of the input v to one step.
func (b historyBuilder) summarizeInput(v value.Value) Input {
	if v.Len() > 0 {
		// A collection is only described, as it may be large or contain a secret.
		return Input{Step: Step{
			Position: b.origins.Position(v), Operation: verbWritten, Value: FormattedValue{Text: v.Describe()},
		}}
	}
	steps := b.newHistoryBuilder(b.scope, b.inputDepth-1).appendHistory(nil, v, nil)
	input := Input{Step: steps[len(steps)-1]}
	if len(input.Reads) > 0 {
		input.Name = input.Reads[len(input.Reads)-1].Label
	}
	input.Reads = nil
	input.Calls = nil

	// If the last step only passed the value on, an earlier one at the same position has its expression.
	for _, earlier := range slices.Backward(steps) {
		if input.Inputs != nil || earlier.Position != input.Position {
			break
		}
		input.Expression = earlier.Expression
		input.Inputs = earlier.Inputs
	}
	return input
}

// setOperation copies op and calls into s.
func (e *explainer) setOperation(s *Step, op *provenance.Op, calls *provenance.CallStack) {
	s.Operation = cmp.Or(op.Verb, verbWritten)
	s.By = op.FunctionName
	s.At = e.origins.Files.Position(op.Pos)
	s.Calls = e.listCallSites(calls)
}

func (e *explainer) listCallSites(innermost *provenance.CallStack) []diag.Location {
	var callSites []diag.Location
	for c := innermost; c != nil && len(callSites) < maxCalls; c = c.Outer {
		callSites = append(callSites, diag.Location{Position: e.origins.Files.Position(c.Pos), Label: c.Label})
	}
	return callSites
}
