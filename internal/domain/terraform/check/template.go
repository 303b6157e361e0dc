package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	hclformat "yisp/internal/format/hcl"
	"yisp/value"
)

// parsedTemplate is the information that validation needs from a template.
type parsedTemplate struct {
	// errorMessage and errorOffset describe the syntax error, if there is one.
	errorMessage string
	errorOffset  int
	// isString is set if the result is certainly a string. A lone ${x} has the type of x.
	isString   bool
	references []reference
}

// checkTemplate checks the string v, and returns its parsed form, or nil if it is only literal text.
func (c *checker) checkTemplate(bc blockContext, v value.Value) *parsedTemplate {
	bc.rule = ruleInvalidExpression
	text := v.Str()
	if bc.isLiteral {
		return nil
	}
	if !language.IsTemplate(text) {
		c.checkMissingInterpolation(bc, v)
		c.checkBase64Interpolation(bc, v)
		return nil
	}
	e := c.templates[text]
	if e == nil {
		e = parseTemplate(text)
		c.templates[text] = e
	}
	if e.errorMessage != "" {
		c.reportInvalidTemplate(bc, v, e)
	}
	c.checkJSONInterpolation(bc, v)
	for _, ref := range e.references {
		c.checkReference(bc, v, ref)
	}
	return e
}

const escapeHint = "for a literal ${, write $${, or use terraform.escape"

func (c *checker) reportInvalidTemplate(bc blockContext, v value.Value, e *parsedTemplate) {
	diagnostic := c.addDiagnostic(&c.Errors, bc, c.locateInString(v, e.errorOffset),
		"the template in "+bc.name+" is not valid: "+e.errorMessage)
	switch rest := v.Str()[min(e.errorOffset, len(v.Str())):]; {
	case strings.HasPrefix(rest, `\`):
		diagnostic.hint("a JSON string cannot contain an expression with quotes; generate it with terraform.jsonencode")
	case strings.Contains(v.Str(), "${"):
		diagnostic.hint(escapeHint)
	default:
		diagnostic.hint("for a literal %%{, write %%%%{, or use terraform.escape")
	}
}

// locateInString returns the position of the byte at offset in the string v, or that of v if it was computed.
func (c *checker) locateInString(v value.Value, offset int) diag.Pos {
	text, pos := v.Str(), c.Origins.Pos(v)
	if offset >= len(text) || c.isCountOnly {
		return pos
	}
	if c.mappedString != v {
		c.mappedString, c.sourceMap = v, diag.NewSourceMap(c.Origins.Files.File(pos), pos, text)
	}
	return c.sourceMap.SearchPos(offset)
}

func parseTemplate(text string) *parsedTemplate {
	if !hclformat.IsTemplateWithinDepthLimit(text) {
		return &parsedTemplate{}
	}
	expr, diagnostics := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		e := &parsedTemplate{errorMessage: summarizeFirstError(diagnostics)}
		if subject := diagnostics[0].Subject; subject != nil {
			e.errorOffset = subject.Start.Byte
		}
		return e
	}
	_, isSingleInterpolation := expr.(*hclsyntax.TemplateWrapExpr)
	return &parsedTemplate{isString: !isSingleInterpolation, references: findReferences(expr)}
}

// parseBareExpression parses an expression without ${}, or returns an error message.
func parseBareExpression(text string) (expr hclsyntax.Expression, errorMessage string) {
	if !hclformat.IsExpressionWithinDepthLimit(text) {
		return nil, "it nests too deeply"
	}
	expr, diagnostics := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	return expr, summarizeFirstError(diagnostics)
}

// summarizeFirstError returns the first sentence about the first of the diagnostics, or "" if none is an error.
func summarizeFirstError(diagnostics hcl.Diagnostics) string {
	if !diagnostics.HasErrors() {
		return ""
	}
	sentence, _, _ := strings.Cut(cmp.Or(diagnostics[0].Detail, diagnostics[0].Summary), "\n")
	sentence, _, _ = strings.Cut(sentence, ". ")
	return strings.ToLower(sentence[:1]) + strings.TrimSuffix(sentence[1:], ".")
}

// checkMissingInterpolation warns about a literal string that is exactly a known reference.
func (c *checker) checkMissingInterpolation(bc blockContext, v value.Value) {
	text := v.Str()
	root, rest, dotted := strings.Cut(text, ".")
	if !dotted || bc.isSecret || strings.ContainsAny(text, " /:\n") {
		return
	}
	if !c.startsWithKnownReference(bc, root, rest) {
		return
	}
	if _, errorMessage := parseBareExpression(text); errorMessage == "" {
		c.reportWarning(bc, v,
			"%s is a literal string here, though it looks like a reference", text).hint("did you mean ${%s}?", text)
	}
}

// startsWithKnownReference reports whether the text root.rest starts with a name that is declared or built in.
func (c *checker) startsWithKnownReference(bc blockContext, root, rest string) bool {
	name := rest
	if end := strings.IndexAny(rest, ".["); end >= 0 {
		name = rest[:end]
	}
	switch {
	case slices.Contains(bc.iterators, root):
		return name == "key" || name == "value"
	case root == "data" || root == "ephemeral":
		return len(rest) > len(name) && c.startsWithKnownReference(bc, root+"."+name, rest[len(name)+1:])
	case root == "each" && bc.hasEach, root == "count" && bc.hasCount, root == "path":
		return slices.Contains(listBuiltInAttributes(root), name)
	case root == "var" && !c.IsWholeModule:
		return true
	}
	block, known := c.declared[root+"."+name]
	return known && isReferable(block)
}
