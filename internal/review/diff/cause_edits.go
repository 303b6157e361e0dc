package diff

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/align"
	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// buildFiles is the files of one build, each compared with its counterpart in the other build.
type buildFiles struct {
	origins      *provenance.Origins
	byPath       map[string]*diag.File // the files that the build read
	counterparts map[string]*diag.File // the other build's version of each path that has one
	edits        map[string]*fileEdits // by path, computed on first use
	other        *buildFiles
	isOld        bool
	// isUnchanged is Options.IsUnchanged.
	isUnchanged func(path string) bool
	// excludedHunk is a hunk that the search treats as unedited.
	excludedHunk hunk

	// These are computed on first use.
	editsByFileName map[string]editedLine
	pathsByContent  map[string]string // the path of each edited file, by its text
}

// fileEdits lists the lines of a file that are not in its counterpart. Line numbers start at 1.
type fileEdits struct {
	file, counterpart *diag.File
	lines             []string
	editedLines       []int // in order
	// replacementLines maps each edited line to the counterpart's line that replaces it, or 0.
	replacementLines map[int]int
	// unchangedLines lists the counterpart's unedited lines, in order. It is nil if the files are equal.
	unchangedLines []int
}

// pairBuildFiles pairs each file of two builds with its counterpart.
func pairBuildFiles(oldOrigins, newOrigins *provenance.Origins) (oldFiles, newFiles *buildFiles) {
	oldFiles, newFiles = newBuildFiles(oldOrigins), newBuildFiles(newOrigins)
	oldFiles.isOld = true
	oldFiles.other, newFiles.other = newFiles, oldFiles

	// The files of two compared directories have different paths, so they are paired by longest common suffix.
	oldPaths, newPaths := slices.Sorted(maps.Keys(oldFiles.byPath)), slices.Sorted(maps.Keys(newFiles.byPath))
	maxSegments := 0
	for _, path := range slices.Concat(oldPaths, newPaths) {
		maxSegments = max(maxSegments, len(splitPath(path)))
	}
	for segmentCount := maxSegments; segmentCount >= 0 && len(oldPaths) > 0 && len(newPaths) > 0; segmentCount-- {
		for oldPath, newPath := range pairBySuffix(oldPaths, newPaths, segmentCount) {
			newFiles.counterparts[newPath] = oldFiles.byPath[oldPath]
			oldFiles.counterparts[oldPath] = newFiles.byPath[newPath]
		}
		oldPaths = slices.DeleteFunc(oldPaths, oldFiles.hasCounterpart)
		newPaths = slices.DeleteFunc(newPaths, newFiles.hasCounterpart)
	}
	return oldFiles, newFiles
}

// pairBySuffix maps each old path to a new path with the same last segmentCount segments. Each is paired once.
func pairBySuffix(oldPaths, newPaths []string, segmentCount int) map[string]string {
	unpaired := map[string][]string{}
	for _, path := range oldPaths {
		suffix := getPathSuffix(path, segmentCount)
		unpaired[suffix] = append(unpaired[suffix], path)
	}
	pairs := map[string]string{}
	for _, path := range newPaths {
		suffix := getPathSuffix(path, segmentCount)
		if candidates := unpaired[suffix]; len(candidates) > 0 {
			pairs[candidates[0]] = path
			unpaired[suffix] = candidates[1:]
		}
	}
	return pairs
}

func newBuildFiles(o *provenance.Origins) *buildFiles {
	return &buildFiles{
		origins: o, byPath: o.UsedFiles(), counterparts: map[string]*diag.File{}, edits: map[string]*fileEdits{},
	}
}

func (s *buildFiles) hasCounterpart(path string) bool { return s.counterparts[path] != nil }

func splitPath(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// getPathSuffix returns the last count segments of path, or its extension if count is 0.
func getPathSuffix(path string, count int) string {
	if count == 0 {
		return filepath.Ext(path)
	}
	parts := splitPath(path)
	return strings.Join(parts[max(0, len(parts)-count):], "/")
}

// getEdits returns the edits of the file at a path, or nil if the build did not read it.
func (s *buildFiles) getEdits(path string) *fileEdits {
	if s.edits[path] == nil && s.byPath[path] != nil {
		s.edits[path] = compareFiles(s.byPath[path], s.counterparts[path], s.isOld)
	}
	return s.edits[path]
}

// compareFiles finds the edits of file. If counterpart is nil, every line is edited.
func compareFiles(file, counterpart *diag.File, isOld bool) *fileEdits {
	e := &fileEdits{file: file, counterpart: counterpart, replacementLines: map[int]int{}}
	if counterpart != nil && counterpart.Text == file.Text {
		return e
	}
	e.lines = strings.Split(file.Text, "\n")
	var counterpartLines []string
	if counterpart != nil {
		counterpartLines = strings.Split(counterpart.Text, "\n")
	}
	editedInCounterpart := map[int]bool{}
	for _, m := range alignLines(e.lines, counterpartLines, isOld) {
		editedInCounterpart[m.New+1] = true
		if m.Old >= 0 {
			e.editedLines = append(e.editedLines, m.Old+1)
			e.replacementLines[m.Old+1] = m.New + 1
		}
	}
	for line := 1; line <= len(counterpartLines); line++ {
		if !editedInCounterpart[line] {
			e.unchangedLines = append(e.unchangedLines, line)
		}
	}
	return e
}

// alignLines returns the differing lines, with the file's as Old and its counterpart's as New. It always compares the
// old build with the new one, so that both agree on which of two equal lines is the edit.
func alignLines(lines, counterpartLines []string, isOld bool) []align.Match {
	if isOld {
		return align.DiffLines(lines, counterpartLines)
	}
	matches := align.DiffLines(counterpartLines, lines)
	for i, m := range matches {
		matches[i] = align.Match{Old: m.New, New: m.Old}
	}
	return matches
}

// getCounterpartLine returns the counterpart's line that corresponds to line, or 0.
func (e *fileEdits) getCounterpartLine(line int) int {
	if e.lines == nil {
		return line
	}
	editedBefore, isEdited := slices.BinarySearch(e.editedLines, line)
	if isEdited {
		return e.replacementLines[line]
	}
	if rank := line - 1 - editedBefore; rank < len(e.unchangedLines) {
		return e.unchangedLines[rank]
	}
	return 0
}

// locate returns the edits of the file that contains pos, and the line number. They are nil if there is no such file.
func (s *buildFiles) locate(pos diag.Pos) (*fileEdits, int) {
	file := s.origins.Files.File(pos)
	if file == nil || s.getEdits(file.Path) == nil {
		return nil, 0
	}
	line, _ := file.Line(file.Offset(pos))
	return s.getEdits(file.Path), line
}

// findEditAt returns pos if its line is edited.
func (s *buildFiles) findEditAt(pos diag.Pos) editedLine {
	e, line := s.locate(pos)
	if e == nil {
		return editedLine{}
	}
	if _, isEdited := e.replacementLines[line]; !isEdited {
		return editedLine{}
	}
	return s.newEditedLine(e, s.origins.Files.Position(pos))
}

// findLiteralEdit returns the edit in the source text of v. For a collection, only the first line counts.
func (s *buildFiles) findLiteralEdit(v value.Value) editedLine {
	if v.Is(value.Scalars) {
		return s.findScalarEdit(s.origins.Pos(v))
	}
	return s.findEditAt(s.origins.Pos(v))
}

// findScalarEdit is findEditAt for a scalar, which may continue on more deeply indented lines.
func (s *buildFiles) findScalarEdit(pos diag.Pos) editedLine {
	e, line := s.locate(pos)
	if e == nil {
		return editedLine{}
	}
	next, isEdited := slices.BinarySearch(e.editedLines, line)
	if isEdited || next == len(e.editedLines) {
		return s.findEditAt(pos)
	}
	first := e.lines[line-1]
	depth := len(first) - len(strings.TrimLeft(first, " -"))
	if s.origins.Files.Position(pos).Column == depth+1 {
		depth = strings.LastIndexByte(first[:depth], '-') // a list item only has to be indented more than its dash
		if depth < 0 {
			depth = max(0, getIndent(first)-1)
		}
	}
	for _, below := range e.lines[line:e.editedLines[next]] {
		if strings.TrimSpace(below) != "" && getIndent(below) <= depth {
			return editedLine{}
		}
	}
	return s.newEditedLine(e, getLineStart(e.file, e.editedLines[next], e.lines))
}

func getIndent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func getLineStart(file *diag.File, line int, lines []string) diag.Position {
	return diag.Position{File: file.Name, Line: line, Column: getIndent(lines[line-1]) + 1}
}

// findFileEdit returns the first edit of the file at path, or else the first line that only its counterpart has.
func (s *buildFiles) findFileEdit(path string) editedLine {
	e := s.getEdits(path)
	switch {
	case e == nil || e.lines == nil:
		return editedLine{}
	case len(e.editedLines) > 0:
		return s.newEditedLine(e, getLineStart(e.file, e.editedLines[0], e.lines))
	case e.counterpart != nil && len(s.other.getEdits(e.counterpart.Path).editedLines) > 0:
		return s.other.findFileEdit(e.counterpart.Path)
	}
	return editedLine{}
}
