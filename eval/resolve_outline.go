package eval

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
)

// The methods in this file fill in the outline. A build has none, and there they do nothing.

// recordBinding creates the symbol of a new binding.
func (r *resolver) recordBinding(b *binding, kind SymbolKind, to operand) {
	o := r.outline
	if o == nil {
		return
	}
	// A function's name is bound inside it first, and then outside. Both are one symbol.
	s := o.symbolByPos[b.pos]
	if s == nil || s.Name != b.name {
		s = &Symbol{Name: b.name, Pos: b.pos}
		o.symbolByPos[b.pos] = s
		o.Symbols = append(o.Symbols, s)
	}
	s.Kind = kind
	if kind != Loop { // a loop variable is bound to each item, and not to the expression
		s.lambda = b.function
		s.Value = to.constant
	}
	if imported, ok := to.expr.(*importExpr); ok {
		s.Path = imported.path.constant.Str()
	}
	b.symbol = s
}

// recordUse adds a use of b, which is nil for a name that the file does not bind.
func (r *resolver) recordUse(use Use, b *binding) {
	o := r.outline
	if o == nil {
		return
	}
	if b != nil && b.symbol != nil {
		use.Symbol = b.symbol
		use.Symbol.IsUsed = true
	}
	o.Uses = append(o.Uses, use)
	if use.Pos <= o.cursor && o.cursor <= use.Pos+1+diag.Pos(len(use.Name)) {
		o.VisibleSymbols = r.listVisibleSymbols()
	}
}

func (r *resolver) listVisibleSymbols() (symbols []*Symbol) {
	for _, b := range r.listVisibleBindings() {
		symbols = append(symbols, b.symbol)
	}
	return symbols
}

// recordReference is recordUse for a reference.
func (r *resolver) recordReference(steps []syntax.Segment, pos diag.Pos, b *binding) {
	if r.outline == nil {
		return
	}
	isOptional := slices.ContainsFunc(steps, func(s syntax.Segment) bool { return s.Optional })
	r.recordUse(Use{Pos: pos, Name: formatPath(steps), IsOptional: isOptional}, b)
}

// recordUsesInRejectedForm records the uses in the arguments of a rejected form, such as a partly typed one.
func (r *resolver) recordUsesInRejectedForm(w callSyntax) {
	if r.outline == nil {
		return
	}
	errorsBefore := len(r.errs)
	r.resolveInScope(func() operand {
		r.resolveArgs(w)
		return operand{}
	})
	r.errs = r.errs[:errorsBefore] // the form's syntax was resolved as code, so these would be misleading
}

// markUseOptional sets IsOptional on the use at pos, which is among the latest.
func (r *resolver) markUseOptional(pos diag.Pos) {
	if r.outline == nil {
		return
	}
	uses := r.outline.Uses
	for i := len(uses) - 1; i >= 0 && uses[i].Pos >= pos; i-- {
		if uses[i].Pos == pos {
			uses[i].IsOptional = true
		}
	}
}

// recordCall marks the latest use as the callee of w. The arguments must not have been resolved yet.
func (r *resolver) recordCall(w callSyntax) {
	if r.outline == nil || len(r.outline.Uses) == 0 {
		return
	}
	args := &Arguments{Count: w.argCount(), HasAllKeys: w.argCount() == 0}
	if w.pipedArg == nil && len(w.args) == 1 {
		args.Keys, args.HasAllKeys = listLiteralKeys(w.args[0])
	}
	r.outline.Uses[len(r.outline.Uses)-1].Call = args
}

// listLiteralKeys returns the literal keys of the map n, and whether they are all of its keys.
func listLiteralKeys(n *yaml.Node) (keys []diag.LabeledPos, complete bool) {
	if n.Kind != yaml.MappingNode || n.Tag != "" && n.Tag != "!quote" {
		return nil, false
	}
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Kind == yaml.ScalarNode && key.Tag == "" && key.Value != "<<" {
			keys = append(keys, diag.LabeledPos{Pos: syntax.Pos(key), Label: key.Value})
		}
	}
	return keys, len(keys) == len(n.Content)/2
}

// markOutlinePartial records that a syntax error truncated the file.
func (r *resolver) markOutlinePartial() {
	if r.outline != nil {
		r.outline.IsPartial = true
	}
}

// warnYAML11Bool warns about a plain scalar that YAML 1.1 reads as a boolean.
func (r *resolver) warnYAML11Bool(n *yaml.Node) {
	if r.outline == nil || len(n.Value) > len("yes") || n.Tag != "" || !syntax.IsPlain(n) {
		return
	}
	var intended bool
	switch strings.ToLower(n.Value) {
	case "yes", "on":
		intended = true
	case "no", "off":
		intended = false
	default:
		return
	}
	warning := diag.Errorf(syntax.Pos(n),
		"%s is a string here, though some YAML parsers read it as a boolean", n.Value).
		Hint("write %t, or %q for the string", intended, n.Value)
	warning.Warning = true
	r.outline.Errors = append(r.outline.Errors, warning)
}
