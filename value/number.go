package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// literalForms stores the two strings of a number that cannot be derived from its bits. Most numbers, such as 80 and
// 0.5, need neither.
type literalForms struct {
	literal   string // the source text, such as 1e3
	canonical string // the output text, such as 1000.0; empty if it can be derived from the bits
}

// ParseNumber parses any YAML or JSON number literal. The result retains the literal, because an ID such as 94940e5 may
// be a number only by accident.
func ParseNumber(text string) (Value, bool) {
	if isPlainInteger(text) {
		return parseInteger(text, text, 10)
	}
	sign, body := "", strings.TrimPrefix(text, "+")
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		sign, body = "-", rest
	}
	switch body {
	case ".inf", ".Inf", ".INF":
		infinity := math.Inf(1)
		if sign == "-" {
			infinity = -infinity
		}
		return NewFloat(infinity).withLiteralForms(literalForms{literal: text}), true
	case ".nan", ".NaN", ".NAN":
		return NewFloat(math.NaN()).withLiteralForms(literalForms{literal: text}), body == text
	}
	if body == "" || body[0] == '_' || strings.HasPrefix(body, "._") {
		return Value{}, false
	}
	body = strings.ReplaceAll(body, "_", "")
	switch {
	case body == "0" || isPlainInteger(body) && body[0] != '-':
		return parseInteger(text, sign+body, 10)
	case isAllDigits(body):
		return parseOctal(text, sign+body)
	case len(body) > 2 && body[0] == '0' && strings.IndexByte("xXoObB", body[1]) >= 0:
		return parseInteger(text, sign+body, 0)
	}
	return parseFloat(text, sign, body)
}

// isPlainInteger reports whether text is an integer in canonical form.
func isPlainInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return text == "0" || digits != "" && digits[0] != '0' && isAllDigits(digits)
}

func isAllDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

// parseInteger parses digits, which is literal without '+' and '_'. Base 0 means that digits has a base prefix.
func parseInteger(literal, digits string, base int) (Value, bool) {
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		if isPlainInteger(literal) {
			return NewInt(n), true
		}
		return NewInt(n).withLiteralForms(literalForms{literal: literal}), true
	}
	if base != 10 {
		// Base conversion takes superlinear time, and no realistic number is this long.
		const maxLength = 10_000
		if len(digits) > maxLength {
			return Value{}, false
		}
		n, ok := new(big.Int).SetString(digits, base)
		if !ok {
			return Value{}, false
		}
		digits = n.String()
	}
	nearest, _ := strconv.ParseFloat(digits, 64) // overflow returns infinity, which still compares correctly
	return newBigInt(nearest).withLiteralForms(literalForms{literal: literal, canonical: digits}), true
}

// parseOctal parses digits with a leading zero, which the output preserves.
func parseOctal(literal, digits string) (Value, bool) {
	n, err := strconv.ParseInt(digits, 8, 64)
	if err != nil {
		return Value{}, false
	}
	v := NewInt(n).withLiteralForms(literalForms{literal: literal, canonical: digits})
	v.shape |= flagOctal
	return v, true
}

// parseFloat parses body, which is literal without its sign and any '_'. The canonical text keeps every digit of the
// literal, and has no exponent.
func parseFloat(literal, sign, body string) (Value, bool) {
	mantissa, exponent := body, 0
	e := strings.IndexAny(body, "eE")
	if e >= 0 {
		n, err := strconv.Atoi(body[e+1:])
		if err != nil {
			return Value{}, false
		}
		mantissa, exponent = body[:e], n
	}
	integerPart, fraction, _ := strings.Cut(mantissa, ".")
	if len(integerPart)+len(fraction) == 0 || !isAllDigits(integerPart) || !isAllDigits(fraction) {
		return Value{}, false
	}
	f, err := strconv.ParseFloat(body, 64)
	if err != nil {
		return Value{}, false
	}
	if sign == "-" {
		f = -f
	}
	var buffer [32]byte
	if string(appendFloat(buffer[:0], f)) == literal {
		return NewFloat(f), true
	}
	if e >= 0 {
		if f == 0 { // the exponent of a zero may be far too large to expand
			return NewFloat(f).withLiteralForms(literalForms{literal: literal}), true
		}
		integerPart, fraction = moveDecimalPoint(integerPart+fraction, len(integerPart)+exponent)
	}
	canonical := sign + cmp.Or(strings.TrimLeft(integerPart, "0"), "0") + "." + cmp.Or(fraction, "0")
	return NewFloat(f).withLiteralForms(literalForms{literal: literal, canonical: canonical}), true
}

// moveDecimalPoint splits digits at the index point, padding with zeros if it is out of range.
func moveDecimalPoint(digits string, point int) (integerPart, fraction string) {
	if point < 0 {
		digits = strings.Repeat("0", -point) + digits
		point = 0
	}
	if point > len(digits) {
		digits += strings.Repeat("0", point-len(digits))
	}
	return digits[:point], strings.TrimRight(digits[point:], "0")
}

// CanonicalText returns a number as it appears in output data, regardless of its literal: 0x1F is 31, and 1e3 is
// 1000.0. Use it to compare or convert numbers as text. For any other scalar it is the same as Text.
func (v Value) CanonicalText() string {
	if v.Kind() == String {
		return v.Str()
	}
	var buffer [24]byte
	return string(v.AppendCanonicalText(buffer[:0]))
}

// AppendCanonicalText appends CanonicalText to b.
func (v Value) AppendCanonicalText(b []byte) []byte {
	if w := v.literalForms(); w != nil && w.canonical != "" {
		return append(b, w.canonical...)
	}
	switch v.Kind() {
	case String:
		return append(b, v.Str()...)
	case Bool:
		return strconv.AppendBool(b, v.Bool())
	case Int:
		return strconv.AppendInt(b, v.Int(), 10)
	case Float:
		return appendFloat(b, v.Float())
	default:
		return append(b, "null"...)
	}
}

func appendFloat(b []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(b, ".nan"...)
	case math.IsInf(f, 1):
		return append(b, ".inf"...)
	case math.IsInf(f, -1):
		return append(b, "-.inf"...)
	}
	b = strconv.AppendFloat(b, f, 'f', -1, 64)
	if f == math.Trunc(f) {
		b = append(b, ".0"...)
	}
	return b
}

// ExactInt returns the int64 that equals the number v, if there is one.
func (v Value) ExactInt() (int64, bool) {
	if v.Kind() == Float {
		f := v.Float()
		return int64(f), f == math.Trunc(f) && f >= math.MinInt64 && f < -math.MinInt64
	}
	return v.Int(), v.Kind() == Int
}
