package toml

import (
	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/value"
)

// keyKind is the syntax that defined a key, which determines how it may be redefined.
type keyKind uint8

const (
	implicitTable keyKind = iota // a in [a.b]
	headerTable                  // a in [a]
	dottedTable                  // a in a.b = 1
	arrayOfTables                // a in [[a]]
	assignedValue                // a in a = …, to which nothing can be added
)

// allowsRedefinition reports whether a key of kind k may appear again as the kind later.
func (k keyKind) allowsRedefinition(later keyKind) bool {
	switch later {
	case implicitTable:
		return k != assignedValue
	case headerTable:
		return k == implicitTable
	case dottedTable, arrayOfTables:
		return k == later
	}
	return false
}

// node is a value under construction. A later header may add to a table, so none is final until the end of the input.
// It is a table unless it has a scalar or is an array.
type node struct {
	// These describe its key, if its parent is a table.
	name   string
	kind   keyKind
	keyPos diag.Pos

	pos      diag.Pos
	scalar   value.Value
	isArray  bool
	children []*node
	byName   map[string]*node
}

// defineChild returns the node for the key name at pos, and creates it if needed.
func (n *node) defineChild(name string, kind keyKind, pos diag.Pos) (*node, error) {
	if n.isArray { // A header continues in the last table of an array.
		n = n.children[len(n.children)-1]
	}
	child := n.byName[name]
	switch {
	case child == nil:
		child = &node{name: name, kind: kind, keyPos: pos, pos: pos}
		if n.byName == nil {
			n.byName = map[string]*node{}
		}
		n.byName[name] = child
		n.children = append(n.children, child)
	case !child.kind.allowsRedefinition(kind):
		return nil, diag.Errorf(pos, "duplicate key %q", name).AddRelated(child.keyPos, "first defined here")
	case kind == headerTable:
		child.kind = kind
	}
	return child, nil
}

// toValue converts n.
func (n *node) toValue(depth int) (value.Value, error) {
	origin := value.Origin(n.pos)
	if n.scalar.Exists() {
		return n.scalar.At(origin), nil
	}
	if depth >= value.MaxDepth {
		return value.Value{}, diag.AsList(n.pos, limit.NewDepthError())
	}
	if err := limit.CheckItemCount(int64(len(n.children))); err != nil {
		return value.Value{}, diag.AsList(n.pos, err)
	}
	items := make([]value.Value, len(n.children))
	for i, child := range n.children {
		var err error
		if items[i], err = child.toValue(depth + 1); err != nil {
			return value.Value{}, err
		}
	}
	if n.isArray {
		return value.NewList(items).At(origin), nil
	}
	entries := make([]value.Entry, len(items))
	for i, child := range n.children {
		key := value.NewString(child.name).At(value.Origin(child.keyPos))
		entries[i] = value.Entry{Key: key, Value: items[i]}
	}
	return value.NewMap(entries...).At(origin), nil
}
