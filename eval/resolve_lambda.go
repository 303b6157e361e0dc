package eval

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/schema"
)

func (r *resolver) resolveLambda(w callSyntax) operand {
	params, body := w.args[0], w.args[1]
	if params.Kind != yaml.SequenceNode && params.Kind != yaml.MappingNode {
		r.reportf(params, "the parameters of a lambda must be a list of names, or a map of names and defaults").
			Hint("usage: !lambda [[a, b], BODY]")
		return newNullConstant(w.node)
	}
	f := &function{name: "the function", pos: w.pos(), hasNamedParams: params.Kind == yaml.MappingNode}
	r.frame = &frame{outer: r.frame}
	f.body = r.resolveInScope(func() operand {
		r.bindSelfNames(f, w.node)
		if params.Tag != "!quote" && params.Tag != "!yisp" {
			f.result = r.resolveTypeAnnotation(params)
		}
		if f.hasNamedParams {
			r.resolveNamedParams(f, params, w.mode)
		} else {
			r.resolvePositionalParams(f, params)
		}
		return r.resolveNode(body, w.mode)
	})
	f.slotCount = r.frame.slotCount
	f.captures = r.frame.captures
	f.callCost = int64(1 + r.frame.slotCount + r.frame.size/sizePerStep)
	f.fastPathArity = r.computeFastPathArity(f)
	r.frame = r.frame.outer
	return operand{expr: f}
}

// bindSelfNames lets the function at n call itself, by its anchor and by its name in a `let`.
func (r *resolver) bindSelfNames(f *function, n *yaml.Node) {
	for _, pending := range slices.Backward(r.pendingNames) {
		if pending.node != n {
			return
		}
		f.name = pending.name
		r.bind(pending.name, pending.pos, selfSlot, Let, operand{expr: f})
	}
}

// computeFastPathArity computes function.fastPathArity.
func (r *resolver) computeFastPathArity(f *function) int {
	typed := f.result != nil || slices.ContainsFunc(f.params, func(p param) bool { return p.typ != nil })
	observed := r.RecordHistory || r.Trace != nil
	hasBindings := f.slotCount > len(f.params)
	if f.hasNamedParams || typed || observed || hasBindings || f.body.expr == nil {
		return noFastPath
	}
	return len(f.params)
}

// resolveTypeAnnotation resolves the tag on a parameter or a list of them, which must name a type.
func (r *resolver) resolveTypeAnnotation(n *yaml.Node) *typeTag {
	if n.Tag == "" {
		return nil
	}
	name, pos := strings.TrimPrefix(n.Tag, "!"), syntax.Pos(n)
	if s := schema.Predefined(name); s != nil {
		return &typeTag{typ: operand{constant: s.Value()}, name: name, pos: pos}
	}
	if steps := syntax.ParseReference(name); steps != nil && r.lookup(steps[0].Name) != nil {
		return &typeTag{typ: operand{expr: r.resolveReference(steps, pos)}, name: name, pos: pos}
	}
	if r.isLibraryName(name) {
		r.reportf(n, "the tag on a parameter must name a type, and !%s does not", name)
	} else {
		r.reportUnknownTag(name, pos)
	}
	return nil
}

func (r *resolver) resolvePositionalParams(f *function, list *yaml.Node) {
	r.reportDuplicateNames(list.Content, 1)
	for _, n := range list.Content {
		f.params = append(f.params, param{name: r.parseName(n), slot: r.newSlot(), typ: r.resolveTypeAnnotation(n)})
	}
	// The names are bound only now, so that one cannot shadow the type of the next.
	for i, p := range f.params {
		n := list.Content[i]
		afterTag := syntax.Pos(n) + diag.Pos(len(n.Tag))
		r.bind(p.name, r.locateText(afterTag, p.name, maxPrefixBytes), p.slot, Parameter, operand{})
	}
}

// resolveNamedParams binds each name after resolving its default, so a default can use the earlier parameters.
func (r *resolver) resolveNamedParams(f *function, params *yaml.Node, m listMode) {
	r.reportDuplicateNames(params.Content, 2)
	f.paramNameSet = make(map[string]bool, len(params.Content)/2)
	for i := 0; i < len(params.Content); i += 2 {
		key, v := params.Content[i], params.Content[i+1]
		p := param{name: r.parseName(key)}
		if key.Tag != "" {
			r.reportf(key, "the type of a named parameter goes after the colon").
				Hint("write %s: %s", key.Value, key.Tag)
		}
		r.warnYAML11Bool(v)
		p.defaultExpr = r.resolveInScope(func() operand { return r.resolveParamDefault(&p, v, m) })
		p.slot = r.newSlot()
		r.bind(p.name, syntax.Pos(key), p.slot, Parameter, operand{})
		f.params = append(f.params, p)
		f.paramNameSet[p.name] = true
	}
}

// resolveParamDefault resolves the value of a named parameter, whose tag may be its type.
func (r *resolver) resolveParamDefault(p *param, v *yaml.Node, m listMode) operand {
	name := strings.TrimPrefix(v.Tag, "!")
	steps := syntax.ParseReference(name)
	predefined := schema.Predefined(name) != nil
	bound := steps != nil && r.lookup(steps[0].Name) != nil && !r.isLibraryName(name) && !r.isPassthroughTag(v.Tag)
	if !predefined && !bound {
		return r.resolveNode(v, m)
	}
	p.required = syntax.IsEmpty(v)
	if predefined || m == codeMode {
		p.typ = r.resolveTypeAnnotation(v)
		v.Tag = ""
		return r.resolveNode(v, m)
	}
	// The tag is a type or a function, so the node is resolved once in a way that serves both.
	v.Tag = ""
	p.defaultCallCandidate = r.resolveReferenceTag(newTagCall(v, name, nil), steps, syntax.Pos(v))
	p.typ = &typeTag{typ: p.defaultCallCandidate.callee, name: name, pos: syntax.Pos(v)}
	switch {
	case p.defaultCallCandidate.list != nil:
		return *p.defaultCallCandidate.list
	case len(p.defaultCallCandidate.args) == 1:
		return p.defaultCallCandidate.args[0]
	}
	return newNullConstant(v)
}
