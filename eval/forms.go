package eval

import (
	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// ifExpr is one condition of an `if`, whose later conditions are nested in otherwise. It is also `when`, whose
// otherwise is a noneExpr.
type ifExpr struct {
	condition       argument
	then, otherwise operand
}

// eval inlines IsTruthyAt and operand.eval, since this is the hot path of recursive programs.
func (e *ifExpr) eval(t *Thread) (v value.Value, err error) {
	if step, ok := e.condition.expr.(*localConstCall); ok { // this saves a call through the interface
		v, err = step.eval(t)
	} else {
		v, err = e.condition.eval(t)
	}
	if err != nil {
		return v, err
	}
	isTrue := v.Bool()
	if v.Kind() != value.Bool {
		if isTrue, err = t.IsTruthyAt(v, e.condition.pos); err != nil {
			return v, err
		}
	}
	if isTrue {
		if v := e.then.getConstantOrLocal(t); v != nil {
			return *v, nil
		}
		return e.then.expr.eval(t)
	}
	if v := e.otherwise.getConstantOrLocal(t); v != nil {
		return *v, nil
	}
	return e.otherwise.expr.eval(t)
}

func (e *ifExpr) spread(t *Thread) error {
	v, err := e.condition.eval(t)
	if err != nil {
		return err
	}
	isTrue, err := t.IsTruthyAt(v, e.condition.pos)
	if err != nil {
		return err
	}
	if isTrue {
		return e.then.pushAll(t)
	}
	return e.otherwise.pushAll(t)
}

// noneExpr is the result of a `when` whose condition is false.
type noneExpr diag.Pos

func (e noneExpr) eval(*Thread) (value.Value, error) { return value.Value{}.At(value.Origin(e)), nil }

// omitNullExpr is `when X`.
type omitNullExpr struct{ argument }

func (e *omitNullExpr) eval(t *Thread) (value.Value, error) {
	v, err := e.evalOrNull(t)
	if v.Kind() == value.Null {
		v = value.Value{}.At(v.Origin())
	}
	if err != nil || !t.RecordHistory {
		return v, err
	}
	step := t.logCondition(e.pos, v.OrNull(), v.Exists())
	if !v.Exists() {
		return t.recordOmission(v.At(value.Origin(e.pos)), v.OrNull(), operand{constant: v.OrNull()}), nil
	}
	return t.addTraceStep(v, step), nil
}

// assignment stores a value in a slot. In a `for`, it stores each item of the value in turn.
type assignment struct {
	slot  int
	value operand
	pos   diag.Pos
}

// letExpr performs assignments in order and then evaluates its body. It implements `let`, `import` and `chain`.
type letExpr struct {
	assignments []assignment
	body        operand
}

func (e *letExpr) bind(t *Thread) error {
	for i := range e.assignments {
		v, err := e.assignments[i].value.evalOrNull(t)
		if err != nil {
			return err
		}
		t.stack[t.base+e.assignments[i].slot] = v
	}
	return nil
}

func (e *letExpr) eval(t *Thread) (value.Value, error) {
	if err := e.bind(t); err != nil {
		return value.Value{}, err
	}
	return e.body.eval(t)
}

func (e *letExpr) spread(t *Thread) error {
	if err := e.bind(t); err != nil {
		return err
	}
	return e.body.pushAll(t)
}

// forExpr is `for`. Its loops nest, with the first outermost.
type forExpr struct {
	loopBindings  []assignment
	body          operand
	pos           diag.Pos
	iterationCost int64 // the steps per iteration, for the code in it that is not metered itself
}

func (e *forExpr) eval(t *Thread) (value.Value, error) {
	start := t.startList()
	if err := e.spread(t); err != nil {
		return value.Value{}, err
	}
	list, err := t.popList(start.stackHeight, e.pos)
	return t.attachOmittedItems(list, start), err
}

func (e *forExpr) spread(t *Thread) error { return e.runLoops(t, e.loopBindings, len(t.stack)) }

// runLoops runs the remaining loops, and pushes the body's values after those in t.stack[base:].
func (e *forExpr) runLoops(t *Thread, loops []assignment, base int) error {
	if len(loops) == 0 {
		if err := e.body.pushAll(t); err != nil {
			return err
		}
		return t.chargePushedItems(base, 1, e.pos)
	}
	collection, err := loops[0].value.evalOrNull(t)
	if err != nil {
		return err
	}
	if !collection.Is(value.Collections | value.Nulls) {
		return diag.Errorf(loops[0].pos, "for needs a list, a map or null, not %s", collection.Describe())
	}
	var loopStep provenance.DependencyTrace
	if t.DependenciesOnly {
		loopStep = t.logEvent(provenance.RolePassed, loops[0].pos, collection)
		loopStep.Parent = collection
	}
	first := len(t.stack)
	items, entries := collection.Items(), collection.Entries()
	itemSchema := schema.FromBox(t.Origins.Metadata(collection).Declaration).Items()
	for i := range collection.Len() {
		steps := e.iterationCost
		if entries == nil {
			t.stack[t.base+loops[0].slot] = t.attachDeclaration(items[i], itemSchema)
		} else {
			steps += 2 * limit.EntrySteps
			t.stack[t.base+loops[0].slot] = t.newKeyValueItem(entries[i])
		}
		if t.DependenciesOnly {
			variable := t.base + loops[0].slot
			t.stack[variable] = t.addTraceStep(t.stack[variable], loopStep)
		}
		if err := t.Meter.Charge(steps); err != nil {
			return diag.AsList(e.pos, err)
		}
		if err := e.runLoops(t, loops[1:], base); err != nil {
			return err
		}
	}
	t.addTraceStepToStack(first, loopStep)
	return nil
}

// newKeyValueItem returns the {key, value} item of a loop over a map.
func (t *Thread) newKeyValueItem(e value.Entry) value.Value {
	key := t.GetTypedKey(e)
	return value.NewMap(value.Field("key", key), value.Field("value", e.Value)).At(key.Origin())
}

// GetTypedKey returns the key of e as a value of its original type, without the entry's comments.
func (t *Thread) GetTypedKey(e value.Entry) value.Value {
	key := e.Key.FromKey().At(value.Origin(t.Origins.KeyPos(e)))
	if t.DependenciesOnly {
		// The computation of the key is in the value's dependency trace.
		return t.addTraceStep(key, provenance.DependencyTrace{Parent: e.Value})
	}
	return key
}

// logicExpr is `and` or `or`.
type logicExpr struct {
	name           string
	conditions     []argument
	shortCircuitOn bool // the condition value that determines the result: true for `or`
	pos            diag.Pos
}

func (e *logicExpr) eval(t *Thread) (value.Value, error) {
	var inputs []value.Value // only while recording
	isTrue := !e.shortCircuitOn
	for i := 0; i < len(e.conditions) && isTrue != e.shortCircuitOn; i++ {
		v, err := e.conditions[i].evalOrNull(t)
		if err != nil {
			return v, err
		}
		isTrue, err = t.IsTruthyAt(v, e.conditions[i].pos)
		if err != nil {
			return v, err
		}
		if t.RecordHistory {
			inputs = append(inputs, v)
		}
	}
	return t.recordFormResult(value.NewBool(isTrue), e.name, e.pos, inputs), nil
}

// defaultExpr is `default`. It adds each evaluated argument to the dependency trace of its result.
type defaultExpr []argument

func (e defaultExpr) eval(t *Thread) (v value.Value, err error) {
	var tried []provenance.DependencyTrace // only while recording dependencies
	for i := range e {
		v, err = e[i].evalOrNull(t)
		if err != nil {
			return v, err
		}
		isNonNull := v.Kind() != value.Null
		if t.DependenciesOnly {
			tried = append(tried, t.logCondition(e[i].pos, v, isNonNull))
		}
		if isNonNull {
			break
		}
	}
	for _, step := range tried {
		v = t.addTraceStep(v, step)
	}
	return v, nil
}

// fmtExpr is a `fmt` with references in it.
type fmtExpr struct {
	literals []string // the text before, between and after the references
	refs     []*reference
	pos      diag.Pos
}

func (e *fmtExpr) eval(t *Thread) (value.Value, error) {
	var buffer [9]string     // keeps the parts off the heap for up to four references
	var inputs []value.Value // only while recording
	parts := append(buffer[:0], e.literals[0])
	for i, ref := range e.refs {
		v, err := ref.eval(t)
		if err != nil {
			return v, err
		}
		if !v.Is(value.NonNullScalars) {
			err := diag.Errorf(ref.pos, "fmt needs a string, a number or a boolean, and *%s is %s",
				formatPath(ref.steps), v.Describe())
			return v, t.addValueOrigin(err, v)
		}
		parts = append(parts, v.Text(), e.literals[i+1])
		if t.RecordHistory {
			inputs = append(inputs, v)
		}
	}
	v, err := t.Join(parts)
	if err != nil {
		return v, diag.AsList(e.pos, err)
	}
	return t.recordFormResult(v, "fmt", e.pos, inputs), nil
}
