package check

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	hclformat "yisp/internal/format/hcl"
	"yisp/value"
)

// reference is a use of a name that an expression does not bind itself.
type reference struct {
	// traversal is the static prefix of the reference.
	traversal hcl.Traversal
	// elementTraversal is the steps after a computed key or a splat, such as id in a.b[*].id.
	elementTraversal hcl.Traversal
	// allowsOmittedKey is set where an attribute may follow a resource with count or for_each, without an instance key.
	allowsOmittedKey bool
}

func findReferences(expr hclsyntax.Expression) []reference {
	finder := elementAccessFinder{found: map[int]hcl.Traversal{}, typeKeywords: map[int]bool{}}
	_ = hclsyntax.Walk(expr, &finder) // The finder has no diagnostics.
	var references []reference
	for _, traversal := range expr.Variables() {
		if !finder.typeKeywords[getStartOffset(traversal)] {
			references = append(references, reference{
				traversal: traversal, elementTraversal: finder.found[getStartOffset(traversal)],
			})
		}
	}
	return references
}

func getStartOffset(traversal hcl.Traversal) int { return traversal[0].SourceRange().Start.Byte }

// elementAccessFinder finds the steps that follow a computed key or a splat, by the offset of the preceding reference.
// Terraform checks those only on evaluation, so it skips expressions whose errors may be discarded.
type elementAccessFinder struct {
	found map[int]hcl.Traversal
	// guardDepth counts the conditionals and the calls of try and can that enclose the node.
	guardDepth int
	// typeKeywords contains the offsets of keywords, such as string, in the type argument of each convert call.
	typeKeywords map[int]bool
}

func (f *elementAccessFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if canSuppressErrors(node) {
		f.guardDepth++
	}
	var collection, item hclsyntax.Node
	switch node := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		f.recordTypeKeywords(node)
	case *hclsyntax.SplatExpr:
		collection, item = node.Source, node.Each
	case *hclsyntax.RelativeTraversalExpr:
		if index, isIndex := node.Source.(*hclsyntax.IndexExpr); isIndex {
			collection, item = index.Collection, node
		}
	}
	start, isReference := collection.(*hclsyntax.ScopeTraversalExpr)
	steps, hasSteps := item.(*hclsyntax.RelativeTraversalExpr)
	if isReference && hasSteps && f.guardDepth == 0 && isDirectElementAccess(node, steps) {
		f.found[getStartOffset(start.Traversal)] = steps.Traversal
	}
	return nil
}

func (f *elementAccessFinder) recordTypeKeywords(call *hclsyntax.FunctionCallExpr) {
	if hclformat.GetFunctionName(call) != "convert" || len(call.Args) != 2 {
		return
	}
	for _, traversal := range call.Args[1].Variables() {
		f.typeKeywords[getStartOffset(traversal)] = slices.Contains(primitiveTypeNames(), traversal.RootName())
	}
}

func primitiveTypeNames() []string { return []string{"string", "number", "bool", "any"} }

// isDirectElementAccess reports whether traversal applies directly to each element, if node is a splat.
func isDirectElementAccess(node hclsyntax.Node, steps *hclsyntax.RelativeTraversalExpr) bool {
	splat, isSplat := node.(*hclsyntax.SplatExpr)
	return !isSplat || steps.Source == hclsyntax.Expression(splat.Item)
}

func (f *elementAccessFinder) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if canSuppressErrors(node) {
		f.guardDepth--
	}
	return nil
}

func canSuppressErrors(node hclsyntax.Node) bool {
	if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
		return slices.Contains([]string{"try", "can"}, hclformat.GetFunctionName(call))
	}
	_, isCondition := node.(*hclsyntax.ConditionalExpr)
	return isCondition
}

// getStepName returns the name in a step, or "" if the step is a key.
func getStepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

func isAttribute(step hcl.Traverser) bool { return getStepName(step) != "" }

// splitAddress returns the address at the start of traversal, or "" if it has too few names, and the remaining steps.
func splitAddress(traversal hcl.Traversal) (address string, rest hcl.Traversal) {
	length := 2
	if slices.Contains([]string{"data", "ephemeral", "resource", "action"}, traversal.RootName()) {
		length = 3
	}
	var names []string
	for _, step := range traversal[:min(length, len(traversal))] {
		names = append(names, getStepName(step))
	}
	if len(names) < length || slices.Contains(names, "") {
		return "", nil
	}
	return strings.TrimPrefix(strings.Join(names, "."), "resource."), traversal[length:]
}

// listBuiltInAttributes returns the attributes of the built-in object root, or nil for any other name.
func listBuiltInAttributes(root string) []string {
	switch root {
	case "each":
		return []string{"key", "value"}
	case "count":
		return []string{"index"}
	case "path":
		return []string{"module", "root", "cwd"}
	case "terraform", "tofu":
		return []string{"workspace", "applying", "env"}
	}
	return nil
}

func isReferable(b language.Block) bool {
	return !slices.Contains([]string{"output", "provider", "check"}, b.Type)
}

// checkReference checks one reference in the string v.
func (c *checker) checkReference(bc blockContext, v value.Value, ref reference) {
	root := ref.traversal.RootName()
	address, rest := splitAddress(ref.traversal)
	fail := func(message string) diagnosticBuilder {
		return c.addDiagnostic(&c.Errors, bc, c.locateInString(v, getStartOffset(ref.traversal)), message)
	}
	switch {
	case slices.Contains(bc.iterators, root):
	case root == "self" && !bc.hasSelf:
		fail("self can be used only in a provisioner, a connection or a postcondition")
	case root == "self":
		c.checkAttributePath(bc, v, "the resource", bc.resourceSchema, ref.traversal[1:])
	case root == "caller" && bc.hasCaller:
	case root == "caller" && c.declared[address].Type == "":
		fail("caller can be used only in an action block")
	case address == "":
		fail(root + " is not a reference, as it names no variable, local value or resource").hint(escapeHint)
	case root == "each" && !bc.hasEach:
		fail(address + " can be used only inside a block that has for_each")
	case root == "count" && !bc.hasCount:
		fail(address + " can be used only inside a block that has count")
	case listBuiltInAttributes(root) == nil:
		c.checkDeclaredReference(bc, v, ref, address, rest)
	case !slices.Contains(listBuiltInAttributes(root), getStepName(ref.traversal[1])):
		fail("there is no "+address).hint("%s has %s", root, diag.FormatNames(listBuiltInAttributes(root)))
	}
}

func (c *checker) checkDeclaredReference(
	bc blockContext, v value.Value, ref reference, address string, rest hcl.Traversal,
) {
	target, known := c.declared[address]
	if !known || !isReferable(target) {
		c.reportUndeclared(bc, c.locateInString(v, getStartOffset(ref.traversal)), address)
		return
	}
	if target.Scope != language.Resource && target.Scope != language.Data {
		return
	}
	hasInstances := target.Body.Get("count").Exists() || target.Body.Get("for_each").Exists()
	hasKey := len(rest) > 0 && !isAttribute(rest[0])
	switch {
	case c.overridden[address]: // The override may add count or for_each.
		return
	case hasKey && !hasInstances:
		c.reportError(bc, v, "%s has no count or for_each, so it takes no key", address)
		return
	case hasKey:
		rest = rest[1:]
	case len(rest) > 0 && hasInstances && !ref.allowsOmittedKey:
		c.reportError(bc, v, "%s has count or for_each, so a key must select one instance", address).
			hint("write %s[KEY].%s", address, getStepName(rest[0]))
		return
	case len(rest) == 0 && hasInstances:
		rest = ref.elementTraversal
	}
	c.checkAttributePath(bc, v, address, c.findSchema(target), rest)
}

// reportUndeclared reports an undeclared address. It is an error only if the whole module is known.
func (c *checker) reportUndeclared(bc blockContext, pos diag.Pos, address string) {
	bc.rule = ruleUndeclaredReference
	candidates := func() []string { return c.listCandidateAddresses(address) }
	if c.IsWholeModule {
		c.addDiagnostic(&c.Errors, bc, pos, address+" is not declared").withSpan(c.Origins.Files, address).
			suggest(address, candidates)
		return
	}
	c.addDiagnostic(&c.Warnings, bc, pos, address+" is not declared in this build").withSpan(c.Origins.Files, address).
		suggest(address, candidates).hint("with --out, the Terraform files in the output directory are read too")
}

// checkAttributePath checks traversal against schema, which may be nil, as far as it names nested blocks.
func (c *checker) checkAttributePath(
	bc blockContext, v value.Value, owner string, schema *provider.Block, traversal hcl.Traversal,
) {
	if schema == nil || len(traversal) == 0 || !isAttribute(traversal[0]) {
		return
	}
	name := getStepName(traversal[0])
	if !schema.Has(name) {
		c.addDiagnostic(&c.Errors, bc, c.locateInString(v, getStartOffset(traversal)), owner+" has no attribute "+name).
			suggest(name, schema.Names)
		return
	}
	nested, rest := schema.Blocks[name], traversal[1:]
	switch {
	case nested == nil || len(rest) == 0:
	case nested.Mode == provider.Single || nested.Mode == provider.Group:
		c.checkAttributePath(bc, v, name, nested.Block, rest)
	case nested.Mode == provider.List && isAttribute(rest[0]):
		c.reportError(bc, v, "%s is a list of blocks, so an index must select one", name).
			hint("write %s[0].%s", name, getStepName(rest[0]))
	case nested.Mode != provider.Set:
		c.checkAttributePath(bc, v, name, nested.Block, rest[1:])
	}
}
