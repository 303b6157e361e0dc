package engine

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"yisp/internal/diag"
	"yisp/internal/vfs"
)

// ignoreFileName is the file whose patterns exclude entry points. Any directory may have one.
const ignoreFileName = ".yispignore"

// excludePattern is one pattern in the syntax of .gitignore.
type excludePattern struct {
	base    string // the directory that the pattern is relative to
	pattern string
	// isNegated is set for a pattern after '!', which overrides an earlier match.
	isNegated bool
}

// parseExcludePattern returns false if text is not a valid glob.
func parseExcludePattern(base, text string) (excludePattern, bool) {
	e := excludePattern{base: base}
	text, e.isNegated = strings.CutPrefix(text, "!")
	text, isTree := cutTreeSuffix(text)
	text = strings.TrimSuffix(text, "/")
	if !isTree && !strings.Contains(text, "/") && text != "." {
		text = "**/" + text
	}
	e.pattern = path.Clean(strings.TrimPrefix(text, "/"))
	return e, doublestar.ValidatePattern(e.pattern)
}

// matches reports whether the pattern matches the path name or one of its ancestors.
func (e excludePattern) matches(name string) bool {
	relative, err := filepath.Rel(e.base, name)
	if err != nil {
		return false
	}
	relative = filepath.ToSlash(relative)
	if e.pattern == "." {
		return filepath.IsLocal(relative)
	}
	return doublestar.MatchUnvalidated(e.pattern, relative) || doublestar.MatchUnvalidated(e.pattern+"/**", relative)
}

// excludePatterns is a list in which the last match decides.
type excludePatterns []excludePattern

func (all excludePatterns) excludes(name string) bool {
	for _, e := range slices.Backward(all) {
		if e.matches(name) {
			return !e.isNegated
		}
	}
	return false
}

func (w *Workspace) parseExcludeFlags(patterns []string) (excludePatterns, error) {
	var all excludePatterns
	for _, pattern := range patterns {
		text := filepath.ToSlash(pattern)
		if filepath.IsAbs(pattern) {
			// In an ignore file a leading slash means the file's directory, but here it is an absolute path from a
			// shell. A path on another drive has no relative form, and stays unchanged.
			relative, _ := filepath.Rel(w.dir, vfs.RealPath(w.view.files, pattern))
			text = "./" + filepath.ToSlash(cmp.Or(relative, pattern))
		}
		e, valid := parseExcludePattern(w.dir, text)
		if !valid || pattern == "" {
			return nil, fmt.Errorf("invalid glob pattern %q in --exclude", pattern)
		}
		all = append(all, e)
	}
	return all, nil
}

// readIgnoreFile adds the patterns of the ignore file in dir, if there is one.
func (d *entryPointDiscovery) readIgnoreFile(state *projectState, dir string) error {
	if d.skipsIgnoreFiles {
		return nil
	}
	if exists, err := state.loader.Exists(dir, ignoreFileName); err != nil || !exists {
		return err
	}
	file, err := state.loader.ReadSource(filepath.Join(dir, ignoreFileName))
	if err != nil {
		return err
	}
	offset := 0
	for line := range strings.Lines(file.Text) {
		pos := file.Pos(offset)
		offset += len(line)
		text, _, _ := strings.Cut(line, " #")
		text = strings.TrimSpace(text)
		if text == "" || text[0] == '#' {
			continue
		}
		e, valid := parseExcludePattern(dir, text)
		if !valid {
			return diag.Errorf(pos, "invalid glob pattern %q in .yispignore", text)
		}
		d.filePatterns = append(d.filePatterns, e)
	}
	return nil
}

// readIgnoreFilesAbove reads the ignore files from the root down to the parent of dir.
func (d *entryPointDiscovery) readIgnoreFilesAbove(state *projectState, dir string) error {
	parent := filepath.Dir(dir)
	if _, inside := vfs.RelativeTo(state.loader.Root, parent); !inside || parent == dir {
		return nil
	}
	if err := d.readIgnoreFilesAbove(state, parent); err != nil {
		return err
	}
	return d.readIgnoreFile(state, parent)
}
