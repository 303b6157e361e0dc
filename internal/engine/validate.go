package engine

import (
	"context"
	"iter"
	"maps"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/parallel"
	"yisp/internal/schema"
	"yisp/value"
)

// validate returns an error if docs must not be applied, and records the warnings about them.
func (r *run) validate(docs []value.Value) error {
	if !r.options.AllowEmpty && r.listDomains().Detect(docs).IsEmpty(docs) {
		return r.newEmptyBuildError(docs)
	}
	var err error
	r.unvalidated, err = r.runValidators(r.ctx, r.listValidators(docs, r.options.Out))
	return err
}

// validateDestination repeats the validation of docs that depends on outputFile, if the run has assumed another file.
func (r *run) validateDestination(ctx context.Context, docs []value.Value, outputFile string) error {
	if outputFile == r.options.Out {
		return nil
	}
	isUnaffected := func(v domain.Validator) bool { return !v.UsesDestination }
	_, err := r.runValidators(ctx, slices.DeleteFunc(r.listValidators(docs, outputFile), isUnaffected))
	return err
}

func (r *run) listValidators(docs []value.Value, outputFile string) (validators []domain.Validator) {
	if r.options.SkipValidation {
		return nil
	}
	for d, input := range r.listValidationInputs(docs, outputFile) {
		if provider, ok := d.(domain.ValidatorProvider); ok {
			validators = append(validators, provider.Validators(input)...)
		}
	}
	return validators
}

// listValidationInputs yields each domain with its view of docs.
func (r *run) listValidationInputs(
	docs []value.Value, outputFile string,
) iter.Seq2[domain.Domain, domain.ValidationInput] {
	domains := r.listDomains()
	detectedIndex := domains.DetectIndex(docs)
	input := domain.ValidationInput{
		Build:          r.newBuild(docs),
		Destination:    r.getDestination(outputFile),
		IsFragment:     r.entryPoint.IsFragment,
		IsReviewOnly:   r.options.history != noHistory,
		RequireSchemas: r.options.RequireSchemas,
		AllowEmpty:     r.options.AllowEmpty,
		MaxSteps:       r.options.maxSteps(),
		Cache:          r.caches.validation,
	}
	return func(yield func(domain.Domain, domain.ValidationInput) bool) {
		for index, d := range domains {
			input.IsDetected = index == detectedIndex
			if !yield(d, input) {
				return
			}
		}
	}
}

// runValidators records the warnings of validators and returns their errors, at most schema.MaxViolations of each.
// It also counts the resources that had no schema, by type.
func (r *run) runValidators(ctx context.Context, validators []domain.Validator) (map[string]int, error) {
	results := make([]domain.Validation, len(validators))
	err := parallel.TryEach(len(validators), func(i int) (err error) {
		results[i], err = validators[i].Validate(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	unvalidated := map[string]int{}
	var errs diag.List
	for _, result := range results {
		maps.Copy(unvalidated, result.Unvalidated)
		warningCount := 0
		for _, d := range result.Diagnostics {
			if !d.Warning && !r.mayHavePlaceholders(d.Documents) {
				errs = append(errs, d.Error)
			} else if warningCount++; warningCount <= schema.MaxViolations {
				r.warnings.all.Add(d.Error)
			}
		}
	}
	return unvalidated, errs[:min(len(errs), schema.MaxViolations)].Err()
}

// mayHavePlaceholders reports whether docs is not empty and all come from sources that a later tool may complete.
func (r *run) mayHavePlaceholders(docs []value.Value) bool {
	return len(docs) > 0 && !slices.ContainsFunc(docs, func(doc value.Value) bool { return !r.hasPlaceholders[doc] })
}

func (r *run) newEmptyBuildError(docs []value.Value) error {
	const harm = "and applying nothing would delete everything"
	err := diag.Errorf(0, "the build produces no documents, %s", harm)
	if len(docs) > 0 {
		err = r.origins.Errorf(docs[0], "the build is empty, %s", harm)
	}
	return err.Hint("if that is intended, pass --allow-empty")
}
