package module

import (
	"slices"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/provenance"
	"yisp/value"
)

const (
	dynamicBlockType     = "dynamic"
	provisionerBlockType = "provisioner"
)

// bodyItem is an argument or one block of a body.
type bodyItem struct {
	keys  []value.Value // the name and any labels; the last has the comments
	value value.Value
}

func (item bodyItem) name() string { return item.keys[0].Str() }

func (item bodyItem) isDynamic() bool {
	return item.name() == dynamicBlockType && len(item.keys) == 2
}

// definedName returns the argument name or the block type that the item defines.
func (item bodyItem) definedName() string {
	if item.isDynamic() {
		return item.keys[1].Str()
	}
	return item.name()
}

// keyNode is a key of the JSON form. It has either items or children.
type keyNode struct {
	key      value.Value
	items    []bodyItem
	children []*keyNode
	byName   map[string]*keyNode
}

func (l *keyNode) add(item bodyItem, keys []value.Value) {
	if len(keys) == 0 {
		l.items = append(l.items, item)
		return
	}
	name := keys[0].Str()
	if l.byName[name] == nil {
		if l.byName == nil {
			l.byName = map[string]*keyNode{}
		}
		l.byName[name] = &keyNode{key: keys[0]}
		l.children = append(l.children, l.byName[name])
	}
	l.byName[name].add(item, keys[1:])
}

// toEntries converts the children of the node. One block is a map, and several are a list.
func (l *keyNode) toEntries(origins *provenance.Origins) []value.Entry {
	entries := make([]value.Entry, len(l.children))
	for i, next := range l.children {
		switch len(next.items) {
		case 0:
			inner := value.NewMap(next.toEntries(origins)...)
			entries[i] = value.Entry{Key: next.key, Value: inner.At(value.Origin(origins.Pos(next.key)))}
		case 1:
			entries[i] = value.Entry{Key: next.key, Value: next.items[0].value}
		default:
			entries[i] = next.toListEntry(origins)
		}
	}
	return entries
}

// toListEntry converts the node's items to a list, and moves their comments to the list items.
func (l *keyNode) toListEntry(origins *provenance.Origins) value.Entry {
	items := make([]value.Value, len(l.items))
	for i, item := range l.items {
		items[i] = item.value
		if comments := origins.Comments(item.keys[len(item.keys)-1]); comments != nil {
			items[i] = origins.WithComments(item.value, comments)
		}
	}
	origin := value.Origin(origins.Pos(l.key))
	return value.Entry{Key: l.key.At(origin), Value: value.NewList(items).At(origin)}
}

// buildBody returns the JSON form of a body. It preserves the order of the blocks of each type.
func buildBody(origins *provenance.Origins, items []bodyItem) value.Value {
	var root keyNode
	for _, item := range groupProvisioners(origins, preserveDynamicOrder(origins, items)) {
		root.add(item, item.keys)
	}
	return value.NewMap(root.toEntries(origins)...)
}

// groupProvisioners moves the label of each provisioner into its value if there are several, so that they form one
// list. Grouping them by label would change their execution order.
func groupProvisioners(origins *provenance.Origins, items []bodyItem) []bodyItem {
	var found []int
	for i, item := range items {
		if item.name() == provisionerBlockType && len(item.keys) == 2 {
			found = append(found, i)
		}
	}
	if len(found) < 2 {
		return items
	}
	items = slices.Clone(items)
	for _, i := range found {
		item := items[i]
		labelled := value.NewMap(value.Entry{Key: item.keys[1], Value: item.value})
		items[i] = bodyItem{keys: item.keys[:1], value: labelled.At(value.Origin(origins.Pos(item.keys[0])))}
	}
	return items
}

// preserveDynamicOrder preserves the order of static and dynamic blocks of one type, which matters if they form a list.
// All dynamic blocks share one key, and the static ones of a type share another, which comes before or after it. A
// static block that fits neither side becomes a dynamic block with one iteration.
func preserveDynamicOrder(origins *provenance.Origins, items []bodyItem) []bodyItem {
	start := slices.IndexFunc(items, bodyItem.isDynamic)
	if start < 0 {
		return items
	}
	firstDynamic, lastDynamic := map[string]int{}, map[string]int{}
	for i, item := range items {
		if !item.isDynamic() {
			continue
		}
		if _, seen := firstDynamic[item.definedName()]; !seen {
			firstDynamic[item.definedName()] = i
		}
		lastDynamic[item.definedName()] = i
	}
	var before, after []bodyItem
	keyIsBefore := map[string]bool{}
	for i, item := range items {
		first, mixed := firstDynamic[item.name()]
		switch {
		case i < start, mixed && i < first:
			keyIsBefore[item.name()] = true
			before = append(before, item)
		case mixed && (keyIsBefore[item.name()] || i < lastDynamic[item.name()]):
			after = append(after, toDynamicBlock(origins, item))
		default:
			after = append(after, item)
		}
	}
	return append(before, after...)
}

// toDynamicBlock returns a dynamic block that generates exactly the given static block.
func toDynamicBlock(origins *provenance.Origins, item bodyItem) bodyItem {
	origin := value.Origin(origins.Pos(item.keys[0]))
	entries := []value.Entry{
		value.Field("for_each", value.NewList([]value.Value{value.NewInt(1).At(origin)}).At(origin)),
		// The iterator would otherwise have the block's name, and shadow an outer one.
		value.Field("iterator", value.NewString("_once").At(origin)),
	}
	if len(item.keys) > 1 {
		var labels []value.Value
		for _, label := range item.keys[1:] {
			labels = append(labels, value.NewString(language.Escape(label.Str())).At(origin))
		}
		entries = append(entries, value.Field("labels", value.NewList(labels).At(origin)))
	}
	content := value.Entry{Key: value.NewString("content").At(origin), Value: item.value}
	return bodyItem{
		keys:  []value.Value{value.NewString(dynamicBlockType).At(origin), item.keys[0]},
		value: value.NewMap(append(entries, content)...).At(origin),
	}
}

// splitBody is the inverse of buildBody, as far as ordering requires: it splits only the dynamic blocks, and the static
// ones of the same types.
func splitBody(body value.Value, scope language.Scope) []bodyItem {
	dynamicType, hasDynamic := scope.Block(dynamicBlockType)
	isDynamicType := map[string]bool{}
	var dynamicItems []bodyItem
	if hasDynamic {
		dynamicItems = listNestedItems(body, dynamicType)
	}
	for _, item := range dynamicItems {
		isDynamicType[item.definedName()] = true
	}
	var items []bodyItem
	for _, e := range body.Entries() {
		switch {
		case hasDynamic && e.Name() == dynamicBlockType:
			items = append(items, dynamicItems...)
		case isDynamicType[e.Name()]:
			items = append(items, listNestedItems(body, language.BlockType{Name: e.Name()})...)
		default:
			items = append(items, bodyItem{keys: []value.Value{e.Key}, value: e.Value})
		}
	}
	return items
}

func listNestedItems(body value.Value, blockType language.BlockType) []bodyItem {
	var items []bodyItem
	for b := range language.NestedBlocks(body, blockType) {
		if b.Defect != language.EmptyLabelMap && b.Defect != language.NullBody {
			items = append(items, bodyItem{keys: b.Keys, value: b.Body})
		}
	}
	return items
}
