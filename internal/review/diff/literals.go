package diff

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/value"
)

// scalarKey identifies the scalars in an embedded document that a comparison as data may take for equal.
type scalarKey struct {
	path int // the keys above them, without list indexes, as numbered by literalIndex.paths
	data string
}

// literalIndex has the source text of the scalars in two documents.
type literalIndex struct {
	// paths numbers each path, given the number of its parent and its last key.
	paths    map[scalarKey]int
	literals map[scalarKey]*[2][]string // of the old and the new document, in order
}

// hasRewrittenLiteral reports whether a scalar is equal as data in two YAML or JSON texts but has different source
// text, as 1.10 and 1.1 do. The application may read such literals differently.
func hasRewrittenLiteral(ctx context.Context, oldText, newText string) bool {
	index := literalIndex{paths: map[scalarKey]int{}, literals: map[scalarKey]*[2][]string{}}
	for side, text := range []string{oldText, newText} {
		file := &diag.File{Text: syntax.Decode([]byte(text))}
		for doc, err := range syntax.ParseDocuments(ctx, file) {
			if err != nil {
				return true // It is JSON that YAML rejects, so only a line diff is sure to show every change.
			}
			index.addNode(file, doc, 0, side)
		}
	}
	for _, sides := range index.literals {
		all := slices.Concat(sides[0], sides[1])
		if sides[0] != nil && sides[1] != nil && !slices.Equal(sides[0], sides[1]) && len(slices.Compact(all)) > 1 {
			return true
		}
	}
	return false
}

func (x literalIndex) addNode(file *diag.File, node *yaml.Node, path, side int) {
	if node.Kind == yaml.ScalarNode {
		key := scalarKey{path: path, data: normalizeScalar(node.Value)}
		if x.literals[key] == nil {
			x.literals[key] = new([2][]string)
		}
		_, offset := syntax.FindProperties(file, node)
		literal := node.Tag
		if !syntax.IsEmpty(node) {
			span := syntax.FindScalar(file.Text, offset, node.Value)
			// The indentation of a scalar of several lines is not part of it.
			literal += " " + strings.Join(strings.Fields(file.Text[span.From:span.To]), " ")
		}
		x.literals[key][side] = append(x.literals[key][side], literal)
	}
	for index, child := range node.Content {
		childPath := path
		if node.Kind == yaml.MappingNode && index%2 == 1 {
			step := scalarKey{path: path, data: normalizeScalar(node.Content[index-1].Value)}
			if x.paths[step] == 0 {
				x.paths[step] = len(x.paths) + 1
			}
			childPath = x.paths[step]
		}
		x.addNode(file, child, childPath, side)
	}
}

// normalizeScalar returns the same string for any two scalars that are equal as data.
func normalizeScalar(text string) string {
	scalar := value.ParsePlain(text)
	if scalar.Is(value.Numbers) {
		return strconv.FormatFloat(scalar.Float()+0, 'g', -1, 64) // Adding zero turns -0 into 0.
	}
	return scalar.CanonicalText()
}
