package emit

import (
	"context"
	"math"
	"strings"
	"sync/atomic"

	"yisp/internal/provenance"
	"yisp/internal/traverse"
	"yisp/value"
)

// Outline is a document as YAML without comments, with a mapping from values to lines.
type Outline struct {
	Lines []string
	// Starts has the index of the first line of each value, in depth-first pre-order. A tagged value counts as one,
	// including its content. A line belongs to the last value that starts on or above it.
	Starts []int
}

// EncodeOutline returns the Outline of doc.
func EncodeOutline(ctx context.Context, origins *provenance.Origins, doc value.Value) (Outline, error) {
	o := Options{Format: YAML, Indent: 2, MaxSize: math.MaxInt64, Origins: origins}
	w := newWriter(ctx, o, new(atomic.Int64), doc.ExpandedSize())
	w.valueOffsets = []int{}
	w.writeYAMLDocument(doc)
	w.flush()
	if w.err != nil {
		return Outline{}, w.err
	}
	text := string(w.chunks.Bytes())
	outline := Outline{Lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}

	offsets := w.valueOffsets
	line, counted := 0, 0
	var visit func(v value.Value, underTag bool)
	visit = func(v value.Value, underTag bool) {
		line += strings.Count(text[counted:offsets[0]], "\n")
		counted = offsets[0]
		offsets = offsets[1:]
		if !underTag {
			outline.Starts = append(outline.Starts, line)
		}
		if v.Kind() == value.Tagged {
			_, v = v.Tag()
			underTag = true
		}
		for _, child := range traverse.Children(v) {
			visit(child, underTag)
		}
	}
	visit(doc, false)
	return outline, nil
}
