// Package dotenv reads .env files as data: quotes are syntax, every value is a string, and $VAR is never expanded.
//
// It uses no library, because godotenv always expands variables, and go-envparse truncates a URL at its # and strips
// the quotes from JSON.
package dotenv

import (
	"strings"
	"unicode"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

const spaces = " \t"

// Parse returns the variables of a file as a map, in their order.
func Parse(file *diag.File, origins *provenance.Origins) (value.Value, error) {
	if err := syntax.ValidateSource(file); err != nil {
		return value.Value{}, err
	}
	// A lone carriage return also ends a line. The replacement preserves offsets.
	r := reader{file: file, rest: strings.ReplaceAll(file.Text, "\r", "\n")}
	var variables value.MapBuilder
	for r.skipToAssignment() {
		start := r.pos()
		entry, err := r.readAssignment()
		if err != nil {
			return value.Value{}, err
		}
		if first := variables.Find(entry.Name()); first >= 0 {
			return value.Value{}, origins.NewDuplicateKeyError(variables.Entries[first].Key, entry.Key)
		}
		variables.Add(entry)
		if err := limit.CheckItemCount(int64(len(variables.Entries))); err != nil {
			return value.Value{}, diag.AsList(start, err)
		}
	}
	return variables.Map().At(value.Origin(file.Pos(0))), nil
}

// reader is a single-pass parser.
type reader struct {
	file *diag.File
	rest string // the text that has not been read
}

func (r *reader) pos() diag.Pos { return r.file.Pos(len(r.file.Text) - len(r.rest)) }

func (r *reader) skip(characters string) { r.rest = strings.TrimLeft(r.rest, characters) }

// readLine reads up to the end of the line.
func (r *reader) readLine() string {
	line, _, _ := strings.Cut(r.rest, "\n")
	r.rest = r.rest[len(line):]
	return line
}

// skipToAssignment moves past blank lines and comments, and reports whether anything is left.
func (r *reader) skipToAssignment() bool {
	for {
		r.skip(spaces + "\n")
		if !strings.HasPrefix(r.rest, "#") {
			return r.rest != ""
		}
		r.readLine()
	}
}

// readName reads the name of a variable, which may be empty, and the spaces after it.
func (r *reader) readName() value.Value {
	after := strings.TrimLeftFunc(r.rest, func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("_.-", c)
	})
	name := value.NewString(r.rest[:len(r.rest)-len(after)]).At(value.Origin(r.pos()))
	r.rest = strings.TrimLeft(after, spaces)
	return name
}

func (r *reader) readAssignment() (value.Entry, error) {
	key := r.readName()
	if key.Str() == "export" && !strings.HasPrefix(r.rest, "=") {
		key = r.readName()
	}
	if key.Str() == "" || !strings.HasPrefix(r.rest, "=") {
		return value.Entry{}, diag.Errorf(r.pos(), "invalid .env file: a line must have the form NAME=value").
			Hint("a comment starts with #, a multi-line value needs quotes, and the environment is never read")
	}
	r.rest = r.rest[len("="):]
	v, err := r.readValue()
	return value.Entry{Key: key, Value: v}, err
}

// readValue reads the text after an equals sign.
func (r *reader) readValue() (value.Value, error) {
	afterEquals := r.rest
	r.skip(spaces)
	origin := value.Origin(r.pos())
	if !strings.HasPrefix(r.rest, `"`) && !strings.HasPrefix(r.rest, "'") {
		r.rest = afterEquals // The spaces distinguish a comment from a value that starts with #.
		return value.NewString(stripComment(r.readLine())).At(origin), nil
	}
	text, err := r.readQuoted()
	if err != nil {
		return value.Value{}, err
	}
	end := r.pos()
	if stripComment(r.readLine()) != "" {
		return value.Value{}, diag.Errorf(end, "invalid .env file: unexpected text after the closing quote").
			AddRelated(diag.Pos(origin), "the quote opens here").
			Hint(`quote the whole value; inside double quotes, a quote is written \"`)
	}
	return value.NewString(text).At(origin), nil
}

// stripComment removes a trailing comment and surrounding spaces. As in a shell, only a # after a space starts a
// comment.
func stripComment(text string) string {
	text, _, _ = strings.Cut(text, " #")
	text, _, _ = strings.Cut(text, "\t#")
	return strings.Trim(text, spaces)
}

// readQuoted reads a quoted value, which may span lines. Only double quotes have escape sequences, and an unknown one
// keeps its backslash.
func (r *reader) readQuoted() (string, error) {
	const escapes, unescaped = `nrt"\$`, "\n\r\t\"\\$"
	quote := r.rest[0]
	var text strings.Builder
	for i := 1; i < len(r.rest); i++ {
		c := r.rest[i]
		if c == quote {
			r.rest = r.rest[i+1:]
			return text.String(), nil
		}
		if c == '\\' && quote == '"' && i+1 < len(r.rest) {
			if escape := strings.IndexByte(escapes, r.rest[i+1]); escape >= 0 {
				c = unescaped[escape]
				i++
			}
		}
		text.WriteByte(c)
	}
	return "", diag.Errorf(r.pos(), "invalid .env file: unterminated quoted string")
}
