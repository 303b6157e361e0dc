package relocation

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/domain/terraform/language"
	hclformat "yisp/internal/format/hcl"
)

// addCall adds the sources and origins of the part s of a function's result.
func (x *sourceExpansion) addCall(n node, c *callExpr, s selector) {
	args := c.Args
	add := func(s selector, args ...hclsyntax.Expression) {
		for _, arg := range args {
			if c.ExpandFinal && arg == c.Args[len(c.Args)-1] {
				x.addSource(n.withSyntax(arg), s.prepend(anyElement))
			} else {
				x.addSource(n.withSyntax(arg), s)
			}
		}
	}
	if len(args) == 0 {
		x.addOrigin(unknownInput)
		return
	}
	step, rest := s.cut()
	switch name := hclformat.GetFunctionName(c); name {
	case "length", "endswith":
	case "abspath":
		if x.mode != traceContent {
			x.addOrigin(madeAbsolute)
			add("", args[0])
		} else if x.absolutePathFinder.find(x.tracePath(n, "")) {
			x.addOrigin(outputDir)
			add("", args[0])
		}
	case "basename":
		x.addOrigin(unknownInput)
		if x.mode == traceContent && x.baseNameFinder.find(x.tracePath(n.withSyntax(args[0]), "")) {
			add("", args[0])
		}
	case "coalesce", "try", "merge", "concat", "coalescelist":
		add(s, args...)
	case "tostring", "tolist", "tomap", "convert", "sensitive", "nonsensitive", "ephemeralasnull", "compact",
		"distinct", "sort", "reverse", "slice", "values", "trimsuffix", "trimspace", "chomp", "pathexpand":
		add(s, args[0])
	case "toset", "setunion", "setintersection", "setsubtract":
		if step == anyKey {
			s = rest.prepend(anyElement) // A set's elements are also its keys.
		}
		add(s, args...)
	case "dirname":
		x.addOrigin(normalized)
		// dirname(".") is ".", but dirname of a rebased path is its parent.
		if x.evaluatesToModuleDir(n.withSyntax(args[0])) {
			x.addOrigin(unknownInput)
			x.addOrigin(madeAbsolute)
		}
		add(s, args[0])
	case "keys":
		add(rest.prepend(anyKey), args[0])
	case "one", "element":
		add(s.prepend(anyElement), args[0])
	case "flatten":
		add(s, args[0])
		const maxListDepth = 3
		for depth := 0; depth < maxListDepth && step != ""; depth++ {
			s = s.prepend(anyElement)
			add(s, args[0])
		}
	case "lookup":
		if len(args) > 1 {
			x.addLookup(n, args[0], args[1], s)
			add(s, args[2:]...)
		}
	case "templatefile":
		x.addOrigin(unknownInput)
		if m := x.templateFiles[c]; m != nil && x.mode == traceContent {
			x.addSource(x.withValue(node{module: m, block: &m.blocks[0]}, m.blocks[0].Body), "")
		} else {
			x.addUnknownFunction(n, args[1:])
		}
	case "zipmap":
		if step == anyKey {
			add(rest.prepend(anyElement), args[0])
		} else {
			add(rest.prepend(anyElement), args[1:]...)
		}
	default:
		x.addStringCall(n, name, args, s)
	}
}

// addStringCall is addCall for a function that computes new strings.
func (x *sourceExpansion) addStringCall(n node, name string, args []hclsyntax.Expression, s selector) {
	first := n.withSyntax(args[0])
	switch {
	case language.ReadsFile(name):
		x.addOrigin(unknownInput)
	case x.mode == traceContent:
		x.addOperands(n, args...)
	case name == "join" && len(args) == 2:
		list := n.withSyntax(args[1])
		if c := x.getCollection(list); c != nil && len(c.values) > 0 {
			x.addSource(c.values[0], s)
		} else {
			x.addSource(list, s.prepend(anyElement))
		}
	case name == "format" && !strings.HasPrefix(first.getLiteralPrefix(), "%"):
		x.addSource(first, s)
	case name == "format" && len(args) > 1 && !strings.HasPrefix(first.getLiteralPrefix(), "%["):
		x.addSource(n.withSyntax(args[1]), s)
	case name == "format", name == "formatlist" && strings.HasPrefix(first.getLiteralPrefix(), "%"),
		name == "split", name == "regex", name == "regexall":
		x.addUnknownFunction(n, args[1:])
	case name == "replace", name == "trim", name == "trimprefix", name == "substr", name == "formatlist":
		x.addUnknownFunction(n, args[:1])
	default:
		x.addUnknownFunction(n, args)
	}
}

// addUnknownFunction adds the arguments of a function whose result may start with any of them or their elements.
func (x *sourceExpansion) addUnknownFunction(n node, args []hclsyntax.Expression) {
	x.addOrigin(transformed)
	for _, arg := range args {
		x.addSource(n.withSyntax(arg), "")
		x.addSource(n.withSyntax(arg), selector("").prepend(anyElement))
	}
}
