package schemas

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/value"
)

// ReadSources returns a source for each file in locations, in order. It calls evaluate with the path of each file that
// is not a serialized schema set.
func ReadSources(
	locations []domain.SchemaLocation, evaluate func(path string) ([]value.Value, error),
) ([]Source, error) {
	var all []Source
	for _, location := range locations {
		sources := make([]Source, len(location.Files))
		for i, file := range location.Files {
			var err error
			sources[i].Name = file.Name
			if strings.HasSuffix(file.Path, domain.SchemaExtension) {
				sources[i].Text = file.Text
			} else if sources[i].Docs, err = evaluate(file.Path); err != nil {
				return nil, err
			}
		}
		hasSchemas := func(source Source) bool { return source.Text != "" || HasSchemas(source.Docs) }
		if location.Argument != "" && !slices.ContainsFunc(sources, hasSchemas) {
			const message = "%s contains no CRD, OpenAPI document or provider schemas"
			return nil, diag.Errorf(0, message, location.Argument)
		}
		all = append(all, sources...)
	}
	return all, nil
}
