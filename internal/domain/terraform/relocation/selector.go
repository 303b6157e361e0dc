package relocation

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// selector is a sequence of steps into a value, each followed by a separator. The empty selector is the whole value.
type selector string

const (
	separator = "\x00"
	// anyElement is the step to every element of a collection. It replaces a list index and a computed key.
	anyElement = "\x01"
	// anyKey is the step to every key of a map.
	anyKey = "\x02"
)

// maxSteps bounds a selector, so that tracing a cycle such as a = local.a.b terminates.
const maxSteps = 16

func (s selector) prepend(step string) selector { return selector(step+separator) + s }

// cut returns the first step, which is "" for the empty selector, and the remaining steps.
func (s selector) cut() (step string, rest selector) {
	step, remaining, _ := strings.Cut(string(s), separator)
	return step, selector(remaining)
}

func (s selector) prependTraversal(traversal hcl.Traversal) selector {
	for _, step := range slices.Backward(traversal) {
		s = s.prepend(getStepName(step))
	}
	return s
}

func getStepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && step.Key.AsString() != "" {
			return step.Key.AsString()
		}
	}
	return anyElement
}

// isPathArgumentName reports whether the name of an argument or attribute, such as output_path, denotes a path.
func isPathArgumentName(name string) bool {
	words := []string{
		"path", "file", "filename", "filepath", "dir", "directory", "folder", "source", "script", "command",
		"program", "chart", "dockerfile", "package", "zip",
	}
	return slices.ContainsFunc(strings.FieldsFunc(name, isWordBoundary), func(word string) bool {
		return slices.Contains(words, strings.TrimSuffix(word, "s"))
	})
}

func isWordBoundary(c rune) bool { return c == '_' || c == '-' || c < ' ' }
