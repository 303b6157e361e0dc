package kustomize

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/limit"
	"yisp/value"
)

// embeddedMode specifies whether a targetWriter is inside the YAML or JSON that a string contains.
type embeddedMode uint8

const (
	notEmbedded      embeddedMode = iota
	embeddedEditable              // Kustomize writes the edited text back
	embeddedReadOnly              // Kustomize resolves the path, and leaves the string unchanged
)

// resolveEmbeddedPath returns segments unchanged, unless they pass through a string in object when read as a source's
// path. Kustomize then edits only that string, so the segments up to it are resolved to keys and indexes.
func (w *targetWriter) resolveEmbeddedPath(object value.Value, segments []string) []string {
	resolved := slices.Clone(segments)
	for i, segment := range segments {
		if object.Kind() == value.String {
			w.editsEmbedded = true
			return resolved
		}
		resolved[i] = resolveSegment(object, segment)
		object = object.Child(resolved[i])
	}
	return segments
}

// writeEmbedded writes to segments inside the JSON or YAML in the string text, and returns the re-encoded string.
func (w *targetWriter) writeEmbedded(text value.Value, segments []string) (value.Value, error) {
	docs, err := w.parseText(text, rejectDuplicates)
	if err != nil {
		return text, err
	}
	var root yaml.Node
	if len(docs) == 0 || !docs[0].Is(value.Collections) || yaml.Unmarshal([]byte(text.Str()), &root) != nil {
		return text, w.Origins.Errorf(w.path,
			"the path segment %s needs a map or a list, or a string that contains one", segments[0]).
			AddRelated(w.Origins.Pos(text), "the path resolves up to here")
	}
	outer := w.mode
	defer func() { w.mode = outer }()
	if !w.editsEmbedded || outer != notEmbedded {
		w.mode = embeddedReadOnly
		w.Warn(w.Origins.Errorf(w.path, "Kustomize does not change embedded YAML or JSON through this path").
			Hint("select one string, with no * or partial match before it, and no second embedded string after it"))
		_, err := w.writePath(docs[0], segments)
		return text, err
	}
	w.mode = embeddedEditable
	edited, err := w.writePath(docs[0], segments)
	if err != nil {
		return text, err
	}
	if err := w.Meter.Charge(limit.CopyCost(edited)); err != nil {
		return text, err
	}
	if !updateNode(root.Content[0], docs[0], edited) {
		return text, w.newUnsupportedError(w.path, "a replacement through an alias or a merge key in embedded YAML").
			AddRelated(w.Origins.Pos(text), "the embedded YAML")
	}
	encode := encodeYAML
	if trimmed := strings.TrimSpace(text.Str()); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		indented := strings.Contains(text.Str(), "\n") && strings.Contains(text.Str(), "  ")
		encode = func(n *yaml.Node) (string, error) { return encodeJSON(n, indented) }
	}
	encoded, err := encode(&root)
	if err != nil {
		return text, w.Origins.Errorf(text, "cannot serialize the embedded document: %v", err)
	}
	return w.Origins.Overwrite(text, inheritStyle(text, newStringAt(strings.TrimSpace(encoded), w.path)), w.op), nil
}

// updateNode changes n, which was decoded as old, to represent edited. The unchanged parts keep their comments and
// quotes. It returns false if a changed part is an alias or a map with a merge key.
func updateNode(n *yaml.Node, old, edited value.Value) bool {
	switch {
	case old == edited:
		return true
	case n.Kind == yaml.AliasNode:
		return false
	case n.Kind == yaml.ScalarNode && edited.Is(value.Scalars):
		n.Value = scalarText(edited)
		return true
	case !old.Exists() || old.Kind() != edited.Kind() || old.Origin() != edited.Origin():
		*n = *newNode(edited)
		return true
	}
	// The walk only edits children and appends new ones, so the old ones keep their indexes.
	for i, item := range edited.Items() {
		if i == len(n.Content) {
			n.Content = append(n.Content, new(yaml.Node))
		}
		if !updateNode(n.Content[i], old.Item(i), item) {
			return false
		}
	}
	for i, entry := range edited.Entries() {
		if 2*i == len(n.Content) {
			n.Content = append(n.Content, newNode(entry.Key.WithStyle(value.Untagged)), new(yaml.Node))
		}
		if n.Content[2*i].Value != entry.Name() || !updateNode(n.Content[2*i+1], old.Get(entry.Name()), entry.Value) {
			return false
		}
	}
	return n.Kind == yaml.SequenceNode || len(n.Content) == 2*edited.Len()
}

// newNode returns v as a YAML node in v's style.
func newNode(v value.Value) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: scalarText(v)}
	switch v.Style() {
	case value.SingleQuoted:
		n.Style = yaml.SingleQuotedStyle
	case value.DoubleQuoted:
		n.Style = yaml.DoubleQuotedStyle
	case value.Literal:
		n.Style = yaml.LiteralStyle
	case value.Folded:
		n.Style = yaml.FoldedStyle
	case value.Flow:
		n.Style = yaml.FlowStyle
	case value.Unstyled:
		if v.Kind() == value.String {
			n.Tag = "!!str"
		}
	}
	switch v.Kind() {
	case value.Map:
		n.Kind = yaml.MappingNode
	case value.List:
		n.Kind = yaml.SequenceNode
	}
	for _, entry := range v.Entries() {
		n.Content = append(n.Content, newNode(entry.Key), newNode(entry.Value))
	}
	for _, item := range v.Items() {
		n.Content = append(n.Content, newNode(item))
	}
	return n
}

func encodeYAML(n *yaml.Node) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := encoder.Encode(n)
	return text.String(), err
}

func encodeJSON(n *yaml.Node, indented bool) (string, error) {
	// As in Kustomize, this goes through YAML text, where a blank in flow style becomes an empty string.
	serialized, err := encodeYAML(n)
	if err != nil {
		return "", err
	}
	var data any
	if err := yaml.Unmarshal([]byte(serialized), &data); err != nil {
		return "", err
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	if indented {
		encoder.SetIndent("", "  ")
	}
	err = encoder.Encode(data)
	return text.String(), err
}
