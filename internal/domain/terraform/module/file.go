package module

import (
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/format"
	"yisp/internal/provenance"
	"yisp/loader"
	"yisp/value"
)

// IsFile reports whether Terraform or OpenTofu would load a file called name as part of a module.
func IsFile(name string) bool {
	return loader.FilePatterns(language.FilePatterns()).Match(name) && !strings.HasPrefix(name, ".")
}

// ReadFile returns the unmerged blocks of one file, as a list of documents in the JSON form.
func ReadFile(file *diag.File, origins *provenance.Origins) (value.Value, error) {
	if fileReader, isNative := (format.Table{newReader()}).Find(file.Name); isNative {
		docs, err := fileReader.Decode(file, origins)
		return value.NewList(docs), err
	}
	docs, err := format.JSON().Decode(file, origins)
	if err != nil {
		return value.Value{}, err
	}
	return docs[0], nil
}
