package domain

import (
	"context"
	"errors"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/value"
)

// SourceProvider is a domain that loads its backend's own source format, such as a kustomization.
type SourceProvider interface {
	// Detector describes the directories that are such sources.
	Detector() EntryPointDetector
	// NewLoaders returns the loaders of those sources, for one build.
	NewLoaders(o SourceOptions) []eval.SourceLoader
	// IsRootField reports whether field, an entry of the map m, belongs at the top level of the backend's documents.
	IsRootField(m value.Value, field value.Entry) bool
}

// EntryPointDetector recognizes one type of source directory.
type EntryPointDetector struct {
	// FilePatterns match the names of the files that make a directory such a source.
	FilePatterns []string
	// IsEntryPoint is nil if DIR/... does not discover these sources. Otherwise FilePatterns are literal names of the
	// source's main file, and IsEntryPoint reports whether mainFile builds by itself. It is safe for concurrent use.
	IsEntryPoint func(thread *eval.Thread, mainFile string) bool
}

// SourceOptions is what a [SourceProvider] can use of a build.
type SourceOptions struct {
	Destination Destination
	// OnLocationDependentPath receives the position of each path in the output that is valid only in Destination.Dir.
	OnLocationDependentPath func(diag.Pos)
	// NewUntrackedLoader returns a loader whose reads do not become dependencies of the build.
	NewUntrackedLoader func() eval.Loader
	// AuthorizeProgram returns an error unless the build may run program.
	AuthorizeProgram func(program string) error
}

// ErrDuplicateAddress is the cause of an error about one source position that defines an address twice.
// Only the call sites distinguish the two definitions.
var ErrDuplicateAddress = errors.New("one source position defines an address twice")

// Finalizer is a domain that updates an entry point's documents after evaluation.
type Finalizer interface {
	// Finalize returns the final version of each of docs, at the same index.
	Finalize(thread *eval.Thread, docs []value.Value) ([]value.Value, error)
}

// EntryPointExpander is a domain whose documents make the backend build further entry points.
type EntryPointExpander interface {
	// Expand returns the child entry points of b.
	Expand(ctx context.Context, b Build) ([]ChildEntryPoint, error)
}

// ChildEntryPoint is an entry point that an [EntryPointExpander] has found.
type ChildEntryPoint struct {
	// Path is the absolute path of the source.
	Path string
	// Name distinguishes the entry points that have the same Path. It may be empty.
	Name string
	// ValuesFiles are the absolute paths of the child's own values files.
	ValuesFiles []string
}
