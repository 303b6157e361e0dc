package emit

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isAlwaysPlain reports whether c is allowed anywhere inside a plain scalar.
func isAlwaysPlain(c byte) bool { return c > ' ' && c <= '~' && c != ':' && c != '#' }

// isControl reports whether YAML can represent r only as an escape sequence.
func isControl(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' || r >= 0x7f && r <= 0x9f ||
		r == 0x2028 || r == 0x2029 || r == 0xfeff || r == 0xfffe || r == 0xffff
}

// classifyString reports whether s is a valid plain scalar, and whether it contains control characters.
func classifyString(s string) (plain, control bool) {
	plain = s != ""
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case isAlwaysPlain(c):
		case c == ' ':
			plain = plain && i > 0 && i < len(s)-1
		case c == ':':
			plain = plain && i < len(s)-1 && s[i+1] != ' '
		case c == '#':
			plain = plain && i > 0 && s[i-1] != ' '
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if isControl(r) {
				return false, true
			}
			plain = plain && !unicode.IsSpace(r) && r != 0x200b
			i += size - 1
		}
	}
	return plain && canStartPlain(s), false
}

// canStartPlain reports whether s, which is not empty, does not start with a YAML indicator.
func canStartPlain(s string) bool {
	switch s[0] {
	case ',', '[', ']', '{', '}', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`', '?', ':':
		return false
	case '-':
		return len(s) > 1 && s[1] != ' ' && !strings.HasPrefix(s, "---")
	case '.', '<':
		return !strings.HasPrefix(s, "...") && !strings.HasPrefix(s, "<<<<<<<")
	}
	return true
}

// mayParseAsNonString reports whether some YAML parser would resolve the plain scalar s to a type other than string.
func mayParseAsNonString(s string) bool {
	if s == "" {
		return true
	}
	switch s[0] {
	case 'n', 'N', 'y', 'Y', 'o', 'O', 't', 'T', 'f', 'F', '~', '=', '<':
		if len(s) > len("false") {
			return false
		}
		switch strings.ToLower(s) {
		case "~", "null", "y", "n", "yes", "no", "on", "off", "true", "false", "=", "<<":
			return true
		}
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+', '.', '_':
		return isDate(s) || isNumber(strings.ToLower(strings.ReplaceAll(s, "_", "")))
	}
	return false
}

func trimSign(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

// cutDigits returns the count of leading digits in s, and the text after them.
func cutDigits(s string) (count int, rest string) {
	for count < len(s) && s[count] >= '0' && s[count] <= '9' {
		count++
	}
	return count, s[count:]
}

// isNumber reports whether s, which is in lower case with no '_', is a number in YAML 1.1 or 1.2.
func isNumber(s string) bool {
	s = trimSign(s)
	if s == ".inf" || s == ".nan" {
		return true
	}
	if alphabet := getRadixDigits(s); alphabet != "" {
		return strings.Trim(trimSign(s[len("0x"):]), alphabet) == ""
	}
	count, s := cutDigits(s)
	if count == 0 && !strings.HasPrefix(s, ".") {
		return false
	}
	for strings.HasPrefix(s, ":") { // YAML 1.1 reads 12:30 in base 60
		count, s = cutDigits(s[1:])
		if count == 0 {
			return false
		}
	}
	if strings.HasPrefix(s, ".") {
		_, s = cutDigits(s[1:])
	}
	if strings.HasPrefix(s, "e") {
		count, s = cutDigits(trimSign(s[1:]))
		if count == 0 {
			return false
		}
	}
	return s == ""
}

// getRadixDigits returns the digits that may follow a prefix such as 0x, or "" if s has none.
func getRadixDigits(s string) string {
	switch {
	case strings.HasPrefix(s, "0b"):
		return "01"
	case strings.HasPrefix(s, "0o"):
		return "01234567"
	case strings.HasPrefix(s, "0x"):
		return "0123456789abcdef"
	}
	return ""
}

// isDate reports whether s is a date such as 2024-1-15, or starts like a timestamp.
func isDate(s string) bool {
	count, s := cutDigits(s)
	if count != len("2024") {
		return false
	}
	for range 2 { // the month and the day
		if !strings.HasPrefix(s, "-") {
			return false
		}
		count, s = cutDigits(s[1:])
		if count < 1 || count > 2 {
			return false
		}
	}
	return s == "" || strings.IndexByte("Tt \t", s[0]) >= 0
}
