package language

import (
	"iter"
	"slices"
	"strings"

	"yisp/value"
)

// Block is one block of the JSON form, or one local value.
type Block struct {
	// Type is the key that names the type of block, such as "resource".
	Type string
	// Scope is that of the body.
	Scope Scope
	// Labels are the block's labels. A local value has its name as its one label.
	Labels []string
	// Keys are the key of the type and then those of the labels, with their positions and comments.
	Keys []value.Value
	// Body is a map if the block is well formed. For a local value it is the value.
	Body value.Value
	// Defect is set if the traversal found something other than a block. Body is then that value.
	Defect Defect
}

// Defect is the reason why a value is not a valid block.
type Defect uint8

// The defects.
const (
	WellFormed      Defect = iota
	UnknownType            // a top-level key is not a block type
	EmptyLabelMap          // a label map is null or empty
	InvalidLabelMap        // the root or a label map is not a map or a list of maps
	NullBody               // the body is null, which declares nothing
	InvalidBody            // the body is not a map
)

// Key returns the last of Keys, which is the position for a diagnostic about the whole block. For a document that is
// not a map, it returns the document.
func (b Block) Key() value.Value {
	if len(b.Keys) == 0 {
		return b.Body
	}
	return b.Keys[len(b.Keys)-1]
}

// Address returns the address of a top-level block: aws_vpc.main, data.x.y, module.m, var.v, local.l, output.o or
// provider.aws.alias. For a block without labels it returns the type.
func (b Block) Address() string {
	labels := strings.Join(b.Labels, ".")
	switch {
	case len(b.Labels) == 0:
		return b.Type
	case b.Type == "resource" && len(b.Labels) == 2:
		return labels
	case b.Type == "variable":
		return "var." + labels
	case b.Type == "locals":
		return "local." + labels
	case b.Type == "provider" && b.Body.Get("alias").Str() != "":
		return "provider." + labels + "." + b.Body.Get("alias").Str()
	}
	return b.Type + "." + labels
}

// IsNamed reports whether a top-level block has an address that no other block of its module may have.
func (b Block) IsNamed() bool { return b.Defect == WellFormed && len(b.Labels) > 0 }

// Blocks yields the top-level blocks of doc and each of its local values, in order. It skips comments, and a null type
// without labels. A malformed value is yielded with a Defect.
func Blocks(doc value.Value) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for _, item := range AsItemList(doc) {
			root := Block{Body: item}
			if root.Body.Kind() != value.Map {
				if !yield(root.withDefect(InvalidLabelMap)) {
					return
				}
				continue
			}
			for _, e := range root.Body.Entries() {
				if e.Name() != CommentKey && !root.withEntry(e).yieldTopLevel(yield) {
					return
				}
			}
		}
	}
}

// ListBlocks returns the Blocks of all docs, in order.
func ListBlocks(docs []value.Value) (blocks []Block) {
	for _, doc := range docs {
		for block := range Blocks(doc) {
			if len(blocks) == cap(blocks) {
				blocks = slices.Grow(blocks, len(blocks)) // append alone would allocate five times the final size.
			}
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// NestedBlocks yields the blocks of blockType in body.
func NestedBlocks(body value.Value, blockType BlockType) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		e := body.Entry(blockType.Name)
		if !e.Value.Exists() {
			return
		}
		start := Block{Type: blockType.Name, Scope: blockType.Scope, Body: body}
		start.withEntry(e).yieldBlocks(blockType.LabelCount, yield)
	}
}

// yieldTopLevel yields the blocks under a root key. Like yieldBlocks, it reports whether to continue.
func (b Block) yieldTopLevel(yield func(Block) bool) bool {
	b.Type = b.Key().Str()
	blockType, known := Root.Block(b.Type)
	b.Scope = blockType.Scope
	if !known {
		return yield(b.withDefect(UnknownType))
	}
	if b.Scope != Locals {
		return b.yieldBlocks(blockType.LabelCount, yield)
	}
	return b.yieldBlocks(0, func(locals Block) bool {
		if locals.Defect != WellFormed {
			return yield(locals)
		}
		for _, e := range locals.Body.Entries() {
			if e.Name() != CommentKey && !yield(locals.withLabel(e)) {
				return false
			}
		}
		return true
	})
}

// yieldBlocks yields the blocks that are labelCount label maps below b.
func (b Block) yieldBlocks(labelCount int, yield func(Block) bool) bool {
	isNull := b.Body.Kind() == value.Null
	switch {
	case labelCount == 0 && isNull && len(b.Labels) == 0:
		return true
	case labelCount > 0 && (isNull || b.Body.Is(value.Collections) && b.Body.Len() == 0):
		return yield(b.withDefect(EmptyLabelMap))
	}
	for _, item := range AsItemList(b.Body) {
		b.Body = item
		if !b.yieldBlocksOfItem(labelCount, yield) {
			return false
		}
	}
	return true
}

// yieldBlocksOfItem is yieldBlocks for a body that is not a list, or for one item of a list.
func (b Block) yieldBlocksOfItem(labelCount int, yield func(Block) bool) bool {
	isMap := b.Body.Kind() == value.Map
	switch {
	case labelCount == 0 && isMap:
		return yield(b)
	case labelCount == 0 && b.Body.Kind() == value.Null:
		return yield(b.withDefect(NullBody))
	case labelCount == 0:
		return yield(b.withDefect(InvalidBody))
	case !isMap:
		return yield(b.withDefect(InvalidLabelMap))
	case b.Body.Len() == 0:
		return yield(b.withDefect(EmptyLabelMap))
	}
	for _, e := range b.Body.Entries() {
		if !b.withLabel(e).yieldBlocks(labelCount-1, yield) {
			return false
		}
	}
	return true
}

// AsItemList returns the items of v if it is a list, and otherwise v alone. Terraform accepts either at most levels.
func AsItemList(v value.Value) []value.Value {
	if v.Kind() == value.List {
		return v.Items()
	}
	return []value.Value{v}
}

func (b Block) withEntry(e value.Entry) Block {
	b.Keys = append(slices.Clip(b.Keys), e.Key)
	b.Body = e.Value
	return b
}

func (b Block) withLabel(e value.Entry) Block {
	b.Labels = append(slices.Clip(b.Labels), e.Name())
	return b.withEntry(e)
}

func (b Block) withDefect(defect Defect) Block {
	b.Defect = defect
	return b
}
