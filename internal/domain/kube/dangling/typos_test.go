package dangling

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIsTypoDistinguishesDeliberateNames(t *testing.T) {
	for pair, expected := range map[[2]string]bool{
		{"confg", "config"}: true, {"cnofig", "config"}: true, {"configs", "config"}: true, {"Config", "config"}: true,
		{"appconfig", "app-config"}: true, {"ks8-api", "k8s-api"}: true, {"wb", "web"}: true,
		{"config", "config"}: false, {"cnfg", "config"}: false, {"db-ro", "db-rw"}: false, {"db-r", "db-ro"}: false,
		{"shard1", "shard2"}: false, {"shard12", "shard21"}: false, {"web2", "web"}: false, {"a", "b"}: false,
	} {
		if actual := isTypo(pair[0], pair[1]); actual != expected {
			t.Errorf("isTypo(%q, %q) = %v", pair[0], pair[1], actual)
		}
	}
}

func TestTypoIndexMatchesLinearSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 600)
	for i := range words {
		for range 1 + random.IntN(6) {
			words[i] += string("abc-1"[random.IntN(5)])
		}
	}
	known := slices.Compact(slices.Sorted(slices.Values(words[:300])))
	l := newTypoIndex(known)
	typos := 0
	for _, word := range words[300:] {
		expected := slices.DeleteFunc(slices.Clone(known), func(intended string) bool {
			return !isTypo(word, intended)
		})
		if actual := slices.Compact(slices.Sorted(l.findNearMatches(word))); !slices.Equal(actual, expected) {
			t.Errorf("near %q are %q, not %q", word, expected, actual)
		}
		typos += len(expected)
	}
	if typos < 100 {
		t.Errorf("only %d typos were tried", typos)
	}
}
