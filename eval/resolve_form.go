package eval

import (
	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
)

// resolveForm resolves a call of a form.
func (r *resolver) resolveForm(f *Form, w callSyntax) operand {
	if err := f.checkArgCount(w.argCount(), w.pos()); err != nil {
		r.report(err)
		r.recordUsesInRejectedForm(w)
		return newNullConstant(w.node)
	}
	r.frame.size++
	switch f.Name {
	case "lambda":
		return r.resolveLambda(w)
	case "import":
		return r.resolveImport(w)
	case "let":
		return r.resolveLet(w)
	case "if", "when":
		branch := func(n *yaml.Node) operand { return r.resolveNode(n, w.mode) }
		return r.resolveConditional(w, branch, operand{expr: noneExpr(w.pos())})
	case "for":
		return r.resolveInScope(func() operand { return r.resolveFor(w) })
	case "splice":
		return r.resolveSplice(w)
	case "and", "or":
		return r.resolveLogic(w)
	case "default":
		return r.resolveDefault(w)
	case "chain":
		return r.resolveChain(w)
	case "fmt":
		return r.resolveFmt(w.args[0])
	default: // quote
		return r.resolveNode(w.args[0], dataMode)
	}
}

// checkArgCount returns an error if n is not a valid number of arguments.
func (f *Form) checkArgCount(n int, pos diag.Pos) *diag.Error {
	err := checkArity(f.Name, f.minArgs, f.maxArgs, n, pos)
	if err == nil && f.Name == "if" && n%2 == 0 {
		err = checkArity(f.Name, n+1, n+1, n, pos)
	}
	if err == nil {
		return nil
	}
	err = f.withUsage(err)
	if f.Name == "if" {
		err.Hint("if needs an ELSE; to omit the value instead, use when")
	}
	return err
}

func (f *Form) withUsage(err *diag.Error) *diag.Error {
	return err.Hint("usage: %s %s", f.Name, f.Usage)
}

// resolveFormArg resolves an argument of a form. With maySkip, its anchors are scoped to it.
func (r *resolver) resolveFormArg(n *yaml.Node, m listMode, maySkip bool) argument {
	if maySkip {
		return argument{operand: r.resolveInScope(func() operand { return r.resolveNode(n, m) }), pos: syntax.Pos(n)}
	}
	return argument{operand: r.resolveNode(n, m), pos: syntax.Pos(n)}
}

// resolveLazyArgs resolves the arguments of a form that may stop after any of them.
func (r *resolver) resolveLazyArgs(w callSyntax) []argument {
	var all []argument
	if w.pipedArg != nil {
		all = append(all, argument{operand: *w.pipedArg, pos: w.pos()})
	}
	for _, n := range w.args {
		all = append(all, r.resolveFormArg(n, w.mode, len(all) > 0))
	}
	return all
}

func (r *resolver) resolveSplice(w callSyntax) operand {
	e := &spliceExpr{pos: w.pos()}
	if w.pipedArg != nil {
		e.lists = append(e.lists, argument{operand: *w.pipedArg, pos: w.pos()})
	}
	for _, n := range w.args {
		e.lists = append(e.lists, r.resolveFormArg(n, w.mode, false))
	}
	return operand{expr: e}
}

// resolveConditional resolves `if` and `when`. It resolves their values with branch, and uses otherwise if there is no
// ELSE.
func (r *resolver) resolveConditional(w callSyntax, branch func(*yaml.Node) operand, otherwise operand) operand {
	if len(w.args) == 1 {
		return operand{expr: &omitNullExpr{r.resolveFormArg(w.args[0], w.mode, false)}}
	}
	outerDepth := r.frame.depth
	var first operand
	next := &first // the destination of the next condition, and finally of the ELSE
	args := w.args
	for ; len(args) >= 2; args = args[2:] {
		e := &ifExpr{condition: r.resolveFormArg(args[0], w.mode, next != &first)}
		e.then = r.resolveInScope(func() operand { return branch(args[1]) })
		next.expr = e
		if r.RecordHistory {
			next.expr = observedIf{ifExpr: e}
		}
		next = &e.otherwise
		r.frame.depth++ // each condition runs inside the one before
		r.frame.size++
	}
	if len(args) == 1 {
		otherwise = r.resolveInScope(func() operand { return branch(args[0]) })
	}
	*next = otherwise
	r.frame.depth = outerDepth
	return first
}

// resolveLogic resolves `and` and `or`.
func (r *resolver) resolveLogic(w callSyntax) operand {
	e := &logicExpr{name: w.name, conditions: r.resolveLazyArgs(w), shortCircuitOn: w.name == "or", pos: w.pos()}
	return operand{expr: e}
}

// resolveDefault resolves `default`.
func (r *resolver) resolveDefault(w callSyntax) operand {
	args := r.resolveLazyArgs(w)
	for i, arg := range args {
		if ref, isReference := arg.expr.(*reference); isReference && i < len(args)-1 {
			ref.missingIsNull = true
			r.markUseOptional(ref.pos)
		}
	}
	return operand{expr: defaultExpr(args)}
}

// resolveFor resolves `for`.
func (r *resolver) resolveFor(w callSyntax) operand {
	names := w.args[0]
	sizeBefore := r.frame.size
	nesting := loopNesting * (1 + len(names.Content)/2)
	r.frame.depth += nesting
	e := &forExpr{pos: w.pos()}
	e.loopBindings, _ = r.resolveBindings(names, w, Loop)
	e.body = r.resolveNode(w.args[1], w.mode)
	e.iterationCost = int64(1 + (r.frame.size-sizeBefore)/sizePerStep)
	r.frame.depth -= nesting
	return operand{expr: e}
}

// parseName returns the name in n, and reports an error if it is invalid.
func (r *resolver) parseName(n *yaml.Node) string {
	if n.Kind == yaml.AliasNode {
		r.reportf(n, "a name is bound without the *")
	} else if n.Kind != yaml.ScalarNode || !syntax.IsName(n.Value) {
		r.reportf(n, "a name may contain only letters, digits, _ and -")
	}
	return n.Value
}

// reportDuplicateNames reports a name that occurs twice in nodes. The names are every node when stride is 1, and the
// keys of a map when it is 2.
func (r *resolver) reportDuplicateNames(nodes []*yaml.Node, stride int) {
	seen := make(map[string]*yaml.Node, len(nodes)/stride)
	for i := 0; i < len(nodes); i += stride {
		n := nodes[i]
		if earlier := seen[n.Value]; earlier != nil {
			r.reportf(n, "duplicate name %q", n.Value).AddRelated(syntax.Pos(earlier), "first defined here")
		}
		seen[n.Value] = n
	}
}

// resolveBindings resolves the map of a `let` or a `for`, binding each name in turn.
func (r *resolver) resolveBindings(
	n *yaml.Node, w callSyntax, kind SymbolKind,
) (assignments []assignment, bindings []*binding) {
	if n.Kind != yaml.MappingNode || n.Tag != "" {
		r.report(FindForm(w.name).withUsage(diag.Errorf(syntax.Pos(n), "%s needs a map of names here", w.name)))
		return nil, nil
	}
	r.reportDuplicateNames(n.Content, 2)
	for i := 0; i < len(n.Content); i += 2 {
		key, v := n.Content[i], n.Content[i+1]
		name := r.parseName(key)
		r.warnYAML11Bool(v)
		isAlias := kind == Let && v.Kind == yaml.AliasNode && v.Tag == ""
		readsBefore := len(r.reads)
		o := r.resolveBoundValue(v, w.mode, name, syntax.Pos(key))
		b := r.bind(name, syntax.Pos(key), r.newSlot(), kind, o)
		if isAlias {
			markBindingAsAlias(b, r.reads[readsBefore:])
		}
		assignments = append(assignments, assignment{slot: b.slot, value: o, pos: syntax.Pos(v)})
		bindings = append(bindings, b)
	}
	return assignments, bindings
}

func (r *resolver) resolveLet(w callSyntax) operand {
	assignments, bindings := r.resolveBindings(w.args[0], w, Let)
	e := &letExpr{assignments: assignments, body: newNullConstant(w.node)}
	if len(w.args) == 1 {
		if w.node != r.root {
			r.reportf(w.node, "a let without a body must be a separate document").
				Hint("usage: let {NAME: VALUE…} BODY")
		}
		return operand{expr: e}
	}
	e.body = r.resolveNode(w.args[1], w.mode)
	// This is not a block, because anchors in the body stay in scope.
	for _, b := range bindings {
		b.isOutOfScope = true
	}
	return operand{expr: e}
}

func (r *resolver) resolveImport(w callSyntax) operand {
	var pairs []*yaml.Node // alternating names and paths
	for _, n := range w.args {
		switch {
		case n.Kind == yaml.MappingNode, n.Kind == yaml.SequenceNode && len(n.Content) == 2:
			pairs = append(pairs, n.Content...)
		case len(w.args) == 2 && w.args[0].Kind == yaml.ScalarNode: // !import [name, path]
			pairs = append(pairs, n)
		default:
			r.reportf(n, "import needs a name for each file").Hint("write !import {name: path.yaml}")
			return newNullConstant(w.node)
		}
	}
	r.reportDuplicateNames(pairs, 2)
	e := &letExpr{body: newNullConstant(w.node)}
	for i := 0; i+1 < len(pairs); i += 2 {
		key, v := pairs[i], pairs[i+1]
		name := r.parseName(key)
		path := r.resolveNode(v, w.mode)
		r.recordLiteralPaths("import", &Param{Path: PathUse{Access: LoadBindings}}, path)
		site := callSite{pos: syntax.Pos(v), depth: r.frame.depth + builtinNesting}
		exports := operand{expr: &importExpr{path: path, site: site}}
		b := r.bind(name, syntax.Pos(key), r.newSlot(), Import, exports)
		e.assignments = append(e.assignments, assignment{slot: b.slot, value: exports, pos: b.pos})
	}
	return operand{expr: e}
}
