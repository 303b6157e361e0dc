package secrets

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"

	"yisp/internal/diag"
)

const (
	// minSecretLength is the length below which a string occurs by chance.
	minSecretLength = 6
	// prefixLength is how much of a long secret identifies it. A message may have truncated the rest.
	prefixLength = 20
)

// secretSet finds known secrets in text that has no provenance, such as a message or another program's output.
type secretSet struct {
	// byPrefix has each secret, in lower case, by its first prefixLength bytes.
	byPrefix map[string]string
	// prefixLengths has the lengths of the prefixes that share their first minSecretLength bytes.
	prefixLengths map[string][]int
}

// isUnlikelyByChance reports whether text is unlikely to occur by chance, as a short word such as "postgres" does.
func isUnlikelyByChance(text string) bool {
	const maxWordLength = 10
	isWord := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) })
	return len(text) >= minSecretLength && (!isWord || len(text) > maxWordLength)
}

var (
	alphanumericPattern = compileLazily(`[\pL\d]+`)
	plainWordPattern    = compileLazily(`^(?:[A-Z]?[a-z]{1,15}|v?\d{1,3})$`)
)

// findRandomLookingTokens returns the runs of letters and digits in text that are neither a word nor part of a version.
func findRandomLookingTokens(text string) []string {
	return slices.DeleteFunc(alphanumericPattern().FindAllString(text, -1), plainWordPattern().MatchString)
}

// add adds text if it is distinctive, both as it is and in base64.
func (s *secretSet) add(text string) {
	if text = strings.TrimSpace(text); !isUnlikelyByChance(text) {
		return
	}
	if s.byPrefix == nil {
		s.byPrefix, s.prefixLengths = map[string]string{}, map[string][]int{}
	}
	forms := []string{text}
	for offset := range 3 { // The encoding of text within a longer string depends on its offset.
		aligned := text[offset:]
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(aligned[:len(aligned)/3*3])))
	}
	for _, form := range slices.DeleteFunc(forms, func(form string) bool { return len(form) < minSecretLength }) {
		form = toLowerASCII(form)
		prefix := form[:min(len(form), prefixLength)]
		s.byPrefix[prefix] = form
		if start := prefix[:minSecretLength]; !slices.Contains(s.prefixLengths[start], len(prefix)) {
			s.prefixLengths[start] = append(s.prefixLengths[start], len(prefix))
		}
	}
}

// find returns the spans at which text contains a secret, in either case.
func (s *secretSet) find(text string) (spans []diag.Span) {
	if len(s.byPrefix) == 0 {
		return nil
	}
	lower := toLowerASCII(text)
	for offset := 0; offset+minSecretLength <= len(text); offset++ {
		for _, length := range s.prefixLengths[lower[offset:offset+minSecretLength]] {
			found, isFound := s.byPrefix[lower[offset:min(len(text), offset+length)]]
			if !isFound {
				continue
			}
			if !strings.HasPrefix(lower[offset:], found) { // It is escaped or truncated, or is another secret.
				found, _, _ = strings.Cut(lower[offset:], "\n")
			}
			// The ends of a secret in base64 depend on what is around it.
			start := len(strings.TrimRightFunc(text[:offset], isBase64Rune))
			end := len(text) - len(strings.TrimLeftFunc(text[offset+len(found):], isBase64Rune))
			spans = append(spans, diag.Span{From: start, To: end})
			offset = end - 1
			break
		}
	}
	return spans
}

func isBase64Rune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' }

// toLowerASCII is like strings.ToLower, but keeps every byte at its offset.
func toLowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if isUpperASCII(c) {
			lower[i] = c - 'A' + 'a'
		}
	}
	return string(lower)
}
