package syntax

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// reattachComments moves the comments of a block that starts with a tag or an anchor back to its node n. yaml.v3
// attaches those above and beside that line to the block's first child. opening is the text from the block's start to
// its first child.
func reattachComments(n *yaml.Node, opening string) {
	line, below, found := strings.Cut(opening, "\n")
	if !found {
		return
	}
	if offset := strings.Index(strings.ReplaceAll(line, "\t", " "), " #"); offset >= 0 {
		n.LineComment = line[offset+1:]
		removeLineComment(n, n.LineComment)
	}
	first := n.Content[0]
	// The comments below the opening line belong to the child. They are the last lines of its head comment.
	lines := strings.Split(first.HeadComment, "\n")
	cut := len(lines)
	for belowLine := range strings.Lines(below) {
		if !isComment(belowLine) {
			continue
		}
		cut = max(0, cut-1)
		for cut > 0 && lines[cut] == "" {
			cut--
		}
	}
	if above := strings.Join(lines[:cut], "\n"); above != "" {
		n.HeadComment = strings.TrimPrefix(n.HeadComment+"\n"+above, "\n")
		first.HeadComment = strings.Join(lines[cut:], "\n")
	}
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") }

// removeLineComment removes a comment from the first scalar below n, if it is there.
func removeLineComment(n *yaml.Node, comment string) {
	for ; len(n.Content) > 0; n = n.Content[0] {
		candidates := n.Content[:1]
		if n.Kind == yaml.MappingNode {
			candidates = n.Content[:2]
		}
		for _, candidate := range candidates {
			if rest, ok := strings.CutPrefix(candidate.LineComment, comment); ok && (rest == "" || rest[0] == '\n') {
				candidate.LineComment = strings.TrimPrefix(rest, "\n")
				return
			}
		}
	}
}
