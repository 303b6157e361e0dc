package dependency

import (
	"slices"
	"strings"
)

// A pattern is a string with these markers in place of the parts that are not literal.
const (
	wildcard     = "\x00" // any text, including slashes
	moduleAnchor = "\x01" // path.module
	rootAnchor   = "\x02" // path.root or path.cwd
	anchors      = moduleAnchor + rootAnchor
)

// maxPatterns bounds the alternatives for one expression, so that nested conditions stay linear.
const maxPatterns = 64

// pathPatterns lists the strings that an expression may evaluate to, or that its collections may contain.
type pathPatterns []string

func newUnknownPatterns() pathPatterns { return pathPatterns{wildcard} }

// unionPatterns returns the patterns of all sets. Beyond maxPatterns, it returns fewer that match more.
func unionPatterns(sets ...pathPatterns) pathPatterns {
	all := slices.Concat(sets...)
	slices.Sort(all)
	all = slices.Compact(all)
	if len(all) <= maxPatterns {
		return all
	}
	widened := newUnknownPatterns()
	for _, anchor := range []string{moduleAnchor, rootAnchor} {
		var paths []string
		for _, pattern := range all {
			for _, rest := range strings.Split(pattern, anchor)[1:] {
				paths = append(paths, anchor+rest)
			}
		}
		if len(paths) > 0 {
			widened = append(widened, findCommonPrefix(slices.Min(paths), slices.Max(paths))+wildcard)
		}
	}
	return widened
}

func findCommonPrefix(a, b string) string {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return a[:length]
}

// convertGlob returns a pattern that matches at least what a glob of fileset does.
func convertGlob(glob string) string {
	start, end := strings.IndexAny(glob, `*?[{\`), strings.LastIndexAny(glob, `*?]}\`)
	if start < 0 || end < start {
		return glob
	}
	return glob[:start] + wildcard + glob[end+1:]
}

// matchPattern reports whether a pattern with at least one wildcard matches a path, or a directory above it.
func matchPattern(pattern, path string) bool {
	literals := strings.Split(pattern, wildcard)
	rest, found := strings.CutPrefix(path, literals[0])
	last := len(literals) - 1
	for _, literal := range literals[1:last] {
		if found {
			_, rest, found = strings.Cut(rest, literal)
		}
	}
	return found && strings.Contains(rest+"/", strings.TrimSuffix(literals[last], "/")+"/")
}
