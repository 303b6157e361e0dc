// Package provider reads Terraform provider schemas: the output of `providers schema -json`, and the compact form that
// a project stores.
package provider

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Kind is a kind of block that a provider describes. Its text is the type of that block in a configuration.
type Kind string

// The kinds.
const (
	Resource  Kind = "resource"
	Data      Kind = "data"
	Ephemeral Kind = "ephemeral"
	// Config is the provider's own block. It is the only one of its kind, and has an empty name.
	Config Kind = "provider"
)

// Block is the schema of a block's body, without meta-arguments. It is shared and immutable.
type Block struct {
	Attributes map[string]*Attribute
	Blocks     map[string]*Nested
	// IsPartial is set if the body may contain other names too.
	IsPartial bool
}

// Attribute is one attribute of a block.
type Attribute struct {
	// Type is cty.DynamicPseudoType where Nested describes the value.
	Type cty.Type
	// Nested is set for an attribute with a nested type, whose objects have attribute schemas of their own.
	Nested *Nested

	Required, Optional, Computed bool
	Sensitive, WriteOnly         bool
}

// Nested is a type of block inside a block, or the objects inside an attribute.
type Nested struct {
	Mode NestingMode
	// MinItems and MaxItems bound the number of blocks. Zero is no bound.
	MinItems, MaxItems int
	Block              *Block
}

// NestingMode is the collection type of nested blocks or objects.
type NestingMode string

// The modes.
const (
	Single NestingMode = "single"
	Group  NestingMode = "group" // as Single, but an absent block counts as an empty one
	List   NestingMode = "list"
	Set    NestingMode = "set"
	Map    NestingMode = "map" // each block has one label
)

// Names returns the names of the attributes and of the types of block, sorted.
func (b *Block) Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(b.Attributes)), maps.Keys(b.Blocks))
	slices.Sort(names)
	return names
}

// Has reports whether an attribute or a type of block has the name.
func (b *Block) Has(name string) bool { return b.Attributes[name] != nil || b.Blocks[name] != nil }

// IsSettable reports whether a configuration may set the attribute.
func (a *Attribute) IsSettable() bool { return a.Required || a.Optional }

// IsSecret reports whether the attribute's value must be redacted.
func (a *Attribute) IsSecret() bool { return a.Sensitive || a.WriteOnly }

// AcceptsBlocks reports whether HCL may write the attribute as blocks, which requires a list or a set of objects.
func (a *Attribute) AcceptsBlocks() bool { return IsObjectCollection(a.Type) }

// IsObjectCollection reports whether a type is a list or a set of objects.
func IsObjectCollection(t cty.Type) bool {
	return (t.IsListType() || t.IsSetType()) && t.ElementType().IsObjectType()
}

// NewElementBlock returns the block schema for the elements of t, a list or a set of objects.
func NewElementBlock(t cty.Type) *Block {
	block := &Block{Attributes: map[string]*Attribute{}}
	for name, field := range t.ElementType().AttributeTypes() {
		block.Attributes[name] = &Attribute{Type: field, Optional: true}
	}
	return block
}
