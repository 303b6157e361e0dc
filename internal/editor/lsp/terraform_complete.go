package lsp

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/eval"
	"yisp/internal/domain/terraform"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
)

// listTerraformKeys returns the keys that Terraform accepts in the last node of t: resource types, or the arguments and
// nested blocks of a body. It returns nil if the node is in no configuration and no patch.
func (v *projectView) listTerraformKeys(t nodePath) []eval.Param {
	if slices.ContainsFunc(t, func(node *yaml.Node) bool { return getLiteral(node, "apiVersion") != "" }) {
		return nil // A ConfigMap has a key named data too.
	}
	path := t.listKeys()
	for i, key := range path {
		if start := parseBlockPath(key); start != nil {
			return v.listKeysAt(append(start, path[i+1:]...))
		}
	}
	return nil
}

// listKeys returns the keys from the nearest enclosing call argument, or the root, to the last node.
func (t nodePath) listKeys() []string {
	var keys []string
	for i, parent := range t[:len(t)-1] {
		index := slices.Index(parent.Content, t[i+1])
		isMap := parent.Kind == yaml.MappingNode
		key := parent.Content[index-index%2] // This is a key only in a map.
		switch {
		case !isChildPartOfResult(parent.Tag, index):
			keys = nil
			if isMap && index%2 == 1 {
				// A configuration may be a builtin's only argument.
				keys = []string{key.Value}
			}
		case isMap && key.Value != "<<":
			keys = append(keys, key.Value)
		}
	}
	return keys
}

// parseBlockPath returns key if it is a block type, its type and labels if it is an address, and otherwise nil.
func parseBlockPath(key string) []string {
	if language.Root.IsMetaName(key) {
		return []string{key}
	}
	pattern, err := terraform.ParsePattern(key)
	if err != nil || !terraform.LooksLikeAddress(key) {
		return nil
	}
	return append([]string{pattern.Type}, pattern.Labels...)
}

// listKeysAt returns the keys of the map at a path from the root of a configuration.
// Errors in schemas are dropped here, as a build reports them.
func (v *projectView) listKeysAt(path []string) []eval.Param {
	blockType, _ := language.Root.Block(path[0])
	kind := provider.Kind(blockType.Name)
	if len(path) == 1 && blockType.LabelCount == 2 {
		types, _ := v.Providers.Types(kind)
		return newOptionalKeys(types)
	}
	if len(path) <= blockType.LabelCount {
		return nil
	}
	var schema *provider.Block
	if blockType.LabelCount > 0 {
		schema, _ = v.Providers.Block(kind, path[1])
	}
	if blockType.LabelCount == 2 && schema == nil && !strings.Contains(path[1], "_") {
		return nil // Other data has a key named data too.
	}
	return listBodyKeys(blockType.Scope, schema, path[1+blockType.LabelCount:])
}

// listBodyKeys returns the keys of the map at a path in a body. The body's schema may be nil.
func listBodyKeys(scope language.Scope, schema *provider.Block, path []string) []eval.Param {
	if len(path) == 0 {
		return append(listSettableKeys(schema), newOptionalKeys(scope.Names())...)
	}
	blockType, isMeta := scope.Block(path[0])
	switch {
	case blockType.Scope == language.Dynamic && len(path) > 2 && path[2] == "content":
		return listBodyKeys(language.Nested, getNestedSchema(schema, path[1]), path[3:])
	case isMeta && len(path) > blockType.LabelCount:
		return listBodyKeys(blockType.Scope, nil, path[1+blockType.LabelCount:])
	case getNestedSchema(schema, path[0]) != nil:
		return listBodyKeys(language.Nested, getNestedSchema(schema, path[0]), path[1:])
	}
	return nil
}

// getNestedSchema returns the schema of the blocks or objects under a name, or nil.
func getNestedSchema(schema *provider.Block, name string) *provider.Block {
	if schema == nil {
		return nil
	}
	if nested := schema.Blocks[name]; nested != nil {
		return nested.Block
	}
	attribute := schema.Attributes[name]
	switch {
	case attribute == nil:
		return nil
	case attribute.Nested != nil:
		return attribute.Nested.Block
	case !attribute.AcceptsBlocks():
		return nil
	}
	return provider.NewElementBlock(attribute.Type)
}

func listSettableKeys(schema *provider.Block) []eval.Param {
	if schema == nil {
		return nil
	}
	var keys []eval.Param
	for _, name := range schema.Names() {
		attribute := schema.Attributes[name]
		if attribute == nil {
			keys = append(keys, eval.Param{Name: name, Optional: schema.Blocks[name].MinItems == 0})
		} else if attribute.IsSettable() {
			keys = append(keys, eval.Param{Name: name, Optional: !attribute.Required})
		}
	}
	return keys
}

func newOptionalKeys(names []string) []eval.Param {
	var keys []eval.Param
	for _, name := range names {
		keys = append(keys, eval.Param{Name: name, Optional: true})
	}
	return keys
}

// completeAttributes returns the attributes that may follow a word such as aws_vpc.main., or nil for any other word.
func (v *projectView) completeAttributes(word string) []CompletionItem {
	address := word[:max(0, strings.LastIndexByte(word, '.'))]
	path := parseBlockPath(address)
	if len(path) != 3 {
		return nil
	}
	schema, _ := v.Providers.Block(provider.Kind(path[0]), path[1]) // A build reports an invalid schema.
	if schema == nil {
		return nil
	}
	var items []CompletionItem
	for _, name := range schema.Names() {
		items = append(items, CompletionItem{Label: name, Kind: fieldItem})
	}
	return v.setEditRanges(word[len(address)+len("."):], items)
}
