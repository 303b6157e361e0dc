package lsp

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf16"

	"yisp/internal/diag"
	"yisp/internal/format/readers"
	"yisp/internal/format/syntax"
)

// A document is one version of an open file. It never changes, so goroutines may share it.
type document struct {
	uri     string // as the editor sent it
	name    string // the loader's name for it
	version int
	// text is as a loader would decode the file: its lines end in LF and have no byte order marks.
	text string
	// hadByteOrderMark marks the lines from which one was removed. The editor counts it as a character.
	hadByteOrderMark map[int]bool
	// getRepairedText returns the text with its syntax errors fixed. The result is cached.
	getRepairedText func() string
}

const byteOrderMark = "\ufeff"

func newDocument(ctx context.Context, uri, name string, version int, typed string) *document {
	typed = strings.ReplaceAll(typed, "\r\n", "\n")
	typed = strings.ReplaceAll(typed, "\r", "\n")
	d := &document{
		uri:              uri,
		name:             name,
		version:          version,
		text:             syntax.Decode([]byte(typed)),
		hadByteOrderMark: map[int]bool{},
	}
	if len(d.text) != len(typed) {
		for i, line := range strings.Split(typed, "\n") {
			d.hadByteOrderMark[i] = strings.HasPrefix(line, byteOrderMark)
		}
	}
	d.getRepairedText = sync.OnceValue(func() string {
		if !readers.NewStandardTable().FindForArgument(name).IsProgram {
			return d.text
		}
		return repairSyntax(ctx, d.text)
	})
	return d
}

// isOutdatedBy reports whether an open document has since been closed or changed. Nil means a file that is not open.
func (d *document) isOutdatedBy(newer *document) bool {
	return d != nil && (newer == nil || newer.text != d.text)
}

// toPosition converts an offset in file to an LSP position. d is nil if the file is not open.
func (d *document) toPosition(file *diag.File, offset int) Position {
	lineNumber, lineStart := file.Line(offset)
	position := Position{Line: lineNumber - 1, Character: file.CountUTF16Units(lineStart, offset)}
	if d != nil && d.hadByteOrderMark[position.Line] {
		position.Character++
	}
	return position
}

// toOffset converts position to an offset in text, the document's raw or repaired text. A position past the end of a
// line is clamped to it.
func (d *document) toOffset(text string, position Position) int {
	lineStart := 0
	for range position.Line {
		length := strings.IndexByte(text[lineStart:], '\n')
		if length < 0 {
			return len(text)
		}
		lineStart += length + 1
	}
	unitsLeft := position.Character
	if d.hadByteOrderMark[position.Line] {
		unitsLeft--
	}
	for i, r := range text[lineStart:] {
		unitsLeft -= utf16.RuneLen(r)
		if unitsLeft < 0 || r == '\n' {
			return lineStart + i
		}
	}
	return len(text)
}

// documents maps names to open files. It is copied on write, so any goroutine may keep an old one.
type documents map[string]*document

// collectTexts returns a text for each open file, to overlay the disk.
func (open documents) collectTexts(getText func(*document) string) map[string]string {
	texts := make(map[string]string, len(open))
	for name, doc := range open {
		texts[name] = getText(doc)
	}
	return texts
}

func getRawText(doc *document) string { return doc.text }

// getURI returns the URI of the named file. For an open file that is the URI that the editor sent, since editors differ
// in what they escape and may not recognize an equivalent one.
func (open documents) getURI(name string) string {
	if doc := open[name]; doc != nil {
		return doc.uri
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}
	return uri.String()
}

// parseFileURI returns the path in a URI, if that names a local file.
func parseFileURI(uri string) (path string, isLocal bool) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return "", false
	}
	if parsed.Host != "" && parsed.Host != "localhost" {
		return "", false
	}
	path = parsed.Path
	if filepath.VolumeName(path[1:]) != "" {
		path = path[1:] // A URI puts a slash before a Windows drive, as in /C:/x.
	}
	return filepath.FromSlash(path), true
}
