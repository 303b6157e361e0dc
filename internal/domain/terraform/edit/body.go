package edit

import (
	"slices"
	"strings"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/patch"
	"yisp/value"
)

// This file merges a patch into the body of a block. A nested block is a map or a list of maps, on either side.

// bodySchema describes a body, or a label map above one.
type bodySchema struct {
	scope       language.Scope
	labelCount  int
	schema      *provider.Block // nil if no provider's schema is known
	cardinality cardinality
}

// cardinality is how many blocks of one type a body may contain.
type cardinality uint8

const (
	unknownCardinality cardinality = iota
	atMostOne
	anyNumber
)

// resolveRequirements returns the provider requirements of config, without traversing all its blocks.
func (ed Editor) resolveRequirements(config value.Value) provider.Requirements {
	return ed.Providers.ResolveRequirements(value.NewMap(value.Field("terraform", config.Get("terraform").OrNull())))
}

// findNested returns the schema of the blocks under the key name. isBlock is false if name is an argument.
func (s bodySchema) findNested(name string) (inner bodySchema, isBlock bool) {
	if s.labelCount > 0 {
		s.labelCount--
		return s, true
	}
	blockType, isMeta := s.scope.Block(name)
	inner = bodySchema{scope: blockType.Scope, labelCount: blockType.LabelCount}
	if isMeta {
		inner.cardinality = getCardinality(blockType)
		return inner, true
	}
	takesOtherBlocks := s.scope.AllowsCustomNames() && s.scope != language.Module &&
		s.scope != language.RequiredProviders
	if s.scope.IsMetaName(name) || !takesOtherBlocks {
		return inner, false
	}
	if s.schema == nil {
		return inner, true
	}
	if nested := s.schema.Blocks[name]; nested != nil {
		return inner.withProviderSchema(nested), true
	}
	inner.cardinality = anyNumber
	attribute := s.schema.Attributes[name]
	return inner, attribute != nil && attribute.AcceptsBlocks()
}

func (s bodySchema) withProviderSchema(nested *provider.Nested) bodySchema {
	s.schema = nested.Block
	s.cardinality = anyNumber
	if nested.MaxItems == 1 || nested.Mode != provider.List && nested.Mode != provider.Set {
		s.cardinality = atMostOne
	}
	if nested.Mode == provider.Map {
		s.labelCount = 1
	}
	return s
}

// getCardinality returns the cardinality of a block type that Terraform defines.
func getCardinality(blockType language.BlockType) cardinality {
	switch blockType.Scope {
	case language.Condition, language.ActionTrigger, language.Provisioner, language.Dynamic:
		return anyNumber
	}
	return atMostOne
}

// mergeBody merges the map overlay into a body or a label map.
func (ed Editor) mergeBody(body, overlay value.Value, s bodySchema) (value.Value, error) {
	if body.Kind() != value.Map {
		return ed.mergeData(body, overlay)
	}
	var data []value.Entry
	for _, later := range overlay.Entries() {
		earlier := body.Get(later.Name())
		inner, isBlock := s.findNested(later.Name())
		if isBlock {
			ed.warnAboutDynamicBlocks(body, overlay, later)
		}
		if !isBlock || !isMapOrMapList(earlier) || !isMapOrMapList(later.Value) {
			data = append(data, later)
			continue
		}
		var err error
		body, err = ed.updateEntry(body, later.Name(), func(blocks value.Value) (value.Value, error) {
			return ed.mergeBlocks(blocks, later.Value, inner)
		})
		if err != nil {
			return body, err
		}
	}
	return ed.mergeData(body, value.NewMap(data...).InheritFrom(overlay))
}

// warnAboutDynamicBlocks warns if a patch changes the blocks of a type but not those that a dynamic block generates.
func (ed Editor) warnAboutDynamicBlocks(body, overlay value.Value, later value.Entry) {
	dynamic := toList(body.Get("dynamic")).Item(0).Entry(later.Name())
	patchedDynamic := overlay.Get("dynamic")
	if !dynamic.Value.Exists() || patchedDynamic.Kind() == value.Null || patchedDynamic.Get(later.Name()).Exists() {
		return
	}
	name := later.Name()
	ed.Warn(ed.Origins.Errorf(later.Key, "this does not apply to the %s blocks that a dynamic block generates", name).
		AddRelated(ed.Origins.KeyPos(dynamic), "the dynamic block").
		Hint("patch dynamic: {%s: {content: …}}, set it to null to delete them, or to {} to keep them", name))
}

// isMapOrMapList reports whether v is a map, or a list of one or more maps.
func isMapOrMapList(v value.Value) bool {
	isNotMap := func(item value.Value) bool { return item.Kind() != value.Map }
	return v.Kind() == value.Map || v.Kind() == value.List && v.Len() > 0 && !slices.ContainsFunc(v.Items(), isNotMap)
}

// mergeBlocks merges overlay into the nested blocks of one type. A map merges into each of them. A list replaces them,
// unless it is the list form of a single block.
func (ed Editor) mergeBlocks(blocks, overlay value.Value, s bodySchema) (value.Value, error) {
	if overlay.Kind() == value.List {
		isOneBlock := s.cardinality == atMostOne || s.cardinality == unknownCardinality && blocks.Kind() == value.Map
		if overlay.Len() > 1 || !isOneBlock {
			return ed.mergeData(blocks, overlay)
		}
		overlay = overlay.Item(0)
	}
	if s.labelCount > 0 && blocks.Kind() == value.List {
		return ed.mergeLabeledList(blocks, overlay, s)
	}
	return ed.transformEach(blocks, func(body value.Value) (value.Value, error) {
		return ed.mergeBody(body, overlay, s)
	})
}

// mergeLabeledList merges into a list such as [{file: …}, {local-exec: …}]. Each entry of overlay merges into the items
// with its label, or else into a new last item.
func (ed Editor) mergeLabeledList(list, overlay value.Value, s bodySchema) (value.Value, error) {
	for _, e := range overlay.Entries() {
		hasLabel := func(item value.Value) bool { return item.Get(e.Name()).Exists() }
		isNew := !slices.ContainsFunc(list.Items(), hasLabel)
		if isNew {
			list = list.Append(value.NewMap().InheritFrom(overlay))
		}
		patched, err := ed.transformEach(list, func(item value.Value) (value.Value, error) {
			if !hasLabel(item) && item.Len() > 0 {
				return item, nil
			}
			merged, err := ed.mergeBody(item, value.NewMap(e).InheritFrom(overlay), s)
			if merged.Len() == 0 {
				return value.Value{}, err
			}
			return merged, err
		})
		if err != nil {
			return list, err
		}
		list = toList(patched)
	}
	return list, nil
}

// mergeData merges values that contain no blocks: maps merge, null deletes, and any other value replaces.
func (ed Editor) mergeData(base, overlay value.Value) (value.Value, error) {
	if err := ed.checkMapReplacement(base, overlay); err != nil {
		return base, err
	}
	return ed.Merge(base, overlay, patch.MergePatch)
}

// checkMapReplacement detects a map in overlay that appears to add keys but replaces another kind of value. Under a
// glob that is an error, since the author has not inspected each block. Otherwise replacing an expression is a warning.
func (ed Editor) checkMapReplacement(base, overlay value.Value) error {
	isEmptyList := base.Kind() == value.List && base.Len() == 0
	switch {
	case overlay.Kind() != value.Map || base.Is(value.Absent) || isEmptyList:
		return nil
	case base.Kind() == value.Map:
		for _, e := range overlay.Entries() {
			if err := ed.checkMapReplacement(base.Get(e.Name()), e.Value); err != nil {
				return err
			}
		}
	case ed.globMatchedAddress != "":
		return ed.newGlobReplacementError(base, overlay)
	case strings.HasPrefix(base.Str(), "${"):
		ed.Warn(ed.Origins.Errorf(overlay, "this map replaces an expression, and is not merged with its value").
			AddRelated(ed.Origins.Pos(base), "the expression").
			Hint("to add tags, use terraform.tags").
			Hint("if that is intended, set it to null in an earlier patch"))
	}
	return nil
}

func (ed Editor) newGlobReplacementError(replaced, overlay value.Value) error {
	err := ed.Origins.Errorf(overlay, "this map would replace %s in %s", replaced.Kind().Describe(),
		ed.globMatchedAddress).
		AddRelated(ed.Origins.Pos(replaced), "the existing value")
	if strings.HasPrefix(replaced.Str(), "${") {
		err.Hint("a patch cannot modify part of an expression; to add tags, use terraform.tags")
	}
	return err.Hint("narrow the glob; to replace the value, set it to null in an earlier patch")
}
