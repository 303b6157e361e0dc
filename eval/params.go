package eval

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/schema"
	"yisp/value"
)

// param is a parameter of a lambda.
type param struct {
	name        string
	slot        int
	typ         *typeTag // nil if it takes any value
	defaultExpr operand  // the default of a named parameter
	required    bool     // it is a named parameter with a type and no default
	// defaultCallCandidate is set when typ is a reference on a named parameter. If that evaluates to a function, it is
	// a call that computes the default.
	defaultCallCandidate *callExpr
}

func (f *function) paramNames() []string {
	names := make([]string, len(f.params))
	for i, p := range f.params {
		names[i] = p.name
	}
	return names
}

// formatParamList joins params inside the kind of brackets that they were declared in.
func (f *function) formatParamList(params []string) string {
	if f.hasNamedParams {
		return "{" + strings.Join(params, ", ") + "}"
	}
	return "[" + strings.Join(params, ", ") + "]"
}

func (f *function) arityRange() (minArgs, maxArgs int) {
	if f.hasNamedParams {
		return 0, 1
	}
	return len(f.params), len(f.params)
}

// checkArgCount returns an error if n is not a valid number of arguments for the call at pos in source.
func (f *function) checkArgCount(n int, source *diag.File, pos diag.Pos) *diag.Error {
	minArgs, maxArgs := f.arityRange()
	err := checkArity(f.name, minArgs, maxArgs, n, pos)
	if err == nil {
		return nil
	}
	err.Hint("its parameters are %s", f.formatParamList(f.paramNames()))
	if f.acceptsSingleList() {
		suggestListArg(err, source, pos)
	}
	return err
}

func (f *function) newUnknownParamError(name string, pos diag.Pos) *diag.Error {
	return diag.Errorf(pos, "%s has no parameter %q", f.name, name).Suggest(name, f.paramNames()).
		Hint("its parameters are %s", diag.FormatNames(f.paramNames()))
}

func (f *function) newMissingParamError(name string, pos diag.Pos) *diag.Error {
	return diag.Errorf(pos, "%s needs the parameter %q", f.name, name)
}

// callSlowPath runs a function that has local bindings, named parameters or types, or is being observed. Its n
// arguments are at the start of the frame.
func (t *Thread) callSlowPath(f *function, n int, pos diag.Pos) (v value.Value, err error) {
	if minArgs, maxArgs := f.arityRange(); n < minArgs || n > maxArgs {
		return value.Value{}, f.checkArgCount(n, t.Origins.Files.File(pos), pos)
	}
	if t.recordsHistoryOrTrace {
		call := t.beginCall(f, pos)
		defer func() { v = t.endCall(call, v, err) }()
	}
	if err := t.bindParams(f, n, pos); err != nil {
		return v, err
	}
	v, err = f.body.eval(t)
	if err != nil || f.result == nil || !v.Exists() {
		return v, err
	}
	return f.result.validate(t, v, "the result of "+f.name)
}

// bindParams grows the frame to its full size, and fills the slots of the parameters. It reports all the arguments that
// violate their types, not only the first.
func (t *Thread) bindParams(f *function, n int, pos diag.Pos) error {
	var namedArgs value.Value
	if f.hasNamedParams && n == 1 {
		namedArgs = t.stack[t.base]
		if err := t.checkNamedArgs(f, namedArgs, pos); err != nil {
			return err
		}
	}
	t.stack = slices.Grow(t.stack, max(0, f.slotCount-n))[:t.base+f.slotCount]
	var violations diag.List
	for i := range f.params {
		p := &f.params[i]
		var v value.Value
		var err error
		switch {
		case !f.hasNamedParams && p.typ == nil:
			continue // the argument is in its slot already
		case !f.hasNamedParams:
			v, err = t.checkArgument(f, p, pos)
		case violations != nil && namedArgs.Get(p.name).Is(value.Absent):
			// It stays null, because its default may use an invalid argument.
		default:
			v, err = t.evalNamedParam(f, p, namedArgs.Get(p.name), pos)
		}
		if err != nil {
			if outOfSteps := t.Meter.Charge(0) != nil; outOfSteps || p.typ == nil {
				return err
			}
			violations = append(violations, diag.AsList(pos, err)...)
		}
		t.stack[t.base+p.slot] = v.OrNull()
	}
	return violations.Err()
}

// checkNamedArgs returns an error unless namedArgs is absent or is a map of f's parameters.
func (t *Thread) checkNamedArgs(f *function, namedArgs value.Value, pos diag.Pos) error {
	if !namedArgs.Is(value.Maps | value.Absent) {
		return diag.Errorf(pos, "%s takes a map of named arguments, not %s", f.name, namedArgs.Describe()).
			Hint("its parameters are %s", diag.FormatNames(f.paramNames()))
	}
	for _, e := range namedArgs.Entries() {
		if !f.paramNameSet[e.Name()] {
			return f.newUnknownParamError(e.Name(), t.Origins.KeyPos(e))
		}
	}
	return nil
}

// evalNamedParam returns the value of a named parameter, given its argument, which may be absent.
func (t *Thread) evalNamedParam(f *function, p *param, v value.Value, pos diag.Pos) (_ value.Value, err error) {
	if p.defaultCallCandidate != nil {
		tag, err := p.typ.typ.evalOrNull(t)
		if err != nil {
			return v, err
		}
		if tag.Kind() != value.Type {
			p = &param{name: p.name, defaultExpr: operand{expr: p.defaultCallCandidate}}
		}
	}
	switch {
	case !v.Is(value.Absent):
		if t.recordsFullHistory() && !v.Is(value.Collections) {
			v = t.Origins.Overwrite(p.constantDefault(), v, t.newDetailOp("passed as "+p.name+" to "+f.name, pos))
		}
	case p.required:
		return v, f.newMissingParamError(p.name, pos)
	default:
		v, err = p.evalDefault(t)
		if err != nil || v.Kind() == value.Null { // a default of null makes any type optional
			return v, err
		}
		if t.recordsFullHistory() && (p.defaultExpr.expr == nil || v.Len() == 0) {
			v = t.Origins.Overwrite(value.Value{}, v, t.newDetailOp("the default of "+p.name+" in "+f.name, pos))
		}
	}
	if p.typ == nil {
		return v, nil
	}
	return p.typ.validate(t, v, p.name)
}

// constantDefault returns the default if it is a non-null constant, and otherwise None.
func (p *param) constantDefault() value.Value {
	if p.required || p.defaultExpr.constant.Kind() == value.Null {
		return value.Value{} // a null default only marks the parameter as optional
	}
	return p.defaultExpr.constant
}

// evalDefault evaluates the default. Its syntax is a tagged node, so a predefined type converts it.
func (p *param) evalDefault(t *Thread) (value.Value, error) {
	v, err := p.defaultExpr.evalOrNull(t)
	if err != nil || v.Kind() == value.Null || p.typ == nil {
		return v, err
	}
	predefined := schema.FromBox(p.typ.typ.constant.Box())
	if predefined == nil {
		return v, nil
	}
	if v, err = predefined.Convert(v); err != nil {
		return v, diag.AsList(p.typ.pos, err)
	}
	return v, nil
}
