package diag

import "strings"

// RedactedPlaceholder is the placeholder for a secret.
const RedactedPlaceholder = "(hidden)"

// Span is the half-open byte range from From to To.
type Span struct {
	From, To int
}

// Redactor keeps secrets out of a report. This package does not know what a secret is.
type Redactor interface {
	// FindRedactions returns the spans to redact in the part of f that is quoted for e.
	// They are sorted and do not overlap.
	FindRedactions(e *Error, f *File, quoted Span) []Span
	// RedactMessage returns text, which is e's message or one of its hints or labels, without secrets.
	RedactMessage(e *Error, text string) string
}

type noRedactor struct{}

func (noRedactor) FindRedactions(*Error, *File, Span) []Span  { return nil }
func (noRedactor) RedactMessage(_ *Error, text string) string { return text }

// Redact returns the span part of text with each of secrets replaced by RedactedPlaceholder. The secrets are sorted,
// and may extend beyond part.
func Redact(text string, part Span, secrets []Span) string {
	var b strings.Builder
	next := part.From
	for _, secret := range secrets {
		if secret.To <= next || secret.From >= part.To {
			continue
		}
		b.WriteString(text[next:max(next, secret.From)])
		b.WriteString(RedactedPlaceholder)
		next = min(secret.To, part.To)
	}
	b.WriteString(text[next:part.To])
	return b.String()
}
