package helm

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/format/syntax"
	"yisp/value"
)

// convertFromYAML11 rewrites n and its descendants so that yisp decodes them as Helm and kubectl do. Those read YAML
// 1.1, and published charts rely on it.
func convertFromYAML11(n *yaml.Node) {
	for _, child := range n.Content {
		convertFromYAML11(child)
	}
	switch {
	case n.Kind == yaml.MappingNode:
		removeDuplicateKeys(n)
		applyMergeKeyPrecedence(n)
	case syntax.IsPlain(n) && (n.Tag == "" || n.Tag == "!!bool"):
		n.Value = normalizeBoolean(n.Value)
	}
}

// normalizeBoolean converts a YAML 1.1 boolean literal to YAML 1.2, and returns any other text unchanged.
func normalizeBoolean(text string) string {
	if parsed, isBool := value.ParseYAML11Bool(text); isBool {
		return strconv.FormatBool(parsed)
	}
	switch text {
	case "True", "TRUE", "False", "FALSE":
		return strings.ToLower(text)
	}
	return text
}

// removeDuplicateKeys keeps only the last entry for each key of mapping.
func removeDuplicateKeys(mapping *yaml.Node) {
	last := make(map[string]*yaml.Node, len(mapping.Content)/2)
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		if syntax.IsPlain(key) && key.Tag == "" {
			normalizeIntegerKey(key)
		}
		last[key.Value] = key
	}
	kept := mapping.Content[:0]
	for i := 0; i < len(mapping.Content); i += 2 {
		key, content := mapping.Content[i], mapping.Content[i+1]
		if last[key.Value] == key || key.Kind != yaml.ScalarNode || isMergeKey(key) {
			kept = append(kept, key, content)
		}
	}
	mapping.Content = kept
}

func isMergeKey(key *yaml.Node) bool { return key.Value == "<<" && syntax.IsPlain(key) }

// applyMergeKeyPrecedence makes a `<<` override the entries above it, as in kubectl. In yisp the later of two merges
// takes precedence, so those entries become a separate merge.
func applyMergeKeyPrecedence(mapping *yaml.Node) {
	for i := len(mapping.Content) - 2; i > 0; i -= 2 {
		key := mapping.Content[i]
		if !isMergeKey(key) {
			continue
		}
		above := &yaml.Node{Kind: yaml.MappingNode, Column: mapping.Column, Content: mapping.Content[:i]}
		applyMergeKeyPrecedence(above)
		mapping.Content = append([]*yaml.Node{key, above}, mapping.Content[i:]...)
		return
	}
}

// normalizeIntegerKey rewrites a key such as 010 in decimal, as kubectl does when it converts to JSON.
func normalizeIntegerKey(key *yaml.Node) {
	if number := value.ParsePlain(key.Value); number.Kind() == value.Int {
		key.Value = strconv.FormatInt(number.Int(), 10)
	}
}
