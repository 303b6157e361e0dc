package patch

import (
	"regexp"
	"strings"
)

// ParseField parses a user-supplied path: a JSON Pointer, or a dotted path such as a.b[0]["c.d"]. In a dotted path,
// several segments may be intended as one key, such as app.kubernetes.io/name.
func ParseField(text string) (path Pointer, isDotted bool, err error) {
	if text == "" || text[0] == '/' {
		path, err = ParsePointer(text)
		return path, false, err
	}
	segment := regexp.MustCompile(`\[(?:"([^"]*)"|'([^']*)'|([^\]]*))\]|((?:\\.|[^.\[])+)`)
	for _, groups := range segment.FindAllStringSubmatch(text, -1) {
		quoted := groups[1] + groups[2]
		bare := groups[3] + strings.ReplaceAll(groups[4], `\.`, ".")
		path = append(path, Segment{Key: quoted + bare, IsWildcard: bare == "*"})
	}
	return path, true, nil
}
