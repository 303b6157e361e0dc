package manifest

import (
	"slices"
	"strconv"

	"yisp/value"
)

// Operator is the operator of a Requirement.
type Operator string

// The operators. GreaterThan and LessThan exist only in a selector string, such as "replicas>1".
const (
	In           Operator = "In"
	NotIn        Operator = "NotIn"
	Exists       Operator = "Exists"
	DoesNotExist Operator = "DoesNotExist"
	GreaterThan  Operator = ">"
	LessThan     Operator = "<"
)

// Requirement is one term of a label selector, such as "tier in (a, b)".
type Requirement struct {
	Key      string
	Operator Operator
	Values   value.Value // a list
}

// ReadRequirement converts an item of matchExpressions.
func ReadRequirement(item value.Value) Requirement {
	operator := Operator(item.Get("operator").Str())
	return Requirement{Key: item.Get("key").Str(), Operator: operator, Values: item.Get("values")}
}

// LabelMatcher matches maps of labels against selectors. Its fields configure the handling of non-string values, which
// differs between callers.
type LabelMatcher struct {
	// Text converts a value of a label or of a selector to the string that is compared.
	Text func(value.Value) string
	// IgnoresNull makes a label whose value is null count as missing.
	IgnoresNull bool
}

func (m LabelMatcher) lookupLabel(labels value.Value, key string) (text string, exists bool) {
	label := labels.Get(key)
	if !label.Exists() || m.IgnoresNull && label.Kind() == value.Null {
		return "", false
	}
	return m.Text(label), true
}

// HasLabels reports whether labels contains every expected entry.
func (m LabelMatcher) HasLabels(labels value.Value, expected ...value.Entry) bool {
	for _, entry := range expected {
		if text, exists := m.lookupLabel(labels, entry.Name()); !exists || text != m.Text(entry.Value) {
			return false
		}
	}
	return true
}

// MatchesSelector reports whether labels satisfies the matchLabels and the matchExpressions of selector.
func (m LabelMatcher) MatchesSelector(labels, selector value.Value) bool {
	isViolated := func(item value.Value) bool { return !m.Satisfies(labels, ReadRequirement(item)) }
	return m.HasLabels(labels, selector.Get("matchLabels").Entries()...) &&
		!slices.ContainsFunc(selector.Get("matchExpressions").Items(), isViolated)
}

// Satisfies reports whether labels satisfies r. An unknown operator excludes nothing.
func (m LabelMatcher) Satisfies(labels value.Value, r Requirement) bool {
	text, exists := m.lookupLabel(labels, r.Key)
	switch r.Operator {
	case In, NotIn:
		isLabel := func(v value.Value) bool { return m.Text(v) == text }
		isListed := exists && slices.ContainsFunc(r.Values.Items(), isLabel)
		return isListed == (r.Operator == In)
	case Exists, DoesNotExist:
		return exists == (r.Operator == Exists)
	case GreaterThan, LessThan:
		number, err := strconv.Atoi(text)
		bound, _ := strconv.Atoi(m.Text(r.Values.Item(0)))
		return err == nil && number != bound && (number < bound) == (r.Operator == LessThan)
	}
	return true
}
