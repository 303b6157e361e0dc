package eval

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/schema"
	"yisp/value"
)

// isPassthroughTag reports whether a tag, given with its '!', passes through to the output.
func (r *resolver) isPassthroughTag(tag string) bool { return slices.Contains(r.KeepTags, tag[1:]) }

// newTagCall interprets n as a call: a list is the arguments, an empty node is none, and any other node is the only
// one.
func newTagCall(n *yaml.Node, name string, piped *operand) callSyntax {
	w := callSyntax{node: n, name: name, mode: dataMode, pipedArg: piped}
	if n.Kind == yaml.SequenceNode {
		w.args = n.Content
	} else if !syntax.IsEmpty(n) {
		w.args = []*yaml.Node{n}
	}
	return w
}

// resolveTaggedNode resolves a node with a tag. It removes the tag, so that the node can then be resolved as the tag's
// argument.
func (r *resolver) resolveTaggedNode(n *yaml.Node, m listMode, piped *operand) operand {
	tag := n.Tag
	name := strings.TrimPrefix(tag, "!")
	n.Tag = ""
	switch {
	case strings.HasPrefix(tag, "!!"):
		return r.resolveStandardTag(n, tag, m)
	case tag == "!":
		if n.Kind == yaml.AliasNode {
			r.reportf(n, "a bare ! is a YAML tag that does nothing").Hint("write !not *%s", n.Value)
		}
		return r.resolveUntaggedNode(n, m)
	case r.dataOnly:
		r.reportf(n, "the string contains the tag %s, but it is data and is never evaluated", tag)
		return newNullConstant(n)
	case r.isPassthroughTag(tag):
		return r.resolvePassthroughTag(n, tag, m)
	case name == "yisp":
		return r.resolveUntaggedNode(n, codeMode)
	case name == "quote":
		return r.resolveUntaggedNode(n, dataMode)
	}
	steps := syntax.ParseReference(name)
	pos := r.locateText(syntax.Pos(n), tag, maxPrefixBytes)
	if steps == nil || name == "-" {
		r.reportUnknownTag(name, pos)
		return newNullConstant(n)
	}
	if r.isLibraryName(name) || schema.Predefined(name) != nil {
		return r.resolveLibraryTag(newTagCall(n, name, piped), steps, pos, m)
	}
	if _, _, found := r.resolveName(steps[0].Name); !found {
		r.reportUnknownTag(name, pos)
		r.resolveArgs(newTagCall(n, name, nil)) // to report their errors
		return newNullConstant(n)
	}
	if m == codeMode { // where calls are lists, so that a tag can only be a type
		typ := operand{expr: r.resolveReference(steps, pos)}
		return operand{expr: &typeTag{typ: typ, node: r.resolveTypeOperand(n, m, piped), name: name, pos: pos}}
	}
	return operand{expr: r.resolveReferenceTag(newTagCall(n, name, piped), steps, pos)}
}

// resolveTypeOperand resolves the value that a type tag validates: its node, or the piped value in a chain.
func (r *resolver) resolveTypeOperand(n *yaml.Node, m listMode, piped *operand) operand {
	if piped != nil && syntax.IsEmpty(n) {
		return *piped
	}
	if piped != nil {
		r.reportf(n, "as a step of chain, a type takes no arguments")
	}
	return r.resolveUntaggedNode(n, m)
}

// resolveReferenceTag resolves a tag that names a function or a type. Which it is is known only at run time.
func (r *resolver) resolveReferenceTag(w callSyntax, steps []syntax.Segment, pos diag.Pos) *callExpr {
	ref := r.resolveReference(steps, pos)
	r.recordCall(w)
	call := &callExpr{callee: operand{expr: ref}, tag: w.name}
	if len(steps) == 1 {
		call.callee = ref.root
	}
	call.args, call.site = r.resolveArgs(w)
	b := r.lookup(steps[0].Name)
	mayBeType := b == nil || b.function == nil
	if mayBeType && w.node.Kind == yaml.SequenceNode && w.pipedArg == nil {
		call.list = new(r.buildList(w.node, slices.Clone(call.args)))
	}
	return call
}

// resolveLibraryTag resolves a tag that names a form, a builtin or a predefined type.
func (r *resolver) resolveLibraryTag(w callSyntax, steps []syntax.Segment, pos diag.Pos, m listMode) operand {
	r.recordUse(Use{Pos: pos, Name: w.name, IsBuiltin: true}, nil)
	isForm := FindForm(w.name) != nil
	conflict := r.lookup(steps[0].Name)
	if conflict != nil && conflict.function != nil && len(steps) == 1 {
		// Inside a function that is named like a form, such as `default`, the tag refers to the form.
		if !isForm || conflict.slot != selfSlot {
			r.report(newAmbiguousTagError(w.name, pos).AddRelated(conflict.pos, "defined here"))
		}
	}
	if s := schema.Predefined(w.name); s != nil {
		return r.resolvePredefinedTag(w.node, s, m, w.pipedArg)
	}
	r.rejectListInMarshalTag(w)
	call := r.resolveLibraryCall(w)
	if conflict == nil || isForm {
		return call
	}
	ref := &reference{root: r.frame.resolveBindingAccess(conflict), steps: steps, pos: pos, missingIsNull: true}
	return operand{expr: &ambiguityGuard{operand: call, conflictingReference: ref}}
}

// rejectListInMarshalTag rejects a tag such as `!json.marshal [a]`. See Builtin.SerializesArg.
func (r *resolver) rejectListInMarshalTag(w callSyntax) {
	b := r.Builtins()[w.name]
	if b == nil || !b.SerializesArg || w.node.Kind != yaml.SequenceNode || len(w.args) != 1 || w.pipedArg != nil {
		return
	}
	item := w.args[0]
	if item.Tag == "" && (item.Kind == yaml.MappingNode || item.Kind == yaml.ScalarNode) {
		r.reportf(w.node, "this list is the arguments of !%s, so only its item would be output", w.name).
			Hint("to output the list, wrap it in another: !%s [[…]]; to output the item, remove the list", w.name)
	}
}

// resolvePredefinedTag resolves a tag such as !int. A constant is converted at compile time.
func (r *resolver) resolvePredefinedTag(n *yaml.Node, s *schema.Schema, m listMode, piped *operand) operand {
	var o operand
	if s.Kinds() == value.Strings && n.Kind == yaml.ScalarNode && piped == nil {
		o = resolveLiteral(n)
	} else {
		o = r.resolveTypeOperand(n, m, piped)
	}
	if o.expr != nil {
		return operand{expr: &typeTag{typ: operand{constant: s.Value()}, node: o, name: s.Name(), pos: syntax.Pos(n)}}
	}
	if s.Kinds() == value.Strings && syntax.IsPlain(n) && o.constant.Is(value.NonNullScalars) {
		return newConstant(value.NewString(n.Value), n) // keep the literal: 1e3 may be a commit ID
	}
	v, err := s.Convert(o.constant)
	if err != nil {
		r.reportAt(syntax.Pos(n), err)
	}
	return operand{constant: v}
}

func (r *resolver) reportUnknownTag(name string, pos diag.Pos) {
	r.recordUse(Use{Pos: pos, Name: name}, nil)
	if len(r.errs) >= maxErrors {
		return // searching for a near match is expensive
	}
	err := r.report(diag.Errorf(pos, "unknown tag !%s", name))
	nearMatch := r.findNearestTag(name)
	err.IsTypo = nearMatch != ""
	switch {
	case name == "=":
		err.Hint(`to compare, write neq, or "!=" in quotes`)
	case r.Builtins()[name] != nil:
		err.Hint("a symbol works only as the head of a list under !yisp: write !%s", r.Builtins()[name].Name)
	default:
		if nearMatch != "" {
			err.Hint("did you mean !%s?", nearMatch)
		}
		// CloudFormation's !Ref resembles ref, but is not a typo
		if nearMatch == "" || strings.EqualFold(nearMatch, name) {
			err.Hint("if another tool reads this tag, pass it through with --keep-tags %s", name)
		}
	}
}

// findNearestTag returns the tag that name is probably a typo of, or "".
func (r *resolver) findNearestTag(name string) string {
	candidates := slices.Concat(r.listLibraryNames(), r.listVisibleNames(), schema.PredefinedNames(), []string{"yisp"})
	if module, member, dotted := strings.Cut(name, "."); dotted {
		if nearMatch := diag.FindNearMatch(module, r.listVisibleNames()); nearMatch != "" {
			candidates = append(candidates, nearMatch+"."+member)
		}
	}
	return diag.FindNearMatch(name, candidates)
}

// resolvePassthroughTag resolves a node whose tag passes through to the output.
func (r *resolver) resolvePassthroughTag(n *yaml.Node, tag string, m listMode) operand {
	if !syntax.IsPlain(n) {
		return operand{expr: &passthroughTag{operand: r.resolveUntaggedNode(n, m), tag: tag, pos: syntax.Pos(n)}}
	}
	// The other tool interprets a plain scalar, so it stays a string.
	r.checkMissingFmt(n)
	text := newConstant(value.NewString(n.Value), n).constant
	return newConstant(value.NewTagged(tag, text), n)
}

// getStandardTagKind returns the kind of node that a standard YAML tag applies to.
func getStandardTagKind(tag string) (kind yaml.Kind, known bool) {
	switch tag {
	case "!!map", "!!set":
		return yaml.MappingNode, true
	case "!!seq", "!!omap", "!!pairs":
		return yaml.SequenceNode, true
	case "!!str", "!!int", "!!float", "!!bool", "!!null", "!!binary", "!!timestamp":
		return yaml.ScalarNode, true
	}
	return 0, false
}

// resolveStandardTag resolves a tag that starts with !!. Those with no yisp equivalent are passed through.
func (r *resolver) resolveStandardTag(n *yaml.Node, tag string, m listMode) operand {
	kind, known := getStandardTagKind(tag)
	switch {
	case !known && r.isPassthroughTag(tag):
		return r.resolvePassthroughTag(n, tag, m)
	case !known:
		r.reportf(n, "unknown tag %s", tag)
		return newNullConstant(n)
	case n.Kind != kind:
		r.reportf(n, "the tag %s is not valid for this node", tag).
			Hint("to convert or validate a computed value, use one of !string, !int, !float, !bool, !list and !map")
		return newNullConstant(n)
	}
	switch tag {
	case "!!map", "!!seq":
		return r.resolveUntaggedNode(n, m)
	case "!!str":
		if syntax.IsPlain(n) {
			return newConstant(value.NewString(n.Value), n)
		}
		return resolveLiteral(n)
	case "!!int", "!!float", "!!bool", "!!null":
		v, err := schema.Predefined(strings.TrimPrefix(tag, "!!")).Convert(value.ParsePlain(n.Value))
		if err != nil {
			r.reportAt(syntax.Pos(n), err)
		}
		return newConstant(v, n)
	}
	return r.resolvePassthroughTag(n, tag, dataMode)
}
