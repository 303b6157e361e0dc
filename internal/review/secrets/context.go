package secrets

import (
	"cmp"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/provenance"
	"yisp/value"
)

// sensitivity is the level of redaction that the ancestor keys of a value imply.
type sensitivity uint8

const (
	public sensitivity = iota
	// nearCredential is the level in a map under a credential's name. Strings are sensitive, and counts are not.
	nearCredential
	// credential is the level under a credential's name. Strings and long numbers are sensitive.
	credential
	// secretExpression is the level of a domain's secret that is written as an expression. The expression is shown,
	// and any literal that replaces it is sensitive, whatever its keys.
	secretExpression
	// secret is the level at which the domain marks every value as sensitive.
	secret
)

// redactsText reports whether a scalar with the given text is sensitive at level l.
func (l sensitivity) redactsText(domains domain.Set, text string) bool {
	if l == public || l == secret {
		return l == secret && text != "null"
	}
	// Quotes make no difference, because an environment variable is always a string.
	switch scalar := value.ParsePlain(text); {
	case text == "" || scalar.Is(value.Bools|value.Nulls) || l < secretExpression && isEnumValue(text):
		return false
	case scalar.Is(value.Numbers):
		const minPINLength, maxCountLength = 4, 7
		return len(text) > maxCountLength || l >= credential && len(text) >= minPINLength
	}
	return !domains.IsPlaceholder(text)
}

// keyContext is the sensitivity context that the ancestor keys of a value define, in a build's output or a syntax tree.
type keyContext struct {
	domains domain.Set
	origins *provenance.Origins // nil in an embedded document
	// isReadAsCredential, if set, reports whether a collection was read under a credential's name.
	isReadAsCredential func(value.Value) bool
	level              sensitivity
	key                string            // the nearest ancestor key
	tag                string            // the tag on the value
	parent             *domain.ParentMap // the map that contains key
	depth              int               // the number of strings in which the document is embedded
}

func (c keyContext) redactsText(text string) bool { return c.level.redactsText(c.domains, text) }

// newParentMap describes the map m, whose context is c.
func (c keyContext) newParentMap(m value.Value) *domain.ParentMap {
	return &domain.ParentMap{Map: m, Key: c.key, Tag: c.tag, Outer: c.parent, Origins: c.origins}
}

// enterField returns the context of the value under key in the map h, whose context is c.
func (c keyContext) enterField(parent *domain.ParentMap, key string) keyContext {
	switch {
	case c.level >= secretExpression:
	case c.domains.IsSecretKey(parent, key):
		c.level = secret
		if c.domains.IsPlaceholder(parent.StringAt(key)) {
			c.level = secretExpression
		}
	case c.domains.HasTypeKeys(parent):
		c.level = public
	case isCredentialField(parent, key):
		c.level = credential
	case key == "key" && !parent.Has("name") && !parent.Has("secretName") && !parent.Has("path"):
		// Next to a name, key locates the credential. Alone, it is the credential.
		c.level = min(c.level, nearCredential)
	default:
		c.level = c.level.enterKey(key)
	}
	c.key, c.tag, c.parent = key, "", parent
	return c
}

// enterKey returns the level under key, based only on its name.
func (l sensitivity) enterKey(key string) sensitivity {
	switch {
	case isCredentialName(key) && strings.HasSuffix(key, "s") && !strings.HasSuffix(key, "ss"):
		return nearCredential // A number under max_tokens is a count.
	case isCredentialName(key):
		return credential
	case l == public || key == "value" || key == "default":
		return l
	case isMetadataKey(key):
		return public
	}
	return nearCredential
}

// getPathSensitivity returns the level at the end of a dotted path such as db.passwords.shop.
func getPathSensitivity(path string) (l sensitivity) {
	for key := range strings.SplitSeq(path, ".") {
		l = l.enterKey(key)
	}
	return l
}

// isCredentialField reports whether key contains a credential that its value identifies, or the value of a pair such
// as {name: DB_PASSWORD, value: x}.
func isCredentialField(parent *domain.ParentMap, key string) bool {
	var nameKeys []string
	switch key {
	case "value":
		nameKeys = []string{"name", "key", "path"}
	case "Value", "ParameterValue":
		nameKeys = []string{"Name", "Key", "ParameterKey"}
	case "url", "default":
		return isWebhookName(parent.Key) && strings.Contains(parent.StringAt(key), "://")
	}
	for _, nameKey := range nameKeys {
		name := parent.StringAt(nameKey)
		if isCredentialName(name) || isCredentialByValue(name, parent.StringAt(key)) {
			return true
		}
	}
	return isCredentialByValue(key, parent.Map.Get(key).Str())
}

// isCredentialByValue reports whether text is a credential under a name that other values may have too.
func isCredentialByValue(name, text string) bool {
	return text != "" && (isWebhookName(name) && strings.Contains(text, "://") || isAuthCredential(name, text))
}

// enterItem returns the context of the item at index in list, whose context is c. The items before it may name it,
// as in [--password, x], [mysql, -px] and the pair [DB_PASSWORD, x].
func (c keyContext) enterItem(list value.Value, index int) keyContext {
	c.tag = ""
	text, previous := list.Item(index).Str(), list.Item(index-1).Str()
	if index == 0 && c.key == "args" && c.parent != nil {
		command := c.parent.Map.Get("command")
		previous = command.Item(command.Len() - 1).Str()
	}
	isOption := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && !strings.HasPrefix(text, "-")
	isPair := index == 1 && list.Len() == 2 && isUpperCase(previous) && !isCredentialName(text)
	if (isOption || isPair) && isCredentialName(previous) || c.isPasswordArgument(list, previous, text) {
		c.level = max(c.level, credential)
	}
	return c
}

// isPasswordArgument reports whether text, which follows previous in a list of arguments, is a program's password.
func (c keyContext) isPasswordArgument(arguments value.Value, previous, text string) bool {
	if !strings.HasPrefix(previous, "-") && !strings.HasPrefix(text, "-") {
		return false
	}
	const maxWordCount, maxLength = 8, 128 // These keep the cost of each item constant.
	lists := []value.Value{arguments}
	if c.parent != nil {
		m := c.parent.Map
		lists = []value.Value{m.Get("image"), m.Get("entrypoint"), m.Get("command"), arguments}
	}
	// The prefix has the words that may name the program. An option among them would be matched in place of text.
	prefix := ""
	for _, list := range lists {
		for index := range min(max(1, list.Len()), maxWordCount) {
			if word, _, _ := strings.Cut(" "+cmp.Or(list.Str(), list.Item(index).Str()), " -"); word != "" {
				prefix += word[:min(len(word), maxLength)]
			}
		}
	}
	prefix += " " + previous + " "
	spans := findOptionPasswords(prefix + text)
	return spans != nil && spans[len(spans)-1].From >= len(prefix)
}
