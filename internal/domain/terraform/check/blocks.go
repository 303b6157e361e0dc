package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/value"
)

// checkTopLevelBlock checks a block of the root, or a data source inside a check block.
func (c *checker) checkTopLevelBlock(b language.Block) {
	if !c.checkBlockStructure(blockContext{}, b) {
		return
	}
	address := b.Address()
	bc := blockContext{blockAddress: address, name: b.Key().Str(), isPartial: c.IsPartial || c.overridden[address]}
	c.checkLabels(b)
	if b.Scope == language.Locals {
		c.checkUntypedValue(bc, b.Body)
		return
	}
	bc.hasCount = bc.isPartial || b.Scope.IsMetaName("count") && b.Body.Get("count").Exists()
	bc.hasEach = bc.isPartial || b.Scope.IsMetaName("for_each") && b.Body.Get("for_each").Exists()
	if b.Scope.IsMetaName("count") && b.Body.Get("count").Exists() && b.Body.Get("for_each").Exists() {
		c.reportError(bc, b.Body.Entry("for_each").Key, "a block takes count or for_each, not both").
			addRelated(c.Origins.KeyPos(b.Body.Entry("count")), "the count")
	}
	bc.hasCaller = b.Scope == language.Action
	bc.resourceSchema = c.findSchema(b)
	schema := bc.resourceSchema
	if schema == nil {
		c.reportMissingSchema(b)
		schema = c.getPartialSchema(b)
	}
	c.checkBody(bc, b, schema)
}

// checkBlockStructure reports whether b is well formed, and records an error for its defect if not.
func (c *checker) checkBlockStructure(bc blockContext, b language.Block) bool {
	name := b.Key().Str()
	switch {
	case b.Defect == language.WellFormed:
		return true
	case b.Defect == language.UnknownType:
		c.reportError(bc, b.Key(), "Terraform has no top-level key %q", name).suggest(name, language.Root.Names)
	case name == language.CommentKey:
		c.reportError(bc, b.Key(), "a comment cannot appear among block labels").hint("move it into a block's body")
	case len(b.Keys) == 0:
		c.reportError(bc, b.Body, "a Terraform configuration must be a map, not %s", b.Body.Kind().Describe())
	case b.Defect == language.EmptyLabelMap:
		c.reportError(bc, b.Key(), "%s contains no block", name)
	case b.Defect == language.NullBody && c.IsPartial:
	case b.Defect == language.NullBody:
		c.reportError(bc, b.Key(), "%s has no body, so Terraform would ignore it", b.Address()).
			hint("write {} for a block with no arguments")
	case b.Defect == language.InvalidLabelMap:
		c.reportError(bc, b.Body, "%s must be a map from names to blocks, not %s", name, b.Body.Kind().Describe())
	default:
		diagnostic := c.reportError(bc, b.Body, "%s is a block, so it must be a map, not %s", b.Address(),
			b.Body.Kind().Describe())
		if bc.blockAddress != "" && language.IsTemplate(b.Body.Str()) {
			diagnostic.hint("to generate blocks from an expression, use a dynamic block")
		}
	}
	return false
}

func (c *checker) checkLabels(b language.Block) {
	for _, key := range b.Keys[1:] {
		if !isIdentifier(key.Str()) {
			c.reportError(blockContext{}, key, "%q is not a valid name", key.Str()).hint(identifierHint)
		}
	}
	if b.Scope != language.Variable {
		return
	}
	// A caller sets a variable in the body of a module block, where these names are reserved.
	if name := b.Labels[0]; language.Module.IsMetaName(name) || name == "locals" {
		c.reportError(blockContext{}, b.Key(), "the variable name %s is reserved by Terraform", name)
	}
}

const identifierHint = "a name must start with a letter or _, and contain only letters, digits, _ and -"

func isIdentifier(text string) bool {
	// Fast path: the library starts a scanner for each name.
	isLowercaseASCII := text != "" && 'a' <= text[0] && text[0] <= 'z' &&
		strings.Trim(text, lowercaseIdentifierChars) == ""
	return isLowercaseASCII || hclsyntax.ValidIdentifier(text)
}

const lowercaseIdentifierChars = "abcdefghijklmnopqrstuvwxyz0123456789_-"

// reportMissingSchema reports a type that its provider lacks. A provider with unknown schemas may have any type.
func (c *checker) reportMissingSchema(b language.Block) {
	p, _ := c.requirements.Provider(b) // findSchema has recorded the same error.
	kind, name := provider.Kind(b.Type), provider.LocalName(b)
	switch {
	case name == "" || p != nil && kind == provider.Config:
	case p != nil:
		c.reportError(blockContext{rule: ruleProviderSchema}, b.Keys[1], "the provider %s has no %s type %s", p, kind,
			b.Labels[0]).
			suggest(b.Labels[0], func() []string { return p.Types(kind) })
	case c.RequireSchemas:
		c.reportError(blockContext{rule: ruleMissingSchema}, b.Keys[1], "there is no schema for the provider %s", name).
			hint(pullHint)
	}
}

// checkBody checks the body of b. schema, which may be nil, describes the names that Terraform does not define.
func (c *checker) checkBody(bc blockContext, b language.Block, schema *provider.Block) {
	for _, e := range b.Body.Entries() {
		name := e.Name()
		blockType, isBlock := b.Scope.Block(name)
		_, isArgument := b.Scope.Argument(name)
		switch {
		case name == language.CommentKey:
		case isArgument:
			c.checkMetaArgument(bc.withName(name), b, e.Value)
		case schema != nil && b.Scope == language.Nested && schema.Has(name):
			c.checkEntryWithSchema(bc, b, e, schema)
		case isBlock:
			c.checkMetaBlocks(bc, b, blockType, schema)
		case !b.Scope.AllowsCustomNames():
			c.reportError(bc, e.Key, "%s takes no %s", b.Type, name).suggest(name, b.Scope.Names)
		case schema != nil && (!schema.IsPartial || schema.Has(name)):
			c.checkEntryWithSchema(bc, b, e, schema)
		default:
			c.checkEntryWithoutSchema(bc, b, e)
		}
	}
	// Terraform also reads a provider's settings from the environment, or prompts for them.
	if bc.isPartial || b.Scope == language.Provider || b.Type == escapingBlockType {
		return
	}
	for _, name := range listRequiredNames(b.Scope) {
		if !b.Body.Get(name).Exists() {
			c.reportError(bc, b.Key(), "%s needs %s", b.Type, name)
		}
	}
	// A dynamic block only passes schema on to its content.
	if schema != nil && b.Scope != language.Dynamic {
		c.checkRequiredFields(bc, b, schema)
	}
}

// escapingBlockType is the block for arguments whose names would otherwise be meta-arguments.
const escapingBlockType = "_"

func listRequiredNames(scope language.Scope) []string {
	switch scope {
	case language.Module:
		return []string{"source"}
	case language.Output:
		return []string{"value"}
	case language.Moved:
		return []string{"from", "to"}
	case language.Import:
		return []string{"to"}
	case language.Removed:
		return []string{"from"}
	case language.Check:
		return []string{"assert"}
	case language.Condition:
		return []string{"condition", "error_message"}
	case language.Dynamic:
		return []string{"for_each", "content"}
	}
	return nil
}

// checkMetaBlocks checks the blocks of a type that Terraform defines inside another block.
func (c *checker) checkMetaBlocks(
	bc blockContext, outer language.Block, blockType language.BlockType, schema *provider.Block,
) {
	isSingleton := slices.Contains([]string{"lifecycle", "connection", "content", escapingBlockType}, blockType.Name)
	count := 0
	for b := range language.NestedBlocks(outer.Body, blockType) {
		count++
		if isSingleton && count == 2 {
			c.reportError(bc, b.Body, "there can be only one %s block", b.Type)
		}
		if c.checkBlockStructure(bc, b) {
			c.checkMetaBlock(bc, outer, b, schema)
		}
	}
}

func (c *checker) checkMetaBlock(bc blockContext, outer, b language.Block, schema *provider.Block) {
	if outer.Scope == language.Removed {
		bc.hasCount, bc.hasEach = true, true // The block that declared them has been removed.
	}
	switch b.Scope {
	case language.Data:
		c.checkTopLevelBlock(b)
	case language.Dynamic:
		c.checkDynamicBlock(bc, b, schema)
	case language.Nested:
		c.checkBody(bc, b, schema)
	case language.Provisioner:
		bc.hasSelf = true
		c.checkBody(bc, b, newProvisionerSchema(b.Labels[0]))
	default:
		bc.hasSelf = bc.hasSelf || b.Scope == language.Connection || outer.Scope == language.Lifecycle
		c.checkBody(bc, b, nil)
	}
}

// checkDynamicBlock checks a dynamic block in a body that has the given schema.
func (c *checker) checkDynamicBlock(bc blockContext, b language.Block, schema *provider.Block) {
	label := b.Labels[0]
	var content *provider.Block
	if schema != nil {
		content = findDynamicContentSchema(schema, label)
	}
	if schema != nil && !schema.IsPartial && content == nil {
		c.reportError(bc, b.Key(),
			"there is no block type %s for a dynamic block to generate", label).suggest(label, schema.Names)
	}
	c.checkBody(bc.withIterator(cmp.Or(b.Body.Get("iterator").Str(), label)), b, content)
}

// checkEntryWithoutSchema checks an entry that no schema describes, in a body that allows any name.
func (c *checker) checkEntryWithoutSchema(bc blockContext, b language.Block, e value.Entry) {
	name := e.Name()
	switch b.Scope {
	case language.RequiredProviders:
		c.checkProviderRequirement(bc, e)
		return
	case language.Backend, language.ProviderMeta, language.Compatibility:
		return // Terraform reads these strings as text, and OpenTofu reads some as templates.
	case language.Resource, language.Data, language.Module:
		if nearMatch := c.findNearMetaArgument(name); nearMatch != "" && b.Scope.IsMetaName(nearMatch) {
			c.reportWarning(bc, e.Key, "%s is not a meta-argument", name).hint("did you mean %s?", nearMatch)
		}
	}
	if b.Scope == language.Module {
		c.checkUntypedValue(bc.withName(name), e.Value)
		return
	}
	c.checkValueOrBlocks(bc.withName(name), e.Value)
}

// findNearMetaArgument returns the meta-argument of which name may be a typo, or "".
func (c *checker) findNearMetaArgument(name string) string {
	nearMatch, known := c.nearMetaArguments[name]
	if known {
		return nearMatch
	}
	// The shorter meta-arguments are too close to ordinary words.
	nearMatch = diag.FindNearMatch(name, []string{"depends_on", "for_each", "lifecycle"})
	if len(name) > len(nearMatch)+1 {
		nearMatch = ""
	}
	c.nearMetaArguments[name] = nearMatch
	return nearMatch
}

// checkProviderRequirement checks an entry of required_providers.
func (c *checker) checkProviderRequirement(bc blockContext, e value.Entry) {
	if !e.Value.Is(value.NonNullScalars | value.Maps) {
		c.reportError(bc, e.Key, "the requirement for %s must be a map with a source and a version", e.Name())
	}
	known := []string{"source", "version", language.AliasesKey}
	for _, field := range e.Value.Entries() {
		switch name := field.Name(); {
		case !slices.Contains(known, name):
			c.reportError(bc, field.Key, "a provider's requirement takes no %s", name).
				suggest(name, func() []string { return known })
		case name != language.AliasesKey && field.Value.Kind() != value.String:
			c.reportError(bc, field.Value, "a provider's %s must be a string, so put it in quotes", name)
		case name != language.AliasesKey && language.IsTemplate(field.Value.Str()):
			c.checkTemplate(bc.withName(name), field.Value)
		}
	}
}
