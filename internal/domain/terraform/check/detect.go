package check

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// IsConfiguration reports whether the structure of docs is unmistakably Terraform's.
//
// Some top-level keys are conclusive. Others, such as output, are common in other data too, and count only if every
// sibling key is a block type or a typo of one.
func IsConfiguration(docs []value.Value) bool {
	for _, doc := range docs {
		if slices.ContainsFunc(language.AsItemList(doc), isConfigurationRoot) {
			return true
		}
	}
	return false
}

func isConfigurationRoot(root value.Value) bool {
	entries := root.Entries()
	if slices.ContainsFunc(entries, isUniqueToTerraform) {
		return true
	}
	return slices.ContainsFunc(entries, hasTerraformBlockStructure) && !slices.ContainsFunc(entries, isUnknownRootKey)
}

func isUnknownRootKey(e value.Entry) bool {
	name := e.Name()
	if name == "language" || diag.FindNearMatch(name, language.Root.Names()) == "language" {
		// Other data often has this key, so only the block's own arguments identify it.
		return !anyEntry(e.Value, func(inner value.Entry) bool { return language.Language.IsMetaName(inner.Name()) })
	}
	return name != language.CommentKey && !language.Root.IsMetaName(name) &&
		diag.FindNearMatch(name, language.Root.Names()) == ""
}

// isUniqueToTerraform reports whether the top-level entry e is unlikely in any other data.
func isUniqueToTerraform(e value.Entry) bool {
	switch e.Name() {
	case "resource":
		return anyEntry(e.Value, isTypeWithBlocks)
	case "module":
		return anyEntry(e.Value, func(m value.Entry) bool { return anyBodyHasField(m.Value, "source", value.Strings) })
	case "terraform":
		return anyBodyHasField(e.Value, "required_providers", value.Collections) ||
			anyBodyHasField(e.Value, "required_version", value.NonNullScalars) ||
			anyBodyHasField(e.Value, "cloud", value.Maps) ||
			anyEntry(e.Value.Get("backend"), hasBlockBody)
	case "language":
		return anyBodyHasField(e.Value.Get("compatible_with"), "opentofu", value.Strings)
	}
	return false
}

// hasTerraformBlockStructure reports whether the top-level entry e has the structure of its Terraform block type.
func hasTerraformBlockStructure(e value.Entry) bool {
	switch e.Name() {
	case "resource", "ephemeral":
		return anyEntry(e.Value, func(t value.Entry) bool {
			return isTypeName(t.Name()) && t.Value.Is(value.Collections|value.Nulls)
		})
	case "data":
		return anyEntry(e.Value, isTypeWithBlocks)
	case "variable":
		return anyEntry(e.Value, func(v value.Entry) bool {
			return hasBlockBody(v) && (v.Value.Len() == 0 ||
				slices.ContainsFunc(v.Value.Names(), language.Variable.IsMetaName))
		})
	case "output":
		return anyEntry(e.Value, func(o value.Entry) bool { return anyBodyHasField(o.Value, "value", value.Any) })
	case "moved", "removed":
		return anyBodyHasField(e.Value, "from", value.Strings)
	case "import":
		return anyBodyHasField(e.Value, "to", value.Strings)
	}
	return false
}

func isTypeWithBlocks(e value.Entry) bool {
	return isTypeName(e.Name()) && anyEntry(e.Value, hasBlockBody)
}

// isTypeName reports whether name has the form PROVIDER_TYPE.
func isTypeName(name string) bool {
	prefix, rest, _ := strings.Cut(name, "_")
	return prefix != "" && rest != "" && strings.Trim(name, lowercaseIdentifierChars) == ""
}

// hasBlockBody reports whether an entry's value is a body, or a list that starts with one.
func hasBlockBody(e value.Entry) bool {
	return e.Value.Kind() == value.Map || e.Value.Item(0).Kind() == value.Map
}

func anyEntry(labelMap value.Value, matches func(value.Entry) bool) bool {
	return slices.ContainsFunc(language.AsItemList(labelMap), func(m value.Value) bool {
		return slices.ContainsFunc(m.Entries(), matches)
	})
}

func anyBodyHasField(labelMap value.Value, name string, kinds value.Kinds) bool {
	hasField := func(body value.Value) bool { return body.Get(name).Is(kinds) }
	return slices.ContainsFunc(language.AsItemList(labelMap), hasField)
}
