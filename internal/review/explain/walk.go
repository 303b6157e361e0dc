package explain

import (
	"context"
	"math"
	"slices"
	"strconv"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/value"
)

// Node is a document, or a value at any depth in it.
type Node struct {
	// Path is relative to the document. It is valid only during the visit.
	Path []string
	// History is oldest first. For a map or a list it has only the start position.
	History []Step
	// IsTruncated is set if the history was too long, and has only its last step.
	IsTruncated bool
	// Removed lists the children removed from a map or a list, oldest first.
	Removed []RemovedChild
}

// RemovedChild is a removed key or index, with the step that removed it.
type RemovedChild struct {
	Key string
	Step
}

// maxWorkPerNode bounds the work for one node, so that Walk takes time linear in the size of the build.
const maxWorkPerNode = 400

// Walk visits doc, a document of a recording build, and its descendants in pre-order. A tagged value is a leaf.
func Walk(
	ctx context.Context, origins *provenance.Origins, rootScope secrets.Scope, doc value.Value, visit func(Node),
) error {
	e := &explainer{ctx: ctx, origins: origins, meter: limit.NewMeter(ctx, math.MaxInt64)}
	w := walker{explainer: e, visit: visit}
	w.walk(fieldNode{versions: []fieldVersion{e.newVersion(doc, nil, nil)}, scope: rootScope}, nil, origins.Pos(doc))
	return e.err
}

type walker struct {
	*explainer
	visit func(Node)
}

// walk visits node and its descendants. startPos is its position if it is a map or a list.
func (w walker) walk(node fieldNode, path []string, startPos diag.Pos) {
	if w.err != nil {
		return
	}
	v := node.latestVersion()
	visited := Node{Path: path, Removed: w.listRemovedChildren(v.value)}
	for index, removed := range visited.Removed {
		visited.Removed[index].Key = node.scope.RedactKey(v.value, removed.Key)
	}
	switch {
	case v.value.Len() > 0:
		first := Step{
			Position: w.origins.Files.Position(startPos), Operation: verbWritten, Calls: w.listCallSites(v.calls),
		}
		first.Value.Text = v.value.Describe()
		visited.History = []Step{first}
	case w.hasShortHistory(node):
		visited.History = w.explainField(node).History
	default:
		last := w.newHistoryBuilder(node.scope, 0).newStep(v.value, v.calls)
		if op := w.origins.History(v.value).Op; op != nil {
			w.setOperation(&last, op, op.Calls)
		}
		visited.History = []Step{last}
		visited.IsTruncated = true
	}
	w.visit(visited)

	node.path = nil // The path is passed separately, so that it is not copied for each child.
	searchesVersions := w.hasSearchableVersions(node)
	childNode := func(step string, child value.Value) fieldNode {
		if searchesVersions {
			if found := w.getChild(node, step); len(found.versions) > 0 && found.latestVersion().value == child {
				return found
			}
		}
		return fieldNode{
			versions: []fieldVersion{w.newVersion(child, nil, v.calls)}, scope: node.scope.Enter(v.value, step),
		}
	}
	for _, entry := range v.value.Entries() {
		key := node.scope.RedactKey(v.value, entry.Name())
		w.walk(childNode(entry.Name(), entry.Value), append(path, key), w.origins.KeyPos(entry))
	}
	for i, item := range v.value.Items() {
		index := strconv.Itoa(i)
		w.walk(childNode(index, item), append(path, index), w.origins.Pos(item))
	}
}

// listRemovedChildren returns the latest removals from the collection v, except keys that were added again.
func (w walker) listRemovedChildren(v value.Value) []RemovedChild {
	var removed []RemovedChild
	r := w.origins.History(v).Removed
	for remaining := maxWorkPerNode; r != nil && remaining > 0; remaining-- {
		if !v.Get(r.Segment).Exists() {
			gone := RemovedChild{Key: r.Segment, Step: Step{Position: w.origins.Files.Position(r.Cause)}}
			w.setOperation(&gone.Step, r.RemovalOp(), r.Op.Calls)
			removed = append(removed, gone)
		}
		r = r.Next
	}
	slices.Reverse(removed)
	return removed
}

// hasSearchableVersions reports whether node has earlier versions or removals, few enough to search for each child.
func (w walker) hasSearchableVersions(node fieldNode) bool {
	work := 0
	for _, v := range node.versions[:len(node.versions)-1] {
		work += 1 + v.value.Len()
	}
	for _, v := range node.versions {
		for r := w.origins.History(v.value).Removed; r != nil && work <= maxWorkPerNode; r = r.Next {
			work++
		}
	}
	return 0 < work && work <= maxWorkPerNode
}

// hasShortHistory reports whether the whole history of node fits in maxWorkPerNode.
func (w walker) hasShortHistory(node fieldNode) bool {
	remaining := int64(maxWorkPerNode)
	var charge func(v value.Value, inputDepth int)
	charge = func(v value.Value, inputDepth int) {
		if !v.Exists() || remaining < 0 {
			return
		}
		remaining--
		if v.Len() > 0 {
			remaining -= v.ExpandedSize()
		}
		h := w.origins.History(v)
		charge(h.Previous, inputDepth)
		charge(h.Operand, inputDepth)
		for _, input := range h.Inputs[:min(len(h.Inputs), maxInputs)] {
			if inputDepth > 0 && input.Len() == 0 {
				charge(input, inputDepth-1)
			}
		}
	}
	for _, v := range node.versions {
		charge(v.value, maxInputDepth)
	}
	return remaining >= 0
}

// OperationName describes the operation without its position, as in "merged by maps.merge".
func (s Step) OperationName() string {
	s.At = diag.Position{}
	return s.describeOperation()
}
