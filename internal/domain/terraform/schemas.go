package terraform

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/vfs"
	"yisp/value"
)

// SplitSchemaFiles returns the files in locations that contain provider schemas, and the locations without them. It
// uses the content, since --schemas accepts any file name.
func SplitSchemaFiles(locations []domain.SchemaLocation) (sources []provider.Source, rest []domain.SchemaLocation) {
	for _, location := range locations {
		others := domain.SchemaLocation{Argument: location.Argument}
		for _, file := range location.Files {
			if provider.IsSchemaFile(file.Text) {
				sources = append(sources, provider.Source{Name: file.Name, Text: file.Text})
				others.Argument = "" // The location has met the requirement to contain a schema.
			} else {
				others.Files = append(others.Files, file)
			}
		}
		rest = append(rest, others)
	}
	return sources, rest
}

// PullSchemas returns the schemas of the providers that b and the configuration files in dir require.
// Messages call the build entryName.
func (s *BuildState) PullSchemas(
	ctx context.Context, b domain.Build, dir, entryName string,
) ([]*domain.PulledSchemas, error) {
	var docs []value.Value
	for _, sibling := range s.readSiblings(dir, b.Origins, func(string) bool { return true }).files {
		docs = append(docs, sibling.Doc)
	}
	requirements := provider.FindRequirements(append(docs, b.Docs...))
	if len(requirements) == 0 {
		return nil, fmt.Errorf("%s uses no Terraform provider", entryName)
	}
	for _, name := range slices.Sorted(maps.Keys(requirements)) {
		if language.IsTemplate(requirements[name].Source) {
			return nil, diag.Errorf(0, "the source of the provider %s is an expression, so it cannot be pulled", name).
				Hint("save the output of tofu providers schema -json, and pass that file to --schemas")
		}
	}
	files, maxSize := s.Host.FileSystem()
	lock, err := files.ReadFile(filepath.Join(dir, provider.LockFile), maxSize)
	if err != nil && !vfs.IsMissing(err) {
		return nil, err
	}
	providers, err := provider.Pull(ctx, requirements, lock)
	if err != nil {
		return nil, err
	}
	var pulled []*domain.PulledSchemas
	for _, p := range providers {
		schemas := &domain.PulledSchemas{FileName: p.FileName(), Source: p.String()}
		if schemas.Data, err = p.Serialize(); err != nil {
			return nil, err
		}
		for _, kind := range []provider.Kind{provider.Resource, provider.Data, provider.Ephemeral} {
			schemas.TypeCount += len(p.Types(kind))
		}
		pulled = append(pulled, schemas)
	}
	return pulled, nil
}
