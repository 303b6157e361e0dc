package relocation

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/eval"
	"yisp/internal/diag"
	hclformat "yisp/internal/format/hcl"
	"yisp/internal/limit"
	"yisp/internal/vfs"
)

// wildcard replaces the unknown text in a pattern.
const wildcard = "\x00"

const globCharacters = `*?[]{}\`

// tracedPath is a vertex that a path may start with, and what is known about the rest of that path.
type tracedPath struct {
	*dataFlowVertex
	// suffix is the pattern of the text that follows the vertex's value.
	suffix string
	// glob, unless it is empty, selects files in the directory that the path names.
	glob string
	// isAbsolute is set if the path is joined to the working directory before it is used.
	isAbsolute bool
	// isTransformed is set if a function may change how the path starts.
	isTransformed bool
	// rebase is the rewrite that applies to the path, or nil.
	rebase *appliedRebase
}

// getPattern returns the pattern of p if a relative path starts at its vertex, and otherwise "".
func (p tracedPath) getPattern() string {
	text, _ := p.getLiteral()
	isDirectory := p.suffix == "" || p.suffix[0] == '/'
	switch {
	case p.isOrigin(workingDir):
		return "./" + strings.TrimPrefix(p.suffix, "/")
	case p.isOrigin(relativeLiteral) && strings.HasPrefix(p.suffix, wildcard):
		text, _, _ = strings.Cut(text, "%") // The literal may be the first argument of format.
	case p.isOrigin(relativeLiteral):
	case p.isEmpty() && p.suffix == "" && (p.glob != "" || p.isAbsolute):
		return "./" // For fileset and abspath, "" is the working directory.
	case p.isEmpty() && !isDirectory:
	case p.isOrigin(transformed) && p.mayBeUnrebased():
		text = wildcard
	case p.isOrigin(unknownInput) && (!isDirectory || len(p.sources) == 0):
		text = wildcard // For a directory with a default, this would match every sibling of that default.
	default:
		return ""
	}
	return text + p.suffix
}

// isEmpty reports whether v is the empty string literal.
func (v *dataFlowVertex) isEmpty() bool {
	_, isLiteral := v.getLiteral()
	return isLiteral && v.isOrigin(transformed)
}

// pathFinder searches the paths that an expression may evaluate to. It visits each tracedPath once.
type pathFinder struct {
	*moduleTree
	isMatch func(tracedPath) bool
	results map[tracedPath]bool
	// remainingSteps is the number of sources that the current search may still visit with an exact suffix.
	remainingSteps int
}

func (t *moduleTree) newPathFinder(isMatch func(tracedPath) bool) *pathFinder {
	return &pathFinder{moduleTree: t, isMatch: isMatch, results: map[tracedPath]bool{}}
}

// tracePath returns the start of a search of the paths that n may evaluate to.
func (t *moduleTree) tracePath(n node, s selector) tracedPath {
	return tracedPath{dataFlowVertex: t.prefixTracer.trace(n, s)}
}

// find reports whether isMatch accepts p or one of its transitive sources.
func (f *pathFinder) find(p tracedPath) bool {
	const maxExactSteps = 32
	f.remainingSteps = maxExactSteps
	return f.visit(p, 0)
}

func (f *pathFinder) visit(p tracedPath, depth int) bool {
	const maxDepth = 100_000
	if depth > maxDepth {
		f.err = diag.AsList(f.getPos(p.node), limit.NewDepthError())
	}
	// All searches share the paths with an unknown suffix, so the total work is linear, and a cycle terminates.
	if f.remainingSteps -= len(p.sources); f.remainingSteps < 0 && p.suffix+p.glob != "" {
		if p.suffix == "" || p.suffix[0] == '/' {
			p.suffix, p.glob = "/"+wildcard, ""
		} else {
			p.suffix, p.glob = wildcard, ""
		}
	}
	if p.isOrigin(madeAbsolute) {
		p.isAbsolute, p.rebase = true, nil // A rebase call does not change an absolute path.
	}
	if applied := f.rebased[p.key()]; applied != nil {
		p.rebase = applied
	}
	if isFound, isVisited := f.results[p]; isVisited || f.err != nil {
		return isFound
	}
	f.results[p] = false
	isFound := f.isMatch(p)
	for i := 0; i < len(p.sources) && !isFound; i++ {
		source := p
		source.dataFlowVertex, source.suffix = p.sources[i], f.getSuffix(p, p.sources[i])
		source.isTransformed = p.isTransformed || p.isOrigin(transformed)
		isFound = f.visit(source, depth+1)
	}
	f.results[p] = isFound
	return isFound
}

// getSuffix returns the pattern of the text that follows source in p.
func (f *pathFinder) getSuffix(p tracedPath, source *dataFlowVertex) string {
	suffix := p.suffix
	switch syntax := p.syntax.(type) {
	case *hclsyntax.TemplateExpr:
		for i := len(syntax.Parts) - 1; syntax.Parts[i] != source.syntax; i-- {
			suffix = f.evaluatePattern(p.withSyntax(syntax.Parts[i]), false) + suffix
		}
	case *callExpr:
		if name := hclformat.GetFunctionName(syntax); name == "dirname" {
			suffix = "/.." + suffix
		} else if name == "format" || name == "join" || p.isOrigin(transformed) {
			suffix = wildcard + suffix
		}
	}
	return suffix
}

// listMatches returns the files that pattern and glob match from dir. A wildcard matches within one segment, and
// matches nothing in otherDir if that is inside dir.
func listMatches(l eval.Loader, dir, otherDir, pattern, glob string) ([]string, error) {
	// Without the leading ./ the loader would interpret a path such as github.com/a/b as a repository.
	if !strings.Contains(pattern, wildcard) && glob == "" {
		if exists, err := l.Exists(dir, "./"+pattern); !exists {
			return nil, err
		}
		return []string{filepath.Join(dir, pattern)}, nil
	}
	var escaped strings.Builder
	for _, c := range pattern {
		if strings.ContainsRune(globCharacters, c) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(c)
	}
	literals := strings.FieldsFunc("./"+escaped.String()+"/"+glob+"/", func(c rune) bool { return c == 0 })
	parent, name := path.Split(path.Clean(strings.Join(literals, "*")))
	listed := name
	if glob == "" && strings.Contains(name, "*") && name[0] != '.' {
		listed = "*" // The loader caches this listing for all patterns in the directory.
	}
	matches, err := l.Glob(dir, "./"+parent+listed)
	_, isNested := vfs.RelativeTo(dir, otherDir)
	var names []string
	for _, match := range matches {
		if isMatch, _ := path.Match(name, path.Base(match.Path)); listed != name && !isMatch {
			continue
		}
		if _, isInOtherDir := vfs.RelativeTo(otherDir, match.Name); !isNested || !isInOtherDir {
			names = append(names, match.Name)
		}
	}
	return names, err
}

// isInModuleDir reports whether p is a relative path that names an existing file from ModuleDir, and another
// file from OutputDir.
func (r *Relocation) isInModuleDir(l eval.Loader, p tracedPath) (bool, error) {
	pattern := p.getPattern()
	if !hasDistinguishingText(pattern) || !r.resolvesDifferentlyAfterMove(pattern) {
		return false, nil
	}
	matches, err := listMatches(l, r.ModuleDir, r.OutputDir, pattern, p.glob)
	if len(matches) == 0 && p.isOrigin(workingDir) { // The unknown text may contain slashes.
		nested := strings.Replace(pattern, wildcard, wildcard+"/"+wildcard, 1)
		matches, _ = listMatches(l, r.ModuleDir, r.OutputDir, nested, p.glob)
	}
	return len(matches) > 0, err
}

// hasDistinguishingText reports whether a pattern contains anything that distinguishes one file from another.
func hasDistinguishingText(pattern string) bool { return strings.Trim(pattern, wildcard+"/") != "" }
