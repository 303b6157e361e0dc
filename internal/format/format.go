// Package format selects the reader of a file by its name. Package readers has the table of all formats.
package format

import (
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/provenance"
	"yisp/value"
)

// Reader reads the files of one format.
type Reader struct {
	// Name is unique in the reader's table.
	Name string
	// Extensions are the file name suffixes, in lower case and with the dot.
	Extensions []string
	// Prefixes match further file names by their start, such as .env.prod.
	Prefixes []string
	// IncludedAsText is set for a format whose files are usually embedded in a string, such as in a ConfigMap.
	// Including one returns its text. It is decoded only by files.load and on the command line.
	IncludedAsText bool
	// IsProgram is set for YAML, whose files may contain code. The evaluator compiles them, so this reader has no
	// Decode.
	IsProgram bool
	// IsSingleValue is set if a file contains one value, and so needs a list for several documents. Including such a
	// file returns the items of that list.
	IsSingleValue bool
	// Decode returns the documents of file, with each value's position. It records comments in origins, and must be
	// safe for concurrent use.
	Decode func(file *diag.File, origins *provenance.Origins) ([]value.Value, error)
}

// Table maps file names to readers. The first match wins.
type Table []Reader

// HasExtension reports whether name, a file name or a URL, ends with one of extensions, ignoring case.
func HasExtension(name string, extensions ...string) bool {
	if strings.Contains(name, "://") {
		name, _, _ = strings.Cut(name, "?")
	}
	name = strings.ToLower(name)
	return slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasSuffix(name, extension) })
}

func (r Reader) matchesName(name string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(filepath.Base(name)), prefix) }
	return HasExtension(name, r.Extensions...) || slices.ContainsFunc(r.Prefixes, hasPrefix)
}

// Find returns the reader for a file name or a URL, if the table has one.
func (t Table) Find(name string) (reader Reader, found bool) {
	for _, reader := range t {
		if reader.matchesName(name) {
			return reader, true
		}
	}
	return Reader{}, false
}

// FindOr returns the reader for name, or fallback if none matches.
func (t Table) FindOr(name string, fallback Reader) Reader {
	if reader, found := t.Find(name); found {
		return reader
	}
	return fallback
}

// FindForArgument returns the reader for a file that is a command-line argument.
func (t Table) FindForArgument(name string) Reader { return t.FindOr(name, YAML()) }

// FindForInclude returns the reader for a file that a program includes.
func (t Table) FindForInclude(name string) Reader {
	if !t.IncludesAsDocuments(name) {
		return Text()
	}
	return t.FindForArgument(name)
}

// IncludesAsDocuments reports whether including the file name returns documents and not text.
func (t Table) IncludesAsDocuments(name string) bool {
	reader, found := t.Find(name)
	return found && !reader.IncludedAsText
}

// Extensions returns the extensions of all readers.
func (t Table) Extensions() []string {
	var all []string
	for _, reader := range t {
		all = append(all, reader.Extensions...)
	}
	return all
}

// IsProgram reports whether a file called name may contain code.
func (t Table) IsProgram(name string) bool {
	reader, _ := t.Find(name)
	return reader.IsProgram
}

// YAML returns the reader of programs, which is the default for a command-line argument.
func YAML() Reader {
	return Reader{Name: "YAML", Extensions: []string{".yaml", ".yml", ".yisp", ".kyaml"}, IsProgram: true}
}

// JSON returns the reader of JSON.
func JSON() Reader {
	return Reader{Name: "JSON", Extensions: []string{".json"}, IsSingleValue: true, Decode: decodeJSON}
}

// Text returns the reader that decodes a whole file as one string, which is the default for a file that a program
// loads.
func Text() Reader { return Reader{Name: "text", Decode: decodeText} }

func decodeJSON(file *diag.File, _ *provenance.Origins) ([]value.Value, error) {
	doc, err := syntax.ParseJSON(file)
	if err != nil {
		return nil, err
	}
	return []value.Value{doc}, nil
}

func decodeText(file *diag.File, _ *provenance.Origins) ([]value.Value, error) {
	if err := syntax.ValidateText(file); err != nil {
		return nil, err
	}
	return []value.Value{value.NewString(file.Text).At(value.Origin(file.Pos(0)))}, nil
}
