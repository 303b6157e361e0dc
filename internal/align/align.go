// Package align matches the items of two lists that have no keys.
package align

import (
	"strconv"

	"github.com/aymanbagabas/go-udiff/lcs"

	"yisp/value"
)

// Match pairs the index of an old item with that of its replacement. One of them may be -1, for none.
type Match struct {
	Old, New int
}

// Index returns the new item's index, or the old one's if it was removed.
func (m Match) Index() int {
	if m.New < 0 {
		return m.Old
	}
	return m.New
}

// DiffItems returns the items that are not in the longest common subsequence of the two lists.
func DiffItems(oldItems, newItems []value.Value) []Match {
	// The library compares lines of text, so each distinct value becomes an ID.
	var set value.Set
	toIDs := func(items []value.Value) []string {
		ids := make([]string, len(items))
		for i, item := range items {
			ids[i] = strconv.Itoa(set.Intern(item))
		}
		return ids
	}
	var matches []Match
	for _, d := range lcs.DiffLines(toIDs(oldItems), toIDs(newItems)) {
		for i := range max(d.End-d.Start, d.ReplEnd-d.ReplStart) {
			m := Match{Old: d.Start + i, New: d.ReplStart + i}
			if m.Old >= d.End {
				m.Old = -1
			}
			if m.New >= d.ReplEnd {
				m.New = -1
			}
			matches = append(matches, m)
		}
	}
	return matches
}
