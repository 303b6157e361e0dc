package emit

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"yisp/value"
)

// jsonWrapper is the text around several documents, since JSON has no streams.
type jsonWrapper struct {
	open, close string
	depth       int // the nesting depth of the documents
}

func newJSONWrapper(docs []value.Value, o Options) jsonWrapper {
	if o.Format != JSON || len(docs) < 2 {
		return jsonWrapper{close: "\n"}
	}
	var fields []value.Entry
	var list string
	if o.Backend != nil {
		fields, list = o.Backend.Envelope(docs)
	}
	if list == "" {
		return jsonWrapper{open: "[", close: "\n]\n", depth: 1}
	}
	opening := "{\n"
	for _, field := range fields {
		opening += "  " + strconv.Quote(field.Name()) + ": " + strconv.Quote(field.Value.Str()) + ",\n"
	}
	opening += "  " + strconv.Quote(list) + ": ["
	return jsonWrapper{open: opening, close: "\n  ]\n}\n", depth: 2}
}

func (w *writer) writeJSONDocument(docs []value.Value, n int, wrapper jsonWrapper) {
	if n == 0 {
		w.writeString(wrapper.open)
	}
	if wrapper.depth > 0 {
		w.writeJSONSeparator(n > 0, wrapper.depth)
	}
	w.writeJSONValue(docs[n], wrapper.depth)
	if n == len(docs)-1 {
		w.writeString(wrapper.close)
	}
}

// writeJSONSeparator writes the comma and white space before the next child or the closing bracket.
func (w *writer) writeJSONSeparator(comma bool, depth int) {
	if comma {
		w.buf = append(w.buf, ',')
	}
	if w.Indent > 0 {
		w.buf = append(w.buf, '\n')
		w.writeIndent(depth * w.Indent)
	}
}

func (w *writer) writeJSONValue(v value.Value, depth int) {
	switch {
	case v.Kind() == value.String:
		w.writeQuoted(v.Str(), escapeJSON)
	case v.Kind() == value.Map && v.Len() > 0:
		w.writeJSONMap(v, depth)
	case v.Len() > 0:
		w.writeJSONList(v, depth)
	case v.Kind() == value.Tagged:
		w.writeJSONValue(w.untag(v), depth)
	case v.IsOctal():
		w.writeJSONOctal(v)
	case v.Kind() == value.Float && (math.IsInf(v.Float(), 0) || math.IsNaN(v.Float())):
		w.recordError(w.Origins.Errorf(v, "JSON cannot represent %s", v.Text()))
	default:
		w.writeNonStringLeaf(v)
	}
}

func (w *writer) writeJSONMap(v value.Value, depth int) {
	w.parents = append(w.parents, v)
	w.writeString("{")
	for i, e := range w.orderEntries(v) {
		if !w.flushIfFullAndContinue() {
			break
		}
		w.writeJSONSeparator(i > 0, depth+1)
		w.writeQuoted(e.Name(), escapeJSON)
		w.writeString(":")
		w.writeSpaceIf(w.Indent > 0)
		w.writeJSONValue(e.Value, depth+1)
	}
	w.writeJSONSeparator(false, depth)
	w.writeString("}")
	w.parents = w.parents[:len(w.parents)-1]
}

func (w *writer) writeJSONList(v value.Value, depth int) {
	w.writeString("[")
	for i, item := range v.Items() {
		if !w.flushIfFullAndContinue() {
			break
		}
		w.writeJSONSeparator(i > 0, depth+1)
		w.writeJSONValue(item, depth+1)
	}
	w.writeJSONSeparator(false, depth)
	w.writeString("]")
}

// writeJSONOctal writes a number such as 0644 in decimal if the backend reads it as octal, and otherwise fails.
func (w *writer) writeJSONOctal(v value.Value) {
	if w.RejectCommitIDs {
		w.recordError(CheckNotCommitID(w.Origins, v))
	}
	if w.Backend != nil && slices.ContainsFunc(w.parents, w.Backend.ReadsOctal) {
		w.buf = strconv.AppendInt(w.buf, v.Int(), 10)
		return
	}
	const message = "%s is ambiguous in JSON: some parsers read a leading zero as octal, and some do not"
	explicit := strings.Replace(v.CanonicalText(), "0", "0o", 1)
	w.recordError(w.Origins.Errorf(v, message, v.Text()).
		Hint("write %s for the number %d, or %q for the string", explicit, v.Int(), v.Text()))
}
