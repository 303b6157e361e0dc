package eval

import (
	"maps"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/schema"
)

// frame is a function being resolved, or the file itself.
type frame struct {
	outer        *frame
	slotCount    int              // allocated so far
	captureIndex map[*binding]int // the index in captures
	captures     []operand        // how the outer frame reads each binding that this one closes over
	depth        int              // of the node being resolved
	size         int              // the number of calls and references in it
}

// sizePerStep is the number of calls and references that cost one step, in a function or a loop.
const sizePerStep = 8

// selfSlot is the slot of a function's name inside itself, where it is read from the thread.
const selfSlot = -1

// binding is one definition of a name. Every definition has its own slot, so a closure keeps the one that it captured.
type binding struct {
	name         string
	pos          diag.Pos
	kind         SymbolKind
	isUsed       bool
	frame        *frame
	slot         int
	function     *function // if it is known to be one
	shadowed     *binding  // the previous binding of the name
	isOutOfScope bool
	symbol       *Symbol     // only when outlining, and never for a global
	aliasOf      *globalRead // the part of a global that it aliases, if any
}

func (r *resolver) newSlot() int {
	r.frame.slotCount++
	return r.frame.slotCount - 1
}

// bind binds name to slot, which will contain the value of to.
func (r *resolver) bind(name string, pos diag.Pos, slot int, kind SymbolKind, to operand) *binding {
	b := &binding{name: name, pos: pos, kind: kind, frame: r.frame, slot: slot, shadowed: r.lookup(name)}
	b.function, _ = to.expr.(*function)
	if r.names == nil {
		r.names = map[string]*binding{}
	}
	r.names[name] = b
	r.openBindings = append(r.openBindings, b)
	r.recordBinding(b, kind, to)
	return b
}

// lookup returns the binding of name in the current scope, or nil.
func (r *resolver) lookup(name string) *binding {
	b := r.names[name]
	for b != nil && b.isOutOfScope {
		b = b.shadowed
	}
	return b
}

// resolveInScope resolves a function body, a branch or a loop body, whose bindings end with it.
func (r *resolver) resolveInScope(resolve func() operand) operand {
	start := len(r.openBindings)
	o := resolve()
	for _, b := range r.openBindings[start:] {
		b.isOutOfScope = true
	}
	r.openBindings = r.openBindings[:start]
	return o
}

// resolveBindingAccess returns the operand that reads b in f, capturing it through each enclosing function.
func (f *frame) resolveBindingAccess(b *binding) operand {
	switch {
	case b.frame == f && b.slot == selfSlot:
		return operand{expr: selfRef{}}
	case b.frame == f:
		return operand{expr: localRef(b.slot)}
	}
	i, ok := f.captureIndex[b]
	if !ok {
		if f.captureIndex == nil {
			f.captureIndex = map[*binding]int{}
		}
		i = len(f.captures)
		f.captureIndex[b] = i
		f.captures = append(f.captures, f.outer.resolveBindingAccess(b))
	}
	return operand{expr: capturedRef(i)}
}

// resolveName returns the operand that reads name: a binding, a global or a predefined type. A type has no binding.
func (r *resolver) resolveName(name string) (_ operand, b *binding, found bool) {
	if b := r.lookup(name); b != nil {
		b.isUsed = true
		return r.frame.resolveBindingAccess(b), b, true
	}
	if b := r.lookupGlobal(name); b != nil {
		return r.frame.resolveBindingAccess(b), b, true
	}
	if s := schema.Predefined(name); s != nil && !r.dataOnly {
		return operand{constant: s.Value()}, nil, true
	}
	return operand{}, nil, false
}

// isBound reports whether a name is a binding in scope or a global.
func (r *resolver) isBound(name string) bool {
	_, isGlobal := r.Globals[name]
	return isGlobal || r.lookup(name) != nil
}

// lookupGlobal returns the binding of a global, or nil. Its value differs from thread to thread, so
// it cannot be a constant: it gets a slot at the file's top level when it is first used.
func (r *resolver) lookupGlobal(name string) *binding {
	for _, b := range r.globals {
		if b.name == name {
			return b
		}
	}
	if _, ok := r.Globals[name]; !ok {
		return nil
	}
	b := &binding{name: name, frame: r.fileFrame, slot: r.fileFrame.slotCount, aliasOf: &globalRead{global: name}}
	r.fileFrame.slotCount++
	r.globals = append(r.globals, b)
	return b
}

func toVariables(bindings []*binding) []variable {
	all := make([]variable, len(bindings))
	for i, b := range bindings {
		all[i] = variable{name: b.name, pos: b.pos, slot: b.slot}
	}
	return all
}

// listVisibleBindings returns the bindings in scope, oldest first.
func (r *resolver) listVisibleBindings() []*binding {
	return slices.DeleteFunc(slices.Clone(r.openBindings), func(b *binding) bool { return r.lookup(b.name) != b })
}

// listVisibleNames returns the names that a reference could start with, for suggestions.
func (r *resolver) listVisibleNames() []string {
	names := slices.Sorted(maps.Keys(r.Globals))
	for _, b := range r.listVisibleBindings() {
		names = append(names, b.name)
	}
	return names
}
