package builtins

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"yisp/internal/diag"
	"yisp/value"
)

// A formatDirective is one part of a format that starts with %, such as %-5s.
type formatDirective struct {
	flags string // everything between the % and the verb, including width and precision
	verb  rune
}

func (d formatDirective) String() string { return "%" + d.flags + string(d.verb) }

// hasVerb reports whether the directive's verb is one of verbs.
func (d formatDirective) hasVerb(verbs string) bool { return strings.ContainsRune(verbs, d.verb) }

// cutDirective reads a directive from the text after a %. It reports false if the text ends before the verb.
func cutDirective(text string) (d formatDirective, rest string, found bool) {
	fromVerb := strings.TrimLeft(text, "+-# 0123456789.[]")
	if fromVerb == "" {
		return formatDirective{}, "", false
	}
	verb, size := utf8.DecodeRuneInString(fromVerb)
	return formatDirective{flags: text[:len(text)-len(fromVerb)], verb: verb}, fromVerb[size:], true
}

// cutArgumentIndex removes an index such as [2] from the flags, and returns it. A non-numeric index returns 0.
func (d *formatDirective) cutArgumentIndex() (index int, found bool) {
	start := strings.IndexByte(d.flags, '[')
	end := strings.IndexByte(d.flags, ']')
	if start < 0 || end < start {
		return 0, false
	}
	index, _ = strconv.Atoi(d.flags[start+1 : end])
	d.flags = d.flags[:start] + d.flags[end+1:]
	return index, true
}

// formatString passes one directive at a time to package fmt, because fmt reports a mismatch only inside its result.
// The format is argument 0, so value N of the format is argument N of the call.
func formatString(c call) (result, error) {
	parts := make([]string, 0, 2*len(c.Args))
	used := make([]bool, len(c.Args))
	next := 1
	hasIndexes := false
	for rest := c.Args[0].Str(); rest != ""; {
		literal, afterPercent, found := strings.Cut(rest, "%")
		parts = append(parts, literal)
		if !found {
			break
		}
		d, afterVerb, found := cutDirective(afterPercent)
		if !found {
			return fail(c.Errorf(0, "the format ends in the middle of a verb").Hint("a literal %% is written %%%%"))
		}
		rest = afterVerb
		if d.verb == '%' && d.flags == "" {
			parts = append(parts, "%")
			continue
		}
		if index, found := d.cutArgumentIndex(); found {
			next = index
			hasIndexes = true
		}
		part, err := formatArgument(c, d, next)
		if err != nil {
			return fail(err)
		}
		parts = append(parts, part)
		used[next] = true
		next++
	}
	// A format that selects its values by index may omit some intentionally.
	if unused := slices.Index(used[1:], false); unused >= 0 && !hasIndexes {
		return fail(c.Errorf(unused+1, "the format has no verb for this value"))
	}
	return c.Join(parts)
}

// formatArgument formats argument i with d.
func formatArgument(c call, d formatDirective, i int) (string, error) {
	if i < 1 || i >= len(c.Args) {
		return "", c.Errorf(0, "the format has a verb for value %d, and there %s", i,
			formatThereAreCount(len(c.Args)-1))
	}
	v := c.Args[i]
	if d.flags == "" && d.hasVerb("sv") {
		return v.Text(), nil
	}
	if d.flags == "" && d.verb == 'd' && v.Is(value.Integers) && !v.IsOctal() {
		return v.CanonicalText(), nil
	}
	mismatch := func() *diag.Error { return c.Errorf(i, "the verb %s does not accept %s", d.String(), v.Describe()) }
	text, fits := d.formatValue(v)
	if !fits {
		return "", mismatch().Hint("%%s and a plain %%v accept any scalar, and a literal %% is written %%%%")
	}
	// Package fmt marks an invalid width or precision with "%!". A string may itself contain that, so test an empty
	// one.
	sample := text
	if v.Kind() == value.String {
		sample = fmt.Sprintf(d.String(), "")
	}
	if strings.Contains(sample, "%!") {
		return "", mismatch()
	}
	return text, c.ReserveString(int64(len(text)))
}

// formatValue formats v with package fmt. It reports false if the directive does not accept v.
//
// A string verb uses a number's literal, because an ID such as 94940e5 may be a number only by accident. A numeric
// verb, such as %d or %f, uses its value.
func (d formatDirective) formatValue(v value.Value) (text string, fits bool) {
	switch {
	case d.hasVerb("sq"), v.Kind() == value.String && d.hasVerb("vxX"):
		return fmt.Sprintf(d.String(), v.Text()), true
	case v.Kind() == value.Bool && d.hasVerb("tv"):
		return fmt.Sprintf(d.String(), v.Bool()), true
	case d.verb == 'v' && !strings.ContainsAny(d.flags, ". "):
		return d.pad(v.Text()), true
	case d.verb == 'v' && (v.IsOctal() || v.Text() != v.CanonicalText()):
		// With a precision, %v truncates a string and rounds a number, and this value could be intended as either.
		return "", false
	case v.Kind() == value.Int && d.hasVerb("dvbcoOxXU"):
		return fmt.Sprintf(d.String(), v.Int()), true
	case v.Is(arithmeticKinds) && d.hasVerb("veEfFgG"):
		return fmt.Sprintf(d.String(), v.Float()), true
	}
	return "", false
}

// pad pads a number's literal to the directive's width. Zeros go after the sign.
func (d formatDirective) pad(literal string) string {
	// The flag # would put the text in quotes.
	padded := fmt.Sprintf(strings.ReplaceAll(d.String(), "#", ""), literal)
	first := literal[:1]
	if strings.HasPrefix(padded, "0") && (first == "-" || first == "+") {
		return first + strings.Replace(padded, first, "", 1)
	}
	return padded
}

// formatThereAreCount completes the phrase "there is 1" or "there are 2".
func formatThereAreCount(count int) string {
	if count == 1 {
		return "is 1"
	}
	return "are " + strconv.Itoa(count)
}
