package syntax

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/parallel"
)

// ParseDocuments parses a YAML stream in parallel and yields its documents in order. A part that does not parse yields
// an error, and iteration continues.
//
// The nodes are yaml.v3's, with three changes. A reference is an AliasNode whose Value is the text after the '*', valid
// or not. Tag is empty unless it is explicit. Column stores a position: read it with Pos.
func ParseDocuments(ctx context.Context, f *diag.File) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		if err := ValidateSource(f); err != nil {
			yield(nil, err)
			return
		}
		batches := splitIntoBatches(f.Text)
		parse := func(i int) []parseResult { return parseBatch(ctx, f, batches[i]) }
		for _, results := range parallel.MapOrdered(len(batches), parse) {
			for _, r := range results {
				if !yield(r.doc, r.err) {
					return
				}
			}
		}
	}
}

// parseResult is a document or an error.
type parseResult struct {
	doc *yaml.Node
	err error
}

func parseBatch(ctx context.Context, f *diag.File, batch []diag.Span) []parseResult {
	var results []parseResult
	for _, part := range batch {
		docs, err := ParsePart(ctx, f, part)
		for _, doc := range docs {
			results = append(results, parseResult{doc: doc})
		}
		if err != nil {
			results = append(results, parseResult{err: err})
		}
	}
	return results
}

// Pos returns the start position of a node from ParseDocuments.
func Pos(n *yaml.Node) diag.Pos { return diag.Pos(n.Column) }

// IsPlain reports whether n is a scalar without quotes.
func IsPlain(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style&^yaml.TaggedStyle == 0 }

// IsEmpty reports whether nothing but a tag or an anchor was written for n.
func IsEmpty(n *yaml.Node) bool { return n.Value == "" && IsPlain(n) }

// source is the text of a part of a stream, with its mask and its position in the file.
type source struct {
	file       *diag.File
	fileOffset int // where text starts in the file
	text       string
	mask       characterMask
}

func (s source) pos(offset int) diag.Pos { return s.file.Pos(s.fileOffset + offset) }

// prepareInput converts text, the source or a prefix of it, to input for yaml.v3. It preserves lines and columns.
func (s source) prepareInput(text string) string {
	text = s.mask.apply(text)
	if findLineWithPrefix(text, "%YAML") >= 0 {
		// yaml.v3 parses YAML 1.2 but rejects its directive.
		text = strings.ReplaceAll("\n"+text, "\n%YAML 1.2", "\n%YAML 1.1")[1:]
	}
	return text
}

// ParsePart returns the documents in part of f that precede any error, in the form of ParseDocuments.
func ParsePart(ctx context.Context, f *diag.File, part diag.Span) ([]*yaml.Node, error) {
	if err := checkNodeCount(f, part, maxDocumentNodes); err != nil {
		return nil, err
	}
	text := f.Text[part.From:part.To]
	m, ok := newCharacterMask(text)
	if !ok {
		return nil, diag.Errorf(f.Pos(part.From),
			"the file uses too many private-use characters to distinguish references from strings")
	}
	src := source{file: f, fileOffset: part.From, text: text, mask: m}
	input := src.prepareInput(text)
	docs, bytesRead, parseErr := decodeAll(ctx, input)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	processor := newPostprocessor(src)
	for i, doc := range docs {
		if err := processor.processNode(doc); err != nil {
			return docs[:i], err
		}
	}
	if parseErr != nil {
		return docs, src.diagnoseError(ctx, parseErr, strings.Count(input[:max(0, bytesRead-1)], "\n"))
	}
	return docs, nil
}

// contextReader lets a context stop the parser in the middle of a long document.
type contextReader struct {
	ctx context.Context
	*strings.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// decodeAll returns the documents before any error, and how many bytes the parser had read.
func decodeAll(ctx context.Context, text string) (docs []*yaml.Node, bytesRead int, err error) {
	in := contextReader{ctx: ctx, Reader: strings.NewReader(text)}
	decoder := yaml.NewDecoder(in)
	for {
		doc := new(yaml.Node)
		err := decoder.Decode(doc)
		if errors.Is(err, io.EOF) {
			return docs, len(text), nil
		}
		if err != nil {
			return docs, len(text) - in.Len(), err
		}
		docs = append(docs, doc)
	}
}
