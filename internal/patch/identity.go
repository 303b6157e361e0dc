package patch

import (
	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// ObjectIdentifier is a SchemaFinder that also identifies its backend's objects.
type ObjectIdentifier interface {
	// Identify returns the identity of the object that v defines or refers to, if v specifies a kind.
	Identify(v value.Value) (Identity, bool)
}

// BlockListJoiner handles the entries that a deep merge must concatenate, such as Terraform's moved blocks.
type BlockListJoiner interface {
	// JoinBlockLists concatenates those entries of two maps. It returns base with them, and overlay without them.
	JoinBlockLists(base, overlay value.Value) (joined, rest value.Value, err error)
}

// Identity is the fields that identify an object. Kind and Name are values so that they keep their positions.
type Identity struct {
	Kind value.Value
	// Name is None when the map has none.
	Name value.Value
	// Scope distinguishes objects with the same kind and name, as a namespace does. It may be empty.
	Scope string
	// IsDefinition is false for a map that may only refer to an object.
	IsDefinition bool
}

func (id Identity) String() string {
	text := id.Kind.Text()
	if id.Name.Exists() {
		text += "/" + id.Name.Text()
	}
	if id.Scope != "" {
		text += " in " + id.Scope
	}
	return text
}

// hasDifferentName reports whether both have a name, and they differ in it or in a scope that both specify.
func (id Identity) hasDifferentName(other Identity) bool {
	if !id.Name.Exists() || !other.Name.Exists() {
		return false
	}
	otherScope := id.Scope != "" && other.Scope != "" && id.Scope != other.Scope
	return otherScope || id.Name.Text() != other.Name.Text()
}

// identityChecker rejects a merge that would combine two objects into one, and so lose one of them.
type identityChecker struct {
	identifier ObjectIdentifier
	origins    *provenance.Origins
	call       diag.Pos // the position of the merge
}

// check rejects objects of different kinds, and different objects from one file. An object from another file may rename
// the base, as that is the purpose of an override.
func (g *identityChecker) check(base, overlay value.Value) error {
	later, ok := g.identifier.Identify(overlay)
	if !ok {
		return nil
	}
	earlier, ok := g.identifier.Identify(base)
	if !ok || !earlier.IsDefinition && !later.IsDefinition {
		return nil
	}
	const patchHint = "to change each object of a list or a file, use k8s.patch"
	if earlier.Kind.Text() != later.Kind.Text() {
		return g.origins.Errorf(later.Kind,
			"merging %s into %s would combine objects of different kinds", later, earlier).
			AddRelated(g.origins.Pos(earlier.Kind), "the other object").
			Hint(patchHint).
			Hint("to change an object's kind, omit apiVersion from the later map")
	}
	if !earlier.hasDifferentName(later) || !g.areFromSameFile(earlier, later) {
		return nil
	}
	if g.isDefinedInsideCall(later) && !g.isDefinedInsideCall(earlier) {
		return nil // The call specialises a template that is bound above it.
	}
	return g.origins.Errorf(later.Name, "merging %s into %s would combine two objects from one file", later, earlier).
		AddRelated(g.origins.Pos(earlier.Name), "the other object").
		Hint(patchHint).
		Hint("to rename an object, omit apiVersion and kind from the later map")
}

// areFromSameFile reports whether one file contains both names or both kinds. Two objects that one function created
// have the same kind position, which does not identify their callers.
func (g *identityChecker) areFromSameFile(a, b Identity) bool {
	if g.isSameFile(g.origins.Pos(a.Name), g.origins.Pos(b.Name)) {
		return true
	}
	kindOfA, kindOfB := g.origins.Pos(a.Kind), g.origins.Pos(b.Kind)
	return kindOfA != kindOfB && g.isSameFile(kindOfA, kindOfB)
}

// isDefinedInsideCall reports whether the object's position is after the start of the call, as those of its arguments
// are.
func (g *identityChecker) isDefinedInsideCall(id Identity) bool {
	pos := g.origins.Pos(id.Kind)
	return pos > g.call && g.isSameFile(pos, g.call)
}

func (g *identityChecker) isSameFile(a, b diag.Pos) bool {
	file, other := g.origins.Files.File(a), g.origins.Files.File(b)
	if file == nil || other == nil {
		return false
	}
	// A program's output counts as one file, even where it maps to many, as a chart's maps to its templates.
	isOneOutput := file.CallSite != 0 && file.CallSite == other.CallSite && file.Path == other.Path
	return file == other || isOneOutput
}
