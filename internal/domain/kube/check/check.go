// Package check finds the errors for which the API server would reject an object.
package check

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/format/emit"
	"yisp/internal/limit"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// Validator validates the objects of one build.
type Validator struct {
	Registry *schemas.Registry
	Origins  *provenance.Origins
	// RequireSchemas makes it an error for an object to be of a kind that no schema describes.
	RequireSchemas bool
	// MaxSteps bounds the work on each batch of objects.
	MaxSteps int64
	// Cache is nil unless other builds may contain the same values.
	Cache *domain.ValidationCache

	metadata *schema.Schema // of every object
}

// The IDs of this package's rules.
const (
	ruleNotAnObject     diag.Rule = "kubernetes/not-an-object"
	ruleUnservedKind    diag.Rule = "kubernetes/unserved-kind"
	ruleMissingSchema   diag.Rule = "kubernetes/missing-schema"
	ruleInvalidCRD      diag.Rule = "kubernetes/invalid-crd"
	ruleUnknownField    diag.Rule = "kubernetes/unknown-field"
	ruleInvalidValue    diag.Rule = "kubernetes/invalid-value"
	ruleDuplicateObject diag.Rule = "kubernetes/duplicate-object"
)

// Validate returns everything that would stop kubectl from applying docs. It returns an error only if it cannot finish,
// because of a limit, a cancellation or a corrupt schema file.
func (c Validator) Validate(ctx context.Context, docs []value.Value) (domain.Validation, error) {
	docs = manifest.FlattenLists(docs)
	stored := c.Registry
	c.Registry = stored.WithCRDs(c.Origins, docs)
	// A document that is not an object can be only a warning, so the objects beside it are validated too.
	streamDiagnostics := c.validateStream(docs)
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc value.Value) bool { return !manifest.IsObject(doc) })
	if len(docs) == 0 {
		return domain.Validation{Diagnostics: streamDiagnostics}, nil
	}
	kinds, result, err := c.findKinds(docs, stored)
	if err != nil {
		return result, err
	}
	// Every kind has the same metadata, and Namespace is a small one to take its schema from.
	namespace, err := c.Registry.Kind("v1", "Namespace")
	if err != nil {
		return result, err
	}
	if namespace != nil {
		c.metadata = namespace.Schema.Field("metadata")
	}

	// The search for duplicates is the longest job, so it starts first. Its errors are reported last.
	var duplicates []domain.Diagnostic
	batches := emit.SplitIntoBatches(docs)
	violations := make([][]domain.Diagnostic, len(batches))
	fatalErrors := make([]error, len(batches))
	parallel.ForEach(1+len(batches), func(job int) {
		if job == 0 {
			duplicates = c.findDuplicateObjects(docs)
			return
		}
		batch := batches[job-1]
		violations[job-1], fatalErrors[job-1] = c.validateObjects(ctx, docs[batch.From:batch.To],
			kinds[batch.From:batch.To])
	})

	// Definitions are compiled as validation reaches them, so a corrupt schema file may be detected only now.
	if err := cmp.Or(c.Registry.Load(), cmp.Or(fatalErrors...)); err != nil {
		return result, err
	}
	merged := mergeDuplicateDiagnostics(slices.Concat(result.Diagnostics, slices.Concat(violations...), duplicates))
	result.Diagnostics = slices.Concat(streamDiagnostics, merged)
	return result, nil
}

// findKinds returns the kind of each object, or nil if it has no schema, and the diagnostics of that lookup.
// It runs before the workers so that they do not contend for the registry's lock. The registry stored lacks
// the build's own CRDs.
func (c Validator) findKinds(
	objects []value.Value, stored *schemas.Registry,
) ([]*schemas.Kind, domain.Validation, error) {
	result := domain.Validation{Unvalidated: map[string]int{}}
	catalog, err := c.Registry.Catalog()
	if err != nil {
		return nil, result, err
	}
	kinds := make([]*schemas.Kind, len(objects))
	for i, object := range objects {
		report := func(rule diag.Rule, errs ...*diag.Error) {
			result.Diagnostics = append(result.Diagnostics, domain.NewDiagnostics(rule, errs, object)...)
		}
		if unserved := c.validateKindIsServed(catalog, object); unserved != nil {
			report(ruleUnservedKind, unserved)
			continue
		}
		apiVersion, name := object.Get("apiVersion").Str(), object.Get("kind").Str()
		if kinds[i], err = c.Registry.Kind(apiVersion, name); err != nil {
			if _, storedErr := stored.Kind(apiVersion, name); storedErr != nil {
				return nil, result, storedErr
			}
			report(ruleInvalidCRD, diag.AsList(0, diag.Clone(err))...)
		} else if kinds[i] == nil {
			result.Unvalidated[apiVersion+" "+name]++
			if c.RequireSchemas && !hasEncryptedKind(object) {
				report(ruleMissingSchema, c.newMissingSchemaError(object))
			}
		}
	}
	return kinds, result, nil
}

// validateObjects validates each of objects against the kind at the same index.
func (c Validator) validateObjects(
	ctx context.Context, objects []value.Value, kinds []*schemas.Kind,
) ([]domain.Diagnostic, error) {
	meter := limit.NewMeter(ctx, c.MaxSteps)
	checker := newObjectValidator(c.Origins, &meter, c.metadata)
	checker.ruleValidator.Cache = c.Cache
	var diagnostics []domain.Diagnostic
	for i, object := range objects {
		if kinds[i] == nil {
			continue
		}
		violations, err := checker.validate(object, kinds[i])
		if err != nil {
			return nil, err
		}
		if len(violations) > 0 {
			diagnostics = append(diagnostics, domain.NewDiagnostics(ruleInvalidValue, violations, object)...)
		}
	}
	return diagnostics, nil
}

func (c Validator) newMissingSchemaError(object value.Value) *diag.Error {
	kind := object.Get("kind")
	err := c.Origins.Errorf(kind, "%s: there is no schema for %s of %s",
		manifest.Identify(object).ShortString(), kind.Str(), object.Get("apiVersion").Str())
	return err.Hint("pass its CRD with --schemas, or run yisp schemas pull")
}

// mergeDuplicateDiagnostics reports a violation in a template once, however many objects the template produced.
func mergeDuplicateDiagnostics(all []domain.Diagnostic) []domain.Diagnostic {
	// The message is compared without the object's name, which precedes the first colon.
	type violation struct {
		pos     diag.Pos
		message string
	}
	var merged []domain.Diagnostic
	indexOf := map[violation]int{}
	isRepeated := map[int]bool{}
	for _, d := range all {
		_, message, _ := strings.Cut(d.Message, ": ")
		key := violation{pos: d.Pos, message: message}
		if index, isSeen := indexOf[key]; isSeen && message != "" {
			merged[index].Documents = append(merged[index].Documents, d.Documents...)
			isRepeated[index] = true
			continue
		}
		indexOf[key] = len(merged)
		d.Documents = slices.Clip(d.Documents)
		merged = append(merged, d)
	}
	for index := range isRepeated {
		merged[index].Hint("other objects from this line have the same error")
	}
	return merged
}
