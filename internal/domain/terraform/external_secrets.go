package terraform

import (
	"slices"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/terraform/module"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/provenance"
	"yisp/loader"
	"yisp/value"
)

// ExternalSecrets finds the values that only files outside a build mark as sensitive: attributes in provider schemas,
// and input variables of local modules. A workspace classifies each source file once, whichever project reads it,
// so the functions cover every open project.
type ExternalSecrets struct {
	ListRegistries func() []*provider.Registry
	// NewLoaders returns loaders that add their sources to files, and on whose reads no build depends.
	NewLoaders func(files *diag.FileSet) []*loader.Loader
	// FindSensitiveStrings returns the sensitive strings in b, using nested for the modules that b calls.
	FindSensitiveStrings func(nested *ExternalSecrets, b domain.Build) map[string]bool
	// InputsByDir caches the result of readModuleInputs.
	InputsByDir *sync.Map

	// callers are the directories of the modules that are being read, for detecting a cycle.
	callers []string
}

func (s *ExternalSecrets) isSecretKey(parent *domain.ParentMap, key string) bool {
	return isSensitiveAttribute(s.ListRegistries, parent, key) || isSensitiveInput(s.getModuleInputs, parent, key)
}

func (s *ExternalSecrets) getModuleInputs(dir string) moduleInputs {
	if slices.Contains(s.callers, dir) || loader.IsURL(dir) {
		return moduleInputs{}
	}
	inputs, isCached := s.InputsByDir.Load(dir)
	if !isCached {
		nested := *s
		nested.callers = append(slices.Clip(s.callers), dir)
		inputs, _ = s.InputsByDir.LoadOrStore(dir, nested.readModuleInputs(dir))
	}
	return inputs.(moduleInputs)
}

func (s *ExternalSecrets) readModuleInputs(dir string) (inputs moduleInputs) {
	origins := provenance.NewOrigins()
	var docs []value.Value
	for _, files := range s.NewLoaders(origins.Files) {
		matches, _ := files.Glob(dir, "*.{tf,tofu,tf.json,tofu.json}") // The directory may be outside this project.
		for _, match := range matches {
			inputs.Exists = true
			doc, err := readModuleFile(files, match.Name, origins)
			inputs.IsUnreadable = inputs.IsUnreadable || err != nil
			docs = append(docs, doc...)
		}
	}
	inputs.Sensitive = s.FindSensitiveStrings(s, domain.Build{Docs: setDefaultsToVariableNames(docs), Origins: origins})
	return inputs
}

func readModuleFile(files *loader.Loader, name string, origins *provenance.Origins) ([]value.Value, error) {
	file, err := files.ReadSource(name)
	if err != nil {
		return nil, err
	}
	content, err := module.ReadFile(file, origins)
	if content.Kind() == value.Map {
		return []value.Value{content}, err
	}
	return content.Items(), err
}
