package diag

import (
	"cmp"
	"slices"
	"strings"
)

// maxCandidates bounds the names that a Dictionary returns for one word.
const maxCandidates = 256

// Dictionary selects the candidates for FindNearMatch when many words are looked up in the same names, so that the cost
// per word does not grow with the name count. It is safe for concurrent use.
//
// With few names, all are candidates. Otherwise the candidates share the longest prefix or suffix with the word, since
// one typo leaves one end of a name intact.
type Dictionary struct {
	names []string
	// These are nil unless there are more than maxCandidates names.
	byPrefix, bySuffix []string
}

// NewDictionary retains names, which the caller must not modify.
func NewDictionary(names []string) *Dictionary {
	d := &Dictionary{names: names}
	if len(names) > maxCandidates {
		d.byPrefix = slices.SortedFunc(slices.Values(names), strings.Compare)
		d.bySuffix = slices.SortedFunc(slices.Values(names), compareReversed)
	}
	return d
}

// Candidates returns the names that are worth comparing with word. The caller must not change the slice.
func (d *Dictionary) Candidates(word string) []string {
	if len(d.names) <= maxCandidates {
		return d.names
	}
	return slices.Concat(listAdjacentNames(d.byPrefix, word, strings.Compare),
		listAdjacentNames(d.bySuffix, word, compareReversed))
}

// listAdjacentNames returns the names around the index at which word would be inserted into sorted.
func listAdjacentNames(sorted []string, word string, compare func(a, b string) int) []string {
	const countPerSide = maxCandidates / 4
	index, _ := slices.BinarySearchFunc(sorted, word, compare)
	return sorted[max(0, index-countPerSide):min(len(sorted), index+countPerSide)]
}

func compareReversed(a, b string) int {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if order := cmp.Compare(a[len(a)-i], b[len(b)-i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}
