package eval

import (
	"context"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// listMode determines how an untagged list is interpreted.
type listMode bool

const (
	dataMode listMode = false // a list
	codeMode listMode = true  // a call
)

// resolver converts one file's nodes to operands. It modifies the nodes, and continues after an error in order to
// report them all. It needs no other file, so files resolve in parallel.
//
// It may use only the Config fields that are the same for all the threads of a Cache, or are in a cacheKey. It reads
// the declarations of builtins and the names of globals, and retains neither.
type resolver struct {
	*Config
	source   *diag.File
	dataOnly bool     // the text is data, so tags are rejected and only anchors are bound
	outline  *Outline // nil in a build
	errs     diag.List

	fileFrame    *frame              // of the file itself
	frame        *frame              // of the function being resolved, or top
	names        map[string]*binding // the latest binding of each name, which may be out of scope
	openBindings []*binding          // those whose block has not ended, oldest first
	globals      []*binding          // those that the file uses
	reads        []*globalRead

	root         *yaml.Node    // of the document being resolved
	depth        int           // of the node being resolved, within the document
	pendingNames []pendingName // outermost first
}

// pendingName is a name that will be bound to a node as soon as that is resolved.
type pendingName struct {
	node *yaml.Node
	name string
	pos  diag.Pos
}

func newResolver(c *Config, source *diag.File) *resolver {
	top := new(frame)
	return &resolver{Config: c, source: source, fileFrame: top, frame: top}
}

// maxErrors bounds the errors that are reported for one file.
const maxErrors = 50

// report adds err, unless maxErrors is reached. It returns err for adding hints.
func (r *resolver) report(err *diag.Error) *diag.Error {
	if len(r.errs) < maxErrors {
		r.errs = append(r.errs, err)
	}
	return err
}

// reportAt reports err, at pos unless it has a position.
func (r *resolver) reportAt(pos diag.Pos, err error) { r.report(diag.AsList(pos, err)[0]) }

// reportf reports an error at n. It returns the error for adding hints.
func (r *resolver) reportf(n *yaml.Node, format string, args ...any) *diag.Error {
	return r.report(diag.Errorf(syntax.Pos(n), format, args...))
}

// newConstant returns v with the position of n.
func newConstant(v value.Value, n *yaml.Node) operand {
	return operand{constant: v.At(value.Origin(syntax.Pos(n)))}
}

// newNullConstant returns a null at n, which is also the placeholder for an invalid node.
func newNullConstant(n *yaml.Node) operand { return newConstant(value.NewNull(), n) }

// resolveFile resolves all the documents of the source.
func (r *resolver) resolveFile(ctx context.Context) *program {
	p := &program{file: r.source}
	var bindingsByDocument [][]*binding
	for doc, err := range syntax.ParseDocuments(ctx, r.source) {
		if err != nil {
			// The unparsed text may have bound names, so later errors would be misleading.
			r.reportAt(r.source.Pos(0), err)
			r.markOutlinePartial()
			break
		}
		info := documentInfo{pos: syntax.Pos(doc.Content[0])}
		if root := doc.Content[0]; root.Kind == yaml.AliasNode && root.Tag == "" {
			info.name = root.Value
		}
		openBefore := len(r.openBindings)
		o := r.resolveDocument(doc)
		p.docs = append(p.docs, o)
		bindings := slices.DeleteFunc(slices.Clone(r.openBindings[openBefore:]), func(b *binding) bool {
			return b.isOutOfScope
		})
		info.isDefinition = len(bindings) > 0 || !mayProduceDocument(o)
		p.documentInfos = append(p.documentInfos, info)
		bindingsByDocument = append(bindingsByDocument, bindings)
	}
	for i, bindings := range bindingsByDocument {
		p.documentInfos[i].unusedLets = listUnusedLets(bindings)
	}
	exported := r.listVisibleBindings()
	for _, b := range exported {
		if b.aliasOf != nil {
			b.aliasOf.isExported = true
		}
	}
	p.errs = r.errs
	p.slotCount = r.fileFrame.slotCount
	p.globals = toVariables(r.globals)
	p.exports = toVariables(exported)
	p.reads = r.reads
	return p
}

func (r *resolver) resolveDocument(doc *yaml.Node) operand {
	r.root = doc.Content[0]
	comments := collectDocumentComments(doc)
	o := r.resolveNode(r.root, dataMode)
	if isCall(o) {
		return o // the comments are about the code
	}
	return r.withComments(o, comments)
}

// isCall reports whether o is more than data and references.
func isCall(o operand) bool {
	switch e := o.expr.(type) {
	case nil, localRef, capturedRef, *reference, *listExpr, *constantKeyMap, *computedKeyMap, *passthroughTag:
		return false
	case *anchorExpr:
		return isCall(e.operand)
	case *typeTag:
		return isCall(e.node)
	}
	return true
}

// resolveNode resolves n with its anchor and its tag.
func (r *resolver) resolveNode(n *yaml.Node, m listMode) operand {
	if n.Tag == "" && n.Anchor == "" && n.Kind == yaml.ScalarNode {
		return r.resolveScalar(n)
	}
	const levelsForCode = 100 // so that data of the maximum depth can still appear inside calls
	if r.depth > value.MaxDepth+levelsForCode {
		r.reportAt(syntax.Pos(n), limit.NewDepthError())
		return newNullConstant(n)
	}
	r.depth++
	r.frame.depth++
	var o operand
	switch {
	case n.Anchor != "":
		o = r.resolveAnchoredNode(n, m)
	case n.Tag != "":
		o = r.resolveTaggedNode(n, m, nil)
	default:
		o = r.resolveUntaggedNode(n, m)
	}
	r.depth--
	r.frame.depth--
	return o
}

// resolveAnchoredNode removes the anchor from n, resolves n, and binds the anchor's name.
func (r *resolver) resolveAnchoredNode(n *yaml.Node, m listMode) operand {
	name, pos := n.Anchor, syntax.Pos(n)
	n.Anchor = ""
	if n.Kind == yaml.AliasNode && n.Tag == "" {
		r.reportf(n, "an anchor cannot be attached to a reference").Hint("write !let {%s: *%s}", name, n.Value)
	}
	o := r.resolveBoundValue(n, m, name, pos)
	b := r.bind(name, pos, r.newSlot(), Anchor, o)
	return operand{expr: &anchorExpr{operand: o, slot: b.slot}}
}

// resolveBoundValue resolves a node that is about to be bound, so that a lambda can refer to its own name.
func (r *resolver) resolveBoundValue(n *yaml.Node, m listMode, name string, pos diag.Pos) operand {
	r.pendingNames = append(r.pendingNames, pendingName{node: n, name: name, pos: pos})
	o := r.resolveNode(n, m)
	r.pendingNames = r.pendingNames[:len(r.pendingNames)-1]
	return o
}

// resolveUntaggedNode resolves a node whose anchor and tag are already processed.
func (r *resolver) resolveUntaggedNode(n *yaml.Node, m listMode) operand {
	switch {
	case n.Kind == yaml.ScalarNode:
		return r.resolveScalar(n)
	case n.Kind == yaml.AliasNode:
		return r.resolveAlias(n)
	case n.Kind == yaml.MappingNode:
		return r.resolveMap(n, m)
	case m == codeMode && len(n.Content) > 0:
		return r.resolveSExpression(n, nil)
	}
	items := make([]operand, len(n.Content))
	for i, item := range n.Content {
		r.warnYAML11Bool(item)
		items[i] = r.resolveNode(item, dataMode)
	}
	return r.buildList(n, items)
}

func (r *resolver) resolveScalar(n *yaml.Node) operand {
	r.checkMissingFmt(n)
	return resolveLiteral(n)
}

// resolveLiteral resolves a scalar without checking it for placeholders.
func resolveLiteral(n *yaml.Node) operand {
	switch n.Style &^ yaml.TaggedStyle {
	case 0: // plain
		return newConstant(value.ParsePlain(n.Value), n)
	case yaml.SingleQuotedStyle:
		return newConstant(value.NewString(n.Value).WithStyle(value.SingleQuoted), n)
	case yaml.DoubleQuotedStyle:
		return newConstant(value.NewString(n.Value).WithStyle(value.DoubleQuoted), n)
	default:
		return newConstant(value.NewString(n.Value), n)
	}
}

// buildList builds the data list n from its resolved items, and takes ownership of them.
func (r *resolver) buildList(n *yaml.Node, items []operand) operand {
	hasCode := false
	for i, item := range n.Content {
		comments := provenance.Comments{Head: item.HeadComment, Line: item.LineComment, Foot: item.FootComment}
		items[i] = r.withComments(items[i], comments)
		hasCode = hasCode || items[i].expr != nil
	}
	if hasCode {
		return operand{expr: &listExpr{items: items, pos: syntax.Pos(n)}}
	}
	values := make([]value.Value, len(items))
	for i := range items {
		values[i] = items[i].constant
	}
	return r.newConstantCollection(value.NewList(values), n)
}

// newConstantCollection returns the list or map v as a constant, if it is within the limits.
func (r *resolver) newConstantCollection(v value.Value, n *yaml.Node) operand {
	if err := limit.CheckDepthAndLength(v); err != nil {
		r.reportAt(syntax.Pos(n), err)
		return newNullConstant(n)
	}
	return newConstant(v, n)
}

func (r *resolver) resolveAlias(n *yaml.Node) operand {
	steps := syntax.ParseReference(n.Value)
	if steps == nil {
		r.reportf(n, "a plain value that starts with * must be exactly one reference, such as *name.field").
			Hint("to join values write !fmt (*a):(*b); for a key with other characters use maps.get; for a literal " +
				"string, quote it")
		return newNullConstant(n)
	}
	pos := syntax.Pos(n)
	if n.Style&yaml.TaggedStyle != 0 { // the node starts at its tag
		pos = r.locateText(pos, "*"+n.Value, maxPrefixBytes)
	}
	ref := r.resolveReference(steps, pos)
	if len(steps) == 1 && !r.RecordHistory {
		return ref.root
	}
	return operand{expr: ref}
}

// resolveReference resolves a reference that starts at pos.
func (r *resolver) resolveReference(steps []syntax.Segment, pos diag.Pos) *reference {
	root, b, found := r.resolveName(steps[0].Name)
	if !found {
		r.reportUnbound(steps, pos)
		root.constant = value.NewNull()
	}
	r.frame.size++
	r.recordReference(steps, pos, b)
	r.recordGlobalRead(b, steps)
	ref := &reference{root: root, steps: steps, pos: pos}
	if r.recordsFullHistory() {
		ref.historyLabel = "read by *" + formatPath(steps)
	}
	return ref
}

// reportUnbound reports a reference whose first name is not bound.
func (r *resolver) reportUnbound(steps []syntax.Segment, pos diag.Pos) {
	if len(r.errs) >= maxErrors {
		return // searching for a near match is expensive
	}
	name := steps[0].Name
	err := r.report(diag.Errorf(pos, "*%s is not bound", name)).Suggest(name, r.listVisibleNames())
	err.IsTypo = len(err.Hints) > 0
	// An outline cannot determine whether the file is a program for `yisp krm`, which binds *items.
	err.Warning = r.outline != nil && name == "items"
	if r.Builtins()[formatPath(steps)] != nil {
		err.Hint("a builtin is named without the *")
	} else if !err.IsTypo {
		err.Hint("bind it above with &%s, !let or !import; for a string that starts with *, use quotes", name)
	}
}

// maxPrefixBytes bounds the bytes of anchor, tag and space between a node's position and its text.
const maxPrefixBytes = 200

// locateText returns the position of text in the source, at most maxOffset bytes after pos, or else pos.
func (r *resolver) locateText(pos diag.Pos, text string, maxOffset int) diag.Pos {
	if r.dataOnly {
		return pos
	}
	rest := r.source.Text[r.source.Offset(pos):]
	window := rest[:min(len(rest), maxOffset+len(text))]
	if index := strings.Index(window, text); index >= 0 {
		return pos + diag.Pos(index)
	}
	return pos
}
