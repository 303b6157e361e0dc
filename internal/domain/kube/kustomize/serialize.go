package kustomize

// Kustomize serializes an object as YAML, parses that, and converts the result to JSON. It does so for the output,
// a hash, a JSON patch and the items of a List. The scalars that come back depend on their styles, and on whether
// they are inside a collection in flow style.

import (
	"math"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"yisp/internal/patch"
	"yisp/internal/traverse"
	"yisp/value"
)

// A serializer computes the result of that round trip.
type serializer struct {
	// resetsStyles is set if later transformers edit the result, which then has the default styles of YAML.
	resetsStyles bool
	// firstRoundedInteger is the first integer that lost digits, or None.
	firstRoundedInteger value.Value
}

// roundTrip returns v as it is parsed back; inFlow is set if an ancestor of v is in flow style. It copies only the
// collections that contain a change.
func (s *serializer) roundTrip(v value.Value, inFlow bool) value.Value {
	if !v.Is(value.Collections) {
		return s.roundTripScalar(v, inFlow)
	}
	inFlow = inFlow || v.Style() == value.Flow
	v = traverse.MapChildren(v, func(child value.Value) value.Value { return s.roundTrip(child, inFlow) })
	switch {
	case !s.resetsStyles:
		return v
	case v.Len() == 0:
		return v.WithStyle(value.Flow)
	}
	return v.WithStyle(value.Unstyled)
}

func (s *serializer) roundTripScalar(v value.Value, inFlow bool) value.Value {
	if v.Style() == value.Untagged {
		v = parsePlainScalar(v.Str()).At(v.Origin())
	}
	switch {
	case inFlow && patch.IsImplicitNull(v):
		v = value.NewString("").At(v.Origin())
	case inFlow && (v.Style() == value.Folded || v.Style() == value.Plain && strings.Contains(v.Str(), ":")):
		v = v.WithStyle(value.Unstyled) // The encoder quotes these, so they are not refolded or parsed as timestamps.
	}
	parsed := roundTripBlockScalar(v)
	if v.Kind() == value.BigInt && parsed.CanonicalText() != v.CanonicalText() && !s.firstRoundedInteger.Exists() {
		s.firstRoundedInteger = v
	}
	if s.resetsStyles && parsed.Kind() == value.String {
		if requiresQuotes(parsed.Str()) {
			return parsed.WithStyle(value.Literal) // See convertToJSON.
		}
		return newStringAt(parsed.Str(), parsed)
	}
	return parsed
}

// requiresQuotes reports whether the YAML encoder writes text in quotes or as a block although it is not a number, a
// boolean or a null.
func requiresQuotes(text string) bool {
	const indicators = ",[]{}#&*!|>'\"%@`"
	_, isBool := value.ParseYAML11Bool(text)
	firstWord, _, _ := strings.Cut(text, " ")
	return isBool || text != "" && strings.IndexByte(indicators, text[0]) >= 0 ||
		firstWord == "-" || firstWord == "?" || strings.HasSuffix(text, ":") || strings.TrimSpace(text) != text ||
		strings.Contains(text, "\n") || strings.Contains(text, ": ") || strings.Contains(text, " #") ||
		mayBeNumberOrDate(text) && (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag() == "!!timestamp"
}

// roundTripWithDefaultStyles returns v after a round trip, with the default styles.
func roundTripWithDefaultStyles(v value.Value) value.Value {
	return (&serializer{resetsStyles: true}).roundTrip(v, false)
}

// convertToJSON returns v as it is parsed back from JSON, with no YAML in between. Strings get the Literal style, which
// forces a string as JSON's quotes do and adds no quotes to the output.
func convertToJSON(v value.Value) value.Value {
	if v.Is(value.Collections) {
		return traverse.MapChildren(v, convertToJSON).WithStyle(value.Flow)
	}
	if v.Style() != value.Folded {
		v = roundTripBlockScalar(v)
	}
	if v.Kind() == value.String && !v.Style().IsQuoted() {
		return v.WithStyle(value.Literal)
	}
	return v
}

// roundTripBlockScalar returns the result of the round trip for a scalar in a block collection. Numbers, booleans and
// nulls lose their literals, and dates gain a time.
func roundTripBlockScalar(v value.Value) value.Value {
	switch v.Kind() {
	case value.Null:
		return value.NewNull().At(v.Origin())
	case value.Bool:
		return value.NewBool(v.Bool()).At(v.Origin())
	case value.Int:
		if v.Same(value.NewInt(v.Int())) {
			return v
		}
	case value.String:
		if v.Style() == value.Folded && mayChangeWhenRefolded(v.Str()) {
			return refoldScalar(v)
		}
		if v.Style() != value.Plain || !mayBeNumberOrDate(v.Str()) {
			return v
		}
	case value.Float, value.BigInt:
	default:
		return v
	}
	return resolvePlainScalar(v).At(v.Origin())
}

// mayChangeWhenRefolded reports whether the text of a folded scalar may gain or lose line breaks in the round trip.
func mayChangeWhenRefolded(text string) bool {
	return strings.Contains(text, "\n") && (strings.Contains(text, "\n ") || strings.Contains(text, "\n\t") ||
		strings.HasPrefix(text, " ") || strings.HasSuffix(text, "\n\n"))
}

// refoldScalar encodes and decodes the folded scalar v with the YAML library, which Kustomize uses too.
func refoldScalar(v value.Value) value.Value {
	encoded, err := encodeYAML(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{
		{Kind: yaml.ScalarNode, Style: yaml.FoldedStyle, Value: v.Str()},
	}})
	var read [1]string
	if err != nil || yaml.Unmarshal([]byte(encoded), &read) != nil {
		return v
	}
	return value.NewString(read[0]).At(v.Origin())
}

func mayBeNumberOrDate(text string) bool {
	if text == "" || strings.IndexByte("0123456789+-.", text[0]) < 0 {
		return false
	}
	return strings.Trim(text, "0123456789+-.:_ abcdefABCDEFxXoOtTZ") == ""
}

// isDate reports whether Kustomize reads a string as a date, and so prints it with a time.
func isDate(v value.Value) bool {
	_, err := time.Parse(time.DateOnly, v.Str())
	return err == nil && v.Style() == value.Plain
}

// resolvePlainScalar resolves v as Kustomize's parser does. An integer that fits neither int64 nor uint64 is a float.
func resolvePlainScalar(v value.Value) value.Value {
	var parsed any
	node := yaml.Node{Kind: yaml.ScalarNode, Value: v.Text()}
	if node.Decode(&parsed) != nil {
		return v
	}
	switch parsed := parsed.(type) {
	case int:
		return value.NewInt(int64(parsed))
	case uint64:
		return value.ParsePlain(strconv.FormatUint(parsed, 10))
	case float64:
		return roundTripFloat(parsed)
	case time.Time:
		return value.NewString(parsed.Format(time.RFC3339Nano))
	case string:
		return value.NewString(parsed)
	}
	return v
}

// roundTripFloat returns number as it is parsed back from JSON, which writes its shortest digits: as an integer if
// those have no fraction and fit int64 or uint64.
func roundTripFloat(number float64) value.Value {
	if number == 0 {
		return value.NewInt(0).WithLiteral(strconv.FormatFloat(number, 'f', -1, 64))
	}
	if number == math.Trunc(number) && number > math.MinInt64 && number < math.MaxUint64 {
		return value.ParsePlain(strconv.FormatFloat(number, 'f', -1, 64))
	}
	return value.NewFloat(number)
}
