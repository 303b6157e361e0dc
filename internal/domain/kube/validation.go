package kube

import (
	"context"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/kube/check"
	"yisp/internal/domain/kube/dangling"
)

const ruleDanglingReference diag.Rule = "kubernetes/dangling-reference"

// Validators returns one validator for what the API server rejects, and one for references between objects.
func (d Domain) Validators(s domain.ValidationInput) []domain.Validator {
	if !s.IsDetected {
		return nil
	}
	checker := check.Validator{
		Registry:       d.Schemas,
		Origins:        s.Origins,
		RequireSchemas: s.RequireSchemas,
		MaxSteps:       s.MaxSteps,
		Cache:          s.Cache,
	}
	validateObjects := func(ctx context.Context) (domain.Validation, error) { return checker.Validate(ctx, s.Docs) }
	validateReferences := func(context.Context) (domain.Validation, error) {
		warnings := dangling.Find(d.Schemas, s.Origins, s.Docs)
		for _, warning := range warnings {
			warning.Warning = true
		}
		return domain.Validation{Diagnostics: domain.NewDiagnostics(ruleDanglingReference, warnings)}, nil
	}
	return []domain.Validator{{Validate: validateReferences}, {Validate: validateObjects}}
}
