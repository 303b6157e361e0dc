package loader

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"yisp/internal/diag"
)

// suggestPath returns the not-found error for a path literal. It suggests an existing path with a different number of
// "../".
func (s *Store) suggestPath(dir, path string) error {
	const maxLevels = 6
	bare := strings.ReplaceAll(path, `\`, "/")
	for strings.HasPrefix(bare, "../") {
		bare = strings.TrimPrefix(bare, "../")
	}
	for levels := range maxLevels {
		other := strings.Repeat("../", levels) + bare
		if s.jail.exists(s.absolutePath(dir, other)) {
			return newNotFoundError(path).Hint("did you mean %s?", other)
		}
	}
	return s.suggestFileName(s.absolutePath(dir, path), path)
}

// suggestFileName returns the not-found error for path, shown as displayName. It suggests a near match in the same
// directory.
func (s *Store) suggestFileName(path, displayName string) error {
	base := filepath.Base(path)
	near := s.findNearMatch(filepath.Dir(path), base)
	if near == "" {
		return newNotFoundError(displayName)
	}
	return newNotFoundError(displayName).Hint("did you mean %s?", strings.TrimSuffix(displayName, base)+near)
}

// findNearMatch prefers a name that only adds an extension to missingName.
func (s *Store) findNearMatch(dir, missingName string) string {
	listing := s.listings.Get(dir, func() dirListing { return s.readListing(dir) })
	if name, found := listing.byStem[missingName]; found {
		return name
	}
	return diag.FindNearMatch(missingName, listing.names.Candidates(missingName))
}

// dirListing contains the names in a directory, for suggestions.
type dirListing struct {
	names  *diag.Dictionary
	byStem map[string]string // the first name for each name without its extension
}

func (s *Store) readListing(dir string) dirListing {
	entries, _ := s.jail.readDir(dir) // an unreadable directory yields no suggestion
	var names []string
	byStem := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		names = append(names, name)
		stem := strings.TrimSuffix(name, filepath.Ext(name))
		byStem[stem] = cmp.Or(byStem[stem], name)
	}
	return dirListing{names: diag.NewDictionary(names), byStem: byStem}
}

func newNotFoundError(displayName string) *diag.Error {
	return diag.Errorf(0, "cannot find %s", displayName).WithCause(fs.ErrNotExist)
}
