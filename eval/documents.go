package eval

import (
	"slices"

	"yisp/internal/diag"
	"yisp/value"
)

// This file rejects the programs in which a document would silently be missing from the output.

// documentInfo is the resolver's static information about one document.
type documentInfo struct {
	pos  diag.Pos
	name string // the reference, if the document is only that
	// isDefinition is set if the document binds a name, or is a literal function or type.
	isDefinition bool
	// unusedLets are the names that a let in the document binds for the rest of the file, and that nothing refers to.
	unusedLets []variable
}

// listUnusedLets returns those of bindings that come from a let and are unused. The whole file must be resolved.
func listUnusedLets(bindings []*binding) []variable {
	return toVariables(slices.DeleteFunc(bindings, func(b *binding) bool { return b.kind != Let || b.isUsed }))
}

// rejectDiscardedDefinition rejects a function or a type as the value of a document that does not define it.
func (info documentInfo) rejectDiscardedDefinition(v value.Value) error {
	if !v.Is(value.Funcs|value.Types) || info.isDefinition {
		return nil
	}
	err := diag.Errorf(info.pos, "this document is %s, which is not written to the output", v.Kind().Describe())
	if info.name != "" {
		return err.Hint("to call it, write !%s", info.name)
	}
	return err.Hint("call it, or bind it to a name with &name")
}

// rejectMissingDocumentSeparator rejects a let whose unused names are the fields of an object, as happens when the ---
// between the two is missing.
func (t *Thread) rejectMissingDocumentSeparator(info documentInfo) error {
	if len(info.unusedLets) == 0 || t.FindDocumentKey == nil {
		return nil
	}
	entries := make([]value.Entry, len(info.unusedLets))
	for i, unused := range info.unusedLets {
		key := value.NewString(unused.name).At(value.Origin(unused.pos))
		entries[i] = value.Entry{Key: key, Value: t.stack[t.base+unused.slot]}
	}
	key := t.FindDocumentKey(value.NewMap(entries...))
	if !key.Exists() {
		return nil
	}
	return t.Origins.Errorf(key, "%s is bound by the let above, so this object is not in the output", key.Str()).
		AddRelated(info.pos, "the let").
		Hint("put a line with --- before the object")
}
