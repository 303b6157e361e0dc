package provenance

import (
	"slices"
	"strconv"

	"yisp/internal/diag"
	"yisp/value"
)

// History records the operations that produced a value. Only a recording build creates it.
type History struct {
	Op       *Op           // the operation that wrote the value; nil for a literal
	Operand  value.Value   // the value as it was passed to Op, with its own history
	Previous value.Value   // the value that this one replaced, or None
	Inputs   []value.Value // the values from which Op computed it

	Calls   *CallStack // the call stack when it was created, which its descendants share
	Removed *Removal   // the removed children, most recent first
}

// Op is one application of an operation. A nil *Op records nothing, so the hooks in this file cost nothing in an
// ordinary build.
type Op struct {
	Verb         string // "merged"
	FunctionName string // "maps.merge"
	Pos          diag.Pos
	Calls        *CallStack
	// Condition is the false condition, for VerbOmitted.
	Condition value.Value
	// OmittedPreview is the part of the omitted value that is known without evaluating it, or None.
	OmittedPreview value.Value
	// OmitsItem is set if an item or a document was omitted, and not a key's value or an argument.
	OmitsItem bool
	Event     *Event // the call, if the build records dependency traces
}

// VerbChosen is the verb for a value that a condition, its only input, selected.
const VerbChosen = "chosen"

// WithVerb returns op with another verb, or nil if op is nil.
func (op *Op) WithVerb(verb string) *Op {
	if op == nil || op.Verb == verb {
		return op
	}
	return &Op{Verb: verb, FunctionName: op.FunctionName, Pos: op.Pos, Calls: op.Calls, Event: op.Event}
}

// CallStack is a linked list of calls and includes, innermost first.
type CallStack struct {
	diag.LabeledPos
	Outer *CallStack
}

// Depth returns the length of c, which may be nil.
func (c *CallStack) Depth() int {
	depth := 0
	for ; c != nil; c = c.Outer {
		depth++
	}
	return depth
}

// Removal is a child that an operation removed.
type Removal struct {
	Segment string // its key or index
	Value   value.Value
	Cause   diag.Pos
	Op      *Op
	Next    *Removal
}

// History returns the history of v, or the zero value.
func (o *Origins) History(v value.Value) History {
	if h := o.Metadata(v).History; h != nil {
		return *h
	}
	return History{}
}

func (o *Origins) WithHistory(v value.Value, h History) value.Value {
	n := o.Metadata(v)
	n.History = &h
	return v.At(o.Add(n))
}

// Overwrite is the hook for every write. It returns v with the history that op replaced old, which may be None. When
// recording, its cost is linear in the size of v.
func (o *Origins) Overwrite(old, v value.Value, op *Op) value.Value {
	if op == nil {
		return v
	}
	return o.overwrite(old, v, op, op.Calls)
}

// overwrite pairs the descendants of v with those of old, so that each leaf has its whole history.
func (o *Origins) overwrite(old, v value.Value, op *Op, calls *CallStack) value.Value {
	history := o.History(v)
	if history.Calls != nil {
		calls = history.Calls
	}
	h := History{Op: op, Operand: v, Previous: old, Calls: calls, Removed: history.Removed}
	if h.Removed == nil {
		h.Removed = o.History(old).Removed
	}
	recordRemoval := func(segment string, child value.Value) {
		h.Removed = &Removal{Segment: segment, Value: child, Cause: o.Pos(v), Op: op, Next: h.Removed}
	}
	for _, e := range old.Entries() {
		if !v.Get(e.Name()).Exists() {
			recordRemoval(e.Name(), e.Value)
		}
	}
	items := slices.Clone(v.Items())
	previous := matchOldItems(old.Items(), items, recordRemoval)
	switch v.Kind() {
	case value.Map:
		entries := slices.Clone(v.Entries())
		for i, e := range entries {
			entries[i].Value = o.overwrite(o.getPreviousField(old, e.Name()), e.Value, op, calls)
		}
		return o.WithHistory(v.WithEntries(entries), h)
	case value.List:
		for i, item := range items {
			items[i] = o.overwrite(previous[i], item, op, calls)
		}
		return o.WithHistory(value.NewList(items).InheritFrom(v), h)
	default:
		return o.WithHistory(v, h)
	}
}

// getPreviousField returns the field name of m, with the call stack of m if it has none of its own.
func (o *Origins) getPreviousField(m value.Value, name string) value.Value {
	v := m.Get(name)
	h := o.History(v)
	calls := o.History(m).Calls
	if !v.Exists() || h.Calls != nil || calls == nil {
		return v
	}
	h.Calls = calls
	return o.WithHistory(v, h)
}

// matchOldItems returns the old item that each of items replaces, matched by name or else by index. It calls
// recordRemoval for each unmatched old item.
func matchOldItems(old, items []value.Value, recordRemoval func(segment string, item value.Value)) []value.Value {
	getLabel := func(i int, item value.Value) string {
		if name, ok := item.FieldIdentity(value.NameField); ok {
			return value.NameField + "=" + name
		}
		return strconv.Itoa(i)
	}
	previous := make([]value.Value, len(items))
	if len(old) == 0 {
		return previous
	}
	indexByLabel := make(map[string]int, len(items))
	for i, item := range items {
		indexByLabel[getLabel(i, item)] = i
	}
	for i, item := range old {
		if j, ok := indexByLabel[getLabel(i, item)]; ok {
			previous[j] = item
		} else {
			recordRemoval(strconv.Itoa(i), item)
		}
	}
	return previous
}

// RecordRemoval is the hook for every removal. It returns the collection v with the history that op removed child
// because of cause.
func (o *Origins) RecordRemoval(v value.Value, segment string, child, cause value.Value, op *Op) value.Value {
	if op == nil {
		return v
	}
	h := o.History(v)
	h.Removed = &Removal{Segment: segment, Value: child, Cause: o.Pos(cause), Op: op, Next: h.Removed}
	return o.WithHistory(v, h)
}

// RecordDeletedDocument is the hook for removing a document, which has no parent to record it in.
func (o *Origins) RecordDeletedDocument(doc, cause value.Value, op *Op) {
	if op != nil {
		o.deletedDocuments = &Removal{Value: doc, Cause: o.Pos(cause), Op: op, Next: o.deletedDocuments}
	}
}

// DeletedDocuments returns the removed documents, most recent first.
func (o *Origins) DeletedDocuments() *Removal { return o.deletedDocuments }

// VerbOmitted is the verb for a key, an item or a document whose `when` was false. Its Removal has no Value.
const VerbOmitted = "left out"

// RecordOmission is the hook for each false `when`, since a document has no parent to record it in.
func (o *Origins) RecordOmission(op *Op) {
	o.omissions = &Removal{Cause: op.Pos, Op: op, Next: o.omissions}
}

// Omissions returns everything that a `when` omitted, most recent first.
func (o *Origins) Omissions() *Removal { return o.omissions }

// IsOmission reports whether the child never existed. r may be nil.
func (r *Removal) IsOmission() bool { return r != nil && r.Op.Verb == VerbOmitted }

// RemovalOp returns r.Op with the verb that explains why the child is absent.
func (r *Removal) RemovalOp() *Op {
	if r.IsOmission() {
		return r.Op
	}
	return r.Op.WithVerb("removed")
}

// MergeOmissions is the hook for merging the map from into v. It returns v with the omitted keys of from that v lacks.
func (o *Origins) MergeOmissions(v, from value.Value, op *Op) value.Value {
	if op == nil {
		return v
	}
	// A fold may produce a long list of removals, and searching all of it in each iteration would be quadratic.
	const maxSearched = 100
	r := o.History(from).Removed
	for searched := 0; r != nil && searched < maxSearched; searched++ {
		if r.IsOmission() && !v.Get(r.Segment).Exists() {
			v = o.RecordRemoval(v, r.Segment, value.Value{}, value.Value{}.At(value.Origin(r.Cause)), r.Op)
		}
		r = r.Next
	}
	return v
}
