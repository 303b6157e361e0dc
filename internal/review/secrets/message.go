package secrets

import (
	"slices"
	"strconv"
	"strings"

	"yisp/internal/diag"
)

// errorContext describes the source lines that an error quotes, to decide what to redact in its message.
type errorContext struct {
	// redacted has the texts that are redacted on those lines, and visible is the rest of the lines.
	redacted    []string
	visibleText string
	// isComputed is set if a value at one of the error's positions may be computed from a secret.
	isComputed bool
	// repeatsArgument is set if that value may be in the message without quotes, as a path or as the message itself.
	repeatsArgument bool
}

func (r *Redactor) getErrorContext(e *diag.Error) *errorContext {
	if r.errorContexts[e] == nil {
		r.errorContexts[e] = &errorContext{isComputed: e.Secret}
		for _, labeled := range append([]diag.LabeledPos{{Pos: e.Pos}}, e.Related...) {
			if labeled.Pos != 0 {
				r.addPosition(e, r.policy.getSource(r.origins, labeled.Pos), labeled.Pos)
			}
		}
	}
	return r.errorContexts[e]
}

// addPosition adds the line of s at pos, and the rest of the call that starts there, to the context of e.
func (r *Redactor) addPosition(e *diag.Error, s *tokenizedSource, pos diag.Pos) {
	const maxCallLength = 4 << 10
	errCtx, part, valueTokens := r.errorContexts[e], s.file.ExcerptSpan(s.file.Offset(pos)), s.getValueTokens(pos)
	if len(valueTokens) > 0 {
		part.To = max(part.To, min(valueTokens[0].end, part.To+maxCallLength))
	}
	spans := r.FindRedactions(e, s.file, part)
	errCtx.visibleText += diag.Redact(s.file.Text, part, spans) + "\n"
	for _, text := range getSubstrings(s.file.Text, spans) {
		// A message quotes only the valid prefix of a malformed reference.
		if name := namePattern().FindString(text); name != "" {
			_, members, _ := strings.Cut(text, ".") // A hint may suggest these after another name.
			errCtx.redacted = append(errCtx.redacted, name, name[1:], "&"+name[1:], members)
		}
		_, assigned, _ := strings.Cut(strings.Trim(text, `"'`), "=")
		errCtx.redacted = append(errCtx.redacted, strings.Trim(text, `"'`), strings.TrimLeft(text, "!*&"), assigned)
		// A parser or a path may have split the text.
		errCtx.redacted = append(errCtx.redacted, findRandomLookingTokens(text)...)
	}
	tokens := s.getTokens(part)
	isLiteral := len(valueTokens) > 0 && valueTokens[0].kind == literalToken
	if isLiteral || !isTemplateStub(s.file) && !slices.ContainsFunc(tokens, token.isComputed) {
		return
	}
	errCtx.isComputed = errCtx.isComputed || r.hasSecrets() || !r.keepsInputsPublic()
	errCtx.repeatsArgument = errCtx.repeatsArgument || slices.ContainsFunc(tokens, mayRepeatArgument) &&
		slices.ContainsFunc(tokens, token.hasReference) && r.hasSecrets()
}

// mayRepeatArgument reports whether t starts a call whose error may contain an argument without quotes.
func mayRepeatArgument(t token) bool {
	return t.kind == tagToken && (t.text == "!error" || t.text == "!assert" || takesPathOrCommand(t.text[1:]))
}

func (s *errorContext) showsText(text string) bool { return len(findWords(s.visibleText, text)) > 0 }

var (
	// These are a quoted string, which may be truncated, and a number that is described as a value.
	messageValuePattern = compileLazily(`(the string |, not )?("(?:[^"\\…]|\\.)*(?:…"?|")|` + "`[^`]*`" +
		`)|(the number )([^\s,;]+)`)
	wordPattern  = compileLazily(`[^\s"'(),:;]+`)
	prosePattern = compileLazily(`^(?:[*!A-Z]?[a-z./_?]*|.{1,5})$`)
)

// RedactMessage returns text, which is the message of e or one of its hints or labels, without secrets.
func (r *Redactor) RedactMessage(e *diag.Error, text string) string {
	if text == "" || r.policy.ShowSecrets {
		return text
	}
	r.findDocumentSecretsOnce()
	errCtx := r.getErrorContext(e)
	spans := slices.Concat(findURLCredentials(text), findOptionPasswords(text))
	for _, match := range messageValuePattern().FindAllStringSubmatchIndex(text, -1) {
		span := diag.Span{From: max(match[4], match[8]), To: match[1]}
		isValue := match[2] >= 0 || match[6] >= 0 || strings.ContainsAny(text[max(0, span.From-2):span.From], "[{:")
		if r.mayBeSecret(text[span.From:span.To], isValue, text == e.Message, errCtx) {
			spans = append(spans, span)
		}
	}
	var suspects []diag.Span
	if errCtx.isComputed {
		suspects = r.findKnownSecrets(text)
	}
	for _, redacted := range errCtx.redacted {
		// A shorter word is indistinguishable from the rest of the sentence.
		const minLength = 4
		if len(redacted) >= minLength || len(redacted) > 1 && strings.IndexAny(redacted, "!*&") == 0 {
			suspects = append(suspects, findWords(text, redacted)...)
		}
	}
	for _, match := range wordPattern().FindAllStringIndex(text, -1) {
		word := text[match[0]:match[1]]
		isArgument := errCtx.repeatsArgument && text == e.Message && !prosePattern().MatchString(word)
		if isArgument || errCtx.isComputed && r.isSecretText(word) {
			suspects = append(suspects, diag.Span{From: match[0], To: match[1]})
		}
	}
	isVisible := func(span diag.Span) bool { return errCtx.showsText(text[span.From:span.To]) }
	return redactSpans(text, append(spans, slices.DeleteFunc(suspects, isVisible)...))
}

// mayBeSecret classifies a quoted string or a number in a message or a hint. It may have been computed, escaped or
// truncated. Unless isValue is set, it may also be the name of a field, an option or a resource.
func (r *Redactor) mayBeSecret(quoted string, isValue, isInMessage bool, errCtx *errorContext) bool {
	text, err := strconv.Unquote(quoted)
	if err != nil {
		text = strings.Trim(quoted, `"…`)
	}
	isValue = isValue || strings.Contains(quoted, "…")
	switch {
	case text != "" && slices.Contains(errCtx.redacted, text) || findCredentials(text, r.policy.newContext(nil)) != nil:
		return isValue || !errCtx.showsText(text)
	case (errCtx.isComputed || errCtx.redacted != nil) && r.isSecretText(text):
		return !errCtx.showsText(text)
	case !errCtx.isComputed && errCtx.redacted == nil, errCtx.showsText(text), r.isTooSimpleForSecret(text):
		return false
	case !isValue && (!errCtx.isComputed || !isInMessage || isPlainName(text) && !isUpperCase(text)):
		return false
	}
	output := r.findOutput(0, text)
	return !output.Exists() || !r.isPublic(output)
}

// findWords returns the spans at which text has word, other than as part of a longer name.
func findWords(text, word string) []diag.Span {
	if word == "" {
		return nil
	}
	return slices.DeleteFunc(findOccurrences(text, word), func(span diag.Span) bool {
		return hasLetterOrDigit(text[max(0, span.From-1):span.From] + text[span.To:min(len(text), span.To+1)])
	})
}
