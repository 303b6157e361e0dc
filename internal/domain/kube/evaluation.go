package kube

import (
	"yisp/eval"
	"yisp/internal/domain"
	"yisp/internal/domain/kube/kustomize"
	"yisp/internal/domain/kube/overlay"
	"yisp/internal/patch"
	"yisp/value"
)

// Detector discovers kustomizations, except components.
func (Domain) Detector() domain.EntryPointDetector {
	return domain.EntryPointDetector{
		FilePatterns: kustomize.RecognizedFileNames(),
		IsEntryPoint: func(t *eval.Thread, file string) bool { return !kustomize.IsComponent(t, file) },
	}
}

// NewLoaders returns the loader of kustomizations.
func (d Domain) NewLoaders(o domain.SourceOptions) []eval.SourceLoader {
	options := kustomize.Options{AllowProgram: o.AuthorizeProgram, Cluster: d.Cluster, OutputCache: d.OutputCache}
	return []eval.SourceLoader{{
		Name:            "kustomization",
		FilePatterns:    kustomize.RecognizedFileNames(),
		IsFinalized:     true,
		HasPlaceholders: true,
		Load: func(t *eval.Thread, dir string) ([]value.Value, error) {
			return kustomize.Build(t, dir, options)
		},
		Inspect: func(t *eval.Thread, dir string) ([]string, error) { return kustomize.Inspect(t, dir, options) },
	}}
}

// IsRootField reports whether field is the apiVersion of an object.
func (Domain) IsRootField(m value.Value, field value.Entry) bool {
	return field.Name() == "apiVersion" && (m.Get("kind").Exists() || m.Get("metadata").Exists())
}

// Finalize updates the hash in each generated name, and the references to it.
func (Domain) Finalize(t *eval.Thread, docs []value.Value) ([]value.Value, error) {
	editor := &patch.Editor{Origins: t.Origins, Meter: &t.Meter, Op: t.NewOp("updated", "", 0)}
	return overlay.Overlay{Editor: editor}.FinalizeNames(docs)
}
