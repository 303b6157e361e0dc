package integration

// This file generates random YAML in every style, for the seeded comparison with Kustomize.

import (
	"fmt"
	"strings"
)

// randomScalar returns a single-line scalar that is valid in both block and flow style.
func (c treeGenerator) randomScalar() string {
	return c.pickOne(
		c.pickOne("a", "b.c.d", "x/y", `"a"`, "'b.c'", `"5"`, `""`, "yes", "'a: b'", `"True"`),
		c.pickOne("", "", "", "null", "~", "Null", "NULL"),
		c.pickOne("true", "True", "FALSE", "5", "0x1F", "0644", "1.10", "1e3", "-0.0", "1_000", "089"),
		c.pickOne("2020-01-01", "2020-01-01 10:00:00", "1e19", "1e21", "1234567890123456789.0", c.randomInteger()),
	)
}

// randomInteger returns a decimal integer of 15 to 22 digits, which is the range in which Kustomize changes types.
func (c treeGenerator) randomInteger() string {
	digits := c.pickOne("", "", "-") + c.pickOne("1", "9")
	for range 14 + c.IntN(8) {
		digits += fmt.Sprint(c.IntN(10))
	}
	return digits
}

// A yamlGenerator writes one document. A key determines the kind of its value, so that any two documents can merge.
type yamlGenerator struct {
	treeGenerator
	isPatch bool
	// anchors lists the anchors defined so far, by the key of their values.
	anchors     map[string][]string
	anchorCount int
	// paths lists the fields written so far, as a replacement names them.
	paths []string
}

// yamlPosition is where a value is written.
type yamlPosition struct {
	path   string
	depth  int
	inFlow bool
}

func (p yamlPosition) enter(step string) yamlPosition {
	return yamlPosition{path: p.path + "." + step, depth: p.depth + 1, inFlow: p.inFlow}
}

func (p yamlPosition) formatLineBreak() string { return "\n" + strings.Repeat("  ", p.depth+1) }

// writeValue returns the text after "key:" for the field at position.
func (g *yamlGenerator) writeValue(key string, position yamlPosition) string {
	g.paths = append(g.paths, position.path)
	if anchors := g.anchors[key]; len(anchors) > 0 && g.IntN(3) == 0 {
		return " *" + g.pickOne(anchors...) + " "
	}
	text := g.writeUnanchored(key, position)
	if g.IntN(3) > 0 || key == "spec" {
		return text
	}
	g.anchorCount++
	anchor := fmt.Sprint("x", g.anchorCount)
	g.anchors[key] = append(g.anchors[key], anchor)
	return " &" + anchor + text
}

func (g *yamlGenerator) writeUnanchored(key string, position yamlPosition) string {
	if key != "spec" && g.IntN(12) == 0 {
		return g.pickOne(" ", " null")
	}
	switch key {
	case "spec":
		return g.writeMap(position, nil, "s", "m", "l", "containers", "containers")
	case "m":
		return g.writeMap(position, nil, "s", "t", "m", "l")
	case "l", "containers", "env":
		return g.writeList(key, position)
	case "image":
		return " " + g.pickOne("a", `"a"`, "a:1", "123", "'123'")
	}
	if !position.inFlow && g.IntN(8) == 0 {
		return strings.ReplaceAll(g.pickOne(" |-\n5", " |\na\n b", " >\na\n  b\nc"), "\n", position.formatLineBreak())
	}
	return " " + g.randomScalar()
}

// writeMap returns a map with the given entries and a random subset of keys.
func (g *yamlGenerator) writeMap(position yamlPosition, entries []string, keys ...string) string {
	position.inFlow = position.inFlow || g.IntN(4) == 0
	if anchors := g.anchors["m"]; len(anchors) > 0 && g.IntN(10) == 0 {
		entries = append(entries, "<<: *"+g.pickOne(anchors...)+" ")
	}
	isWritten := map[string]bool{}
	for _, key := range keys {
		if !isWritten[key] && g.IntN(position.depth+2) < 2 {
			isWritten[key] = true
			entries = append(entries, key+":"+g.writeValue(key, position.enter(key)))
		}
	}
	if g.isPatch && g.IntN(15) == 0 {
		entries = append(entries, "$patch: "+g.pickOne("replace", "delete", "merge"))
	}
	if position.inFlow || len(entries) == 0 {
		return " {" + strings.Join(entries, ", ") + "}"
	}
	return position.formatLineBreak() + strings.Join(entries, position.formatLineBreak())
}

func (g *yamlGenerator) writeList(key string, position yamlPosition) string {
	position.inFlow = position.inFlow || g.IntN(4) == 0
	var items []string
	for _, name := range g.Perm(3)[:g.IntN(3)] {
		itemPosition := position.enter(fmt.Sprint(len(items)))
		nameEntry := []string{fmt.Sprint("name: c", name)}
		switch key {
		case "containers":
			items = append(items, g.writeMap(itemPosition, nameEntry, "image", "env", "s", "l"))
		case "env":
			items = append(items, g.writeMap(itemPosition, nameEntry, "s"))
		default:
			if item := g.writeValue(g.pickOne("s", "m"), itemPosition); item != " " || !position.inFlow {
				items = append(items, item)
			}
		}
	}
	if g.isPatch && g.IntN(6) == 0 {
		items = append(items, " {$patch: "+g.pickOne("replace", "replace", "delete", "merge")+"}")
	}
	if position.inFlow || len(items) == 0 {
		return " [" + strings.Join(items, ",") + "]"
	}
	return position.formatLineBreak() + "-" + strings.Join(items, position.formatLineBreak()+"-")
}

// randomObject returns an object or a patch that starts with header, and the paths of its fields.
func (c treeGenerator) randomObject(header string, isPatch bool) (text string, paths []string) {
	g := yamlGenerator{treeGenerator: c, isPatch: isPatch, anchors: map[string][]string{}}
	text = header + "metadata:\n  name: a\n"
	for _, field := range []string{"annotations", "labels"} {
		if c.IntN(2) == 0 {
			position := yamlPosition{path: "metadata." + field, depth: 1}
			text += "  " + field + ":" + g.writeMap(position, nil, "s", "t") + "\n"
		}
	}
	return text + "spec:" + g.writeValue("spec", yamlPosition{path: "spec"}) + "\n", g.paths
}
