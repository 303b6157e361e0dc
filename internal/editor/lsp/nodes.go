package lsp

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/value"
)

// parseRoots parses a file and returns the top node of each document that has no syntax error.
func (v *projectView) parseRoots(file *diag.File) []*yaml.Node {
	var roots []*yaml.Node
	for doc, err := range syntax.ParseDocuments(v.ctx, file) {
		if err == nil {
			roots = append(roots, doc.Content...)
		}
	}
	return roots
}

// findChild returns a map's entry, or a list's item as both key and value. Both are nil if there is no such child.
func findChild(node *yaml.Node, step string) (key, val *yaml.Node) {
	if node == nil {
		return nil, nil
	}
	switch node.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == step {
				return pair[0], pair[1]
			}
		}
	case yaml.SequenceNode:
		if i := value.ParseIndex(step); i >= 0 && i < len(node.Content) {
			return node.Content[i], node.Content[i]
		}
	}
	return nil, nil
}

// getLiteral returns the text of the untagged scalar that is written at a path, or "".
func getLiteral(node *yaml.Node, steps ...string) string {
	for _, step := range steps {
		_, node = findChild(node, step)
	}
	if node == nil || node.Kind != yaml.ScalarNode || node.Tag != "" {
		return ""
	}
	return node.Value
}

// A nodePath is the nodes from the root of a document to one node, each a child of the previous one.
type nodePath []*yaml.Node

// findNodePath returns the path from one of nodes to the first node whose text contains word, or nil.
func findNodePath(nodes []*yaml.Node, word string) nodePath {
	for _, node := range nodes {
		if strings.Contains(node.Value, word) {
			return nodePath{node}
		}
		if rest := findNodePath(node.Content, word); rest != nil {
			return append(nodePath{node}, rest...)
		}
	}
	return nil
}

func (t nodePath) last() *yaml.Node { return t[len(t)-1] }

// parent returns the parent of the last node, or nil if that is the root.
func (t nodePath) parent() *yaml.Node {
	if len(t) < 2 {
		return nil
	}
	return t[len(t)-2]
}

// endsInKey reports whether the last node is a map key. A map's Content alternates keys and values.
func (t nodePath) endsInKey() bool {
	parent := t.parent()
	return parent != nil && parent.Kind == yaml.MappingNode && slices.Index(parent.Content, t.last())%2 == 0
}
