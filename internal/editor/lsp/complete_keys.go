package lsp

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/schema"
)

// completeKeys returns the keys that the map at the cursor lacks: named parameters, or Kubernetes or Terraform fields.
func (v *projectView) completeKeys(word string) []CompletionItem {
	mapPath := v.findPathToMap(word)
	if mapPath == nil {
		return nil
	}
	keys := v.listArgumentKeys(mapPath)
	if keys == nil {
		keys = listSchemaFields(v.findSchema(mapPath))
	}
	if keys == nil {
		keys = v.listTerraformKeys(mapPath)
	}
	colon := ": "
	if strings.HasPrefix(v.getRestOfLine(v.cursor), cursorMarker+":") {
		colon = ""
	}
	var items []CompletionItem
	for _, key := range keys {
		if existing, _ := findChild(mapPath.last(), key.Name); existing != nil {
			continue
		}
		items = append(items, CompletionItem{
			Label:    key.Name,
			Kind:     fieldItem,
			Detail:   describeKey(key),
			TextEdit: TextEdit{NewText: key.Name + colon},
		})
	}
	return items
}

func describeKey(key eval.Param) string {
	var words []string
	if !key.Optional {
		words = append(words, "required")
	}
	if key.Accepts != 0 {
		words = append(words, key.Accepts.String())
	}
	return strings.Join(words, " ")
}

// listSchemaFields returns the fields of a schema, which may be nil, in the form of optional parameters.
func listSchemaFields(s *schema.Schema) []eval.Param {
	var fields []eval.Param
	for _, name := range s.Fields() {
		fields = append(fields, eval.Param{Name: name, Accepts: s.Field(name).Kinds(), Optional: true})
	}
	return fields
}

// findPathToMap returns the path to the map in which word is being typed as a key, or nil if it is a value.
func (v *projectView) findPathToMap(word string) nodePath {
	markerPath := findNodePath(v.parseRoots(v.outline.File), cursorMarker)
	if markerPath == nil {
		return nil
	}
	if markerPath.endsInKey() {
		return markerPath[:len(markerPath)-1]
	}
	// A word alone on its line parses as a scalar, but it may be the first key of a new map.
	if v.isFirstWordOnLine(word) && syntax.IsPlain(markerPath.last()) {
		return markerPath
	}
	return nil
}

// isFirstWordOnLine reports whether only indentation and the dashes of lists come before the word at the cursor.
func (v *projectView) isFirstWordOnLine(word string) bool {
	file := v.outline.File
	wordStart := file.Offset(v.cursor - diag.Pos(len(word)))
	_, lineStart := file.Line(wordStart)
	return strings.Trim(file.Text[lineStart:wordStart], " -") == ""
}

// A callArgument identifies a node as an argument of a call.
type callArgument struct {
	callee string     // the function's name
	head   *yaml.Node // the node that has that name as its tag or its text
	index  int        // zero-based
}

// findCallArgument returns the call of which the last node is an argument. It recognizes three forms: "!f NODE", "!f
// [NODE]" and, inside !yisp, "[f, NODE]".
func (t nodePath) findCallArgument() (arg callArgument, found bool) {
	node := t.last()
	parent := t.parent()
	tag := strings.TrimPrefix(node.Tag, "!")
	isCall := tag != "" && tag != "quote"
	if isCall || parent == nil || parent.Kind != yaml.SequenceNode {
		return callArgument{callee: tag, head: node}, true
	}
	index := slices.Index(parent.Content, node)
	if parentTag := strings.TrimPrefix(parent.Tag, "!"); parentTag != "" && parentTag != "yisp" {
		return callArgument{callee: parentTag, head: parent, index: index}, true
	}
	inCode := slices.ContainsFunc(t, func(n *yaml.Node) bool { return n.Tag == "!yisp" })
	if !inCode || index == 0 {
		return callArgument{}, false
	}
	head := parent.Content[0]
	return callArgument{callee: head.Value, head: head, index: index - 1}, true
}

// listArgumentKeys returns the keys that a call accepts in the last node of t, if that is one of its arguments.
func (v *projectView) listArgumentKeys(t nodePath) []eval.Param {
	arg, found := t.findCallArgument()
	if !found {
		return nil
	}
	if builtin := v.Config.Builtins()[arg.callee]; builtin != nil && arg.index < len(builtin.Params) {
		return builtin.Params[arg.index].Fields
	}
	if arg.index > 0 {
		return nil // A function with named parameters takes one map.
	}
	for _, use := range v.outline.Uses {
		if use.Name == arg.callee && use.Pos >= syntax.Pos(arg.head) {
			return getNamedParams(v.ResolveUse(v.outline, use))
		}
	}
	return nil
}

// findSchema returns the schema of the last node of t, from the nearest enclosing Kubernetes object, or nil.
func (v *projectView) findSchema(t nodePath) *schema.Schema {
	var current *schema.Schema
	for i, node := range t {
		if object := v.findObjectSchema(node); object != nil {
			current = object
		} else if node.Kind != yaml.SequenceNode && current.Items() != nil {
			// The item schema is entered at the item, because a form such as "for" may generate the list.
			current = current.Items()
		}
		if i+1 < len(t) {
			current = getChildSchema(current, node, t[i+1])
		}
	}
	return current
}

// getChildSchema returns the schema of a child, given that of its parent. Either schema may be nil.
func getChildSchema(parentSchema *schema.Schema, parent, child *yaml.Node) *schema.Schema {
	index := slices.Index(parent.Content, child)
	if !isChildPartOfResult(parent.Tag, index) {
		return nil
	}
	if parent.Kind != yaml.MappingNode {
		return parentSchema
	}
	key := parent.Content[index-index%2].Value
	if key == "<<" {
		return parentSchema
	}
	return parentSchema.Field(key)
}

// findObjectSchema returns the schema of a node that is written as a Kubernetes object, or nil.
func (v *projectView) findObjectSchema(node *yaml.Node) *schema.Schema {
	name := getLiteral(node, "kind")
	if name == "" {
		return nil
	}
	kind, _ := v.Kinds.Kind(getLiteral(node, "apiVersion"), name) // A build reports an invalid schema.
	if kind == nil {
		return nil
	}
	return kind.Schema
}

// isChildPartOfResult reports whether the child at index of a node with tag becomes part of the node's value. The first
// child of "if" or "for", for example, is a condition or a binding and does not.
func isChildPartOfResult(tag string, index int) bool {
	switch tag {
	case "", "!quote", "!default", "!splice", "!maps.merge", "!lists.concat":
		return true
	case "!if", "!when", "!for", "!let":
		return index > 0
	default:
		return false
	}
}
