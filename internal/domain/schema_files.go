package domain

// SchemaExtension is the extension of a stored schema file.
const SchemaExtension = ".jsonl"

// SchemaLocation is the files at one path of --schemas, or in a project's schema directory.
type SchemaLocation struct {
	// Argument is the path as given to --schemas, which must contain a schema. It is empty for the directory.
	Argument string
	Files    []SchemaFile
}

// SchemaFile is a file that may contain any backend's schemas.
type SchemaFile struct {
	// Path is absolute, and Name is for messages.
	Path, Name string
	Text       string
}

// PulledSchemas is schemas that have been read from a backend, in their stored form.
type PulledSchemas struct {
	// FileName is the default name in the project's schema directory.
	FileName string
	Data     []byte
	// Source names the backend, such as "Kubernetes v1.34.3".
	Source    string
	TypeCount int
	// UnavailableAPIs are the aggregated APIs that did not respond, such as "metrics.k8s.io/v1beta1".
	UnavailableAPIs []string
}
