package relocation

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	hclformat "yisp/internal/format/hcl"
	"yisp/internal/traverse"
	"yisp/value"
)

// rewriter collects the edits of a module, and then applies them.
type rewriter struct {
	*moduleTree
	*Relocation
	// pathSuffix is the text that follows a rebased ${path.module} in a quoted string.
	pathSuffix string
	edits      map[value.Value][]edit
	// addedEntries contains the entry to add to each map.
	addedEntries map[value.Value]value.Entry
}

// edit replaces a range of a template. Two ranges are disjoint, or one contains the other.
type edit struct {
	start, end int
	// rewrite returns the replacement for the text of the range, in which the nested edits have been applied.
	rewrite func(text string) string
}

func newRewriter(s *Set, r *Relocation, blocks []language.Block) *rewriter {
	quoted := quoteLiteral("/" + r.relativeDir)
	return &rewriter{
		moduleTree:   newTree(s, []*Relocation{r}, blocks),
		Relocation:   r,
		pathSuffix:   quoted[1 : len(quoted)-1],
		edits:        map[value.Value][]edit{},
		addedEntries: map[value.Value]value.Entry{},
	}
}

// isUnmovedAndBound reports whether the module is not moved, and a first path has already bound it to its directory.
func (w *rewriter) isUnmovedAndBound() bool { return len(w.edits) > 0 && !w.IsMoved() && !w.isRemote() }

func (w *rewriter) addEdit(v value.Value, e edit) {
	w.recordLocationDependentPath(v)
	w.edits[v] = append(w.edits[v], e)
}

// editTemplate replaces the whole of the string v.
func (w *rewriter) editTemplate(v value.Value, rewrite func(template string) string) {
	w.addEdit(v, edit{end: len(v.Str()), rewrite: rewrite})
}

// editExpression replaces n with the expression that rewrite returns for n's source text.
func (w *rewriter) editExpression(n node, rewrite func(expression string) string) {
	if !w.isWholeTemplate(n) {
		w.addEdit(n.value, edit{start: n.syntax.Range().Start.Byte, end: n.syntax.Range().End.Byte, rewrite: rewrite})
		return
	}
	w.editTemplate(n.value, func(template string) string {
		quoted, err := hclformat.QuoteTemplate(template)
		if err != nil {
			return template // Validation reports the syntax error.
		}
		return "${" + rewrite(quoted) + "}"
	})
}

func (t *moduleTree) isWholeTemplate(n node) bool {
	return n.syntax == nil || n.syntax == t.parseTemplate(n.value).root
}

// applyEdits returns v after the edits that apply to v itself.
func (w *rewriter) applyEdits(v value.Value) value.Value {
	if entry, isAdded := w.addedEntries[v]; isAdded {
		return v.With(entry)
	}
	edits := w.edits[v]
	if edits == nil {
		return v
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	text := w.rewriteRange(v, 0, len(v.Str()), &edits)
	w.originals[locatedString{text, w.thread.Origins.Pos(v)}] = v
	return value.NewString(text).At(v.Origin())
}

// transformBlocks returns blocks with replace applied to each value and key in their bodies, from the outside in.
func transformBlocks(blocks []language.Block, replace func(value.Value) value.Value) []language.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		blocks[i].Body = transformValue(blocks[i].Body, replace)
	}
	return blocks
}

func transformValue(v value.Value, replace func(value.Value) value.Value) value.Value {
	transformChild := func(child value.Value) value.Value { return transformValue(child, replace) }
	return traverse.MapKeysAndChildren(replace(v), replace, transformChild)
}

// rewriteRange returns a range of the string v, and removes the edits that it applies from the sorted list.
func (w *rewriter) rewriteRange(v value.Value, start, end int, edits *[]edit) string {
	var text strings.Builder
	for len(*edits) > 0 && (*edits)[0].start < end && w.err == nil {
		e := (*edits)[0]
		*edits = (*edits)[1:]
		replacement := e.rewrite(w.rewriteRange(v, e.start, e.end, edits))
		if err := w.thread.Meter.Charge(int64(len(replacement))); err != nil {
			w.err = diag.AsList(w.thread.Origins.Pos(v), err)
		}
		text.WriteString(v.Str()[start:e.start] + replacement)
		start = e.end
	}
	return text.String() + v.Str()[start:end]
}
