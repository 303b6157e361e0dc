package terraform

import (
	"regexp"
	"strings"
	"sync"

	"yisp/internal/domain"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/value"
)

// IsSecretKey reports whether key has the value of a sensitive or ephemeral variable or output, of an encrypted
// parameter, or of the Kubernetes provider's Secret, or a string that is passed to the function sensitive.
func (d Domain) IsSecretKey(parent *domain.ParentMap, key string) bool {
	if d.ExternalSecrets != nil && d.ExternalSecrets.isSecretKey(parent, key) {
		return true
	}
	expression := strings.TrimPrefix(parent.StringAt(key), "${")
	switch {
	case strings.HasPrefix(strings.TrimPrefix(expression, "core::"), `sensitive("`):
		return true
	case parent.Key == "data" || parent.Key == "binary_data":
		return parent.AnyAncestor(func(outer *domain.ParentMap) bool {
			return outer.Key == "kubernetes_secret" || outer.Key == "kubernetes_secret_v1"
		})
	case key == "default" || key == "value" || isUnknownDeclarationKey(parent, key):
		return parent.StringAt("sensitive") == "true" || parent.StringAt("ephemeral") == "true" ||
			parent.StringAt("type") == "SecureString" || parent.Key == "set_sensitive"
	}
	return false
}

// isUnknownDeclarationKey reports whether parent is a variable or an output that cannot have key. Such a key is most
// likely a typo of the one for the value.
func isUnknownDeclarationKey(parent *domain.ParentMap, key string) bool {
	if parent.Outer == nil {
		return false
	}
	return parent.Outer.Key == "variable" && !language.Variable.IsMetaName(key) ||
		parent.Outer.Key == "output" && !language.Output.IsMetaName(key)
}

// IsResource reports whether parent is the body of a resource or a data source, in a configuration or in a patch.
func (Domain) IsResource(parent *domain.ParentMap) bool {
	kind, name := findProviderTypeOfBody(parent)
	return kind != provider.Config && strings.Contains(name, "_")
}

// IsInputKey reports whether key contains the values of a chart that the Helm provider installs.
func (Domain) IsInputKey(_ *domain.ParentMap, key string) bool { return key == "set" }

// SecretName returns "", since Terraform has no secret documents.
func (Domain) SecretName(value.Value) string { return "" }

// HasTypeKeys reports whether the keys of parent are resource types.
func (Domain) HasTypeKeys(parent *domain.ParentMap) bool {
	if parent.Outer == nil || parent.Outer.Outer != nil || parent.Outer.Has("kind") {
		return false
	}
	return parent.Key == "resource" || parent.Key == "ephemeral" || parent.Key == "data" && parent.Outer.Has("resource")
}

// IsPlaceholder reports whether text is one expression, such as ${var.password}, with no text of its own.
func (Domain) IsPlaceholder(text string) bool {
	expression, opens := strings.CutPrefix(text, "${")
	if !opens || strings.IndexByte(expression, '}') != len(expression)-1 || expression == "" {
		return false
	}
	// A heredoc or a quoted string may be the secret itself, unless that is an index, as in local.keys["db"].
	return !strings.Contains(expression, "<<") &&
		(!strings.Contains(expression, `"`) || !strings.Contains(indexPattern().ReplaceAllString(expression, ""), `"`))
}

// indexPattern matches string indexes, with the last character of what they index. A list has no such character.
var indexPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w)\]](?:\["[^"]*"\])+`) })
