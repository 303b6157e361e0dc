package syntax

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/value"
)

// ParseJSONC reads one JSON value that may have comments, and commas before its closing brackets.
func ParseJSONC(f *diag.File) (value.Value, error) {
	if err := ValidateSource(f); err != nil {
		return value.Value{}, err
	}
	if offset := findExcessiveNesting(f.Text); offset >= 0 {
		return value.Value{}, diag.AsList(f.Pos(offset), limit.NewDepthError())
	}
	// This replaces comments and trailing commas with spaces, which preserves offsets. A line comment must end with a
	// newline.
	standard, err := hujson.Standardize([]byte(f.Text + "\n"))
	if err != nil {
		// The library reports the position only in its message. Without one, the error is at the start.
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
		pos := f.Pos(toOffset(f.Text, line, column))
		return value.Value{}, diag.Errorf(pos, "invalid JSON: %v", errors.Unwrap(err))
	}
	return readJSON(f, value.UnsafeString(standard))
}

// toOffset returns the offset of a line and a column in bytes, which both count from 1.
func toOffset(text string, line, column int) int {
	start := 0
	for range line - 1 {
		start += strings.IndexByte(text[start:], '\n') + 1
	}
	return start + max(0, column-1)
}

// findExcessiveNesting returns the offset of a bracket that is nested so deeply that hujson, which has no limit, might
// overflow the stack, or -1. It also counts the brackets in strings, so its limit is far above value.MaxDepth.
func findExcessiveNesting(text string) int {
	const maxDepth = 100 * value.MaxDepth
	depth := 0
	return strings.IndexFunc(text, func(c rune) bool {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(0, depth-1)
		}
		return depth > maxDepth
	})
}
