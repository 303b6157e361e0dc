package domain

import (
	"context"

	"yisp/internal/diag"
	"yisp/internal/parallel"
	"yisp/value"
)

// ValidatorProvider is a domain that can find what its backend would reject.
type ValidatorProvider interface {
	// Validators returns the validators that apply to input. They may run concurrently.
	Validators(input ValidationInput) []Validator
}

// AddressLister is a domain in which one entry point may complete the documents of another.
type AddressLister interface {
	// ListAddresses returns the set of addresses that docs define.
	ListAddresses(docs []value.Value) map[string]bool
}

// ValidationInput is the finalized documents of one entry point, with what is known about their use.
type ValidationInput struct {
	Build
	Destination Destination
	// IsDetected is set if [Set.Detect] returns the domain that receives the input.
	IsDetected bool
	// IsFragment is set if other configuration may complete the documents.
	IsFragment bool
	// IsReviewOnly is set if the build is only compared or inspected, and is not about to be applied.
	IsReviewOnly bool

	// RequireSchemas makes a resource without a schema an error.
	RequireSchemas bool
	// AllowEmpty accepts documents that deploy nothing.
	AllowEmpty bool
	MaxSteps   int64
	// Cache is nil unless other builds may contain the same values.
	Cache *ValidationCache
}

// ValidationCache records, for large parts of documents, whether they are valid.
type ValidationCache = parallel.Memo[value.Value, bool]

// Validator applies a group of rules to one [ValidationInput].
type Validator struct {
	// Validate returns an error only if it cannot finish, because of a limit or a corrupt schema, for example.
	Validate func(ctx context.Context) (Validation, error)
	// UsesDestination is set if another Destination may change the result.
	UsesDestination bool
}

// Validation is the result of a [Validator]. The command decides which diagnostics fail the build.
type Validation struct {
	Diagnostics []Diagnostic
	// Unvalidated counts the resources that have no schema, by type.
	Unvalidated map[string]int
}

// Diagnostic is one violation, with a rule ID, a severity and a source range.
type Diagnostic struct {
	*diag.Error
	// Documents are those that violate the rule. It is empty if the diagnostic is about the build as a whole.
	Documents []value.Value
}

// NewDiagnostics returns a diagnostic about documents for each of errs. Those without a rule ID get defaultRule.
func NewDiagnostics(defaultRule diag.Rule, errs diag.List, documents ...value.Value) []Diagnostic {
	var diagnostics []Diagnostic
	for _, err := range errs {
		if err.Rule == "" {
			err.Rule = defaultRule
		}
		diagnostics = append(diagnostics, Diagnostic{Error: err, Documents: documents})
	}
	return diagnostics
}
