package eval

import (
	"slices"

	"yisp/internal/format"
	"yisp/value"
)

// HasOnlyDefinitions reports whether a file exports names and cannot produce a document. It evaluates nothing, so it is
// false for a file whose conditions happen to omit every document, and for one with errors.
func (t *Thread) HasOnlyDefinitions(name string) bool {
	p, err := t.getProgram(name, format.YAML())
	if err != nil || len(p.errs) > 0 || len(p.exports) == 0 {
		return false
	}
	return !slices.ContainsFunc(p.docs, mayProduceDocument)
}

// mayProduceDocument reports whether a top-level expression can evaluate to anything but null, a function or a type.
func mayProduceDocument(o operand) bool {
	switch e := o.expr.(type) {
	case nil:
		return !o.constant.Is(value.Nulls | value.Funcs | value.Types)
	case *anchorExpr:
		return mayProduceDocument(e.operand)
	case *letExpr:
		return mayProduceDocument(e.body)
	case *function:
		return false
	case *builtinCall:
		return e.name != "schema"
	}
	return true
}
