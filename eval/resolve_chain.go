package eval

import (
	"go.yaml.in/yaml/v3"

	"yisp/internal/format/syntax"
)

// resolveChain stores the piped value in a dedicated slot, which each step reads and replaces.
func (r *resolver) resolveChain(w callSyntax) operand {
	slot := r.newSlot()
	piped := operand{expr: localRef(slot)}
	assignments := []assignment{{slot: slot, value: r.resolveNode(w.args[0], w.mode)}}
	for _, n := range w.args[1:] {
		assignments = append(assignments, assignment{slot: slot, value: r.resolveChainStep(n, w.mode, piped)})
	}
	return operand{expr: &letExpr{assignments: assignments, body: piped}}
}

// resolveChainStep resolves one step of a chain, which gets piped as its first argument.
func (r *resolver) resolveChainStep(n *yaml.Node, m listMode, piped operand) operand {
	r.frame.depth++
	defer func() { r.frame.depth-- }()
	if n.Tag == "!yisp" && n.Anchor == "" {
		n.Tag = ""
		m = codeMode
	}
	switch {
	case n.Anchor != "":
		return r.resolveFunctionStep(n, m, piped)
	case n.Tag != "":
		return r.resolveCallStep(newTagCall(n, n.Tag[1:], nil), m, piped)
	case n.Kind == yaml.AliasNode:
		return r.resolveFunctionStep(n, m, piped)
	case n.Kind == yaml.ScalarNode: // a builtin's name is a call with no other arguments
		return r.resolveSExpression(&yaml.Node{Kind: yaml.SequenceNode, Column: n.Column, Content: []*yaml.Node{n}},
			&piped)
	case n.Kind == yaml.SequenceNode && len(n.Content) > 0 && m == codeMode:
		head := n.Content[0]
		if head.Kind != yaml.ScalarNode {
			return r.resolveSExpression(n, &piped)
		}
		return r.resolveCallStep(callSyntax{node: n, name: head.Value, args: n.Content[1:], mode: codeMode}, m, piped)
	}
	r.reportf(n, "a step of chain must be a call, a builtin's name or a function").
		Hint("to merge this into the value, write !maps.merge before it")
	return piped
}

// resolveCallStep resolves a chain step that has the syntax of a call.
func (r *resolver) resolveCallStep(w callSyntax, m listMode, piped operand) operand {
	f := FindForm(w.name)
	switch {
	case f != nil && isConditionalStep(f, len(w.args)):
		branch := func(n *yaml.Node) operand { return r.resolveChainStep(n, w.mode, piped) }
		return r.resolveConditional(w, branch, piped)
	case f != nil && !acceptsPipedArg(f):
		return r.resolveFunctionStep(w.node, m, piped)
	case w.node.Tag != "":
		return r.resolveTaggedNode(w.node, m, &piped)
	}
	return r.resolveSExpression(w.node, &piped)
}

// isConditionalStep reports whether a form with n arguments is a condition with steps as its branches.
func isConditionalStep(f *Form, n int) bool {
	switch f.Name {
	case "when":
		return n == 2
	case "if":
		return n >= 3 && n%2 == 1
	}
	return false
}

// acceptsPipedArg reports whether a form can get a chain's value as its first argument.
func acceptsPipedArg(f *Form) bool { return f.Name == "default" || f.Name == "and" || f.Name == "or" }

// resolveFunctionStep resolves a step that evaluates to a function, such as a reference or a lambda.
func (r *resolver) resolveFunctionStep(n *yaml.Node, m listMode, piped operand) operand {
	site := callSite{pos: syntax.Pos(n), depth: r.frame.depth + 1}
	return operand{expr: &callExpr{callee: r.resolveNode(n, m), args: []operand{piped}, site: site}}
}
