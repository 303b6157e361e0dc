package explain

import (
	"yisp/internal/patch"
)

// query is the unresolved part of the FIELD argument.
type query struct {
	path patch.Pointer
	// isDotted is set if several segments may form one key, such as app.kubernetes.io/name.
	isDotted bool
}

// parseQuery parses a JSON Pointer, or a dotted path such as a.b[0]["c.d"].
func parseQuery(text string) (query, error) {
	path, isDotted, err := patch.ParseField(text)
	return query{path: path, isDotted: isDotted}, err
}

// takeSegments returns the first n segments joined as one key, and the rest of the query.
func (q query) takeSegments(n int) (patch.Segment, query) {
	segment := q.path[0]
	for _, more := range q.path[1:n] {
		segment = patch.Segment{Key: segment.Key + "." + more.Key}
	}
	return segment, query{path: q.path[n:], isDotted: q.isDotted}
}
