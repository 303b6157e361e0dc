package emit

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

const (
	chunkSize    = 64 << 10 // of the buffers that make up an Output
	lineCapacity = 256      // bytes reserved for a typical line
)

// writer encodes one batch. After an error it stops writing.
type writer struct {
	Options
	ctx            context.Context
	buf            []byte        // the current chunk
	chunks         Output        // the completed chunks
	totalBytes     *atomic.Int64 // the bytes that the writers of all batches have flushed
	err            error
	parents        []value.Value // the maps that enclose the current JSON value
	afterKeepBlock bool          // the last output was a block scalar with the keep indicator, |+
	quotesKeys     bool          // the YAML document being written may have only strings as keys
	valueOffsets   []int         // if not nil, the start offset of each YAML value
}

// newWriter returns a writer whose first buffer is sized for documents of expandedSize.
func newWriter(ctx context.Context, o Options, total *atomic.Int64, expandedSize int64) *writer {
	const bytesPerNode = 32
	buf := make([]byte, 0, min(chunkSize, bytesPerNode*expandedSize+lineCapacity))
	return &writer{Options: o, ctx: ctx, totalBytes: total, buf: buf}
}

func (w *writer) writeBatch(docs []value.Value, b Batch, wrapper jsonWrapper) {
	for n := b.From; n < b.To; n++ {
		w.writeDocument(docs, n, wrapper)
		if w.err != nil {
			break
		}
	}
	w.flush()
}

func (w *writer) writeDocument(docs []value.Value, n int, wrapper jsonWrapper) {
	switch w.Format {
	case JSON:
		w.writeJSONDocument(docs, n, wrapper)
	case KYAML:
		w.writeKYAMLDocument(docs[n])
	default:
		if n > 0 {
			w.writeString("---\n")
		}
		w.writeYAMLDocument(docs[n])
	}
}

func (w *writer) writeString(s string) { w.buf = append(w.buf, s...) }

// flushIfFullAndContinue is called between lines, and reports whether to continue. It starts a new chunk when the
// buffer is nearly full, unless the buffer is small enough to grow by copying.
func (w *writer) flushIfFullAndContinue() bool {
	const smallBuffer = 16 * lineCapacity
	if cap(w.buf)-len(w.buf) < lineCapacity && len(w.buf) > smallBuffer {
		w.flush()
		w.buf = make([]byte, 0, chunkSize)
	}
	return w.err == nil
}

// flush ends the current chunk, and checks the size limit and the context.
func (w *writer) flush() { w.addChunk(w.buf) }

func (w *writer) addChunk(chunk []byte) {
	w.chunks = append(w.chunks, chunk)
	if w.totalBytes.Add(int64(len(chunk))) > w.MaxSize {
		w.recordError(limit.NewSizeError("the output", w.MaxSize))
	}
	w.recordError(context.Cause(w.ctx))
}

// recordError keeps the first error that is not nil.
func (w *writer) recordError(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *writer) writeIndent(n int) {
	const spaces = "                                                                "
	for ; n > len(spaces); n -= len(spaces) {
		w.writeString(spaces)
	}
	w.writeString(spaces[:n])
}

// orderEntries returns a map's entries in the order in which they are written.
func (w *writer) orderEntries(v value.Value) []value.Entry {
	entries := v.Entries()
	if w.SortKeys && (w.Backend == nil || !w.Backend.IsOrderSignificant(v)) {
		entries = slices.Clone(entries)
		slices.SortFunc(entries, func(a, b value.Entry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return entries
}

// getComments returns the comments on a key, an item or a document, or nil.
func (w *writer) getComments(v value.Value) *provenance.Comments {
	if !w.Comments {
		return nil
	}
	return w.Origins.Comments(v)
}

func (w *writer) writeCommentLines(text string, indent int) {
	if text == "" {
		return
	}
	for line := range strings.SplitSeq(text, "\n") {
		if !w.flushIfFullAndContinue() {
			return
		}
		if line != "" {
			w.writeIndent(indent)
		}
		w.writeString(line)
		w.writeString("\n")
	}
	w.afterKeepBlock = false
}

// endLine ends the line of v with its line comment and its source position.
func (w *writer) endLine(v value.Value, c *provenance.Comments) {
	if c != nil && c.Line != "" {
		w.writeString(" ")
		w.writeString(c.Line)
	}
	if w.SourceMap && v.Len() == 0 {
		w.writeSourceComment(w.Origins.Position(v))
	}
	w.writeString("\n")
}

func (w *writer) writeSourceComment(position diag.Position) {
	if position.Line == 0 {
		return
	}
	name := position.File
	if _, control := classifyString(name); control || strings.Contains(name, "\n") {
		name = strconv.QuoteToASCII(name)
	}
	w.writeString(" # ")
	w.writeString(name)
	w.writeString(":")
	w.buf = strconv.AppendInt(w.buf, int64(position.Line), 10)
}

// untag returns the replacement for the tagged value v in a format without tags.
func (w *writer) untag(v value.Value) value.Value {
	inner, err := Untag(v)
	if err != nil {
		w.recordError(diag.AsList(w.Origins.Pos(v), err))
	}
	return inner
}
