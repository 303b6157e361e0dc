package builtins

import (
	"errors"
	"math"
	"math/bits"

	"yisp/value"
)

var errOverflow = errors.New("integer overflow: the result does not fit in 64 bits")

// intsFunc is an operation on two integers. It returns false if there is no result in 64 bits.
type intsFunc = func(a, b int64) (result, bool)

// An operator folds its arguments from the left: as integers if they all are, and otherwise as floats. Its result is
// always a new number, so even a single argument loses its literal.
type operator struct {
	identity      int64 // the result when there are no arguments
	applyToInts   intsFunc
	applyToFloats func(a, b float64) float64
	isDivision    bool // only the first argument may be zero
}

func (o operator) run(c call) (result, error) {
	if len(c.Args) == 0 {
		return value.NewInt(o.identity), nil
	}
	allInts := true
	for i, n := range c.Args {
		if o.isDivision && i > 0 && n.Float() == 0 {
			return fail(c.Errorf(i, "division by zero"))
		}
		if n.Kind() != value.Int {
			allInts = false
		}
	}
	if allInts {
		return o.foldInts(c.Args)
	}
	return o.foldFloats(c.Args)
}

func (o operator) foldInts(numbers []value.Value) (result, error) {
	total := numbers[0].Int()
	for _, n := range numbers[1:] {
		next, fits := o.applyToInts(total, n.Int())
		if !fits {
			return fail(errOverflow)
		}
		total = next.Int()
	}
	return value.NewInt(total), nil
}

func (o operator) foldFloats(numbers []value.Value) (result, error) {
	total := numbers[0].Float()
	for _, n := range numbers[1:] {
		total = o.applyToFloats(total, n.Float())
	}
	return newFiniteFloat(total)
}

func addFloats(a, b float64) float64 { return a + b }
func subFloats(a, b float64) float64 { return a - b }
func mulFloats(a, b float64) float64 { return a * b }
func divFloats(a, b float64) float64 { return a / b }

func addInts(a, b int64) (result, bool) {
	// A sum that overflows is on the wrong side of a.
	sum := a + b
	return value.NewInt(sum), (sum > a) == (b > 0)
}

func subInts(a, b int64) (result, bool) {
	difference := a - b
	return value.NewInt(difference), (difference < a) == (b > 0)
}

func mulInts(a, b int64) (result, bool) {
	unsignedHigh, low := bits.Mul64(uint64(a), uint64(b))
	// Mul64 reads a negative factor as 2^64 more than it is, which adds the other factor to the high word.
	high := int64(unsignedHigh)
	if a < 0 {
		high -= b
	}
	if b < 0 {
		high -= a
	}
	// The product fits if the high word only repeats its sign.
	product := int64(low)
	return value.NewInt(product), high == product>>63
}

func divInts(a, b int64) (result, bool) {
	if b == 0 || (a == math.MinInt64 && b == -1) {
		return result{}, false
	}
	return value.NewInt(a / b), true
}

func modInts(a, b int64) (result, bool) {
	if b == 0 {
		return result{}, false
	}
	return value.NewInt(a % b), true
}

// powInts raises base to an exponent of 0 or more, by repeated squaring.
func powInts(base, exponent int64) (result, bool) {
	if exponent == 0 {
		return value.NewInt(1), true
	}
	root, fits := powInts(base, exponent/2)
	if !fits {
		return result{}, false
	}
	square, fits := mulInts(root.Int(), root.Int())
	if !fits || exponent%2 == 0 {
		return square, fits
	}
	return mulInts(square.Int(), base)
}
