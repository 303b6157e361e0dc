package builtins

import (
	"errors"
	"math"

	"yisp/value"
)

// arithmeticKinds excludes integers beyond 64 bits, which would lose digits.
const arithmeticKinds = value.Ints | value.Floats

func arithmeticBuiltins() []builtin {
	return []builtin{
		{
			Name:    "add",
			Aliases: []string{"+"},
			Params:  params{zeroOrMore("N", arithmeticKinds)},
			Doc:     "Adds numbers. The result is a float if any argument is.",
			Example: "!add [1, 2, 0.5]",
			Result:  "3.5",
			RunInts: addInts,
			Run:     operator{identity: 0, applyToInts: addInts, applyToFloats: addFloats}.run,
		},
		{
			Name:    "sub",
			Aliases: []string{"-"},
			Params:  params{arg("A", arithmeticKinds), oneOrMore("B", arithmeticKinds)},
			Doc:     "Subtracts the other numbers from the first.",
			Example: "!sub [10, 3]",
			Result:  "7",
			RunInts: subInts,
			Run:     operator{applyToInts: subInts, applyToFloats: subFloats}.run,
		},
		{
			Name:    "mul",
			Aliases: []string{"*"},
			Params:  params{zeroOrMore("N", arithmeticKinds)},
			Doc:     "Multiplies numbers.",
			Example: "!mul [6, 7]",
			Result:  "42",
			RunInts: mulInts,
			Run:     operator{identity: 1, applyToInts: mulInts, applyToFloats: mulFloats}.run,
		},
		{
			Name:    "div",
			Aliases: []string{"/"},
			Params:  params{arg("A", arithmeticKinds), oneOrMore("B", arithmeticKinds)},
			Doc:     "Divides the first number by the others. Integers truncate toward zero.",
			Example: "[!div [7, 2], !div [7.0, 2]]",
			Result:  "[3, 3.5]",
			RunInts: divInts,
			Run:     operator{applyToInts: divInts, applyToFloats: divFloats, isDivision: true}.run,
		},
		{
			Name:    "mod",
			Params:  params{arg("A", arithmeticKinds), arg("B", arithmeticKinds)},
			Doc:     "Returns the remainder of a division, with the sign of A.",
			Example: "!mod [7, 3]",
			Result:  "1",
			RunInts: modInts,
			Run:     operator{applyToInts: modInts, applyToFloats: math.Mod, isDivision: true}.run,
		},
		{
			Name:    "math.min",
			Params:  params{oneOrMore("N", arithmeticKinds|value.Lists)},
			Doc:     "Returns the smallest number. A list argument expands to its items.",
			Example: "!math.min [4, 2, 9]",
			Result:  "2",
			Run:     func(c call) (result, error) { return findExtremum(c, -1) },
		},
		{
			Name:    "math.max",
			Params:  params{oneOrMore("N", arithmeticKinds|value.Lists)},
			Doc:     "Returns the largest number. A list argument expands to its items.",
			Example: "!math.max [4, 2, 9]",
			Result:  "9",
			Run:     func(c call) (result, error) { return findExtremum(c, 1) },
		},
		{
			Name:    "math.abs",
			Params:  params{arg("N", arithmeticKinds)},
			Doc:     "Returns the absolute value of a number.",
			Example: "!math.abs -3",
			Result:  "3",
			Run:     computeAbs,
		},
		{
			Name:    "math.floor",
			Params:  params{arg("N", arithmeticKinds)},
			Doc:     "Rounds down, to an integer.",
			Example: "!math.floor 2.7",
			Result:  "2",
			Run:     newRoundingBuiltin(math.Floor),
		},
		{
			Name:    "math.ceil",
			Params:  params{arg("N", arithmeticKinds)},
			Doc:     "Rounds up, to an integer.",
			Example: "!math.ceil 2.1",
			Result:  "3",
			Run:     newRoundingBuiltin(math.Ceil),
		},
		{
			Name:    "math.round",
			Params:  params{arg("N", arithmeticKinds)},
			Doc:     "Rounds to the nearest integer, with halves rounded away from zero.",
			Example: "!math.round 2.5",
			Result:  "3",
			Run:     newRoundingBuiltin(math.Round),
		},
		{
			Name:   "math.pow",
			Params: params{arg("BASE", arithmeticKinds), arg("EXPONENT", arithmeticKinds)},
			Doc: "Raises a number to a power. The result of two integers is an integer, unless the exponent is " +
				"negative.",
			Example: "!math.pow [2, 10]",
			Result:  "1024",
			Run:     computePower,
		},
	}
}

// findExtremum returns the minimum if sign is -1, and the maximum if it is 1. The result is one of the arguments, so it
// keeps its literal.
func findExtremum(c call, sign int) (result, error) {
	var best value.Value
	for i, argument := range c.Args {
		err := forEachLeaf(c, argument, func(n value.Value) error {
			if !n.Is(arithmeticKinds) {
				return c.Errorf(i, "%s needs numbers, not %s", c.Name(), n.Describe())
			}
			if !best.Exists() || value.CompareNumbers(n, best) == sign {
				best = n
			}
			return nil
		})
		if err != nil {
			return fail(err)
		}
	}
	if !best.Exists() {
		return fail(c.Errorf(0, "%s needs at least one number", c.Name()))
	}
	return best, nil
}

func computeAbs(c call) (result, error) {
	n := c.Args[0]
	if n.Kind() == value.Float {
		return value.NewFloat(math.Abs(n.Float())), nil
	}
	if n.Int() == math.MinInt64 {
		return fail(errOverflow)
	}
	return value.NewInt(max(n.Int(), -n.Int())), nil
}

// newRoundingBuiltin returns a builtin whose result is an integer. Only floats are passed to round, because a large
// integer would lose digits as a float.
func newRoundingBuiltin(round func(float64) float64) runFunc {
	return func(c call) (result, error) {
		n := c.Args[0]
		if n.Kind() == value.Float {
			n = value.NewFloat(round(n.Float()))
		}
		integer, fits := n.ExactInt()
		if !fits {
			return fail(errOverflow)
		}
		return value.NewInt(integer), nil
	}
}

func computePower(c call) (result, error) {
	base, exponent := c.Args[0], c.Args[1]
	if base.Kind() == value.Float || exponent.Kind() == value.Float || exponent.Int() < 0 {
		return newFiniteFloat(math.Pow(base.Float(), exponent.Float()))
	}
	power, fits := powInts(base.Int(), exponent.Int())
	if !fits {
		return fail(errOverflow)
	}
	return power, nil
}

// newFiniteFloat returns f as a value, and rejects infinity and NaN.
func newFiniteFloat(f float64) (result, error) {
	switch {
	case math.IsInf(f, 0):
		return fail(errors.New("float overflow: the result is infinite"))
	case math.IsNaN(f):
		return fail(errors.New("the result is not a number"))
	}
	return value.NewFloat(f), nil
}
