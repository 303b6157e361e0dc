package diff

import (
	"context"
	"errors"
	"math"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/format/emit"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/internal/schema"
	"yisp/value"
)

// MergePatch returns an overlay, as JSON, that transforms the old build into the new. For one document that is a JSON
// Merge Patch (RFC 7386). For several it is a list of strategic merges, each with its target.
func (d *Diff) MergePatch(ctx context.Context) ([]byte, error) {
	if d.isPartial {
		return nil, errors.New("a merge patch describes the whole new build, so it cannot ignore fields")
	}
	replacesSecret := func(p domain.Pair) bool {
		return replacesWithSecret(p.Old.Value, p.New.Value, d.newScope.EnterResource(p.New))
	}
	// The patch for a document that is not a map is the whole document, even if that has not changed.
	repeatsSecret := func(doc value.Value) bool { return doc.Kind() != value.Map && d.newScope.Redact(doc) != doc }
	if d.hasRedactedChange || slices.ContainsFunc(d.pairs, replacesSecret) ||
		slices.ContainsFunc(d.new.Docs, repeatsSecret) {
		err := diag.Errorf(0, "the patch would contain the value of a secret").Hint("pass --show-secrets")
		return nil, d.policy.Report(d.new.Origins, err)
	}
	if d.reordersKeys {
		err := diag.Errorf(0, "a merge patch cannot change the order of keys, as the new build does").
			Hint("use -o json to see the changes")
		return nil, d.policy.Report(d.new.Origins, err)
	}
	overlay, err := d.buildOverlay(ctx)
	if err != nil {
		return nil, d.policy.Report(d.new.Origins, err)
	}
	return d.encode(ctx, d.new.Origins, overlay)
}

// replacesWithSecret reports whether the patch from oldValue to newValue has a secret. It has each changed list and
// string whole, with the parts that did not change.
func replacesWithSecret(oldValue, newValue value.Value, scope secrets.Scope) bool {
	if value.Equal(oldValue, newValue) {
		return false
	}
	if oldValue.Kind() != value.Map || newValue.Kind() != value.Map {
		return scope.Redact(newValue) != newValue
	}
	return slices.ContainsFunc(newValue.Entries(), func(e value.Entry) bool {
		return replacesWithSecret(oldValue.Get(e.Name()), e.Value, scope.Enter(newValue, e.Name()))
	})
}

func (d *Diff) encode(ctx context.Context, origins *provenance.Origins, v value.Value) ([]byte, error) {
	options := emit.Options{
		Format:  emit.JSON,
		Indent:  2,
		MaxSize: math.MaxInt64,
		Origins: origins,
		Backend: d.domains,
	}
	out, err := emit.Encode(ctx, []value.Value{v}, options)
	if err != nil {
		return nil, d.policy.Report(origins, err)
	}
	return out.Bytes(), nil
}

func (d *Diff) buildOverlay(ctx context.Context) (value.Value, error) {
	if len(d.old.Docs) <= 1 && len(d.new.Docs) == 1 {
		oldValue := value.NewMap()
		if len(d.old.Docs) == 1 {
			oldValue = d.old.Docs[0]
		}
		return d.createMergePatch(ctx, oldValue, d.new.Docs[0])
	}
	for _, b := range []domain.Build{d.old, d.new} {
		for _, resource := range d.domain.ListResources(b) {
			if !d.getTarget(resource).Exists() {
				return value.Value{}, diag.Errorf(0, "a merge patch requires a single document, or Kubernetes objects").
					Hint("merge the documents with maps.merge")
			}
		}
	}
	var patches []value.Value
	for _, p := range d.pairs {
		if value.Equal(p.Old.Value, p.New.Value) {
			continue
		}
		resourcePatch, err := d.buildResourcePatch(ctx, p)
		if err != nil {
			return value.Value{}, err
		}
		patches = append(patches, resourcePatch)
	}
	return value.NewList(patches), nil
}

// getTarget returns the selector with which a patch matches resource, or None.
func (d *Diff) getTarget(resource domain.Resource) value.Value {
	if targeter, ok := d.domain.(domain.SelectorProvider); ok {
		return targeter.GetSelector(resource)
	}
	return value.Value{}
}

// buildResourcePatch returns the patch from the old version of a resource to the new.
func (d *Diff) buildResourcePatch(ctx context.Context, p domain.Pair) (value.Value, error) {
	if !p.Old.Value.Exists() {
		// A patch cannot create a resource, so it is returned whole, to be included with the base.
		return p.New.Value, nil
	}
	body := newDirective("delete")
	if p.New.Value.Exists() {
		changes, err := d.createMergePatch(ctx, p.Old.Value, p.New.Value)
		if err != nil {
			return value.Value{}, err
		}
		body = addReplaceDirectives(changes, p.New.SchemaOrNil())
	}
	return value.NewMap(value.Field("target", d.getTarget(p.Old)), value.Field("patch", body)), nil
}

func newDirective(word string) value.Value {
	return value.NewMap(value.Field("$patch", value.NewString(word)))
}

// createMergePatch returns the JSON Merge Patch between two documents.
func (d *Diff) createMergePatch(ctx context.Context, oldValue, newValue value.Value) (value.Value, error) {
	if oldValue.Kind() != value.Map || newValue.Kind() != value.Map {
		return newValue, nil
	}
	oldText, err := d.encode(ctx, d.old.Origins, oldValue)
	if err != nil {
		return value.Value{}, err
	}
	newText, err := d.encode(ctx, d.new.Origins, newValue)
	if err != nil {
		return value.Value{}, err
	}
	patchText, err := jsonpatch.CreateMergePatch(oldText, newText)
	if err != nil {
		return value.Value{}, err
	}
	changes, err := syntax.ParseJSON(&diag.File{Text: string(patchText)})
	if err != nil {
		return value.Value{}, err
	}

	// Some changes have no merge patch, and the library does not report that. Applying the patch detects it.
	meter := limit.NewMeter(ctx, math.MaxInt64/2)
	editor := patch.Editor{Origins: d.old.Origins, Meter: &meter, SchemaFinder: d.domains}
	patched, err := editor.Merge(oldValue, changes, patch.MergePatch)
	if err != nil {
		return value.Value{}, err
	}
	if !value.Equal(patched, newValue) {
		return value.Value{}, diag.Errorf(0, "a merge patch cannot set a field to null, as the new build does").
			Hint("use -o json to see the changes")
	}
	return changes, nil
}

// addReplaceDirectives marks the lists that a strategic merge would not simply replace.
// Where there is no schema, that may be any list of maps.
func addReplaceDirectives(changes value.Value, s *schema.Schema) value.Value {
	if changes.Kind() == value.List {
		strategy, _ := s.Strategy()
		mayMerge := strategy == schema.Unknown && changes.Item(0).Kind() == value.Map
		if strategy > schema.Replace || mayMerge {
			return changes.Append(newDirective("replace"))
		}
		return changes
	}
	for _, e := range changes.Entries() {
		e.Value = addReplaceDirectives(e.Value, s.Field(e.Name()))
		changes = changes.With(e)
	}
	return changes
}
