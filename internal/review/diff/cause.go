package diff

import (
	"cmp"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/provenance"
	"yisp/value"
)

// causeFinder finds the line that caused a change. It diffs the files of the two builds, and then follows the
// dependency traces of the differing values until it reaches an edited line.
type causeFinder struct {
	old, new domain.Build
	// These are computed at the first change, so that equal builds pay nothing for them.
	getSearch   func() *causeSearch
	getOnlyEdit func() editedLine
	// The removal of each deleted resource of a build, by short address.
	oldDeletions, newDeletions map[string]*provenance.Removal
}

func newCauseFinder(oldBuild, newBuild domain.Build, d domain.Domain, isUnchanged func(path string) bool) *causeFinder {
	c := &causeFinder{
		old: oldBuild, new: newBuild, oldDeletions: indexDeletions(oldBuild, d),
		newDeletions: indexDeletions(newBuild, d),
	}
	c.getSearch = sync.OnceValue(func() *causeSearch {
		oldSources, newSources := pairBuildFiles(oldBuild.Origins, newBuild.Origins)
		oldSources.isUnchanged, newSources.isUnchanged = isUnchanged, isUnchanged
		s := &causeSearch{old: newTraceIndex(oldSources), new: newTraceIndex(newSources), remainingSteps: initialBudget}
		s.cache = map[valuePair]editedLine{}
		s.cacheByExcluded = map[hunk]map[valuePair]editedLine{}
		s.old.otherIndex, s.new.otherIndex = s.new, s.old
		return s
	})
	c.getOnlyEdit = sync.OnceValue(func() editedLine {
		return findOnlyEdit(c.getSearch().old.buildFiles, c.getSearch().new.buildFiles)
	})
	return c
}

func indexDeletions(b domain.Build, d domain.Domain) map[string]*provenance.Removal {
	deletions := map[string]*provenance.Removal{}
	for removal := b.Origins.DeletedDocuments(); removal != nil; removal = removal.Next {
		for _, resource := range d.ListResources(domain.Build{Docs: []value.Value{removal.Value}, Origins: b.Origins}) {
			if resource.ShortAddress != "" && deletions[resource.ShortAddress] == nil {
				deletions[resource.ShortAddress] = removal
			}
		}
	}
	return deletions
}

// ancestorChain is a linked list of a value's keys and parents in both builds, innermost first.
type ancestorChain struct {
	parents valuePair
	// oldKey and newKey differ only on the path to a resource that has a different address in each build.
	oldKey, newKey string
	outer          *ancestorChain
	// These are the removals of a whole document from the build that lacks it.
	oldDeletion, newDeletion *provenance.Removal

	parentTraces *tracePair // computed on first use
}

// newChildAncestorChain returns the ancestry of the child at key.
func (loc location) newChildAncestorChain(key string) *ancestorChain {
	return &ancestorChain{parents: valuePair{old: loc.old, new: loc.new}, oldKey: key, newKey: key, outer: loc.ancestry}
}

// newAncestorChain returns the ancestry of a pair of resources.
func (c *causeFinder) newAncestorChain(p domain.Pair) *ancestorChain {
	a := &ancestorChain{}
	if !p.New.Value.Exists() {
		a.newDeletion = c.newDeletions[p.Old.ShortAddress]
	}
	if !p.Old.Value.Exists() {
		a.oldDeletion = c.oldDeletions[p.New.ShortAddress]
	}
	oldPath, newPath := p.Old.Path, p.New.Path
	if !p.New.Value.Exists() {
		newPath = oldPath
	} else if !p.Old.Value.Exists() {
		oldPath = newPath
	}
	if len(oldPath) != len(newPath) || len(oldPath) == 0 {
		return a
	}
	var inner *ancestorChain
	parents := valuePair{old: findDocument(p.Old, c.old, oldPath), new: findDocument(p.New, c.new, newPath)}
	for i := range oldPath {
		inner = &ancestorChain{parents: parents, oldKey: oldPath[i], newKey: newPath[i], outer: inner}
		parents = valuePair{old: parents.old.Child(oldPath[i]), new: parents.new.Child(newPath[i])}
	}
	return inner
}

// findDocument returns the document that contains resource, or else the one with the longest prefix of path.
func findDocument(resource domain.Resource, b domain.Build, path []string) value.Value {
	if len(resource.Ancestors) > 0 {
		return resource.Ancestors[0]
	}
	var best value.Value
	maxDepth := -1
	for _, doc := range b.Docs {
		depth := 0
		for v := doc; depth < len(path) && v.Child(path[depth]).Exists(); depth++ {
			v = v.Child(path[depth])
		}
		if depth > maxDepth {
			best = doc
			maxDepth = depth
		}
	}
	return best
}

// findCause returns the line that caused the change at loc, or the zero Position if that is uncertain.
func (c *causeFinder) findCause(loc location) diag.Position {
	s := c.getSearch()
	s.remainingSteps = max(s.remainingSteps, 0) + budgetPerChange
	found := c.findEdit(loc)
	if !found.exists() {
		return diag.Position{}
	}
	reference := cmp.Or(s.new.findReferenceEdit(found.edits), s.old.findReferenceEdit(found.edits))
	if reference.exists() || !s.new.isUnchangedFile(found.edits) {
		return c.getDisplayPosition(cmp.Or(reference, found), loc)
	}
	// The file is unchanged, so the cause is the edit that made only one build read it.
	isInclude := func(st traceStep) bool { return st.role == provenance.RoleIncluded }
	return c.getDisplayPosition(findFirst(
		c.findEntryPointEdit,
		func() editedLine {
			return s.searchAncestors(loc, func(_ *ancestorChain, t tracePair) editedLine {
				return s.searchEvents(t, isInclude, s.searchCall)
			})
		},
		c.getOnlyEdit,
	), loc)
}

// findEntryPointEdit returns the line that adds or deletes an entry point, if only one revision has it.
func (c *causeFinder) findEntryPointEdit() editedLine {
	s := c.getSearch()
	switch {
	case len(s.old.byPath) == 0:
		return s.new.findFirstEdit()
	case len(s.new.byPath) == 0:
		return s.old.findFirstEdit()
	}
	return editedLine{}
}

// findEdit runs the searches in decreasing order of confidence.
func (c *causeFinder) findEdit(loc location) editedLine {
	s := c.getSearch()
	v := valuePair{old: loc.old, new: loc.new}
	ownTraces := s.getTraces(v)
	removed := c.findEnclosingRemoval(loc)
	removals := tracePair{old: s.old.traceRemoval(removed.old), new: s.new.traceRemoval(removed.new)}
	findAncestorBranchChange := func() editedLine {
		return s.searchAncestors(loc, func(_ *ancestorChain, t tracePair) editedLine { return s.findBranchChange(t) })
	}
	isOverwritten := c.new.Origins.History(loc.new).Previous.Exists()
	return findFirst(
		func() editedLine { return s.findBranchChange(removals) },
		func() editedLine { return s.findEditedStep(removals, mayChangeValue) },
		func() editedLine { return s.findBranchChange(ownTraces) },
		func() editedLine {
			// A value that overwrote another is its own cause, regardless of what selected its parent.
			if isOverwritten {
				return editedLine{}
			}
			return findAncestorBranchChange()
		},
		func() editedLine { return s.findChangedReference(v, ownTraces) },
		func() editedLine { return s.searchInputsAndLiteral(v, ownTraces) },
		func() editedLine { return s.searchChildren(v) },
		findAncestorBranchChange,
		func() editedLine {
			return s.searchAncestors(loc, func(a *ancestorChain, _ tracePair) editedLine {
				return cmp.Or(s.findKeyEdit(a.parents, a.newKey), s.findKeyEdit(a.parents, a.oldKey))
			})
		},
		func() editedLine { return c.findIndirectEdit(loc, ownTraces, removals) },
		c.getOnlyEdit,
	)
}

// findIndirectEdit runs the searches that find any edit which may have affected the value. The first that finds one
// decides. The result is zero if that search can find several.
func (c *causeFinder) findIndirectEdit(loc location, ownTraces, removals tracePair) editedLine {
	s := c.getSearch()
	// A call that only processed an ancestor of the value is likely to have changed another part of it.
	isReference := func(st traceStep) bool { return st.event == nil }
	editedReference := func(_ *ancestorChain, t tracePair) editedLine { return s.findEditedStep(t, isReference) }
	for _, find := range []func() editedLine{
		func() editedLine {
			return cmp.Or(s.findEditedStep(ownTraces, mayChangeValue), s.searchAncestors(loc, editedReference))
		},
		func() editedLine { return s.searchEvents(removals, acceptAnyStep, s.searchCall) },
		func() editedLine { return s.searchAllDependencies(valuePair{old: loc.old, new: loc.new}, ownTraces) },
		func() editedLine {
			return s.searchAncestors(loc, func(a *ancestorChain, t tracePair) editedLine {
				return s.searchAllDependencies(a.parents, t)
			})
		},
	} {
		f := find()
		switch {
		case !f.exists():
		case c.getOnlyEdit().exists() || !s.findExcludingHunk(f.getHunk(), find).exists():
			return f
		default:
			return editedLine{}
		}
	}
	return editedLine{}
}

// searchAncestors calls find for the ancestors of loc, innermost first, until it returns an edit.
func (s *causeSearch) searchAncestors(loc location, find func(*ancestorChain, tracePair) editedLine) editedLine {
	for a := loc.ancestry; a != nil; a = a.outer {
		if a.parentTraces == nil {
			a.parentTraces = new(s.getTraces(a.parents))
		}
		if f := find(a, *a.parentTraces); f.exists() {
			return f
		}
	}
	return editedLine{}
}

// getDisplayPosition returns the position to report for found.
func (c *causeFinder) getDisplayPosition(found editedLine, loc location) diag.Position {
	valuePosition := c.new.Origins.Position(loc.new)
	if !loc.new.Exists() {
		valuePosition = c.old.Origins.Position(loc.old)
	}
	switch {
	case found.Position == valuePosition:
		return valuePosition
	case loc.old.Len() > 0 && loc.new.Len() > 0 && found.File == valuePosition.File && found.Line == valuePosition.Line:
		return valuePosition // only the order differs, and all of it is on that line
	}
	return cmp.Or(found.replacedBy, found.Position)
}

// removalPair has the operation, if any, that removed a value from the build that lacks it.
type removalPair struct{ old, new *provenance.Removal }

// findEnclosingRemoval finds the removal of the value at loc, or of one of its ancestors.
func (c *causeFinder) findEnclosingRemoval(loc location) removalPair {
	child := valuePair{old: loc.old, new: loc.new}
	for a := loc.ancestry; a != nil; a = a.outer {
		switch {
		case a.oldDeletion != nil || a.newDeletion != nil:
			return removalPair{old: a.oldDeletion, new: a.newDeletion}
		case !child.new.Exists() && a.parents.new.Exists():
			return removalPair{new: findRemoval(c.new.Origins, a.parents.new, a.oldKey, child.old)}
		case !child.old.Exists() && a.parents.old.Exists():
			return removalPair{old: findRemoval(c.old.Origins, a.parents.old, a.newKey, child.new)}
		}
		child = a.parents
	}
	return removalPair{}
}

// findRemoval returns the operation that removed child from parent, or nil.
func findRemoval(o *provenance.Origins, parent value.Value, key string, child value.Value) *provenance.Removal {
	// Searching all of a long list of removals for each child would be quadratic.
	const maxSearched = 1000
	removal := o.History(parent).Removed
	for range maxSearched {
		if removal == nil {
			return nil
		}
		if parent.Kind() == value.Map && removal.Segment == key {
			return removal
		}
		if parent.Kind() == value.List && isSameItem(removal.Value, child) {
			return removal
		}
		removal = removal.Next
	}
	return nil
}

func isSameItem(a, b value.Value) bool {
	nameA, hasNameA := a.FieldIdentity(value.NameField)
	nameB, hasNameB := b.FieldIdentity(value.NameField)
	return hasNameA && hasNameB && nameA == nameB || value.Equal(a, b)
}
