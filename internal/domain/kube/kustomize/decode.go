package kustomize

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/value"
)

// duplicateKeyPolicy specifies how a duplicate map key is handled. Kustomize uses all three, for different files.
type duplicateKeyPolicy string

const (
	rejectDuplicates duplicateKeyPolicy = "no key twice"
	keepFirstKey     duplicateKeyPolicy = "the first key counts"
	keepLastKey      duplicateKeyPolicy = "the last key counts"
)

var errDuplicateKey = errors.New("a key is repeated")

// newReader returns the reader of a kustomization's YAML and JSON files. They are data: tags and comments are dropped.
func newReader(ctx context.Context, policy duplicateKeyPolicy) format.Reader {
	return format.Reader{
		Name: "Kustomize's YAML, " + string(policy),
		Decode: func(file *diag.File, _ *provenance.Origins) ([]value.Value, error) {
			d := decoder{policy: policy, mapPos: func(pos diag.Pos) diag.Pos { return pos }}
			return d.decodeDocuments(ctx, file)
		},
	}
}

// decodeWithPolicy calls decode with rejectDuplicates. If a key is duplicated and policy allows that, it warns and
// calls decode again with policy.
func (b *builder) decodeWithPolicy(
	policy duplicateKeyPolicy, decode func(duplicateKeyPolicy) ([]value.Value, error),
) ([]value.Value, error) {
	docs, err := decode(rejectDuplicates)
	if policy == rejectDuplicates || !errors.Is(err, errDuplicateKey) {
		return docs, err
	}
	b.Warn(diag.AsList(0, err)[0].Hint("for Kustomize, %s", policy))
	return decode(policy)
}

// decodeFile returns the documents of the file with the loader name name.
func (b *builder) decodeFile(name string, policy duplicateKeyPolicy) ([]value.Value, error) {
	return b.decodeWithPolicy(policy, func(policy duplicateKeyPolicy) ([]value.Value, error) {
		return b.Decode(name, newReader(b.Context(), policy))
	})
}

// inlineKey contains every input that the result of decodeText depends on.
type inlineKey struct {
	text   value.Value
	policy duplicateKeyPolicy
}

// decodeText is parseText for an inline patch or config, which it caches for the build.
func (b *builder) decodeText(text value.Value, policy duplicateKeyPolicy) ([]value.Value, error) {
	key := inlineKey{text: text, policy: policy}
	if b.inlineDocs[key] == nil {
		docs, err := b.parseText(text, policy)
		if err != nil {
			return nil, err
		}
		b.inlineDocs[key] = docs
	}
	return b.inlineDocs[key], b.chargeDocuments(b.inlineDocs[key])
}

// parseText returns the documents in the string text, with each value at its own line of the file.
func (b *builder) parseText(text value.Value, policy duplicateKeyPolicy) ([]value.Value, error) {
	if err := b.Meter.Charge(4*operationSteps + int64(len(text.Str()))*parseSteps); err != nil {
		return nil, err
	}
	inner := &diag.File{Name: "the string", Text: text.Str()}
	if err := new(diag.FileSet).Add(inner); err != nil {
		return nil, err
	}
	start := b.Origins.Pos(text)
	sourceMap := diag.NewSourceMap(b.Origins.Files.File(start), start, text.Str())
	mapPos := func(pos diag.Pos) diag.Pos { return sourceMap.Pos(max(0, inner.Offset(pos))) }
	return b.decodeWithPolicy(policy, func(policy duplicateKeyPolicy) ([]value.Value, error) {
		d := decoder{policy: policy, mapPos: mapPos}
		return d.decodeDocuments(b.Context(), inner)
	})
}

// decoder converts the YAML nodes of one text to values.
type decoder struct {
	policy  duplicateKeyPolicy
	mapPos  func(diag.Pos) diag.Pos // maps a position in the text to the one that diagnostics report
	anchors map[string]value.Value
}

func (d *decoder) decodeDocuments(ctx context.Context, file *diag.File) ([]value.Value, error) {
	var docs []value.Value
	for doc, err := range syntax.ParseDocuments(ctx, file) {
		if err != nil {
			problems := diag.AsList(file.Pos(0), err)
			for _, problem := range problems {
				problem.Pos = d.mapPos(problem.Pos)
				problem.Related = nil
			}
			return nil, problems
		}
		v, err := d.decodeNode(doc.Content[0])
		if err != nil {
			return nil, err
		}
		if v.Kind() != value.Null {
			docs = append(docs, v)
		}
	}
	return docs, nil
}

func (d *decoder) pos(n *yaml.Node) diag.Pos { return d.mapPos(syntax.Pos(n)) }

func (d *decoder) decodeNode(n *yaml.Node) (v value.Value, err error) {
	switch n.Kind {
	case yaml.AliasNode:
		return d.resolveAlias(n)
	case yaml.MappingNode:
		v, err = d.decodeMapping(n)
	case yaml.SequenceNode:
		v, err = d.decodeSequence(n)
	default:
		v = decodeScalar(n)
	}
	if err != nil {
		return v, err
	}
	if err := limit.CheckDepthAndLength(v); err != nil {
		return v, diag.AsList(d.pos(n), err)
	}
	if n.Style&yaml.FlowStyle != 0 {
		v = v.WithStyle(value.Flow)
	}
	v = v.At(value.Origin(d.pos(n)))
	if n.Anchor != "" {
		if d.anchors == nil {
			d.anchors = map[string]value.Value{}
		}
		d.anchors[n.Anchor] = v
	}
	return v, nil
}

func (d *decoder) resolveAlias(n *yaml.Node) (value.Value, error) {
	v, found := d.anchors[n.Value]
	if !found {
		return v, diag.Errorf(d.pos(n), "there is no anchor &%s above", n.Value).
			Hint("for a string that starts with *, use quotes")
	}
	// Nested aliases let a small file expand to more nodes than any transformer could traverse.
	const maxExpandedSize = 1 << 20
	if v.ExpandedSize() > maxExpandedSize {
		return v, diag.Errorf(d.pos(n), "*%s expands to too much data", n.Value)
	}
	return v, nil
}

func decodeScalar(n *yaml.Node) value.Value {
	style := n.Style &^ yaml.TaggedStyle
	switch {
	case n.Tag == "!!int" || n.Tag == "!!float" || n.Tag == "!!bool" || n.Tag == "!!null":
		return parsePlainScalar(n.Value)
	case n.Tag == "!!binary":
		decoded, _ := base64.StdEncoding.DecodeString(n.Value) // Kustomize rejects invalid base64.
		return value.NewString(strings.ToValidUTF8(string(decoded), "\uFFFD"))
	case style == yaml.SingleQuotedStyle:
		return value.NewString(n.Value).WithStyle(value.SingleQuoted)
	case style == yaml.DoubleQuotedStyle:
		return value.NewString(n.Value).WithStyle(value.DoubleQuoted)
	case style == yaml.LiteralStyle:
		return value.NewString(n.Value).WithStyle(value.Literal)
	case style == yaml.FoldedStyle:
		return value.NewString(n.Value).WithStyle(value.Folded)
	case n.Tag != "":
		return value.NewString(n.Value)
	}
	return parsePlainScalar(n.Value)
}

// parsePlainScalar is value.ParsePlain with the literals of booleans and nulls preserved.
func parsePlainScalar(literal string) value.Value {
	if literal == "" {
		return patch.NewImplicitNull()
	}
	v := value.ParsePlain(literal)
	if v.Kind() == value.String && strings.Trim(literal, "0123456789_+-") == "" {
		if number := resolvePlainScalar(v); number.Is(value.Numbers) { // 089 is not octal, so Kustomize reads a float.
			return value.NewFloat(number.Float()).WithLiteral(literal)
		}
	}
	if v.Is(value.Bools | value.Nulls) {
		return v.WithLiteral(literal)
	}
	return v
}

// scalarText returns the source text of a scalar, and "" for any other value.
func scalarText(v value.Value) string {
	if v.Is(value.Scalars) && !patch.IsImplicitNull(v) {
		return v.Text()
	}
	return ""
}

func (d *decoder) decodeSequence(n *yaml.Node) (value.Value, error) {
	items := make([]value.Value, len(n.Content))
	for i, child := range n.Content {
		var err error
		if items[i], err = d.decodeNode(child); err != nil {
			return value.Value{}, err
		}
	}
	return value.NewList(items), nil
}

func (d *decoder) decodeMapping(n *yaml.Node) (value.Value, error) {
	entries := value.MapBuilder{Entries: make([]value.Entry, 0, len(n.Content)/2)}
	var merged []value.Value
	for i := 0; i < len(n.Content); i += 2 {
		key, err := d.decodeNode(n.Content[i])
		if err != nil {
			return key, err
		}
		if key.Is(value.Collections) {
			return key, diag.Errorf(d.pos(n.Content[i]), "%s cannot be a key", key.Kind().Describe()).
				Hint(syntax.HelmHint)
		}
		if err := d.rejectSchemaComment(n.Content[i], n.Content[i+1]); err != nil {
			return key, err
		}
		v, err := d.decodeNode(n.Content[i+1])
		switch {
		case err != nil:
			return v, err
		case key.Str() == "<<" && key.Style() == value.Plain && v.Kind() == value.List:
			merged = append(merged, v.Items()...)
		case key.Str() == "<<" && key.Style() == value.Plain:
			merged = append(merged, v)
		default:
			if key.Kind() == value.Bool {
				key = roundTripBlockScalar(key)
			}
			entry := value.Entry{
				Key: value.NewString(scalarText(key)).WithStyle(key.Style()).At(key.Origin()), Value: v,
			}
			if err := d.addEntry(&entries, entry); err != nil {
				return v, err
			}
		}
	}
	for _, source := range merged {
		if source.Kind() != value.Map {
			return source, diag.Errorf(diag.Pos(source.Origin()), "<< takes maps, not %s", source.Describe())
		}
		for _, entry := range source.Entries() {
			if entries.Find(entry.Name()) < 0 {
				entries.Add(entry)
			}
		}
	}
	return entries.Map(), nil
}

func (d *decoder) addEntry(entries *value.MapBuilder, entry value.Entry) error {
	first := entries.Find(entry.Name())
	switch {
	case first < 0:
		entries.Add(entry)
	case d.policy == keepLastKey:
		entries.Entries[first] = entry
	case d.policy == rejectDuplicates:
		return diag.Errorf(diag.Pos(entry.Key.Origin()), "duplicate key %q", entry.Name()).
			AddRelated(diag.Pos(entries.Entries[first].Key.Origin()), "first defined here").
			WithCause(errDuplicateKey)
	}
	return nil
}

// rejectSchemaComment returns an error if the collection field has a comment that Kustomize reads as its merge schema.
func (d *decoder) rejectSchemaComment(key, field *yaml.Node) error {
	if field.Kind == yaml.ScalarNode {
		return nil
	}
	for _, comment := range [...]string{key.HeadComment, key.LineComment, field.HeadComment, field.LineComment} {
		isSchema := strings.Contains(comment, `"x-kubernetes-patch-strategy"`) ||
			strings.Contains(comment, `"#/definitions/io.k8s.api`)
		if isSchema && json.Valid([]byte(strings.TrimLeft(comment, "#"))) {
			return diag.Errorf(d.pos(key), "yisp does not build a kustomization with an OpenAPI schema in a comment").
				Hint("move the schema to the file that openapi.path names")
		}
	}
	return nil
}
