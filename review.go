package yisp

import (
	"context"
	"encoding/json"

	"yisp/internal/domain"
	"yisp/internal/engine"
	"yisp/internal/review/diff"
	"yisp/internal/review/explain"
)

// Explain builds path and returns the history of field. The field is a JSON Pointer or a dotted path, which may contain
// * and name=app, after an optional "Kind/name:" or a Terraform address. Explain does not validate the documents, so it
// can explain a value that validation rejects.
func Explain(ctx context.Context, o Options, path, field string) (Explanation, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	fields, err := w.Explain(ctx, o.toRunOptions(), path, field)
	return mapSlice(fields, toPublicField), toPublicError(err)
}

// Explanation is the history of each matching field.
type Explanation []FieldHistory

// Text formats the explanation for a terminal.
func (e Explanation) Text(color bool) string {
	return explain.FormatText(mapSlice(e, func(f FieldHistory) explain.Field { return f.original }), color)
}

// FieldHistory is what happened to one field.
type FieldHistory struct {
	Object  string          `json:"object,omitempty"` // the resource that contains the field, if the build has several
	Path    string          `json:"path"`
	Pointer string          `json:"pointer"`
	Value   json.RawMessage `json:"value,omitempty"` // absent if it was removed
	Removed bool            `json:"removed,omitempty"`
	// History is oldest first. For a map or a list it has only what replaced the whole.
	History []Step `json:"history"`
	// Leaves are the scalars under a map or a list, each with only its last step.
	Leaves []FieldHistory `json:"leaves,omitempty"`

	original explain.Field
}

// Step is one thing that happened to a field.
type Step struct {
	Value      json.RawMessage `json:"value,omitempty"` // absent for a removal
	Position                   // where the value was written
	Operation  string          `json:"operation"`
	By         string          `json:"by,omitempty"`
	At         Position        `json:"at,omitzero"` // where the operation was called
	Expression string          `json:"expression,omitempty"`
	Inputs     []Input         `json:"inputs,omitempty"`
	Reads      []Location      `json:"reads,omitempty"` // the references that carried the value
	Calls      []Location      `json:"calls,omitempty"` // innermost first
}

// Input is a value from which another was computed.
type Input struct {
	Name string `json:"name,omitempty"` // the reference that read it
	Step
}

func toPublicField(f explain.Field) FieldHistory {
	return FieldHistory{
		Object:   f.Resource,
		Path:     f.Path,
		Pointer:  f.Pointer,
		Value:    f.Value.JSON,
		Removed:  f.Removed,
		History:  mapSlice(f.History, toPublicStep),
		Leaves:   mapSlice(f.Leaves, toPublicField),
		original: f,
	}
}

func toPublicStep(s explain.Step) Step {
	toInput := func(in explain.Input) Input { return Input{Name: in.Name, Step: toPublicStep(in.Step)} }
	return Step{
		Value:      s.Value.JSON,
		Position:   Position(s.Position),
		Operation:  s.Operation,
		By:         s.By,
		At:         Position(s.At),
		Expression: s.Expression,
		Inputs:     mapSlice(s.Inputs, toInput),
		Reads:      mapSlice(s.Reads, toPublicLocation),
		Calls:      mapSlice(s.Calls, toPublicLocation),
	}
}

// Diff builds two paths and compares their documents as data. Either may have none.
func Diff(ctx context.Context, o Options, from, to string) (*Differences, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	compared, err := w.Diff(ctx, o.toRunOptions(), from, to)
	return toPublicDifferences(compared), toPublicError(err)
}

// DiffRevision compares path in a git revision with path in the work tree. If the revision lacks path, everything is an
// addition.
func DiffRevision(ctx context.Context, o Options, revision, path string) (*Differences, error) {
	w := engine.Open(ctx, o.toConfig())
	defer w.Close()
	compared, err := w.DiffRevision(ctx, o.toRunOptions(), revision, path)
	return toPublicDifferences(compared), toPublicError(err)
}

// Differences are the changes between two builds.
type Differences struct {
	Changes []Change
	// UnreadFiles are the configuration files under the path that have changed, and that neither build read.
	UnreadFiles []string
	// Warnings are those of the new build.
	Warnings []Problem

	original *diff.Diff
}

// Text formats the changes for a terminal. Each line starts with ' ', '+', '-' or '~', as in a patch.
func (d *Differences) Text(color bool) string { return d.original.Text(color) }

// Summary counts the changes, as in "1 added, 2 changed, 0 removed".
func (d *Differences) Summary() string { return d.original.Summary() }

// Markdown writes the changes for a pull request.
func (d *Differences) Markdown() string { return d.original.Markdown() }

// MergePatch returns an overlay, as JSON, that turns the old build into the new. For one document
// that is a JSON Merge Patch (RFC 7386). For Kubernetes objects it is a list of patches for k8s.patch.
func (d *Differences) MergePatch(ctx context.Context) ([]byte, error) {
	patch, err := d.original.MergePatch(ctx)
	return patch, toPublicError(err)
}

// Change is one difference, with the line that causes it.
type Change struct {
	Object string `json:"object,omitempty"` // a Kubernetes object, a Terraform block or a document
	// File is set instead of Object for a file that Terraform reads by itself, such as one of a child module.
	File    string `json:"file,omitempty"`
	Path    string `json:"path"`
	Pointer string `json:"pointer"`
	// Kind is "added", "removed", "changed", or "reordered" for the same items or provisioners in another order.
	Kind string `json:"kind"`
	Old  *Side  `json:"old,omitempty"`
	New  *Side  `json:"new,omitempty"`
	// Cause is the line to look at: the input that differs, or what removed the value. It is zero if that is uncertain.
	Cause Position `json:"cause,omitzero"`
	// Destroys is what applying the new build would destroy of the object. Only an object's first change has any.
	Destroys []DestroyedResource `json:"destroys,omitempty"`
}

// DestroyedResource is a Terraform resource or module, or one instance, that leaves the configuration.
type DestroyedResource struct {
	Address string `json:"address"`
	// RenamedTo is the new block that appears to be the same one, if any. SuggestedFix is then the moved block to add,
	// as YAML.
	RenamedTo    string `json:"renamedTo,omitempty"`
	SuggestedFix string `json:"remedy,omitempty"`
}

// Side is one version of a changed value, and where it was written.
type Side struct {
	Position
	original *diff.Side
}

// Value returns the redacted value as JSON.
func (s *Side) Value() json.RawMessage { return s.original.JSON() }

// MarshalJSON writes the value and the position as one object.
func (s *Side) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value json.RawMessage `json:"value"`
		Position
	}{s.Value(), s.Position})
}

func toPublicDifferences(c *diff.Diff) *Differences {
	if c == nil {
		return nil
	}
	return &Differences{
		Changes:     mapSlice(c.Changes, toPublicChange),
		UnreadFiles: c.UnreadFiles,
		Warnings:    toPublicProblems(c.Warnings),
		original:    c,
	}
}

func toPublicChange(c diff.Change) Change {
	if c.IsFile {
		return Change{File: c.Resource, Kind: string(c.Kind), Cause: Position(c.Cause)}
	}
	return Change{
		Object:   c.Resource,
		Path:     c.Path,
		Pointer:  c.Pointer,
		Kind:     string(c.Kind),
		Old:      toPublicSide(c.Old),
		New:      toPublicSide(c.New),
		Cause:    Position(c.Cause),
		Destroys: mapSlice(c.Destroyed, toPublicDestroyed),
	}
}

func toPublicDestroyed(l domain.DestroyedResource) DestroyedResource {
	return DestroyedResource{Address: l.Address, RenamedTo: l.Successor, SuggestedFix: l.SuggestedFix}
}

func toPublicSide(s *diff.Side) *Side {
	if s == nil {
		return nil
	}
	return &Side{Position: Position(s.Position), original: s}
}
