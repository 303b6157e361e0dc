package builtins

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"yisp/internal/domain/terraform/edit"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/format/emit"
	"yisp/internal/format/syntax"
	"yisp/internal/format/toml"
	"yisp/value"
)

func (l *library) encodingBuiltins() []builtin {
	layout := optionalOptionsParam(optional("indent", value.Ints), optional("sort-keys", value.Bools))
	return []builtin{
		{
			Name:          "yaml.marshal",
			Params:        params{arg("VALUE", value.Any), layout},
			Doc:           "Serializes a value as YAML, without comments. The default indent is 4.",
			Example:       "!yaml.marshal [{a: {b: 1}}, {indent: 2}]",
			Result:        `"a:\n  b: 1\n"`,
			Run:           l.marshalYAML,
			SerializesArg: true,
		},
		{
			Name:   "yaml.unmarshal",
			Params: params{arg("S", value.Strings)},
			Doc: "Parses YAML as data, and returns a list of its documents. Anchors and << work; tags are not " +
				"evaluated.",
			Example: `!yaml.unmarshal "a: 1\n---\nb: 2"`,
			Result:  "[{a: 1}, {b: 2}]",
			Run:     unmarshalYAML,
		},
		{
			Name:          "json.marshal",
			Params:        params{arg("VALUE", value.Any), layout},
			Doc:           "Serializes a value as JSON, on one line unless an indent is given.",
			Example:       "!json.marshal {b: [1], a: x}",
			Result:        `'{"b":[1],"a":"x"}'`,
			Run:           l.marshalJSON,
			SerializesArg: true,
		},
		{
			Name:    "json.unmarshal",
			Params:  params{arg("S", value.Strings)},
			Doc:     "Parses JSON.",
			Example: `!json.unmarshal '{"a": [1]}'`,
			Result:  "{a: [1]}",
			Run:     unmarshalJSON,
		},
		{
			Name:    "toml.marshal",
			Params:  params{arg("MAP", value.Maps)},
			Doc:     "Serializes a map as TOML. Keys keep their order, but tables come last. A null is an error.",
			Example: "!toml.marshal {db: {port: 5432}, name: shop}",
			Result:  `"name = \"shop\"\n\n[db]\nport = 5432\n"`,
			Run:     marshalTOML,
		},
		{
			Name:    "toml.unmarshal",
			Params:  params{arg("S", value.Strings)},
			Doc:     "Parses TOML. A date or a time becomes a string.",
			Example: "!toml.unmarshal db.port = 5432",
			Result:  "{db: {port: 5432}}",
			Run:     func(c call) (result, error) { return c.Unmarshal(c.Args[0], c.Pos(), toml.Parse) },
		},
		{
			Name:    "base64.encode",
			Params:  params{arg("S", value.Strings)},
			Doc:     "Encodes a string as base64.",
			Example: "!base64.encode hi",
			Result:  "aGk=",
			Run:     func(c call) (result, error) { return encodeBase64(c, value.UnsafeBytes(c.Args[0].Str())) },
		},
		{
			Name:    "base64.decode",
			Params:  params{arg("S", value.Strings)},
			Doc:     "Decodes base64, whose content must be UTF-8 text.",
			Example: "!base64.decode aGk=",
			Result:  "hi",
			Run:     withInputScanCost(decodeBase64),
		},
	}
}

func (l *library) marshalYAML(c call) (result, error) {
	const minIndent = 2
	text, err := l.marshalWithOptions(c, emit.Options{Format: emit.YAML, Indent: 4}, minIndent)
	return value.NewString(text), err
}

func (l *library) marshalJSON(c call) (result, error) {
	const minIndent = 0
	text, err := l.marshalWithOptions(c, emit.Options{Format: emit.JSON}, minIndent)
	return value.NewString(strings.TrimSuffix(text, "\n")), err
}

// marshalWithOptions serializes the first argument. The options in the second override those in o.
func (l *library) marshalWithOptions(c call, o emit.Options, minIndent int64) (string, error) {
	// A YAML block scalar's indentation indicator is one digit.
	const maxIndent = 9
	options := c.Arg(1)
	if indent := options.Get("indent"); !indent.Is(value.Absent) {
		spaces := indent.Int()
		if spaces < minIndent || spaces > maxIndent {
			return "", c.Origins.Errorf(indent, "the indent must be %d to %d, not %d", minIndent, maxIndent, spaces)
		}
		o.Indent = int(spaces)
	}
	o.KeepCommitIDs = true
	o.RejectCommitIDs = true
	o.SortKeys = options.Get("sort-keys").Bool()
	text, err := l.marshal(c, c.Args[0], o)
	// Between single quotes YAML doubles each quote, which would change a Terraform expression.
	if err == nil && o.Format == emit.YAML && language.IsTemplate(text) && strings.Contains(text, "''") {
		return l.marshal(c, edit.RestyleForYAML(c.Args[0]), o)
	}
	return text, err
}

// marshal serializes v as one document, and charges the work and the output against the limits.
func (l *library) marshal(c call, v value.Value, o emit.Options) (string, error) {
	if err := c.Meter.Charge(v.ExpandedSize()); err != nil {
		return "", err
	}
	o.MaxSize = c.MaxSize
	o.Origins = c.Origins
	o.Backend = l.Domains
	out, err := emit.Encode(c.Context(), []value.Value{v}, o)
	if err != nil {
		return "", err
	}
	text := string(out.Bytes())
	return text, c.ReserveString(int64(len(text)))
}

func marshalTOML(c call) (result, error) {
	if err := c.Meter.Charge(c.Args[0].ExpandedSize()); err != nil {
		return fail(err)
	}
	text, err := toml.Write(c.Args[0], c.Origins, c.MaxSize)
	if err != nil {
		return fail(err)
	}
	return value.NewString(text), c.ReserveString(int64(len(text)))
}

func unmarshalYAML(c call) (result, error) {
	docs, err := c.UnmarshalYAML(c.Args[0], c.Pos())
	if err != nil {
		return fail(err)
	}
	return value.NewList(docs), nil
}

func unmarshalJSON(c call) (result, error) {
	return c.Unmarshal(c.Args[0], c.Pos(), syntax.ParseJSON)
}

func encodeBase64(c call, data []byte) (result, error) {
	if err := c.ReserveString(int64(base64.StdEncoding.EncodedLen(len(data)))); err != nil {
		return fail(err)
	}
	return value.NewString(base64.StdEncoding.EncodeToString(data)), nil
}

func decodeBase64(c call) (result, error) {
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(c.Args[0].Str()))
	if err != nil {
		return fail(c.Errorf(0, "%v", err))
	}
	if !utf8.Valid(data) {
		return fail(c.Errorf(0, "the decoded bytes are not UTF-8 text").Hint("keep binary data in base64"))
	}
	return value.NewString(value.UnsafeString(data)), nil
}
