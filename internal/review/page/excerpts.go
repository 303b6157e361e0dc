package page

import (
	"slices"
	"strings"

	"yisp/internal/diag"
)

// contextLineCount is how many lines are included on each side of a line that the report references.
const contextLineCount = 2

// Why a file has no excerpts.
const (
	noFileReason    = "The report does not include this source."
	computedReason  = "This is the output of a program run during the build."
	ambiguousReason = "Several sources have this name, so none is shown."
)

// fileData is a referenced source file. It has excerpts, or else the reason for omitting them.
type fileData struct {
	Name           string    `json:"name"`
	Excerpts       []excerpt `json:"excerpts,omitempty"`
	OmissionReason string    `json:"omissionReason,omitempty"`
}

// excerpt is consecutive lines of a file, without comments and secrets.
type excerpt struct {
	FirstLine int    `json:"firstLine"`
	Text      string `json:"text"`
}

// listFiles returns the referenced files, each with only the referenced lines and their context.
func (t *tables) listFiles() []fileData {
	files := make([]fileData, len(t.files.items))
	for index, name := range t.files.items {
		files[index] = fileData{Name: name, OmissionReason: noFileReason}
	}
	lineNumbers := make([][]int, len(files))
	for _, p := range t.positions.items {
		lineNumbers[p[0]] = append(lineNumbers[p[0]], int(p[1]))
	}
	for set := range t.sources.FileSets() {
		for _, f := range set.Files() {
			index := t.files.ids[f.Name]
			if index == 0 || f.Text == "" {
				continue
			}
			if f.CallSite != 0 {
				files[index] = fileData{Name: f.Name, OmissionReason: computedReason}
				continue
			}
			excerpts := t.listExcerpts(set, f, lineNumbers[index])
			if files[index].OmissionReason == noFileReason {
				files[index] = fileData{Name: f.Name, Excerpts: excerpts}
			} else if !slices.Equal(files[index].Excerpts, excerpts) {
				files[index] = fileData{Name: f.Name, OmissionReason: ambiguousReason}
			}
		}
	}
	return files
}

// listExcerpts returns the lines of f at lineNumbers, with their context.
func (t *tables) listExcerpts(set *diag.FileSet, f *diag.File, lineNumbers []int) (excerpts []excerpt) {
	slices.Sort(lineNumbers)
	for len(lineNumbers) > 0 {
		first, last := max(1, lineNumbers[0]-contextLineCount), lineNumbers[0]+contextLineCount
		for ; len(lineNumbers) > 0 && lineNumbers[0]-contextLineCount <= last+1; lineNumbers = lineNumbers[1:] {
			last = lineNumbers[0] + contextLineCount
		}
		lines := t.sources.RedactLines(set, f, diag.Span{From: f.LineStart(first), To: f.LineStart(last + 1)})
		excerpts = append(excerpts, excerpt{FirstLine: first, Text: strings.Join(lines, "\n")})
	}
	return excerpts
}
