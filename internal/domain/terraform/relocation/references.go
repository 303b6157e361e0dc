package relocation

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/domain/terraform/language"
)

// addReference adds the sources and origins of the part s of what a reference names.
func (x *sourceExpansion) addReference(n node, reference *hclsyntax.ScopeTraversalExpr, s selector) {
	root := reference.Traversal.RootName()
	s = s.prependTraversal(reference.Traversal[1:])
	if loop := x.bindingLoops[reference]; loop != nil {
		step := anyElement
		if root == loop.KeyVar {
			step = anyKey
		}
		x.addSource(n.withSyntax(loop.CollExpr), s.prepend(step))
		return
	}
	for i := n.iterators; i != nil; i = i.outer {
		if i.name == root {
			x.addIterator(i.forEach, s)
			return
		}
	}
	m := n.module
	name, rest := s.cut()
	switch {
	case m.isTemplate:
		for _, variables := range m.callers {
			x.addSource(variables, s.prepend(root))
		}
	case root == "path":
		x.addPathReference(n, name)
	case root == "each":
		x.addIterator(x.getArgument(m, n.block, "for_each"), s)
	case root == "self":
		x.addAttribute(m, n.block, s)
	case root == "data" || root == "ephemeral" || root == "resource":
		label, rest := rest.cut()
		x.addBlock(m, strings.TrimPrefix(root+"."+name+"."+label, "resource."), rest)
	default:
		x.addBlock(m, root+"."+name, rest)
	}
}

// addIterator adds the part s of an object that has the key and the value of each element of forEach.
func (x *sourceExpansion) addIterator(forEach node, s selector) {
	switch name, rest := s.cut(); name {
	case "key":
		x.addSource(forEach, rest.prepend(anyKey))
	case "value":
		x.addSource(forEach, rest.prepend(anyElement))
	default:
		x.addSource(forEach, "")
	}
}

func (x *sourceExpansion) addPathReference(n node, name string) {
	isFromModule, isContent := x.findRelocation(n) != nil, x.mode == traceContent
	if name == "cwd" {
		x.addOrigin(madeAbsolute)
	}
	switch {
	case !isFromModule:
		if name != "cwd" {
			x.addOrigin(outputRelative)
		}
	case name == "cwd" && isContent:
		x.addOrigin(outputDir)
	case name != "module":
		x.addOrigin(workingDir)
	case n.module == x.root, isContent && n.module.isPathChanged():
		x.addOrigin(rebasedPath)
	default:
		x.addOrigin(outputRelative)
	}
}

// evaluatesToModuleDir reports whether n is a reference whose value is "." in the module's own directory.
func (t *moduleTree) evaluatesToModuleDir(n node) bool {
	n = t.resolveReferences(n)
	name := t.getPathAttribute(n)
	return name == "root" || name == "module" && n.module == t.root
}

// isPathChanged reports whether the relocation changes the value of path.module in the child module m.
func (m *module) isPathChanged() bool {
	original, err := filepath.Rel(m.relocation.ModuleDir, m.dir)
	return err != nil || m.relocation.resolvesDifferentlyAfterMove(original)
}

func (x *sourceExpansion) addBlock(m *module, address string, s selector) {
	b := m.byAddress[address]
	if b == nil {
		x.addOrigin(unknownInput)
		return
	}
	switch b.Scope {
	case language.Locals:
		x.addSource(x.withValue(node{module: m, block: b}, b.Body), s)
		return
	case language.Variable:
		x.addVariable(m, b, s)
		return
	}
	if b.Body.Get("count").Exists() || b.Body.Get("for_each").Exists() {
		step, rest := s.cut()
		if step == anyKey {
			x.addSource(x.getArgument(m, b, "for_each"), s)
			return
		}
		s = rest
	}
	x.addAttribute(m, b, s)
}

// addAttribute adds the part s of one instance of a resource, a data source or a module.
func (x *sourceExpansion) addAttribute(m *module, b *language.Block, s selector) {
	name, rest := s.cut()
	if child := m.children[b]; child != nil {
		x.addOutputs(child, name, rest)
		return
	}
	blockType := ""
	if len(b.Labels) == 2 {
		blockType = b.Labels[0]
	}
	if blockType == "terraform_data" && name == "output" {
		name = "input"
	}
	switch {
	case x.mode == traceContent && b.Scope == language.Resource: // The resource's own argument is reported.
	case x.mode == traceContent && (name == "" || name == anyElement):
		x.addSource(node{module: m, block: b, value: b.Body}, s)
	case x.mode == traceContent, isUninterpretedArgument(name):
		x.addSource(x.getArgument(m, b, name), rest)
	case isPathArgumentName(string(s)) && blockType != "terraform_remote_state":
		x.addOrigin(outputRelative)
	default:
		x.addOrigin(unknownInput)
		x.addSource(x.getArgument(m, b, name), rest)
	}
}

// addOutputs adds the part s of the output of m that a step selects, or of all outputs.
func (x *sourceExpansion) addOutputs(m *module, step string, s selector) {
	if output := m.byAddress["output."+step]; output != nil {
		x.addSource(x.getArgument(m, output, "value"), s)
		return
	}
	for i := range m.blocks {
		if b := &m.blocks[i]; b.Scope == language.Output && (step == "" || step == anyElement) {
			x.addSource(x.getArgument(m, b, "value"), s)
		}
	}
}

// isUninterpretedArgument reports whether a resource stores the argument with that name and does not interpret it.
func isUninterpretedArgument(name string) bool {
	return slices.Contains([]string{"input", "triggers", "triggers_replace", "keepers"}, name)
}
