package secrets

import (
	"context"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/format/syntax"
	"yisp/internal/provenance"
	"yisp/value"
)

// syntaxTree is a syntax tree as values, each at its position, so that one set of rules serves every format and a
// build's output. A call, a reference and an anchor are tagged values, whose tags start with !, * and &.
type syntaxTree struct {
	docs []value.Value
	// endOffsets has, by its start, the end offset of each tag, and of each scalar whose parser reports it.
	endOffsets map[int]int
	// isComplete is set if all text outside the keys and scalars is known to be syntax or comments.
	isComplete bool
	isHCL      bool
	// loopNames are the variables of HCL's for expressions.
	loopNames []string
}

var assignmentPattern = compileLazily(`^[^\s=]+=`)

// parseFile parses a part of file with the reader for its name. What does not parse is missing from the tree.
func parseFile(file *diag.File, part diag.Span, readers format.Table) syntaxTree {
	reader := readers.FindForArgument(file.Name)
	switch {
	case isHCLFile(file):
		// A variable file has only constants, so an expression that its reader rejects is a value without its quotes.
		if format.HasExtension(file.Name, ".tfvars") {
			if _, err := reader.Decode(file, provenance.NewOrigins()); err != nil {
				return syntaxTree{isHCL: true}
			}
		}
		return parseHCL(file)
	case file.Path == "" && assignmentPattern().MatchString(file.Text):
		return parseAssignment(file)
	case reader.IsProgram:
		return parseYAML(file, part)
	}
	docs, err := reader.Decode(file, provenance.NewOrigins())
	return syntaxTree{docs: docs, isComplete: err == nil}
}

func isHCLFile(file *diag.File) bool {
	return format.HasExtension(file.Name, ".tf", ".tofu", ".tfvars", ".hcl")
}

// splitFile returns the parts of file that can be parsed separately.
func splitFile(file *diag.File, readers format.Table) []diag.Span {
	if file.Path != "" && !isHCLFile(file) && readers.FindForArgument(file.Name).IsProgram {
		return syntax.SplitStream(file.Text)
	}
	return []diag.Span{{To: len(file.Text)}}
}

// parseAssignment parses the argument of --set.
func parseAssignment(file *diag.File) syntaxTree {
	path, text, _ := strings.Cut(file.Text, "=")
	doc := value.NewString(text).At(value.Origin(file.Pos(len(path) + len("="))))
	for _, key := range slices.Backward(strings.Split(path, ".")) {
		doc = value.NewMap(value.Entry{Key: value.NewString(key).At(value.Origin(file.Pos(0))), Value: doc})
	}
	ends := map[int]int{0: len(path), len(path) + len("="): len(file.Text)}
	return syntaxTree{docs: []value.Value{doc}, endOffsets: ends, isComplete: true}
}

func parseYAML(file *diag.File, part diag.Span) syntaxTree {
	c := yamlConverter{file: file, endOffsets: map[int]int{}}
	nodes, _ := syntax.ParsePart(context.Background(), file, part) // The build reports the error.
	var docs []value.Value
	for _, doc := range nodes {
		// Text in any other format parses as one plain scalar of several lines.
		root := doc.Content[0]
		if !syntax.IsPlain(root) || root.Tag != "" || value.ParsePlain(root.Value).Is(value.Numbers) {
			docs = append(docs, c.convert(root, false))
		}
	}
	return syntaxTree{docs: docs, endOffsets: c.endOffsets}
}

type yamlConverter struct {
	file       *diag.File
	endOffsets map[int]int
}

// convert returns the tree of node. If isCode is set, node is under !yisp, where a list is a call.
func (c yamlConverter) convert(node *yaml.Node, isCode bool) value.Value {
	properties, offset := syntax.FindProperties(c.file, node)
	isCode = node.Tag == "!yisp" || isCode && node.Tag != "!quote"
	var children []value.Value
	for _, child := range node.Content {
		children = append(children, c.convert(child, isCode))
	}
	var v value.Value
	switch node.Kind {
	case yaml.AliasNode:
		v = c.addTag("*"+node.Value, syntax.FindScalar(c.file.Text, offset, "*"+node.Value), value.NewNull())
	case yaml.SequenceNode:
		v = value.NewList(children)
		if isCode && len(children) > 0 && syntax.IsPlain(node.Content[0]) && children[0].Str() != "" {
			head := syntax.FindScalar(c.file.Text, c.file.Offset(diag.Pos(children[0].Origin())), children[0].Str())
			v = c.addTag("!"+children[0].Str(), head, value.NewList(children[1:]))
			offset = head.From
		}
	case yaml.MappingNode:
		entries := make([]value.Entry, len(children)/2)
		for index := range entries {
			entries[index] = value.Entry{Key: children[2*index], Value: children[2*index+1]}
		}
		v = value.NewMap(entries...)
	default:
		v = value.NewString(node.Value)
		if syntax.IsEmpty(node) {
			v = value.NewNull()
		}
	}
	v = v.At(value.Origin(c.file.Pos(offset)))
	for _, property := range slices.Backward(properties) {
		v = c.addTag(c.file.Text[property.From:property.To], property, v)
	}
	return v
}

// addTag returns inner under a tag that is written at span.
func (c yamlConverter) addTag(tag string, span diag.Span, inner value.Value) value.Value {
	c.endOffsets[span.From] = span.To
	return value.NewTagged(tag, inner).At(value.Origin(c.file.Pos(span.From)))
}
