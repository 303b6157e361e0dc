package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const schemaAdvice = "run yisp schemas pull (for Terraform, with --providers), or pass --schemas"

// formatUnvalidatedNote summarizes counts, the number of resources of each type that has no schema.
// It is not a warning, so --strict accepts it; --require-schemas does not.
func formatUnvalidatedNote(counts map[string]int) string {
	const maxTypeCount = 3
	total := 0
	var names []string
	for _, name := range sortByCount(counts) {
		total += counts[name]
		if len(names) < maxTypeCount {
			names = append(names, quoteIfHasControlCharacter(name))
		}
	}
	list := strings.Join(names, ", ")
	if len(counts) > maxTypeCount {
		list += " and " + formatCount(len(counts)-maxTypeCount, "more type", "more types")
	}
	return fmt.Sprintf("note: %s not validated: %s\n   = %s\n",
		formatCount(total, "resource has no schema and was", "resources have no schema and were"), list, schemaAdvice)
}

// sortByCount returns the keys of counts, the most frequent first.
func sortByCount(counts map[string]int) []string {
	compare := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	return slices.SortedFunc(maps.Keys(counts), compare)
}
