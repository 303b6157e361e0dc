package diag

import (
	"sort"
	"strings"
)

// SourceMap converts offsets in the value of a string literal to positions in the file that contains the literal.
type SourceMap struct {
	file  *File
	start Pos // of the literal, or of its tag or anchor
	text  string
	// lines has an element for each line of text, up to the first that does not occur verbatim in file.
	lines []mappedLine
	// decoded has text, for SearchPos to count its lines once.
	decoded *File
}

// mappedLine locates a line without its indentation.
type mappedLine struct {
	textStart, textEnd int // textEnd is the offset after the line break
	fileStart          int
}

// NewSourceMap returns the map for the string text, whose literal is at start in file. The literal may be quoted, a
// block scalar or a heredoc. If file is nil or text was computed, no line is mapped.
func NewSourceMap(file *File, start Pos, text string) *SourceMap {
	m := &SourceMap{file: file, start: start, text: text}
	if file == nil {
		return m
	}
	const maxGap = 200 // the length of the quote, heredoc marker or indentation before a line
	rest := file.Text[file.Offset(start):]
	if !strings.HasPrefix(rest, text) {
		rest = skipScalarHeader(rest)
	}
	offset := 0
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		gap := strings.Index(rest[:min(len(rest), maxGap+len(content))], content)
		if gap < 0 || !isValidLinePrefix(rest[:gap], offset == 0) {
			break
		}
		m.lines = append(m.lines, mappedLine{
			textStart: offset + strings.Index(line, content),
			textEnd:   offset + len(line),
			fileStart: len(file.Text) - len(rest) + gap,
		})
		rest = rest[gap+len(content):]
		offset += len(line)
	}
	return m
}

// skipScalarHeader returns literal without its tag, its anchor and its block header, in which the first line of its
// value might occur by coincidence.
func skipScalarHeader(literal string) string {
	for strings.HasPrefix(literal, "!") || strings.HasPrefix(literal, "&") {
		literal = strings.TrimLeft(literal[len(LeadingToken(literal)):], " ")
	}
	if strings.HasPrefix(literal, "|") {
		_, literal, _ = strings.Cut(literal, "\n")
	}
	return literal
}

// isValidLinePrefix reports whether gap can precede a line of a literal. The first line follows the rest of the line
// that opens the literal, and any other follows only white space.
func isValidLinePrefix(gap string, isFirstLine bool) bool {
	if isFirstLine {
		return strings.Count(gap, "\n") <= 1
	}
	return strings.TrimSpace(gap) == ""
}

// IsComplete reports whether the text has lines, and all are mapped.
func (m *SourceMap) IsComplete() bool {
	return len(m.lines) > 0 && m.lines[len(m.lines)-1].textEnd == len(m.text)
}

// Pos returns the position of the byte at offset, or of the literal if the line of that byte is not mapped.
func (m *SourceMap) Pos(offset int) Pos {
	if offset == len(m.text) && m.IsComplete() && !strings.HasSuffix(m.text, "\n") {
		return m.Pos(offset-1) + 1
	}
	i := sort.Search(len(m.lines), func(i int) bool { return m.lines[i].textEnd > offset })
	if i == len(m.lines) {
		return m.start
	}
	return m.file.Pos(m.lines[i].fileStart + max(0, offset-m.lines[i].textStart))
}

// SearchPos is Pos that also handles a line that is not mapped, such as one after an escape or an interpolation.
// It looks for the rest of that line in the source line with the same number, in time linear in the line's length.
func (m *SourceMap) SearchPos(offset int) Pos {
	if pos := m.Pos(offset); pos != m.start || m.file == nil || offset >= len(m.text) {
		return pos
	}
	if m.decoded == nil {
		m.decoded = &File{Text: m.text}
	}
	lineInText, _ := m.decoded.Line(offset)
	rest, _, _ := strings.Cut(m.text[offset:], "\n")
	firstLine, _ := m.file.Line(m.file.Offset(m.start))
	// The source has one line more than the text if a header such as | opens the literal.
	for _, line := range []int{firstLine + lineInText - 1, firstLine + lineInText} {
		from := max(m.file.LineStart(line), m.file.Offset(m.start))
		if column := strings.Index(m.file.Text[from:m.file.LineStart(line+1)], rest); column >= 0 {
			return m.file.Pos(from + column)
		}
	}
	return m.start
}
