package builtins

import (
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/loader"
	"yisp/value"
)

// lookupSteps is the cost of one file system lookup.
const lookupSteps = 100

// withPathUse declares that a parameter takes paths.
func withPathUse(p eval.Param, use eval.PathUse) eval.Param {
	p.Path = use
	return p
}

// forEachPath calls visit with each path in args, or in lists among them. Nulls are skipped. An error without a
// position gets that of the path.
func forEachPath(c call, args []value.Value, visit func(path value.Value) error) error {
	visitLeaf := func(path value.Value) error {
		if path.Kind() == value.Null {
			return nil
		}
		if path.Kind() != value.String {
			return c.Origins.Errorf(path, "a path must be a string, not %s", path.Describe())
		}
		if err := c.Meter.Charge(lookupSteps); err != nil {
			return diag.AsList(c.Origins.Pos(path), err)
		}
		if err := visit(path); err != nil {
			return diag.AsList(c.Origins.Pos(path), err)
		}
		return nil
	}
	for _, v := range args {
		if err := forEachLeaf(c, v, visitLeaf); err != nil {
			return err
		}
	}
	return nil
}

// getBaseDir returns the directory that path is relative to.
func getBaseDir(c call, path value.Value) string { return c.FindBaseFile(path, c.Pos()).Dir }

// ResolveFiles returns the files that path, a literal in the file from, expands to, and the field that it selects. The
// result is the same as for a builtin that declares use.
func ResolveFiles(
	c *eval.Config, from *diag.File, path string, use eval.PathUse,
) (names []string, field string, err error) {
	if use.Field {
		path, field = splitPathAndField(c.Loader, from.Dir, path)
	}
	switch {
	case !use.Glob:
		allowDir := use.Access != eval.ReadBytes && use.Access != eval.LoadData
		name, err := c.Loader.Locate(from.Dir, path, allowDir)
		return []string{name}, field, err
	case use.Access == eval.ReadBytes:
		matches, err := matchFiles(c.Loader, from.Dir, path)
		for _, m := range matches {
			names = append(names, m.Name)
		}
		return names, field, err
	}
	names, err = resolveIncludes(c, from, path)
	return names, field, err
}

// isGlob reports whether path is a pattern: it has a wildcard, and no file has that exact name.
func isGlob(l eval.Loader, dir, path string) bool {
	return loader.HasWildcard(path) && !l.ExistsUntracked(dir, path)
}

// splitPathAndField splits PATH#FIELD at the last #, unless the whole target is an existing file.
func splitPathAndField(l eval.Loader, dir, target string) (path, field string) {
	index := strings.LastIndexByte(target, '#')
	if index < 0 || l.ExistsUntracked(dir, target) {
		return target, ""
	}
	return target[:index], target[index+1:]
}

// matchFiles returns the files that a path or a pattern refers to. A pattern may match none.
func matchFiles(l eval.Loader, dir, pattern string) (files []eval.Match, err error) {
	if !isGlob(l, dir, pattern) {
		name, err := l.Locate(dir, pattern, false)
		return []eval.Match{{Name: name, Path: pattern}}, err
	}
	matches, err := l.Glob(dir, pattern)
	for _, m := range matches {
		if !m.IsDir {
			files = append(files, m)
		}
	}
	return files, err
}

// resolveIncludes returns the names of the files that the file from loads by including path.
func resolveIncludes(c *eval.Config, from *diag.File, path string) ([]string, error) {
	if !isGlob(c.Loader, from.Dir, path) {
		name, err := c.Loader.Locate(from.Dir, path, true)
		return []string{name}, err
	}
	matches, err := c.Loader.Glob(from.Dir, path)
	if err != nil {
		return nil, err
	}
	var included []eval.Match
	var names []string
	for _, m := range matches {
		if m.IsDir && strings.Contains(path, "**") {
			continue // its files are matched individually
		}
		if m.IsDir {
			if m.Name, err = c.Loader.Locate(from.Dir, m.Path, true); err != nil {
				return nil, err
			}
		}
		if m.Name != from.Path {
			included = append(included, m)
			names = append(names, m.Name)
		}
	}
	if len(names) == 0 {
		return nil, newNoMatchError(path).Hint("to allow zero matches, include the paths from files.glob")
	}
	return names, checkHomogeneousMatches(c, path, included)
}

func newNoMatchError(pattern string) *diag.Error {
	return diag.Errorf(0, "no file matches %s", pattern)
}

// checkHomogeneousMatches rejects a glob that matches both documents and other files. A README or an editor's backup
// would otherwise be output as a string among the documents.
func checkHomogeneousMatches(c *eval.Config, pattern string, matches []eval.Match) error {
	hasDocuments := func(m eval.Match) bool {
		return c.Readers.IncludesAsDocuments(m.Name) || c.FindSourceLoader(m.Name) != nil
	}
	documents := slices.IndexFunc(matches, hasDocuments)
	text := slices.IndexFunc(matches, func(m eval.Match) bool { return !hasDocuments(m) })
	if documents < 0 || text < 0 {
		return nil
	}
	return diag.Errorf(0, "%s matches both %s, which contains documents, and %s, which would be included as a string",
		pattern, matches[documents].Path, matches[text].Path).
		Hint("end the pattern with an extension, such as *.yaml; to include text too, list it as a separate path")
}
