package schema

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/value"
)

// PredefinedNames lists the types that every file has.
func PredefinedNames() []string {
	return []string{"null", "bool", "int", "float", "string", "list", "map", "any"}
}

// parseTypeName parses a yisp or JSON Schema type name. It returns zero for any other name.
func parseTypeName(name string) value.Kinds {
	switch name {
	case "null":
		return value.Nulls
	case "bool", "boolean":
		return value.Bools
	case "int", "integer":
		return value.Integers
	case "float", "number":
		return value.Numbers
	case "string":
		return value.Strings
	case "list", "array":
		return value.Lists
	case "map", "object":
		return value.Maps
	case "function":
		return value.Funcs
	case "any":
		return value.Any
	}
	return 0
}

// Predefined returns the predefined type of a name, or nil.
func Predefined(name string) *Schema {
	if !slices.Contains(PredefinedNames(), name) {
		return nil
	}
	source := value.NewMap(value.Field("type", value.NewString(name)))
	s := &Schema{name: name, kinds: parseTypeName(name), source: source}
	s.box.Of = s
	return s
}

// IsPredefined reports whether s is a predefined type.
func (s *Schema) IsPredefined() bool { return s.name != "" }

// Convert converts a scalar to the predefined type s, if that is lossless. A parsed number converts to the string of
// its literal.
func (s *Schema) Convert(v value.Value) (value.Value, error) {
	converted := v
	if v.Kind() == value.String && !v.Is(s.kinds) {
		converted = value.ParsePlain(strings.TrimSpace(v.Str()))
		if converted.IsOctal() {
			return v, NewLeadingZeroError(v.Str())
		}
		if converted.Is(value.Numbers) {
			// The number is computed from a string, so it does not keep the string as its literal.
			converted = value.ParsePlain(converted.CanonicalText())
		}
	}
	switch {
	case s.kinds == value.Strings && v.Is(value.NonNullScalars) && v.Kind() != value.String:
		converted = value.NewString(v.Text())
	case s.kinds == value.Integers && converted.Kind() == value.Float:
		if n, isIntegral := converted.ExactInt(); isIntegral {
			converted = value.NewInt(n)
		}
	case s.kinds == value.Numbers && converted.Kind() == value.Float:
		// It is certain to be a number, so its literal is not an ID.
		converted = value.ParsePlain(converted.CanonicalText())
	case s.kinds == value.Numbers && converted.Is(value.Integers):
		converted = toFloat(converted)
	}
	if !converted.Is(s.kinds) {
		return v, diag.Errorf(0, "%s is not %s", v.Describe(), s.kinds.Describe())
	}
	return converted.At(v.Origin()), nil
}

// toFloat converts through text where it can, which keeps the digits that a float64 would lose.
func toFloat(integer value.Value) value.Value {
	if float, ok := value.ParseNumber(integer.CanonicalText() + ".0"); ok && !integer.IsOctal() {
		return float
	}
	return value.NewFloat(integer.Float())
}

// NewLeadingZeroError returns the error for converting text such as "010" to a number.
func NewLeadingZeroError(text string) *diag.Error {
	return diag.Errorf(0, "%q is ambiguous: a leading zero may or may not mean octal", text).
		Hint("remove the zero, or start an octal number with 0o")
}
