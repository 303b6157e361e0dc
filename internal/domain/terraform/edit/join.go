package edit

import (
	"slices"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/domain/terraform"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/limit"
	"yisp/value"
)

// Join adds part to config as Terraform adds a file to a module, but deduplicates equal definitions.
func (ed Editor) Join(config, part value.Value) (value.Value, error) {
	return ed.joinEntries(config, part, func(earlier, later value.Entry) (value.Value, error) {
		blockType, _ := language.Root.Block(later.Name())
		block := language.Block{Type: later.Name(), Scope: blockType.Scope}
		if language.IsUnnamedBlockType(block.Type) {
			return ed.joinLists(earlier.Value, later.Value, byAddress, ed.newBlockDeduplicator(block))
		}
		if block.Scope == language.Language {
			return ed.joinLists(earlier.Value, later.Value, byContent, keepEarlier)
		}
		return ed.joinLabelMaps(block, getLabelDepth(blockType), earlier, later)
	})
}

// getLabelDepth returns the number of levels of keys above a definition that must be unique.
func getLabelDepth(blockType language.BlockType) int {
	if blockType.Scope == language.Locals || blockType.Scope == language.Settings {
		return 1
	}
	return blockType.LabelCount
}

// entryMergeFunc returns the merged value for a key that two maps have.
type entryMergeFunc func(earlier, later value.Entry) (value.Value, error)

// joinEntries returns base with the entries of later.
func (ed Editor) joinEntries(base, later value.Value, mergeEntries entryMergeFunc) (value.Value, error) {
	for _, e := range later.Entries() {
		earlier := base.Entry(e.Name())
		var err error
		switch {
		case !earlier.Value.Exists():
			e.Value, err = ed.recordInsertion(e.Value)
		case e.Name() == language.CommentKey:
			continue
		default:
			e.Value, err = mergeEntries(earlier, e)
			e.Key = earlier.Key
		}
		if err != nil {
			return base, err
		}
		base, err = ed.setEntry(base, e)
		if err != nil {
			return base, err
		}
	}
	return base, nil
}

// joinLabelMaps joins two entries that have depth levels of labels under them. block has the labels above.
func (ed Editor) joinLabelMaps(block language.Block, depth int, earlier, later value.Entry) (value.Value, error) {
	if depth == 0 {
		return ed.joinDefinitions(block, earlier, later)
	}
	joined, err := ed.flattenLabelMap(block, depth, earlier.Value)
	if err != nil {
		return joined, err
	}
	return ed.joinIntoLabelMap(block, depth, joined, later.Value)
}

// flattenLabelMap returns labelMap, which may be a list of maps, as one map.
func (ed Editor) flattenLabelMap(block language.Block, depth int, labelMap value.Value) (value.Value, error) {
	if labelMap.Kind() == value.Map {
		return labelMap, nil
	}
	return ed.joinIntoLabelMap(block, depth, value.NewMap().At(labelMap.Origin()), labelMap)
}

// joinIntoLabelMap adds labelMap, a map or a list of maps, to the map joined.
func (ed Editor) joinIntoLabelMap(block language.Block, depth int, joined, labelMap value.Value) (value.Value, error) {
	mergeEntries := func(earlier, later value.Entry) (value.Value, error) {
		return ed.joinLabelMaps(withLabel(block, later.Name()), depth-1, earlier, later)
	}
	for _, item := range toList(labelMap).Items() {
		if item.Kind() != value.Map {
			return joined, ed.Origins.Errorf(item, "%s must be a map, not %s", block.Address(), item.Describe())
		}
		if err := ed.Meter.Charge(limit.ItemSteps); err != nil {
			return joined, err
		}
		var err error
		joined, err = ed.joinEntries(joined, item, mergeEntries)
		if err != nil {
			return joined, err
		}
	}
	return joined, nil
}

func withLabel(block language.Block, label string) language.Block {
	block.Labels = append(slices.Clip(block.Labels), label)
	return block
}

// joinDefinitions joins two entries that have all their labels.
func (ed Editor) joinDefinitions(block language.Block, earlier, later value.Entry) (value.Value, error) {
	if block.Scope == language.Provider {
		return ed.joinLists(earlier.Value, later.Value, byAlias, ed.newBlockDeduplicator(block))
	}
	if block.Scope == language.Settings && len(block.Labels) == 1 {
		switch block.Labels[0] {
		case "required_providers", "provider_meta":
			return ed.joinLabelMaps(block, 1, earlier, later)
		case "experiments":
			return ed.joinLists(earlier.Value, later.Value, byContent, keepEarlier)
		case "required_version":
			if earlier.Value.Kind() == value.String && later.Value.Kind() == value.String {
				return ed.joinConstraints(earlier.Value, later.Value)
			}
		}
	}
	return ed.deduplicateBlock(block, earlier, later)
}

// joinConstraints returns the conjunction of two version constraints.
func (ed Editor) joinConstraints(earlier, later value.Value) (value.Value, error) {
	if err := ed.Meter.Charge(earlier.ExpandedSize() + later.ExpandedSize()); err != nil {
		return earlier, err
	}
	if strings.Contains(", "+earlier.Str()+", ", ", "+later.Str()+", ") {
		return earlier, nil
	}
	both := value.NewString(earlier.Str() + ", " + later.Str()).At(later.Origin())
	return ed.Origins.Overwrite(earlier, both, ed.Op), nil
}

// newBlockDeduplicator adapts deduplicate to the blocks of a list, which have no keys.
func (ed Editor) newBlockDeduplicator(block language.Block) mergeFunc {
	return func(earlier, later value.Value) (value.Value, error) {
		return ed.deduplicateBlock(block, value.Field("", earlier), value.Field("", later))
	}
}

// deduplicateBlock returns the first of two definitions of one address, or an error if they differ.
func (ed Editor) deduplicateBlock(block language.Block, earlier, later value.Entry) (value.Value, error) {
	if err := ed.Meter.Charge(limit.EqualCost(earlier.Value, later.Value)); err != nil {
		return earlier.Value, err
	}
	if value.Equal(earlier.Value, later.Value) && terraform.HasSameProvisionerOrder(earlier.Value, later.Value) {
		return earlier.Value, nil
	}
	block.Body = later.Value
	subject := block.Address()
	if language.IsUnnamedBlockType(block.Type) {
		subject = "the " + block.Type + " block for " + byAddress.getIdentity(later.Value).Str()
	}
	err := ed.Origins.Errorf(later.Key, "%s is defined twice, with different content", subject).
		AddRelated(ed.Origins.KeyPos(earlier), "the first definition")
	if ed.Origins.KeyPos(earlier) == ed.Origins.KeyPos(later) {
		// One function produced both, so only the values and the call sites distinguish them.
		one, other := findFirstDifference(earlier.Value, later.Value)
		err.Related = nil
		err.WithCause(domain.ErrDuplicateAddress).
			AddRelated(ed.Origins.Pos(one), "in the first").
			AddRelated(ed.Origins.Pos(other), "in the second")
		ed.addCallSites(err, ed.Origins.History(earlier.Value).Calls, ed.Origins.History(later.Value).Calls)
	}
	return earlier.Value, err.Hint("to change a block, use terraform.patch")
}

// findFirstDifference returns the values at the first common path where a and b differ.
func findFirstDifference(a, b value.Value) (inA, inB value.Value) {
	for _, e := range a.Entries() {
		if other := b.Get(e.Name()); other.Exists() && !value.Equal(e.Value, other) {
			return findFirstDifference(e.Value, other)
		}
	}
	for i, item := range a.Items() {
		if other := b.Item(i); other.Exists() && !value.Equal(item, other) {
			return findFirstDifference(item, other)
		}
	}
	return a, b
}
