package toml

import (
	"fmt"
	"slices"
	"strings"

	"yisp/internal/format/emit"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// Write returns a map as a document of at most maxSize bytes. The library's encoder is not used, since it
// sorts keys and rounds numbers.
func Write(table value.Value, origins *provenance.Origins, maxSize int64) (string, error) {
	w := writer{origins: origins, maxSize: maxSize}
	err := w.writeTable(table, "")
	return w.out.String(), err
}

type writer struct {
	out     strings.Builder
	origins *provenance.Origins
	maxSize int64
}

// needsHeader reports whether a value is written below a header: a map, or a list of only maps.
func needsHeader(v value.Value) bool {
	isNotMap := func(item value.Value) bool { return item.Kind() != value.Map }
	return v.Kind() == value.Map || v.Kind() == value.List && v.Len() > 0 && !slices.ContainsFunc(v.Items(), isNotMap)
}

// writeTable writes the entries of table. Those with a header come last, since everything after a header belongs to it.
// Their headers start with prefix.
func (w *writer) writeTable(table value.Value, prefix string) error {
	var sections []value.Entry
	for _, e := range table.Entries() {
		if needsHeader(e.Value) {
			sections = append(sections, e)
			continue
		}
		if err := w.writeKeyValue(e); err != nil {
			return err
		}
		w.out.WriteString("\n")
	}
	for _, e := range sections {
		path := prefix + formatKey(e.Name())
		header, tables := "["+path+"]\n", []value.Value{e.Value}
		if e.Value.Kind() == value.List {
			header, tables = "[["+path+"]]\n", e.Value.Items()
		}
		for _, inner := range tables {
			if err := w.writeSection(header, inner, path+"."); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) writeSection(header string, table value.Value, prefix string) error {
	if w.out.Len() > 0 {
		w.out.WriteString("\n")
	}
	w.out.WriteString(header)
	if err := w.checkSize(); err != nil {
		return err
	}
	return w.writeTable(table, prefix)
}

func (w *writer) checkSize() error {
	if int64(w.out.Len()) > w.maxSize {
		return limit.NewSizeError("the string", w.maxSize)
	}
	return nil
}

func (w *writer) writeKeyValue(e value.Entry) error {
	w.out.WriteString(formatKey(e.Name()) + " = ")
	return w.writeInline(e.Value)
}

func (w *writer) writeInline(v value.Value) error {
	switch v.Kind() {
	case value.String:
		w.out.WriteString(quoteString(v.Str()))
	case value.Bool, value.Int, value.Float:
		w.out.WriteString(formatLiteral(v))
	case value.List:
		return writeCollection(w, "[", v.Items(), w.writeInline, "]")
	case value.Map:
		return writeCollection(w, "{", v.Entries(), w.writeKeyValue, "}")
	case value.Null:
		return w.origins.Errorf(v, "TOML has no null").Hint("omit the key, as `when` does")
	case value.BigInt:
		return w.origins.Errorf(v, "TOML has no integer of more than 64 bits")
	default:
		return w.origins.Errorf(v, "TOML cannot represent %s", v.Kind().Describe())
	}
	return w.checkSize()
}

// writeCollection writes parts between opening and closing, separated by commas.
func writeCollection[T any](w *writer, opening string, parts []T, write func(T) error, closing string) error {
	w.out.WriteString(opening)
	for i, part := range parts {
		if i > 0 {
			w.out.WriteString(", ")
		}
		if err := write(part); err != nil {
			return err
		}
	}
	w.out.WriteString(closing)
	return w.checkSize()
}

// formatLiteral formats a number or a boolean.
func formatLiteral(v value.Value) string {
	switch text := v.CanonicalText(); {
	case v.IsOctal() && v.Int() >= 0:
		return fmt.Sprintf("%O", v.Int())
	case emit.MayBeCommitID(v, emit.JSON): // TOML accepts JSON's number literals
		return v.Text()
	case v.Kind() == value.Int:
		return fmt.Sprint(v.Int())
	case strings.HasSuffix(text, ".inf") || text == ".nan":
		return strings.Replace(text, ".", "", 1)
	default:
		return text
	}
}

// formatKey quotes name unless it is a valid bare key.
func formatKey(name string) string {
	const bareKeyChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if name != "" && strings.Trim(name, bareKeyChars) == "" {
		return name
	}
	return quoteString(name)
}

func quoteString(text string) string {
	const special, escapes = "\"\\\n\r\t", `"\nrt`
	var b strings.Builder
	b.WriteByte('"')
	for _, c := range text {
		switch i := strings.IndexRune(special, c); {
		case i >= 0:
			b.WriteString(`\` + escapes[i:i+1])
		case c < ' ' || c == '\x7f':
			fmt.Fprintf(&b, `\u%04X`, c)
		default:
			b.WriteRune(c)
		}
	}
	b.WriteByte('"')
	return b.String()
}
