package engine

import (
	"path"
	"slices"
	"strings"
	"sync"

	"yisp/internal/domain"
	"yisp/internal/format/syntax"
	"yisp/loader"
)

// schemaDir is the directory of a project's own schemas, relative to its root.
const schemaDir = ".yisp/schemas"

// schemaFiles reads the schema files of one project: those of --schemas, and those in its schema directory.
type schemaFiles struct {
	workspace *Workspace
	loader    *loader.Loader
	// loadLocations reads the files on its first call, and returns them in order of precedence.
	loadLocations func() ([]domain.SchemaLocation, error)
}

func newSchemaFiles(w *Workspace, store *loader.Store) *schemaFiles {
	s := &schemaFiles{workspace: w, loader: store.NewLoader(w.ctx, w.origins.Files)}
	s.loadLocations = sync.OnceValues(s.readLocations)
	return s
}

func (s *schemaFiles) readLocations() (locations []domain.SchemaLocation, err error) {
	// The empty argument means the project's directory, which has the lowest precedence.
	for _, argument := range slices.Backward(slices.Concat([]string{""}, s.workspace.config.Schemas)) {
		location := domain.SchemaLocation{Argument: argument}
		paths, err := s.listPaths(argument)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			data, err := s.loader.ReadFile(path)
			if err != nil {
				return nil, err
			}
			file := domain.SchemaFile{Path: path, Name: s.workspace.displayPath(path), Text: syntax.Decode(data)}
			location.Files = append(location.Files, file)
		}
		locations = append(locations, location)
	}
	return locations, nil
}

// listPaths returns the file that argument names, or the files in that directory that may contain schemas.
func (s *schemaFiles) listPaths(argument string) (paths []string, err error) {
	if argument != "" {
		argumentPath := s.workspace.resolveArgument(argument).path
		paths, err = s.loader.ListSourceFiles(argumentPath)
		return slices.DeleteFunc(paths, func(path string) bool {
			return path != argumentPath && !s.mayContainSchemas(path)
		}), err
	}
	// Most projects have no such directory, and Has does not make their builds depend on the root's listing.
	if !s.loader.ExistsUntracked(s.loader.Root, path.Dir(schemaDir)) {
		return nil, nil
	}
	matches, err := s.loader.Glob(s.loader.Root, schemaDir+"/**")
	for _, m := range matches {
		if !m.IsDir && s.mayContainSchemas(m.Name) {
			paths = append(paths, m.Name)
		}
	}
	return paths, err
}

func (s *schemaFiles) mayContainSchemas(name string) bool {
	return s.workspace.readers.IncludesAsDocuments(name) || strings.HasSuffix(name, domain.SchemaExtension)
}

// concatSources returns the results of read for each of projects, in order.
func concatSources[Source any](projects []*project, read func(*project) ([]Source, error)) ([]Source, error) {
	var all []Source
	for _, p := range projects {
		sources, err := read(p)
		if err != nil {
			return nil, err
		}
		all = append(all, sources...)
	}
	return all, nil
}
