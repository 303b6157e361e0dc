package builtins

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/loader"
	"yisp/value"
)

func fileBuiltins() []builtin {
	onePath := func(access eval.Access) params {
		return params{withPathUse(arg("PATH", value.Strings), eval.PathUse{Access: access})}
	}
	patterns := oneOrMore("PATTERN", value.Strings|value.Lists)
	return []builtin{
		{
			Name:    "files.read",
			Params:  onePath(eval.ReadBytes),
			Doc:     "Returns a file's UTF-8 text, with its line endings unchanged.",
			Example: "!files.read motd.txt",
			Result:  `"hello\n"`,
			Run:     newFileBuiltin(readText),
		},
		{
			Name:   "files.load",
			Params: onePath(eval.LoadData),
			Doc: "Returns a file's data, parsed according to its extension: YAML, JSON, JSON with comments (.jsonc), " +
				"TOML, .env or .tfvars. Nothing in it is evaluated.",
			Example: "!files.load parts/a.yaml",
			Result:  "{part: a}",
			Run:     loadData,
		},
		{
			Name:    "files.read-base64",
			Params:  onePath(eval.ReadBytes),
			Doc:     "Returns any file's bytes, in base64.",
			Example: "!files.read-base64 motd.txt",
			Result:  "aGVsbG8K",
			Run: newFileBuiltin(func(c call, _ string, data []byte) (result, error) {
				return encodeBase64(c, data)
			}),
		},
		{
			Name:    "files.exists",
			Params:  onePath(eval.Probe),
			Doc:     "Reports whether a file or a directory exists.",
			Example: "!files.exists local.yaml",
			Result:  "false",
			Run:     fileExists,
		},
		{
			Name:    "files.glob",
			Params:  params{withPathUse(patterns, eval.PathUse{Access: eval.ReadBytes, Glob: true, Optional: true})},
			Doc:     "Returns {path, name, body} for each file that matches, sorted. The result may be empty.",
			Example: "!files.glob '*.txt'",
			Result:  `[{path: motd.txt, name: motd.txt, body: "hello\n"}]`,
			Run:     globFiles,
		},
	}
}

// readFile reads the file name, as returned by the loader, within the limits.
func readFile(c call, name string) ([]byte, error) {
	data, err := c.Loader.ReadFile(name)
	if err != nil {
		return nil, err
	}
	c.RecordFileRead(name)
	if err := c.Meter.Charge(lookupSteps); err != nil {
		return nil, err
	}
	return data, c.ReserveString(int64(len(data)))
}

// newFileBuiltin returns a builtin that calls convert with the content of the file at its first argument.
func newFileBuiltin(convert func(c call, name string, data []byte) (result, error)) func(call) (result, error) {
	return func(c call) (result, error) {
		name, err := c.Loader.Locate(getBaseDir(c, c.Args[0]), c.Args[0].Str(), false)
		if err != nil {
			return fail(err)
		}
		data, err := readFile(c, name)
		if err != nil {
			return fail(err)
		}
		return convert(c, name, data)
	}
}

func readText(c call, name string, data []byte) (result, error) {
	return decodeFileText(c, name, data, c.Args[0].Str())
}

// decodeFileText returns data, the content of the file at path, as a string without a byte order mark. The name is the
// loader's.
func decodeFileText(c call, name string, data []byte, path string) (result, error) {
	if !utf8.Valid(data) {
		return fail(diag.Errorf(0, "%s is not UTF-8 text", path).Hint("files.read-base64 reads any bytes"))
	}
	text := c.NewString(value.UnsafeString(bytes.TrimPrefix(data, []byte("\ufeff"))))
	c.RecordFileText(text, name)
	return text, nil
}

func loadData(c call) (result, error) {
	pathLiteral := c.Args[0].Str()
	name, err := c.Loader.Locate(getBaseDir(c, c.Args[0]), pathLiteral, false)
	if err != nil {
		return fail(err)
	}
	reader, found := c.Readers.Find(name)
	if !found {
		return fail(diag.Errorf(0, "files.load cannot infer the format of %s from its extension", pathLiteral).
			Hint("supported extensions: %s", strings.Join(c.Readers.Extensions(), ", ")).
			Hint("for another extension, pass the result of files.read to json.unmarshal, toml.unmarshal or " +
				"yaml.unmarshal"))
	}
	if err := c.Meter.Charge(lookupSteps); err != nil {
		return fail(err)
	}
	docs, err := c.LoadData(name, reader)
	switch {
	case err != nil:
		return fail(err)
	case len(docs) == 0:
		return value.NewNull(), nil
	case len(docs) > 1:
		return fail(diag.Errorf(0, "files.load needs one document, and %s has %d", pathLiteral, len(docs)).
			Hint("!yaml.unmarshal [!files.read %s] returns a list of them", pathLiteral))
	}
	return docs[0], nil
}

func fileExists(c call) (result, error) {
	exists, err := c.Loader.Exists(getBaseDir(c, c.Args[0]), c.Args[0].Str())
	if err != nil {
		return fail(err)
	}
	return value.NewBool(exists), c.Meter.Charge(lookupSteps)
}

func globFiles(c call) (result, error) {
	var items []value.Value
	seen := map[string]bool{}
	err := forEachPath(c, c.Args, func(pattern value.Value) error {
		matches, err := matchFiles(c.Loader, getBaseDir(c, pattern), pattern.Str())
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		for _, m := range matches {
			if seen[m.Name] {
				continue
			}
			seen[m.Name] = true
			item, err := newGlobItem(c, pattern, m)
			if err != nil {
				return err
			}
			items = append(items, item)
		}
		return nil
	})
	return value.NewList(items), err
}

// newGlobItem returns the {path, name, body} of a file that pattern matched.
func newGlobItem(c call, pattern value.Value, m eval.Match) (result, error) {
	if !utf8.ValidString(m.Path) {
		return fail(diag.Errorf(0, "the file name %q is not valid UTF-8", m.Path))
	}
	data, err := readFile(c, m.Name)
	if err != nil {
		return fail(err)
	}
	body, err := decodeFileText(c, m.Name, data, m.Path)
	if err != nil {
		return fail(err)
	}
	return c.WithCallOrigin(value.NewMap(
		// The path keeps the pattern's origin, so that it refers to the same file wherever it is used.
		value.Field("path", value.NewString(m.Path).At(value.Origin(c.Origins.Pos(pattern)))),
		value.Field("name", c.NewString(loader.BaseName(m.Path))),
		value.Field("body", body),
	)), nil
}
