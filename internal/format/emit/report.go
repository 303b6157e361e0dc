package emit

import (
	"bytes"
	"context"
	"math"
	"strings"
	"unicode/utf8"

	"yisp/internal/provenance"
	"yisp/value"
)

// FormatOneLine formats v on one short line. A string is quoted only where YAML requires it.
func FormatOneLine(v value.Value) string {
	const maxLength = 100
	s := v.Str()
	if plain, _ := classifyString(s); plain && !mayParseAsNonString(s) && utf8.RuneCountInString(s) <= maxLength {
		return s
	}
	return v.Preview()
}

// FormatLenientJSON formats v as JSON for a report. If JSON cannot represent v, the result is a string of its YAML.
func FormatLenientJSON(ctx context.Context, origins *provenance.Origins, v value.Value) []byte {
	o := Options{Format: JSON, MaxSize: math.MaxInt64, Origins: origins}
	out, err := Encode(ctx, []value.Value{v}, o)
	if err != nil {
		text := value.NewString(FormatYAML(ctx, origins, v))
		out, _ = Encode(ctx, []value.Value{text}, o) // fails only on cancellation
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// FormatYAML formats v for a report, without comments or a final newline.
func FormatYAML(ctx context.Context, origins *provenance.Origins, v value.Value) string {
	o := Options{Format: YAML, Indent: 2, MaxSize: math.MaxInt64, Origins: origins}
	out, err := Encode(ctx, []value.Value{v}, o)
	if err != nil {
		return v.Preview()
	}
	return strings.TrimSuffix(string(out.Bytes()), "\n")
}
