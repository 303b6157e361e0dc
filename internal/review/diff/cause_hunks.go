package diff

import (
	"cmp"
	"encoding/base64"
	"maps"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"yisp/internal/diag"
	"yisp/value"
)

// editedLine is the result of a search. The zero value means that none was found.
type editedLine struct {
	diag.Position
	edits *fileEdits
	// replacedBy is set for a line of the old build that a new line replaces.
	replacedBy diag.Position
}

func (f editedLine) exists() bool { return f.Line > 0 }

// hunk is a run of adjacent edited lines.
type hunk struct {
	edits       *fileEdits
	first, last int
}

func (f editedLine) getHunk() hunk {
	// Along a run, the difference between a line and its index among the edited lines is constant.
	edited := f.edits.editedLines
	index, _ := slices.BinarySearch(edited, f.Line)
	first := sort.Search(len(edited), func(i int) bool { return edited[i]-i >= f.Line-index })
	end := sort.Search(len(edited), func(i int) bool { return edited[i]-i > f.Line-index })
	return hunk{edits: f.edits, first: edited[first], last: edited[end-1]}
}

// containsLine reports whether line, or its counterpart, is in the hunk.
func (h hunk) containsLine(e *fileEdits, line int) bool {
	if h.edits != nil && e.counterpart == h.edits.file {
		e, line = h.edits, e.replacementLines[line]
	}
	return e == h.edits && h.first <= line && line <= h.last
}

func (s *buildFiles) newEditedLine(e *fileEdits, position diag.Position) editedLine {
	if s.excludedHunk.containsLine(e, position.Line) {
		return editedLine{}
	}
	line := e.replacementLines[position.Line]
	if !s.isOld || line == 0 {
		return editedLine{Position: position, edits: e}
	}
	counterpart := s.other.getEdits(e.counterpart.Path)
	return editedLine{Position: position, edits: e, replacedBy: getLineStart(counterpart.file, line, counterpart.lines)}
}

// findOnlyEdit returns the edit between two builds if there is exactly one hunk, ignoring comments. It must then be the
// cause of every change.
func findOnlyEdit(oldFiles, newFiles *buildFiles) editedLine {
	newHunks, oldHunks := newFiles.listHunkStarts(), oldFiles.listHunkStarts()
	oldHunks = slices.DeleteFunc(oldHunks, func(f editedLine) bool { return f.replacedBy.Line > 0 })
	if all := slices.Concat(newHunks, oldHunks); len(all) == 1 {
		return all[0]
	}
	return editedLine{}
}

// listHunkStarts returns the first line of each hunk.
func (s *buildFiles) listHunkStarts() []editedLine {
	var starts []editedLine
	for _, path := range slices.Sorted(maps.Keys(s.byPath)) {
		e := s.getEdits(path)
		if !s.hasAuthoredEdits(e) {
			continue
		}
		previous := -1
		for _, line := range e.editedLines {
			if isBlankOrComment(e.lines[line-1]) {
				continue
			}
			if line != previous+1 {
				starts = append(starts, s.newEditedLine(e, getLineStart(e.file, line, e.lines)))
			}
			previous = line
		}
	}
	return starts
}

func isBlankOrComment(line string) bool {
	text := strings.TrimSpace(line)
	return text == "" || strings.HasPrefix(text, "#")
}

// findReferenceEdit returns, for a file that only one build read, the edited line that names it or its directory. The
// file itself may be unchanged.
func (s *buildFiles) findReferenceEdit(e *fileEdits) editedLine {
	name := filepath.Base(e.file.Path)
	if s.byPath[e.file.Path] != e.file || e.counterpart != nil && filepath.Base(e.counterpart.Path) == name &&
		!s.isUnchangedFile(e) {
		return editedLine{}
	}
	if s.editsByFileName == nil {
		s.editsByFileName = s.indexEditsByFileName()
	}
	found := cmp.Or(s.editsByFileName[name], s.editsByFileName[filepath.Base(filepath.Dir(e.file.Path))+"/"])
	if found.edits == e {
		return editedLine{}
	}
	found.replacedBy = diag.Position{} // That line does not name the file.
	return found
}

// isUnchangedFile reports whether a file is known to be equal in both revisions, though it differs from its
// counterpart.
func (s *buildFiles) isUnchangedFile(e *fileEdits) bool {
	return s.isUnchanged != nil && (e.counterpart == nil ||
		e.counterpart.Path != e.file.Path) && s.isUnchanged(e.file.Path)
}

// hasAuthoredEdits reports whether the edited lines of a file are known to have been written by the change.
// Otherwise an edit elsewhere made the build read it.
func (s *buildFiles) hasAuthoredEdits(e *fileEdits) bool {
	if s.isUnchanged == nil {
		return e.counterpart != nil
	}
	return !s.isUnchangedFile(e)
}

// findFirstEdit returns the first edited line of the first file that has one. For an entry point that only one revision
// has, that is in the entry point's own file.
func (s *buildFiles) findFirstEdit() editedLine {
	for _, file := range s.origins.Files.Files() {
		if e := s.getEdits(file.Path); e != nil && s.hasAuthoredEdits(e) && len(e.editedLines) > 0 {
			return s.findFileEdit(file.Path)
		}
	}
	return editedLine{}
}

// indexEditsByFileName maps the last segment of each path-like word on an edited line to that line. A name without an
// extension may be a directory, and gets a trailing slash.
func (s *buildFiles) indexEditsByFileName() map[string]editedLine {
	editsByName := map[string]editedLine{}
	isPathDelimiter := func(r rune) bool { return strings.ContainsRune(" \t\r\"'[]{},=#", r) }
	for _, path := range slices.Sorted(maps.Keys(s.byPath)) {
		e := s.getEdits(path)
		if !s.hasAuthoredEdits(e) {
			continue
		}
		for _, line := range e.editedLines {
			for _, word := range strings.FieldsFunc(e.lines[line-1], isPathDelimiter) {
				name := filepath.Base(word)
				if strings.Contains(name, "*") {
					name = filepath.Base(filepath.Dir(word)) // a glob refers to its directory
				}
				if filepath.Ext(name) == "" {
					name += "/"
				}
				editsByName[name] = cmp.Or(editsByName[name], s.newEditedLine(e, getLineStart(e.file, line, e.lines)))
			}
		}
	}
	return editsByName
}

// findContentEdit returns the first edit of the file whose whole content is text, verbatim or in base64.
func (s *buildFiles) findContentEdit(text value.Value) editedLine {
	if s.pathsByContent == nil {
		s.pathsByContent = map[string]string{}
		for _, path := range slices.Sorted(maps.Keys(s.byPath)) {
			if e := s.getEdits(path); e.counterpart != nil && e.lines != nil && e.file.Text != "" {
				s.pathsByContent[e.file.Text] = path
				s.pathsByContent[base64.StdEncoding.EncodeToString(value.UnsafeBytes(e.file.Text))] = path
			}
		}
	}
	return s.findFileEdit(s.pathsByContent[text.Str()])
}
