package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// characterMask replaces each character that yaml.v3 would reject with a private-use character. The parser treats those
// as letters and determines the context as usual, and columns are preserved. The zero mask replaces nothing.
type characterMask struct {
	// star replaces a '*' that may start a reference, and questionMark a '?' in that reference. yaml.v3 rejects `*a.b`,
	// and any alias whose anchor it has not seen.
	star, questionMark string
	// bang replaces the '!' of a tag directly before a comma or a closing bracket, as in {a: !int, b: !int}. yaml.v3
	// would read that character as part of the tag.
	bang string
	// backslash replaces the one in `\/`, and the two in a surrogate pair such as `\ud83d\ude00`. JSON has these
	// escapes, and yaml.v3 does not.
	backslash string
}

// The range of mask characters. They share their first UTF-8 byte, which makes them fast to search for.
const (
	firstPrivateUse, lastPrivateUse = '\ue000', '\uefff'
	privateUseLeadByte              = "\xee"
)

// newCharacterMask returns a mask whose characters do not occur in text, even as escapes. It returns false if too few
// are unused.
func newCharacterMask(text string) (characterMask, bool) {
	if !strings.Contains(text, "*") && !strings.Contains(text, "!") && !strings.Contains(text, `\`) {
		return characterMask{}, true
	}
	used := findPrivateUseRunes(text)
	var free []string
	for r := firstPrivateUse; r <= lastPrivateUse; r++ {
		if !used[r] {
			free = append(free, string(r))
		}
		if len(free) == 4 {
			return characterMask{star: free[0], questionMark: free[1], backslash: free[2], bang: free[3]}, true
		}
	}
	return characterMask{}, false
}

// findPrivateUseRunes returns a superset of the private-use characters in text, including escaped ones.
func findPrivateUseRunes(text string) map[rune]bool {
	used := map[rune]bool{}
	if strings.Contains(text, privateUseLeadByte) {
		for _, r := range text {
			if r >= firstPrivateUse {
				used[r] = true
			}
		}
	}
	for afterBackslash := range strings.SplitSeq(text, `\`) {
		if r, ok := parseUnicodeEscape(afterBackslash); ok {
			used[r] = true
		}
	}
	return used
}

// parseUnicodeEscape reads the "u00e9" or "U000000e9" that s starts with.
func parseUnicodeEscape(s string) (rune, bool) {
	width := len("u0000")
	if strings.HasPrefix(s, "U") {
		width = len("U00000000")
	}
	if len(s) < width || s[0] != 'u' && s[0] != 'U' {
		return 0, false
	}
	code, err := strconv.ParseUint(s[1:width], 16, 31)
	return rune(code), err == nil
}

// parseJSONOnlyEscape parses the escape at the start of s, without its backslash, if only JSON has it. It returns the
// escape's length in s, or 0.
func parseJSONOnlyEscape(s, backslash string) (r rune, length int) {
	const surrogateLength = len("uD83D")
	if strings.HasPrefix(s, "/") {
		return '/', 1
	}
	if !strings.HasPrefix(s, "u") || len(s) < surrogateLength ||
		!strings.HasPrefix(s[surrogateLength:], backslash+"u") {
		return 0, 0
	}
	high, _ := parseUnicodeEscape(s)
	low, _ := parseUnicodeEscape(s[surrogateLength+len(backslash):])
	if r = utf16.DecodeRune(high, low); r == utf8.RuneError {
		return 0, 0
	}
	return r, surrogateLength + len(backslash) + surrogateLength
}

func (m characterMask) isEmpty() bool { return m.star == "" }

// apply returns the masked text for the parser.
func (m characterMask) apply(text string) string {
	if m.isEmpty() {
		return text
	}
	text = maskTokens(text, '*', m.maskReference)
	text = maskTokens(text, '!', m.maskBareTag)
	return maskTokens(text, '\\', m.maskEscape)
}

// maskFunc returns the replacement for text[offset:end], or "" if that range is unchanged.
type maskFunc func(text string, offset int) (masked string, end int)

// maskTokens calls maskToken at each occurrence of the byte first, and resumes the search at the token's end.
func maskTokens(text string, first byte, maskToken maskFunc) string {
	var b strings.Builder
	copied := 0
	for offset := indexFrom(text, 0, first); offset >= 0; {
		masked, end := maskToken(text, offset)
		if masked != "" {
			if copied == 0 {
				b.Grow(len(text) + len(text)/8)
			}
			b.WriteString(text[copied:offset])
			b.WriteString(masked)
			copied = end
		}
		offset = indexFrom(text, end, first)
	}
	if copied == 0 {
		return text
	}
	b.WriteString(text[copied:])
	return b.String()
}

func (m characterMask) maskReference(text string, offset int) (masked string, end int) {
	if !mayStartNode(text, offset) {
		return "", offset + 1
	}
	end = offset + 1 + ReferencePrefixLength(text[offset+1:])
	return m.star + strings.ReplaceAll(text[offset+1:end], "?", m.questionMark), end
}

// tagTerminators are the characters that cannot be in a tag.
const tagTerminators = " \t\r\n,[]{}<\"'#"

// maskBareTag turns a tag that is followed by a comma or a closing bracket into a plain scalar.
func (m characterMask) maskBareTag(text string, offset int) (masked string, end int) {
	if !mayStartNode(text, offset) {
		return "", offset + 1
	}
	length := strings.IndexAny(text[offset:], tagTerminators)
	if length < 0 {
		return "", len(text)
	}
	end = offset + length
	if strings.IndexByte(",]}", text[end]) < 0 {
		return "", end
	}
	return m.bang + strings.ReplaceAll(text[offset+1:end], "?", m.questionMark), end
}

func (m characterMask) maskEscape(text string, offset int) (masked string, end int) {
	_, length := parseJSONOnlyEscape(text[offset+1:], `\`)
	if length == 0 {
		return "", offset + len(`\\`) // this skips what is escaped, which may be another backslash
	}
	end = offset + 1 + length
	return strings.ReplaceAll(text[offset:end], `\`, m.backslash), end
}

// indexFrom returns the offset of the first c at or after from, or -1.
func indexFrom(text string, from int, c byte) int {
	i := strings.IndexByte(text[min(from, len(text)):], c)
	if i < 0 {
		return -1
	}
	return from + i
}

// mayStartNode reports whether a node could start at offset, based on the preceding character.
func mayStartNode(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	return offset == 0 || isLineBreak(before) || strings.ContainsRune(" \t[{,:?", before)
}

// isLineBreak reports whether r ends a line for yaml.v3.
func isLineBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029
}

// restore replaces the mask characters in s with the original ones.
func (m characterMask) restore(s string) string {
	if !strings.Contains(s, privateUseLeadByte) {
		return s
	}
	s = strings.ReplaceAll(s, m.star, "*")
	s = strings.ReplaceAll(s, m.questionMark, "?")
	s = strings.ReplaceAll(s, m.bang, "!")
	return strings.ReplaceAll(s, m.backslash, `\`)
}

// unescape decodes the masked escapes in s, the value of a double-quoted scalar.
func (m characterMask) unescape(s string) string {
	if !strings.Contains(s, m.backslash) {
		return s
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, m.backslash)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		r, length := parseJSONOnlyEscape(after, m.backslash)
		b.WriteRune(r)
		s = after[length:]
	}
}
