package value_test

import (
	"strings"
	"testing"

	"yisp/value"
)

func TestParsedNumberHasLiteralAndCanonicalText(t *testing.T) {
	long := strings.Repeat("1234567890", 4)
	for literal, canonical := range map[string]string{
		"0": "0", "-12": "-12", "-0": "0", "+0": "0", "+4412": "4412", "1_000": "1000",
		"0x1F": "31", "-0o17": "-15", "0b10110": "22", "0644": "0644", "+0_644": "0644",
		"0.5": "0.5", ".5": "0.5", "1.": "1.0", "1.10": "1.10", "-0.0": "-0.0", "00.5": "0.5",
		"1e3": "1000.0", "94940e5": "9494000000.0", "0e12345": "0.0", "-1.5E-3": "-0.0015",
		".Inf": ".inf", "-.INF": "-.inf", ".NaN": ".nan",
		long: long, "+" + long: long, "0xFFFFFFFFFFFFFFFFFF": "4722366482869645213695",
	} {
		v := value.ParsePlain(literal)
		if !v.Is(value.Numbers) || v.Text() != literal || v.CanonicalText() != canonical {
			t.Errorf("%s is a %s with the text %s and the canonical text %s", literal, v.Kind(), v.Text(),
				v.CanonicalText())
		}
		if key := v.AsKey(); key.Str() != literal || key.FromKey().Text() != literal {
			t.Errorf("%s becomes the key %s", literal, key.Str())
		}
		var set value.Set
		if set.Intern(v) != set.Intern(value.ParsePlain(canonical)) {
			t.Errorf("%s differs from %s", literal, canonical)
		}
	}
	for _, text := range []string{"1234e567", "0189", "+-1", "--1", "-", "0x", "1e", "-.nan", "_1"} {
		if v := value.ParsePlain(text); v.Str() != text {
			t.Errorf("%s is %s", text, v.Describe())
		}
	}
}

func TestPlainDecimalsDoNotAllocate(t *testing.T) {
	for _, text := range []string{"0", "8080", "-3", "0.5", "-12.25", "2.0"} {
		if n := testing.AllocsPerRun(10, func() { value.ParsePlain(text) }); n != 0 {
			t.Errorf("%s takes %v allocations", text, n)
		}
	}
}

func TestAnIntegerIsLessThanInfinity(t *testing.T) {
	huge := strings.Repeat("9", 400)
	for _, pair := range [][2]string{{huge, ".inf"}, {"-.inf", "-" + huge}} {
		smaller, larger := value.ParsePlain(pair[0]), value.ParsePlain(pair[1])
		if value.CompareNumbers(smaller, larger) >= 0 || value.CompareNumbers(larger, smaller) <= 0 {
			t.Errorf("%s is not less than %s", smaller.Preview(), larger.Preview())
		}
	}
}

func TestAccessorsReturnZeroForOtherKinds(t *testing.T) {
	bigInt, _ := value.ParseNumber("99999999999999999999")
	list := value.NewList([]value.Value{value.NewInt(1)})
	for _, v := range []value.Value{value.NewString("abc"), value.NewBool(true), list, value.NewFloat(1.5), bigInt} {
		if v.Int() != 0 {
			t.Errorf("Int of %s is %d", v.Describe(), v.Int())
		}
		if !v.Is(value.Numbers) && v.Float() != 0 {
			t.Errorf("Float of %s is %g", v.Describe(), v.Float())
		}
	}
}
