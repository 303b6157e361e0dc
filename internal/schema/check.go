package schema

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// Checker finds every violation in values. It is not safe for concurrent use.
type Checker struct {
	Origins *provenance.Origins
	Meter   *limit.Meter
	// AnnotateViolation, if set, may add to each violation.
	AnnotateViolation func(err *diag.Error, unknownField bool)
	// IsSensitive, if set, reports whether the value at path must be redacted from messages.
	IsSensitive func(path Path) bool
	// IsPlaceholder, if set, reports whether a string represents an unknown value, and so satisfies any schema.
	IsPlaceholder func(text value.Value) bool
	// OnMapValidated, if set, is called with each map that has been validated against a named definition. It may call
	// Report.
	OnMapValidated func(definition string, m value.Value)
	// Metadata is the schema of the metadata of an embedded Kubernetes object.
	Metadata *Schema
	// KeepsStatus is set for a kind of Kubernetes object whose status is validated like its other fields.
	KeepsStatus bool

	subject          string // the name of the root value in messages
	path             Path   // of the value being validated
	errs             diag.List
	speculativeDepth int   // the calls of isValid in progress; their violations are not reported
	hasFailed        bool  // the innermost trial has found a violation
	isInconclusive   bool  // a branch has a format that only the server can validate
	limitErr         error // set once the step limit is exceeded, which ends all validation
}

// Check returns the violations in v. Messages refer to v as subject.
func (c *Checker) Check(s *Schema, v value.Value, subject string) error {
	c.subject = subject
	c.path = c.path[:0]
	c.errs = nil
	c.check(s, v)
	if c.limitErr != nil {
		return diag.AsList(c.Origins.Pos(v), c.limitErr)
	}
	return c.errs.Err()
}

// IsLimitExceeded reports whether the step limit was exceeded. The error of Check is then that, and not a violation.
func (c *Checker) IsLimitExceeded() bool { return c.limitErr != nil }

// charge counts steps against the limit, and reports whether validation may continue.
func (c *Checker) charge(steps int64) bool {
	if c.limitErr == nil {
		c.limitErr = c.Meter.Charge(steps)
	}
	return c.limitErr == nil
}

func (c *Checker) check(s *Schema, v value.Value) {
	if v.Kind() == value.Null && s.enumRejectsNull() && !c.isInDroppedStatus(s) {
		c.reportf(v, "cannot be null, as it has an enum")
		return
	}
	if s == nil || v.Kind() == value.Null && s.acceptsNull() || !c.charge(1) || c.shouldSkip(v) {
		return
	}
	if s.kinds != 0 && !v.Is(s.kinds) && !s.acceptsAsInteger(v) {
		c.checkKindMismatch(s, v)
		return
	}
	if s.ref != nil {
		c.check(s.ref(), v)
	}
	if s.needsStoredForm(v) {
		v = c.toStoredForm(s, v)
	}
	if s.enum != nil && !c.isInDroppedStatus(s) {
		c.checkEnum(s, v)
	}
	if s.bounds != nil && (s.dialect == Builtin || !c.isInDroppedStatus(s)) {
		c.checkBounds(s, v)
	}
	switch v.Kind() {
	case value.Map:
		c.checkRequired(s, v)
		c.checkFields(s, v)
		if s.definition != "" && c.OnMapValidated != nil && !c.isInDroppedStatus(s) {
			c.OnMapValidated(s.definition, v)
		}
	case value.List:
		c.checkItems(s, v)
		c.checkDistinctKeys(s, v)
	default:
	}
	if s.hasBranches() && !c.isInDroppedStatus(s) {
		c.checkBranches(s, v)
	}
}

func (c *Checker) shouldSkip(v value.Value) bool {
	return c.IsPlaceholder != nil && v.Kind() == value.String && c.IsPlaceholder(v)
}

// acceptsAsInteger reports whether v is a float such as 1.0, which JSON Schema counts as an integer.
func (s *Schema) acceptsAsInteger(v value.Value) bool {
	_, isIntegral := v.ExactInt()
	return isIntegral && s.kinds&value.Ints != 0 && !s.IsPredefined()
}

func (c *Checker) checkChild(s *Schema, v value.Value, step Segment) {
	c.path = append(c.path, step)
	c.check(s, v)
	c.path = c.path[:len(c.path)-1]
}

// checkKindMismatch handles a value whose kind s does not allow. The standard YAML tags on strings are ignored.
func (c *Checker) checkKindMismatch(s *Schema, v value.Value) {
	if tag, inner := v.Tag(); tag == "!!binary" || tag == "!!timestamp" {
		c.check(s, inner)
		return
	}
	err := c.reportf(v, "must be %s, not %s", s.kinds.Describe(), c.describeOrRedact(v))
	switch {
	case s.kinds&value.Strings != 0 && v.Is(value.NonNullScalars):
		err.Hint("put it in quotes, or convert it with !string")
	case s.kinds&value.Bools != 0 && v.Kind() == value.String:
		err.Hint("write true or false, without quotes")
	}
}

func (c *Checker) checkEnum(s *Schema, v value.Value) {
	for _, allowed := range s.enum {
		if !c.charge(limit.EqualCost(v, allowed)) || value.Equal(v, allowed) {
			return
		}
	}
	if s.isZero(v) && len(c.path) > 0 && c.path[len(c.path)-1].Index < 0 {
		return // Go cannot distinguish an empty field from a missing one.
	}
	var previews, texts []string
	for _, allowed := range s.enum {
		previews = append(previews, allowed.Preview())
		texts = append(texts, allowed.Str())
	}
	choice := diag.FormatNames(previews)
	if len(previews) != 1 {
		choice = "one of " + choice
	}
	c.reportf(v, "must be %s, not %s", choice, c.describeOrRedact(v)).Suggest(v.Str(), texts)
}

func (c *Checker) checkRequired(s *Schema, m value.Value) {
	for _, name := range s.required {
		field := m.Get(name)
		if !field.Is(value.Absent) && !s.isZero(field) {
			continue
		}
		isPresent := field.Exists()
		if s.dialect != User {
			isPresent = c.serverAcceptsMissingField(s, name, field)
		}
		switch {
		case isPresent:
		case s.isZero(field):
			_ = c.Report(Path{{Key: name, Index: -1}}, field, "cannot be empty") // There is no hint to add.
		default:
			c.reportf(m, "lacks the required field %q", name)
		}
	}
}

func (c *Checker) checkFields(s *Schema, m value.Value) {
	if s.isEmbeddedResource {
		c.checkChild(c.Metadata, m.Get("metadata").OrNull(), Segment{Key: "metadata", Index: -1})
	}
	if s.properties == nil && s.additionalProperties == nil && !s.isClosed && !s.prunesNestedFields {
		return
	}
	for _, e := range m.Entries() {
		name := e.Name()
		field := s.properties[name]
		switch {
		case field != nil:
		case s.isEmbeddedResource && (name == "apiVersion" || name == "kind" || name == "metadata"):
			continue
		case s.isClosed:
			c.reportUnknownField(e, s.propertyOrder)
			continue
		case s.prunesNestedFields:
			field = noFieldsSchema()
		default:
			field = s.additionalProperties
		}
		// The server treats a null field as missing.
		if e.Value.Kind() != value.Null || s.dialect == User || field.enumRejectsNull() {
			c.checkChild(field, e.Value, Segment{Key: name, Index: -1})
		}
	}
}

func (c *Checker) checkItems(s *Schema, list value.Value) {
	if s.items == nil {
		return
	}
	for i, item := range list.Items() {
		if item.Kind() == value.Null && s.dialect == Builtin && s.items.Kinds() == value.Maps {
			item = value.NewMap().At(item.Origin()) // Go reads it as an empty struct.
		}
		c.checkChild(s.items, item, Segment{Index: i})
	}
}

func (c *Checker) checkDistinctKeys(s *Schema, list value.Value) {
	if !s.hasUniqueKeys {
		return
	}
	seen := map[string]value.Value{}
	for _, item := range list.Items() {
		key, missing := s.items.GetItemKey(item, s.mergeKeys)
		if missing != "" {
			continue
		}
		if first, repeated := seen[key]; repeated {
			c.reportf(item, "has two items with the same %s", strings.Join(s.mergeKeys, " and ")).
				AddRelated(c.Origins.Pos(first), "the first")
		}
		seen[key] = item
	}
}

// isValid reports whether v satisfies s, and records no violation.
func (c *Checker) isValid(s *Schema, v value.Value) bool {
	outerFailed := c.hasFailed
	c.hasFailed = false
	c.speculativeDepth++
	c.check(s, v)
	c.speculativeDepth--
	passed := !c.hasFailed
	c.hasFailed = outerFailed
	return passed
}

func (c *Checker) checkBranches(s *Schema, v value.Value) {
	for _, part := range s.allOf {
		c.check(part, v)
	}
	isValid := func(part *Schema) bool { return c.isValid(part, v) }
	if s.anyOf != nil && !slices.ContainsFunc(s.anyOf, isValid) {
		c.reportf(v, "is %s, which matches none of the schemas in anyOf", c.describeOrRedact(v))
	}
	// For oneOf and not, matching a branch can be a violation. A branch that matched only because its format could not
	// be validated must not count.
	outerInconclusive := c.isInconclusive
	c.isInconclusive = false
	if s.oneOf != nil {
		first := slices.IndexFunc(s.oneOf, isValid)
		switch {
		case first < 0:
			c.reportf(v, "is %s, which matches none of the schemas in oneOf", c.describeOrRedact(v))
		case slices.ContainsFunc(s.oneOf[first+1:], isValid) && !c.isInconclusive:
			c.reportf(v, "is %s, which matches more than one of the schemas in oneOf", c.describeOrRedact(v))
		}
	}
	if s.not != nil && isValid(s.not) && !c.isInconclusive {
		c.reportf(v, "must not be %s", c.describeOrRedact(v))
	}
	c.isInconclusive = c.isInconclusive || outerInconclusive
}
