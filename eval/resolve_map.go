package eval

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/format/syntax"
	"yisp/value"
)

// resolveMap resolves a map to a constant, a constantKeyMap or a computedKeyMap, whichever does least at run time.
func (r *resolver) resolveMap(n *yaml.Node, m listMode) operand {
	size := len(n.Content) / 2
	// This has the entries with constant keys. It detects duplicates, and is the result for plain data.
	entries := value.MapBuilder{Entries: make([]value.Entry, 0, size)}
	// Most maps are plain data, so this stays nil until a field has code in it.
	var fields []mapLiteralField
	computed := false
	r.frame.depth += mapNesting
	for i := range size {
		f := r.resolveField(n.Content[2*i], n.Content[2*i+1], m)
		constantKey := f.key.expr == nil && f.merges == nil
		if fields == nil && (!constantKey || f.value.expr != nil) {
			fields = toConstantFields(entries.Entries, size)
		}
		if fields != nil {
			fields = append(fields, f)
		}
		if !constantKey {
			computed = true
			continue
		}
		if first := entries.Find(f.key.constant.Str()); first >= 0 {
			r.report(r.Origins.NewDuplicateKeyError(entries.Entries[first].Key, f.key.constant))
		} else {
			entries.Add(value.Entry{Key: f.key.constant, Value: f.value.constant})
		}
	}
	r.frame.depth -= mapNesting
	switch {
	case computed:
		return operand{expr: &computedKeyMap{fields: fields, pos: syntax.Pos(n)}}
	case fields != nil:
		return operand{expr: &constantKeyMap{fields: fields, pos: syntax.Pos(n)}}
	}
	return r.newConstantCollection(entries.Map(), n)
}

// toConstantFields converts entries to fields, in a slice with the capacity size.
func toConstantFields(entries []value.Entry, size int) []mapLiteralField {
	fields := make([]mapLiteralField, len(entries), size)
	for i, e := range entries {
		fields[i] = mapLiteralField{
			key: operand{constant: e.Key}, value: operand{constant: e.Value}, origin: e.Key.Origin(),
		}
	}
	return fields
}

func (r *resolver) resolveField(key, v *yaml.Node, m listMode) (f mapLiteralField) {
	f.origin = r.newOrigin(syntax.Pos(key), collectEntryComments(key, v))
	if key.Value == "<<" && syntax.IsPlain(key) && (key.Tag == "" || key.Tag == "!!merge") {
		f.merges = r.resolveMergeSources(v, m)
		return f
	}
	if key.Kind == yaml.MappingNode && key.Tag == "" && key.Style&yaml.FlowStyle != 0 {
		r.reportf(key, "a map cannot be a key").Hint(syntax.HelmHint)
		return mapLiteralField{key: newConstant(value.NewString(""), key), value: newNullConstant(v)}
	}
	f.key = r.resolveNode(key, m)
	if f.key.expr == nil {
		if !f.key.constant.Is(value.Scalars) {
			r.report(newInvalidKeyError(f.key.constant, syntax.Pos(key)))
		}
		f.key.constant = f.key.constant.AsKey().At(f.origin)
	}
	r.warnYAML11Bool(v)
	f.value = r.resolveFieldValue(v, m)
	return f
}

// resolveFieldValue resolves the value of a key, and guards a call of a builtin with a SingularName.
func (r *resolver) resolveFieldValue(v *yaml.Node, m listMode) operand {
	if v.Tag == "" || v.Kind != yaml.ScalarNode || strings.Contains(v.Value, "*") || r.isPassthroughTag(v.Tag) {
		return r.resolveNode(v, m)
	}
	b := r.Builtins()[strings.TrimPrefix(v.Tag, "!")]
	o := r.resolveNode(v, m)
	if b == nil || b.SingularName == "" {
		return o
	}
	return operand{expr: &singleItemGuard{
		operand: o, name: b.Name, singularName: b.SingularName, path: v.Value, pos: syntax.Pos(v),
	}}
}

// resolveMergeSources resolves the value of a `<<`. Each item of a plain list there is a source of its own.
func (r *resolver) resolveMergeSources(v *yaml.Node, m listMode) []mergeSource {
	nodes := []*yaml.Node{v}
	if v.Kind == yaml.SequenceNode && v.Tag == "" && v.Anchor == "" && m == dataMode {
		nodes = v.Content
	}
	sources := make([]mergeSource, len(nodes))
	for i, n := range nodes {
		o := r.resolveNode(n, m)
		sources[i] = mergeSource{operand: o, pos: syntax.Pos(n), isCall: isCall(o)}
	}
	return sources
}
