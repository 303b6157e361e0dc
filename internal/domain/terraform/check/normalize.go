package check

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/value"
)

// NormalizeAttributeBlocks rewrites the attributes that HCL allows as blocks, such as the ingress of a security group.
// In JSON, Terraform accepts them only as a list in which each item has every key. The provider's schema identifies
// them, or else the embedded partial schema.
func NormalizeAttributeBlocks(docs []value.Value, o Options) ([]value.Value, error) {
	f := normalizer{requirements: o.resolveRequirements(docs)}
	root := blockRewriter{rewriteBody: func(_ []string, body value.Value) value.Value {
		return f.normalizeBlocks(language.Root, body)
	}}
	normalized := make([]value.Value, len(docs))
	for i, doc := range docs {
		normalized[i] = root.rewrite(doc, nil, 0)
	}
	return normalized, f.err
}

// normalizer is the state of one call of NormalizeAttributeBlocks. It continues after an error, and keeps the last.
type normalizer struct {
	requirements provider.Requirements
	err          error
}

// normalizeBlocks normalizes the blocks in the root, or in a check block, which may contain a data source.
func (f *normalizer) normalizeBlocks(scope language.Scope, body value.Value) value.Value {
	return mapEntries(body, func(e value.Entry) value.Value {
		blockType, isBlock := scope.Block(e.Name())
		if !isBlock || blockType.LabelCount == 0 {
			return e.Value
		}
		blocks := blockRewriter{rewriteBody: func(labels []string, inner value.Value) value.Value {
			if blockType.Scope == language.Check {
				return f.normalizeBlocks(language.Check, inner)
			}
			block := language.Block{Type: e.Name(), Labels: labels, Body: inner}
			schema, err := f.requirements.Block(block)
			if schema == nil && err == nil {
				schema, _, err = f.requirements.PartialBlock(block)
			}
			if err != nil {
				f.err = err
			}
			return normalizeBody(inner, schema)
		}}
		return blocks.rewrite(e.Value, nil, blockType.LabelCount)
	})
}

// normalizeBody normalizes the body of a block. schema may be nil.
func normalizeBody(body value.Value, schema *provider.Block) value.Value {
	if schema == nil {
		return body
	}
	for _, e := range body.Entries() {
		if a := schema.Attributes[e.Name()]; a != nil && a.AcceptsBlocks() && needsDynamicBlocks(body, e, a.Type) {
			body = convertToDynamicBlocks(body, e)
		}
	}
	return mapEntries(body, func(e value.Entry) value.Value {
		if a := schema.Attributes[e.Name()]; a != nil {
			return normalizeObjects(e.Value, a.Type)
		}
		if nested := schema.Blocks[e.Name()]; nested != nil {
			normalize := func(_ []string, inner value.Value) value.Value { return normalizeBody(inner, nested.Block) }
			return blockRewriter{rewriteBody: normalize}.rewrite(e.Value, nil, getLabelCount(nested))
		}
		if e.Name() != "dynamic" {
			return e.Value
		}
		normalize := func(labels []string, dynamic value.Value) value.Value {
			return normalizeDynamicContent(dynamic, findDynamicContentSchema(schema, labels[0]))
		}
		return blockRewriter{rewriteBody: normalize}.rewrite(e.Value, nil, 1)
	})
}

func normalizeDynamicContent(dynamic value.Value, schema *provider.Block) value.Value {
	return mapEntries(dynamic, func(e value.Entry) value.Value {
		if e.Name() != "content" {
			return e.Value
		}
		normalize := func(_ []string, content value.Value) value.Value { return normalizeBody(content, schema) }
		return blockRewriter{rewriteBody: normalize}.rewrite(e.Value, nil, 0)
	})
}

// normalizeObjects adds null for each missing key of the objects in v, if t is a list or a set of objects.
func normalizeObjects(v value.Value, t cty.Type) value.Value {
	if !provider.IsObjectCollection(t) || !v.Is(value.Collections) {
		return v
	}
	fields := t.ElementType().AttributeTypes()
	if v.Kind() == value.Map {
		v = value.NewList([]value.Value{v}).At(v.Origin())
	}
	return mapItems(v, func(object value.Value) value.Value {
		if object.Kind() != value.Map || hasComputedKey(object) {
			return object
		}
		object = mapEntries(object, func(e value.Entry) value.Value {
			return normalizeObjects(e.Value, fields[e.Name()])
		})
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if !object.Get(name).Exists() {
				object = object.With(value.Field(name, value.NewNull().At(object.Origin())))
			}
		}
		return object
	})
}

func hasComputedKey(object value.Value) bool {
	return slices.ContainsFunc(object.Names(), language.IsTemplate)
}

// needsDynamicBlocks reports whether the attribute e, which accepts blocks, has sibling or nested dynamic blocks. JSON
// cannot mix the two forms, though HCL can.
func needsDynamicBlocks(body value.Value, e value.Entry, t cty.Type) bool {
	isNotMap := func(v value.Value) bool { return v.Kind() != value.Map }
	if e.Value.Len() == 0 || slices.ContainsFunc(language.AsItemList(e.Value), isNotMap) {
		return false
	}
	return hasDynamicBlock(body, e.Name()) || hasNestedDynamicBlock(e.Value, t)
}

// hasDynamicBlock reports whether body has a dynamic block that generates blockType.
func hasDynamicBlock(body value.Value, blockType string) bool {
	return anyBodyHasField(body.Get("dynamic"), blockType, value.Collections)
}

func hasNestedDynamicBlock(v value.Value, t cty.Type) bool {
	if !provider.IsObjectCollection(t) {
		return false
	}
	fields := t.ElementType().AttributeTypes()
	return anyEntry(v, func(e value.Entry) bool {
		if field, isField := fields[e.Name()]; isField {
			return hasNestedDynamicBlock(e.Value, field)
		}
		return e.Name() == "dynamic"
	})
}

// convertToDynamicBlocks converts each block of e to a dynamic block with one iteration.
func convertToDynamicBlocks(body value.Value, e value.Entry) value.Value {
	var blocks []value.Value
	for _, content := range language.AsItemList(e.Value) {
		singleItem := value.NewList([]value.Value{value.NewInt(1)}).At(content.Origin())
		dynamic := value.NewMap(value.Field("for_each", singleItem), value.Field("content", content))
		blocks = append(blocks, dynamic.At(content.Origin()))
	}
	converted := value.NewMap(value.Entry{Key: e.Key, Value: value.NewList(blocks).At(e.Value.Origin())})
	labelMaps := []value.Value{converted.At(e.Value.Origin())}
	switch existing := body.Get("dynamic"); {
	case !existing.Exists():
	case body.KeyOrder("dynamic") < body.KeyOrder(e.Name()):
		labelMaps = slices.Concat(language.AsItemList(existing), labelMaps)
	default:
		labelMaps = slices.Concat(labelMaps, language.AsItemList(existing))
	}
	return body.Without(e.Name()).With(value.Field("dynamic", value.NewList(labelMaps).At(e.Value.Origin())))
}

func getLabelCount(nested *provider.Nested) int {
	if nested.Mode == provider.Map {
		return 1
	}
	return 0
}

// findDynamicContentSchema returns the schema of the blocks that a dynamic block with label generates, or nil.
func findDynamicContentSchema(schema *provider.Block, label string) *provider.Block {
	if nested := schema.Blocks[label]; nested != nil {
		return nested.Block
	}
	if a := schema.Attributes[label]; a != nil && a.AcceptsBlocks() {
		return provider.NewElementBlock(a.Type)
	}
	return nil
}
