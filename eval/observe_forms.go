package eval

import (
	"yisp/internal/provenance"
	"yisp/value"
)

// This file contains the recording variant of the conditionals, so that an ordinary build has no overhead for history.

// observedIf is an ifExpr that records its choice.
type observedIf struct{ *ifExpr }

// branchChoice is the branch that a condition selected.
type branchChoice struct {
	branch    *operand
	condition value.Value // the value of the condition
	step      provenance.DependencyTrace
}

func (e observedIf) chooseBranch(t *Thread) (branchChoice, error) {
	condition, err := e.condition.evalOrNull(t)
	if err != nil {
		return branchChoice{}, err
	}
	isTrue, err := t.IsTruthyAt(condition, e.condition.pos)
	if err != nil {
		return branchChoice{}, err
	}
	d := branchChoice{
		branch: &e.otherwise, condition: condition, step: t.logCondition(e.condition.pos, condition, isTrue),
	}
	if isTrue {
		d.branch = &e.then
	}
	return d, nil
}

// annotate returns v, a result of the selected branch, with the choice in its history.
func (d branchChoice) annotate(t *Thread, v value.Value) value.Value {
	return t.addTraceStep(t.RecordSelectingCondition(v, d.condition, d.step.Pos), d.step)
}

func (e observedIf) eval(t *Thread) (value.Value, error) {
	d, err := e.chooseBranch(t)
	if err != nil {
		return value.Value{}, err
	}
	v, err := d.branch.eval(t)
	if err != nil {
		return v, err
	}
	if _, isOmitted := d.branch.expr.(noneExpr); isOmitted {
		return t.recordOmission(v, d.condition, e.then), nil
	}
	return d.annotate(t, v), nil
}

func (e observedIf) spread(t *Thread) error {
	d, err := e.chooseBranch(t)
	if err != nil {
		return err
	}
	if none, isOmitted := d.branch.expr.(noneExpr); isOmitted {
		t.recordOmittedItem(t.recordOmission(value.Value{}.At(value.Origin(none)), d.condition, e.then))
		return nil
	}
	base := len(t.stack)
	if err := d.branch.pushAll(t); err != nil {
		return err
	}
	for i := base; i < len(t.stack); i++ {
		t.stack[i] = d.annotate(t, t.stack[i])
	}
	return nil
}

// recordOmission returns the None of a `when`, carrying the false condition to the collection from which the child is
// omitted. The skipped operand is the code that would have produced the value.
func (t *Thread) recordOmission(none, condition value.Value, skipped operand) value.Value {
	if !t.recordsFullHistory() {
		return none
	}
	op := t.newDetailOp(provenance.VerbOmitted, t.Origins.Pos(none))
	if op == nil {
		return none
	}
	op.FunctionName = "when"
	op.Condition = condition
	op.OmittedPreview = t.previewValue(skipped, previewDepth)
	t.Origins.RecordOmission(op)
	return t.Origins.WithHistory(none, provenance.History{Op: op})
}

// omittedKey is a key that a `when` omitted from a map, with the None that it evaluated to.
type omittedKey struct {
	key  string
	none value.Value
}

// attachOmittedKeys returns the map m with omissions in its history.
func (t *Thread) attachOmittedKeys(m value.Value, omissions []omittedKey) value.Value {
	for _, o := range omissions {
		h := t.Origins.History(o.none)
		if h.Op != nil && h.Op.Verb == provenance.VerbOmitted && !m.Get(o.key).Exists() {
			m = t.Origins.RecordRemoval(m, o.key, value.Value{}, o.none, h.Op)
		}
	}
	return m
}

// pushMergeSourceMaps pushes the maps that a source of `<<` produces. If it is a `when` with a false condition, the
// literal keys of its map count as omitted.
func (m *mapEvaluator) pushMergeSourceMaps(source *mergeSource) error {
	omittedBefore := len(m.omittedItems)
	defer func() { m.omittedItems = m.omittedItems[:omittedBefore] }() // A source is not an item of an enclosing list.
	choice, isChoice := source.expr.(observedIf)
	if !isChoice || !m.recordsFullHistory() {
		return source.pushAll(m.Thread)
	}
	keys := choice.listStaticKeys()
	if len(keys) == 0 {
		return source.pushAll(m.Thread)
	}
	v, err := choice.eval(m.Thread)
	if v.Exists() {
		m.stack = append(m.stack, v)
		return err
	}
	for _, key := range keys {
		m.omissions = append(m.omissions, omittedKey{key: key, none: v})
	}
	return err
}

// listStaticKeys returns the keys of the map that a `when` guards, if they are known without evaluation.
func (e observedIf) listStaticKeys() []string {
	if _, isWhen := e.otherwise.expr.(noneExpr); !isWhen {
		return nil
	}
	var keys []string
	if fixed, isFixed := e.then.expr.(*constantKeyMap); isFixed {
		for _, f := range fixed.fields {
			keys = append(keys, f.key.constant.Str())
		}
	}
	return append(keys, e.then.constant.Names()...)
}
