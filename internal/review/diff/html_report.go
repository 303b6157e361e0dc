package diff

import (
	"strings"

	"yisp/internal/diag"
	"yisp/internal/review/secrets"
)

// Lines returns the old and the new value as Text formats them, without the path, the indentation and the positions.
// Each line starts with ' ', '+' or '-'.
func (c Change) Lines() []string {
	var w textWriter
	w.writeChange(Change{Kind: c.Kind, Old: c.Old.withoutPosition(), New: c.New.withoutPosition()})
	const indentation = "     "
	var lines []string
	for line := range strings.Lines(w.String()) {
		lines = append(lines, line[:1]+strings.TrimPrefix(line[1:len(line)-1], indentation))
	}
	// Before the diff of a multiline string, Text has one line for the position of each side.
	if len(lines) > 2 && lines[0] == "-|" && lines[1] == "+|" {
		return lines[2:]
	}
	return lines
}

func (s *Side) withoutPosition() *Side {
	if s == nil {
		return nil
	}
	bare := *s
	bare.Position = diag.Position{}
	return &bare
}

// AddBuildsTo adds both builds to sources.
func (d *Diff) AddBuildsTo(sources *secrets.SourceRedactor) {
	sources.AddBuild(d.oldScope)
	sources.AddBuild(d.newScope)
	for _, c := range d.Changes {
		if c.Old != nil && c.New != nil {
			sources.AddRedacted(d.oldScope, c.Old.value)
			sources.AddRedacted(d.newScope, c.New.value)
		}
	}
}
