package diag

import (
	"fmt"
	"slices"
	"testing"
)

func TestDictionaryFindsTypoAmongFewCandidates(t *testing.T) {
	var names []string
	for i := range 20_000 {
		names = append(names, fmt.Sprintf("service-%d-config", i))
	}
	dictionary := NewDictionary(names)
	typos := []string{"srevice-7351-config", "service-7351-confgi", "service-7351-cnfig", "xervice-7351-config"}
	for _, word := range typos {
		candidates := dictionary.Candidates(word)
		if actual := FindNearMatch(word, candidates); actual != "service-7351-config" {
			t.Errorf("%s is taken for %q", word, actual)
		}
		if len(candidates) > maxCandidates {
			t.Errorf("%s is compared with %d names", word, len(candidates))
		}
	}
}

func TestDictionaryKeepsFewNamesInOrder(t *testing.T) {
	names := []string{"b", "c", "a"}
	if actual := NewDictionary(names).Candidates("z"); !slices.Equal(actual, names) {
		t.Errorf("the candidates are %q", actual)
	}
}
