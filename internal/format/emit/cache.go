package emit

import (
	"sync/atomic"

	"yisp/internal/limit"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/value"
)

// Cache stores the YAML of large values that several builds share, as the overlays of one base do. The builds must
// share their files and use the same Options.
type Cache = parallel.Memo[cacheKey, *writer]

// cacheKey is a field's value, with the column of its key.
type cacheKey struct {
	value      value.Value
	indent     int
	quotesKeys bool
}

// writeYAMLField writes the value of a key that is at column indent.
func (w *writer) writeYAMLField(v value.Value, indent int, c *provenance.Comments) {
	// Overlays copy the maps near the root of a document. A shared value is rarely nested more than two fields deep.
	if w.Cache == nil || c != nil || indent > w.Indent || !limit.IsLargeEnoughToCache(v) {
		w.writeYAMLValue(v, indent, afterKey, c)
		return
	}
	cached := w.Cache.Get(cacheKey{value: v, indent: indent, quotesKeys: w.quotesKeys}, func() *writer {
		fieldWriter := newWriter(w.ctx, w.Options, new(atomic.Int64), v.ExpandedSize())
		fieldWriter.quotesKeys = w.quotesKeys
		fieldWriter.writeYAMLValue(v, indent, afterKey, nil)
		fieldWriter.flush()
		return fieldWriter
	})
	if cached.err != nil {
		w.writeYAMLValue(v, indent, afterKey, nil) // Each build needs its own error.
		return
	}
	w.flush()
	w.buf = w.buf[len(w.buf):]
	for _, chunk := range cached.chunks {
		w.addChunk(chunk)
	}
	w.afterKeepBlock = cached.afterKeepBlock
}
