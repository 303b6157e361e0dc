package yisp

import (
	"encoding/json"
	"io"
	"io/fs"
	"log"

	"yisp/internal/diag"
	"yisp/internal/engine"
)

// Options say what a build may read and do. The zero value is the command line's default.
type Options struct {
	// FS, if set, replaces the disk, and is the root.
	FS fs.FS
	// Dir is the base of relative paths. The default is the working directory.
	Dir string
	// Root bounds what a build reads. The default is the repository around each entry.
	Root string
	// Stdin is what the path "-" reads.
	Stdin io.Reader

	// Values are merged into *values; a later one overrides an earlier one.
	Values []Setting
	// Builtins add to the library.
	Builtins []Builtin
	// KeepTags names other tools' tags, which pass through to YAML output.
	KeepTags []string
	// Out is the file that the result will be written to, if that is known. Terraform configuration is validated
	// together with the files in its directory, and relative paths are rebased to it.
	Out string
	// AllowEmpty accepts a build with no documents, or only empty ones.
	AllowEmpty bool

	// AllowCommands names the programs that a build may run. AnyCommand allows all.
	AllowCommands []string
	// CacheDir stores downloaded modules. The default is in the user's cache directory.
	CacheDir string
	// MaxSteps raises or lowers the limit on work.
	MaxSteps int64
	// MaxSize raises or lowers the limit on the bytes of a file, a string or the output.
	MaxSize int64

	// KubeVersion is the version of Kubernetes that charts see. The default is that of the schemas.
	KubeVersion string
	// APIVersions are APIs that charts find on the cluster, such as "apps/v1" and "apps/v1/Deployment".
	APIVersions []string

	// Schemas are files or directories of CRDs, OpenAPI documents or provider schemas.
	Schemas []string
	// RequireSchemas rejects resources that have no schema.
	RequireSchemas bool
	// DisableTypeCheck turns off validation.
	DisableTypeCheck bool

	// Ignore lists the fields that a diff omits, in the syntax of Explain.
	Ignore []string

	// Strict makes a call fail if it has warnings. They are then among the Problems of its Error.
	Strict bool
	// OnWarning, if set, receives each warning, even if the call then fails.
	OnWarning func(Problem)
	// OnRead, if set, receives the size of each file that is read, from any goroutine.
	OnRead func(size int64)
	// ShowSecrets turns off redaction in messages, traces, explanations and diffs.
	ShowSecrets bool
	// Log, if set, receives the output of the trace builtin.
	Log io.Writer
	// ShowTrace also writes every call and its result to Log.
	ShowTrace bool
}

// AnyCommand, in Options.AllowCommands, allows every program.
const AnyCommand = engine.AnyCommand

// toConfig returns the options that apply to all entries of a call.
func (o Options) toConfig() engine.Config {
	c := engine.Config{
		FS:          o.FS,
		Dir:         o.Dir,
		Root:        o.Root,
		Stdin:       o.Stdin,
		KeepTags:    o.KeepTags,
		CacheDir:    o.CacheDir,
		MaxSize:     o.MaxSize,
		Schemas:     o.Schemas,
		OnRead:      o.OnRead,
		ShowSecrets: o.ShowSecrets,
		Strict:      o.Strict,
	}
	for _, b := range o.Builtins {
		c.Builtins = append(c.Builtins, b.toInternal())
	}
	if o.Log != nil {
		c.Log = log.New(o.Log, "", 0)
	}
	if o.OnWarning != nil {
		c.OnWarning = func(warning diag.Problem) { o.OnWarning(toPublicProblem(warning)) }
	}
	return c
}

// toRunOptions returns the options for the build of one entry.
func (o Options) toRunOptions() engine.RunOptions {
	r := engine.RunOptions{
		AllowEmpty:     o.AllowEmpty,
		AllowCommands:  o.AllowCommands,
		MaxSteps:       o.MaxSteps,
		RequireSchemas: o.RequireSchemas,
		SkipValidation: o.DisableTypeCheck,
		KubeVersion:    o.KubeVersion,
		APIVersions:    o.APIVersions,
		Ignore:         o.Ignore,
		ShowTrace:      o.ShowTrace,
		Out:            o.Out,
	}
	for _, s := range o.Values {
		r.Values = append(r.Values, s.setting)
	}
	return r
}

// Setting is one part of *values.
type Setting struct {
	setting engine.Setting
}

// ValuesFile merges in the documents of a file, as -f does. The file may have keys that nothing reads.
func ValuesFile(path string) Setting { return Setting{engine.ValuesFile(path)} }

// Set sets one field from "a.b=3", as --set does. The value is a YAML scalar, but a number only if the output preserves
// its literal. A key that no reference reads fails the build.
func Set(assignment string) Setting { return Setting{engine.Set(assignment)} }

// SetString is Set with a value that is always a string, as --set-string is.
func SetString(assignment string) Setting { return Setting{engine.SetString(assignment)} }

// GoValues merges in a map or a struct, as encoding/json writes it.
func GoValues(v any) Setting { return Setting{engine.JSONValues(json.Marshal(v))} }

// Validate returns an error if s is invalid for any files.
func (s Setting) Validate() error { return s.setting.Validate() }
