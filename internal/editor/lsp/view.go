package lsp

import (
	"context"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/review/secrets"
	"yisp/loader"
)

// A projectView is a project together with the editor's open documents. It lasts for one request, check or build.
type projectView struct {
	*Project
	openDocuments documents

	// These are set only for a request.
	ctx     context.Context
	doc     *document
	outline *eval.Outline
	cursor  diag.Pos

	// redactor is created on first use.
	redactor *secrets.Redactor
	// firstSymbols caches the results of indexFirstSymbolByLine.
	firstSymbols map[*eval.Outline]map[int]diag.Pos
}

// getRange returns the file and the range of the given bytes. The name is empty if they are in no local file.
func (v *projectView) getRange(pos diag.Pos, length int) (name string, r Range) {
	file := v.Loader.Files.File(pos)
	if file == nil || file.Path == "" || loader.IsURL(file.Path) {
		return "", Range{}
	}
	doc := v.openDocuments[file.Path]
	start := file.Offset(pos)
	end := min(start+length, len(file.Text))
	return file.Path, Range{Start: doc.toPosition(file, start), End: doc.toPosition(file, end)}
}

// getTokenRange is getRange for the word that starts at pos.
func (v *projectView) getTokenRange(pos diag.Pos) (name string, r Range) {
	return v.getRange(pos, len(diag.LeadingToken(v.getRestOfLine(pos))))
}

// getRestOfLine returns the text from pos to the end of its line.
func (v *projectView) getRestOfLine(pos diag.Pos) string {
	file := v.Loader.Files.File(pos)
	if file == nil {
		return ""
	}
	offset := file.Offset(pos)
	_, lineStart := file.Line(offset)
	return file.LineAt(lineStart)[offset-lineStart:]
}

// toLocations returns the location of the token at pos, or nil if an editor cannot open its file.
func (v *projectView) toLocations(pos diag.Pos) []Location {
	if name, word := v.getTokenRange(pos); name != "" {
		return []Location{{URI: v.openDocuments.getURI(name), Range: word}}
	}
	return nil
}
