package terraform

import (
	"slices"

	"yisp/internal/domain"
	"yisp/internal/domain/terraform/provider"
)

// isSensitiveAttribute reports whether a provider's schema marks key as sensitive or write-only. parent is a body in a
// configuration or in a patch, or is nested in one. It calls registries only for such a map.
func isSensitiveAttribute(registries func() []*provider.Registry, parent *domain.ParentMap, key string) bool {
	// No provider's blocks nest deeper, and the limit keeps the cost per key of other data constant.
	const maxDepth = 48
	body := parent
	for depth := 0; body != nil && depth < maxDepth; depth++ {
		kind, name := findProviderTypeOfBody(body)
		marksSensitive := func(providers *provider.Registry) bool {
			schema, _ := providers.Block(kind, name) // Validation reports an unreadable schema.
			return schema != nil && isSecretPath(schema, append(listKeysBetween(body, parent), key))
		}
		if name != "" && slices.ContainsFunc(registries(), marksSensitive) {
			return true
		}
		body = body.Outer
	}
	return false
}

// findProviderTypeOfBody returns the type whose body parent is, based on its ancestors' keys. name is empty for any
// other map.
func findProviderTypeOfBody(parent *domain.ParentMap) (kind provider.Kind, name string) {
	if LooksLikeAddress(parent.Key) {
		pattern, err := ParsePattern(parent.Key)
		if err != nil || len(pattern.Labels) == 0 {
			return "", ""
		}
		return toProviderType(pattern.Type, pattern.Labels[0])
	}
	switch {
	case parent.Outer == nil:
		return "", ""
	case parent.Outer.Key == string(provider.Config):
		return provider.Config, parent.Key
	case parent.Outer.Outer == nil:
		return "", ""
	}
	return toProviderType(parent.Outer.Outer.Key, parent.Outer.Key)
}

// toProviderType returns blockType and label if a provider may have a schema for them.
func toProviderType(blockType, label string) (kind provider.Kind, name string) {
	switch kind := provider.Kind(blockType); kind {
	case provider.Resource, provider.Data, provider.Ephemeral, provider.Config:
		return kind, label
	}
	return "", ""
}

// listKeysBetween returns the keys on the path from outer to inner.
func listKeysBetween(outer, inner *domain.ParentMap) []string {
	var keys []string
	for ; inner != outer; inner = inner.Outer {
		keys = append(keys, inner.Key)
	}
	slices.Reverse(keys)
	return keys
}

// isSecretPath reports whether a path in a body leads to a secret attribute.
func isSecretPath(schema *provider.Block, path []string) bool {
	if len(path) == 0 {
		return false
	}
	name, rest := path[0], path[1:]
	if name == "dynamic" && len(rest) > 2 && rest[1] == "content" {
		name, rest = rest[0], rest[2:]
	}
	nested := schema.Blocks[name]
	if attribute := schema.Attributes[name]; attribute != nil {
		if attribute.IsSecret() {
			return len(rest) == 0 // Nested values are redacted with it.
		}
		nested = attribute.Nested
	}
	if nested == nil {
		return false
	}
	if nested.Mode == provider.Map && isSecretPath(nested.Block, rest[min(1, len(rest)):]) {
		return true
	}
	return isSecretPath(nested.Block, rest)
}
