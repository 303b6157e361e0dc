package dependency

import (
	"path"
	"slices"
	"strings"

	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// moduleReferences are the paths that one module refers to. They do not depend on the module's caller.
type moduleReferences struct {
	// modules are the local sources of its module calls.
	modules []string
	// paths are patterns that start with an anchor.
	paths map[string]bool
	// templates are the patterns of template files, which may read files too.
	templates map[string]bool
	// hasUnknownPath is set if a function reads a path of which no part is known.
	hasUnknownPath bool
}

// scanner finds the references of one module. It overapproximates: whatever it cannot evaluate is a wildcard.
type scanner struct {
	moduleReferences
	// definitions has each local value and each variable's default, by address.
	definitions map[string]value.Value
	evaluated   map[value.Value]pathPatterns
	// rebasePrefixes contains the directories of the relocated modules, which a variable's value is relative to.
	rebasePrefixes map[string]bool
}

func newScanner() *scanner {
	return &scanner{
		moduleReferences: moduleReferences{paths: map[string]bool{}, templates: map[string]bool{}},
		definitions:      map[string]value.Value{},
		evaluated:        map[value.Value]pathPatterns{},
		rebasePrefixes:   map[string]bool{},
	}
}

// scanTemplate returns the references in the text of a template file.
func scanTemplate(text string) moduleReferences {
	s := newScanner()
	if strings.Contains(text, "file") {
		s.evaluateTemplate(text)
	}
	return s.moduleReferences
}

// scanModule returns the references of a module, given its documents and those of its variable files.
func scanModule(docs, variableFiles []value.Value) moduleReferences {
	s := newScanner()
	blocks := language.ListBlocks(docs)
	for _, b := range blocks {
		switch {
		case !b.IsNamed():
		case b.Scope == language.Locals:
			s.definitions[b.Address()] = b.Body
		case b.Scope == language.Variable:
			s.definitions[b.Address()] = b.Body.Get("default")
		}
	}
	for _, b := range blocks {
		s.scanBlock(b)
	}
	for _, doc := range variableFiles {
		s.walkStrings("", doc, s.addArgument)
		for prefix := range s.rebasePrefixes {
			s.walkStrings("", doc, func(_ string, values pathPatterns) {
				if !slices.Contains(values, "") {
					s.addPaths(s.rebasePatterns(prefix, values))
				}
			})
		}
	}
	return s.moduleReferences
}

func (s *scanner) scanBlock(b language.Block) {
	switch {
	case !b.IsNamed(): // These blocks refer to no input: terraform, moved, import and removed.
	case b.Scope == language.Locals || b.Scope == language.Variable:
		// A directory such as path.module is often only a path prefix, so it is recorded where it is used.
		s.walkStrings(b.Labels[0], s.definitions[b.Address()], s.addRelativePaths)
	case b.Scope == language.Module:
		for _, e := range b.Body.Entries() {
			if e.Name() == "source" {
				s.addSources(s.evaluateValue(e.Value))
			} else {
				s.walkStrings(e.Name(), e.Value, s.addArgument)
			}
		}
	default:
		s.walkStrings("", b.Body, s.addArgument)
	}
}

// walkStrings calls visit with the patterns of each string in v, and the nearest key above it.
func (s *scanner) walkStrings(key string, v value.Value, visit func(key string, values pathPatterns)) {
	if key == language.CommentKey || key == "description" && !language.IsTemplate(v.Str()) && v.Len() == 0 {
		return
	}
	if v.Kind() == value.String {
		visit(key, s.evaluateValue(v))
	}
	for _, item := range v.Items() {
		s.walkStrings(key, item, visit)
	}
	for _, e := range v.Entries() {
		if language.IsTemplate(e.Name()) {
			visit("", s.evaluateTemplate(e.Name()))
		}
		s.walkStrings(e.Name(), e.Value, visit)
	}
}

func (s *scanner) addSources(sources pathPatterns) {
	for _, source := range sources {
		source = strings.ReplaceAll(source, `\`, "/")
		switch {
		case !language.IsLocalSource(source):
		case strings.Contains(source, wildcard):
			s.paths[moduleAnchor+"/"+source] = true
		default:
			s.modules = append(s.modules, source)
		}
	}
}

// addPaths records patterns that are certain to be paths.
func (s *scanner) addPaths(paths pathPatterns) { addPathsFromAnchor(s.paths, paths) }

// addReadPaths records the paths that a function reads.
func (s *scanner) addReadPaths(function string, paths pathPatterns) {
	s.hasUnknownPath = s.hasUnknownPath || slices.ContainsFunc(paths, isUnknownPath)
	if function == "templatefile" {
		addPathsFromAnchor(s.templates, paths)
	} else {
		s.addPaths(paths)
	}
}

// addPathsFromAnchor adds each of paths to set, from its anchor on. A relative one starts at the root module.
func addPathsFromAnchor(set map[string]bool, paths pathPatterns) {
	for _, pattern := range paths {
		if start := strings.IndexAny(pattern, anchors); start >= 0 {
			set[pattern[start:]] = true
		} else if strings.Trim(pattern, wildcard+"/") != "" && !strings.HasPrefix(pattern, "/") {
			set[rootAnchor+"/"+pattern] = true
		}
	}
}

func isUnknownPath(pattern string) bool {
	return strings.HasPrefix(pattern, wildcard) && strings.Trim(pattern, wildcard+"/") == ""
}

// addArgument records the paths in the values of an argument that a provider, a program or a child module receives.
func (s *scanner) addArgument(key string, values pathPatterns) {
	s.addRelativePaths(key, values)
	for _, text := range values {
		for line := range strings.Lines(text) {
			if strings.ContainsAny(line, anchors) {
				s.addAnchoredPaths(strings.TrimSpace(line))
			}
		}
	}
}

// addAnchoredPaths records each path in line that starts with an anchor. A path ends with its word, or with the line if
// the file name has spaces.
func (s *scanner) addAnchoredPaths(line string) {
	s.addPaths(pathPatterns{line})
	for word := range strings.FieldsFuncSeq(line, isWordSeparator) {
		if strings.ContainsAny(word, anchors) {
			s.addPaths(pathPatterns{convertGlob(word)})
		}
	}
}

// addRelativePaths records the text in values that may be a path from the root module.
func (s *scanner) addRelativePaths(key string, values pathPatterns) {
	pathWords := []string{
		"dir", "directory", "folder", "path", "paths", "file", "files", "filename", "source", "chart", "context",
	}
	isPathKey := slices.Contains(pathWords, key[strings.LastIndexAny(key, "_-")+1:])
	for _, text := range values {
		if isPathKey && !strings.HasPrefix(text, wildcard) && !strings.ContainsAny(text, anchors+"\n") {
			s.addPaths(pathPatterns{text})
		}
		if !strings.ContainsAny(text, "./") {
			continue
		}
		s.addFileNames(text)
		for word := range strings.FieldsFuncSeq(text, isWordSeparator) {
			// A word such as ../ is more often a prefix than an input.
			literal, _, _ := strings.Cut(word, wildcard)
			hasName := strings.Trim(literal, "./") != ""
			if hasName && strings.Index(literal, "/") > 0 && !strings.ContainsAny(word, anchors) {
				s.addPaths(pathPatterns{word})
			}
		}
	}
}

// addFileNames records the words of a text that look like the relative paths of files, as in a command line.
func (s *scanner) addFileNames(text string) {
	for word := range strings.FieldsFuncSeq(text, isWordSeparator) {
		if len(path.Ext(word)) > 1 && !strings.ContainsAny(word, wildcard+anchors) {
			s.addPaths(pathPatterns{word})
		}
	}
}

func isWordSeparator(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`=,;:()<>|&", r) }
