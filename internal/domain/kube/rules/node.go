package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/schema"
	"yisp/value"
)

// node is a descendant of the value being validated, with its path. Its Value is None if the field is missing.
//
// Most rules are for fields that an object lacks, and creating a node costs more than a field lookup. So the common
// rules test plain values first.
type node struct {
	// With more than these two fields, the compiler would keep nodes in memory, and copying them would be slow.
	value.Value
	*location
}

// location is the last segment of a node's path. A missing field and a key have the location of their map.
type location struct {
	validator *Validator
	parent    *location // nil at the root
	segment   schema.Segment
}

func (p *location) path() schema.Path {
	if p.parent == nil {
		return nil
	}
	return append(p.parent.path(), p.segment)
}

func (n node) child(v value.Value, segment schema.Segment) node {
	if !v.Exists() {
		return node{location: n.location}
	}
	childLocation := n.validator.newLocation()
	childLocation.parent = n.location
	childLocation.segment = segment
	return node{Value: v, location: childLocation}
}

func (n node) field(name string) node {
	return n.child(n.Get(name), schema.Segment{Key: name, Index: -1})
}

func (n node) item(i int) node { return n.child(n.Item(i), schema.Segment{Index: i}) }

// key returns the key of one of a map's entries. Its path is that of the map.
func (n node) key(e value.Entry) node {
	return node{Value: e.Key, location: n.location}
}

func (n node) apply(rules []rule) {
	for _, rule := range rules {
		rule(n)
	}
}

// reportViolation reports a violation at n, and returns it for adding hints. The message is appended to the path of n.
func (n node) reportViolation(format string, args ...any) *diag.Error {
	return n.validator.report(n, fmt.Sprintf(format, args...))
}

func (n node) pos() diag.Pos { return n.validator.Checker.Origins.Pos(n.Value) }

func (n node) isSet() bool { return isSet(n.Value) }

// isSet reports whether the server treats v as set. Its Go types cannot distinguish an empty string or list from a
// missing one.
func isSet(v value.Value) bool {
	switch v.Kind() {
	case value.None, value.Null:
		return false
	case value.String:
		return v.Str() != ""
	case value.List:
		return v.Len() > 0
	default:
		return true
	}
}

// isEncrypted reports whether n is a placeholder for an encrypted value.
func (n node) isEncrypted() bool {
	skip := n.validator.Checker.IsPlaceholder
	return skip != nil && skip(n.Value)
}

func (n node) text() string { return scalarText(n.Value) }

// scalarText returns a scalar as the server compares it, and "" for any other value.
func scalarText(v value.Value) string {
	if v.Kind() == value.String || !v.Is(value.NonNullScalars) {
		return v.Str()
	}
	if whole, isWhole := v.ExactInt(); isWhole {
		return strconv.FormatInt(whole, 10)
	}
	return v.CanonicalText()
}

// redactedPreview formats a scalar for a message, or returns the redaction placeholder if it is sensitive.
func (n node) redactedPreview() string {
	checker := n.validator.Checker
	if checker.IsSensitive != nil && checker.IsSensitive(slices.Concat(checker.Path(), n.path())) {
		return diag.RedactedPlaceholder
	}
	return n.Preview()
}

// path matches any number of descendants of a node. Its syntax is dotted, as in "ports[].name", where "[]" matches each
// item of a list and "*" each value of a map.
type path []string

func parsePath(text string) path { return strings.Split(strings.ReplaceAll(text, "[]", ".[]"), ".") }

// parsePaths parses a space-separated list of paths.
func parsePaths(text string) []path {
	var paths []path
	for pathText := range strings.FieldsSeq(text) {
		paths = append(paths, parsePath(pathText))
	}
	return paths
}

// countMatches returns the number of nodes in v that forEach would visit.
func (p path) countMatches(v value.Value) int {
	for i, segment := range p {
		total := 0
		switch segment {
		case "[]":
			for _, item := range v.Items() {
				total += p[i+1:].countMatches(item)
			}
			return total
		case "*":
			for _, e := range v.Entries() {
				total += p[i+1:].countMatches(e.Value)
			}
			return total
		}
		v = v.Get(segment)
		if !isSet(v) {
			return 0
		}
	}
	return 1
}

// forEach calls visit for each node that p matches in n. It skips a field that is not set, but not an empty item.
func (p path) forEach(n node, visit func(node)) {
	if len(p) == 0 {
		visit(n)
		return
	}
	switch p[0] {
	case "[]":
		for i := range n.Items() {
			p[1:].forEach(n.item(i), visit)
		}
	case "*":
		for _, e := range n.Entries() {
			p[1:].forEach(n.child(e.Value, schema.Segment{Key: e.Name(), Index: -1}), visit)
		}
	default:
		if field := n.Get(p[0]); isSet(field) {
			p[1:].forEach(n.child(field, schema.Segment{Key: p[0], Index: -1}), visit)
		}
	}
}

// resolve returns the descendant of n at p, which must have only plain keys.
func (p path) resolve(n node) node {
	for _, key := range p {
		n = n.field(key)
	}
	return n
}

// lookup returns the descendant of n at the path keys.
func (n node) lookup(keys ...string) node { return path(keys).resolve(n) }

// forEachItem iterates over the items of a list.
func (n node) forEachItem(visit func(node) bool) {
	for i := range n.Items() {
		if !visit(n.item(i)) {
			return
		}
	}
}

// defaultedField is a field with the server's default for it. Its syntax is "protocol=TCP", or the field alone.
type defaultedField struct {
	name         string
	path         path
	defaultValue string
}

func parseDefaultedField(text string) defaultedField {
	name, defaultValue, _ := strings.Cut(text, "=")
	return defaultedField{name: name, path: parsePath(name), defaultValue: defaultValue}
}

func (d defaultedField) valueIn(v value.Value) string {
	return cmp.Or(scalarText(manifest.GetPath(v, d.path)), d.defaultValue)
}

// joinWords joins words for a message, as in "a, b or c".
func joinWords(valueList []string, conjunction string) string {
	last := len(valueList) - 1
	if last == 0 {
		return valueList[0]
	}
	return strings.Join(valueList[:last], ", ") + " " + conjunction + " " + valueList[last]
}
