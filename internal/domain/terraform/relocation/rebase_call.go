package relocation

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/domain/terraform/language"
)

// A rebase call is the call of replace() in which Terraform itself prepends the module's directory to a relative
// path. It returns an absolute path unchanged, and also one that already starts with that directory.

// pathSyntax is a regular expression for the start of a relative path.
type pathSyntax string

const (
	nonEmptyPath pathSyntax = `[^/\\~](?:[^:]|$)` // A colon follows a Windows drive letter.
	anyPath      pathSyntax = nonEmptyPath + `|$` // For fileset, "" is the working directory.
	moduleSource pathSyntax = `\.\.?[/\\]`
)

const rebasePatternStart = `/^(?:\Q`

// appliedRebase describes how a relative path has been rewritten.
type appliedRebase struct {
	*Relocation
	// prefix is the directory that a rebase call prepends, and by which it recognizes a rebased path.
	prefix string
	// preservesEmpty is set if the empty string is not rebased.
	preservesEmpty bool
}

// formatCall returns the rebase call for the source text of an expression.
func (r *appliedRebase) formatCall(expression string, syntax pathSyntax) string {
	pattern := rebasePatternStart + r.prefix + `\E(?:/|$)|(` + string(syntax) + `))/`
	replacement := strings.ReplaceAll(r.prefix, "$", "$$") + "/$1"
	return "replace(" + expression + ", " + quoteLiteral(pattern) + ", " + quoteLiteral(replacement) + ")"
}

// formatNullableCall is formatCall for an expression whose null and empty values must be preserved.
func (r *appliedRebase) formatNullableCall(expression string) string {
	return "((" + expression + ") == null ? null : " + r.formatCall(expression, nonEmptyPath) + ")"
}

// preservesRebasedModulePath reports whether the rebase call leaves the rebased path.module unchanged.
func (r *appliedRebase) preservesRebasedModulePath() bool { return r.prefix == "./"+r.relativeDir }

func newRebase(r *Relocation) *appliedRebase {
	// The rebased path.module must not be the prefix if, like "./..", it could start one of the module's own paths.
	if !strings.HasPrefix(r.relativeDir, "../") || strings.HasSuffix(r.relativeDir, "/..") {
		return &appliedRebase{Relocation: r, prefix: "././" + r.relativeDir}
	}
	return &appliedRebase{Relocation: r, prefix: "./" + r.relativeDir}
}

// ParseRebaseCall returns the directory that call prepends to its first argument, if call is a rebase call.
func ParseRebaseCall(call *hclsyntax.FunctionCallExpr) (prefix string, isRebaseCall bool) {
	if call.Name != "replace" || len(call.Args) != 3 {
		return "", false
	}
	pattern, _ := getStringLiteral(call.Args[1])
	pattern, isRebaseCall = strings.CutPrefix(pattern, rebasePatternStart)
	prefix, _, _ = strings.Cut(pattern, `\E(?:/|$)|(`)
	return prefix, isRebaseCall && prefix != pattern
}

func quoteLiteral(text string) string { return language.Escape(strconv.Quote(text)) }

// isRelativePath reports whether a rebase call would change text.
func isRelativePath(text string) bool {
	return text != "" && strings.Index(text, ":") != 1 && !strings.ContainsAny(text[:1], `/\~`)
}
