package dependency

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/relocation"
	hclformat "yisp/internal/format/hcl"
	"yisp/internal/traverse"
	"yisp/value"
)

// nodeResult is the result of one node of a syntax tree, with those of its children.
type nodeResult struct {
	patterns pathPatterns
	children []nodeResult
}

// evaluateTemplate returns the patterns of a string of the JSON form, and records the files that it reads.
func (s *scanner) evaluateTemplate(text string) pathPatterns {
	if !language.IsTemplate(text) {
		return pathPatterns{text}
	}
	template, err := hclformat.ParseTemplate(text)
	if err != nil {
		return newUnknownPatterns()
	}
	return hclformat.Fold(template, func(node hclsyntax.Node, children []nodeResult) nodeResult {
		return nodeResult{patterns: s.evaluateNode(node, children), children: children}
	}).patterns
}

func (s *scanner) evaluateNode(node hclsyntax.Node, children []nodeResult) pathPatterns {
	switch node := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		if node.Val.Type() == cty.String && !node.Val.IsNull() {
			s.addFileNames(node.Val.AsString())
			return pathPatterns{node.Val.AsString()}
		}
	case *hclsyntax.ScopeTraversalExpr:
		return s.evaluateReference(node.Traversal)
	case *hclsyntax.TemplateExpr:
		return s.concatenate(listPatterns(children)...)
	case *hclsyntax.FunctionCallExpr:
		if prefix, isRebaseCall := relocation.ParseRebaseCall(node); isRebaseCall {
			return s.rebasePatterns(prefix, children[0].patterns)
		}
		return s.evaluateCall(hclformat.GetFunctionName(node), children)
	case *hclsyntax.ConditionalExpr:
		return unionPatterns(listPatterns(children[1:])...)
	case *hclsyntax.TemplateWrapExpr, *hclsyntax.ParenthesesExpr:
		return children[0].patterns
	}
	return unionPatterns(append(listPatterns(children), newUnknownPatterns())...)
}

func listPatterns(operands []nodeResult) []pathPatterns {
	sets := make([]pathPatterns, len(operands))
	for i, o := range operands {
		sets[i] = o.patterns
	}
	return sets
}

func (s *scanner) evaluateReference(traversal hcl.Traversal) pathPatterns {
	names := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		attribute, isAttribute := step.(hcl.TraverseAttr)
		if !isAttribute {
			break
		}
		names = append(names, attribute.Name)
	}
	if len(names) < 2 {
		return newUnknownPatterns()
	}
	address := names[0] + "." + names[1]
	switch address {
	case "path.module":
		return pathPatterns{moduleAnchor}
	case "path.root", "path.cwd":
		return pathPatterns{rootAnchor}
	}
	v := s.definitions[address]
	for _, step := range names[2:] {
		if !v.Get(step).Exists() {
			break
		}
		v = v.Get(step)
	}
	if names[0] == "local" && v.Exists() {
		return s.evaluateValue(v)
	}
	return unionPatterns(s.evaluateValue(v), newUnknownPatterns()) // The default of a variable can be overridden.
}

// evaluateValue returns the patterns of all the strings in v. Each value is evaluated once.
func (s *scanner) evaluateValue(v value.Value) pathPatterns {
	if cached, isCached := s.evaluated[v]; isCached {
		return cached
	}
	s.evaluated[v] = newUnknownPatterns() // This terminates a cycle of local values.
	result := newUnknownPatterns()
	if v.Kind() == value.String {
		result = s.evaluateTemplate(v.Str())
	} else if v.Len() > 0 {
		var sets []pathPatterns
		for _, child := range traverse.Children(v) {
			sets = append(sets, s.evaluateValue(child))
		}
		result = unionPatterns(sets...)
	}
	s.evaluated[v] = result
	return result
}

func (s *scanner) evaluateCall(function string, args []nodeResult) pathPatterns {
	slash := pathPatterns{"/"}
	switch {
	case len(args) == 0, function == "basename":
		return newUnknownPatterns()
	case function == "fileset" && len(args) == 2:
		var globs pathPatterns
		for _, glob := range args[1].patterns {
			globs = append(globs, convertGlob(glob))
		}
		s.addReadPaths(function, s.concatenate(args[0].patterns, slash, globs))
		return newUnknownPatterns()
	case language.ReadsFile(function):
		s.addReadPaths(function, args[0].patterns)
		return unionPatterns(append(listPatterns(args[1:]), newUnknownPatterns())...)
	case function == "abspath" || function == "pathexpand":
		return args[0].patterns
	case function == "dirname":
		return s.concatenate(args[0].patterns, pathPatterns{"/.."})
	case function == "join" && len(args) == 2 && len(args[1].children) > 1:
		var parts []pathPatterns
		for _, item := range args[1].children {
			parts = append(parts, args[0].patterns, item.patterns)
		}
		return s.concatenate(parts[1:]...)
	case (function == "format" || function == "formatlist") && len(args[0].patterns) == 1:
		layout := strings.NewReplacer("%d", "%s", "%v", "%s").Replace(args[0].patterns[0])
		if literals := strings.Split(layout, "%s"); len(literals) == len(args) {
			parts := []pathPatterns{{literals[0]}}
			for i, arg := range args[1:] {
				parts = append(parts, arg.patterns, pathPatterns{literals[i+1]})
			}
			return s.concatenate(parts...)
		}
		// With other verbs the layout is unknown, so any text may follow any part.
		return s.concatenate(unionPatterns(listPatterns(args)...), newUnknownPatterns())
	}
	return unionPatterns(append(listPatterns(args), newUnknownPatterns())...)
}

// rebasePatterns returns paths with prefix before each one that is known to be relative.
func (s *scanner) rebasePatterns(prefix string, paths pathPatterns) pathPatterns {
	s.rebasePrefixes[prefix] = true
	rebased := slices.Clone(paths)
	for i, pattern := range paths {
		if strings.IndexAny(pattern, "/"+anchors) != 0 && pattern != wildcard {
			rebased[i] = prefix + "/" + pattern
		}
	}
	return rebased
}

// concatenate returns each combination of one pattern from each part.
func (s *scanner) concatenate(parts ...pathPatterns) pathPatterns {
	// Longer text is a script or a document. Its paths are recorded immediately, so that it need not be copied again.
	const maxLength = 1024
	result := pathPatterns{""}
	for _, part := range parts {
		var combined pathPatterns
		for _, prefix := range result {
			for _, suffix := range part {
				text := prefix + suffix
				if len(text) > maxLength {
					s.addArgument("", pathPatterns{text + wildcard})
					text = wildcard
				}
				combined = append(combined, text)
			}
		}
		result = unionPatterns(combined)
	}
	return result
}
