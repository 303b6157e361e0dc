package eval

import (
	"cmp"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// Call is one call of a builtin. Args is valid only until the builtin returns.
type Call struct {
	*Thread
	Args    []value.Value
	builtin *Builtin
	site    *callSite
	// builtinCallDepth counts the builtins between the call at site and this one. It is 1 when lists.map calls add.
	builtinCallDepth int
	origin           value.Origin // of the values that the call creates
}

// Pos returns the position of the call.
func (c Call) Pos() diag.Pos { return c.site.pos }

// Name returns the builtin's name.
func (c Call) Name() string { return c.builtin.Name }

// WithCallOrigin returns v with this call as its origin.
func (c Call) WithCallOrigin(v value.Value) value.Value { return v.At(c.origin) }

// WithFirstArgPos returns v, a new version of the collection in the first argument, at that argument's position. Unlike
// InheritFrom, it does not copy the type and comments.
func (c Call) WithFirstArgPos(v value.Value) value.Value {
	v = v.At(value.Origin(cmp.Or(c.Origins.Pos(c.Args[0]), c.Pos())))
	if !c.RecordHistory || v.IsStream() {
		return v
	}
	return c.recordComputation(v, c.Name(), c.Pos(), slices.Clone(c.Args))
}

// NewString returns s with this call as its origin.
func (c Call) NewString(s string) value.Value { return c.WithCallOrigin(value.NewString(s)) }

// Arg returns argument i, or None.
func (c Call) Arg(i int) value.Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return value.Value{}
}

// NewCallOp returns the history record for this call. It is nil unless recording.
func (c Call) NewCallOp(verb string) *provenance.Op {
	op := c.NewOp(verb, c.builtin.Name, c.site.pos)
	if op != nil {
		op.Event = c.findEvent()
	}
	return op
}

// Errorf returns an error at argument i.
func (c Call) Errorf(i int, format string, args ...any) *diag.Error {
	return c.addValueOrigin(diag.Errorf(c.ArgPos(i), format, args...), c.Arg(i))
}

// ArgPos returns the position of argument i, or else that of the call.
func (c Call) ArgPos(i int) diag.Pos {
	if c.builtinCallDepth == 0 && i < len(c.site.args) {
		return c.site.args[i]
	}
	return c.site.pos
}

// Apply calls a function, or the builtin that a string names.
func (c Call) Apply(fn value.Value, args ...value.Value) (value.Value, error) {
	base := len(c.stack)
	c.stack = append(c.stack, args...)
	if function := asClosure(fn); function != nil {
		inner := c.nestedCallSite()
		v, err := c.callClosure(function, base, &inner)
		return v.OrNull(), err
	}
	v, err := c.callNonClosure(fn, base, c.site, c.builtinCallDepth+1)
	return v.OrNull(), err
}

// nestedCallSite returns the site of the calls that this builtin makes.
func (c Call) nestedCallSite() callSite {
	return callSite{pos: c.site.pos, depth: c.site.depth + builtinNesting*(c.builtinCallDepth+1)}
}

// runBuiltin calls b with the arguments in t.stack[base:], and pops them.
func (t *Thread) runBuiltin(b *Builtin, base int, site *callSite, builtinCallDepth int) (value.Value, error) {
	if b == nil { // the function is from a build with different builtins
		return value.Value{}, diag.Errorf(site.pos, "this build does not have the builtin that is called here")
	}
	c := Call{
		Thread: t, Args: t.stack[base:], builtin: b, site: site, builtinCallDepth: builtinCallDepth,
		origin: value.Origin(site.pos),
	}
	if t.DependenciesOnly {
		c.origin = c.logCall()
	}
	if err := t.Meter.Charge(1); err != nil {
		return c.wrapError(err)
	}
	if err := c.checkArgs(); err != nil {
		return c.wrapError(err)
	}
	v, err := b.Run(c)
	if err != nil {
		return c.wrapError(err)
	}
	if v.Depth() > 0 {
		if err := limit.CheckDepthAndLength(v); err != nil {
			return c.wrapError(err)
		}
	}
	v = v.OrNull()
	if v.Origin() == 0 {
		v = c.WithCallOrigin(v)
	}
	if t.recordsHistoryOrTrace {
		v = t.recordBuiltinResult(c, v)
	}
	t.stack = t.stack[:base]
	return v, nil
}

// wrapError adds the call to the trace of err.
func (c Call) wrapError(err error) (value.Value, error) {
	return value.Value{}, diag.AddCallSite(err, c.site.pos, "in "+c.builtin.Name+" at")
}

// checkArgs validates the arguments against the declaration. Their number is already checked.
func (c Call) checkArgs() *diag.Error {
	for i, arg := range c.Args {
		p := c.builtin.paramAt(i)
		switch {
		case p.Accepts == value.Funcs && arg.Kind() == value.String:
			if c.Builtins()[arg.Str()] == nil {
				err := c.Builtins().newUnknownBuiltinError(arg.Str(), c.Pos()).
					AddRelated(c.Origins.Pos(arg), "the name comes from here")
				return c.annotateArgError(err, i)
			}
		case !arg.Is(p.Accepts):
			return c.annotateArgError(c.builtin.withUsage(c.Errorf(i, "%s", c.formatKindMismatch(p, arg))), i)
		case p.Fields != nil:
			if err := c.checkFields(p.Fields, i); err != nil {
				return c.annotateArgError(c.builtin.withUsage(err), i)
			}
		}
	}
	return nil
}

// checkFields validates argument i, a map of options, against fields.
func (c Call) checkFields(fields []Param, i int) *diag.Error {
	for _, e := range c.Args[i].Entries() {
		index := slices.IndexFunc(fields, func(f Param) bool { return f.Name == e.Name() })
		if index < 0 {
			return c.newUnknownOptionError(e, fields)
		}
		if !e.Value.Is(fields[index].Accepts | value.Nulls) {
			return c.Origins.Errorf(e.Value, "%s", c.formatKindMismatch(&fields[index], e.Value))
		}
	}
	for _, f := range fields {
		if !f.Optional && c.Args[i].Get(f.Name).Is(value.Absent) {
			return c.Errorf(i, "%s needs %q", c.Name(), f.Name)
		}
	}
	return nil
}

func (c Call) newUnknownOptionError(e value.Entry, fields []Param) *diag.Error {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return diag.Errorf(c.Origins.KeyPos(e), "%s has no option %q", c.Name(), e.Name()).Suggest(e.Name(), names)
}

// formatKindMismatch returns the message for a v whose kind p does not accept.
func (c Call) formatKindMismatch(p *Param, v value.Value) string {
	actual := v.Describe()
	if v.Kind() == value.BigInt {
		actual = "an integer that overflows 64 bits"
	}
	return c.Name() + " needs " + p.Accepts.Describe() + " as " + p.Name + ", not " + actual
}
