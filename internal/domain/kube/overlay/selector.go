package overlay

import (
	"path"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/provenance"
	"yisp/value"
)

// selector matches the objects that satisfy all of its fields. An empty field matches any object.
type selector struct {
	apiVersion            string
	kind, name, namespace string // each may be a glob
	labels                []value.Entry
	source                value.Value // the unparsed selector, for error messages
	origins               *provenance.Origins
}

// readSelector reads "Kind", "Kind/name" or a map.
func (o Overlay) readSelector(source value.Value) (selector, error) {
	s := selector{source: source, origins: o.Origins}
	switch source.Kind() {
	case value.String:
		s.kind, s.name, _ = strings.Cut(source.Str(), "/")
		if s.kind == "" || strings.HasSuffix(source.Str(), "/") {
			return s, o.Origins.Errorf(source, "a selector must be Kind or Kind/name, not %s", source.Describe())
		}
	case value.Map:
		for _, field := range source.Entries() {
			if err := o.readSelectorField(&s, field); err != nil {
				return s, err
			}
		}
	default:
		return s, o.Origins.Errorf(source, "a selector must be Kind, Kind/name or a map, not %s", source.Describe())
	}
	for _, pattern := range []string{s.name, s.namespace} {
		if _, err := path.Match(pattern, ""); err != nil {
			return s, o.Origins.Errorf(source, "invalid glob pattern %q", pattern)
		}
	}
	return s, nil
}

// readSelectorField sets one field of s. It rejects a null or empty value, because treating that as a wildcard would
// let a missing variable widen a patch to every object.
func (o Overlay) readSelectorField(s *selector, field value.Entry) error {
	text := manifest.ScalarText(field.Value)
	valid := text != ""
	switch field.Name() {
	case "apiVersion":
		s.apiVersion = text
	case "kind":
		s.kind = text
	case "name":
		s.name = text
	case "namespace":
		s.namespace = text
	case "labels":
		s.labels = field.Value.Entries()
		valid = field.Value.Kind() == value.Map
	default:
		err := diag.Errorf(o.Origins.KeyPos(field), "a selector has no field %q", field.Name())
		return err.Hint("its fields are apiVersion, kind, name, namespace and labels")
	}
	if !valid {
		return o.Origins.Errorf(field.Value, "a selector's %s cannot be %s", field.Name(), field.Value.Describe())
	}
	return nil
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// matchesPattern reports whether text matches pattern, which is empty, a literal or a glob.
func matchesPattern(pattern, text string) bool {
	if pattern == "" || pattern == text {
		return true
	}
	if !isGlob(pattern) {
		return false
	}
	matched, _ := path.Match(pattern, text) // A malformed pattern matches nothing.
	return matched
}

func (s *selector) matches(object value.Value) bool {
	if isDeleted(object) {
		return false
	}
	id := manifest.Identify(object)
	if !matchesPattern(s.kind, id.Kind) || !matchesPattern(s.namespace, id.Namespace) {
		return false
	}
	if s.apiVersion != "" && s.apiVersion != object.Get("apiVersion").Str() {
		return false
	}
	matcher := manifest.LabelMatcher{Text: value.Value.Text}
	if !matcher.HasLabels(object.Get("metadata").Get("labels"), s.labels...) {
		return false
	}
	if matchesPattern(s.name, id.Name) {
		return true
	}
	// A generated object also matches its name without the hash.
	if s.name != manifest.TrimHashSuffix(id.Name) {
		return false
	}
	_, generated := findHashTag(s.origins, object)
	return generated || hasValidHashSuffix(object)
}

// String describes the selector for a message.
func (s *selector) String() string {
	text := strings.Trim(s.kind+"/"+s.name, "/")
	if s.namespace != "" {
		text += " in " + s.namespace
	}
	if s.apiVersion != "" {
		text += " of " + s.apiVersion
	}
	for _, label := range s.labels {
		text += " with " + formatLabel(label)
	}
	if text == "" {
		return "the selector"
	}
	return strings.TrimSpace(text)
}
