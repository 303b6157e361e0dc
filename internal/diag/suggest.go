package diag

import (
	"fmt"
	"strings"
	"unicode"
)

// FindNearMatch returns the candidate of which word is most likely a typo, or "".
func FindNearMatch(word string, candidates []string) string {
	const maxLength = 200 // the edit distance takes quadratic time
	if len(word) > maxLength {
		return ""
	}
	lower := strings.ToLower(word)
	best := ""
	// One edit is allowed for every three letters.
	distanceLimit := len(word)/3 + 1
	if len(word) == 2 {
		distanceLimit++
	}
	for _, c := range candidates {
		if c == word || max(len(c)-len(word), len(word)-len(c)) >= distanceLimit {
			continue
		}
		if d := EditDistance(lower, strings.ToLower(c)); d < distanceLimit {
			best = c
			distanceLimit = d
		}
	}
	return best
}

// IsTypo reports whether key is so similar to intended that it is unlikely to mean something else. It is stricter than
// FindNearMatch: min_size is not a typo of max_size, nor zone_b of zone_a, nor node2 of node1.
func IsTypo(key, intended string) bool {
	const maxLength = 200
	a, b := splitWords(key), splitWords(intended)
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 1 && len(b) > 1 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	actualWords, intendedWords := strings.Join(a, ""), strings.Join(b, "")
	if actualWords == intendedWords {
		return true
	}
	const digits, lettersPerEdit, minLength = "0123456789", 4, 3
	length := max(len(actualWords), len(intendedWords))
	if length < minLength || length > maxLength ||
		strings.Trim(actualWords, digits) == strings.Trim(intendedWords, digits) {
		return false
	}
	// In a three-letter word, only a transposition counts as a typo.
	isTransposed := length == minLength && strings.Trim(actualWords, intendedWords) == "" &&
		strings.Trim(intendedWords, actualWords) == ""
	return EditDistance(actualWords, intendedWords) <= min(2, length/lettersPerEdit) ||
		isTransposed && EditDistance(actualWords, intendedWords) == 1
}

// splitWords returns the words of a name in snake case, kebab case or camel case, in lower case.
func splitWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == '_' || r == '-' })
}

// EditDistance counts the insertions, deletions, substitutions and transpositions between a and b.
func EditDistance(a, b string) int {
	// These are the last three rows of the distance matrix. Up to stackWidth columns, they stay on the stack.
	const stackWidth = 48
	width := len(b) + 1
	rows := make([]int, 3*stackWidth)
	if width > stackWidth {
		rows = make([]int, 3*width)
	}
	secondLastRow, lastRow, row := rows[:width], rows[width:2*width], rows[2*width:3*width]
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		secondLastRow, lastRow, row = lastRow, row, secondLastRow
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitutionCost := lastRow[j-1]
			if a[i-1] != b[j-1] {
				substitutionCost++
			}
			row[j] = min(substitutionCost, lastRow[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], secondLastRow[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// FormatNames lists the first few names for a message.
func FormatNames(names []string) string {
	const maxCount = 12
	if len(names) > maxCount {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxCount], ", "), len(names)-maxCount)
	}
	return strings.Join(names, ", ")
}

// FormatCount returns "1 item" or "2 items", for example.
func FormatCount(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
