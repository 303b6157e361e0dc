package eval

import (
	"yisp/internal/diag"
	"yisp/value"
)

// callExpr calls the value of an expression. If it is a tag, that value may be a type.
type callExpr struct {
	callee operand
	args   []operand
	site   callSite
	tag    string   // the reference, when it is a tag
	list   *operand // the tagged node, when it is a list whose items are args
}

func (e *callExpr) eval(t *Thread) (callee value.Value, err error) {
	c := t.fn // replaced below unless the call is recursive
	if _, recursive := e.callee.expr.(selfRef); !recursive {
		if callee, err = e.callee.evalOrNull(t); err != nil {
			return callee, err
		}
		if callee.Kind() == value.Type && e.tag != "" {
			return e.evalAsTypeTag(t, callee)
		}
		c = asClosure(callee)
	}
	base := len(t.stack)
	for i := range e.args {
		var v value.Value
		if step, ok := e.args[i].expr.(*localConstCall); ok { // this saves a call through the interface
			v, err = step.eval(t)
		} else {
			v, err = e.args[i].eval(t)
		}
		if err != nil {
			return v, err
		}
		t.stack = append(t.stack, v.OrNull())
	}
	if c == nil {
		return t.callNonClosure(callee, base, &e.site, 0)
	}
	return t.callClosure(c, base, &e.site)
}

// evalAsTypeTag evaluates a tag whose reference evaluated to the type typ.
func (e *callExpr) evalAsTypeTag(t *Thread, typ value.Value) (value.Value, error) {
	node := typeTag{typ: operand{constant: typ}, name: e.tag, pos: e.site.pos}
	switch {
	case e.list != nil:
		node.node = *e.list
	case len(e.args) == 0:
		node.node.constant = value.NewNull().At(value.Origin(e.site.pos))
	case len(e.args) == 1:
		node.node = e.args[0]
	default:
		return typ, diag.Errorf(e.site.pos, "%s is a type, and takes exactly one value", e.tag)
	}
	return node.eval(t)
}

// builtinCall calls a builtin that the resolver found. It stores only the name, because each thread has its own
// builtins, with their own state.
type builtinCall struct {
	name string
	args []operand
	site callSite
}

func (e *builtinCall) eval(t *Thread) (value.Value, error) {
	base := len(t.stack)
	for i := range e.args {
		v, err := e.args[i].evalOrNull(t)
		if err != nil {
			return v, err
		}
		t.stack = append(t.stack, v)
	}
	return t.runBuiltin(t.lookupBuiltin(e.name), base, &e.site, 0)
}

// lookupBuiltin returns the builtin called name, or nil. The table is created on first use.
func (t *Thread) lookupBuiltin(name string) *Builtin {
	if t.builtins == nil {
		t.builtins = t.Builtins()
	}
	return t.builtins[name]
}

// binaryCall is a builtinCall with two arguments, which skips the stack when both are integers.
type binaryCall struct {
	a, b    operand
	name    string
	runInts func(a, b int64) (value.Value, bool)
	site    callSite
}

func (e *binaryCall) eval(t *Thread) (value.Value, error) {
	var a, b value.Value
	var err error
	if v := e.a.getConstantOrLocal(t); v != nil {
		a = *v
	} else if a, err = e.a.expr.eval(t); err != nil {
		return a, err
	}
	if v := e.b.getConstantOrLocal(t); v != nil {
		b = *v
	} else if b, err = e.b.expr.eval(t); err != nil {
		return b, err
	}
	if a.Kind() == value.Int && b.Kind() == value.Int {
		if v, ok := e.runInts(a.Int(), b.Int()); ok {
			return v.At(value.Origin(e.site.pos)), nil
		}
	}
	t.stack = append(t.stack, a.OrNull(), b.OrNull())
	return t.runBuiltin(t.lookupBuiltin(e.name), len(t.stack)-2, &e.site, 0)
}

// localConstCall is a binaryCall of a local and a constant integer, such as n - 1 or i < 10.
type localConstCall struct {
	binaryCall
	slot     int
	constant int64
}

func (e *localConstCall) eval(t *Thread) (value.Value, error) {
	if a := &t.stack[t.base+e.slot]; a.Kind() == value.Int {
		if v, ok := e.runInts(a.Int(), e.constant); ok {
			return v.At(value.Origin(e.site.pos)), nil
		}
	}
	return e.binaryCall.eval(t)
}

// ambiguityGuard wraps a tag that names both a builtin and a binding. The tag is rejected if the binding evaluates to a
// function or a type.
type ambiguityGuard struct {
	operand
	conflictingReference *reference
}

func (e *ambiguityGuard) eval(t *Thread) (value.Value, error) {
	v, err := e.conflictingReference.eval(t)
	if err == nil && v.Box() != nil {
		return v, newAmbiguousTagError(formatPath(e.conflictingReference.steps), e.conflictingReference.pos).
			AddRelated(t.Origins.Pos(v), "defined here")
	}
	return e.operand.eval(t)
}

func newAmbiguousTagError(name string, pos diag.Pos) *diag.Error {
	return diag.Errorf(pos, "the tag !%s is ambiguous: it names both a builtin and a function of this file", name).
		Hint("rename the function, or call it with !yisp [*%s, …]", name)
}

// singleItemGuard wraps a call such as `key: !include one.yaml`, whose author probably expects the document and would
// get a list containing it. See Builtin.SingularName.
type singleItemGuard struct {
	operand
	name, singularName string // of the builtin that is called, and of the one to suggest
	path               string
	pos                diag.Pos
}

func (e *singleItemGuard) eval(t *Thread) (value.Value, error) {
	v, err := e.operand.eval(t)
	if err != nil || v.Len() != 1 {
		return v, err
	}
	return v, diag.Errorf(e.pos, "!%s returns a list, here with one item", e.name).
		Hint("for the document itself write !%s %s; for the list, !%s [%s]", e.singularName, e.path, e.name, e.path)
}

// callNonClosure calls fn, which is not a closure, with the arguments in t.stack[base:], and pops them. See Call for
// builtinCallDepth.
func (t *Thread) callNonClosure(fn value.Value, base int, site *callSite, builtinCallDepth int) (value.Value, error) {
	n := len(t.stack) - base
	switch fn.Kind() {
	case value.String:
		b := t.lookupBuiltin(fn.Str())
		if b == nil {
			return fn, t.Builtins().newUnknownBuiltinError(fn.Str(), site.pos)
		}
		if err := b.checkArgCount(n, site.pos); err != nil {
			return fn, err
		}
		return t.runBuiltin(b, base, site, builtinCallDepth)
	case value.Type:
		if err := checkArity("a type", 1, 1, n, site.pos); err != nil {
			return fn, err
		}
		arg := operand{constant: t.stack[base]}
		tag := typeTag{typ: operand{constant: fn}, node: arg, name: "the value", pos: site.pos}
		t.stack = t.stack[:base]
		return tag.eval(t)
	default:
		return fn, t.addValueOrigin(diag.Errorf(site.pos, "cannot call %s", fn.Describe()), fn).
			Hint("a tag, a step of chain and, until !quote, the head of any list under !yisp must evaluate to a " +
				"function")
	}
}
