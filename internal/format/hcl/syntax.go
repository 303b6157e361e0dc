package hcl

import (
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/limit"
	"yisp/value"
)

// ParseTemplate parses text as a template. It rejects one that is invalid, or too deeply nested for the parser.
func ParseTemplate(text string) (hclsyntax.Expression, error) {
	if !IsTemplateWithinDepthLimit(text) {
		return nil, limit.NewDepthError()
	}
	template, diagnostics := hclsyntax.ParseTemplate(value.UnsafeBytes(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, errors.New(strings.ToLower(diagnostics[0].Summary))
	}
	return template, nil
}

// GetFunctionName returns the name of the function that call invokes, without the optional core:: namespace.
func GetFunctionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}
