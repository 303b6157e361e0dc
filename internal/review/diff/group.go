package diff

import (
	"fmt"
	"slices"
	"strings"

	"yisp/internal/diag"
)

// Review is the changes in many entry points.
type Review struct {
	// Changed lists the entry points that differ, sorted by name.
	Changed []EntryPointDiff
	// Compared counts the changed and unchanged entry points.
	Compared int
	// FailingEntries are the entry points that fail to evaluate with the same error before and after the change.
	FailingEntries []string
	// UnreadFiles are the changed configuration files that no compared entry point read.
	UnreadFiles []string
	// OldPrefix precedes the file names of the old builds, as in "main:".
	OldPrefix string
	Warnings  []diag.Problem
}

// groupedChange is a change with all the entry points and resources in which it has the same text.
type groupedChange struct {
	Change
	entryPoints, resources, shortAddresses orderedSet
}

// orderedSet is a set of names in insertion order.
type orderedSet struct {
	list    []string
	members map[string]bool
}

func (n *orderedSet) add(name string) {
	if n.members == nil {
		n.members = map[string]bool{}
	}
	if !n.members[name] {
		n.members[name] = true
		n.list = append(n.list, name)
	}
}

// causeGroup is the changes that one line causes.
type causeGroup struct {
	cause       diag.Position
	entryPoints orderedSet
	changes     []*groupedChange
	byText      map[string]*groupedChange
}

// groupByCause groups the changes by cause. It skips entry points that are added or removed as a whole.
func (r Review) groupByCause() []*causeGroup {
	var groups []*causeGroup
	byLine := map[diag.Position]*causeGroup{}
	for _, entryPoint := range r.Changed {
		if entryPoint.State != Existing && entryPoint.State != Broken || len(entryPoint.Changes) == 0 {
			continue
		}
		toNewLine := entryPoint.newLineMapper()
		for _, c := range entryPoint.Changes {
			// The old and the new version of an edited line are one cause.
			line := diag.Position{File: c.Cause.File, Line: c.Cause.Line}
			isOld := strings.HasPrefix(line.File, r.OldPrefix)
			if isOld {
				line = toNewLine(line)
			}
			if byLine[line] == nil {
				byLine[line] = &causeGroup{cause: c.Cause, byText: map[string]*groupedChange{}}
				groups = append(groups, byLine[line])
			}
			if !isOld && byLine[line].cause.File != line.File {
				byLine[line].cause = c.Cause
			}
			byLine[line].add(entryPoint.Name, c)
		}
	}
	return groups
}

// newLineMapper returns a function that maps a line of the old build to its counterpart in the new one. A deleted line
// maps to itself.
func (d *Diff) newLineMapper() func(diag.Position) diag.Position {
	oldFiles := d.causes.getSearch().old.buildFiles
	paths := map[string]string{}
	for path, file := range oldFiles.byPath {
		paths[file.Name] = path
	}
	return func(line diag.Position) diag.Position {
		edits := oldFiles.getEdits(paths[line.File])
		if edits == nil || edits.counterpart == nil || edits.getCounterpartLine(line.Line) == 0 {
			return line
		}
		return diag.Position{File: edits.counterpart.Name, Line: edits.getCounterpartLine(line.Line)}
	}
}

func (g *causeGroup) add(entryPoint string, c Change) {
	text := strings.Join(append(c.Lines(), c.Pointer, string(c.Kind)), "\n")
	e := g.byText[text]
	if e == nil {
		e = &groupedChange{Change: c}
		g.byText[text] = e
		g.changes = append(g.changes, e)
	}
	e.Old = e.Old.keepCommonPosition(c.Old)
	e.New = e.New.keepCommonPosition(c.New)
	e.entryPoints.add(entryPoint)
	e.resources.add(c.Resource)
	e.shortAddresses.add(c.shortAddress)
	g.entryPoints.add(entryPoint)
}

// keepCommonPosition returns s, without its position unless other has the same one.
func (s *Side) keepCommonPosition(other *Side) *Side {
	if s == nil || s.Position == other.Position {
		return s
	}
	return s.withoutPosition()
}

// formatLabel lists the resources of e, and its entry points unless they are all those of g.
func (e *groupedChange) formatLabel(g *causeGroup) string {
	label := e.Resource
	if len(e.resources.list) > 1 {
		isEmpty := func(short string) bool { return short == "" }
		label = diag.FormatNames(slices.DeleteFunc(slices.Clone(e.shortAddresses.list), isEmpty))
	}
	if len(e.entryPoints.list) < len(g.entryPoints.list) {
		label = strings.TrimSpace(label + "  (" + strings.Join(e.entryPoints.list, ", ") + ")")
	}
	return label
}

// section is a collapsible part of a review.
type section struct {
	title string
	text  string
}

func (r Review) listSections(color bool) []section {
	sections := convertNotices(r.Notices())
	for _, g := range r.groupByCause() {
		entries := formatEntryPointCount(len(g.entryPoints.list))
		title := fmt.Sprintf("%s changes %s", g.cause, entries)
		if g.cause.File == "" {
			title = "changes with no definite cause in " + entries
		}
		sections = append(sections, section{title: title, text: g.formatText(color)})
	}
	titles := map[State]string{Created: "%s is new", Deleted: "%s was deleted", Fixed: "%s builds again"}
	for _, entryPoint := range r.Changed {
		if title, isComplete := titles[entryPoint.State]; isComplete {
			w := textWriter{colorizer: diag.Colorizer(color)}
			w.writeChanges(entryPoint.Changes)
			sections = append(sections, section{title: fmt.Sprintf(title, entryPoint.Name), text: w.String()})
		}
	}
	return sections
}

func (g *causeGroup) formatText(color bool) string {
	w := textWriter{colorizer: diag.Colorizer(color)}
	w.writeList("in", g.entryPoints.list)
	previous := ""
	for i, e := range g.changes {
		c := e.Change
		c.Resource = e.formatLabel(g)
		if i == 0 || c.Resource != previous || c.Pointer == "" {
			w.WriteString("\n")
			w.writeHeading(c)
		}
		previous = c.Resource
		c.Cause = diag.Position{} // The title shows it.
		w.writeChange(c)
	}
	return w.String()
}

// writeList writes word and then names, wrapping long lines.
func (w *textWriter) writeList(word string, names []string) {
	const width = 110
	line := word
	for i, name := range names {
		if i > 0 && len(line)+len(name) > width {
			w.writeLine(' ', line, diag.Position{})
			line = strings.Repeat(" ", len(word))
		}
		line += " " + name
		if i < len(names)-1 {
			line += ","
		}
	}
	w.writeLine(' ', line, diag.Position{})
}

// listDestructiveChanges returns the changes that destroy resources, each address prefixed with its entry point.
func (r Review) listDestructiveChanges() []Change {
	var destructive []Change
	for _, entryPoint := range r.Changed {
		for _, c := range entryPoint.Changes {
			if len(c.Destroyed) == 0 {
				continue
			}
			c.Destroyed = slices.Clone(c.Destroyed)
			for i := range c.Destroyed {
				c.Destroyed[i].Address = entryPoint.Name + ": " + c.Destroyed[i].Address
			}
			destructive = append(destructive, c)
		}
	}
	return destructive
}

// Summary counts the changed entry points.
func (r Review) Summary() string {
	summary := fmt.Sprintf("Changes in %d of %s", len(r.Changed), formatEntryPointCount(r.Compared)) +
		summarizeDestroyed(r.listDestructiveChanges())
	return summary + r.summarizeNotices()
}

func formatEntryPointCount(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", n)
}

// Text formats the changes grouped by cause. A change that many entry points share is shown once.
func (r Review) Text(color bool) string {
	if len(r.Changed) == 0 && len(r.Notices()) == 0 {
		return ""
	}
	w := textWriter{colorizer: diag.Colorizer(color)}
	w.writeDestroyed(r.listDestructiveChanges())
	w.writeSections(r.listSections(color))
	return w.String() + r.Summary() + "\n"
}
