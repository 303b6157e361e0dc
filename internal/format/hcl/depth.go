package hcl

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/value"
)

// The library's parser has no limit of its own, so text that nests very deeply would overflow the stack.

// IsTemplateWithinDepthLimit reports whether text is shallow enough for the library's template parser.
func IsTemplateWithinDepthLimit(text string) bool {
	return isWithinDepthLimit(text, hclsyntax.LexTemplate)
}

// IsExpressionWithinDepthLimit is IsTemplateWithinDepthLimit for a bare expression.
func IsExpressionWithinDepthLimit(text string) bool {
	return isWithinDepthLimit(text, hclsyntax.LexExpression)
}

func isWithinDepthLimit(text string, lex func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)) bool {
	// Each level takes at least one character, so short text needs no lexing.
	const maxUncheckedLength = 50_000
	if len(text) <= maxUncheckedLength {
		return true
	}
	tokens, _ := lex(value.UnsafeBytes(text), "", hcl.InitialPos) // The parser reports the same diagnostics.
	return findExcessiveNesting(tokens) < 0
}

// findExcessiveNesting returns the index of the first token that exceeds the depth limit, or -1.
func findExcessiveNesting(tokens hclsyntax.Tokens) int {
	var brackets, operators, directives int
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			brackets++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen:
			brackets = max(0, brackets-1)
		case hclsyntax.TokenTemplateSeqEnd:
			brackets = max(0, brackets-1)
			operators = 0
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion:
			operators++
		case hclsyntax.TokenComma, hclsyntax.TokenEqual, hclsyntax.TokenNewline:
			operators = 0
		}
		if i > 0 && tokens[i-1].Type == hclsyntax.TokenTemplateControl {
			directives = max(0, directives+getDepthDelta(string(token.Bytes)))
		}
		if brackets+operators+directives > value.MaxDepth {
			return i
		}
	}
	return -1
}

// getDepthDelta returns the change in nesting depth at the template directive keyword.
func getDepthDelta(keyword string) int {
	switch keyword {
	case "if", "for":
		return 1
	case "endif", "endfor":
		return -1
	}
	return 0
}
