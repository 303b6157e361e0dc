// Package readers is the table of the formats that yisp reads. To add a format, write its parser and add a row.
package readers

import (
	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/format/dotenv"
	"yisp/internal/format/hcl"
	"yisp/internal/format/syntax"
	"yisp/internal/format/toml"
	"yisp/internal/provenance"
	"yisp/value"
)

// NewStandardTable returns the table. Dotenv is last, so that .env.yaml is YAML.
func NewStandardTable() format.Table {
	return format.Table{format.YAML(), format.JSON(), JSONC(), TOML(), newTfvarsReader(), Dotenv()}
}

// JSONC returns the reader of JSON with comments.
func JSONC() format.Reader {
	return newDataReader("JSONC", ".jsonc", func(file *diag.File, _ *provenance.Origins) (value.Value, error) {
		return syntax.ParseJSONC(file)
	})
}

// TOML returns the reader of TOML.
func TOML() format.Reader {
	return newDataReader("TOML", ".toml", func(file *diag.File, _ *provenance.Origins) (value.Value, error) {
		return toml.Parse(file)
	})
}

// Dotenv returns the reader of .env files.
func Dotenv() format.Reader {
	reader := newDataReader("dotenv", ".env", dotenv.Parse)
	reader.Prefixes = []string{".env."}
	return reader
}

func newTfvarsReader() format.Reader {
	reader := hcl.NewTfvarsReader()
	reader.IncludedAsText = true
	return reader
}

// newDataReader returns a reader for files that contain one value and are included as text.
func newDataReader(
	name, extension string, parse func(*diag.File, *provenance.Origins) (value.Value, error),
) format.Reader {
	decode := func(file *diag.File, origins *provenance.Origins) ([]value.Value, error) {
		doc, err := parse(file, origins)
		if err != nil {
			return nil, err
		}
		return []value.Value{doc}, nil
	}
	return format.Reader{Name: name, Extensions: []string{extension}, IncludedAsText: true, Decode: decode}
}
