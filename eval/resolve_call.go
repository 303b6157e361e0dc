package eval

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/value"
)

// callSyntax is an unresolved call, either a tag or a list under !yisp.
type callSyntax struct {
	node     *yaml.Node
	name     string // the tag, or the head of the list if that is a name
	args     []*yaml.Node
	mode     listMode // of the arguments
	pipedArg *operand // in a step of a chain, the argument that comes before args
}

func (w callSyntax) pos() diag.Pos { return syntax.Pos(w.node) }

// argCount returns the number of arguments, with the piped one.
func (w callSyntax) argCount() int {
	if w.pipedArg != nil {
		return len(w.args) + 1
	}
	return len(w.args)
}

// resolveArgs resolves a call's arguments, and returns them with their positions.
func (r *resolver) resolveArgs(w callSyntax) ([]operand, callSite) {
	site := callSite{pos: w.pos(), args: make([]diag.Pos, 0, w.argCount()), depth: r.frame.depth + 1}
	args := make([]operand, 0, w.argCount())
	if w.pipedArg != nil {
		args = append(args, *w.pipedArg)
		site.args = append(site.args, site.pos)
	}
	for _, n := range w.args {
		args = append(args, r.resolveNode(n, w.mode))
		site.args = append(site.args, syntax.Pos(n))
	}
	r.frame.size++
	return args, site
}

// getHeadName returns the name at the head of a list, unless the head is code to evaluate. YAML parses ! as a tag and *
// as an alias, so those two names are special cases.
func getHeadName(head *yaml.Node) (name string, isName bool) {
	switch {
	case head.Kind == yaml.ScalarNode && head.Tag == "":
		return head.Value, true
	case head.Kind == yaml.ScalarNode && head.Tag == "!":
		return "!", true
	case head.Kind == yaml.AliasNode && head.Value == "":
		return "*", true
	}
	return "", false
}

// resolveSExpression resolves a list under !yisp, which calls its head.
func (r *resolver) resolveSExpression(n *yaml.Node, piped *operand) operand {
	head := n.Content[0]
	name, isName := getHeadName(head)
	w := callSyntax{node: n, name: name, args: n.Content[1:], mode: codeMode, pipedArg: piped}
	if !isName {
		isReference := head.Kind == yaml.AliasNode && head.Tag == "" && syntax.ParseReference(head.Value) != nil
		call := &callExpr{callee: r.resolveNode(head, codeMode)}
		if isReference {
			r.recordCall(w)
		}
		call.args, call.site = r.resolveArgs(w)
		return operand{expr: call}
	}
	r.recordUse(Use{Pos: syntax.Pos(head) - 1, Name: name, IsBuiltin: true}, nil)
	if r.isLibraryName(name) {
		return r.resolveLibraryCall(w)
	}
	r.reportUnknownHead(head, name)
	r.resolveArgs(w) // to report their errors
	return newNullConstant(n)
}

func (r *resolver) reportUnknownHead(head *yaml.Node, name string) {
	if len(r.errs) >= maxErrors {
		return // searching for a near match is expensive
	}
	err := r.reportf(head, "%q is not a form or a builtin", name)
	if first, _, _ := strings.Cut(name, "."); r.lookup(first) != nil {
		err.Hint("to call the function, write *%s", name)
		return
	}
	err.Suggest(name, r.listLibraryNames())
	if len(err.Hints) == 0 {
		err.Hint("under !yisp every list is a call; put !quote on a list that is data")
	}
}

// isLibraryName reports whether a name is that of a form or a builtin.
func (r *resolver) isLibraryName(name string) bool {
	return r.Builtins()[name] != nil || FindForm(name) != nil
}

func (r *resolver) listLibraryNames() []string {
	names := r.Builtins().Names()
	for _, f := range Forms() {
		names = append(names, f.Name)
	}
	return names
}

// resolveLibraryCall resolves a call of a form or a builtin.
func (r *resolver) resolveLibraryCall(w callSyntax) operand {
	if f := FindForm(w.name); f != nil {
		return r.resolveForm(f, w)
	}
	b := r.Builtins()[w.name]
	args, site := r.resolveArgs(w)
	r.checkBuiltinCall(b, args, site)
	observed := r.RecordHistory || r.Trace != nil
	if b.RunInts == nil || len(args) != 2 || observed {
		return operand{expr: &builtinCall{name: w.name, args: args, site: site}}
	}
	pair := binaryCall{a: args[0], b: args[1], name: w.name, runInts: b.RunInts, site: site}
	if slot, isLocal := pair.a.expr.(localRef); isLocal && pair.b.constant.Kind() == value.Int {
		return operand{expr: &localConstCall{binaryCall: pair, slot: int(slot), constant: pair.b.constant.Int()}}
	}
	return operand{expr: &pair}
}

// checkBuiltinCall reports the statically detectable errors in a call, and records its paths.
func (r *resolver) checkBuiltinCall(b *Builtin, args []operand, site callSite) {
	mayIntendList := b.acceptsSingleList() && site.hasNoPipedArg()
	if err := b.checkArgCount(len(args), site.pos); err != nil {
		if mayIntendList {
			suggestListArg(err, r.source, site.pos)
		}
		r.report(err)
		return // the arguments may not correspond to the parameters at their indexes
	}
	if len(b.Params) == 0 {
		return
	}
	for i, arg := range args {
		p := b.paramAt(i)
		namesBuiltin := p.Accepts == value.Funcs && arg.constant.Kind() == value.String
		if namesBuiltin && r.Builtins()[arg.constant.Str()] == nil {
			err := r.report(r.Builtins().newUnknownBuiltinError(arg.constant.Str(), site.args[i]))
			if mayIntendList && args[0].constant.Exists() && args[0].constant.Kind() != value.List {
				suggestListArg(err, r.source, site.pos)
			}
		}
		r.recordLiteralPaths(b.Name, p, arg)
	}
}
