package output

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
)

// FileName returns the path of a resource's file in an output directory.
func FileName(dir, name, extension string) string {
	return path.Join(sanitizeName(dir), sanitizeName(name)+extension)
}

// sanitizeName converts text to a portable file name that is not hidden.
func sanitizeName(text string) string {
	name := strings.Map(sanitizeRune, strings.ToLower(text))
	if rest, hidden := strings.CutPrefix(name, "."); hidden {
		name = "_" + rest
	}
	const maxLength = 200
	if len(name) > maxLength {
		digest := sha256.Sum256([]byte(text))
		return fmt.Sprintf("%s-%x", name[:maxLength], digest[:5])
	}
	return name
}

func sanitizeRune(r rune) rune {
	if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '-' || r == '.' {
		return r
	}
	return '_'
}
