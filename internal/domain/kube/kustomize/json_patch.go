package kustomize

import (
	"math"
	"strconv"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/traverse"
	"yisp/value"
)

// applyJSON6902 applies an item of patchesJson6902.
func (b *builder) applyJSON6902(acc *accumulator, dir string, entry value.Value, textField string) error {
	if entry.Get("target").Get("name").Str() == "" {
		return b.Origins.Errorf(entry, "this patch needs a target with a name")
	}
	docs, err := b.readPatchDocuments(dir, entry, textField)
	if err != nil {
		return err
	}
	if len(docs) == 0 || docs[0].Kind() != value.List {
		return b.Origins.Errorf(entry, "a JSON patch must be a list of operations")
	}
	return b.applyOperations(acc, entry, docs, "patchesJson6902")
}

// applyOperations applies the JSON patch in docs to the targets of entry, an item of the field fieldName.
func (b *builder) applyOperations(acc *accumulator, entry value.Value, docs []value.Value, fieldName string) error {
	if !entry.Get("target").Exists() {
		return b.Origins.Errorf(entry, "a JSON patch needs a target")
	}
	if len(docs) > 1 {
		b.Warn(b.Origins.Errorf(docs[1], "Kustomize reads only the first document of a JSON patch"))
	}
	o := b.newOverlay("patched", fieldName, entry)
	patchDoc := roundTripWithDefaultStyles(b.convertYAML11Tree(docs[0]))
	operations, err := o.ParseOperations(patchDoc, nil)
	if err != nil {
		return err
	}
	indexes, err := b.selectPatchTargets(acc, entry.Get("target"))
	if err != nil {
		return err
	}
	for _, i := range indexes {
		r := acc.resources[i]
		if err := b.Meter.Charge(r.object.ExpandedSize()*walkSteps + patchDoc.ExpandedSize()*loadSteps); err != nil {
			return err
		}
		if fieldName == "patches" {
			r = r.withPreviousID()
		}
		for _, operation := range patchDoc.Items() {
			from := operation.Get("from")
			b.warnIfCopyingBuildAnnotations(r, strings.Split(from.Str(), "/")[1:], from)
		}
		object := r.object
		// Kustomize stores the resourceBuildAnnotations in annotations, so that map exists for a patch to add to.
		metadata := object.Get("metadata")
		if r.hasBuildAnnotations() && metadata.Get("annotations").Len() == 0 {
			object = withField(object, "metadata",
				withField(metadata, "annotations", value.NewMap().InheritFrom(metadata)))
		}
		object, err := o.Apply(roundTripWithDefaultStyles(b.unshareFields(object)), operations)
		if err != nil {
			return diag.AddCallSite(err, b.Origins.Pos(r.object), "while patching "+r.String()+" from")
		}
		if manifest.Identify(object).Name == "" {
			return b.Origins.Errorf(patchDoc, "this patch leaves %s without a name", r)
		}
		b.storeResource(acc, i, r, editMetadata(b.convertNumbersToFloats(object, patchDoc), "annotations",
			stringifyValues))
	}
	return nil
}

// convertNumbersToFloats returns object as it is after a JSON patch, which parses every number as a float and formats
// one of a million or more with an exponent. A replacement or an annotation exposes that literal.
func (b *builder) convertNumbersToFloats(object, patch value.Value) value.Value {
	return traverse.MapLeaves(object, func(v value.Value) value.Value {
		const minWithExponent = 1e6
		if !v.Is(value.Numbers) || v.Kind() == value.Int && math.Abs(v.Float()) < minWithExponent {
			return v
		}
		if v.Is(value.Integers) && roundTripFloat(v.Float()).CanonicalText() != v.CanonicalText() {
			b.Warn(b.Origins.Errorf(v, "a JSON patch makes Kustomize round this number").
				AddRelated(b.Origins.Pos(patch), "the patch"))
		}
		return value.NewFloat(v.Float()).WithLiteral(strconv.FormatFloat(v.Float(), 'g', -1, 64)).At(v.Origin())
	})
}
