// Package toml reads and writes TOML. It preserves key order and number literals. A date or a time is a string.
package toml

import (
	"errors"
	"strings"
	"unicode/utf8"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/value"
)

// Parse reads a document. Values get their positions in file.
//
// It uses the library's parser and not its decoder, which loses order and positions, and is quadratic in the key count
// of a table.
func Parse(file *diag.File) (value.Value, error) {
	if err := syntax.ValidateSource(file); err != nil {
		return value.Value{}, err
	}
	r := reader{file: file}
	root := &node{pos: file.Pos(0)}
	current := root
	r.parser.Reset(value.UnsafeBytes(file.Text))
	for r.parser.NextExpression() {
		var err error
		if expression := r.parser.Expression(); expression.Kind == unstable.KeyValue {
			err = r.readKeyValue(current, expression)
		} else {
			current, err = r.openTable(root, expression)
		}
		if err != nil {
			return value.Value{}, err
		}
	}
	if err := r.parser.Error(); err != nil {
		return value.Value{}, r.convertParserError(err)
	}
	return root.toValue(0)
}

// reader builds nodes from the parser's expressions.
type reader struct {
	file   *diag.File
	parser unstable.Parser
}

func (r *reader) pos(parsed *unstable.Node) diag.Pos { return r.file.Pos(int(parsed.Raw.Offset)) }

func newSyntaxError(pos diag.Pos, cause error) error {
	return diag.Errorf(pos, "invalid TOML: %s", strings.TrimPrefix(cause.Error(), "toml: "))
}

func (r *reader) convertParserError(cause error) error {
	offset := len(r.file.Text)
	var parserErr *unstable.ParserError
	if errors.As(cause, &parserErr) && len(parserErr.Highlight) > 0 {
		offset = int(r.parser.Range(parserErr.Highlight).Offset)
	}
	// The parser would report only the first byte of a multi-byte character.
	if c, size := utf8.DecodeRuneInString(r.file.Text[offset:]); size > 1 {
		return diag.Errorf(r.file.Pos(offset), "invalid TOML: the character %#U is not allowed here", c).
			Hint("outside a string, TOML takes only ASCII, with plain spaces and straight quotes")
	}
	return newSyntaxError(r.file.Pos(offset), cause)
}

// defineDottedKey returns the node at keys under n. It is defined as leafKind, and its ancestors as parentKind.
func (r *reader) defineDottedKey(n *node, keys unstable.Iterator, parentKind, leafKind keyKind) (*node, error) {
	for keys.Next() {
		kind := parentKind
		if keys.IsLast() {
			kind = leafKind
		}
		child, err := n.defineChild(string(keys.Node().Data), kind, r.pos(keys.Node()))
		if err != nil {
			return nil, err
		}
		n = child
	}
	return n, nil
}

// openTable returns the table for the key/value pairs after a [header] or a [[header]].
func (r *reader) openTable(root *node, header *unstable.Node) (*node, error) {
	if header.Kind == unstable.Table {
		return r.defineDottedKey(root, header.Key(), implicitTable, headerTable)
	}
	array, err := r.defineDottedKey(root, header.Key(), implicitTable, arrayOfTables)
	if err != nil {
		return nil, err
	}
	table := &node{pos: r.pos(header.Child())}
	array.isArray = true
	array.children = append(array.children, table)
	return table, nil
}

func (r *reader) readKeyValue(table *node, pair *unstable.Node) error {
	n, err := r.defineDottedKey(table, pair.Key(), dottedTable, assignedValue)
	if err != nil {
		return err
	}
	return r.readValue(n, pair.Value())
}

// readValue stores parsed in n. The parser has no position for an array, which keeps that of its key.
func (r *reader) readValue(n *node, parsed *unstable.Node) (err error) {
	if parsed.Raw.Length > 0 {
		n.pos = r.pos(parsed)
	}
	switch parsed.Kind {
	case unstable.Array:
		n.isArray = true
		for items := parsed.Children(); err == nil && items.Next(); {
			item := &node{pos: n.pos}
			n.children = append(n.children, item)
			err = r.readValue(item, items.Node())
		}
	case unstable.InlineTable:
		for pairs := parsed.Children(); err == nil && pairs.Next(); {
			err = r.readKeyValue(n, pairs.Node())
		}
	case unstable.String:
		n.scalar = value.NewString(string(parsed.Data))
	case unstable.Bool, unstable.Integer, unstable.Float:
		n.scalar = value.ParsePlain(toYAMLLiteral(string(parsed.Data)))
		err = validateLiteral(parsed.Data, n.pos)
	default:
		n.scalar = value.NewString(string(parsed.Data))
		err = validateLiteral(parsed.Data, n.pos)
	}
	return err
}

// validateLiteral reports the errors that only the library's decoder detects, such as month 13 or an integer overflow.
func validateLiteral(literal []byte, pos diag.Pos) error {
	var discarded struct{ V any }
	if err := gotoml.Unmarshal(append([]byte("V = "), literal...), &discarded); err != nil {
		return newSyntaxError(pos, err)
	}
	return nil
}

// toYAMLLiteral converts inf and nan, the only number literals that differ in YAML.
func toYAMLLiteral(literal string) string {
	if strings.HasSuffix(literal, "nan") {
		return ".nan"
	}
	return strings.Replace(literal, "inf", ".inf", 1)
}
