// Package emit writes values as YAML, JSON or KYAML.
package emit

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"sync/atomic"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/internal/traverse"
	"yisp/value"
)

// Format is an output format.
type Format string

// The formats.
const (
	YAML  Format = "yaml"
	JSON  Format = "json"
	KYAML Format = "kyaml"
)

// Options configure the output.
type Options struct {
	Format        Format
	Indent        int // spaces per level; 0 is compact JSON
	SortKeys      bool
	Comments      bool
	SourceMap     bool // end each scalar's line with its source position
	KeepLiterals  bool // in YAML, write each number as its source literal
	KeepCommitIDs bool // write the source literal of a number that [MayBeCommitID]
	// RejectCommitIDs makes a number that looks like a commit id an error, unless its literal is kept.
	RejectCommitIDs bool
	MaxSize         int64
	Origins         *provenance.Origins
	Backend         Backend // nil if the program that reads the output is unknown
	Cache           *Cache  // nil unless other builds may contain the same values
}

// Backend describes the requirements of the program that reads the output, beyond those of the format.
type Backend interface {
	// Envelope returns the fields of the object that wraps several documents, and the name of its list field, which
	// comes last. An empty name means a bare array.
	Envelope(docs []value.Value) (fields []value.Entry, list string)
	// ReadsOctal reports whether a number such as 0644 is octal anywhere inside the map v.
	ReadsOctal(v value.Value) bool
	// NeedsStringKeys reports whether every key inside the document doc must be a string.
	NeedsStringKeys(doc value.Value) bool
	// IsOrderSignificant reports whether the order of the keys of the map v has a meaning, so that they must not be
	// sorted.
	IsOrderSignificant(v value.Value) bool
}

// Output is text in chunks, so that growing a large result never copies it.
type Output [][]byte

// Bytes returns the concatenated chunks.
func (o Output) Bytes() []byte {
	if len(o) == 1 {
		return o[0]
	}
	return bytes.Join(o, nil)
}

// Equal reports whether the text is that of other.
func (o Output) Equal(other []byte) bool {
	for _, chunk := range o {
		var found bool
		if other, found = bytes.CutPrefix(other, chunk); !found {
			return false
		}
	}
	return len(other) == 0
}

// WriteTo writes the text to w.
func (o Output) WriteTo(w io.Writer) (total int64, err error) {
	for _, chunk := range o {
		n, err := w.Write(chunk)
		total += int64(n)
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// CheckSize rejects docs if they cannot fit in maxSize bytes. It does not traverse them: each unit of expanded size
// takes at least one byte.
func CheckSize(docs []value.Value, maxSize int64, origins *provenance.Origins) error {
	var expandedSize int64
	for _, doc := range docs {
		expandedSize += doc.ExpandedSize()
		if expandedSize > maxSize {
			return diag.AsList(origins.Pos(doc), limit.NewSizeError("the output", maxSize))
		}
	}
	return nil
}

// Encode encodes a stream of documents in parallel.
func Encode(ctx context.Context, docs []value.Value, o Options) (Output, error) {
	if err := CheckSize(docs, o.MaxSize, o.Origins); err != nil {
		return nil, err
	}
	batches := SplitIntoBatches(docs)
	writers := make([]*writer, len(batches))
	var total atomic.Int64
	wrapper := newJSONWrapper(docs, o)
	parallel.ForEach(len(batches), func(i int) {
		writers[i] = newWriter(ctx, o, &total, batches[i].ExpandedSize)
		writers[i].writeBatch(docs, batches[i], wrapper)
	})
	if total.Load() > o.MaxSize {
		largest := slices.MaxFunc(docs, func(a, b value.Value) int {
			return cmp.Compare(a.ExpandedSize(), b.ExpandedSize())
		})
		return nil, diag.AsList(o.Origins.Pos(largest), limit.NewSizeError("the output", o.MaxSize))
	}
	var out Output
	for _, w := range writers {
		if w.err != nil {
			return nil, w.err
		}
		out = append(out, w.chunks...)
	}
	if len(docs) == 0 && o.Format == JSON {
		out = Output{[]byte("[]\n")}
	}
	return out, nil
}

// Batch is the documents From to To-1, which are large enough to encode on another core.
type Batch struct {
	From, To     int
	ExpandedSize int64
}

// SplitIntoBatches divides documents for parallel work.
func SplitIntoBatches(docs []value.Value) []Batch {
	const minBatchSize = 8 << 10
	var batches []Batch
	for i, doc := range docs {
		if len(batches) == 0 || batches[len(batches)-1].ExpandedSize >= minBatchSize {
			batches = append(batches, Batch{From: i})
		}
		b := &batches[len(batches)-1]
		b.To = i + 1
		b.ExpandedSize += doc.ExpandedSize()
	}
	return batches
}

// ValidateSerializable rejects a function or a type anywhere in v.
func ValidateSerializable(origins *provenance.Origins, v value.Value) error {
	_, v = v.Tag()
	if v.Box() != nil {
		return origins.Errorf(v, "%s cannot be serialized", v.Describe()).
			Hint("use it, or bind it in a separate document")
	}
	for _, child := range traverse.Children(v) {
		if err := ValidateSerializable(origins, child); err != nil {
			return err
		}
	}
	return nil
}
