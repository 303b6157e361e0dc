package check

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/rules"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// objectValidator validates objects against their schemas, one at a time, and adds Kubernetes context to the errors. It
// is not safe for concurrent use.
type objectValidator struct {
	checker       schema.Checker
	ruleValidator rules.Validator

	// These are the object being validated and its kind, which the schema checker's callbacks read.
	object value.Value
	kind   *schemas.Kind
}

func newObjectValidator(origins *provenance.Origins, meter *limit.Meter, metadata *schema.Schema) *objectValidator {
	c := new(objectValidator)
	c.checker = schema.Checker{
		Origins: origins, Meter: meter, AnnotateViolation: c.annotateViolation, IsSensitive: c.isSensitive,
		OnMapValidated: c.applyRules,
		Metadata:       metadata,
	}
	c.ruleValidator.Checker = &c.checker
	return c
}

// validate returns the violations in object in source order, or an error if the step limit is exceeded.
func (c *objectValidator) validate(object value.Value, kind *schemas.Kind) (diag.List, error) {
	c.checker.IsPlaceholder = nil
	if isEncrypted(object) {
		object = object.Without("sops")
		c.checker.IsPlaceholder = isCiphertext
	}
	c.object = object
	c.kind = kind
	c.ruleValidator.Object = object
	c.checker.KeepsStatus = kind.KeepsStatus
	err := c.checker.Check(kind.Schema, object, "the object")
	if err == nil || c.checker.IsLimitExceeded() {
		return nil, err
	}
	violations := diag.AsList(0, err)
	slices.SortStableFunc(violations, func(a, b *diag.Error) int { return cmp.Compare(a.Pos, b.Pos) })
	// A rule may duplicate a constraint in the schema of some version.
	isSame := func(a, b *diag.Error) bool { return a.Pos == b.Pos && a.Message == b.Message }
	return slices.CompactFunc(violations, isSame), nil
}

// applyRules applies the server's hand-written validation to part, which is the object or a value of the type
// definition in it.
func (c *objectValidator) applyRules(definition string, part value.Value) {
	path := c.checker.Path()
	if len(path) == 0 {
		c.ruleValidator.ValidateMetadata(c.kind)
	}
	// Other kinds may reuse the built-in types, but not their validation code.
	if c.kind.Server == schemas.Builtin {
		c.ruleValidator.ValidateType(definition, part)
	}
	if c.kind.Server == schemas.Custom && len(path) > 1 && strings.HasSuffix(definition, ".ObjectMeta") {
		c.ruleValidator.ValidateEmbeddedMetadata(part)
	}
}

// annotateViolation prefixes err with the object's name. An unknown field may only be newer than the schema, so that
// error also gets the schema's source.
func (c *objectValidator) annotateViolation(err *diag.Error, unknownField bool) {
	err.Message = manifest.Identify(c.object).ShortString() + ": " + err.Message
	if unknownField {
		err.Rule = ruleUnknownField
		err.Hint("the schema is from %s; for a newer one, run yisp schemas pull or pass --schemas", c.kind.Source)
	}
}

// isSensitive reports whether the value at path must be redacted in messages.
func (c *objectValidator) isSensitive(path schema.Path) bool {
	if !manifest.IsSecret(c.object) {
		return false
	}
	return slices.ContainsFunc(path, func(segment schema.Segment) bool { return manifest.IsSecretKey(segment.Key) })
}
