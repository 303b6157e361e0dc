package secrets

import (
	"slices"
	"strings"

	"yisp/internal/diag"
)

// maxEmbeddingDepth bounds the strings within strings that are parsed.
const maxEmbeddingDepth = 4

var (
	yamlStartPattern = compileLazily(`^(?:\s*(?:#.*|---)\n)*[\s-]*(?:[{\[]|["']?[\w./-]+["']?:(?:\s|$))`)
	sectionPattern   = compileLazily(`^\s*\[+([\w. "'-]+)\]+\s*(?:$|[#;])`)
	fieldPattern     = compileLazily(`^([\s-]*)["']?([\w./-]+)["']?\s*(?::\s|:$|=)`)
	anchorPattern    = compileLazily(`[:-] +&(?P<name>\w\S*) (?P<value>.*)`)
	pairPattern      = compileLazily(`(?i)\bname"?\s*[:=]\s*["']?(?P<name>[\w.-]+)["']?[,\s]+"?value"?\s*[:=][ \t]*` +
		`(?P<value>"(?:[^"\\\n]|\\.)*"[^\s,}]*|.*)`)
)

// parseEmbedded parses a string whose context is c: as an HCL expression if it is one, and otherwise as YAML or JSON.
func parseEmbedded(text string, c keyContext, isInput bool) *tokenizedSource {
	c.origins, c.tag = nil, ""
	c.depth++
	s := newSource(&diag.File{Text: text}, diag.Span{To: len(text)}, func(string) bool { return false })
	var parsed syntaxTree
	switch {
	case c.depth > maxEmbeddingDepth:
	case strings.HasPrefix(text, "${"):
		parsed = parseHCLExpression(s.file)
	case yamlStartPattern().MatchString(text):
		parsed = parseYAML(s.file, s.part)
	}
	s.buildTokens(parsed, c, isInput)
	return s
}

// mayBeDocument reports whether text has lines or starts with a bracket.
func mayBeDocument(text string) bool {
	return strings.Contains(text, "\n") || strings.IndexAny(strings.TrimPrefix(text, "$"), "{[") == 0
}

// findEmbeddedCredentials finds the secrets of a document in a string, such as a file in a ConfigMap, a patch in
// a kustomization or the argument of jsonencode. It reports whether all of text could be parsed.
func findEmbeddedCredentials(text string, c keyContext) (spans []diag.Span, isParsed bool) {
	if !mayBeDocument(text) {
		return nil, false
	}
	s := parseEmbedded(text, c, false)
	levels := findSinkLevels(s)
	for _, t := range s.tokens {
		t.context.level = levels.getLevel(t) // An alias may put the value under a credential's name.
		isAction := strings.HasSuffix(strings.TrimRight(text[:t.From], " -"), "{{")
		if t.kind != unparsedToken && !isAction && !startsWithSubstitution(t.text) {
			for _, span := range s.findRedactions(t, showAllInputs) {
				spans = append(spans, trimQuotes(text, span))
			}
		}
	}
	if s.isParsed {
		return spans, true
	}
	spans = append(spans, findSubmatches(pairPattern(), text, isCredentialPair)...)
	// Without a tree, any alias may be under a credential's name.
	isAliased := func(name, _ string) bool { return strings.Contains(text, "*"+name) }
	return slices.Concat(spans, findSubmatches(anchorPattern(), text, isAliased), findGroupedCredentials(text)), false
}

// findGroupedCredentials finds, in text that is not YAML, the values under a section header that names credentials,
// and those that are indented under such a key. It serves TOML, INI and templates.
func findGroupedCredentials(text string) (spans []diag.Span) {
	hasSecret := strings.Contains(text, "kind: Secret")
	var sectionLevel, blockLevel sensitivity
	blockIndent, end := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		if header := sectionPattern().FindStringSubmatch(line); header != nil {
			sectionLevel = getPathSensitivity(header[1])
			continue
		}
		rest := strings.TrimLeft(line, " \t-")
		indent := len(line) - len(rest)
		if indent <= blockIndent && strings.TrimSpace(rest) != "" && !startsWithSubstitution(rest) {
			blockLevel = public
		}
		lineLevel, key := max(sectionLevel, blockLevel), ""
		if field := fieldPattern().FindStringSubmatch(line); field != nil {
			key, rest = field[2], line[len(field[0]):]
		}
		if key != "" && lineLevel < secret {
			lineLevel = lineLevel.enterKey(key)
		}
		if hasSecret && (key == "data" || key == "stringData") {
			lineLevel = secret
		}
		span := trimQuotes(text, diag.Span{From: end - len(rest), To: end})
		switch literal := text[span.From:span.To]; {
		case strings.Trim(literal, "{}[]|>+-,") == "":
			if key != "" && blockLevel == public {
				blockLevel, blockIndent = lineLevel, indent
			}
		case max(sectionLevel, blockLevel) > public && lineLevel.redactsText(nil, literal) &&
			!startsWithSubstitution(literal):
			spans = append(spans, span)
		}
	}
	return spans
}
