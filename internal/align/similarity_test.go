package align

import (
	"slices"
	"testing"

	"yisp/value"
)

func TestMatchSimilar(t *testing.T) {
	// makeFeatures creates one item for each text, whose letters are its fields.
	makeFeatures := func(texts ...string) []Features {
		var all []Features
		for _, text := range texts {
			var fields []value.Entry
			for _, letter := range text {
				fields = append(fields, value.Field(string(letter), value.NewNull()))
			}
			all = append(all, ExtractFeatures("class", value.NewMap(fields...), nil))
		}
		return all
	}
	tests := []struct {
		name     string
		old, now []Features
		expected []Match
	}{
		{"the closest", makeFeatures("abcd"), makeFeatures("abxy", "abcx"), []Match{{Old: 0, New: 1}}},
		{"too little in common", makeFeatures("abcd"), makeFeatures("axyz"), nil},
		{"two new ones as close", makeFeatures("abcd"), makeFeatures("abcx", "abcy"), nil},
		{"two old ones as close", makeFeatures("abcx", "abcy"), makeFeatures("abcd"), nil},
		{"nothing in either", makeFeatures(""), makeFeatures(""), []Match{{Old: 0, New: 0}}},
	}
	for _, test := range tests {
		if actual := MatchSimilar(test.old, test.now, 0.5); !slices.Equal(actual, test.expected) {
			t.Errorf("%s: actual %v, expected %v", test.name, actual, test.expected)
		}
	}
}
