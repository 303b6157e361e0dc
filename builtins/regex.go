package builtins

import (
	"strconv"
	"strings"
	"unicode"

	"yisp/internal/limit"
	"yisp/value"
)

func (l *library) regexBuiltins() []builtin {
	text := arg("S", value.Strings)
	pattern := arg("RE", value.Strings)
	return []builtin{
		{
			Name:    "regex.match",
			Params:  params{text, pattern},
			Doc:     "Reports whether a regular expression, in Go's syntax, matches anywhere in a string.",
			Example: `!regex.match [web-12, '^web-\d+$']`,
			Result:  "true",
			Run:     l.newRegexBuiltin(hasMatch),
		},
		{
			Name:    "regex.find-all",
			Params:  params{text, pattern},
			Doc:     "Returns every matching substring.",
			Example: `!regex.find-all [a1b22, '\d+']`,
			Result:  `["1", "22"]`,
			Run:     l.newRegexBuiltin(findAllSubstrings),
		},
		{
			Name:    "regex.replace",
			Params:  params{text, pattern, arg("WITH", value.NonNullScalars)},
			Doc:     "Replaces every match. In WITH, ${1} or ${name} is a group and $$ a dollar sign.",
			Example: `!regex.replace [web-12, '(\w+)-(\d+)', '${2}_${1}']`,
			Result:  "12_web",
			Run:     l.newRegexBuiltin(replaceMatches),
		},
	}
}

// newRegexBuiltin passes the compiled second argument to run, and charges one search of the first.
func (l *library) newRegexBuiltin(run func(call, *limit.Regexp) (result, error)) runFunc {
	return func(c call) (result, error) {
		re, err := l.compilePattern(c)
		if err != nil {
			return fail(err)
		}
		if err := c.Meter.Charge(re.MatchCost(len(c.Args[0].Str()))); err != nil {
			return fail(err)
		}
		return run(c, re)
	}
}

// compilePattern compiles the second argument, unless a recent call did.
func (l *library) compilePattern(c call) (*limit.Regexp, error) {
	const (
		maxCached = 100
		// Compiling an expression takes about as long as searching this many bytes with it.
		compileCost = 200
	)
	pattern := c.Args[1].Str()
	if re := l.regexpCache[pattern]; re != nil {
		return re, nil
	}
	re, err := limit.CompileRegexp(pattern)
	if err != nil {
		return nil, c.Errorf(1, "%v", err)
	}
	if err := c.Meter.Charge(re.MatchCost(compileCost)); err != nil {
		return nil, err
	}
	if l.regexpCache == nil || len(l.regexpCache) == maxCached {
		l.regexpCache = map[string]*limit.Regexp{}
	}
	l.regexpCache[pattern] = re
	return re, nil
}

func hasMatch(c call, re *limit.Regexp) (result, error) {
	return value.NewBool(re.MatchString(c.Args[0].Str())), nil
}

func findAllSubstrings(c call, re *limit.Regexp) (result, error) {
	text := c.Args[0].Str()
	matches, err := findMatches(c, re, text)
	if err != nil {
		return fail(err)
	}
	return buildList(c, matches, func(_ int, match []int) (result, error) {
		return c.NewString(text[match[0]:match[1]]), nil
	})
}

// findMatches returns the offsets of every match and its groups, in the format of package regexp.
//
// The search for each match may read to the end of the text, so finding them all can take quadratic time, and package
// regexp cannot be interrupted. So the matches are found in batches of growing size, and each batch is charged against
// the limits before the next starts.
func findMatches(c call, re *limit.Regexp, text string) ([][]int, error) {
	counted := 0
	for maxMatches := 16; ; maxMatches *= 4 {
		matches := re.FindAllStringSubmatchIndex(text, maxMatches)
		for _, match := range matches[counted:] {
			if err := c.Meter.Charge(computeMatchCost(re, text, match)); err != nil {
				return nil, err
			}
		}
		if err := limit.CheckItemCount(int64(len(matches))); err != nil {
			return nil, err
		}
		if len(matches) < maxMatches {
			return matches, nil
		}
		counted = len(matches)
	}
}

// computeMatchCost returns what one match cost to find and to keep. It repeats the search
// on a reader, because that shows how far the search read.
func computeMatchCost(re *limit.Regexp, text string, match []int) int64 {
	const stepsPerMatch, stepsPerOffset = 8, 4
	rest := text[match[0]:]
	reader := strings.NewReader(rest)
	re.FindReaderIndex(reader)
	bytesRead := len(rest) - reader.Len()
	return int64(stepsPerMatch+stepsPerOffset*len(match)) + re.MatchCost(bytesRead)
}

func replaceMatches(c call, re *limit.Regexp) (result, error) {
	text, template := c.Args[0].Str(), c.Args[2].Text()
	// Package regexp silently writes nothing for a group that does not exist, as in $1x.
	groups := listGroupReferences(template)
	for _, name := range groups {
		if !hasGroup(re, name) {
			return fail(c.Errorf(2, "the regular expression has no group %q", name).
				Hint("write a group as ${1}, and a dollar sign as $$"))
		}
	}
	matches, err := findMatches(c, re, text)
	if err != nil {
		return fail(err)
	}
	var out []byte
	copied := 0
	for _, match := range matches {
		start, end := match[0], match[1]
		// No group is longer than its match. This bound only guards memory; the exact size is checked at the end.
		bound := int64(len(out)+len(template)) + int64(len(groups))*int64(end-start)
		if bound > 2*c.MaxSize {
			return fail(limit.NewSizeError("the string", c.MaxSize))
		}
		out = append(out, text[copied:start]...)
		out = re.ExpandString(out, template, text, match)
		copied = end
	}
	out = append(out, text[copied:]...)
	return value.NewString(value.UnsafeString(out)), c.ReserveString(int64(len(out)))
}

// listGroupReferences returns the name or number of each group that a replacement refers to.
func listGroupReferences(template string) []string {
	endsName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	var names []string
	withoutEscapes := strings.ReplaceAll(template, "$$", "")
	for _, afterDollar := range strings.Split(withoutEscapes, "$")[1:] {
		name := strings.TrimPrefix(afterDollar, "{")
		if end := strings.IndexFunc(name, endsName); end >= 0 {
			name = name[:end]
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// hasGroup reports whether re has a group of that name or number. To package regexp, 01 is a name.
func hasGroup(re *limit.Regexp, name string) bool {
	if re.SubexpIndex(name) >= 0 {
		return true
	}
	index, err := strconv.Atoi(name)
	return err == nil && name == strconv.Itoa(index) && index <= re.NumSubexp()
}
