package domain

import (
	"yisp/loader"
	"yisp/value"
)

// Destination is where a build's output is written.
type Destination struct {
	// Dir is absolute and has no symlinks. If FileName is empty, it is the entry point's directory.
	Dir string
	// FileName is empty if the output file is unknown, as for standard output.
	FileName string
	// SourceDir is the entry point's directory.
	SourceDir string
}

// JSONDialect is a domain whose backend has rules beyond those of JSON. See emit.Backend for the methods.
type JSONDialect interface {
	Envelope(docs []value.Value) (fields []value.Entry, list string)
	ReadsOctal(v value.Value) bool
	NeedsStringKeys(doc value.Value) bool
}

// JSONConverter is a domain whose documents have another structure in JSON.
type JSONConverter interface {
	// ConvertToJSON returns the documents of input in that structure, or unchanged if they are another backend's.
	// The documents have passed validation if isValid is set.
	ConvertToJSON(input ValidationInput, isValid bool) ([]value.Value, error)
}

// FileNamer is a domain whose resources can be written to a file each.
type FileNamer interface {
	// GetFileName returns the subdirectory and the file name, without an extension, for resource. It returns false if
	// resource cannot have a file of its own.
	GetFileName(resource Resource) (subdirectory, name string, ok bool)
}

// DependencyFinder is a domain whose backend reads files besides the build's output.
type DependencyFinder interface {
	// FindDependencies returns what the backend reads when it runs on docs in dir. The docs were built from sources.
	FindDependencies(docs []value.Value, dir string, sources map[string]loader.InputKind) Dependencies
	// IsExternalInput reports whether a file with this name can be passed to the backend from any directory.
	IsExternalInput(fileName string) bool
}

// Dependencies is the result of a [DependencyFinder].
type Dependencies struct {
	// Inputs has the files, and the directories that were listed to find them, by absolute path.
	Inputs map[string]loader.InputKind
	// BuildOutputs are the files in the directory that an earlier build of the documents wrote.
	BuildOutputs []string
	// OutsideModules are the local modules that are outside the project root, and so were not read.
	OutsideModules []string
}
