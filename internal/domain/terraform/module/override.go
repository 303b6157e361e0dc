package module

import (
	"maps"
	"slices"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/provenance"
	"yisp/value"
)

// applyOverrides applies the blocks of an override file, by Terraform's rules.
func (ml *moduleLoader) applyOverrides(blocks []language.Block) {
	var settings []language.Block
	for _, b := range blocks {
		i, found := ml.byAddress[b.Address()]
		switch {
		case b.Scope == language.Settings:
			settings = append(settings, b)
		case language.IsUnnamedBlockType(b.Type) || b.Scope == language.Check || b.Scope == language.Language:
			ml.addError(ml.origins.Errorf(b.Keys[0], "an override file cannot contain %s blocks", b.Type))
		case found && b.Scope == language.Locals:
			ml.blocks[i].Body = ml.recordOverwrite(ml.blocks[i].Body, b.Body)
		case found:
			ml.blocks[i].Body = ml.overrideBody(ml.blocks[i].Body, b.Body, b.Scope)
		case b.Scope == language.Provider && !b.Body.Get("alias").Exists():
			// A provider has a default configuration even if no block declares one.
			ml.declareBlocks([]language.Block{b})
		default:
			ml.addError(ml.origins.Errorf(b.Key(), "there is no %s to override", b.Address()).
				Suggest(b.Address(), slices.Sorted(maps.Keys(ml.byAddress))))
		}
	}
	ml.overrideSettings(settings)
}

// recordOverwrite returns v, and records in its history that it replaced old.
func (ml *moduleLoader) recordOverwrite(old, v value.Value) value.Value {
	if !ml.thread.RecordHistory {
		return v
	}
	return ml.origins.Overwrite(old, v, &provenance.Op{
		Verb: "merged", FunctionName: "an override file", Pos: ml.origins.Pos(v),
	})
}

// overrideBody replaces each argument of base that override sets, and all blocks of each type in override.
func (ml *moduleLoader) overrideBody(base, override value.Value, scope language.Scope) value.Value {
	replacements := map[string][]bodyItem{}
	var names []string
	for _, item := range splitBody(override, scope) {
		item.value = ml.overrideValue(base.Get(item.name()), item, scope)
		if item.value.Exists() {
			replacements[item.definedName()] = append(replacements[item.definedName()], item)
			names = append(names, item.definedName())
		}
	}
	var items []bodyItem
	emitted := map[string]bool{}
	emitReplacements := func(name string) {
		if !emitted[name] {
			items = append(items, replacements[name]...)
		}
		emitted[name] = true
	}
	for _, item := range splitBody(base, scope) {
		if replacements[item.definedName()] == nil {
			items = append(items, item)
		} else {
			emitReplacements(item.definedName())
		}
	}
	for _, name := range names {
		emitReplacements(name)
	}
	return buildBody(ml.origins, items).InheritFrom(base)
}

// overrideValue returns the result of overriding old with item, or None if old is unchanged.
func (ml *moduleLoader) overrideValue(old value.Value, item bodyItem, scope language.Scope) value.Value {
	name := item.name()
	blockType, isBlock := scope.Block(name)
	switch {
	case !scope.IsMetaName(name): // The rules below are only for the names that Terraform itself defines.
	case isBlock && blockType.Scope == language.Condition, name == "depends_on" && item.value.Len() > 0:
		ml.addError(ml.origins.Errorf(item.keys[0], "an override file cannot set %s", name))
		return value.Value{}
	case name == "depends_on":
		return value.Value{}
	case name == "ignore_changes" && (old.Str() == "all" ||
		item.value.Kind() == value.List && item.value.Len() == 0):
		return value.Value{}
	case name == "replace_triggered_by":
		ml.thread.Warn(ml.origins.Errorf(item.keys[0], "%s has no effect in an override file", name))
		return value.Value{}
	case name == "lifecycle", name == "_":
		return ml.overrideBody(getSingleBody(old, item.value), getSingleBody(item.value, item.value),
			blockType.Scope)
	}
	if len(item.keys) > 1 {
		return item.value
	}
	return ml.recordOverwrite(old, item.value)
}

// getSingleBody returns the body of a non-repeatable block, which is a map or a list of one map. If there is none, it
// returns an empty map with the origin of fallback.
func getSingleBody(block, fallback value.Value) value.Value {
	if block.Kind() == value.List {
		block = block.Item(0)
	}
	if block.Kind() != value.Map {
		return value.NewMap().At(fallback.Origin())
	}
	return block
}

// overrideSettings applies the terraform blocks of one override file. Each setting replaces that of
// all the earlier blocks, but required_providers does so provider by provider.
func (ml *moduleLoader) overrideSettings(blocks []language.Block) {
	oldBlockCount := len(ml.blocks)
	for _, b := range blocks {
		for _, e := range b.Body.Entries() {
			switch e.Name() {
			case "required_providers":
				wasMerged := ml.overrideRequirements(b.Body)
				if wasMerged {
					b.Body = b.Body.Without(e.Name())
				}
			case "backend", "cloud":
				ml.removeSettings(oldBlockCount, "backend", "cloud")
			case "encryption":
				if ml.findSettingsBlock(e.Name()) >= 0 {
					ml.addError(ml.origins.Errorf(e.Key, "overriding an encryption block is not supported").
						Hint("merge the two blocks"))
				}
			default:
				ml.removeSettings(oldBlockCount, e.Name())
			}
		}
		ml.blocks = append(ml.blocks, b)
	}
}

// findSettingsBlock returns the index of the terraform block that has a setting, or -1.
func (ml *moduleLoader) findSettingsBlock(name string) int {
	return slices.IndexFunc(ml.blocks, func(b language.Block) bool {
		return b.Scope == language.Settings && b.Body.Get(name).Exists()
	})
}

// overrideRequirements merges the required_providers of a terraform block into the module's,
// and reports whether the module has any.
func (ml *moduleLoader) overrideRequirements(settings value.Value) bool {
	i := ml.findSettingsBlock("required_providers")
	if i < 0 {
		return false
	}
	e := ml.blocks[i].Body.Entry("required_providers")
	for override := range language.NestedBlocks(settings, language.BlockType{Name: e.Name()}) {
		e.Value = ml.overrideBody(getSingleBody(e.Value, override.Body), override.Body, language.RequiredProviders)
	}
	ml.blocks[i].Body = ml.blocks[i].Body.With(e)
	return true
}

// removeSettings removes settings from the terraform blocks among the first count blocks.
func (ml *moduleLoader) removeSettings(count int, names ...string) {
	for i, b := range ml.blocks[:count] {
		if b.Scope != language.Settings {
			continue
		}
		for _, name := range names {
			ml.blocks[i].Body = ml.blocks[i].Body.Without(name)
		}
	}
}
