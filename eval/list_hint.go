package eval

import (
	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/schema"
	"yisp/value"
)

// A list under a tag is the argument list, so `!lists.sort [b, a]` is a common error for `!lists.sort [[b, a]]`. This
// file adds that suggestion to the error of a failed call.

// suggestListArg adds a hint to pass the arguments of the call at pos as one list, if it is a tag on a list.
func suggestListArg(err *diag.Error, file *diag.File, pos diag.Pos) {
	if file == nil {
		return
	}
	tag, list, found := syntax.FindTaggedList(file.Text[file.Offset(pos):])
	if found && tag != "!yisp" {
		err.Hint("to pass a list to a tag, wrap it in another list: %s [%s]", tag, list)
	}
}

// acceptsSingleList reports whether a single list is a valid argument list. A variadic parameter treats a list as its
// items, so the call would fail the same way.
func (b *Builtin) acceptsSingleList() bool {
	if len(b.Params) == 0 || b.Params[0].Variadic || b.Params[0].Accepts&value.Lists == 0 {
		return false
	}
	return len(b.Params) == 1 || b.Params[1].Optional
}

// hasNoPipedArg reports whether every argument is in the call's source text, and none comes from a chain.
func (s *callSite) hasNoPipedArg() bool { return len(s.args) == 0 || s.args[0] != s.pos }

// SuggestListArg adds to an argument error a hint to pass the arguments as one list, if that would be valid.
func (c Call) SuggestListArg(err *diag.Error) *diag.Error {
	if c.builtinCallDepth == 0 && c.builtin.acceptsSingleList() && c.site.hasNoPipedArg() {
		suggestListArg(err, c.Origins.Files.File(c.site.pos), c.site.pos)
	}
	return err
}

// annotateArgError adds the SuggestListArg hint to err, an error in argument i. It omits the hint for a list followed
// by a non-list, whose brackets are already correct.
func (c Call) annotateArgError(err *diag.Error, i int) *diag.Error {
	if c.Args[0].Kind() == value.List && c.Args[i].Kind() != value.List {
		return err
	}
	return c.SuggestListArg(err)
}

// acceptsSingleList reports whether f has exactly one parameter, which can accept a list.
func (f *function) acceptsSingleList() bool {
	return !f.hasNamedParams && len(f.params) == 1 && (f.params[0].typ == nil || f.params[0].typ.mayBeList())
}

// mayBeList reports whether the tag's type may accept a list. Only a predefined one is known without evaluating.
func (e *typeTag) mayBeList() bool {
	known := e.typ.constant
	return known.Kind() != value.Type || schema.FromBox(known.Box()).Kinds()&value.Lists != 0
}

// checkArgument validates the argument for the typed parameter p, in the call at pos.
func (t *Thread) checkArgument(f *function, p *param, pos diag.Pos) (value.Value, error) {
	arg := t.stack[t.base+p.slot]
	v, err := p.typ.validate(t, arg, p.name)
	if err == nil || !f.acceptsSingleList() {
		return v, err
	}
	errs := diag.AsList(0, err)
	inList := value.NewList([]value.Value{arg})
	if _, err := p.typ.validate(t, inList, p.name); err == nil {
		suggestListArg(errs[0], t.Origins.Files.File(pos), pos)
	}
	return v, errs
}
