package align

import (
	"yisp/internal/traverse"
	"yisp/value"
)

// Features has a string for each scalar of an item, with its path, and one for the item's class. Each starts with the
// class, so that only items of one class share any.
type Features map[string]bool

// ExtractFeatures returns the features of v. Each scalar's text is passed through normalize, unless that is nil.
func ExtractFeatures(class string, v value.Value, normalize func(string) string) Features {
	features := Features{class: true}
	features.add(class, v, normalize)
	return features
}

func (t Features) add(path string, v value.Value, normalize func(string) string) {
	if !v.Is(value.Collections) {
		text := v.CanonicalText()
		if normalize != nil {
			text = normalize(text)
		}
		t[path+"="+text] = true
	}
	for step, child := range traverse.Children(v) {
		t.add(path+"/"+step, child, normalize)
	}
}

// similarity returns the fraction of their scalars that two items of one class have in common.
func (t Features) similarity(other Features) float64 {
	shared := 0
	for feature := range t {
		if other[feature] {
			shared++
		}
	}
	maxCount := max(len(t), len(other))
	if maxCount == 1 {
		return 1
	}
	return float64(shared-1) / float64(maxCount-1)
}

// MatchSimilar matches old items with new ones that appear to be renames: the similarity is at least minSimilarity, and
// neither has another candidate that is as similar.
func MatchSimilar(oldItems, newItems []Features, minSimilarity float64) []Match {
	itemsByFeature := map[string][]int{}
	for i, features := range newItems {
		for feature := range features {
			itemsByFeature[feature] = append(itemsByFeature[feature], i)
		}
	}
	bestByNewItem := make([]bestMatch, len(newItems))
	for i, features := range oldItems {
		var choice bestMatch
		for candidate := range findCandidates(features, itemsByFeature) {
			choice.addCandidate(candidate, features.similarity(newItems[candidate]))
		}
		if choice.isUnique() && choice.similarity >= minSimilarity {
			bestByNewItem[choice.index].addCandidate(i, choice.similarity)
		}
	}
	var matches []Match
	for i, best := range bestByNewItem {
		if best.isUnique() {
			matches = append(matches, Match{Old: best.index, New: i})
		}
	}
	return matches
}

// findCandidates returns the items that have one of the features. It skips common features, which do not discriminate
// and would make the comparison quadratic.
func findCandidates(features Features, itemsByFeature map[string][]int) map[int]bool {
	const maxItemsPerFeature, maxCandidates = 8, 64
	found := map[int]bool{}
	for feature := range features {
		if len(itemsByFeature[feature]) <= maxItemsPerFeature {
			for _, index := range itemsByFeature[feature] {
				found[index] = true
			}
		}
	}
	if len(found) > maxCandidates {
		return nil
	}
	return found
}

// bestMatch tracks the single candidate with the highest similarity.
type bestMatch struct {
	index      int
	similarity float64
	isTied     bool
}

func (c *bestMatch) addCandidate(index int, similarity float64) {
	switch {
	case similarity > c.similarity:
		*c = bestMatch{index: index, similarity: similarity}
	case similarity == c.similarity:
		c.isTied = true
	}
}

func (c *bestMatch) isUnique() bool { return c.similarity > 0 && !c.isTied }
