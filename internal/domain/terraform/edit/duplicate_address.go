package edit

import (
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/terraform"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/patch"
	"yisp/value"
)

// DuplicateDetector checks the operands of one maps.merge for a source position that defines one address twice with
// different values, as a function does if it is called twice with one name. The second definition would silently
// replace the first.
type DuplicateDetector struct {
	Editor Editor

	// first is only searched by key and never traversed, since in a fold it contains all previous parts.
	first definition
	seen  definitionsBySite
}

// definitionsBySite stores the definitions of each site. The latest site is kept outside the map, so that an iteration
// of a fold, which usually adds one block, allocates no map.
type definitionsBySite struct {
	latest            definitionSite
	latestDefinitions []definition
	others            map[definitionSite][]definition
}

// lookup returns a site's definitions. The pointer is valid until the next call.
func (s *definitionsBySite) lookup(defSite definitionSite) *[]definition {
	if s.latestDefinitions != nil && s.others == nil {
		s.others = map[definitionSite][]definition{}
	}
	if s.latestDefinitions != nil {
		s.others[s.latest] = s.latestDefinitions
	}
	s.latest, s.latestDefinitions = defSite, s.others[defSite]
	return &s.latestDefinitions
}

// definition is a part or a block's body, with the position of the argument that supplied it.
type definition struct {
	body     value.Value
	argument diag.Pos
}

// definitionSite is a source position that defines an address.
type definitionSite struct {
	address string
	pos     diag.Pos
}

// blockValueKey identifies a value by its source position and the address of the block that it was merged into.
type blockValueKey definitionSite

// Add checks the next part. merged is the merge of the previous parts, or None.
func (d *DuplicateDetector) Add(merged, part value.Value, argument diag.Pos) error {
	if !merged.Exists() {
		d.first = definition{body: part, argument: argument}
		return nil
	}
	if !hasOnlyBlockTypeKeys(part) {
		return nil
	}
	for block := range language.Blocks(part) {
		if err := d.Editor.Meter.Charge(1); err != nil {
			return err
		}
		if !block.IsNamed() {
			continue
		}
		if err := d.addBlock(merged, part, block, argument); err != nil {
			return err
		}
	}
	return nil
}

func (d *DuplicateDetector) addBlock(merged, part value.Value, block language.Block, argument diag.Pos) error {
	origins := d.Editor.Origins
	defSite := definitionSite{address: block.Address(), pos: origins.Pos(block.Key())}
	seen := d.seen.lookup(defSite)
	if firstEntry := findEntryAtAddress(d.first.body, block); *seen == nil &&
		origins.Pos(firstEntry.Key) == defSite.pos {
		*seen = []definition{{body: firstEntry.Value, argument: d.first.argument}}
	}
	later := definition{body: block.Body, argument: argument}
	isRepeat := false
	for _, earlier := range *seen {
		if err := d.Editor.Meter.Charge(block.Body.ExpandedSize()); err != nil {
			return err
		}
		isRepeat = isRepeat || value.Equal(earlier.body, later.body)
		found := d.findConflict(defSite, earlier.body, later.body)
		if found != nil && (terraform.Domain{}).Detects([]value.Value{merged, part}) {
			return d.newConflictError(defSite, earlier, later, found)
		}
	}
	if !isRepeat {
		*seen = append(*seen, later)
	}
	if findEntryAtAddress(merged, block).Value.Exists() {
		return d.Editor.recordDefinitionSite(defSite, block.Body)
	}
	return nil
}

// findEntryAtAddress returns the entry of config with the address of block, or the zero Entry.
func findEntryAtAddress(config value.Value, block language.Block) value.Entry {
	found := value.Entry{Value: config}
	for _, key := range block.Keys {
		found = found.Value.Entry(key.Str())
	}
	if block.Scope == language.Provider && found.Value.Get("alias").Str() != block.Body.Get("alias").Str() {
		return value.Entry{}
	}
	return found
}

// recordDefinitionSite records that the values in v were merged into a block from defSite. An overridden block may then
// be merged with its original again, as when two parts include one base.
func (ed Editor) recordDefinitionSite(defSite definitionSite, v value.Value) error {
	if err := ed.Meter.Charge(1); err != nil {
		return err
	}
	if ed.State.definitionSites == nil {
		ed.State.definitionSites = map[blockValueKey]diag.Pos{}
	}
	ed.State.definitionSites[blockValueKey{address: defSite.address, pos: ed.Origins.Pos(v)}] = defSite.pos
	for _, e := range v.Entries() {
		if err := ed.recordDefinitionSite(defSite, e.Value); err != nil {
			return err
		}
	}
	return nil
}

// conflict is a field that has two values.
type conflict struct {
	path           patch.Pointer
	earlier, later value.Value
}

// findConflict returns the first field that defSite set to different values in earlier and later, or nil.
func (d *DuplicateDetector) findConflict(defSite definitionSite, earlier, later value.Value) *conflict {
	if earlier.Kind() != value.Map || later.Kind() != value.Map {
		if value.Equal(earlier, later) || d.isFromOtherSite(defSite, earlier) || d.isFromOtherSite(defSite, later) {
			return nil
		}
		return &conflict{earlier: earlier, later: later}
	}
	for _, e := range later.Entries() {
		if !earlier.Get(e.Name()).Exists() || e.Name() == language.CommentKey {
			continue
		}
		if found := d.findConflict(defSite, earlier.Get(e.Name()), e.Value); found != nil {
			found.path = append(patch.Pointer{{Key: e.Name()}}, found.path...)
			return found
		}
	}
	return nil
}

func (d *DuplicateDetector) isFromOtherSite(defSite definitionSite, v value.Value) bool {
	writer, known := d.Editor.State.definitionSites[blockValueKey{
		address: defSite.address, pos: d.Editor.Origins.Pos(v),
	}]
	return known && writer != defSite.pos
}

func (d *DuplicateDetector) newConflictError(defSite definitionSite, earlier, later definition, found *conflict) error {
	ed, origins := d.Editor, d.Editor.Origins
	field := strings.TrimSuffix(defSite.address+"."+found.path.FormatDotted(), ".")
	err := origins.Errorf(found.later,
		"one source position defines %s twice, with two values for %s", defSite.address, field).
		AddRelated(origins.Pos(found.earlier), "the first value").
		WithCause(domain.ErrDuplicateAddress)
	outermost := ""
	if len(found.path) > 0 {
		outermost = found.path[0].Key
	}
	hasCallSites := ed.addCallSites(err, ed.findCallStack(earlier.body, outermost),
		ed.findCallStack(later.body, outermost))
	if !hasCallSites && earlier.argument != later.argument {
		err.AddRelated(earlier.argument, "the first call").AddRelated(later.argument, "the second call")
	}
	return err.AddRelated(defSite.pos, "the definition").
		Hint("use a unique name for each, or change the first with terraform.patch")
}
