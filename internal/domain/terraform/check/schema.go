package check

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/value"
)

// checkEntryWithSchema checks an entry of a body against the provider's schema.
func (c *checker) checkEntryWithSchema(bc blockContext, b language.Block, e value.Entry, schema *provider.Block) {
	bc.rule = ruleProviderSchema
	name := e.Name()
	switch {
	case schema.Attributes[name] != nil:
		c.checkAttribute(bc, e, schema.Attributes[name])
	case schema.Blocks[name] != nil:
		c.checkNestedBlocks(bc, b.Body, e, schema.Blocks[name])
	default:
		unknown := c.reportError(bc, e.Key, "%s has no attribute or block %s", getTypeName(b), name).
			suggest(name, func() []string { return append(listSettableNames(schema), b.Scope.Names()...) })
		if bc.resourceSchema == nil && b.Scope == language.Nested {
			unknown.hint("if your version of the provider has it, " + pullHint)
		}
	}
}

// getTypeName returns the provider's name for the type of b.
func getTypeName(b language.Block) string {
	if b.Scope == language.Nested || len(b.Labels) == 0 {
		return b.Type
	}
	return b.Labels[0]
}

// listSettableNames returns the names that a configuration may use in a block.
func listSettableNames(schema *provider.Block) []string {
	return slices.DeleteFunc(schema.Names(), func(name string) bool {
		return schema.Attributes[name] != nil && !schema.Attributes[name].IsSettable()
	})
}

func (c *checker) checkAttribute(bc blockContext, e value.Entry, a *provider.Attribute) {
	bc.name = e.Name()
	bc.isSecret = bc.isSecret || a.IsSecret()
	switch {
	case e.Value.Kind() == value.Null:
	case !a.IsSettable():
		if parsed := c.checkTemplate(bc, e.Value); parsed == nil || parsed.isString {
			c.reportError(bc, e.Key, "the provider computes %s, so it cannot be set", bc.name)
		} else {
			c.reportWarning(bc, e.Key, "the provider computes %s, so this is valid only if it evaluates to null",
				bc.name)
		}
	case a.Nested != nil:
		c.checkNestedAttribute(bc, e.Value, a.Nested)
	case a.AcceptsBlocks() && e.Value.Is(value.Collections):
		for _, object := range language.AsItemList(e.Value) {
			c.checkAttributeBlock(bc, object, a.Type)
		}
	default:
		c.checkTypedValue(bc, e.Value, a.Type)
	}
}

// checkAttributeBlock checks one item of an attribute that accepts blocks. NormalizeAttributeBlocks will add its
// missing keys.
func (c *checker) checkAttributeBlock(bc blockContext, object value.Value, t cty.Type) {
	if object.Kind() != value.Map || hasComputedKey(object) {
		c.checkTypedValue(bc, object, t.ElementType())
		return
	}
	schema := provider.NewElementBlock(t)
	isComplete := !slices.ContainsFunc(schema.Names(), func(name string) bool { return !object.Get(name).Exists() })
	if isComplete && !object.Get("dynamic").Exists() {
		// Terraform accepts this as an object, even with an extra key.
		c.checkObjectFields(bc, object, schema)
		return
	}
	c.checkBody(bc, language.Block{Type: bc.name, Scope: language.Nested, Body: object}, schema)
}

// checkNestedAttribute checks the value of an attribute whose objects have attributes of their own.
func (c *checker) checkNestedAttribute(bc blockContext, v value.Value, nested *provider.Nested) {
	checkItem := func(bc blockContext, v value.Value) {
		if !c.checkCollectionKind(bc, v, value.Map) {
			return
		}
		c.checkObjectFields(bc, v, nested.Block)
		if !hasComputedKey(v) {
			c.checkRequiredFields(bc, language.Block{Type: bc.name, Scope: language.Nested, Body: v}, nested.Block)
		}
	}
	switch nested.Mode {
	case provider.List, provider.Set:
		c.checkList(bc, v, checkItem)
	case provider.Map:
		c.checkMap(bc, v, checkItem)
	default:
		checkItem(bc, v)
	}
}

// checkObjectFields checks the entries of object, which unlike a body may have computed keys and extra keys.
func (c *checker) checkObjectFields(bc blockContext, object value.Value, schema *provider.Block) {
	for _, e := range object.Entries() {
		if a := schema.Attributes[e.Name()]; a != nil {
			c.checkAttribute(bc, e, a)
		} else {
			c.checkUnknownField(bc, e, schema.Names)
		}
	}
}

func (c *checker) checkNestedBlocks(bc blockContext, body value.Value, e value.Entry, nested *provider.Nested) {
	blockType := language.BlockType{Name: e.Name(), LabelCount: getLabelCount(nested), Scope: language.Nested}
	maxCount := nested.MaxItems
	if nested.Mode == provider.Single || nested.Mode == provider.Group {
		maxCount = 1
	}
	count := 0
	for b := range language.NestedBlocks(body, blockType) {
		if !c.checkBlockStructure(bc, b) {
			continue
		}
		count++
		if count == maxCount+1 && maxCount > 0 {
			c.reportError(bc, b.Body, "there can be at most %s", diag.FormatCount(maxCount, e.Name()+" block"))
		}
		c.checkBody(bc, b, nested.Block)
	}
}

// checkRequiredFields reports the attributes and the blocks that a body must have and lacks.
func (c *checker) checkRequiredFields(bc blockContext, b language.Block, schema *provider.Block) {
	if bc.isPartial {
		return
	}
	bc.rule = ruleProviderSchema
	getField := func(name string) value.Value {
		if v := b.Body.Get(escapingBlockType).Get(name); v.Exists() {
			return v
		}
		return b.Body.Get(name)
	}
	var missing []string
	for name, a := range schema.Attributes {
		if a.Required && getField(name).Is(value.Absent) && !hasDynamicBlock(b.Body, name) {
			missing = append(missing, name)
		}
	}
	for name, nested := range schema.Blocks {
		if countBlocks(getField(name)) < nested.MinItems && !hasDynamicBlock(b.Body, name) {
			missing = append(missing, name)
		}
	}
	slices.Sort(missing)
	for _, name := range missing {
		subject := b.Key()
		if e := b.Body.Entry(name); e.Value.Exists() {
			subject = e.Key
		}
		if nested := schema.Blocks[name]; nested != nil {
			c.reportError(bc, subject, "%s needs at least %s", getTypeName(b),
				diag.FormatCount(nested.MinItems, name+" block"))
		} else {
			c.reportError(bc, subject, "%s needs a value for %s", getTypeName(b), name)
		}
	}
}

func countBlocks(v value.Value) int {
	if v.Is(value.Absent) {
		return 0
	}
	return len(language.AsItemList(v))
}

// newProvisionerSchema returns the schema of a provisioner that is part of Terraform, and otherwise nil.
func newProvisionerSchema(name string) *provider.Block {
	required := &provider.Attribute{Type: cty.String, Required: true}
	optionalString := &provider.Attribute{Type: cty.String, Optional: true}
	optionalStrings := &provider.Attribute{Type: cty.List(cty.String), Optional: true}
	var attributes map[string]*provider.Attribute
	switch name {
	case "local-exec":
		attributes = map[string]*provider.Attribute{
			"command": required, "working_dir": optionalString, "interpreter": optionalStrings,
			"environment": {Type: cty.Map(cty.String), Optional: true},
			"quiet":       {Type: cty.Bool, Optional: true},
		}
	case "remote-exec":
		attributes = map[string]*provider.Attribute{
			"inline": optionalStrings, "script": optionalString, "scripts": optionalStrings,
		}
	case "file":
		attributes = map[string]*provider.Attribute{
			"source": optionalString, "content": optionalString, "destination": required,
		}
	default:
		return nil
	}
	return &provider.Block{Attributes: attributes}
}
