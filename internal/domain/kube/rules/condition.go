package rules

import (
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// condition determines whether rules apply to a node.
type condition struct {
	matches func(value.Value) bool
	reason  string // appended to a message, after "since"
}

// when applies rules if c matches.
func when(c condition, rules ...rule) rule {
	return func(n node) {
		if !c.matches(n.Value) {
			return
		}
		validator := n.validator
		validator.reasons = append(validator.reasons, c.reason)
		n.apply(rules)
		validator.reasons = validator.reasons[:len(validator.reasons)-1]
	}
}

// fieldIs matches if field, which may have the form name=default, has a value in valueList.
func fieldIs(field, valueList string) condition {
	return newValueCondition(field, valueList, true, " is ")
}

// fieldIsNot matches if field, which may have the form name=default, has no value in valueList.
func fieldIsNot(field, valueList string) condition {
	return newValueCondition(field, valueList, false, " is not ")
}

func newValueCondition(field, valueList string, expectsMatch bool, verb string) condition {
	subject, values := parseDefaultedField(field), strings.Fields(valueList)
	matches := func(v value.Value) bool {
		text := subject.valueIn(v)
		// The value of an encrypted field is unknown, so neither fieldIs nor fieldIsNot matches.
		return slices.Contains(values, text) == expectsMatch && !manifest.IsCiphertext(text)
	}
	return condition{matches: matches, reason: subject.name + verb + joinWords(values, "or")}
}

// hasField matches if field is set.
func hasField(field string) condition {
	p := parsePath(field)
	matches := func(v value.Value) bool { return p.countMatches(v) > 0 }
	return condition{matches: matches, reason: field + " is set"}
}

// lacksField matches if field is not set.
func lacksField(field string) condition {
	p := parsePath(field)
	matches := func(v value.Value) bool { return p.countMatches(v) == 0 }
	return condition{matches: matches, reason: field + " is not set"}
}

// unlessKind applies rules unless the whole object is of the given kind.
func unlessKind(kind string, rules ...rule) rule {
	return func(n node) {
		if n.validator.Object.Get("kind").Str() != kind {
			n.apply(rules)
		}
	}
}

// discriminatedUnion validates a union. Each of pairs, "VALUE:field", names a field that is required if discriminator
// has that value, and forbidden otherwise.
func discriminatedUnion(discriminator, pairs string) rule {
	var rules []rule
	for pair := range strings.FieldsSeq(pairs) {
		word, field, _ := strings.Cut(pair, ":")
		rules = append(rules, when(fieldIs(discriminator, word), required(field)),
			when(fieldIsNot(discriminator, word), forbidden(field)))
	}
	return allOf(rules...)
}
