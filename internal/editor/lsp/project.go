// Package lsp is the language server. Each request reads the files that it needs again, so there is no cache to
// invalidate.
package lsp

import (
	"context"

	"yisp/internal/domain/kube/schemas"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/editor/analysis"
	"yisp/internal/review/explain"
	"yisp/internal/review/secrets"
	"yisp/loader"
	"yisp/value"
)

// Backend opens projects as the other commands do. It is safe for concurrent use.
type Backend interface {
	// Name returns the loader's name for the file at path.
	Name(path string) string
	// Open returns the project that contains the named file. unsaved overlays files, by name.
	Open(ctx context.Context, name string, unsaved map[string]string) (*Project, error)
}

// Project is a snapshot of the files under a root. It belongs to one goroutine.
type Project struct {
	*analysis.Analyzer
	Loader    *loader.Loader
	Kinds     *schemas.Registry
	Providers *provider.Registry
	Secrets   *secrets.Policy
	HasValues bool // the command line set *values
	// NewRedactor returns the redactor for the diagnostics of the latest call of Evaluate, or of a check.
	NewRedactor func() *secrets.Redactor

	// Evaluate runs a program, and Validate validates its documents. They are separate because a file whose objects
	// fail validation may still be a valid patch or base.
	Evaluate func(path string) ([]value.Value, error)
	Validate func(docs []value.Value) error

	// Explain builds entryPoint with history, and calls explain.ExplainSourceEntry.
	Explain func(
		ctx context.Context, entryPoint string, entry explain.SourceEntry, maxFields int,
	) ([]explain.Field, int, error)

	Close func()
}
