package secrets

import (
	"strings"
	"unicode"

	"yisp/internal/diag"
)

// inputFilter reports whether an input is known not to become a secret elsewhere.
type inputFilter func(token) bool

func showAllInputs(token) bool { return true }

// findRedactions returns the spans to redact in t.
func (s *tokenizedSource) findRedactions(t token, showsInput inputFilter) []diag.Span {
	isRedacted := true
	switch t.kind {
	case tagToken, referenceToken:
		isRedacted = s.mayBeUnquotedPassword(t, showsInput)
	case unparsedToken:
		isRedacted = credential.redactsText(nil, t.text)
	case commentToken:
		if showsInput(t) {
			return s.mapSpans(t, findCredentials(t.text, keyContext{}))
		}
	default:
		isUnknown := t.isInput && credential.redactsText(t.context.domains, t.text)
		switch {
		case !t.isSensitive() && (!isUnknown || showsInput(t)):
			return s.mapSpans(t, findCredentials(t.text, t.context))
		case t.context.tag == "fmt" || s.tree.isHCL:
			return s.excludeInterpolations(t.Span)
		case t.context.level == public && mayBeDocument(t.text):
			embedded := parseEmbedded(t.text, t.context, true)
			spans := findCredentials(t.text, t.context)
			for _, inner := range embedded.tokens {
				inner.origin = 0
				spans = append(spans, embedded.findRedactions(inner, showsInput)...)
			}
			return s.mapSpans(t, spans)
		}
	}
	if isRedacted {
		return []diag.Span{t.Span}
	}
	return nil
}

// isSensitive reports whether t is a secret, or reads or computes one, judging by the keys and names in its file.
func (t token) isSensitive() bool {
	switch t.kind {
	case literalToken:
		return t.context.redactsText(t.text)
	case referenceToken:
		return t.context.level >= credential || getPathSensitivity(t.text[1:]) > public
	}
	return t.kind == tagToken && t.context.level > public && t.text[0] == '!'
}

// isComputed reports whether t starts a call or is a reference.
func (t token) isComputed() bool {
	return t.kind == referenceToken || t.kind == tagToken && t.text[0] != '&'
}

func (t token) hasReference() bool {
	return t.kind == referenceToken || t.context.tag == "fmt" && strings.Contains(t.text, "(*")
}

// isDefined reports whether a tag or a reference, without its first character, may mean something in the file.
func (s *tokenizedSource) isDefined(name string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(name, "?", ""), ".")
	return s.bindings[first] || s.isBuiltin(name)
}

// identifierPattern matches the usual forms of a name, in which digits only end a word.
var identifierPattern = compileLazily(
	`^(?:(?:[A-Za-z][a-z]*\d?(?:[A-Z_=-][a-z]+\d?)*|[A-Z]+(?:_[A-Z]+)+|\d\d?)\??(?:\.|$))*$`)

// mayBeUnquotedPassword reports whether a tag, an anchor or a reference may be a password that starts with !, & or *.
func (s *tokenizedSource) mayBeUnquotedPassword(t token, showsInput inputFilter) bool {
	name := strings.TrimLeft(t.text, "!&*")
	isIdentifier := !t.isInValuesFile && identifierPattern().MatchString(name)
	switch {
	case t.text[0] == '&':
		return !t.hasArguments && (t.context.level > public || t.isInput && !showsInput(t))
	case name == "" || s.isDefined(name) || isReferenceTag(t.text):
		return false
	case t.context.level > public || t.isInValuesFile:
		isCode := t.isArgument || strings.Contains(name, ".") && isCredentialName(name)
		return !isIdentifier || t.kind == tagToken || !isCode
	}
	isCode := isIdentifier && (t.kind == referenceToken || t.hasArguments)
	return !isCode && t.isInput && !showsInput(t)
}

// mayBeTypo reports whether t, which starts with a name that is near a known one, is a typo rather than a password.
// What follows a dot may be near nothing.
func (t token) mayBeTypo() bool {
	_, members, hasDot := strings.Cut(t.text, ".")
	isCode := t.hasArguments || t.isArgument || t.context.level == public && !t.isInValuesFile
	return t.kind != literalToken && (!hasDot || isCode && identifierPattern().MatchString(members))
}

// excludeInterpolations returns the parts of a template at span that are outside its references.
func (s *tokenizedSource) excludeInterpolations(span diag.Span) (spans []diag.Span) {
	text := s.file.Text[span.From:span.To]
	start := 0
	for _, match := range append(interpolationPattern().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if hasLetterOrDigit(text[start:match[0]]) || start == 0 && match[0] == len(text) {
			spans = append(spans, diag.Span{From: span.From + start, To: span.From + match[0]})
		}
		start = match[1]
	}
	return spans
}

// mapSpans converts spans in the value of t to spans in the file. It returns all of t if the value and the source
// text differ in more than quotes and white space.
func (s *tokenizedSource) mapSpans(t token, spans []diag.Span) []diag.Span {
	if len(spans) == 0 {
		return nil
	}
	offsets := make([]int, len(t.text))
	offset := t.From
	if quote := s.file.Text[offset]; quote == '"' || quote == '\'' {
		offset++
	}
	for index := range len(t.text) {
		if isSpace(t.text[index]) {
			continue
		}
		for offset < t.To && isSpace(s.file.Text[offset]) {
			offset++
		}
		if offset == t.To || s.file.Text[offset] != t.text[index] {
			return []diag.Span{t.Span}
		}
		offsets[index] = offset
		offset++
	}
	spans = splitSpans(t.text, spans)
	for index, span := range spans {
		spans[index] = diag.Span{From: offsets[span.From], To: offsets[span.To-1] + 1}
	}
	return spans
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// isPlainName reports whether text has only letters and dots, as most names do and few secrets do.
func isPlainName(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '.' })
}

func hasLetterOrDigit(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
