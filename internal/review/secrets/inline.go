package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"yisp/internal/diag"
)

// findCredentials returns the sorted spans of the credentials inside text, which is a string whose context is c.
func findCredentials(text string, c keyContext) []diag.Span {
	spans := slices.Concat(findURLCredentials(text), findOptionPasswords(text), findSecretLiterals(text))
	// This rules out most strings without parsing them, as every string of a build is tested.
	if !hasCredentialStem(text) && !containsAny(text, "sensitive", "op:", `op"`, "ata:", "IDENTIFIED", "dentified") {
		return mergeSpans(spans)
	}
	embedded, isParsed := findEmbeddedCredentials(text, c)
	spans = slices.Concat(spans, embedded, findAssignedCredentials(text, isParsed))
	if strings.ContainsAny(text, " \t<") {
		spans = slices.Concat(spans, findNamedCredentials(text), findPrivateKeys(text))
	}
	if strings.ContainsAny(text, " \t<(") {
		spans = append(spans, findSubmatches(statementPattern(), text, isCredentialPair)...)
	}
	return mergeSpans(spans)
}

// isCredentialLiteral reports whether text, which follows a credential's name, is the credential itself.
func isCredentialLiteral(text string) bool {
	return credential.redactsText(nil, text) && !startsWithSubstitution(text)
}

// isCredentialPair reports whether text is a credential, given its name. The name is empty if the syntax implies it.
func isCredentialPair(name, text string) bool {
	return (name == "" || isCredentialName(name)) && isCredentialLiteral(text)
}

// startsWithSubstitution reports whether text starts with a variable or template action, such as
// $TOKEN or {{ .token }}.
func startsWithSubstitution(text string) bool {
	variable, isVariable := strings.CutPrefix(text, "$")
	if isVariable && variable != "" {
		return variable[0] == '{' || variable[0] == '(' || isUpperCase(variable)
	}
	return strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "(*") || text == "%s" || text == "%v"
}

// compileLazily returns a function that compiles pattern on its first call.
func compileLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// findSubmatches returns the span of the group called value in each match of pattern that accept accepts.
// It passes accept that group and the one called name.
func findSubmatches(pattern *regexp.Regexp, text string, accept func(name, value string) bool) (spans []diag.Span) {
	// A search for all matches can take quadratic time, so it runs on overlapping windows.
	const stride = 8 << 10
	for start := 0; start == 0 || start+stride < len(text); start += stride {
		for _, match := range pattern.FindAllStringSubmatchIndex(text[start:min(len(text), start+2*stride)], -1) {
			groups := map[string]diag.Span{}
			for index, group := range pattern.SubexpNames() {
				if match[2*index] >= 0 {
					groups[group] = diag.Span{From: start + match[2*index], To: start + match[2*index+1]}
				}
			}
			name, found := groups["name"], trimQuotes(text, groups["value"])
			if found.From < found.To && accept(text[name.From:name.To], text[found.From:found.To]) {
				spans = append(spans, found)
			}
		}
	}
	return spans
}

// trimQuotes returns span without the spaces at its ends, and without the quotes around it.
func trimQuotes(text string, span diag.Span) diag.Span {
	found := strings.TrimLeft(text[span.From:span.To], " \t\r\n")
	span.From, found = span.To-len(found), strings.TrimRight(found, " \t\r\n")
	for len(found) > 1 && (found[0] == '"' || found[0] == '\'') && found[len(found)-1] == found[0] {
		span.From, found = span.From+1, found[1:len(found)-1]
	}
	return diag.Span{From: span.From, To: span.From + len(found)}
}

// passwordTailRegexp matches the rest of a credential in a URL, which ends with its word or with its JSON string.
const passwordTailRegexp = `(?:[^\s"]|"[^\s,:}\]])*`

// shellWordRegexp matches one argument of a command.
const shellWordRegexp = `(?P<value>"[^"\n]*"|'[^'\n]*'|\S+)`

// quotedValueRegexp matches a string in quotes, inside which a quote is escaped or doubled.
const quotedValueRegexp = `(?P<value>(?:(?:"(?:[^"\\]|\\.)*")+|(?:'(?:[^'\\]|\\.)*')+)(?:\w[^\s,;)>]*)?)`

var (
	// A password may contain a slash or a space, and may start like a port. An image with a digest has none.
	userInfoPattern = compileLazily(`://[\w.-]+:\d+/[\w./-]+(?::[\w.-]+)?@sha\d+:` +
		`|://(?P<value>[^\s/]*:(?:[^\s/]*|` + passwordTailRegexp + `"?))@` +
		`|://(?P<value>[^\s/@]*:\d*(?:[^\d\s"/@][^\n"@]*|/[^\s"@]* \w[^\s"@]*))@` +
		`|https?://(?P<value>[^\s/:@"]+)@|(?P<value>[^\s"':=]*:\S[^\n]*?)@tcp\(`)
	queryPattern   = compileLazily(`[?&](?P<name>[\w.-]+)=(?P<value>[^\s&"',;]+)`)
	webhookPattern = compileLazily(`(?i)(?:://(?:web)?hooks?\.[^\s/]+|(?P<name>://[^\s"']*?)/(?:web)?hooks?(?:b2)?` +
		`|webhook\w*["']?[ \t]*[:=][ \t]*["']?https?://[^\s/]+|://api\.telegram\.org)/(?P<value>` +
		passwordTailRegexp + `)`)
	optionPattern = compileLazily(`\b(?:mysql|mariadb)(?:[^\n;|&]|\\\n)*?\s-p` + shellWordRegexp +
		`|\b(?:sshpass|login|mongo\w*)\b(?:[^\n;|&]|\\\n)*?\s-p *` + shellWordRegexp +
		`|\b(?:redis|valkey)-cli\b(?:[^\n;|&]|\\\n)*?\s-a +` + shellWordRegexp +
		`|\b(?:sqlcmd\b[^\n;|&]*?\s-P|ldap\w+\b[^\n;|&]*?\s-w) *` + shellWordRegexp +
		`|\bcurl\b(?:[^\n;|&]|\\\n)*?\s(?:-u *|--user[ =])` + shellWordRegexp)
	fromLiteralPattern = compileLazily(
		`--from-literal[= ]+(?:"[\w.-]+=(?P<value>[^"]*)|'[\w.-]+=(?P<value>[^']*)|[\w.-]+=` + shellWordRegexp + `)`)
	// These are a bearer token, a long option, a line of a properties file, and an XML element.
	namedPattern = compileLazily(`(?m)\b(?P<name>[Bb]earer) +(?P<value>[\w.~+/=-]+)` +
		`|(?P<name>--\w[\w.-]*) +(?P<value>"[^"\n]*"|'[^'\n]*'|[^\s-]\S*)` +
		`|^[ \t]*(?P<name>[\w.-]+)[ \t]+(?P<value>[^\s-]\S*)[ \t]*$` +
		`|(?P<name><[\w.-]+)[^<>]*>(?P<value>[^<]+)</`)
	// These are SQL, a Dockerfile, a netrc file, a call such as define('NAME', 'x'), and the forms of a pair in XML.
	statementPattern = compileLazily(
		`(?i:\b(?:identified\s+(?:(?:with|via)\s+\S+\s+)?(?:by|as|using)\s+(?:password\s*\(?)?` +
			`|(?:user|role|login)\s[^;]*?\s+password\s+e?` +
			`|set\s+password\b[^;=\n]*=\s*(?:password\s*\()?))` + quotedValueRegexp +
			`|\b(?:IDENTIFIED\s+BY|(?:machine\s+\S+|default)\s+login\s+\S+\s+password)\s+(?P<value>\S+)` +
			`|(?m:^|\s)(?i:ENV|SetEnv)[ \t]+(?P<name>\w+)[ \t]+(?P<value>(?:\\\n|.)+)` +
			`|\(\s*["'](?P<name>[\w.-]+)["']\s*,\s*` + quotedValueRegexp +
			`|\s(?i:value)=` + quotedValueRegexp + `[^<>]*?\s(?i:name|key)=["'](?P<name>[^"']+)` +
			`|(?i:name|key)(?:=["']|>)(?P<name>[^"'<>]+)(?:[^<>]*?\s(?i:value)=` + quotedValueRegexp +
			`|(?:</\w+|[^<>]*)>\s*<(?i:value)>(?P<value>[^<]+)|["'][^<>/]*>(?P<value>[^<]+)</)`)
	// fileNamePattern matches the end of the path of a configuration file, a certificate or an archive.
	fileNamePattern = compileLazily(
		`\.(?:ya?ml|json|toml|tf|env|txt|conf|properties|pem|crt|key|git|t?gz|zip)(?:$|[?#/])`)
	privateKeyPattern = compileLazily(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY.*?(?:-----END [A-Z0-9 ]*-*|\z)`)
	// A quoted value may span lines, and so may an unquoted one with a backslash before each line end.
	multilinePattern = compileLazily(`^(?s:""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"|'[^']*')`)
	valuePattern     = compileLazily(`^(?:(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[^\s,;)}\]]*|(?:\S\\\n|[^\n])*)`)
	argumentPattern  = compileLazily(`^` + shellWordRegexp)
)

// findURLCredentials finds user information, query parameters that are credentials, and the path of a webhook.
func findURLCredentials(text string) (spans []diag.Span) {
	if !strings.Contains(text, "://") && !strings.Contains(text, "@tcp(") {
		return nil
	}
	if strings.Contains(text, "@") {
		spans = findSubmatches(userInfoPattern(), text, func(_, userInfo string) bool {
			return !startsWithSubstitution(trimUserName(userInfo))
		})
	}
	if strings.Contains(text, "?") {
		spans = append(spans, findSubmatches(queryPattern(), text, func(name, parameter string) bool {
			name = strings.ToLower(name)
			isSignature := name == "key" || name == "auth" || name == "sig" || strings.HasSuffix(name, "signature")
			return (isSignature || isCredentialName(name)) && !startsWithSubstitution(parameter)
		})...)
	}
	if containsAny(strings.ToLower(text), "hook", "telegram") {
		spans = append(spans, findSubmatches(webhookPattern(), text, isWebhookToken)...)
	}
	return spans
}

// isWebhookToken reports whether path is the credential of a webhook. If only a directory called hooks or webhooks
// suggests so, prefix is the URL before that, and the URL may be that of a repository or a file.
func isWebhookToken(prefix, path string) bool {
	host, _, _ := strings.Cut(strings.TrimPrefix(prefix, "://"), "/")
	isRepository := slices.Contains([]string{"github.com", "raw.githubusercontent.com", "gitlab.com"}, host)
	isFile := prefix != "" && fileNamePattern().MatchString(path) && len(findRandomLookingTokens(path)) == 0
	return !isRepository && !isFile && !startsWithSubstitution(path)
}

// isAssignment reports whether text is KEY=VALUE, like a generator's literal and unlike its KEY=PATH.
func isAssignment(text string) bool {
	key, assigned, _ := strings.Cut(text, "=")
	return assigned != "" && strings.TrimFunc(key, isNameRune) == "" && !fileNamePattern().MatchString(assigned)
}

// findOptionPasswords finds the passwords that well-known programs take in a short option, as in mysql -px.
func findOptionPasswords(text string) []diag.Span {
	if !containsAny(text, " -p", " -a", " -u", " -P", " -w", " --user") {
		return nil
	}
	return findSubmatches(optionPattern(), text, func(_, argument string) bool {
		return !startsWithSubstitution(trimUserName(argument))
	})
}

// findSecretLiterals finds the values that kubectl's --from-literal takes, unless text only creates a ConfigMap.
func findSecretLiterals(text string) []diag.Span {
	if !strings.Contains(text, "--from-literal") {
		return nil
	}
	if containsAny(text, " configmap ", " cm ") && !strings.Contains(text, " secret ") {
		return nil
	}
	return findSubmatches(fromLiteralPattern(), text, isCredentialPair)
}

// findNamedCredentials finds the credentials that no colon or equals sign connects to their names.
func findNamedCredentials(text string) []diag.Span {
	return findSubmatches(namedPattern(), text, func(name, found string) bool {
		// A word of letters is prose, unless it follows an element or a dotted name.
		isProse := isPlainName(strings.Trim(found, "`,;:()")) && !strings.ContainsAny(strings.Trim(name, "."), "<.")
		isNamed := isCredentialName(name) || name == "requirepass"
		return isNamed && !isProse && found[0] != '/' && found[0] != '<' && isCredentialLiteral(found)
	})
}

// findPrivateKeys finds the private keys in PEM form.
func findPrivateKeys(text string) (spans []diag.Span) {
	for _, match := range privateKeyPattern().FindAllStringIndex(text, -1) {
		spans = append(spans, diag.Span{From: match[0], To: match[1]})
	}
	return spans
}

// findAssignedCredentials finds the text that follows a credential's name and a colon or an equals sign.
// If isParsed is set, text is a document, and its collections are left to findEmbeddedCredentials.
func findAssignedCredentials(text string, isParsed bool) (spans []diag.Span) {
	for offset := 0; offset < len(text); offset++ {
		if text[offset] != '=' && text[offset] != ':' {
			continue
		}
		name, isInQuotes := findAssignedName(text, offset)
		rest := strings.TrimLeft(text[offset+1:], " \t")
		if !isCredentialAssignment(name, text[offset], rest) {
			continue
		}
		if isParsed && (strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "[")) {
			continue
		}
		found := valuePattern().FindString(rest)
		if strings.HasPrefix(name, "-") {
			found = argumentPattern().FindString(rest)
		} else if text[offset] == '=' && !isInQuotes {
			found = max(found, multilinePattern().FindString(rest))
		}
		start := len(text) - len(rest)
		span := trimQuotes(text, diag.Span{From: start, To: start + len(found)})
		if literal := text[span.From:span.To]; strings.Trim(literal, `{[|>-"' `) != "" && isCredentialLiteral(literal) {
			spans = append(spans, span)
		}
		offset = max(offset, span.To-1)
	}
	return spans
}

// isCredentialAssignment reports whether rest, which follows name and a colon or an equals sign, starts with a
// credential.
func isCredentialAssignment(name string, operator byte, rest string) bool {
	if isCredentialName(name) || operator == '=' && getPathSensitivity(name) != public {
		return true
	}
	const maxValueLength = 200 // This keeps the cost of each operator constant.
	line, _, _ := strings.Cut(rest[:min(len(rest), maxValueLength)], "\n")
	return isAuthCredential(name, line)
}

// findAssignedName returns the name before the colon or the equals sign at offset, or "", and whether a quote
// precedes the name.
func findAssignedName(text string, offset int) (name string, isInQuotes bool) {
	before := strings.TrimRight(text[:offset], " \"'\\")
	prefix := strings.TrimRightFunc(before, isNameRune)
	previous := prefix[max(0, len(prefix)-1):]
	// In an ARN, an image or a URL, as in arn:…:secret:db and repo/token:1.0, a colon assigns nothing.
	if text[offset] == ':' && strings.ContainsAny(previous, ":/@") {
		return "", false
	}
	return before[len(prefix):], strings.ContainsAny(previous, `"'`)
}

func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-' || r == '.'
}

func containsAny(text string, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(text, substring) })
}

// interpolationPattern matches a reference in a fmt string or in an HCL template.
var interpolationPattern = compileLazily(`\(\*[\w.?=-]+\)|\$\{[\w.\[\]-]+\}`)

// findCredentialInterpolations returns the references in template that are a whole credential,
// as in postgres://shop:${var.word}@db.
func findCredentialInterpolations(template string, c keyContext) (references []string) {
	if !containsAny(template, "(*", "${") {
		return nil
	}
	filled := interpolationPattern().ReplaceAllStringFunc(template, func(reference string) string {
		return strings.Repeat("x", len(reference)-1) + "1"
	})
	for _, span := range findCredentials(filled, c) {
		found := trimUserName(template[span.From:span.To])
		if interpolationPattern().FindString(found) == found {
			references = append(references, found)
		}
	}
	return references
}

// trimUserName returns a credential without the user name that precedes it, as in user:password.
func trimUserName(found string) string { return found[strings.IndexByte(found, ':')+1:] }
