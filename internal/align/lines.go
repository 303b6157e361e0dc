package align

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// DiffLines returns the lines of YAML or similar text that differ, in order. Among adjacent edits, a line is matched
// with one that starts in the same way, or else by position if as many lines were added as removed.
func DiffLines(oldLines, newLines []string) []Match {
	a := lineAligner{oldLines: oldLines, newLines: newLines}
	trim := func(line string) string { return strings.TrimRight(line, " \t\r") }
	for _, hunk := range lcs.DiffLines(mapLines(oldLines, trim), mapLines(newLines, trim)) {
		a.next = Match{Old: hunk.Start, New: hunk.ReplStart}
		a.alignByKeys(Match{Old: hunk.End, New: hunk.ReplEnd}, trimAfterLastKey, trimAfterFirstWord)
	}
	return a.matches
}

// lineAligner matches the lines of two texts from the first to the last.
type lineAligner struct {
	oldLines, newLines []string
	next               Match // the first lines that are not matched yet
	matches            []Match
}

// alignByKeys matches the lines up to end that have equal keys. Each key function handles the lines that the previous
// one left unmatched.
func (a *lineAligner) alignByKeys(end Match, keys ...func(string) string) {
	if len(keys) > 0 {
		start := a.next
		oldKeys, newKeys := mapLines(a.oldLines[start.Old:end.Old], keys[0]), mapLines(a.newLines[start.New:end.New],
			keys[0])
		for _, d := range lcs.DiffLines(oldKeys, newKeys) {
			a.alignByPosition(Match{Old: start.Old + d.Start, New: start.New + d.ReplStart})
			a.alignByKeys(Match{Old: start.Old + d.End, New: start.New + d.ReplEnd}, keys[1:]...)
		}
	}
	a.alignByPosition(end)
}

// alignByPosition matches the lines up to end if there are as many on each side, and otherwise matches each with none.
func (a *lineAligner) alignByPosition(end Match) {
	isPaired := end.Old-a.next.Old == end.New-a.next.New
	for ; a.next.Old < end.Old; a.next.Old++ {
		if isPaired {
			a.matches = append(a.matches, a.next)
			a.next.New++
		} else {
			a.matches = append(a.matches, Match{Old: a.next.Old, New: -1})
		}
	}
	for ; a.next.New < end.New; a.next.New++ {
		a.matches = append(a.matches, Match{Old: -1, New: a.next.New})
	}
}

func mapLines(lines []string, convert func(string) string) []string {
	converted := make([]string, len(lines))
	for i, line := range lines {
		converted[i] = convert(line)
	}
	return converted
}

// trimAfterLastKey returns a line up to its last key.
func trimAfterLastKey(line string) string {
	if end := max(strings.LastIndex(line, ": "), strings.LastIndex(line, "=")); end >= 0 {
		return line[:end]
	}
	return line
}

// trimAfterFirstWord returns a line's indentation, its dashes and its first word.
func trimAfterFirstWord(line string) string {
	rest := strings.TrimLeft(line, " \t-")
	if end := strings.IndexAny(rest, " \t\r:="); end >= 0 {
		return line[:len(line)-len(rest)+end]
	}
	return line
}
