package eval

import (
	"strconv"

	"yisp/internal/provenance"
	"yisp/value"
)

// This file records the items and documents that a `when` omits, with a preview that identifies them.

// omittedItem is an item that a `when` omitted, with the stack height at which it would have been pushed.
type omittedItem struct {
	op          *provenance.Op
	stackHeight int
}

// listStart is the length of the stack and of the omitted items at the start of a list.
type listStart struct{ stackHeight, omittedCount int }

func (t *Thread) startList() listStart {
	return listStart{stackHeight: len(t.stack), omittedCount: len(t.omittedItems)}
}

// recordOmittedItem records that an item or a document evaluated to None.
func (t *Thread) recordOmittedItem(none value.Value) {
	if !t.recordsFullHistory() {
		return
	}
	if op := t.Origins.History(none).Op; op != nil && op.Verb == provenance.VerbOmitted {
		op.OmitsItem = true
		t.omittedItems = append(t.omittedItems, omittedItem{op: op, stackHeight: len(t.stack)})
	}
}

// attachOmittedItems returns list with the items omitted since start in its history.
func (t *Thread) attachOmittedItems(list value.Value, start listStart) value.Value {
	if len(t.omittedItems) == start.omittedCount {
		return list
	}
	for _, item := range t.omittedItems[start.omittedCount:] {
		when := value.Value{}.At(value.Origin(item.op.Pos))
		list = t.Origins.RecordRemoval(list, strconv.Itoa(item.stackHeight-start.stackHeight), value.Value{}, when,
			item.op)
	}
	t.omittedItems = t.omittedItems[:start.omittedCount]
	return list
}

// previewDepth is the number of map levels in a preview. It includes an object's name and a block's labels.
const previewDepth = 3

// previewValue partially evaluates o, using only data, references and fmt. It calls nothing, as the condition may be
// what prevents a call from failing or from starting a program. Unknown values are None.
func (t *Thread) previewValue(o operand, depth int) value.Value {
	switch e := o.expr.(type) {
	case nil:
		return o.constant
	case *anchorExpr:
		return t.previewValue(e.operand, depth)
	case *commentedExpr:
		return t.previewValue(e.operand, depth)
	case *typeTag:
		return t.previewValue(e.node, depth)
	case *constantKeyMap:
		return t.previewMap(e.fields, depth)
	case *computedKeyMap:
		return t.previewMap(e.fields, depth)
	case localRef, capturedRef, *reference, *fmtExpr:
		if v, err := e.eval(t); err == nil {
			return v
		}
	}
	return value.Value{}
}

func (t *Thread) previewMap(fields []mapLiteralField, depth int) value.Value {
	m := value.NewMap()
	if depth == 0 {
		return m
	}
	for _, f := range fields {
		if f.merges != nil {
			continue
		}
		key, v := t.previewValue(f.key, 0), t.previewValue(f.value, depth-1)
		if key.Is(value.NonNullScalars) && v.Exists() {
			m = m.With(value.Field(key.Text(), v))
		}
	}
	return m
}
