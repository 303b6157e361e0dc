package builtins

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"yisp/internal/limit"
	"yisp/internal/schema"
	"yisp/value"
)

// newStringBuiltin returns a builtin that applies convert. The result is charged against the limits only after it is
// allocated, so it must be at most a few times as long as the argument.
func newStringBuiltin(convert func(string) string) runFunc {
	return withInputScanCost(func(c call) (result, error) {
		converted := convert(c.Args[0].Str())
		return value.NewString(converted), c.ReserveString(int64(len(converted)))
	})
}

// newAffixTestBuiltin returns a builtin that tests for a prefix or suffix. Its cost is the affix's length.
func newAffixTestBuiltin(has func(text, affix string) bool) runFunc {
	return func(c call) (result, error) {
		text, affix := c.Args[0], c.Args[1]
		return value.NewBool(has(text.Str(), affix.Str())), c.Meter.Charge(affix.ExpandedSize())
	}
}

// newAffixTrimBuiltin returns a builtin that removes a prefix or suffix. Its cost is the affix's length.
func newAffixTrimBuiltin(trim func(text, affix string) string) runFunc {
	return func(c call) (result, error) {
		text, affix := c.Args[0], c.Args[1]
		return value.NewString(trim(text.Str(), affix.Str())), c.Meter.Charge(affix.ExpandedSize())
	}
}

func joinScalars(c call, items []value.Value, separator string) (result, error) {
	// Most joins have few parts, and this capacity lets those stay on the stack.
	parts := make([]string, 0, 8)
	for i, item := range items {
		if !item.Is(value.NonNullScalars) {
			const message = "%s needs strings, numbers or booleans, and item %d is %s"
			return fail(c.Errorf(0, message, c.Name(), i, item.Describe()))
		}
		if i > 0 && separator != "" {
			parts = append(parts, separator)
		}
		parts = append(parts, item.Text())
	}
	return c.Join(parts)
}

func quoteScalar(c call) (result, error) {
	return value.NewString(c.Args[0].Text()).WithStyle(value.DoubleQuoted), nil
}

func parseNumber(c call) (result, error) {
	text := strings.TrimSpace(c.Args[0].Str())
	n, isNumber := value.ParseNumber(text)
	if n.IsOctal() {
		return fail(schema.NewLeadingZeroError(text))
	}
	if !isNumber {
		return fail(c.Errorf(0, "%s is not a number", c.Args[0].Describe()))
	}
	// The result is computed, so it must not keep text as its literal. Its canonical text has all the digits.
	return value.ParsePlain(n.CanonicalText()), nil
}

func countCharacters(c call) (result, error) {
	return value.NewInt(int64(utf8.RuneCountInString(c.Args[0].Str()))), nil
}

func sliceString(c call) (result, error) {
	text := c.Args[0].Str()
	from, walked := findCharacterOffset(text, c.Args[1].Int())
	to := len(text)
	if len(c.Args) > 2 {
		end, walkedToEnd := findCharacterOffset(text, c.Args[2].Int())
		to = max(from, end)
		walked += walkedToEnd
	}
	return value.NewString(text[from:to]), c.Meter.Charge(walked / value.BytesPerStep)
}

// findCharacterOffset returns the byte offset of the character at position, and the number of characters scanned. A
// negative position counts from the end, and an out-of-range one is clamped.
func findCharacterOffset(text string, position int64) (offset int, walked int64) {
	if position < 0 {
		offset = len(text)
		for position+walked < 0 && offset > 0 {
			_, size := utf8.DecodeLastRuneInString(text[:offset])
			offset -= size
			walked++
		}
		return offset, walked
	}
	for walked < position && offset < len(text) {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
		walked++
	}
	return offset, walked
}

func containsSubstring(c call) (result, error) {
	text, part := c.Args[0], c.Args[1]
	// The search stops at the first match, so only the text before that is counted.
	before, _, found := strings.Cut(text.Str(), part.Str())
	steps := int64(len(before)/value.BytesPerStep) + part.ExpandedSize()
	return value.NewBool(found), c.Meter.Charge(steps)
}

func trimString(c call) (result, error) {
	text, characters := c.Args[0].Str(), c.Arg(1)
	var trimmed string
	if characters.Exists() {
		trimmed = strings.Trim(text, characters.Str())
	} else {
		trimmed = strings.TrimSpace(text)
	}
	// Each removed character was looked up in characters.
	removed := int64(len(text) - len(trimmed))
	return value.NewString(trimmed), c.Meter.Charge(removed * characters.ExpandedSize())
}

func replaceSubstring(c call) (result, error) {
	text, old, replacement := c.Args[0].Str(), c.Args[1].Str(), c.Args[2].Text()
	count := int64(strings.Count(text, old))
	if maxCount := c.Arg(3); maxCount.Exists() && maxCount.Int() >= 0 {
		count = min(count, maxCount.Int())
	}
	growth := count * int64(len(replacement)-len(old))
	if err := c.ReserveString(int64(len(text)) + growth); err != nil {
		return fail(err)
	}
	if err := c.Meter.Charge(count); err != nil {
		return fail(err)
	}
	return value.NewString(strings.Replace(text, old, replacement, int(count))), nil
}

func splitString(c call, text, separator string) (result, error) {
	if err := limit.CheckItemCount(int64(strings.Count(text, separator))); err != nil {
		return fail(err)
	}
	return newStringList(c, strings.Split(text, separator))
}

func splitLines(c call) (result, error) {
	text := c.Args[0].Str()
	if text == "" {
		return value.NewList(nil), nil
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return splitString(c, strings.TrimSuffix(text, "\n"), "\n")
}

func repeatString(c call) (result, error) {
	repeated, err := repeatByCountArg(c, c.Args[0].Str())
	return value.NewString(repeated), err
}

// repeatByCountArg repeats text by the count in the second argument.
func repeatByCountArg(c call, text string) (string, error) {
	count := c.Args[1].Int()
	if count < 0 {
		return "", c.Errorf(1, "%s needs a count of 0 or more, not %d", c.Name(), count)
	}
	size, fits := mulInts(count, int64(len(text)))
	if !fits {
		return "", limit.NewSizeError("the string", c.MaxSize)
	}
	if err := c.ReserveString(size.Int()); err != nil {
		return "", err
	}
	return strings.Repeat(text, int(count)), nil
}

func indentLines(c call) (result, error) {
	text := c.Args[0].Str()
	margin, err := repeatByCountArg(c, " ")
	if err != nil {
		return fail(err)
	}
	lineCount := int64(strings.Count(text, "\n") + 1)
	if err := c.ReserveString(int64(len(text)) + lineCount*int64(len(margin))); err != nil {
		return fail(err)
	}
	var indented strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" && line != "\r\n" {
			indented.WriteString(margin)
		}
		indented.WriteString(line)
	}
	return value.NewString(indented.String()), nil
}

func sha256Hex(text string) string {
	digest := sha256.Sum256(value.UnsafeBytes(text))
	return hex.EncodeToString(digest[:])
}

func md5Hex(text string) string {
	digest := md5.Sum(value.UnsafeBytes(text))
	return hex.EncodeToString(digest[:])
}
