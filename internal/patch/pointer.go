package patch

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Segment is one step of a Pointer.
type Segment struct {
	Key        string
	IsWildcard bool // matches every key or item
}

// Pointer is a JSON Pointer (RFC 6901) whose segments may also be `*` or `name=app`.
type Pointer []Segment

// ParsePointer parses a JSON Pointer with yisp's extensions.
func ParsePointer(text string) (Pointer, error) {
	if text == "" {
		return nil, nil
	}
	if text[0] != '/' {
		return nil, errors.New("a path must start with /")
	}
	p := make(Pointer, 0, strings.Count(text, "/"))
	for part := range strings.SplitSeq(text[1:], "/") {
		key, err := unescape(part)
		if err != nil {
			return nil, err
		}
		p = append(p, Segment{Key: key, IsWildcard: part == "*"})
	}
	return p, nil
}

func unescape(part string) (string, error) {
	tildes := strings.Count(part, "~")
	if tildes == 0 {
		return part, nil
	}
	if tildes != strings.Count(part, "~0")+strings.Count(part, "~1")+strings.Count(part, "~2") {
		return "", errors.New("in a path, ~ is written ~0, a slash ~1 and a literal star ~2")
	}
	part = strings.ReplaceAll(part, "~2", "*")
	part = strings.ReplaceAll(part, "~1", "/")
	// The tilde comes last, so that it cannot start another escape.
	return strings.ReplaceAll(part, "~0", "~"), nil
}

func (p Pointer) hasWildcard() bool {
	return slices.ContainsFunc(p, func(s Segment) bool { return s.IsWildcard })
}

// String formats the pointer in the syntax of ParsePointer.
func (p Pointer) String() string {
	var b strings.Builder
	for _, s := range p {
		b.WriteByte('/')
		switch {
		case s.IsWildcard:
			b.WriteByte('*')
		case s.Key == "*":
			b.WriteString("~2")
		default:
			b.WriteString(strings.ReplaceAll(strings.ReplaceAll(s.Key, "~", "~0"), "/", "~1"))
		}
	}
	return b.String()
}

// ParseSelector splits a segment such as name=app, which selects the items of a list by a field.
func (s Segment) ParseSelector() (field, expected string, ok bool) { return strings.Cut(s.Key, "=") }

// FormatDotted formats the path in the dotted syntax that `yisp explain` accepts.
func (p Pointer) FormatDotted() string {
	var b strings.Builder
	for i, s := range p {
		switch {
		case !s.IsWildcard && (s.Key == "" || s.Key == "*" || strings.ContainsAny(s.Key, ".[] \\\n\t\r")):
			b.WriteString("[" + strconv.Quote(s.Key) + "]")
		case i > 0:
			b.WriteString("." + s.Key)
		default:
			b.WriteString(s.Key)
		}
	}
	return b.String()
}
