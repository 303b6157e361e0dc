package value

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Describe returns a noun phrase for v, including a scalar's value: `the string "a"`. A number appears as its source
// literal, so that the user can search for it.
func (v Value) Describe() string {
	switch v.Kind() {
	case None, Null:
		return "null"
	case Bool:
		return v.Text()
	case Int, BigInt, Float:
		return "the number " + truncate(v.Text())
	case String:
		return "the string " + v.Preview()
	case Tagged:
		tag, _ := v.Tag()
		return "a value tagged " + tag
	default:
		return "a " + v.Kind().String()
	}
}

// Preview returns a truncated form of v for messages and traces. A number appears in canonical form.
func (v Value) Preview() string {
	var b strings.Builder
	v.writePreview(&b)
	return truncate(b.String())
}

// maxPreviewLength is the maximum number of characters of a value in a message.
const maxPreviewLength = 60

func truncate(text string) string {
	if runes := []rune(text); len(runes) > maxPreviewLength {
		return string(runes[:maxPreviewLength]) + "…"
	}
	return text
}

// writePreview writes v, and stops once b is certain to contain maxPreviewLength characters.
func (v Value) writePreview(b *strings.Builder) {
	const maxBytes = utf8.UTFMax * maxPreviewLength
	switch v.Kind() {
	case String:
		b.WriteString(strconv.Quote(v.Str()[:min(len(v.Str()), maxBytes)]))
	case List:
		b.WriteByte('[')
		for i := 0; i < v.Len() && b.Len() <= maxBytes; i++ {
			if i > 0 {
				b.WriteString(", ")
			}
			v.Item(i).writePreview(b)
		}
		b.WriteByte(']')
	case Map:
		b.WriteByte('{')
		for i, e := range v.Entries() {
			if b.Len() > maxBytes {
				break
			}
			if i > 0 {
				b.WriteString(", ")
			}
			b.WriteString(e.Name() + ": ")
			e.Value.writePreview(b)
		}
		b.WriteByte('}')
	case Func, Type:
		fmt.Fprintf(b, "<%s %s>", v.Kind(), v.Box().Of.Name())
	case Tagged:
		tag, inner := v.Tag()
		b.WriteString(tag + " ")
		inner.writePreview(b)
	default:
		b.WriteString(v.CanonicalText())
	}
}
