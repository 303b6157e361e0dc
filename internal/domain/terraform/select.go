package terraform

import (
	"path"
	"slices"
	"strings"

	"yisp/internal/domain"
)

// Select parses a block address at the start of field, in the form of diff or of an expression. A dot or a colon
// follows it, and its labels may be globs.
func (Domain) Select(resources []domain.Resource, field string) (selected []domain.Resource, rest string, err error) {
	head, _, _ := strings.Cut(field, ".")
	if field == "" || field[0] == '/' || field[0] == '[' || head == "*" {
		return nil, field, nil
	}
	field = expandBlockType(head) + field[len(head):]
	maxLength := 0
	for _, resource := range resources {
		length := matchAddressPrefix(resource.Address, field)
		if length > maxLength {
			selected = nil
			maxLength = length
		}
		if length > 0 && length == maxLength {
			selected = append(selected, resource)
		}
	}
	if selected != nil {
		return selected, strings.TrimLeft(field[maxLength:], ".:"), nil
	}
	// As a path from the document root, the address still finds a removed block or a near match.
	isTopKey := func(resource domain.Resource) bool { return len(resource.Path) > 0 && resource.Path[0] == head }
	if !strings.Contains(head, "_") || slices.ContainsFunc(resources, isTopKey) {
		return nil, field, nil
	}
	return nil, "resource." + strings.Replace(field, ":", ".", 1), nil
}

// matchAddressPrefix returns the length of the prefix of field that matches address, or 0.
func matchAddressPrefix(address, field string) int {
	end := -1
	for label := range strings.SplitSeq(address, ".") {
		if end >= 0 && !strings.HasPrefix(field[end:], ".") {
			return 0
		}
		start := end + 1
		end = len(field)
		if i := strings.IndexAny(field[start:], ".:["); i >= 0 {
			end = start + i
		}
		if isMatch, _ := path.Match(field[start:end], label); !isMatch { // An invalid glob matches nothing.
			return 0
		}
	}
	return end
}
