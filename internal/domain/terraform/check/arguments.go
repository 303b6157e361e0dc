package check

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// checkMetaArgument checks an argument that Terraform itself defines. bc has its name.
func (c *checker) checkMetaArgument(bc blockContext, b language.Block, v value.Value) {
	if b.Scope.StringMode(bc.name) == language.Bare {
		c.checkBareArgument(bc, b, v)
		return
	}
	bc.isLiteral = b.Scope.StringMode(bc.name) == language.Literal
	switch bc.name {
	case "count":
		c.checkCount(bc, v)
	case "for_each":
		c.checkForEach(bc, b, v)
	case "default":
		c.checkVariableDefault(bc, b, v)
	case "alias":
		if !isIdentifier(v.Text()) {
			c.reportError(bc, v, "the alias is not a valid name").hint(identifierHint)
		}
	case "sensitive", "nullable", "ephemeral", "const", "create_before_destroy", "prevent_destroy", "destroy",
		"enabled", "condition":
		c.checkTypedValue(bc, v, cty.Bool)
	case "description", "deprecated", "source", "version", "required_version", "error_message", "id":
		c.checkTypedValue(bc, v, cty.String)
	case "value":
		bc.isSecret = b.Body.Get("sensitive").Bool()
		c.checkUntypedValue(bc.withName(b.Key().Str()), v)
	default:
		c.checkUntypedValue(bc, v)
	}
}

func (c *checker) checkCount(bc blockContext, v value.Value) {
	bc.hasCount = false
	c.checkTypedValue(bc, v, cty.Number)
	n, isInteger := v.ExactInt()
	if v.Kind() == value.Null && !c.IsPartial || v.Is(value.Numbers) && (!isInteger || n < 0) {
		c.reportError(bc, v, "count must be a non-negative integer")
	}
}

func (c *checker) checkForEach(bc blockContext, b language.Block, v value.Value) {
	// A dynamic block and an import accept any collection. The others need a key for each instance.
	acceptsList := b.Scope == language.Dynamic || b.Scope == language.Import
	if b.Scope == language.Dynamic {
		bc.iterators = bc.iterators[:len(bc.iterators)-1] // The block's own iterator does not exist yet.
	} else {
		bc.hasEach = false
	}
	switch {
	case v.Kind() == value.List && acceptsList:
		c.checkUntypedValue(bc, v)
	case v.Kind() == value.List:
		c.reportError(bc, v, "for_each must be a map or a set, not a list").
			hint(`write a map, or an expression such as ${toset(["a", "b"])}`)
	case v.Kind() == value.Null && !c.IsPartial:
		c.reportError(bc, v, "for_each cannot be null")
	default:
		c.checkMap(bc, v, c.checkUntypedValue)
	}
}

func (c *checker) checkVariableDefault(bc blockContext, variable language.Block, v value.Value) {
	bc.name = variable.Labels[0]
	bc.isSecret = variable.Body.Get("sensitive").Bool()
	declared, errorMessage := parseTypeConstraint(variable.Body.Get("type").Str())
	if errorMessage != "" || bc.isPartial {
		declared = cty.DynamicPseudoType
	}
	c.checkTypedValue(bc, v, declared)
}

func parseTypeConstraint(text string) (t cty.Type, errorMessage string) {
	// Terraform still accepts these two without an element type.
	if text == "list" || text == "map" {
		text += "(any)"
	}
	expr, errorMessage := parseBareExpression(text)
	if errorMessage != "" {
		return t, errorMessage
	}
	t, _, diagnostics := typeexpr.TypeConstraintWithDefaults(expr)
	return t, summarizeFirstError(diagnostics)
}

// checkBareArgument checks an argument whose strings are expressions with no ${} around them.
func (c *checker) checkBareArgument(bc blockContext, b language.Block, v value.Value) {
	switch bc.name {
	case "type":
		c.checkTypeConstraint(bc, v)
	case "depends_on":
		c.checkBareList(bc, v, c.checkDependency)
	case "ignore_changes":
		if v.Str() != "all" {
			c.checkBareList(bc, v, c.checkIgnoredAttribute)
		}
	case "replace_triggered_by":
		c.checkBareList(bc, v, c.checkReplaceTrigger)
	case "provider":
		c.checkProviderReference(bc, v)
	case "providers":
		c.checkModuleProviders(bc, v)
	case "from", "to":
		// The address of an import may have an expression for its key.
		if b.Scope == language.Import {
			c.parseBareArgument(bc, v)
		} else {
			c.parseTraversal(bc, v)
		}
	case "iterator", "edition":
		c.parseTraversal(bc, v)
	case "when":
		c.checkKeyword(bc, v, "create", "destroy")
	case "on_failure":
		if b.Scope == language.ActionTrigger {
			c.checkKeyword(bc, v, "halt", "taint", "continue")
		} else {
			c.checkKeyword(bc, v, "continue", "fail")
		}
	}
}

// parseBareArgument parses v as an expression without ${}. If it is not one, it reports an error and returns nil.
func (c *checker) parseBareArgument(bc blockContext, v value.Value) hclsyntax.Expression {
	if v.Kind() != value.String {
		c.reportError(bc, v, "%s takes a string here, not %s", bc.name, v.Kind().Describe())
		return nil
	}
	expr, errorMessage := parseBareExpression(v.Str())
	if errorMessage == "" {
		return expr
	}
	if inner, wrapped := strings.CutPrefix(v.Str(), "${"); wrapped {
		c.reportError(bc, v, "%s takes an expression with no ${} around it", bc.name).
			hint("write %s", strings.TrimSuffix(inner, "}"))
	} else {
		c.reportError(bc, v, "%s is not a valid expression: %s", bc.name, errorMessage)
	}
	return nil
}

// parseTraversal parses v as a static traversal. If it is not one, it reports an error and returns nil.
func (c *checker) parseTraversal(bc blockContext, v value.Value) hcl.Traversal {
	expr := c.parseBareArgument(bc, v)
	if expr == nil {
		return nil
	}
	traversal, diagnostics := hcl.AbsTraversalForExpr(expr)
	if diagnostics.HasErrors() {
		c.reportError(bc, v, "%s takes only names and constant keys, such as a.b[0]", bc.name)
	}
	return traversal
}

func (c *checker) checkBareList(bc blockContext, v value.Value, check func(blockContext, value.Value)) {
	if v.Kind() != value.List && (v.Kind() != value.Null || !c.IsPartial) {
		c.reportError(bc, v, "%s must be a list, not %s", bc.name, v.Kind().Describe())
	}
	for _, item := range v.Items() {
		check(bc, item)
	}
}

func (c *checker) checkTypeConstraint(bc blockContext, v value.Value) {
	// Text that is not an expression has its own error message.
	if _, errorMessage := parseTypeConstraint(v.Str()); errorMessage != "" && c.parseBareArgument(bc, v) != nil {
		c.reportError(bc, v, "the type is not valid: %s", errorMessage).
			suggest(v.Str(), primitiveTypeNames)
	}
}

func (c *checker) checkKeyword(bc blockContext, v value.Value, words ...string) {
	if !slices.Contains(words, v.Str()) {
		c.reportError(bc, v, "%s must be %s", bc.name, strings.Join(words, " or "))
	}
}

func (c *checker) checkDependency(bc blockContext, v value.Value) {
	traversal := c.parseTraversal(bc, v)
	if traversal == nil {
		return
	}
	c.checkReference(bc, v, reference{traversal: traversal})
	address, rest := splitAddress(traversal)
	if c.declared[address].Scope.IsMetaName("provider") && slices.ContainsFunc(rest, isAttribute) {
		c.reportError(bc, v, "depends_on takes a whole resource, and not an attribute").hint("write %s", address)
	}
}

func (c *checker) checkReplaceTrigger(bc blockContext, v value.Value) {
	if expr := c.parseBareArgument(bc, v); expr != nil {
		for _, ref := range findReferences(expr) {
			ref.allowsOmittedKey = true
			c.checkReference(bc, v, ref)
		}
	}
}

// checkIgnoredAttribute checks an item of ignore_changes.
func (c *checker) checkIgnoredAttribute(bc blockContext, v value.Value) {
	if traversal := c.parseTraversal(bc, v); traversal != nil && bc.resourceSchema != nil {
		c.checkAttributePath(bc, v, "the resource", bc.resourceSchema, traversal)
	}
}

// checkProviderReference checks NAME or NAME.ALIAS, after which OpenTofu also accepts an instance key.
func (c *checker) checkProviderReference(bc blockContext, v value.Value) {
	if c.parseBareArgument(bc, v) == nil {
		return
	}
	configuration, _, _ := strings.Cut(strings.TrimSpace(v.Str()), "[")
	name, alias, hasAlias := strings.Cut(configuration, ".")
	if !isIdentifier(name) || hasAlias && !isIdentifier(alias) {
		c.reportError(bc, v, "%s takes a provider name, or NAME.ALIAS", bc.name)
		return
	}
	if _, known := c.declared["provider."+configuration]; hasAlias && !known {
		c.reportUndeclared(bc, c.Origins.Pos(v), "provider."+configuration)
	}
}

func (c *checker) checkModuleProviders(bc blockContext, v value.Value) {
	if v.Kind() != value.Map {
		c.reportError(bc, v, "providers must be a map, not %s", v.Kind().Describe())
	}
	for _, e := range v.Entries() {
		c.parseTraversal(bc, e.Key)
		c.checkProviderReference(bc, e.Value)
	}
}
