package eval

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// collectDocumentComments merges the comments of a document, which yaml.v3 attaches to three nodes.
func collectDocumentComments(doc *yaml.Node) provenance.Comments {
	root := doc.Content[0]
	c := provenance.Comments{
		Head: doc.HeadComment,
		Line: root.LineComment,
		Foot: joinComments(root.FootComment, doc.FootComment),
	}
	if c.Head != "" {
		c.Head += "\n" // a blank line separates it from the first key's comment
	}
	if root.HeadComment != "" {
		c.Head = joinComments(c.Head, root.HeadComment)
	}
	if len(root.Content) == 0 || root.Tag != "" {
		return c
	}
	// After a ---, yaml.v3 attaches the document's comment to its first child. The part before the last blank line is
	// moved back.
	first := root.Content[0]
	if cut := strings.LastIndex(first.HeadComment+"\n", "\n\n"); cut >= 0 {
		c.Head = joinComments(c.Head, first.HeadComment[:cut+1])
		first.HeadComment = strings.TrimLeft(first.HeadComment[cut:], "\n")
	}
	return c
}

// collectEntryComments merges an entry's comments, which yaml.v3 attaches to its key or its value.
func collectEntryComments(key, v *yaml.Node) provenance.Comments {
	if !hasComments(key) && !hasComments(v) {
		return provenance.Comments{}
	}
	c := provenance.Comments{
		Head: joinComments(key.HeadComment, v.HeadComment),
		Line: v.LineComment,
		Foot: joinComments(v.FootComment, key.FootComment),
	}
	valueEndsLine := v.Line == key.Line && v.Kind == yaml.ScalarNode && v.Value != ""
	if valueEndsLine || c.Line != "" {
		// The key's comment cannot belong to this line. It followed a tag or an anchor on the line above.
		c.Head = joinComments(key.LineComment, c.Head)
	} else {
		c.Line = key.LineComment
	}
	return c
}

func hasComments(n *yaml.Node) bool {
	return n.HeadComment != "" || n.LineComment != "" || n.FootComment != ""
}

// joinComments puts one comment below another. Either may be empty.
func joinComments(above, below string) string {
	above = strings.TrimLeft(above, "\n")
	if above != "" && below != "" {
		return above + "\n" + below
	}
	return above + strings.TrimLeft(below, "\n")
}

// normalizeComments returns comments without the blank lines around them, and with Line on one line.
func normalizeComments(c provenance.Comments) *provenance.Comments {
	return &provenance.Comments{
		Head: strings.TrimLeft(c.Head, "\n"),
		Line: strings.ReplaceAll(c.Line, "\n", " "),
		Foot: strings.Trim(c.Foot, "\n"),
	}
}

// withComments attaches c to an item or a document. Comments on a `for` or a `splice` are about the code, and are
// dropped.
func (r *resolver) withComments(o operand, c provenance.Comments) operand {
	switch {
	case c == provenance.Comments{} || isMultiValued(o):
		return o
	case o.expr == nil:
		return operand{constant: o.constant.At(r.newOrigin(r.Origins.Pos(o.constant), c))}
	}
	return operand{expr: &commentedExpr{operand: o, comments: normalizeComments(c)}}
}

// newOrigin returns an origin with the position pos and the comments c.
func (r *resolver) newOrigin(pos diag.Pos, c provenance.Comments) value.Origin {
	if c == (provenance.Comments{}) {
		return value.Origin(pos)
	}
	return r.Origins.Add(provenance.Metadata{Pos: pos, Comments: normalizeComments(c)})
}
