package relocation

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/diag"
	"yisp/value"
)

// originKind classifies where a string comes from.
type originKind uint8

const (
	// relativeLiteral is literal text that is a relative path.
	relativeLiteral originKind = iota
	// unknownInput may be any path: a root module's variable, or data such as a file's content.
	unknownInput
	// workingDir is path.root or path.cwd in a relocated module.
	workingDir
	// rebasedPath is a path whose text the relocation has changed.
	rebasedPath
	// outputDir is the output directory's absolute path, which replaces that of the module's directory.
	outputDir
	// outputRelative is a path that is relative to the output directory, such as that of a file a provider writes.
	outputRelative
	// transformed marks a function that may change how its argument starts.
	transformed
	// normalized marks a function that removes the prefix by which a rebase call recognizes a rebasedPath.
	normalized
	// madeAbsolute marks an expression that joins a path to the working directory, after which it cannot be rebased.
	madeAbsolute
	originCount
)

// traceMode selects the inputs of an expression that a tracer follows.
type traceMode uint8

const (
	// tracePrefix follows the inputs that a string may start with.
	tracePrefix traceMode = iota
	// traceFirstPart is tracePrefix, except that it never skips the working directory at the start of a template.
	traceFirstPart
	// traceContent follows the inputs that affect a value, except a path that only names a file to read.
	traceContent
)

// valuePart is the part of an expression's value that a selector selects.
type valuePart struct {
	node
	selector selector
}

// valuePartKey identifies a part of the root module in any tree.
type valuePartKey struct {
	value    value.Value
	syntax   hclsyntax.Expression
	selector selector
}

func (p valuePart) key() valuePartKey { return valuePartKey{p.value, p.syntax, p.selector} }

// dataFlowVertex is a part in the data flow graph.
type dataFlowVertex struct {
	valuePart
	sources, consumers []*dataFlowVertex
	// origins contains, for each origin that the part may have, one vertex at which that origin arises.
	origins [originCount]*dataFlowVertex
}

func (v *dataFlowVertex) hasOrigin(o originKind) bool { return v.origins[o] != nil }

// isOrigin reports whether origin o arises at v itself.
func (v *dataFlowVertex) isOrigin(o originKind) bool { return v.origins[o] == v }

// mayBeUnrebased reports whether v may be a path that is relative to the module's directory.
func (v *dataFlowVertex) mayBeUnrebased() bool {
	return v.hasOrigin(relativeLiteral) || v.hasOrigin(unknownInput)
}

// tracer builds the data flow graph of a tree on demand. It expands each part once, and does not recurse.
type tracer struct {
	*moduleTree
	mode     traceMode
	vertices map[valuePart]*dataFlowVertex
	// orderedVertices lists the vertices in the order in which they were added.
	orderedVertices []*dataFlowVertex
	// selectPart returns the part to trace in place of a source, and false to omit that source.
	selectPart func(valuePart) (valuePart, bool)
	// changedParts contains parts that count as a rebasedPath.
	changedParts map[valuePartKey]*appliedRebase
}

func newTracer(t *moduleTree, mode traceMode) *tracer {
	keepPart := func(p valuePart) (valuePart, bool) { return p, true }
	return &tracer{moduleTree: t, mode: mode, vertices: map[valuePart]*dataFlowVertex{}, selectPart: keepPart}
}

// newContentTracer returns a tracer that looks for a rebasedPath or the outputDir. A node can have exponentially many
// parts, so a second tracer, which ignores selectors, rules out most nodes. The rest have a bounded number of parts.
func newContentTracer(t *moduleTree, changedParts map[valuePartKey]*appliedRebase) *tracer {
	const maxPartsPerNode = 128
	coarse, precise := newTracer(t, traceContent), newTracer(t, traceContent)
	coarse.changedParts, precise.changedParts = changedParts, changedParts
	coarse.selectPart = func(p valuePart) (valuePart, bool) { return valuePart{node: p.node}, true }
	partCounts := map[node]int{}
	precise.selectPart = func(p valuePart) (valuePart, bool) {
		if v := coarse.trace(p.node, ""); !v.hasOrigin(rebasedPath) && !v.hasOrigin(outputDir) {
			return p, false
		}
		step, _ := p.selector.cut()
		if c := t.getCollection(p.node); c != nil && c.byKey[step].value.Exists() || precise.vertices[p] != nil {
			return p, true
		}
		if partCounts[p.node]++; partCounts[p.node] > maxPartsPerNode {
			p.selector = ""
		}
		return p, true
	}
	return precise
}

// trace returns the vertex of a part, with all its sources and origins.
func (t *tracer) trace(n node, s selector) *dataFlowVertex {
	firstAdded := len(t.orderedVertices)
	getVertex := func(p valuePart) *dataFlowVertex {
		if t.vertices[p] == nil {
			t.vertices[p] = &dataFlowVertex{valuePart: p}
			t.orderedVertices = append(t.orderedVertices, t.vertices[p])
		}
		return t.vertices[p]
	}
	start := getVertex(valuePart{n, s})
	for i := firstAdded; i < len(t.orderedVertices) && t.err == nil; i++ {
		v := t.orderedVertices[i]
		x := t.expand(v.valuePart, t.mode)
		for _, o := range x.origins {
			v.origins[o] = v
		}
		if t.changedParts[v.key()] != nil {
			v.origins[rebasedPath] = v
		}
		for _, p := range x.sources {
			if p, isSelected := t.selectPart(p); isSelected {
				source := getVertex(p)
				v.sources, source.consumers = append(v.sources, source), append(source.consumers, v)
			}
		}
		// At this rate the default limit on steps also bounds the graph's memory.
		const stepsPerSource = 40
		if err := t.thread.Meter.Charge(stepsPerSource * int64(1+len(x.sources))); err != nil {
			t.err = diag.AsList(t.thread.Origins.Pos(n.value), err)
		}
	}
	propagateOrigins(slices.Clip(t.orderedVertices[firstAdded:]))
	return start
}

// propagateOrigins completes the origins of new vertices, whose older sources are complete already.
func propagateOrigins(added []*dataFlowVertex) {
	for _, v := range added {
		for _, source := range v.sources {
			v.inheritOrigins(source)
		}
	}
	for pending := added; len(pending) > 0; pending = pending[1:] {
		for _, consumer := range pending[0].consumers {
			if consumer.inheritOrigins(pending[0]) {
				pending = append(pending, consumer)
			}
		}
	}
}

// inheritOrigins adds the origins of source to v, and reports whether any was new.
func (v *dataFlowVertex) inheritOrigins(source *dataFlowVertex) (changed bool) {
	for o, arisesAt := range source.origins {
		if arisesAt != nil && v.origins[o] == nil {
			v.origins[o], changed = arisesAt, true
		}
	}
	return changed
}

// sourceExpansion is the direct sources of a part, and the origins that arise at it.
type sourceExpansion struct {
	*moduleTree
	mode    traceMode
	sources []valuePart
	origins []originKind
}

func (t *moduleTree) expand(p valuePart, mode traceMode) *sourceExpansion {
	x := &sourceExpansion{moduleTree: t, mode: mode}
	if strings.Count(string(p.selector), separator) > maxSteps {
		x.addOrigin(unknownInput)
	} else {
		x.addExpression(p.node, p.selector)
	}
	return x
}

func (x *sourceExpansion) addSource(n node, s selector) {
	if n.value.Exists() {
		x.sources = append(x.sources, valuePart{n, s})
	}
}

func (x *sourceExpansion) addOrigin(o originKind) { x.origins = append(x.origins, o) }
