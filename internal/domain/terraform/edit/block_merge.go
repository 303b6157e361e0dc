package edit

import (
	"slices"

	"yisp/internal/domain/terraform"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/patch"
	"yisp/value"
)

// This file has the rules that prevent maps.merge from losing blocks. It receives arbitrary data, so each rule first
// verifies that its input is Terraform configuration.

// JoinBlockLists joins the entries of base and overlay for which a plain merge would lose a block. It returns base with
// the joined entries, and overlay without them.
func (ed Editor) JoinBlockLists(base, overlay value.Value) (joined, rest value.Value, err error) {
	base, overlay, err = ed.flattenCommonLabelMaps(base, overlay)
	if err != nil {
		return base, overlay, err
	}
	joined, rest = base, overlay
	for _, later := range overlay.Entries() {
		var join mergeFunc
		switch name := later.Name(); {
		case language.IsUnnamedBlockType(name) && areUnnamedBlocks(name, base, later.Value):
			join = ed.joinUnnamedBlocks
		case name == "provider" && haveProviderAliases(base, overlay):
			join = ed.mergeProvidersByAlias
		default:
			continue
		}
		joined, err = ed.updateEntry(joined, later.Name(), func(earlier value.Value) (value.Value, error) {
			return join(earlier, later.Value)
		})
		if err != nil {
			return base, overlay, err
		}
		rest = rest.Without(later.Name())
	}
	return joined, rest, nil
}

func (ed Editor) joinUnnamedBlocks(earlier, later value.Value) (value.Value, error) {
	return ed.joinLists(earlier, later, byContent, keepEarlier)
}

// mergeProvidersByAlias merges two maps of providers. A configuration merges into the one with its alias.
func (ed Editor) mergeProvidersByAlias(earlier, later value.Value) (value.Value, error) {
	mergeDeep := func(a, b value.Value) (value.Value, error) { return ed.Merge(a, b, patch.Deep) }
	for _, e := range later.Entries() {
		if !earlier.Get(e.Name()).Exists() || !hasAlias(earlier.Get(e.Name())) && !hasAlias(e.Value) {
			continue
		}
		var err error
		earlier, err = ed.updateEntry(earlier, e.Name(), func(configurations value.Value) (value.Value, error) {
			return ed.joinLists(configurations, e.Value, byAlias, mergeDeep)
		})
		if err != nil {
			return earlier, err
		}
		later = later.Without(e.Name())
	}
	return mergeDeep(earlier, later)
}

// haveProviderAliases reports whether two maps are configuration with providers, of which one has an alias.
func haveProviderAliases(base, overlay value.Value) bool {
	earlier, later := base.Get("provider"), overlay.Get("provider")
	if earlier.Kind() != value.Map || !hasOnlyBlockTypeKeys(base) || !hasOnlyBlockTypeKeys(overlay) {
		return false
	}
	return slices.ContainsFunc(later.Entries(), func(e value.Entry) bool {
		return hasAlias(e.Value) || hasAlias(earlier.Get(e.Name()))
	})
}

// hasAlias reports whether one of a provider's configurations has an alias. At most one can lack it, so checking the
// first two suffices.
func hasAlias(configurations value.Value) bool {
	list := toList(configurations)
	return list.Item(0).Get("alias").Kind() == value.String || list.Item(1).Get("alias").Kind() == value.String
}

// hasOnlyBlockTypeKeys reports whether each key of a map is a type of top-level block.
func hasOnlyBlockTypeKeys(m value.Value) bool {
	if m.Len() > len(language.Root.BlockTypes())+1 {
		return false
	}
	return !slices.ContainsFunc(m.Entries(), func(e value.Entry) bool {
		return !language.Root.IsMetaName(e.Name()) && e.Name() != language.CommentKey
	})
}

// areUnnamedBlocks reports whether base has blocks of the type moved, import or removed, and
// later is more of them or none.
func areUnnamedBlocks(blockType string, base, later value.Value) bool {
	// Only the first block is checked; otherwise a fold would scan them all in each iteration.
	first := toList(base.Get(blockType)).Item(0)
	if !isUnnamedBlock(blockType, first) || !later.Is(value.Collections|value.Nulls) {
		return false
	}
	subject := first.Get("from")
	if !subject.Exists() {
		subject = first.Get("to")
	}
	isInConfiguration := base.Get("resource").Exists() && hasOnlyBlockTypeKeys(base)
	if !terraform.LooksLikeAddress(subject.Str()) && !isInConfiguration {
		return false
	}
	// A map that is not a complete block, such as {id: x}, overrides fields of the existing block.
	return later.Kind() != value.Map || isUnnamedBlock(blockType, later) || base.Get(blockType).Kind() == value.List
}

// isUnnamedBlock reports whether block has a from or to address, and only keys that blockType defines.
func isUnnamedBlock(blockType string, block value.Value) bool {
	known, _ := language.Root.Block(blockType)
	isUnknownKey := func(name string) bool { return !known.Scope.IsMetaName(name) && name != language.CommentKey }
	hasAddress := block.Get("from").Kind() == value.String || block.Get("to").Kind() == value.String
	return hasAddress && !slices.ContainsFunc(block.Names(), isUnknownKey)
}
