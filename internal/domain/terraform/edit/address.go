package edit

import (
	"path"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/value"
)

// Patch merges a body into each block that an address or a glob matches. A null body deletes them.
func (ed Editor) Patch(config value.Value, change value.Entry) (value.Value, error) {
	pattern, err := terraform.ParsePattern(change.Name())
	if err != nil {
		return config, ed.Origins.Errorf(change.Key, "%v", err)
	}
	blockType, _ := language.Root.Block(pattern.Type)
	if blockType.Scope != language.Locals && !change.Value.Is(value.Maps|value.Nulls) {
		return config, ed.Origins.Errorf(change.Value, "the patch of %s must be a map or null, not %s",
			change.Name(), change.Value.Describe())
	}
	p := &patcher{Editor: ed, providers: ed.resolveRequirements(config), pattern: pattern, change: change}
	top := language.Block{Type: pattern.Type, Scope: blockType.Scope}
	patched, err := p.patchEntry(config, pattern.Type, top)
	if err != nil || p.matchCount > 0 {
		return patched, err
	}
	return config, ed.newNoMatchError(config, change.Key)
}

// patcher applies one entry of a patch.
type patcher struct {
	Editor
	providers  provider.Requirements
	pattern    terraform.Pattern
	change     value.Entry
	matchCount int
}

// patchEntry patches the value of name in parent, if there is one. block has the labels up to that key.
func (p *patcher) patchEntry(parent value.Value, name string, block language.Block) (value.Value, error) {
	old := parent.Entry(name)
	if !old.Value.Exists() {
		return parent, nil
	}
	oldMatchCount := p.matchCount
	isLabelMap := len(block.Labels) < len(p.pattern.Labels)
	var patched value.Value
	var err error
	if isLabelMap {
		patched, err = p.patchLabelMap(old.Value, block)
	} else {
		patched, err = p.patchBlocks(old.Value, block)
	}
	if err != nil || p.matchCount == oldMatchCount {
		return parent, err
	}
	// The last label map of resources or modules is kept, so that validation detects that none remains.
	isLast := block.Scope == language.Resource && (len(block.Labels) == 0 || parent.Len() == 1) ||
		block.Scope == language.Module
	if !patched.Exists() || isLabelMap && patched.Len() == 0 && !isLast {
		return p.removeEntry(parent, old, p.change.Value)
	}
	return p.setEntry(parent, value.Entry{Key: old.Key.WithDefaulted(false), Value: patched})
}

// patchLabelMap patches the blocks under labelMap.
func (p *patcher) patchLabelMap(labelMap value.Value, block language.Block) (value.Value, error) {
	blockType, _ := language.Root.Block(block.Type)
	labelMap, err := p.flattenLabelMap(block, getLabelDepth(blockType)-len(block.Labels), labelMap)
	if err != nil {
		return labelMap, err
	}
	glob := p.pattern.Labels[len(block.Labels)]
	names := []string{glob}
	if terraform.IsGlob(glob) {
		if err := p.Meter.Charge(int64(labelMap.Len())); err != nil {
			return labelMap, err
		}
		names = slices.DeleteFunc(labelMap.Names(), func(name string) bool {
			isMatch, _ := path.Match(glob, name) // ParsePattern has rejected an invalid glob.
			return !isMatch || name == language.CommentKey
		})
	}
	for _, name := range names {
		labelMap, err = p.patchEntry(labelMap, name, withLabel(block, name))
		if err != nil {
			return labelMap, err
		}
	}
	return labelMap, nil
}

// patchBlocks patches the value under all labels: a body, a list of bodies, or a local value. It returns None if
// nothing remains.
func (p *patcher) patchBlocks(blocks value.Value, block language.Block) (value.Value, error) {
	if block.Scope == language.Settings && blocks.Kind() == value.List {
		var err error
		blocks, err = p.flattenLabelMap(block, 1, blocks)
		if err != nil {
			return blocks, err
		}
	}
	isLocal := block.Scope == language.Locals && len(block.Labels) > 0
	if isLocal || blocks.Kind() != value.List {
		return p.patchBlock(blocks, block)
	}
	return p.transformEach(blocks, func(body value.Value) (value.Value, error) { return p.patchBlock(body, block) })
}

func (p *patcher) patchBlock(body value.Value, block language.Block) (value.Value, error) {
	block.Body = body
	if block.Scope == language.Provider && !p.pattern.MatchesAlias(body.Get("alias").Str()) {
		return body, nil
	}
	p.matchCount++
	if p.change.Value.Kind() == value.Null {
		return value.Value{}, nil
	}
	err := p.recordDefinitionSite(definitionSite{address: block.Address(), pos: p.Origins.Pos(p.change.Key)},
		p.change.Value)
	if err != nil {
		return body, err
	}
	if terraform.IsGlob(p.change.Name()) {
		p.globMatchedAddress = block.Address()
	}
	if block.Scope == language.Locals {
		return p.mergeData(body, p.change.Value)
	}
	if block.Scope == language.Settings {
		body, err = p.removeReplacedBackend(body)
		if err != nil {
			return body, err
		}
	}
	schema, err := p.providers.Block(block)
	if err != nil {
		return body, err
	}
	return p.mergeBody(body, p.change.Value, bodySchema{scope: block.Scope, schema: schema})
}

// removeReplacedBackend removes the backend from settings if the patch sets one of another type, since there can be
// only one. A cloud block counts as a backend. Override files do the same.
func (p *patcher) removeReplacedBackend(settings value.Value) (value.Value, error) {
	oldBackend, newBackend := findBackend(settings), findBackend(p.change.Value)
	if !oldBackend.Value.Exists() || !newBackend.Value.Exists() || oldBackend.Name() == newBackend.Name() {
		return settings, nil
	}
	parent := settings.Entry("backend")
	if oldBackend.Name() == "cloud" {
		parent = oldBackend
	}
	return p.removeEntry(settings, parent, newBackend.Value)
}

// findBackend returns the entry that names a backend's type in settings, or that of the cloud block, or none.
func findBackend(settings value.Value) value.Entry {
	candidates := append(slices.Clip(toList(settings.Get("backend")).Item(0).Entries()), settings.Entry("cloud"))
	for _, e := range candidates {
		if isMapOrMapList(e.Value) {
			return e
		}
	}
	return value.Entry{}
}

func (ed Editor) newNoMatchError(config, key value.Value) error {
	var addresses []string
	for candidate := range language.Blocks(config) {
		if candidate.Defect == language.WellFormed && !language.IsUnnamedBlockType(candidate.Type) {
			addresses = append(addresses, candidate.Address())
		}
	}
	err := ed.Origins.Errorf(key, "the patch of %s matches no block", key.Str()).Suggest(key.Str(), addresses)
	if strings.Contains(key.Str(), "[") {
		err.Hint("a patch changes a whole block, so its address has no index")
	}
	if len(addresses) == 0 {
		return err.Hint("the configuration has no blocks")
	}
	return err.Hint("there are %s", diag.FormatNames(addresses))
}
