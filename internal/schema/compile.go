package schema

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// Compiler compiles schema documents to Schemas.
type Compiler struct {
	Origins *provenance.Origins
	Dialect Dialect
	// Resolve, if set, finds the target of a $ref when it is first needed. What it returns
	// must be safe for concurrent use. Without it, a $ref points into the schema itself.
	Resolve func(ref string) func() *Schema
	// Definition, if set, is the name passed to Checker.OnMapValidated for this schema.
	Definition string
}

// compilation is the state of one call of Compile. It writes only to the schemas that it creates, never to a type
// embedded in the source, as other goroutines may be using that.
type compilation struct {
	Compiler
	root            value.Value
	schemasByRef    map[string]*Schema // by $ref
	pending         []*Schema          // targets to compile later, so that a chain of $ref does not recurse
	compiled        []*Schema
	expansionCounts map[*Schema]int
	errs            diag.List
}

// Compile compiles one schema.
func (c Compiler) Compile(source value.Value) (*Schema, error) {
	root := &Schema{source: source, definition: c.Definition}
	run := compilation{Compiler: c, root: source, schemasByRef: map[string]*Schema{"#": root}, pending: []*Schema{root}}
	for len(run.pending) > 0 {
		next := run.pending[0]
		run.pending = run.pending[1:]
		run.compile(next, false)
	}
	if c.Resolve == nil {
		run.checkExpansion()
	}
	return root, run.errs.Err()
}

func (c *compilation) reportf(at value.Value, format string, args ...any) *diag.Error {
	err := c.Origins.Errorf(at, format, args...)
	c.errs = append(c.errs, err)
	return err
}

// maxExpansion bounds the schemas that apply to one value, so that validating it terminates quickly.
const maxExpansion = 1000

func (c *compilation) checkExpansion() {
	c.expansionCounts = map[*Schema]int{}
	for _, s := range c.compiled {
		if c.countAppliedSchemas(s, 0) > maxExpansion {
			c.reportf(s.source, "the schema refers to itself, or to too many others, without descending into the value")
			return
		}
	}
}

// countAppliedSchemas returns how many schemas apply to one value through s, or maxExpansion+1 if there are more.
func (c *compilation) countAppliedSchemas(s *Schema, depth int) int {
	const tooMany = maxExpansion + 1
	if s == nil {
		return 0
	}
	if s.ref == nil && !s.hasBranches() {
		return 1
	}
	if count, known := c.expansionCounts[s]; known {
		return count
	}
	if depth == maxExpansion {
		return tooMany
	}
	c.expansionCounts[s] = tooMany // A cycle back to s reads this value.
	count := 1
	if s.ref != nil {
		count += c.countAppliedSchemas(s.ref(), depth+1)
	}
	for _, part := range slices.Concat(s.allOf, s.anyOf, s.oneOf, []*Schema{s.not}) {
		count += c.countAppliedSchemas(part, depth+1)
	}
	c.expansionCounts[s] = min(count, tooMany)
	return c.expansionCounts[s]
}

// compileChild compiles the schema of a field or an item.
func (c *compilation) compileChild(source value.Value) *Schema {
	return c.compileSubschema(source, false)
}

// compileBranch compiles a subschema of allOf, anyOf, oneOf or not.
func (c *compilation) compileBranch(source value.Value) *Schema {
	return c.compileSubschema(source, true)
}

func (c *compilation) compileSubschema(source value.Value, isBranch bool) *Schema {
	if typ := FromBox(source.Box()); typ != nil {
		return typ
	}
	s := &Schema{source: source}
	c.compile(s, isBranch)
	return s
}

// compile fills in s from its source.
func (c *compilation) compile(s *Schema, isBranch bool) {
	s.box.Of = s
	s.dialect = c.Dialect
	c.compiled = append(c.compiled, s)
	switch s.source.Kind() {
	case value.Map:
		for _, e := range s.source.Entries() {
			c.compileKeyword(s, e)
		}
		c.combineKeywords(s, isBranch)
	case value.Type:
		s.allOf = []*Schema{FromBox(s.source.Box())}
	case value.Bool:
		if !s.source.Bool() {
			s.not = new(Schema)
		}
	default:
		c.reportf(s.source, "a schema must be a map, not %s", s.source.Describe())
	}
}

// combineKeywords finalizes the settings that depend on several keywords, which may come in any order.
func (c *compilation) combineKeywords(s *Schema, isBranch bool) {
	if s.isClosedByDefault(isBranch) {
		s.isClosed = true
	}
	if keys := s.source.Get("x-kubernetes-list-map-keys"); keys.Len() > 0 {
		s.isMergeList = true
		s.mergeKeys = c.parseFieldNames(keys)
		s.hasUniqueKeys = c.Dialect != Builtin
	}
	if c.Dialect == Custom {
		s.applyPruningRules()
	}
	// In the older syntax, which CRDs use, a boolean makes the plain bound exclusive.
	if s.source.Get("exclusiveMinimum").Bool() {
		s.bounds.exclusiveMinimum = s.bounds.minimum
	}
	if s.source.Get("exclusiveMaximum").Bool() {
		s.bounds.exclusiveMaximum = s.bounds.maximum
	}
}

// isClosedByDefault reports whether s implicitly rejects unknown fields. A branch adds to its parent's fields, so it is
// closed only when it declares the type itself.
func (s *Schema) isClosedByDefault(isBranch bool) bool {
	if s.source.Get("additionalProperties").Exists() || s.source.Get("x-kubernetes-preserve-unknown-fields").Bool() {
		return false
	}
	if s.kinds&value.Maps != 0 {
		return s.properties != nil || s.dialect == Custom
	}
	return s.properties != nil && !isBranch
}

// compileRef returns a function that returns the target of a $ref, or nil after an error.
func (c *compilation) compileRef(ref value.Value) func() *Schema {
	if c.Resolve != nil {
		return c.Resolve(ref.Str())
	}
	target := c.schemasByRef[ref.Str()]
	if target == nil {
		source := resolveLocalRef(c.root, ref.Str())
		if !source.Exists() {
			c.reportf(ref, "$ref %q does not resolve in this schema", ref.Str()).
				Hint("a $ref must be local, such as #/$defs/name; include another type with a reference")
			return nil
		}
		target = &Schema{source: source}
		c.schemasByRef[ref.Str()] = target
		c.pending = append(c.pending, target)
	}
	return func() *Schema { return target }
}

// resolveLocalRef returns the part of root that a local $ref names, or None.
func resolveLocalRef(root value.Value, ref string) value.Value {
	path, isLocal := strings.CutPrefix(ref, "#/")
	if !isLocal {
		return value.Value{}
	}
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for step := range strings.SplitSeq(path, "/") {
		root = root.Child(unescape.Replace(step))
	}
	return root
}
