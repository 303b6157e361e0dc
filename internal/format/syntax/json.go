package syntax

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/value"
)

// ParseJSON reads one JSON value, preserving key order and every digit. Values get their positions in f.
func ParseJSON(f *diag.File) (value.Value, error) {
	if err := ValidateSource(f); err != nil {
		return value.Value{}, err
	}
	return readJSON(f, f.Text)
}

// readJSON is ParseJSON for a text that has the same offsets as that of f.
func readJSON(f *diag.File, text string) (value.Value, error) {
	// Duplicate keys are detected by readObject, which reports both positions.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value.UnsafeBytes(text)), jsontext.AllowDuplicateNames(true))
	r := jsonReader{file: f, text: text, decoder: decoder}
	v, err := r.readValue(0)
	var syntaxErr *jsontext.SyntacticError
	switch {
	case errors.As(err, &syntaxErr):
		return v, r.newSyntaxError(int(syntaxErr.ByteOffset), syntaxErr.Err.Error())
	case errors.Is(err, io.EOF):
		return v, r.newSyntaxError(0, "the input is empty")
	case err != nil:
		return v, err
	case strings.TrimSpace(text[decoder.InputOffset():]) != "":
		return v, r.newSyntaxError(r.nextTokenOffset(), "unexpected text after the value")
	}
	return v, nil
}

// jsonReader builds values from a decoder's tokens. The children of open collections are kept on its stacks, so that
// each collection is allocated once, at its final size.
type jsonReader struct {
	file       *diag.File
	text       string
	decoder    *jsontext.Decoder
	items      []value.Value // of the open lists
	entries    []value.Entry // of the open maps
	keyOffsets []int         // of the keys in entries
}

// newSyntaxError returns the error for invalid JSON at offset, with a hint for common causes.
func (r *jsonReader) newSyntaxError(offset int, message string) error {
	err := diag.Errorf(r.file.Pos(offset), "invalid JSON: %s", message)
	rest := r.text[min(offset, len(r.text)):]
	after := strings.TrimLeft(rest, ", \t\n")
	switch {
	case strings.HasPrefix(after, "/") || strings.HasPrefix(after, "#"):
		err.Hint("JSON has no comments: remove it, or write the file as YAML or name it .jsonc")
	case strings.HasPrefix(after, "}") || strings.HasPrefix(after, "]"):
		err.Hint("JSON allows no trailing comma before a closing bracket")
	case strings.HasPrefix(after, "{{"):
		err.Hint(HelmHint)
	}
	return err
}

func (r *jsonReader) nextTokenOffset() int {
	offset, text := int(r.decoder.InputOffset()), r.text
	for offset < len(text) && (text[offset] <= ' ' || text[offset] == ',' || text[offset] == ':') {
		offset++
	}
	return offset
}

func (r *jsonReader) readValue(depth int) (v value.Value, err error) {
	start := r.nextTokenOffset()
	if depth > value.MaxDepth {
		return v, diag.AsList(r.file.Pos(start), limit.NewDepthError())[0]
	}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return v, err
	}
	raw := r.text[start:r.decoder.InputOffset()]
	switch token.Kind() {
	case '{':
		v, err = r.readObject(depth + 1)
	case '[':
		v, err = r.readArray(depth + 1)
	case '"':
		text := raw[1 : len(raw)-1] // this shares the file's memory
		if strings.Contains(text, `\`) {
			text = token.String()
		}
		v = value.NewString(text)
	default:
		v = value.ParsePlain(raw)
		if v.Kind() == value.String {
			err = diag.Errorf(r.file.Pos(start), "the number is too large for a float")
		}
	}
	return v.At(value.Origin(r.file.Pos(start))), err
}

func (r *jsonReader) readArray(depth int) (value.Value, error) {
	base := len(r.items)
	for r.decoder.PeekKind() != ']' {
		item, err := r.readValue(depth)
		if err != nil {
			return item, err
		}
		r.items = append(r.items, item)
		if err := limit.CheckItemCount(int64(len(r.items) - base)); err != nil {
			return item, diag.AsList(r.file.Pos(r.nextTokenOffset()), err)[0]
		}
	}
	items := slices.Clone(r.items[base:])
	r.items = r.items[:base]
	_, err := r.decoder.ReadToken()
	return value.NewList(items), err
}

func (r *jsonReader) readObject(depth int) (value.Value, error) {
	base := len(r.entries)
	for r.decoder.PeekKind() != '}' {
		offset := r.nextTokenOffset()
		key, err := r.readValue(depth)
		if err != nil {
			return key, err
		}
		v, err := r.readValue(depth)
		if err != nil {
			return v, err
		}
		r.entries = append(r.entries, value.Entry{Key: key, Value: v})
		r.keyOffsets = append(r.keyOffsets, offset)
	}
	b := value.MapBuilder{Entries: make([]value.Entry, 0, len(r.entries)-base)}
	for i, e := range r.entries[base:] {
		if first := b.Find(e.Name()); first >= 0 {
			return e.Key, diag.Errorf(r.file.Pos(r.keyOffsets[base+i]), "duplicate key %q", e.Name()).
				AddRelated(r.file.Pos(r.keyOffsets[base+first]), "first defined here")
		}
		b.Add(e)
	}
	r.entries = r.entries[:base]
	r.keyOffsets = r.keyOffsets[:base]
	_, err := r.decoder.ReadToken()
	return b.Map(), err
}
