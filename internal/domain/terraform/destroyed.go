package terraform

import (
	"strings"

	"yisp/internal/domain"
	"yisp/value"
)

// FindDestroyed returns the resources and modules that are deleted from the configuration without a moved or removed
// block, and the instances that a literal count, for_each or enabled no longer has.
func (Domain) FindDestroyed(pairs []domain.Pair) []domain.DestroyedResource {
	s := newInstanceAnalysis(pairs)
	var destroyed []domain.DestroyedResource
	var removedBlocks []int // indexes in destroyed of the whole blocks
	for i, p := range pairs {
		if !isResourceOrModuleBlock(p.Old) || value.Equal(p.Old.Value, p.New.Value) && p.Old.Address == p.New.Address {
			continue
		}
		for _, address := range s.listDestroyed(p.Old) {
			if address == p.Old.Address && !p.New.Value.Exists() {
				removedBlocks = append(removedBlocks, len(destroyed))
			}
			destroyed = append(destroyed, domain.DestroyedResource{PairIndex: i, Address: address})
		}
	}
	suggestMovedBlocks(pairs, destroyed, removedBlocks)
	return destroyed
}

// instanceAnalysis determines which instances of the old build are destroyed.
type instanceAnalysis struct {
	moveGraph
	// newKeys has the instance keys of each resource and module of the new build.
	newKeys map[string]instanceKeys
	// oldKeys has those of the old build, for each block that both builds have.
	oldKeys map[string]instanceKeys
}

func newInstanceAnalysis(pairs []domain.Pair) instanceAnalysis {
	s := instanceAnalysis{newKeys: map[string]instanceKeys{}, oldKeys: map[string]instanceKeys{}}
	newResources := make([]domain.Resource, len(pairs))
	for i, p := range pairs {
		newResources[i] = p.New
		if !isResourceOrModuleBlock(p.New) {
			continue
		}
		s.newKeys[p.New.Address] = listInstanceKeys(getBody(p.New))
		if p.Old.Address == p.New.Address {
			s.oldKeys[p.New.Address] = listInstanceKeys(getBody(p.Old))
		}
	}
	s.moveGraph = newMoveGraph(newResources)
	return s
}

// listDestroyed returns the destroyed addresses of the block old.
func (s instanceAnalysis) listDestroyed(old domain.Resource) []string {
	keys := listInstanceKeys(getBody(old))
	if s.removedWithoutDestroy[old.Address] {
		return nil
	}
	_, isDeclared := s.newKeys[old.Address]
	part, isPartlyMoved := s.partialMoves[old.Address]
	if keys == nil || part.isInsideModule() {
		successor := s.resolve(instanceAddress{block: old.Address})
		remaining, isSuccessorDeclared := s.newKeys[successor.block]
		switch {
		case isSuccessorDeclared && (remaining == nil || len(remaining) > 0):
			return nil
		case isPartlyMoved:
			return []string{old.Address + ", except for what moved blocks move out of it"}
		}
		return []string{old.Address}
	}
	var destroyed []string
	for _, key := range keys.listSorted() {
		if from := (instanceAddress{block: old.Address, suffix: key}); !s.isInstancePreserved(from) {
			destroyed = append(destroyed, from.String())
		}
	}
	if len(destroyed) > 0 && len(destroyed) == len(keys) && !isDeclared {
		return []string{old.Address}
	}
	return destroyed
}

func (s instanceAnalysis) isInstancePreserved(from instanceAddress) bool {
	to := s.resolve(from)
	if s.removedWithoutDestroy[to.block] {
		return true
	}
	keys, isDeclared := s.newKeys[to.block]
	switch {
	case !isDeclared:
		return false
	case to.isInsideModule():
		return true // The module's declarations are unknown here.
	case to == from:
		_, isNamed := s.partialMoves[from.block]
		return keys.mayContain(to.suffix) ||
			!isNamed && !isModuleAddress(from.block) && keys.hasImplicitMoveTarget(to.suffix)
	}
	// Terraform does not move anything onto an existing instance that is not itself moved.
	isOccupied := s.oldKeys[to.block][to.suffix] && s.resolve(to) == to
	return !isOccupied && keys.mayContain(to.suffix)
}

func isModuleAddress(address string) bool { return strings.HasPrefix(address, "module.") }
