package kustomize

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/limit"
	"yisp/value"
)

// A anchoredPattern is an anchored regular expression. An empty one matches anything.
type anchoredPattern struct {
	literal string
	regexp  *limit.Regexp // nil if the pattern is a literal
}

func (b *builder) readPattern(v value.Value) (anchoredPattern, error) {
	if regexp.QuoteMeta(v.Str()) == v.Str() {
		return anchoredPattern{literal: v.Str()}, nil
	}
	compiled, err := b.compileRegexp("^(?:" + v.Str() + ")$")
	if err != nil {
		return anchoredPattern{}, b.Origins.Errorf(v, "%s is not a valid regular expression", v.Describe()).
			Hint("to match any string, write .*")
	}
	return anchoredPattern{regexp: compiled}, nil
}

func (p anchoredPattern) matches(text string) bool {
	if p.regexp != nil {
		return p.regexp.MatchString(text)
	}
	return p.literal == "" || p.literal == text
}

// selector matches objects by patterns for their ID, and by their labels and annotations.
type selector struct {
	group, version, kind, namespace, name anchoredPattern
	labels, annotations                   []manifest.Requirement
}

func (b *builder) readSelector(v value.Value) (*selector, error) {
	s := new(selector)
	var err error
	for _, e := range v.Entries() {
		switch e.Name() {
		case "group":
			s.group, err = b.readPattern(e.Value)
		case "version":
			s.version, err = b.readPattern(e.Value)
		case "kind":
			s.kind, err = b.readPattern(e.Value)
		case "namespace":
			s.namespace, err = b.readPattern(e.Value)
		case "name":
			s.name, err = b.readPattern(e.Value)
		case "labelSelector":
			s.labels, err = b.readRequirements(e.Value)
		case "annotationSelector":
			s.annotations, err = b.readRequirements(e.Value)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *selector) matchesKind(g gvk) bool {
	return s.kind.matches(g.kind) && s.group.matches(g.group) && s.version.matches(g.version)
}

// matchesAnyID implements a replacement's select. It compares the current namespace without applying a default.
func (s *selector) matchesAnyID(r resource) bool {
	r.id.namespace = manifest.Identify(r.object).Namespace
	return r.matchesAnyID(func(id resourceID) bool {
		return s.matchesKind(id.gvk) && s.name.matches(id.name) && s.namespace.matches(id.namespace)
	})
}

func (s *selector) matchesMetadata(object value.Value) bool {
	metadata := object.Get("metadata")
	return satisfiesAll(s.labels, metadata.Get("labels")) && satisfiesAll(s.annotations, metadata.Get("annotations"))
}

// selectPatchTargets returns the indexes of the resources that a patch's target matches, and warns if there are none.
// The name and the namespace may each be the original or the current one.
func (b *builder) selectPatchTargets(acc *accumulator, target value.Value) ([]int, error) {
	s, err := b.readSelector(target)
	if err != nil {
		return nil, err
	}
	found := acc.filter(s.name.literal, func(r resource) bool {
		first := r.originalID()
		return s.matchesKind(r.id.gvk) &&
			(s.name.matches(r.id.name) || s.name.matches(first.name)) &&
			(s.namespace.matches(r.id.namespace) || s.namespace.matches(first.namespace)) &&
			s.matchesMetadata(r.object)
	})
	if len(found) == 0 {
		warning := b.Origins.Errorf(target, "this target matches no object, so its patch does nothing")
		b.Warn(warning.Suggest(s.name.literal, acc.findSimilarNames(s.name.literal, s.matchesKind)))
	}
	return found, nil
}

// findSimilarNames returns the names to suggest for a typo in name, among the resources that satisfy matchesKind.
func (acc *accumulator) findSimilarNames(name string, matchesKind func(gvk) bool) []string {
	if acc.nameDictionary == nil {
		acc.meter.TryCharge(int64(len(acc.byName)) * indexSteps)
		acc.nameDictionary = diag.NewDictionary(slices.Sorted(maps.Keys(acc.byName)))
	}
	var names []string
	for _, other := range acc.nameDictionary.Candidates(name) {
		hasName := func(i int) bool {
			r := acc.resources[i]
			return r.object.Exists() && r.id.name == other && matchesKind(r.id.gvk)
		}
		if other != name && slices.ContainsFunc(acc.byName[other], hasName) {
			names = append(names, other)
		}
	}
	return names
}

// requirementPattern matches a term and the comma after it. Its groups are a negation, a key, and then either an
// operator with a value, or an operator with a list.
var requirementPattern = sync.OnceValue(func() *regexp.Regexp {
	const comparison, membership = `\s*(==|!=|=|<|>)\s*([\w.-]*)`, `\s+(in|notin)\s*\(([^()]*)\)`
	return regexp.MustCompile(`^\s*(!?)\s*([\w./-]+)(?:` + comparison + `|` + membership + `)?\s*(?:,|$)`)
})

func (b *builder) readRequirements(text value.Value) ([]manifest.Requirement, error) {
	var requirements []manifest.Requirement
	for rest := strings.TrimSpace(text.Str()); rest != ""; {
		parts := requirementPattern().FindStringSubmatch(rest)
		if parts == nil || parts[1] != "" && parts[3]+parts[5] != "" {
			return nil, b.Origins.Errorf(text, "%s is not a selector such as app=shop,tier!=test", text.Describe())
		}
		var values []value.Value
		for word := range strings.SplitSeq(parts[4]+parts[6], ",") {
			values = append(values, value.NewString(strings.TrimSpace(word)))
		}
		operator := parseOperator(parts[1] + parts[3] + parts[5])
		r := manifest.Requirement{Key: parts[2], Operator: operator, Values: value.NewList(values)}
		requirements = append(requirements, r)
		rest = rest[len(parts[0]):]
	}
	return requirements, nil
}

// parseOperator converts an operator that requirementPattern matched.
func parseOperator(text string) manifest.Operator {
	switch text {
	case "":
		return manifest.Exists
	case "!":
		return manifest.DoesNotExist
	case "=", "==", "in":
		return manifest.In
	case "!=", "notin":
		return manifest.NotIn
	}
	return manifest.Operator(text)
}

func satisfiesAll(requirements []manifest.Requirement, labels value.Value) bool {
	matcher := manifest.LabelMatcher{Text: scalarText}
	isViolated := func(r manifest.Requirement) bool { return !matcher.Satisfies(labels, r) }
	return !slices.ContainsFunc(requirements, isViolated)
}
