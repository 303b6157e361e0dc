// Package hcl reads HCL's native syntax into values in the form of HCL's JSON syntax. It is independent of any
// application's blocks: a [Grammar] specifies how each attribute is read.
package hcl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// Mode is how an application interprets the strings of an attribute in the JSON syntax.
type Mode uint8

// The modes.
const (
	Template Mode = iota // text is escaped, and an expression is wrapped in ${}
	Bare                 // an expression is its source text
	Literal              // text is not escaped, and an expression must be constant
	Static               // Literal for a constant, and Template for an expression with a reference or a call
)

// AttributeSyntax specifies how to convert the value of one attribute.
type AttributeSyntax struct {
	Mode Mode
	// BareKey, if set, is a key in the value whose own value is Bare.
	BareKey string
}

// Grammar describes the attributes and blocks of one kind of body.
type Grammar interface {
	Attribute(name string) AttributeSyntax
	Block(blockType string) Grammar
}

// Item is an attribute or a block.
type Item struct {
	// Keys are the name, and then a block's labels. The last has the item's comments.
	Keys []value.Value
	// Value is an attribute's value, or an empty map at a block's opening brace.
	Value   value.Value
	IsBlock bool
	Body    []Item
}

// Read returns the top-level items of a file, in order.
func Read(file *diag.File, origins *provenance.Origins, grammar Grammar) ([]Item, error) {
	if err := syntax.ValidateSource(file); err != nil {
		return nil, err
	}
	r := reader{file: file, origins: origins}
	r.original, r.removedOffsets = recoverOriginalText(file)
	if !strings.HasSuffix(r.original, "\n") {
		// The library recognizes the closing delimiter of a heredoc only before a newline.
		r.original += "\n"
	}
	source := value.UnsafeBytes(r.original)
	tokens, _ := hclsyntax.LexConfig(source, file.Name, hcl.InitialPos) // The parser reports the same diagnostics.
	if i := findExcessiveNesting(tokens); i >= 0 {
		return nil, diag.AsList(r.pos(tokens[i].Range), limit.NewDepthError())
	}
	parsed, diagnostics := hclsyntax.ParseConfig(source, file.Name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, r.convertDiagnostics("invalid HCL", diagnostics)
	}
	r.indexTokens(tokens)
	items := r.convertBody(parsed.Body.(*hclsyntax.Body), len(source), grammar)
	return items, r.errs.Err()
}

// reader converts one file. It must visit nodes in source order, because it consumes comments as it passes them.
type reader struct {
	file           *diag.File
	original       string // the file's original text, with a final newline
	removedOffsets []int  // the offsets in original of the bytes that file.Text lacks, in order
	origins        *provenance.Origins
	comments       []hcl.Range // those not yet consumed
	// heredocEnds has the end offsets of the closing delimiters of heredocs.
	heredocEnds map[int]bool
	errs        diag.List
}

// indexTokens records the comments and heredoc ends, which the syntax tree omits.
func (r *reader) indexTokens(tokens hclsyntax.Tokens) {
	r.heredocEnds = map[int]bool{}
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenComment:
			r.comments = append(r.comments, token.Range)
		case hclsyntax.TokenCHeredoc:
			r.heredocEnds[token.Range.End.Byte] = true
		}
	}
}

// convertDiagnostics returns the first of the library's errors. Later ones are usually its consequences.
func (r *reader) convertDiagnostics(prefix string, diagnostics hcl.Diagnostics) *diag.Error {
	first := diagnostics[slices.IndexFunc(diagnostics, func(d *hcl.Diagnostic) bool {
		return d.Severity == hcl.DiagError
	})]
	pos := r.file.Pos(0)
	if first.Subject != nil {
		pos = r.pos(*first.Subject)
	}
	err := diag.Errorf(pos, "%s: %s", prefix, strings.ToLower(first.Summary[:1])+first.Summary[1:])
	if first.Detail != "" {
		err.Hint("%s", strings.Join(strings.Fields(first.Detail), " "))
	}
	return err
}

func (r *reader) pos(sourceRange hcl.Range) diag.Pos {
	removedCount, _ := slices.BinarySearch(r.removedOffsets, sourceRange.Start.Byte)
	return r.file.Pos(sourceRange.Start.Byte - removedCount)
}

func (r *reader) withPosition(v value.Value, sourceRange hcl.Range) value.Value {
	return v.At(value.Origin(r.pos(sourceRange)))
}

func (r *reader) sourceText(sourceRange hcl.Range) string {
	return r.original[sourceRange.Start.Byte:sourceRange.End.Byte]
}

// convertBody converts the items of a body that ends at the given offset.
func (r *reader) convertBody(body *hclsyntax.Body, end int, grammar Grammar) []Item {
	nodes := make([]hclsyntax.Node, 0, len(body.Attributes)+len(body.Blocks))
	for _, attribute := range body.Attributes {
		nodes = append(nodes, attribute)
	}
	for _, block := range body.Blocks {
		nodes = append(nodes, block)
	}
	slices.SortFunc(nodes, func(a, b hclsyntax.Node) int {
		return cmp.Compare(a.Range().Start.Byte, b.Range().Start.Byte)
	})
	items := make([]Item, len(nodes))
	for i, node := range nodes {
		comments := provenance.Comments{Head: r.takeCommentsBefore(node.Range().Start.Byte)}
		switch node := node.(type) {
		case *hclsyntax.Attribute:
			items[i].Keys = []value.Value{r.withPosition(value.NewString(node.Name), node.NameRange)}
			items[i].Value = r.convertWithComments(node.Expr, grammar.Attribute(node.Name), &comments)
		case *hclsyntax.Block:
			comments.Line = r.takeLineComment(node.OpenBraceRange.End.Byte)
			items[i] = r.convertBlock(node, grammar.Block(node.Type))
			comments.Foot = r.takeCommentsBefore(node.CloseBraceRange.Start.Byte) // An empty body has consumed none.
			comments.Line = joinWithSpace(comments.Line, r.takeLineComment(node.CloseBraceRange.End.Byte))
		}
		if i == len(nodes)-1 {
			comments.Foot = joinLines(comments.Foot, r.takeCommentsBefore(end))
		}
		last := &items[i].Keys[len(items[i].Keys)-1]
		*last = r.withComments(*last, comments)
	}
	return items
}

func (r *reader) convertBlock(block *hclsyntax.Block, grammar Grammar) Item {
	keys := []value.Value{r.withPosition(value.NewString(block.Type), block.TypeRange)}
	for i, label := range block.Labels {
		keys = append(keys, r.withPosition(value.NewString(label), block.LabelRanges[i]))
	}
	return Item{
		Keys:    keys,
		Value:   r.withPosition(value.NewMap(), block.OpenBraceRange),
		IsBlock: true,
		Body:    r.convertBody(block.Body, block.CloseBraceRange.Start.Byte, grammar),
	}
}
