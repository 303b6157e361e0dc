// Package diag defines source positions and diagnostics.
package diag

import (
	"errors"
	"fmt"
	"math"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Pos identifies a byte of a file in a FileSet. Zero means no position.
type Pos uint32

// File is source text with its range of positions.
type File struct {
	Name string // as messages show it
	Path string // the loader's name for it; empty if the text is not from a file
	Dir  string // the base directory of relative paths in it
	Text string
	// RawText is the content before line endings and byte order marks were normalized to Text. It may be empty.
	RawText string
	// CallSite is set if Text is the result of a call, and not a real file.
	CallSite Pos

	base       Pos
	linesOnce  sync.Once
	lineStarts []int32 // computed on first use, as most files never appear in a diagnostic
	charsOnce  sync.Once
	charCounts []charCount // the count before each multiple of charStride bytes, computed on first use
}

// Pos returns the position of a byte offset.
func (f *File) Pos(offset int) Pos { return f.base + Pos(min(offset, len(f.Text))) }

// Offset is the inverse of Pos.
func (f *File) Offset(p Pos) int { return int(p - f.base) }

// Line returns the number and the start offset of the line that contains offset.
func (f *File) Line(offset int) (number, start int) {
	f.linesOnce.Do(f.indexLines)
	number = sort.Search(len(f.lineStarts), func(i int) bool { return int(f.lineStarts[i]) > offset })
	return number, int(f.lineStarts[number-1])
}

func (f *File) indexLines() {
	offset := 0
	for line := range strings.Lines(f.Text + "\n") {
		f.lineStarts = append(f.lineStarts, int32(offset))
		offset += len(line)
	}
}

// LineStart returns the offset of a line, counted from 1. For a line past the last it is the end of the text.
func (f *File) LineStart(number int) int {
	f.linesOnce.Do(f.indexLines)
	if number > len(f.lineStarts) {
		return len(f.Text)
	}
	return int(f.lineStarts[number-1])
}

// LineAt returns the text of the line that contains offset.
func (f *File) LineAt(offset int) string {
	line := f.lineSpan(offset)
	return f.Text[line.From:line.To]
}

// lineSpan returns the line that contains offset, without its line break.
func (f *File) lineSpan(offset int) Span {
	number, start := f.Line(offset)
	if number == len(f.lineStarts) {
		return Span{From: start, To: len(f.Text)}
	}
	return Span{From: start, To: int(f.lineStarts[number]) - 1}
}

// FileSet assigns each file its own range of positions, so that one integer locates a value. It is safe for concurrent
// use.
type FileSet struct {
	mu    sync.RWMutex
	files []*File
	end   Pos
}

// Add assigns f its range of positions.
func (s *FileSet) Add(f *File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if int64(s.end)+int64(len(f.Text)) >= math.MaxInt32 {
		return errors.New("the total input size exceeds the limit of 2 GiB")
	}
	f.base = s.end + 1
	s.end = f.base + Pos(len(f.Text))
	s.files = append(s.files, f)
	return nil
}

// Files returns the files in the order in which they were added. The caller must not change the slice.
func (s *FileSet) Files() []*File {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.files
}

// File returns the file that contains p, or nil.
func (s *FileSet) File(p Pos) *File {
	s.mu.RLock()
	defer s.mu.RUnlock()
	i := sort.Search(len(s.files), func(i int) bool { return s.files[i].base > p })
	if i == 0 {
		return nil
	}
	return s.files[i-1]
}

// Position is a file, a line and a column. Both count from 1, and the column counts characters.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Position resolves p. It returns the zero Position if p is in no file.
func (s *FileSet) Position(p Pos) Position {
	f := s.File(p)
	if f == nil {
		return Position{}
	}
	offset := f.Offset(p)
	line, start := f.Line(offset)
	return Position{File: f.Name, Line: line, Column: int(f.countCharsBetween(start, offset).chars) + 1}
}

// CountUTF16Units returns the length in UTF-16 of the text between two offsets, which is how editors count columns.
func (f *File) CountUTF16Units(from, to int) int {
	count := f.countCharsBetween(from, to)
	return int(count.chars + count.surrogatePairs)
}

// charCount is the length of a string in characters.
type charCount struct {
	chars          int32
	surrogatePairs int32 // the characters that take two UTF-16 code units
}

const charStride = 256

// countCharsBetween takes constant time. A JSON file may be one line, and counting from its start for each value would
// be quadratic.
func (f *File) countCharsBetween(from, to int) charCount {
	if to-from <= charStride {
		return charCount{}.add(f.Text[from:to])
	}
	start, end := f.countCharsBefore(from), f.countCharsBefore(to)
	return charCount{chars: end.chars - start.chars, surrogatePairs: end.surrogatePairs - start.surrogatePairs}
}

func (f *File) countCharsBefore(offset int) charCount {
	f.charsOnce.Do(func() {
		var count charCount
		f.charCounts = []charCount{count}
		for end := charStride; end <= len(f.Text); end += charStride {
			count = count.add(f.Text[end-charStride : end])
			f.charCounts = append(f.charCounts, count)
		}
	})
	strideIndex := offset / charStride
	return f.charCounts[strideIndex].add(f.Text[strideIndex*charStride : offset])
}

// add counts the characters that start in text, which may start or end inside a character.
func (c charCount) add(text string) charCount {
	const minFourByteLead = 0xF0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			c.chars++
		}
		if text[i] >= minFourByteLead {
			c.surrogatePairs++
		}
	}
	return c
}

// End returns the position after text if the source has text at start, and otherwise 0.
func (s *FileSet) End(start Pos, text string) Pos {
	file := s.File(start)
	if file == nil || text == "" || !strings.HasPrefix(file.Text[file.Offset(start):], text) {
		return 0
	}
	return file.Pos(file.Offset(start) + len(text))
}
