// Package edit combines and changes Terraform configuration, in its JSON form, for the builtins.
package edit

import (
	"yisp/internal/diag"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/value"
)

// Editor performs the edits of one builtin call. It is not safe for concurrent use.
type Editor struct {
	*patch.Editor
	State     *State
	Providers *provider.Registry
	Warner

	// globMatchedAddress is the address of the block being patched, if a glob matched it, and otherwise empty.
	globMatchedAddress string
}

// Warner receives the warnings of a build.
type Warner interface {
	Warn(warning *diag.Error)
}

// State persists between the edits of one build. The zero value is ready to use.
type State struct {
	// indexes caches the index of each long list of blocks, so that a fold that appends to the list need not scan it
	// again.
	indexes map[indexKey]*value.Set
	// definitionSites maps a value in a block to the definition that set it.
	definitionSites map[blockValueKey]diag.Pos
}

// setEntry returns the map m with e, replacing any entry of the same name.
func (ed Editor) setEntry(m value.Value, e value.Entry) (value.Value, error) {
	return m.With(e), ed.Meter.Charge(limit.EditCost(m) + limit.EntrySteps)
}

// recordInsertion returns v with a history that records its insertion at a previously empty path.
func (ed Editor) recordInsertion(v value.Value) (value.Value, error) {
	return ed.Merge(value.Value{}, v, patch.Deep)
}

// updateEntry returns the map m with change applied to the value of the existing key name.
func (ed Editor) updateEntry(m value.Value, name string, change transformFunc) (value.Value, error) {
	e := m.Entry(name)
	changed, err := change(e.Value)
	if err != nil {
		return m, err
	}
	return ed.setEntry(m, value.Entry{Key: e.Key.WithDefaulted(false), Value: changed})
}

type transformFunc func(value.Value) (value.Value, error)

// removeEntry returns the map m without e, and records cause in its history.
func (ed Editor) removeEntry(m value.Value, e value.Entry, cause value.Value) (value.Value, error) {
	remaining := ed.Origins.RecordRemoval(m.Without(e.Name()), e.Name(), e.Value, cause, ed.Op.WithVerb("removed"))
	return remaining, ed.Meter.Charge(limit.EditCost(m))
}

// transformEach applies change to v, or to each item if v is a list. A result of None deletes the item, and deleting
// the last item deletes the list.
func (ed Editor) transformEach(v value.Value, change transformFunc) (value.Value, error) {
	if v.Kind() != value.List {
		return change(v)
	}
	items := make([]value.Value, 0, v.Len())
	for _, item := range v.Items() {
		changed, err := change(item)
		if err != nil {
			return v, err
		}
		if changed.Exists() {
			items = append(items, changed)
		}
	}
	if len(items) == 0 && v.Len() > 0 {
		return value.Value{}, nil
	}
	return value.NewList(items).InheritFrom(v), ed.Meter.Charge(limit.ItemSteps * int64(v.Len()))
}

// toList returns blocks, a map or a list, as a list. Null means no blocks.
func toList(blocks value.Value) value.Value {
	switch blocks.Kind() {
	case value.List:
		return blocks
	case value.None, value.Null:
		return value.NewList(nil).At(blocks.Origin())
	}
	return value.NewList([]value.Value{blocks}).At(blocks.Origin())
}
