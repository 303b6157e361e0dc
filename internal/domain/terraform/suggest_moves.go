package terraform

import (
	"fmt"
	"strings"

	"yisp/internal/align"
	"yisp/internal/domain"
)

// suggestMovedBlocks sets the successor of each destroyed block that appears to be renamed: one new block of its type
// shares at least half of their fields, and is not equally similar to another destroyed block.
func suggestMovedBlocks(pairs []domain.Pair, destroyed []domain.DestroyedResource, removedBlocks []int) {
	if len(removedBlocks) == 0 {
		return
	}
	var added []domain.Resource
	var oldFeatures, newFeatures []align.Features
	for _, p := range pairs {
		if !p.Old.Value.Exists() && isResourceOrModuleBlock(p.New) {
			added = append(added, p.New)
			newFeatures = append(newFeatures, extractFeatures(p.New))
		}
	}
	for _, i := range removedBlocks {
		oldFeatures = append(oldFeatures, extractFeatures(pairs[destroyed[i].PairIndex].Old))
	}
	const minSimilarity = 0.5
	for _, m := range align.MatchSimilar(oldFeatures, newFeatures, minSimilarity) {
		resource := &destroyed[removedBlocks[m.Old]]
		resource.Successor = added[m.New].Address
		resource.SuggestedFix = fmt.Sprintf("moved: [{from: %s, to: %s}]", resource.Address, resource.Successor)
	}
}

// extractFeatures classifies a resource by its type, and a module by its source.
func extractFeatures(resource domain.Resource) align.Features {
	class, _, _ := strings.Cut(resource.Address, ".")
	if class == "module" {
		class += " " + getBody(resource).Get("source").Str()
	}
	return align.ExtractFeatures(class, getBody(resource), nil)
}
