package page

import (
	"context"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/format/emit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/review/explain"
	"yisp/internal/review/secrets"
	"yisp/value"
)

type (
	// stepRow is a value, its position, an operation, its position, an expression, the name of an input or a removed
	// key, and the lists of inputs, reads and calls.
	stepRow [9]id
	// linkRow is a label and a position.
	linkRow [2]id
	// historyRow is the lists of a value's steps and of its removed children, and 1 if steps were omitted.
	historyRow [3]id
	// lineRow is a line of the output: its text, the list of its path segments within its resource, and its history.
	lineRow [3]id
)

// resourceData is an object, a block or a document, with its lines From to To-1.
type resourceData struct {
	Name string `json:"name"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

// explainData is the input of explain.js.
type explainData struct {
	commonData
	Steps     packedTable    `json:"steps"`
	Links     packedTable    `json:"links"`
	Histories packedTable    `json:"histories"`
	Lines     packedTable    `json:"lines"`
	Output    []id           `json:"output"` // the lines, in order
	Resources []resourceData `json:"resources"`
}

// explainBuilder accumulates an explainData.
type explainBuilder struct {
	*tables
	steps     *table[stepRow]
	links     *table[linkRow]
	histories *table[historyRow]
	lines     *table[lineRow]
	output    []id
	resources []resourceData

	// pendingNames has the names of the resources that have no lines yet. Equal documents consume them in order.
	pendingNames map[resourceKey][]string
}

// resourceKey is a document, and the list of path segments from it to a resource.
type resourceKey struct {
	doc  value.Value
	path id
}

// lineOwner is the value that a line of the output belongs to. The zero owner is none.
type lineOwner struct{ path, history id }

// RenderExplanation returns the HTML report of a recording build: its output, its sources and each line's history.
func RenderExplanation(
	ctx context.Context, title string, b domain.Build, d domain.Domain, policy *secrets.Policy,
) ([]byte, error) {
	e := &explainBuilder{
		tables:       newTables(),
		steps:        newTable[stepRow](),
		links:        newTable[linkRow](),
		histories:    newTable[historyRow](),
		lines:        newTable[lineRow](),
		output:       []id{},
		resources:    []resourceData{},
		pendingNames: map[resourceKey][]string{},
	}
	for _, resource := range d.ListResources(b) {
		key := resourceKey{doc: resource.Value, path: addList(e.tables, resource.Path, e.addPathSegment)}
		if len(resource.Ancestors) > 0 {
			key.doc = resource.Ancestors[0]
		}
		e.pendingNames[key] = append(e.pendingNames[key], resource.Address)
	}
	rootScope := policy.NewRootScope(b.Origins, b.Docs)
	e.sources.AddBuild(rootScope)
	for _, doc := range b.Docs {
		if err := e.addDocument(ctx, b.Origins, rootScope, doc); err != nil {
			return nil, err
		}
	}
	return renderHTML("explain", explainData{
		commonData: e.newCommonData(title),
		Steps:      packTable(e.steps),
		Links:      packTable(e.links),
		Histories:  packTable(e.histories),
		Lines:      packTable(e.lines),
		Output:     e.output,
		Resources:  e.resources,
	})
}

// addDocument adds a separator line, which represents the document itself, and then the document's lines.
func (e *explainBuilder) addDocument(
	ctx context.Context, origins *provenance.Origins, rootScope secrets.Scope, doc value.Value,
) error {
	outline, err := emit.EncodeOutline(ctx, origins, rootScope.Redact(doc))
	if err != nil {
		return err
	}
	separatorIndex := len(e.output)
	// owners has the last value that begins on each line.
	owners := make([]lineOwner, 1+len(outline.Lines))
	starts := outline.Starts
	var paths []id // the path of the value that was last visited at each depth
	const outside = -1
	resourceDepth := outside
	endResource := func(end int) {
		e.resources[len(e.resources)-1].To = end
		resourceDepth = outside
	}
	err = explain.Walk(ctx, origins, rootScope, doc, func(node explain.Node) {
		depth := len(node.Path)
		start := 1 + starts[0]
		starts = starts[1:]
		if depth <= resourceDepth {
			endResource(separatorIndex + start)
		}
		var path id
		if depth > 0 {
			path = e.appendItem(paths[depth-1], e.addPathSegment(node.Path[depth-1]))
		}
		history := e.addHistory(node)
		first := start
		if depth == 0 {
			first = 0
			owners[0] = lineOwner{history: history}
		}
		if resourceDepth == outside && e.beginResource(resourceKey{doc: doc, path: path}, separatorIndex+first) {
			resourceDepth = depth
			path = 0 // Paths are relative to their resource.
		}
		owners[start] = lineOwner{path: path, history: history}
		paths = append(paths[:depth], path)
	})
	if err != nil {
		return err
	}
	if resourceDepth != outside {
		endResource(separatorIndex + len(owners))
	}
	e.addLines(append([]string{"---"}, outline.Lines...), owners)
	return nil
}

// beginResource reports whether a resource is at key, and sets its first line.
func (e *explainBuilder) beginResource(key resourceKey, first int) bool {
	names := e.pendingNames[key]
	if len(names) == 0 {
		return false
	}
	e.pendingNames[key] = names[1:]
	e.resources = append(e.resources, resourceData{Name: names[0], From: first})
	return true
}

// addLines adds lines to the output. A line without an owner inherits that of the previous line.
func (e *explainBuilder) addLines(texts []string, owners []lineOwner) {
	var current lineOwner
	for i, text := range texts {
		if owners[i] != (lineOwner{}) {
			current = owners[i]
		}
		e.output = append(e.output, e.lines.add(lineRow{e.addString(text), current.path, current.history}))
	}
}

// addPathSegment stores a key or an index as it is written in a dotted path.
func (e *explainBuilder) addPathSegment(key string) id {
	return e.addString(patch.Pointer{{Key: key}}.FormatDotted())
}

func (e *explainBuilder) addHistory(node explain.Node) id {
	steps := addList(e.tables, node.History, func(s explain.Step) id { return e.addStep("", s) })
	removed := addList(e.tables, node.Removed, func(r explain.RemovedChild) id { return e.addStep(r.Key, r.Step) })
	if node.IsTruncated {
		return e.histories.add(historyRow{steps, removed, 1})
	}
	return e.histories.add(historyRow{steps, removed, 0})
}

func (e *explainBuilder) addStep(name string, s explain.Step) id {
	return e.steps.add(stepRow{
		e.addString(s.Value.Text),
		e.addPosition(s.Position),
		e.addString(s.OperationName()),
		e.addPosition(s.At),
		e.addString(s.Expression),
		e.addString(name),
		addList(e.tables, s.Inputs, e.addInput),
		addList(e.tables, s.Reads, e.addLink),
		addList(e.tables, s.Calls, e.addLink),
	})
}

func (e *explainBuilder) addInput(in explain.Input) id { return e.addStep(in.Name, in.Step) }

func (e *explainBuilder) addLink(l diag.Location) id {
	return e.links.add(linkRow{e.addString(l.Label), e.addPosition(l.Position)})
}
