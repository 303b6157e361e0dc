package eval

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/format/syntax"
	"yisp/value"
)

// ParseYAML parses text as data, never as code. All its values get the position pos.
func (t *Thread) ParseYAML(text string, pos diag.Pos) ([]value.Value, error) {
	return t.ParseYAMLDialect(text, pos, nil)
}

// ParseYAMLDialect is ParseYAML for text that another tool interprets differently. Unless adapt is nil, it may modify
// each document's nodes before they become values.
func (t *Thread) ParseYAMLDialect(text string, pos diag.Pos, adapt func(doc *yaml.Node)) ([]value.Value, error) {
	file, err := t.newStringFile(text)
	if err != nil {
		return nil, err
	}
	return t.evalDataFile(file, pos, func(doc *yaml.Node) {
		newConstantMapper(pos).relocateNode(file, doc)
		if adapt != nil {
			adapt(doc)
		}
	})
}

// UnmarshalYAML is ParseYAML for a string value. The results get their source positions, if those are known.
func (t *Thread) UnmarshalYAML(text value.Value, call diag.Pos) ([]value.Value, error) {
	file, err := t.newStringFile(text.Str())
	if err != nil {
		return nil, err
	}
	mapper, err := t.newPositionMapper(text, file.Text, call)
	if err != nil {
		return nil, err
	}
	return t.evalDataFile(file, call, func(doc *yaml.Node) { mapper.relocateNode(file, doc) })
}

// Parser parses the single value of a file.
type Parser func(file *diag.File) (value.Value, error)

// Unmarshal is UnmarshalYAML for a format with one value per file.
func (t *Thread) Unmarshal(text value.Value, call diag.Pos, parse Parser) (value.Value, error) {
	file, err := t.newStringFile(text.Str())
	if err != nil {
		return value.Value{}, err
	}
	mapper, err := t.newPositionMapper(text, file.Text, call)
	if err != nil {
		return value.Value{}, err
	}
	doc, err := parse(file)
	if err != nil {
		return doc, relocateErrorToCall(err, file, call)
	}
	return mapper.relocateValue(file, doc), nil
}

// ParseDataFile parses a YAML file as data, never as code.
func (t *Thread) ParseDataFile(file *diag.File) ([]value.Value, error) {
	return t.evalDataFile(file, 0, nil)
}

// LoadData returns the documents of a file in the reader's format, and evaluates nothing, even in YAML.
// A thread reads each file once.
func (t *Thread) LoadData(name string, reader format.Reader) ([]value.Value, error) {
	key := moduleKey{name: name, reader: reader.Name + " as data"}
	if m := t.modules[key]; m != nil {
		return m.docs, nil
	}
	docs, err := t.readData(name, reader)
	if err != nil {
		return nil, err
	}
	t.modules[key] = &module{reader: reader, docs: docs}
	return docs, nil
}

func (t *Thread) readData(name string, reader format.Reader) ([]value.Value, error) {
	if !reader.IsProgram {
		return t.Decode(name, reader)
	}
	file, err := t.Loader.ReadSource(name)
	if err != nil {
		return nil, err
	}
	return t.ParseDataFile(file)
}

// newStringFile wraps a string that is about to be parsed in a file. The file is not added to the build's FileSet, so
// that parsing in a loop does not exhaust the positions.
func (t *Thread) newStringFile(text string) (*diag.File, error) {
	// Parsing allocates far more than the size of the text, so each byte costs a step.
	const baseCost = 16
	if err := t.Meter.Charge(baseCost + int64(len(text))); err != nil {
		return nil, err
	}
	file := &diag.File{Name: "the string", Text: syntax.Decode(value.UnsafeBytes(text))}
	return file, new(diag.FileSet).Add(file)
}

// evalDataFile evaluates the non-empty documents of file. If call is not zero, the file is from newStringFile, its
// syntax errors are reported at call, and adapt must relocate its nodes.
func (t *Thread) evalDataFile(file *diag.File, call diag.Pos, adapt func(doc *yaml.Node)) ([]value.Value, error) {
	r := newResolver(&Config{Origins: t.Origins}, file)
	r.dataOnly = true
	var docs []operand
	for doc, err := range syntax.ParseDocuments(t.ctx, file) {
		if err != nil {
			return nil, relocateErrorToCall(err, file, call)
		}
		if adapt != nil {
			adapt(doc)
		}
		if root := doc.Content[0]; !syntax.IsEmpty(root) || root.Tag != "" {
			docs = append(docs, r.resolveDocument(doc))
		}
	}
	if len(r.errs) > 0 {
		return nil, r.errs
	}
	closeFrame := t.openFrame(r.frame.slotCount)
	defer closeFrame()
	top := len(t.stack)
	for i := range docs {
		if err := docs[i].pushAll(t); err != nil {
			return nil, err
		}
	}
	return slices.Clone(t.stack[top:]), nil
}

// relocateErrorToCall moves a syntax error in a string to the call that parsed the string, if there is one.
func relocateErrorToCall(err error, text *diag.File, call diag.Pos) error {
	var syntaxErr *diag.Error
	if call == 0 || !errors.As(err, &syntaxErr) {
		return err
	}
	line, _ := text.Line(max(0, text.Offset(syntaxErr.Pos)))
	moved := diag.Errorf(call, "line %d of the string: %s", line, syntaxErr.Message)
	moved.Hints = syntaxErr.Hints
	return moved
}
