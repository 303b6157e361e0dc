package rules

// This file contains the combinators in which the rule tables are written. Several names, values or paths are passed as
// one space-separated string.

import (
	"math"
	"slices"
	"strings"

	"yisp/value"
)

// allOf combines rules into one.
func allOf(rules ...rule) rule {
	if len(rules) == 1 {
		return rules[0]
	}
	return func(n node) { n.apply(rules) }
}

// at applies rules to the nodes that paths match.
func at(paths string, rules ...rule) rule {
	parsed, visit := parsePaths(paths), allOf(rules...)
	return func(n node) {
		for _, p := range parsed {
			p.forEach(n, visit)
		}
	}
}

// eachKey applies rules to each key of a map.
func eachKey(rules ...rule) rule {
	return func(n node) {
		for _, e := range n.Entries() {
			n.key(e).apply(rules)
		}
	}
}

// required reports each of paths that is not set. A missing intermediate map counts as an empty map.
func required(paths string) rule {
	parsed := parsePaths(paths)
	return func(n node) {
		for _, p := range parsed {
			if p.countMatches(n.Value) == 0 {
				n.requireField(p)
			}
		}
	}
}

func (n node) requireField(p path) {
	if n.Kind() != value.Map {
		return
	}
	field := n.field(p[0])
	switch {
	case field.Is(value.Absent):
		n.reportViolation("lacks the required field %q", p[0])
	case !field.isSet():
		field.reportViolation("cannot be empty")
	case len(p) > 1:
		field.requireField(p[1:])
	}
}

// notBlank rejects an empty string in the fields names, where the server distinguishes it from a missing one.
func notBlank(names string) rule {
	fields := strings.Fields(names)
	return func(n node) {
		for _, name := range fields {
			if field := n.Get(name); field.Kind() == value.String && !isSet(field) {
				n.field(name).reportViolation("cannot be empty").Hint("omit the field to use its default")
			}
		}
	}
}

// forbidden rejects each of paths that is set, unless to zero or false.
func forbidden(paths string) rule {
	return at(paths, func(n node) {
		if text := n.text(); text != "0" && text != "false" {
			reportForbidden(n)
		}
	})
}

func reportForbidden(n node) { n.reportViolation("is not allowed") }

// anyOf requires at least one of the fields in names.
func anyOf(names string) rule {
	fields := strings.Fields(names)
	return func(n node) {
		if n.Kind() == value.Map && !slices.ContainsFunc(fields, func(f string) bool { return isSet(n.Get(f)) }) {
			n.reportViolation("needs %s", joinWords(fields, "or"))
		}
	}
}

// atMostOne rejects a map in which two of the fields in names are set.
func atMostOne(names string) rule {
	fields := strings.Fields(names)
	return func(n node) { n.validateAtMostOne(func(name string) bool { return slices.Contains(fields, name) }) }
}

// atMostOneFieldExcept rejects a map in which two fields other than names are set. It suits a union that newer versions
// extend.
func atMostOneFieldExcept(names string) rule {
	others := strings.Fields(names)
	return func(n node) { n.validateAtMostOne(func(name string) bool { return !slices.Contains(others, name) }) }
}

// atLeastOneFieldExcept requires a field other than names. noun describes that field in the message.
func atLeastOneFieldExcept(names, noun string) rule {
	others := strings.Fields(names)
	isChoice := func(e value.Entry) bool { return !slices.Contains(others, e.Name()) && !e.Value.Is(value.Absent) }
	return func(n node) {
		if !slices.ContainsFunc(n.Entries(), isChoice) {
			n.reportViolation("needs %s", noun)
		}
	}
}

func (n node) validateAtMostOne(isChoice func(name string) bool) {
	var first value.Entry
	for _, e := range n.Entries() {
		if !isChoice(e.Name()) || !isSet(e.Value) {
			continue
		}
		if first.Key.Exists() {
			n.key(e).reportViolation("cannot have both %s and %s", first.Name(), e.Name()).
				AddRelated(n.key(first).pos(), "the other")
			return
		}
		first = e
	}
}

// exactlyOne requires exactly one of the fields in names.
func exactlyOne(names string) rule { return allOf(anyOf(names), atMostOne(names)) }

// oneOf requires a string in valueList.
func oneOf(valueList string) rule {
	allowed := strings.Fields(valueList)
	return func(n node) {
		if n.Is(value.Strings|value.Nulls) && !slices.Contains(allowed, n.Str()) {
			n.reportViolation("must be %s, not %s", joinWords(allowed, "or"), n.redactedPreview()).
				Suggest(n.Str(), allowed)
		}
	}
}

// noneOf rejects the values in valueList.
func noneOf(valueList string) rule {
	disallowed := strings.Fields(valueList)
	return func(n node) {
		if slices.Contains(disallowed, n.text()) {
			n.reportViolation("cannot be %s", n.redactedPreview())
		}
	}
}

// exclusiveItem rejects a list that contains both word and another value.
func exclusiveItem(word string) rule {
	isWord := func(item value.Value) bool { return item.Str() == word }
	isOther := func(item value.Value) bool { return item.Str() != word }
	return func(n node) {
		if slices.ContainsFunc(n.Items(), isWord) && slices.ContainsFunc(n.Items(), isOther) {
			n.reportViolation("cannot have anything other than %s", word)
		}
	}
}

// between requires an integer from minimum to maximum, inclusive.
func between(minimum, maximum int64) rule {
	return func(n node) {
		number, isWhole := n.ExactInt()
		switch {
		case !isWhole || minimum <= number && number <= maximum:
		case maximum == math.MaxInt64:
			n.reportViolation("must be at least %d, not %d", minimum, number)
		default:
			n.reportViolation("must be from %d to %d, not %d", minimum, maximum, number)
		}
	}
}

func atLeast(minimum int64) rule { return between(minimum, math.MaxInt64) }

// unlessZero applies r to a number for which zero means unset.
func unlessZero(r rule) rule {
	return func(n node) {
		if number, isWhole := n.ExactInt(); !isWhole || number != 0 {
			r(n)
		}
	}
}

// maxLength limits the bytes of a string, or the items of a list.
func maxLength(limit int) rule {
	return func(n node) {
		switch {
		case n.Kind() == value.String && len(n.Str()) > limit:
			n.reportViolation("must have at most %d characters, not %d", limit, len(n.Str()))
		case n.Kind() == value.List && n.Len() > limit:
			n.reportViolation("must have at most %d items, not %d", limit, n.Len())
		}
	}
}

// fieldAtMost requires that the quantity or number at lower does not exceed that at upper, if both are set.
func fieldAtMost(lower, upper string) rule {
	low, high := parsePath(lower), parsePath(upper)
	return func(n node) { low.resolve(n).validateAtMost(high.resolve(n), upper) }
}

// uniqueBy rejects two items, among all that paths match, that are equal in fields. An item that lacks the first field
// is skipped. With no fields, the items themselves are compared.
func uniqueBy(paths, fields string) rule {
	parsed := parsePaths(paths)
	var compared []defaultedField
	var names []string
	for field := range strings.FieldsSeq(fields) {
		compared = append(compared, parseDefaultedField(field))
		names = append(names, compared[len(compared)-1].name)
	}
	return func(n node) {
		items := 0
		for _, p := range parsed {
			items += p.countMatches(n.Value)
		}
		if items < 2 {
			return
		}
		firstByKey := map[string]node{}
		visit := func(item node) {
			key, keyField := item.computeUniqueKey(compared)
			first, repeated := firstByKey[key]
			switch {
			case key == "":
			case !repeated:
				firstByKey[key] = keyField
			case len(names) > 1:
				keyField.reportViolation(
					"duplicates the %s of another item", joinWords(names, "and")).AddRelated(first.pos(), "the first")
			default:
				keyField.reportViolation("duplicates %s", keyField.redactedPreview()).
					AddRelated(first.pos(), "the first")
			}
		}
		for _, p := range parsed {
			p.forEach(n, visit)
		}
	}
}

// computeUniqueKey returns the joined values of fields in the item n, or "" if the first is not set, and the node of
// the first.
func (n node) computeUniqueKey(fields []defaultedField) (key string, keyField node) {
	if len(fields) == 0 {
		return n.text(), n
	}
	keyField = fields[0].path.resolve(n)
	key = keyField.text()
	if key == "" || keyField.Kind() != value.String && key == "0" {
		return "", keyField
	}
	for _, field := range fields[1:] {
		key += "\x00" + field.valueIn(n.Value)
	}
	return key, keyField
}
