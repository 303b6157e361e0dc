package check

import (
	"iter"
	"slices"
	"strings"

	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// declareBlocks records what the siblings and the build declare, and reports each address that the build repeats.
func (c *checker) declareBlocks(blocks []language.Block) {
	c.declared = make(map[string]language.Block, len(blocks))
	// declaredKeys maps each address that the build may not declare again to the key that declares it.
	declaredKeys := make(map[string]value.Value, len(blocks))
	for _, sibling := range c.Siblings {
		isOverride := language.IsOverride(sibling.Name)
		for block := range language.Blocks(sibling.Doc) {
			for address, declaration := range listDeclarations(block) {
				c.declareAddress(address, declaration, isOverride)
				if c.IsLoadedWithSiblings && !isOverride {
					declaredKeys[address] = declaration.Key()
				}
			}
		}
	}
	for _, block := range blocks {
		c.declareBuildBlock(block, declaredKeys)
	}
	c.declareAliases()
}

// declareBuildBlock records the declarations in a block of the build, and reports duplicate addresses.
func (c *checker) declareBuildBlock(block language.Block, declaredKeys map[string]value.Value) {
	for address, declaration := range listDeclarations(block) {
		c.declareAddress(address, declaration, c.IsPartial)
		if first, isDuplicate := declaredKeys[address]; isDuplicate && !c.IsPartial {
			c.reportError(blockContext{rule: ruleDuplicateAddress}, declaration.Key(), "%s is declared twice", address).
				addRelated(c.Origins.Pos(first), "the first")
			continue
		}
		declaredKeys[address] = declaration.Key()
	}
}

func (c *checker) declareAddress(address string, b language.Block, isOverride bool) {
	if isOverride {
		c.overridden[address] = true
	}
	if _, known := c.declared[address]; !known {
		c.declared[address] = b
	}
}

// listDeclarations yields, by address, the top-level block b and its nested blocks that must be unique in a module.
func listDeclarations(b language.Block) iter.Seq2[string, language.Block] {
	return func(yield func(string, language.Block) bool) {
		// A block with no body is already an error, so references to it need not be reported too.
		if (b.IsNamed() || b.Defect == language.NullBody && len(b.Labels) > 0) && !yield(b.Address(), b) {
			return
		}
		for _, blockType := range b.Scope.BlockTypes() {
			if b.Scope != language.Check && b.Scope != language.Settings {
				return
			}
			for inner := range language.NestedBlocks(b.Body, blockType) {
				if address := getSingletonAddress(inner); address != "" && !yield(address, inner) {
					return
				}
			}
		}
	}
}

// getSingletonAddress returns the address of a nested block that must be unique in a module, and otherwise "".
func getSingletonAddress(b language.Block) string {
	switch {
	case b.Defect != language.WellFormed:
		return ""
	case b.Type == "data":
		return b.Address()
	case b.Type == "backend", b.Type == "cloud":
		return "the backend"
	case b.Type == "required_providers":
		return b.Type
	}
	return ""
}

// declareAliases records the configurations of providers that the module's caller passes in.
func (c *checker) declareAliases() {
	for _, requirement := range c.requirements.Declared {
		for _, alias := range requirement.Get(language.AliasesKey).Items() {
			c.declareAddress("provider."+alias.Str(), language.Block{Type: "provider"}, false)
		}
	}
}

// listCandidateAddresses returns the declared addresses of which address could be a typo.
func (c *checker) listCandidateAddresses(address string) []string {
	var candidates []string
	for other, block := range c.declared {
		if strings.Count(other, ".") == strings.Count(address, ".") && block.Type != "output" {
			candidates = append(candidates, other)
		}
	}
	slices.Sort(candidates)
	return candidates
}
