package manifest_test

import (
	"testing"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

func newLabels() value.Value {
	return value.NewMap(
		value.Field("app", value.NewString("shop")),
		value.Field("shard", value.NewInt(2)),
		value.Field("removed", value.NewNull()),
	)
}

func newExpression(key string, operator manifest.Operator, operand string) value.Value {
	return value.NewMap(
		value.Field("key", value.NewString(key)),
		value.Field("operator", value.NewString(string(operator))),
		value.Field("values", value.NewList([]value.Value{value.NewString(operand)})),
	)
}

func TestLabelMatcherAppliesEachOperator(t *testing.T) {
	for _, c := range []struct {
		key      string
		operator manifest.Operator
		operand  string
		expected bool
	}{
		{"app", manifest.In, "shop", true}, {"app", manifest.In, "db", false}, {"tier", manifest.In, "", false},
		{"app", manifest.NotIn, "shop", false}, {"app", manifest.NotIn, "db", true}, {"tier", manifest.NotIn, "", true},
		{"app", manifest.Exists, "", true}, {"tier", manifest.Exists, "", false},
		{"app", manifest.DoesNotExist, "", false}, {"tier", manifest.DoesNotExist, "", true},
		{"shard", manifest.GreaterThan, "1", true}, {"shard", manifest.GreaterThan, "2", false},
		{"shard", manifest.LessThan, "3", true}, {"app", manifest.LessThan, "3", false},
		{"shard", manifest.In, "2", true}, {"app", "Unknown", "", true},
	} {
		expressions := value.NewList([]value.Value{newExpression(c.key, c.operator, c.operand)})
		selector := manifest.NestUnderPath(expressions, "matchExpressions")
		if (manifest.LabelMatcher{Text: manifest.ScalarText}).MatchesSelector(newLabels(), selector) != c.expected {
			t.Errorf("%s %s %q: expected %v", c.key, c.operator, c.operand, c.expected)
		}
	}
}

func TestLabelMatcherComparesMatchLabels(t *testing.T) {
	for _, c := range []struct {
		key, text             string
		ignoresNull, expected bool
	}{
		{"app", "shop", false, true}, {"app", "db", false, false}, {"tier", "", false, false},
		{"removed", "", false, true}, {"removed", "", true, false},
	} {
		matcher := manifest.LabelMatcher{Text: manifest.ScalarText, IgnoresNull: c.ignoresNull}
		selector := manifest.NestUnderPath(value.NewString(c.text), "matchLabels", c.key)
		if matcher.MatchesSelector(newLabels(), selector) != c.expected {
			t.Errorf("wrong result for %+v", c)
		}
	}
}
