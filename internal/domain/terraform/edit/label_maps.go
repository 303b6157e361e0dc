package edit

import (
	"slices"

	"yisp/internal/domain/terraform/check"
	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// Terraform accepts a list of maps in place of any label map, and converters such as hcl2json write them. A plain merge
// replaces a list, and so loses its blocks. This file flattens such lists at the paths that both operands have.

// flattenCommonLabelMaps returns base and overlay with a map for each label map that both have. Other data is
// unchanged.
func (ed Editor) flattenCommonLabelMaps(base, overlay value.Value) (earlier, later value.Value, err error) {
	earlier, later = base, overlay
	for _, e := range overlay.Entries() {
		if !base.Get(e.Name()).Exists() {
			continue
		}
		blockType, isBlock := language.Root.Block(e.Name())
		if !isBlock || language.IsUnnamedBlockType(e.Name()) {
			continue
		}
		block := language.Block{Type: e.Name(), Scope: blockType.Scope}
		depth := getLabelDepth(blockType)
		if !mergeEncountersList(block, depth, base.Get(e.Name()), e.Value) || !areTerraformConfigParts(base, overlay) {
			continue
		}
		earlier, later, err = ed.flattenCommonEntry(block, depth, earlier, later, e.Name())
		if err != nil {
			return base, overlay, err
		}
	}
	return earlier, later, nil
}

// areTerraformConfigParts reports whether two maps are certainly parts of a Terraform configuration.
func areTerraformConfigParts(base, overlay value.Value) bool {
	if check.IsConfiguration([]value.Value{base, overlay}) {
		return true
	}
	hasAliasedProvider := func(providers value.Value) bool {
		return slices.ContainsFunc(providers.Entries(), func(e value.Entry) bool { return hasAlias(e.Value) })
	}
	providerMaps := slices.Concat(toList(base.Get("provider")).Items(), toList(overlay.Get("provider")).Items())
	return hasOnlyBlockTypeKeys(base) && hasOnlyBlockTypeKeys(overlay) &&
		slices.ContainsFunc(providerMaps, hasAliasedProvider)
}

// mergeEncountersList reports whether merging two label maps would reach a list of label maps or bodies.
func mergeEncountersList(block language.Block, depth int, earlier, later value.Value) bool {
	if !earlier.Is(value.Collections) || !later.Is(value.Collections) || depth == 0 && !hasSingleBody(block) {
		return false
	}
	if earlier.Kind() == value.List || later.Kind() == value.List {
		return true
	}
	return depth > 0 && slices.ContainsFunc(later.Entries(), func(e value.Entry) bool {
		return mergeEncountersList(block, depth-1, earlier.Get(e.Name()), e.Value)
	})
}

// hasSingleBody reports whether the type of block has one body under its labels.
func hasSingleBody(block language.Block) bool {
	return block.Scope != language.Locals && block.Scope != language.Settings && block.Scope != language.Provider
}

// flattenCommonEntry is flattenCommonLabelMaps for the key name, which has depth levels of labels below it.
func (ed Editor) flattenCommonEntry(
	block language.Block, depth int, base, overlay value.Value, name string,
) (newBase, newOver value.Value, err error) {
	earlier, err := ed.unwrapList(block, depth, base.Get(name))
	if err != nil {
		return base, overlay, err
	}
	later, err := ed.unwrapList(block, depth, overlay.Get(name))
	if err != nil {
		return base, overlay, err
	}
	for _, label := range later.Names() {
		if depth == 0 || !mergeEncountersList(block, depth-1, earlier.Get(label), later.Get(label)) {
			continue
		}
		earlier, later, err = ed.flattenCommonEntry(withLabel(block, label), depth-1, earlier, later, label)
		if err != nil {
			return base, overlay, err
		}
	}
	newBase, err = ed.setEntry(base, value.Entry{Key: base.Entry(name).Key, Value: earlier})
	if err != nil {
		return base, overlay, err
	}
	newOver, err = ed.setEntry(overlay, value.Entry{Key: overlay.Entry(name).Key, Value: later})
	return newBase, newOver, err
}

// unwrapList returns a label map as one map, and a body without a one-item list around it.
func (ed Editor) unwrapList(block language.Block, depth int, v value.Value) (value.Value, error) {
	switch {
	case depth > 0:
		return ed.flattenLabelMap(block, depth, v)
	case v.Kind() == value.List && v.Len() == 1:
		return v.Item(0), nil
	}
	return v, nil
}
