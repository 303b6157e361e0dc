package terraform

import (
	"fmt"

	"yisp/internal/domain"
)

// PairResources matches blocks by address, and then by the moved blocks of the new build. An address that several
// documents repeat is matched in order.
func (Domain) PairResources(oldResources, newResources []domain.Resource) []domain.Pair {
	// A label may contain a dot, so two blocks can share an address but never a key.
	key := func(resource domain.Resource) string {
		return fmt.Sprintf("%q %s", getPathKeys(resource), resource.Address)
	}
	unmatched := make(map[string][]int, len(oldResources))
	for i, block := range oldResources {
		unmatched[key(block)] = append(unmatched[key(block)], i)
	}
	matched := make([]bool, len(oldResources))
	added := map[string]int{} // from an address to the index of its pair
	pairs := make([]domain.Pair, 0, len(newResources))
	for i, block := range newResources {
		p := domain.Pair{New: block, Label: block.Address}
		if candidates := unmatched[key(block)]; len(candidates) > 0 {
			p.Old = oldResources[candidates[0]]
			matched[candidates[0]] = true
			unmatched[key(block)] = candidates[1:]
		} else if isResourceOrModuleBlock(block) {
			added[block.Address] = i
		}
		pairs = append(pairs, p)
	}
	moves := newMoveGraph(newResources)
	for i, block := range oldResources {
		if matched[i] {
			continue
		}
		successor, isMoved := added[moves.findSuccessor(block.Address)]
		if !isMoved || pairs[successor].Old.Value.Exists() {
			pairs = append(pairs, domain.Pair{Old: block, Label: moves.formatLabel(block.Address)})
			continue
		}
		pairs[successor].Old = block
		pairs[successor].Label += ", moved from " + block.Address
	}
	return pairs
}
