package terraform

import (
	"path/filepath"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/terraform/check"
	"yisp/internal/domain/terraform/module"
	"yisp/internal/domain/terraform/relocation"
	"yisp/internal/format"
	"yisp/internal/format/syntax"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/internal/vfs"
	"yisp/loader"
	"yisp/value"
)

// Host is what a [BuildState] needs from the build.
type Host interface {
	// FileSystem is not confined to the project root, as the output directory may be outside it.
	FileSystem() (files vfs.FS, maxFileSize int64)
	// RelativePath returns path in the form used in diagnostics.
	RelativePath(path string) string
	// ListInputs returns the paths that the build has read.
	ListInputs() map[string]loader.InputKind
	// Watch adds paths that affect validation but are not inputs. Otherwise two outputs in one directory would
	// depend on each other.
	Watch(paths map[string]loader.InputKind)
}

// BuildState is the Terraform state of one build.
type BuildState struct {
	Host Host

	// relocations is nil until the build loads a module.
	relocations *relocation.Set
	siblings    parallel.Memo[domain.Destination, siblingFiles]
}

// siblingFiles is the configuration that Terraform loads together with a build's output.
type siblingFiles struct {
	files []check.Sibling
	// isComplete is set if files and the output are known to be the whole module.
	isComplete bool
	// unreadableNames are the files that could not be read or parsed.
	unreadableNames []string
}

// getSiblings returns the configuration files in the output directory, except the output file. If nothing shows that
// Terraform runs there, it returns those in the entry point's directory.
func (s *BuildState) getSiblings(destination domain.Destination, origins *provenance.Origins) siblingFiles {
	return s.siblings.Get(destination, func() siblingFiles {
		isInSourceDir := destination.FileName != "" && destination.Dir == destination.SourceDir
		if isInSourceDir || module.IsFile(destination.FileName) {
			return s.readSiblings(destination.Dir, origins, func(path string) bool {
				return filepath.Base(path) != destination.FileName
			})
		}
		// The output may be applied anywhere. A JSON file may be a stale output, and an input is part of the build.
		inputs := s.Host.ListInputs()
		siblings := s.readSiblings(destination.SourceDir, origins, func(path string) bool {
			_, isInput := inputs[path]
			return !isInput && !format.HasExtension(path, ".json")
		})
		return siblingFiles{files: siblings.files}
	})
}

// readSiblings parses the configuration files in dir for which isSelected is true.
func (s *BuildState) readSiblings(dir string, origins *provenance.Origins, isSelected func(string) bool) siblingFiles {
	files, _ := s.Host.FileSystem()
	entries, err := files.ReadDir(dir)
	siblings := siblingFiles{isComplete: err == nil || vfs.IsMissing(err)}
	watched := map[string]loader.InputKind{dir: loader.InputDir}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() || !module.IsFile(entry.Name()) || !isSelected(path) {
			continue
		}
		// JSON may be the output of another watched build, and the two would trigger each other indefinitely.
		if !format.HasExtension(path, ".json") {
			watched[path] = loader.InputFile
		}
		if doc, err := s.parseFile(path, origins); err == nil {
			siblings.files = append(siblings.files, check.Sibling{Name: entry.Name(), Doc: doc})
		} else {
			siblings.isComplete = false
			siblings.unreadableNames = append(siblings.unreadableNames, s.Host.RelativePath(path))
		}
	}
	s.Host.Watch(watched)
	return siblings
}

func (s *BuildState) parseFile(path string, origins *provenance.Origins) (value.Value, error) {
	files, maxSize := s.Host.FileSystem()
	data, err := files.ReadFile(path, maxSize)
	if err != nil {
		return value.Value{}, err
	}
	file := &diag.File{Name: s.Host.RelativePath(path), Path: path, Text: syntax.Decode(data)}
	if err := origins.Files.Add(file); err != nil {
		return value.Value{}, err
	}
	return module.ReadFile(file, origins)
}
