package eval

import (
	"strings"

	"yisp/internal/diag"
	"yisp/value"
)

// IsTruthy returns the value of v as a condition. It returns an error for a string that resembles false.
func IsTruthy(v value.Value) (bool, error) {
	switch v.Kind() {
	case value.Bool:
		return v.Bool(), nil
	case value.None, value.Null:
		return false, nil
	case value.Int, value.Float:
		return v.Float() != 0, nil
	case value.List, value.Map:
		return v.Len() > 0, nil
	case value.String:
		if isFalseLikeString(v) {
			return true, diag.Errorf(0, "%q is a string, so as a condition it would be true", v.Str()).
				Hint("write false, without quotes")
		}
		return v.Str() != "", nil
	default:
		return true, nil
	}
}

// isFalseLikeString reports whether the author of the string v probably intended false.
func isFalseLikeString(v value.Value) bool {
	if len(v.Str()) > len("false") {
		return false
	}
	switch strings.ToLower(v.Str()) {
	case "false":
		return true
	case "no", "off", "n": // YAML 1.1 reads these as false, unless they are quoted
		return v.Style() == value.Plain
	}
	return false
}

// IsTruthyAt is IsTruthy with any error reported at pos.
func (t *Thread) IsTruthyAt(v value.Value, pos diag.Pos) (bool, error) {
	isTrue, err := IsTruthy(v)
	if err != nil {
		return false, t.addValueOrigin(diag.AsList(pos, err)[0], v)
	}
	return isTrue, nil
}
