package dangling

import (
	"iter"
	"strings"

	"yisp/internal/diag"
)

// maxWordLength is the maximum length of a label with its key. No name is longer.
const maxWordLength = 253 + 1 + 63 + 1 + 63

// typoIndex finds the words that are one typo away from another, without a full scan.
//
// Two words that differ by one insertion, deletion, substitution or transposition become equal when at most one letter
// is deleted from each. So a word is indexed under itself and under each single deletion.
type typoIndex map[string][]string

// newTypoIndex indexes words. Their order breaks ties between near matches.
func newTypoIndex(words []string) typoIndex {
	l := typoIndex{}
	for _, word := range words {
		for key := range generateDeletions(word) {
			l[key] = append(l[key], word)
		}
	}
	return l
}

// findNearMatches yields the words of which word may be a typo. It may yield one more than once.
func (l typoIndex) findNearMatches(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range generateDeletions(word) {
			for _, intended := range l[key] {
				if isTypo(word, intended) && !yield(intended) {
					return
				}
			}
		}
	}
}

// generateDeletions yields word, and then word without each of its characters. Digits are kept, since isTypo ignores
// their insertion and deletion.
func generateDeletions(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if len(word) > maxWordLength || !yield(word) {
			return
		}
		for i := range len(word) {
			isRepeat := i > 0 && word[i] == word[i-1]
			if !isRepeat && !isDigit(word[i]) && !yield(word[:i]+word[i+1:]) {
				return
			}
		}
	}
}

// isTypo reports whether actual and intended differ by one edit that is unlikely to be deliberate. Different numbers,
// as in db-1 and db-2, and different short tags, as in zone-a and zone-b or db-ro and db-rw, are deliberate.
func isTypo(actual, intended string) bool {
	offset, actualPart, intendedPart := trimCommonAffixes(actual, intended)
	if max(len(actualPart), len(intendedPart)) > 2 || diag.EditDistance(actualPart, intendedPart) != 1 {
		return false
	}
	if len(actualPart) == 2 {
		return !isDigit(actualPart[0]) || !isDigit(actualPart[1])
	}
	if strings.ContainsAny(actualPart+intendedPart, "0123456789") {
		return false
	}
	const minWordLength = 3
	return max(len(findWordAt(actual, offset)), len(findWordAt(intended, offset))) >= minWordLength
}

// trimCommonAffixes returns the length of the common prefix of a and b, and both without their common prefix and
// suffix.
func trimCommonAffixes(a, b string) (offset int, inA, inB string) {
	for offset < min(len(a), len(b)) && a[offset] == b[offset] {
		offset++
	}
	inA, inB = a[offset:], b[offset:]
	for inA != "" && inB != "" && inA[len(inA)-1] == inB[len(inB)-1] {
		inA = inA[:len(inA)-1]
		inB = inB[:len(inB)-1]
	}
	return offset, inA, inB
}

// findWordAt returns the run of letters and digits in text that touches offset.
func findWordAt(text string, offset int) string {
	const separators = "-_./:="
	start := strings.LastIndexAny(text[:offset], separators) + 1
	if length := strings.IndexAny(text[offset:], separators); length >= 0 {
		return text[start : offset+length]
	}
	return text[start:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
