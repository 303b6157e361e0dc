package terraform

import (
	"context"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/terraform/check"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/module"
	"yisp/internal/format"
	"yisp/value"
)

// The IDs of the rules that are not in package check.
const (
	ruleRelocatedPath     diag.Rule = "terraform/relocated-path"
	ruleUnreadableSibling diag.Rule = "terraform/unreadable-sibling"
)

// isConfiguration reports whether s is certainly Terraform configuration, by its file name or else its structure.
func isConfiguration(s domain.ValidationInput) bool {
	if format.HasExtension(s.Destination.FileName, ".tf.json", ".tofu.json") {
		return true
	}
	return s.IsDetected && !format.HasExtension(s.Destination.FileName, ".tfvars.json") && check.IsConfiguration(s.Docs)
}

// Validators returns one validator for the paths in relocated modules, and one for what Terraform rejects.
func (d Domain) Validators(s domain.ValidationInput) []domain.Validator {
	var validators []domain.Validator
	if d.State.relocations != nil {
		validate := func(context.Context) (domain.Validation, error) { return d.validateRelocations(s), nil }
		validators = append(validators, domain.Validator{Validate: validate})
	}
	if isConfiguration(s) {
		options := d.newCheckOptions(s)
		validate := func(ctx context.Context) (domain.Validation, error) { return d.validateBlocks(ctx, s, options) }
		validators = append(validators, domain.Validator{Validate: validate, UsesDestination: true})
	}
	return validators
}

func (d Domain) validateRelocations(s domain.ValidationInput) domain.Validation {
	found, err := d.State.relocations.Validate(s.Docs)
	if s.IsReviewOnly {
		found = nil // The warnings are about the first plan, and every review would repeat them.
	}
	for _, warning := range found {
		warning.Warning = true
	}
	if err != nil {
		found = append(found, diag.AsList(0, err)...)
	}
	return domain.Validation{Diagnostics: domain.NewDiagnostics(ruleRelocatedPath, found)}
}

func (d Domain) validateBlocks(
	ctx context.Context, s domain.ValidationInput, o check.Options,
) (domain.Validation, error) {
	docs, violation := check.Prune(s.Docs, o)
	if violation != nil {
		diagnostics := []domain.Diagnostic{{Error: violation}}
		return domain.Validation{Diagnostics: diagnostics}, nil //nolint:nilerr // A violation is a result.
	}
	found, err := check.Check(ctx, docs, o)
	var warnings diag.List
	for _, name := range d.State.getSiblings(s.Destination, s.Origins).unreadableNames {
		// The file may be a symlink to any path, so its content is not quoted.
		const message = "%s cannot be read as Terraform configuration, so its declarations are unknown"
		warning := diag.Errorf(0, message, name)
		warning.Warning = true
		warnings = append(warnings, warning)
	}
	warnings = append(warnings, found.Warnings...)
	if isFragment(s) {
		warnings = nil // The entry point that completes the fragment reports those that still apply.
	}
	diagnostics := domain.NewDiagnostics(ruleUnreadableSibling, slices.Concat(warnings, found.Errors))
	return domain.Validation{Diagnostics: diagnostics, Unvalidated: found.Unvalidated}, err
}

// ListAddresses returns the addresses of the named blocks in docs.
func (Domain) ListAddresses(docs []value.Value) map[string]bool {
	addresses := map[string]bool{}
	for _, block := range language.ListBlocks(docs) {
		if len(block.Labels) > 0 {
			addresses[block.Address()] = true
		}
	}
	return addresses
}

// isFragment reports whether s may be incomplete. A file that Terraform loads cannot be, whatever else includes it.
func isFragment(s domain.ValidationInput) bool {
	return s.IsFragment && !module.IsFile(s.Destination.FileName)
}

func (d Domain) newCheckOptions(s domain.ValidationInput) check.Options {
	siblings := d.State.getSiblings(s.Destination, s.Origins)
	return check.Options{
		Providers:            d.Providers,
		Origins:              s.Origins,
		RequireSchemas:       s.RequireSchemas,
		AllowEmpty:           s.AllowEmpty,
		Siblings:             siblings.files,
		IsWholeModule:        siblings.isComplete && !isFragment(s),
		IsLoadedWithSiblings: module.IsFile(s.Destination.FileName),
		IsPartial:            isFragment(s) || language.IsOverride(s.Destination.FileName),
	}
}

// ConvertToJSON rewrites attributes that were written as blocks. It also omits the empty label maps of a valid
// configuration; without validation they are kept, since omitting them could conceal that nothing remains to deploy.
func (d Domain) ConvertToJSON(s domain.ValidationInput, isValid bool) ([]value.Value, error) {
	if !isConfiguration(s) {
		return s.Docs, nil
	}
	o := d.newCheckOptions(s)
	if isValid {
		o.AllowEmpty = true
		s.Docs, _ = check.Prune(s.Docs, o) // AllowEmpty rules out its only error.
	}
	return check.NormalizeAttributeBlocks(s.Docs, o)
}
