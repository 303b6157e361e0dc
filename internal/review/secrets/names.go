package secrets

import (
	"slices"
	"strings"
	"unicode"
)

// maxNameLength bounds the length of text that is treated as a name.
const maxNameLength = 200

// isCredentialName reports whether a key or a variable is named for a credential itself, as
// DB_PASSWORD and clientSecret are. The last word decides, so secretName and tokenTTL are not.
func isCredentialName(name string) bool {
	if !mayBeCredentialName(name) {
		return false
	}
	words := splitWords(name)
	if len(words) == 0 || slices.ContainsFunc(words[:len(words)-1], isReferenceOrFlagWord) {
		return false
	}
	for len(words) > 1 && isCredentialQualifier(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	last := words[len(words)-1]
	previous := ""
	if len(words) > 1 {
		previous = words[len(words)-2]
	}
	switch last {
	case "pass":
		return previous != "proxy"
	case "pw", "pwd", "creds", "authorization", "dsn", "bearer", "salt":
		return true
	case "connection":
		return strings.HasSuffix(strings.ToLower(name), "string")
	case "secret":
		return !isSecretObjectPrefix(previous)
	case "secrets":
		return previous != "external" // the operator of that name
	case "key", "keys":
		return isSecretKeyPrefix(previous)
	}
	// Words may be run together, as in PGPASSWORD and apikey.
	last = strings.TrimSuffix(last, "s")
	for _, noun := range [...]string{"password", "passwd", "passphrase", "passcode", "secret", "token", "credential"} {
		if strings.HasSuffix(last, noun) {
			return true
		}
	}
	if prefix, isKey := strings.CutSuffix(last, "key"); isKey {
		return isSecretKeyPrefix(prefix)
	}
	// The word after "password" usually names its owner, as in PASSWORD_ADMIN.
	return slices.Contains(words, "password") && !isMetadataKey(name)
}

// mayBeCredentialName rules out most names without splitting them, as every key of a build is tested.
func mayBeCredentialName(name string) bool {
	return len(name) <= maxNameLength && hasCredentialStem(name)
}

// hasCredentialStem reports whether text contains the stem of a credential name.
func hasCredentialStem(text string) bool {
	text = strings.ToLower(text)
	return containsAny(text,
		"pass", "pw", "secret", "token", "key", "cred", "auth", "dsn", "connection", "bearer", "salt")
}

// isAuthCredential reports whether text is a credential under a name that ends in "auth", as in Docker's configuration.
// Such a key may also select a method or group settings, so the name alone does not decide.
func isAuthCredential(name, text string) bool {
	const minLength = 8 // A method such as oauth2 is shorter.
	return len(text) >= minLength && strings.HasSuffix(strings.ToLower(name), "auth") &&
		!strings.Contains(text, "://") && len(findRandomLookingTokens(text)) > 0
}

// splitWords splits name, in any case style, into lowercase words. Digits are omitted.
func splitWords(name string) []string {
	var words []string
	for _, field := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start := 0
		for i := 1; i < len(field); i++ {
			// An uppercase letter starts a word after a lowercase one, as in apiKey, or before one, as in APIKey.
			if isUpperASCII(field[i]) && (!isUpperASCII(field[i-1]) || i+1 < len(field) && !isUpperASCII(field[i+1])) {
				words = append(words, strings.ToLower(field[start:i]))
				start = i
			}
		}
		words = append(words, strings.ToLower(field[start:]))
	}
	return words
}

func isUpperASCII(c byte) bool { return 'A' <= c && c <= 'Z' }

// isReferenceOrFlagWord reports whether word marks a name as a reference or a flag, as in existingSecret,
// imagePullSecrets and automountServiceAccountToken.
func isReferenceOrFlagWord(word string) bool {
	switch word {
	case "existing", "pull", "automount", "sealed":
		return true
	}
	return false
}

// isSecretObjectPrefix reports whether the word before "secret" makes it the name of a Secret, as in tlsSecret.
func isSecretObjectPrefix(word string) bool {
	switch word {
	case "tls", "ca", "cert", "certificate", "from", "env", "config", "credentials":
		return true
	}
	return false
}

// isWebhookName reports whether name is that of a webhook, whose URL is a credential.
func isWebhookName(name string) bool {
	return strings.Contains(name, "ebhook") || strings.Contains(name, "ebHook") || strings.Contains(name, "HOOK") ||
		strings.Contains(name, "_hook")
}

// isCredentialQualifier reports whether a final word only selects a credential or its encoding.
func isCredentialQualifier(word string) bool {
	switch word {
	case "value", "data", "string", "text", "plain", "plaintext", "raw", "base", "b", "hex", "pem", "json", "hash",
		"encoded", "content", "contents", "wo", "v", "old", "new", "current", "previous", "primary", "secondary",
		"prod", "production", "staging", "dev", "test":
		return true
	}
	return false
}

// isSecretKeyPrefix reports whether the word before "key" makes it a secret, unlike topologyKey or publicKey.
func isSecretKeyPrefix(word string) bool {
	switch word {
	case "api", "access", "private", "secret", "signing", "encryption", "license", "licence", "master", "client",
		"account", "shared", "preshared", "auth", "tls", "ssl", "app", "session", "hmac", "jwt", "deploy", "admin":
		return true
	}
	return false
}

// isMetadataKey reports whether key is an attribute of a credential, such as its name or location.
func isMetadataKey(key string) bool {
	words := splitWords(key)
	if len(words) == 0 {
		return false
	}
	switch strings.TrimSuffix(words[len(words)-1], "s") {
	case "name", "username", "user", "namespace", "ref", "reference", "from", "selector", "source", "id", "arn",
		"file", "path", "dir", "url", "uri", "endpoint", "host", "port", "region", "key", "env", "var", "field",
		"type", "kind", "version", "format", "pattern", "enum", "required", "description", "title", "message",
		"metadata", "label", "annotation", "tag", "item", "mode", "policy", "provider", "audience", "method",
		"length", "size", "age", "ttl", "timeout", "second", "day", "period", "expiry", "expiration", "rotation",
		"enabled", "encryption", "algorithm", "authentication", "auth", "reset", "validation", "condition",
		"image", "repository", "resource", "on", "each", "count", "lifecycle", "special":
		return true
	}
	return false
}

// isUpperCase reports whether text has no lowercase letters, like an environment variable's name.
func isUpperCase(text string) bool { return text == strings.ToUpper(text) }

// isEnumValue reports whether text is a usual value of a setting, as in http_tokens: required.
func isEnumValue(text string) bool {
	switch strings.ToLower(text) {
	case "required", "optional", "enabled", "disabled", "always", "never", "auto", "none", "yes", "no", "on", "off",
		"allow", "deny":
		return true
	}
	return false
}

// isIdentifierKey reports whether the scalars under key identify a resource, a file or a type.
func isIdentifierKey(key string) bool {
	switch key {
	case "apiVersion", "kind", "name", "namespace", "type", "description", "image", "chart", "release", "version",
		"source", "op", "path", "from", "target", "behavior", "envs", "files", "cmd":
		return true
	}
	return false
}
