package builtins

import (
	"strings"

	"yisp/internal/limit"
	"yisp/value"
)

// orderedKinds are the kinds with an order. Numbers compare only with numbers, and strings with strings.
const orderedKinds = value.Numbers | value.Strings

func comparisonBuiltins() []builtin {
	return []builtin{
		{
			Name:    "eq",
			Aliases: []string{"=="},
			Params:  params{arg("A", value.Any), arg("B", value.Any)},
			Doc:     "Reports whether two values are equal as data. Key order is ignored, and 1 equals 1.0.",
			Example: "!eq [{a: 1, b: 2}, {b: 2.0, a: 1}]",
			Result:  "true",
			RunInts: eqInts,
			Run:     areEqual,
		},
		{
			Name:    "neq",
			Aliases: []string{"!="},
			Params:  params{arg("A", value.Any), arg("B", value.Any)},
			Doc:     "Reports whether two values differ.",
			Example: `!neq [80, "80"]`,
			Result:  "true",
			RunInts: neqInts,
			Run:     areUnequal,
		},
		{
			Name:    "lt",
			Aliases: []string{"<"},
			Params:  params{arg("A", orderedKinds), arg("B", orderedKinds)},
			Doc:     "Reports whether A is less than B. Both are numbers, or both strings.",
			Example: "!lt [apple, pear]",
			Result:  "true",
			RunInts: ltInts,
			Run:     newComparisonBuiltin(ltInts),
		},
		{
			Name:    "lte",
			Aliases: []string{"<="},
			Params:  params{arg("A", orderedKinds), arg("B", orderedKinds)},
			Doc:     "Reports whether A is less than or equal to B.",
			Example: "!lte [2, 2]",
			Result:  "true",
			RunInts: lteInts,
			Run:     newComparisonBuiltin(lteInts),
		},
		{
			Name:    "gt",
			Aliases: []string{">"},
			Params:  params{arg("A", orderedKinds), arg("B", orderedKinds)},
			Doc:     "Reports whether A is greater than B.",
			Example: "!gt [10, 9.5]",
			Result:  "true",
			RunInts: gtInts,
			Run:     newComparisonBuiltin(gtInts),
		},
		{
			Name:    "gte",
			Aliases: []string{">="},
			Params:  params{arg("A", orderedKinds), arg("B", orderedKinds)},
			Doc:     "Reports whether A is greater than or equal to B.",
			Example: "!gte [3, 2]",
			Result:  "true",
			RunInts: gteInts,
			Run:     newComparisonBuiltin(gteInts),
		},
		{
			Name:    "not",
			Aliases: []string{"!"},
			Params:  params{arg("CONDITION", value.Any)},
			Doc:     "Negates a condition. Null, false, zero and empty values count as false.",
			Example: "!not ''",
			Result:  "true",
			Run:     negate,
		},
	}
}

func eqInts(a, b int64) (result, bool)  { return value.NewBool(a == b), true }
func neqInts(a, b int64) (result, bool) { return value.NewBool(a != b), true }
func ltInts(a, b int64) (result, bool)  { return value.NewBool(a < b), true }
func lteInts(a, b int64) (result, bool) { return value.NewBool(a <= b), true }
func gtInts(a, b int64) (result, bool)  { return value.NewBool(a > b), true }
func gteInts(a, b int64) (result, bool) { return value.NewBool(a >= b), true }

func areEqual(c call) (result, error) {
	same, err := meteredEqual(c, c.Args[0], c.Args[1])
	return value.NewBool(same), err
}

func areUnequal(c call) (result, error) {
	same, err := meteredEqual(c, c.Args[0], c.Args[1])
	return value.NewBool(!same), err
}

// newComparisonBuiltin extends a relation between integers to all ordered values, by applying it to the sign of their
// comparison and zero.
func newComparisonBuiltin(relation intsFunc) runFunc {
	return func(c call) (result, error) {
		sign, err := meteredCompare(c, c.Args[0], c.Args[1])
		if err != nil {
			return fail(err)
		}
		related, _ := relation(int64(sign), 0)
		return related, nil
	}
}

func negate(c call) (result, error) {
	isTrue, err := isArgTruthy(c, 0)
	return value.NewBool(!isTrue), err
}

func isArgTruthy(c call, i int) (bool, error) { return c.IsTruthyAt(c.Args[i], c.Pos()) }

// meteredEqual is value.Equal with its work charged against the limits.
func meteredEqual(c call, a, b value.Value) (bool, error) {
	if err := c.Meter.Charge(limit.EqualCost(a, b)); err != nil {
		return false, err
	}
	return value.Equal(a, b), nil
}

// meteredCompare returns -1, 0 or 1 as a is less than, equal to or greater than b.
func meteredCompare(c call, a, b value.Value) (int, error) {
	switch {
	case a.Is(value.Numbers) && b.Is(value.Numbers):
		return value.CompareNumbers(a, b), nil
	case a.Kind() == value.String && b.Kind() == value.String:
		if err := c.Meter.Charge(min(a.ExpandedSize(), b.ExpandedSize()) - 1); err != nil {
			return 0, err
		}
		return strings.Compare(a.Str(), b.Str()), nil
	}
	return 0, c.Errorf(0, "%s cannot compare %s and %s", c.Name(), a.Describe(), b.Describe()).
		Hint("only numbers compare with numbers, and strings with strings")
}

// strictFormBuiltins returns the special forms and, or and default as functions, for callers such as lists.reduce that
// need one. Unlike the forms, they do not short-circuit.
func strictFormBuiltins() []builtin {
	return []builtin{
		{
			Name:    "and",
			Aliases: []string{"&&"},
			Params:  params{zeroOrMore("VALUE", value.Any)},
			Run:     newLogicBuiltin(false),
		},
		{
			Name:    "or",
			Aliases: []string{"||"},
			Params:  params{zeroOrMore("VALUE", value.Any)},
			Run:     newLogicBuiltin(true),
		},
		{
			Name:    "default",
			Aliases: []string{"??"},
			Params:  params{zeroOrMore("VALUE", value.Any)},
			Run:     coalesce,
		},
	}
}

// newLogicBuiltin returns a builtin whose result is shortCircuitOn if any argument has that truth value, and otherwise
// the opposite.
func newLogicBuiltin(shortCircuitOn bool) runFunc {
	return func(c call) (result, error) {
		for i := range c.Args {
			isTrue, err := isArgTruthy(c, i)
			if err != nil {
				return fail(err)
			}
			if isTrue == shortCircuitOn {
				return value.NewBool(shortCircuitOn), nil
			}
		}
		return value.NewBool(!shortCircuitOn), nil
	}
}

func coalesce(c call) (result, error) {
	for _, v := range c.Args {
		if v.Kind() != value.Null {
			return v, nil
		}
	}
	return value.NewNull(), nil
}
