package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/patch"
	"yisp/internal/traverse"
	"yisp/value"
)

// ignoredPaths has the ignored paths relative to one location. An empty path matches the location itself.
type ignoredPaths []patch.Pointer

// ignoredFieldParser parses the fields to ignore. Each may start with a resource selector, like the argument of
// explain.
type ignoredFieldParser struct {
	fields []string
	domain domain.Domain
	parsed map[string]patch.Pointer
}

// getPaths returns the paths to ignore in p.
func (g ignoredFieldParser) getPaths(p domain.Pair) (ignoredPaths, error) {
	resources := slices.DeleteFunc([]domain.Resource{p.Old, p.New}, func(resource domain.Resource) bool {
		return !resource.Value.Exists()
	})
	var paths ignoredPaths
	for _, field := range g.fields {
		_, rest, err := g.domain.Select(resources, field)
		if err != nil {
			continue // The field selects other resources.
		}
		path, known := g.parsed[rest]
		if !known {
			path, _, err = patch.ParseField(rest)
			if err != nil {
				return nil, fmt.Errorf("cannot ignore %s: %w", field, err)
			}
			g.parsed[rest] = path
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// descend returns paths relative to child. step is the child's key, index or name in parent.
func (paths ignoredPaths) descend(parent value.Value, step string, child value.Value) ignoredPaths {
	var rest ignoredPaths
	for _, path := range paths {
		if len(path) == 0 {
			continue
		}
		if path[0].IsWildcard || parent.Kind() == value.List && selectsItem(path[0], parent, child) {
			rest = append(rest, path[1:])
		} else if taken := countKeySegments(path, step); taken > 0 {
			rest = append(rest, path[taken:])
		}
	}
	return rest
}

// selectsItem reports whether segment is the index of item in list, or a selector such as name=app that matches it.
func selectsItem(segment patch.Segment, list, item value.Value) bool {
	if field, expected, isSelector := segment.ParseSelector(); isSelector {
		text, has := item.FieldIdentity(field)
		return has && text == expected
	}
	index, err := strconv.Atoi(segment.Key)
	return err == nil && list.Item(index) == item
}

// countKeySegments returns how many leading segments of path form key, which may contain dots, or else 0.
func countKeySegments(path patch.Pointer, key string) int {
	for i, segment := range path {
		if key == segment.Key {
			return i + 1
		}
		rest, hasPrefix := strings.CutPrefix(key, segment.Key+".")
		if !hasPrefix {
			break
		}
		key = rest
	}
	return 0
}

// matchesCurrentLocation reports whether the location itself is ignored.
func (paths ignoredPaths) matchesCurrentLocation() bool {
	return slices.ContainsFunc(paths, func(path patch.Pointer) bool { return len(path) == 0 })
}

// matchesAllLeaves reports whether all of v is ignored, such as a map that only contains an ignored field.
func (paths ignoredPaths) matchesAllLeaves(v value.Value) bool {
	if len(paths) == 0 {
		return false
	}
	if paths.matchesCurrentLocation() {
		return true
	}
	for step, child := range traverse.Children(v) {
		if !paths.descend(v, step, child).matchesAllLeaves(child) {
			return false
		}
	}
	return v.Is(value.Collections) && v.Len() > 0
}

// isIgnored reports whether the whole change at loc is ignored, without comparing its children.
func (loc location) isIgnored() bool {
	switch {
	case !loc.old.Exists():
		return loc.ignored.matchesAllLeaves(loc.new)
	case !loc.new.Exists():
		return loc.ignored.matchesAllLeaves(loc.old)
	}
	return loc.ignored.matchesCurrentLocation()
}
