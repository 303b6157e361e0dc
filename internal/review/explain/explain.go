// Package explain reports which source lines set a field, from the history of a recording build.
package explain

import (
	"context"
	"encoding/json"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/format/emit"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/internal/traverse"
	"yisp/value"
)

// Field is the history of one field.
type Field struct {
	Resource string // the object, block or document that contains it, if the build has several
	Path     string
	Pointer  string
	Value    FormattedValue // zero if the field was removed
	Removed  bool
	// History is oldest first. For a map or a list it has only the writes of the whole collection.
	History []Step
	// Leaves are the scalars under a map or a list, each with only its last step.
	Leaves []Field
}

// FormattedValue is a redacted value as JSON and as text.
type FormattedValue struct {
	JSON json.RawMessage // nil for a collection that is only described
	Text string
}

// Step is one operation in the history of a field.
type Step struct {
	diag.Position                // where the value was written
	Value         FormattedValue // zero for a removal
	Operation     string
	By            string
	At            diag.Position // where the operation was called
	Expression    string
	Inputs        []Input
	Reads         []diag.Location // the references that passed the value on
	Calls         []diag.Location // innermost first
}

// Input is a value from which another was computed.
type Input struct {
	Name string // the reference that read it
	Step
}

// An explanation shows about 250,000 fields at most, each with a value and a step.
const (
	stepsPerValue = 100
	maxSteps      = 50_000_000
)

// explainer has the state of one query on one build.
type explainer struct {
	ctx     context.Context
	origins *provenance.Origins
	meter   limit.Meter // counts the formatted values
	err     error       // the first error; no value is formatted after it

	// The deepest node that the query reached without a match, and the rest of the query there.
	deepestMatch   fieldNode
	unmatchedQuery query
}

// Explain returns the history of each field that field, the FIELD argument, selects.
func Explain(
	ctx context.Context, b domain.Build, d domain.Domain, field string, policy *secrets.Policy,
) ([]Field, error) {
	e := &explainer{ctx: ctx, origins: b.Origins, meter: limit.NewMeter(ctx, maxSteps)}
	roots, rest, err := e.selectRoots(b, d, field, policy.NewRootScope(b.Origins, b.Docs))
	if err != nil {
		return nil, err
	}
	q, err := parseQuery(rest)
	if err != nil {
		return nil, err
	}
	var fields []Field
	for _, root := range roots {
		for _, node := range e.findFields(nil, root, q) {
			fields = append(fields, e.explainField(node))
			if e.err != nil {
				return nil, e.err
			}
		}
	}
	if fields == nil {
		return nil, e.newNotFoundError()
	}
	return fields, nil
}

// newField returns the Field for node, without its history.
func (e *explainer) newField(node fieldNode) Field {
	f := Field{
		Resource: node.resource, Path: node.path.FormatDotted(), Pointer: node.path.String(),
		Removed: node.latestVersion().removal != nil,
	}
	if !f.Removed {
		f.Value = e.formatValue(node.scope.Redact(node.latestVersion().value))
	}
	return f
}

func (e *explainer) explainField(node fieldNode) Field {
	f := e.newField(node)
	for _, v := range node.versions {
		builder := e.newHistoryBuilder(node.scope, maxInputDepth)
		if v.value.Exists() {
			f.History = builder.appendHistory(f.History, v.value, v.parentCalls)
		}
		if v.removal != nil {
			f.History = append(f.History, builder.newRemovalStep(v.removal))
		}
	}
	if !f.Removed && node.latestVersion().value.Len() > 0 {
		f.Leaves = e.appendLeaves(nil, node)
	}
	return f
}

// appendLeaves appends each scalar at or below node, with its last step.
func (e *explainer) appendLeaves(leaves []Field, node fieldNode) []Field {
	if e.err != nil {
		return leaves
	}
	v := node.latestVersion()
	if v.value.Len() == 0 {
		leaf := e.newField(node)
		leaf.Resource = ""
		steps := e.newHistoryBuilder(node.scope, 0).appendHistory(nil, v.value, v.parentCalls)
		leaf.History = steps[len(steps)-1:]
		return append(leaves, leaf)
	}
	for step, child := range traverse.Children(v.value) {
		leaves = e.appendLeaves(leaves, fieldNode{
			resource: node.resource,
			path:     append(slices.Clip(node.path), patch.Segment{Key: node.scope.RedactKey(v.value, step)}),
			versions: []fieldVersion{e.newVersion(child, nil, v.calls)},
			scope:    node.scope.Enter(v.value, step),
		})
	}
	return leaves
}

// formatValue formats the redacted value v, and charges it to the size limit.
func (e *explainer) formatValue(v value.Value) FormattedValue {
	if e.err != nil {
		return FormattedValue{}
	}
	if e.meter.Charge(v.ExpandedSize()+stepsPerValue) == nil {
		return FormattedValue{JSON: emit.FormatLenientJSON(e.ctx, e.origins, v), Text: emit.FormatOneLine(v)}
	}
	e.err = e.ctx.Err()
	if e.err == nil {
		e.err = diag.Errorf(0, "the explanation exceeds the size limit").Hint(
			"select a smaller part of the output")
	}
	return FormattedValue{}
}
