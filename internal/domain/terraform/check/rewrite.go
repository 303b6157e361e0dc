package check

import (
	"slices"

	"yisp/value"
)

// blockRewriter transforms the blocks under label maps. It returns unchanged values as they are, which preserves
// comments and positions.
type blockRewriter struct {
	// rewriteBody returns the replacement for a block's body. It must not retain labels.
	rewriteBody func(labels []string, body value.Value) value.Value
	// onEmpty, if set, is called with each empty label map, which is then omitted.
	onEmpty func(labelMap value.Value)
}

// rewrite transforms v, which has labelCount levels of labels below it. It returns None if v is omitted.
func (r blockRewriter) rewrite(v value.Value, labels []string, labelCount int) value.Value {
	if labelCount > 0 && r.onEmpty != nil && isEmpty(v) {
		r.onEmpty(v)
		return value.Value{}
	}
	rewritten := v
	switch {
	case v.Kind() == value.List:
		rewritten = mapItems(v, func(item value.Value) value.Value { return r.rewrite(item, labels, labelCount) })
	case v.Kind() == value.Map && labelCount == 0:
		return r.rewriteBody(labels, v)
	case v.Kind() == value.Map:
		childLabels := append(slices.Clip(labels), "")
		rewritten = mapEntries(v, func(e value.Entry) value.Value {
			childLabels[len(labels)] = e.Name()
			return r.rewrite(e.Value, childLabels, labelCount-1)
		})
	}
	if v.Len() > 0 && rewritten.Len() == 0 {
		return value.Value{}
	}
	return rewritten
}

func isEmpty(v value.Value) bool {
	return v.Kind() == value.Null || v.Is(value.Collections) && v.Len() == 0
}

// mapItems applies change to each item of list, and omits the results that are None.
func mapItems(list value.Value, change func(value.Value) value.Value) value.Value {
	items := make([]value.Value, 0, list.Len())
	isUnchanged := true
	for _, item := range list.Items() {
		changed := change(item)
		isUnchanged = isUnchanged && changed.Same(item)
		if changed.Exists() {
			items = append(items, changed)
		}
	}
	if isUnchanged {
		return list
	}
	return value.NewList(items).InheritFrom(list)
}

// mapEntries applies change to each entry of m, and omits the results that are None.
func mapEntries(m value.Value, change func(value.Entry) value.Value) value.Value {
	for _, e := range m.Entries() {
		switch changed := change(e); {
		case !changed.Exists():
			m = m.Without(e.Name())
		case !changed.Same(e.Value):
			m = m.With(value.Entry{Key: e.Key, Value: changed})
		}
	}
	return m
}
