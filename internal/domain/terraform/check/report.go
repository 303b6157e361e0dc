package check

import (
	"cmp"
	"fmt"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// The IDs of this package's rules.
const (
	ruleInvalidBlock        diag.Rule = "terraform/invalid-block"
	ruleDuplicateAddress    diag.Rule = "terraform/duplicate-address"
	ruleInvalidExpression   diag.Rule = "terraform/invalid-expression"
	ruleUndeclaredReference diag.Rule = "terraform/undeclared-reference"
	ruleProviderSchema      diag.Rule = "terraform/provider-schema"
	ruleMissingSchema       diag.Rule = "terraform/missing-schema"
	ruleSchemaVersion       diag.Rule = "terraform/schema-version"
	ruleEmptyConfiguration  diag.Rule = "terraform/empty-configuration"
)

// reporter collects diagnostics. It reports an error in a function once, however many blocks the function produced.
type reporter struct {
	Result
	origins  *provenance.Origins
	reported map[diagnosticKey]bool
	// isCountOnly is set if the reporter stores no diagnostics, and only updates diagnosticCount.
	isCountOnly     bool
	diagnosticCount int
}

// diagnosticKey identifies a diagnostic by its position and its message without the block's address.
type diagnosticKey struct {
	pos     diag.Pos
	message string
}

// diagnosticBuilder adds details to a diagnostic. err is nil if the diagnostic is omitted, which skips the search for a
// near match.
type diagnosticBuilder struct{ err *diag.Error }

func (r *reporter) reportError(bc blockContext, subject value.Value, format string, args ...any) diagnosticBuilder {
	return r.addDiagnosticAtValue(&r.Errors, bc, subject, fmt.Sprintf(format, args...))
}

func (r *reporter) reportWarning(bc blockContext, subject value.Value, format string, args ...any) diagnosticBuilder {
	return r.addDiagnosticAtValue(&r.Warnings, bc, subject, fmt.Sprintf(format, args...))
}

func (r *reporter) addDiagnosticAtValue(
	list *diag.List, bc blockContext, subject value.Value, message string,
) diagnosticBuilder {
	added := r.addDiagnostic(list, bc, r.origins.Pos(subject), message)
	if added.err != nil {
		added.err.End = r.origins.End(subject)
	}
	return added
}

func (r *reporter) addDiagnostic(list *diag.List, bc blockContext, pos diag.Pos, message string) diagnosticBuilder {
	if r.isCountOnly {
		r.diagnosticCount++
		return diagnosticBuilder{}
	}
	key := diagnosticKey{pos: pos, message: message}
	if r.reported[key] || len(*list) >= schema.MaxViolations {
		return diagnosticBuilder{}
	}
	r.reported[key] = true
	if bc.blockAddress != "" {
		message = bc.blockAddress + ": " + message
	}
	err := diag.Errorf(pos, "%s", message)
	err.Secret = bc.isSecret
	err.Rule = cmp.Or(bc.rule, ruleInvalidBlock)
	err.Warning = list == &r.Warnings
	*list = append(*list, err)
	return diagnosticBuilder{err}
}

func (n diagnosticBuilder) hint(format string, args ...any) {
	if n.err != nil {
		n.err.Hint(format, args...)
	}
}

// withSpan extends the source range over text, if the source has that at the diagnostic's position.
func (n diagnosticBuilder) withSpan(files *diag.FileSet, text string) diagnosticBuilder {
	if n.err != nil {
		n.err.End = files.End(n.err.Pos, text)
	}
	return n
}

func (n diagnosticBuilder) suggest(word string, candidates func() []string) diagnosticBuilder {
	if n.err != nil {
		n.err.Suggest(word, candidates())
	}
	return n
}

func (n diagnosticBuilder) addRelated(pos diag.Pos, label string) diagnosticBuilder {
	if n.err != nil {
		n.err.AddRelated(pos, label)
	}
	return n
}
