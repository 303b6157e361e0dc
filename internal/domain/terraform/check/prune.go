package check

import (
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// Prune omits empty label maps, which a loop over an empty list produces and Terraform rejects. If no resource or
// module remains, applying the result would destroy the existing ones, so that is an error unless o.AllowEmpty is set.
func Prune(docs []value.Value, o Options) ([]value.Value, *diag.Error) {
	var p pruner
	pruned := make([]value.Value, len(docs))
	for i, doc := range docs {
		root := blockRewriter{rewriteBody: func(_ []string, body value.Value) value.Value {
			return p.pruneBody(language.Root, body)
		}}
		pruned[i] = root.rewrite(doc, nil, 0)
	}
	cause := p.firstEmptyDeployable
	if !cause.Exists() && !slices.ContainsFunc(pruned, hasBlocks) {
		cause = p.firstEmpty
	}
	if o.AllowEmpty || !cause.Exists() || slices.ContainsFunc(pruned, hasDeployableBlock) {
		return pruned, nil
	}
	const message = "this is empty, which leaves no resource or module, and applying it would destroy them all"
	err := o.Origins.Errorf(cause, message).Hint("if that is intended, pass --allow-empty")
	err.Rule = ruleEmptyConfiguration
	return nil, err
}

// pruner records the first omitted label map, and the first one of resources or modules.
type pruner struct {
	firstEmpty, firstEmptyDeployable value.Value
}

func (p *pruner) pruneBody(scope language.Scope, body value.Value) value.Value {
	return mapEntries(body, func(e value.Entry) value.Value {
		blockType, isBlock := scope.Block(e.Name())
		if !isBlock {
			return e.Value
		}
		blocks := blockRewriter{
			rewriteBody: func(_ []string, inner value.Value) value.Value {
				return p.pruneNestedBody(blockType.Scope, inner)
			},
			onEmpty: func(labelMap value.Value) { p.recordEmpty(blockType.Scope, labelMap) },
		}
		return blocks.rewrite(e.Value, nil, blockType.LabelCount)
	})
}

// pruneNestedBody stops at provider-defined blocks, in which only a schema distinguishes a block from data.
func (p *pruner) pruneNestedBody(scope language.Scope, body value.Value) value.Value {
	if scope == language.Nested {
		return body
	}
	return p.pruneBody(scope, body)
}

func (p *pruner) recordEmpty(scope language.Scope, labelMap value.Value) {
	if !p.firstEmpty.Exists() {
		p.firstEmpty = labelMap
	}
	if isDeployable(scope) && !p.firstEmptyDeployable.Exists() {
		p.firstEmptyDeployable = labelMap
	}
}

func isDeployable(scope language.Scope) bool {
	return scope == language.Resource || scope == language.Module
}

func hasBlocks(doc value.Value) bool {
	for range language.Blocks(doc) {
		return true
	}
	return false
}

func hasDeployableBlock(doc value.Value) bool {
	for block := range language.Blocks(doc) {
		if isDeployable(block.Scope) {
			return true
		}
	}
	return false
}
