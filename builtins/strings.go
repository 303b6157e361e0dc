package builtins

import (
	"strings"

	"yisp/value"
)

// stringBuiltins declares the strings namespace. Its functions are in strings_impl.go and format.go.
func stringBuiltins() []builtin {
	text := arg("S", value.Strings)
	return []builtin{
		{
			Name:    "strings.concat",
			Params:  params{zeroOrMore("X", value.NonNullScalars)},
			Doc:     "Concatenates strings, numbers and booleans into one string.",
			Example: "!strings.concat [port-, 80]",
			Result:  "port-80",
			Run:     func(c call) (result, error) { return joinScalars(c, c.Args, "") },
		},
		{
			Name:    "strings.join",
			Params:  params{arg("LIST", value.Lists), arg("SEPARATOR", value.Strings)},
			Doc:     "Joins a list's scalars, with a separator between them.",
			Example: "!strings.join [[a, b, 3], '-']",
			Result:  "a-b-3",
			Run:     func(c call) (result, error) { return joinScalars(c, c.Args[0].Items(), c.Args[1].Str()) },
		},
		{
			Name:    "strings.format",
			Params:  params{arg("FORMAT", value.Strings), zeroOrMore("X", value.NonNullScalars)},
			Doc:     "Formats values with Go's verbs. A verb that does not match its value's type is an error.",
			Example: `!strings.format ["%s-%03d", web, 7]`,
			Result:  "web-007",
			Run:     formatString,
		},
		{
			Name:    "strings.quote",
			Params:  params{arg("X", value.Scalars)},
			Doc:     "Converts a scalar to a string.",
			Example: "!strings.quote 8080",
			Result:  `"8080"`,
			Run:     quoteScalar,
		},
		{
			Name:    "strings.to-number",
			Params:  params{text},
			Doc:     "Parses a string as a number.",
			Example: `!strings.to-number "1.5"`,
			Result:  "1.5",
			Run:     withInputScanCost(parseNumber),
		},
		{
			Name:    "strings.length",
			Params:  params{text},
			Doc:     "Counts the characters.",
			Example: "!strings.length 日本語",
			Result:  "3",
			Run:     withInputScanCost(countCharacters),
		},
		{
			Name:    "strings.slice",
			Params:  params{text, arg("FROM", value.Ints), optional("TO", value.Ints)},
			Doc:     "Returns the characters from FROM up to TO. A negative index counts from the end.",
			Example: "!strings.slice [abcdef, 1, -2]",
			Result:  "bcd",
			Run:     sliceString,
		},
		{
			Name:    "strings.contains",
			Params:  params{text, arg("PART", value.Strings)},
			Doc:     "Reports whether a string contains a substring.",
			Example: "!strings.contains [eu-west-1, west]",
			Result:  "true",
			Run:     containsSubstring,
		},
		{
			Name:    "strings.starts-with",
			Params:  params{text, arg("PREFIX", value.Strings)},
			Doc:     "Reports whether a string starts with a prefix.",
			Example: "!strings.starts-with [eu-west-1, eu-]",
			Result:  "true",
			Run:     newAffixTestBuiltin(strings.HasPrefix),
		},
		{
			Name:    "strings.ends-with",
			Params:  params{text, arg("SUFFIX", value.Strings)},
			Doc:     "Reports whether a string ends with a suffix.",
			Example: "!strings.ends-with [app.yaml, .json]",
			Result:  "false",
			Run:     newAffixTestBuiltin(strings.HasSuffix),
		},
		{
			Name:    "strings.trim",
			Params:  params{text, optional("CHARACTERS", value.Strings)},
			Doc:     "Removes whitespace, or the given characters, from both ends.",
			Example: "!strings.trim '  a b '",
			Result:  "a b",
			Run:     trimString,
		},
		{
			Name:    "strings.trim-prefix",
			Params:  params{text, arg("PREFIX", value.Strings)},
			Doc:     "Removes a prefix, if present.",
			Example: "!strings.trim-prefix [v1.2, v]",
			Result:  `"1.2"`,
			Run:     newAffixTrimBuiltin(strings.TrimPrefix),
		},
		{
			Name:    "strings.trim-suffix",
			Params:  params{text, arg("SUFFIX", value.Strings)},
			Doc:     "Removes a suffix, if present.",
			Example: "!strings.trim-suffix [app.yaml, .yaml]",
			Result:  "app",
			Run:     newAffixTrimBuiltin(strings.TrimSuffix),
		},
		{
			Name:    "strings.toUpper",
			Params:  params{text},
			Doc:     "Converts a string to upper case.",
			Example: "!strings.toUpper prod",
			Result:  "PROD",
			Run:     newStringBuiltin(strings.ToUpper),
		},
		{
			Name:    "strings.toLower",
			Params:  params{text},
			Doc:     "Converts a string to lower case.",
			Example: "!strings.toLower PROD",
			Result:  "prod",
			Run:     newStringBuiltin(strings.ToLower),
		},
		{
			Name: "strings.replace",
			Params: params{
				text, arg("OLD", value.Strings), arg("NEW", value.NonNullScalars), optional("N", value.Ints),
			},
			Doc:     "Replaces every OLD, or the first N, with NEW.",
			Example: "!strings.replace [a.b.c, ., '-']",
			Result:  "a-b-c",
			Run:     withInputScanCost(replaceSubstring),
		},
		{
			Name:    "strings.split",
			Params:  params{text, arg("SEPARATOR", value.Strings)},
			Doc:     "Splits a string at each separator. An empty separator splits it into characters.",
			Example: "!strings.split ['a,b', ',']",
			Result:  "[a, b]",
			Run: withInputScanCost(func(c call) (result, error) {
				return splitString(c, c.Args[0].Str(), c.Args[1].Str())
			}),
		},
		{
			Name:    "strings.lines",
			Params:  params{text},
			Doc:     "Splits a string into lines, without line endings.",
			Example: `!strings.lines "a\nb\n"`,
			Result:  "[a, b]",
			Run:     withInputScanCost(splitLines),
		},
		{
			Name:    "strings.repeat",
			Params:  params{text, arg("N", value.Ints)},
			Doc:     "Repeats a string.",
			Example: "!strings.repeat [ab, 3]",
			Result:  "ababab",
			Run:     repeatString,
		},
		{
			Name:    "strings.indent",
			Params:  params{text, arg("N", value.Ints)},
			Doc:     "Indents each non-empty line by N spaces.",
			Example: `!strings.indent ["a\nb", 2]`,
			Result:  `"  a\n  b"`,
			Run:     indentLines,
		},
		{
			Name:    "strings.sha256",
			Params:  params{text},
			Doc:     "Returns the SHA-256 digest, in hex.",
			Example: "!strings.slice [!strings.sha256 abc, 0, 8]",
			Result:  "ba7816bf",
			Run:     newStringBuiltin(sha256Hex),
		},
		{
			Name:    "strings.md5",
			Params:  params{text},
			Doc:     "Returns the MD5 digest, in hex.",
			Example: "!strings.md5 abc",
			Result:  "900150983cd24fb0d6963f7d28e17f72",
			Run:     newStringBuiltin(md5Hex),
		},
	}
}
