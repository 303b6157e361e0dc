package schema

import (
	"math"
	"math/big"
	"unicode/utf8"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/value"
)

// bounds contains the rarer keywords, kept separate so that most schemas skip them in one test.
type bounds struct {
	// Each of these four is a bound only if it is a number.
	minimum, maximum                   value.Value
	exclusiveMinimum, exclusiveMaximum value.Value

	multipleOf                value.Value
	length, items, properties countRange
	pattern                   *limit.Regexp
	format                    string
	uniqueItems               bool
}

// countRange is the inclusive range of a count.
type countRange struct{ min, max int64 }

// unbounded is the max of a countRange that has no upper bound.
const unbounded = math.MaxInt64

func (c *Checker) checkBounds(s *Schema, v value.Value) {
	b := s.bounds
	switch v.Kind() {
	case value.Int, value.BigInt, value.Float:
		c.checkNumber(b, v)
	case value.String:
		c.checkString(b, v)
	case value.Map:
		c.checkCount(v, v.Len(), b.properties, "field")
	case value.List:
		c.checkCount(v, v.Len(), b.items, "item")
		if b.uniqueItems {
			c.checkUnique(v)
		}
	default:
	}
	if b.format != "" && c.limitErr == nil {
		c.checkFormat(s, v)
	}
}

func (c *Checker) checkString(b *bounds, v value.Value) {
	if !c.charge(v.ExpandedSize()) {
		return
	}
	c.checkCount(v, utf8.RuneCountInString(v.Str()), b.length, "character")
	if b.pattern == nil || !c.charge(b.pattern.MatchCost(len(v.Str()))) {
		return
	}
	if !b.pattern.MatchString(v.Str()) {
		c.reportf(v, "must match %s, and %s does not", b.pattern, c.describeOrRedact(v))
	}
}

func (c *Checker) checkUnique(list value.Value) {
	if !c.charge(list.ExpandedSize()) {
		return
	}
	var seen value.Set
	for _, item := range list.Items() {
		if first := seen.Add(item); first.Exists() {
			c.reportf(item, "has %s twice", c.describeOrRedact(item)).AddRelated(c.Origins.Pos(first), "the first")
		}
	}
}

func (c *Checker) checkFormat(s *Schema, v value.Value) {
	format := s.bounds.format
	test := matchesAPIServerFormat
	if s.dialect == User {
		test = matchesFormat
	}
	ok, known := test(format, v)
	if s.dialect == Custom && format == "byte" && isEmptyString(v) {
		ok = false
	}
	switch {
	case !known:
		c.isInconclusive = true
	case ok:
	case format == "byte":
		c.reportf(v, "must be valid base64, not %s", c.describeOrRedact(v))
	default:
		c.reportf(v, "must be a valid %s, not %s", format, c.describeOrRedact(v))
	}
}

func (c *Checker) checkCount(v value.Value, n int, allowed countRange, noun string) {
	if int64(n) < allowed.min {
		c.reportf(v, "must have at least %s, not %d", diag.FormatCount(int(allowed.min), noun), n)
	}
	if int64(n) > allowed.max {
		c.reportf(v, "must have at most %s, not %d", diag.FormatCount(int(allowed.max), noun), n)
	}
}

func (c *Checker) checkNumber(b *bounds, v value.Value) {
	mustBe := func(relation string, bound value.Value) {
		c.reportf(v, "must be %s %s, not %s", relation, bound.Text(), c.formatOrRedact(v, value.Value.Preview))
	}
	switch {
	case b.exclusiveMinimum.Is(value.Numbers) && value.CompareNumbers(v, b.exclusiveMinimum) <= 0:
		mustBe("more than", b.exclusiveMinimum)
	case b.minimum.Is(value.Numbers) && value.CompareNumbers(v, b.minimum) < 0:
		mustBe("at least", b.minimum)
	case b.exclusiveMaximum.Is(value.Numbers) && value.CompareNumbers(v, b.exclusiveMaximum) >= 0:
		mustBe("less than", b.exclusiveMaximum)
	case b.maximum.Is(value.Numbers) && value.CompareNumbers(v, b.maximum) > 0:
		mustBe("at most", b.maximum)
	}
	if b.multipleOf.Exists() && !isMultiple(v, b.multipleOf) {
		mustBe("a multiple of", b.multipleOf)
	}
}

// isMultiple divides in decimal, so that 0.3 is a multiple of 0.1, although it is not in binary.
func isMultiple(v, factor value.Value) bool {
	dividend, divisor := toRational(v), toRational(factor)
	if dividend == nil || divisor == nil {
		return false
	}
	return dividend.Quo(dividend, divisor).IsInt()
}

// toRational returns a number as a fraction, or nil if it is not finite or is too long to divide quickly.
func toRational(v value.Value) *big.Rat {
	if v.Kind() == value.Int {
		return big.NewRat(v.Int(), 1)
	}
	const maxLength = 1000
	canonical := v.CanonicalText()
	if len(canonical) > maxLength || math.IsInf(v.Float(), 0) {
		return nil
	}
	fraction, _ := new(big.Rat).SetString(canonical)
	return fraction
}
