package eval

import (
	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/traverse"
	"yisp/value"
)

// This file maps the nodes of a parsed string to their source positions.

// positionMapper returns the source position of an offset in a parsed string.
type positionMapper func(offset int) diag.Pos

// fileText is a string that is the entire content of a file.
type fileText struct {
	name string     // the loader's name for the file
	file *diag.File // created when the text is first parsed
}

// RecordFileText records that text is the content of the file name, in case it is parsed later.
func (t *Thread) RecordFileText(text value.Value, name string) {
	if t.fileTexts == nil {
		t.fileTexts = map[value.Value]*fileText{}
	}
	key := text.At(0) // The string keeps its identity wherever it is passed, but not its origin.
	if t.fileTexts[key] == nil {
		t.fileTexts[key] = &fileText{name: name}
	}
}

// newPositionMapper locates the source of a string that a call parses. The parser receives the string as parsed. Every
// offset of a computed string maps to call.
func (t *Thread) newPositionMapper(text value.Value, parsed string, call diag.Pos) (positionMapper, error) {
	if read := t.fileTexts[text.At(0)]; read != nil {
		if read.file == nil {
			// A path in the text is relative to the file that parses it.
			dir := t.Origins.Files.File(call).Dir
			file := &diag.File{
				Name: t.Loader.DisplayName(read.name), Path: read.name, Dir: dir, Text: parsed, CallSite: call,
			}
			if err := t.Origins.Files.Add(file); err != nil {
				return nil, err
			}
			read.file = file
		}
		return read.file.Pos, nil
	}
	pos := t.Origins.Pos(text)
	if file := t.Origins.Files.File(pos); file != nil && file.Path != "" {
		if sourceMap := diag.NewSourceMap(file, pos, parsed); sourceMap.IsComplete() {
			return sourceMap.Pos, nil
		}
	}
	return newConstantMapper(call), nil
}

func newConstantMapper(pos diag.Pos) positionMapper { return func(int) diag.Pos { return pos } }

// relocateNode maps the positions of n and its descendants.
func (mapper positionMapper) relocateNode(parsed *diag.File, n *yaml.Node) {
	n.Column = int(mapper(max(0, parsed.Offset(syntax.Pos(n))))) // see syntax.Pos
	for _, child := range n.Content {
		mapper.relocateNode(parsed, child)
	}
}

// relocateValue maps the positions of v and its descendants.
func (mapper positionMapper) relocateValue(parsed *diag.File, v value.Value) value.Value {
	origin := value.Origin(mapper(max(0, parsed.Offset(diag.Pos(v.Origin())))))
	move := func(child value.Value) value.Value { return mapper.relocateValue(parsed, child) }
	return traverse.MapKeysAndChildren(v, move, move).At(origin)
}
