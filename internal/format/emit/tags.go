package emit

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"yisp/internal/diag"
	"yisp/value"
)

// Untag returns the plain data of a value with a standard tag, as Kubernetes reads it. A custom tag is an error.
func Untag(v value.Value) (value.Value, error) {
	tag, inner := v.Tag()
	if tag == "!!binary" {
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(inner.Str()), ""))
		if err != nil || !utf8.Valid(data) {
			return inner, diag.Errorf(0, "this !!binary value is not text, so only YAML can represent it").
				Hint("remove the tag to keep the base64 text")
		}
		return value.NewString(string(data)), nil
	}
	if !strings.HasPrefix(tag, "!!") {
		return inner, diag.Errorf(0, "the tag %s can only be written as YAML", tag)
	}
	return inner, nil
}
