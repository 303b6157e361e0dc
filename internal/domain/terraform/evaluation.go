package terraform

import (
	"slices"

	"yisp/eval"
	"yisp/internal/domain"
	"yisp/internal/domain/terraform/check"
	"yisp/internal/domain/terraform/dependency"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/module"
	"yisp/internal/domain/terraform/relocation"
	"yisp/internal/format"
	"yisp/loader"
	"yisp/value"
)

// Detector recognizes module directories. DIR/... does not discover them.
func (Domain) Detector() domain.EntryPointDetector {
	return domain.EntryPointDetector{FilePatterns: language.FilePatterns()}
}

// NewLoaders returns the loaders of modules.
func (d Domain) NewLoaders(o domain.SourceOptions) []eval.SourceLoader {
	return module.NewSourceLoaders(func() module.Destination {
		if d.State.relocations == nil {
			d.State.relocations = relocation.NewSet()
		}
		return module.Destination{
			Dir:             o.Destination.Dir,
			File:            o.Destination.FileName,
			Bind:            o.OnLocationDependentPath,
			UntrackedLoader: o.NewUntrackedLoader(),
			Relocations:     d.State.relocations,
		}
	})
}

// IsRootField reports whether field is a non-empty top-level block.
func (Domain) IsRootField(_ value.Value, field value.Entry) bool {
	// These blocks have no distinctive structure, but other data seldom uses their names.
	hasBlockName := slices.Contains([]string{"provider", "locals", "terraform"}, field.Name())
	return field.Value.Len() > 0 && (hasBlockName || check.IsConfiguration([]value.Value{value.NewMap(field)}))
}

// FindDependencies returns the local modules, variable files and other files that Terraform reads for docs.
func (d Domain) FindDependencies(
	docs []value.Value, dir string, sources map[string]loader.InputKind,
) domain.Dependencies {
	return d.Dependencies.Find(dependency.Root{Dir: dir, Docs: docs, Sources: sources})
}

// IsExternalInput reports whether fileName is that of a variable file that Terraform reads only through -var-file.
func (Domain) IsExternalInput(fileName string) bool {
	return format.HasExtension(fileName, ".tfvars", ".tfvars.json") && !language.IsAutoLoadedVariableFile(fileName)
}
