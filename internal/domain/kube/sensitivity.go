package kube

import (
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// IsSecretKey reports whether key contains a Secret's data: in the object, in a generator's options or in a patch.
func (Domain) IsSecretKey(parent *domain.ParentMap, key string) bool {
	switch key {
	case "apiVersion", "kind", "metadata", "type", "immutable", "sops", "$patch", "<<", "name", "namespace":
		return false
	case "stringData": // no other kind has it, so it is conclusive even without a kind
		return true
	case "behavior", "options", "envs", "env", "files":
		if parent.Key == "secretGenerator" {
			return false
		}
	case "value":
		// A misspelled path was most likely intended for the data.
		targetsSecret := parent.Has("op") && parent.AnyAncestor(isSecretContext) &&
			!isSecretNonDataPath(parent.StringAt("path"))
		if targetsSecret {
			return true
		}
		if isDataPath(parent.StringAt("path")) ||
			strings.HasPrefix(strings.ToLower(parent.StringAt("path")), "/stringdata/") {
			return !parent.AnyAncestor(func(outer *domain.ParentMap) bool {
				return findTargetKind(outer) == "ConfigMap"
			})
		}
	}
	if parent.Key == "secretGenerator" {
		return true // These are its literals, even if the key is misspelled.
	}
	if manifest.IsSecretKey(key) {
		return parent.AnyAncestor(isSecretContext)
	}
	// A Secret has no other field, so this is a wrongly indented key of its data. A reference to a Secret has a kind
	// too, and none of these fields.
	return parent.StringAt("kind") == "Secret" && (parent.Has("metadata") || parent.Has("data") ||
		parent.Has("stringData"))
}

// IsResource reports whether parent is an object, a kustomization, or the options of a builtin that creates objects.
func (Domain) IsResource(parent *domain.ParentMap) bool {
	if parent.Has("apiVersion") && parent.Has("kind") || strings.HasPrefix(parent.Tag, "k8s.") ||
		parent.Tag == "helm.template" {
		return true
	}
	file := parent.RootFile()
	return file != nil && strings.HasPrefix(strings.ToLower(filepath.Base(file.Path)), "kustomization")
}

// IsInputKey reports whether key contains input that a replacement, a patch, a generator or a chart may put in a
// Secret.
func (Domain) IsInputKey(parent *domain.ParentMap, key string) bool {
	switch key {
	case "data", "binaryData", "literals", "patch", "patchesStrategicMerge", "valuesInline", "substitute":
		return true
	case "value":
		return parent.Has("op") || parent.Has("path")
	case "values", "valuesObject":
		return !parent.Has("operator") // A selector's requirement has this key too.
	}
	// A literal of a Secret's generator may be misplaced in another list.
	isLiteral := func(item value.Value) bool { return strings.Contains(item.Str(), "=") }
	hasGenerator := parent.Has("secretGenerator") || parent.Key == "secretGenerator"
	if hasGenerator && slices.ContainsFunc(parent.Map.Get(key).Items(), isLiteral) {
		return true
	}
	// A ConfigMap has no other field, so that is a wrongly indented key of its data.
	isStrayData := parent.StringAt("kind") == "ConfigMap" && parent.Has("metadata") && key != "metadata"
	return isStrayData || strings.HasPrefix(strings.ToLower(key), "secretgen")
}

// SecretName returns the name of a Secret.
func (Domain) SecretName(doc value.Value) string {
	if !manifest.IsSecret(doc) {
		return ""
	}
	return doc.Get("metadata").Get("name").Str()
}

func isSecretContext(parent *domain.ParentMap) bool {
	return parent.StringAt("kind") == "Secret" || parent.Tag == "k8s.secret" || findTargetKind(parent) == "Secret"
}

// findTargetKind returns the kind of the target of patch, or "".
func findTargetKind(patch *domain.ParentMap) string {
	if kind := patch.StringAt("target.kind"); kind != "" {
		return kind
	}
	kind, _, _ := strings.Cut(patch.StringAt("target"), "/")
	return kind
}

// isSecretNonDataPath reports whether the JSON Pointer selects a field of a Secret other than its data.
func isSecretNonDataPath(pointer string) bool {
	field, _, _ := strings.Cut(strings.TrimPrefix(pointer, "/"), "/")
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "type", "immutable"}, field)
}

// isDataPath reports whether the JSON Pointer selects an object's data or one key of it. Paths to Terraform's data
// sources are longer.
func isDataPath(pointer string) bool {
	segments := strings.Split(pointer, "/")
	return (len(segments) == 2 || len(segments) == 3) && segments[0] == "" && manifest.IsSecretKey(segments[1])
}

// HasTypeKeys returns false: no Kubernetes map is keyed by type.
func (Domain) HasTypeKeys(*domain.ParentMap) bool { return false }

// IsPlaceholder reports whether text is $(NAME), a reference to a container's environment variable.
func (Domain) IsPlaceholder(text string) bool {
	name, opens := strings.CutPrefix(text, "$(")
	return opens && strings.HasSuffix(name, ")") && strings.Count(name, ")") == 1
}

// ResolveReferences returns nil: Kubernetes strings contain no reference expressions.
func (Domain) ResolveReferences(string, []value.Value) []value.Value { return nil }
