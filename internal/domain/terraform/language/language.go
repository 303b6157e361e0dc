// Package language describes the parts of Terraform's language that are not in provider schemas: block types,
// meta-arguments, and how each string of the JSON syntax is interpreted. Where Terraform and OpenTofu differ, it allows
// what either does.
package language

import (
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/format/hcl"
)

// CommentKey is the key of a comment at the root, in a block's body and in locals.
const CommentKey = "//"

// Scope is a kind of body: the root, or the inside of some type of block.
type Scope uint8

// The scopes.
const (
	Root   Scope = iota
	Nested       // a block that a provider defines, or the content of a dynamic block
	Resource
	Data // a data source or an ephemeral resource
	Action
	Module
	Provider
	Variable
	Output
	Locals
	Check
	Moved
	Import
	Removed
	Language // OpenTofu's language block
	Compatibility
	Settings // the terraform block
	RequiredProviders
	Backend // also cloud, and the other settings whose arguments this package does not list
	ProviderMeta
	Encryption
	Encrypted    // what an encryption block protects: the state, the plan or a remote state
	RemoteStates // the remote_state_data_sources block of encryption
	Lifecycle
	ActionTrigger
	Condition // validation, precondition, postcondition and assert
	Provisioner
	Connection
	Dynamic
)

// Argument is an argument that Terraform itself defines.
type Argument struct {
	Name string
	Mode hcl.Mode
}

// BlockType is a type of block that Terraform itself defines.
type BlockType struct {
	Name string
	// LabelCount is the number of levels of keys between the type and a body.
	LabelCount int
	// Scope is that of the body.
	Scope Scope
}

// BlockTypes returns the block types that Terraform defines in s. The caller must not modify them.
func (s Scope) BlockTypes() []BlockType { return scopes[s].blocks }

// AllowsCustomNames reports whether a body may also contain names that a provider, a module or the user defines.
func (s Scope) AllowsCustomNames() bool { return scopes[s].isOpen }

// Names returns the names of the scope's arguments and types of block.
func (s Scope) Names() []string {
	var names []string
	for _, argument := range scopes[s].arguments {
		names = append(names, argument.Name)
	}
	for _, block := range s.BlockTypes() {
		names = append(names, block.Name)
	}
	return names
}

// Argument returns an argument that Terraform defines in the scope.
func (s Scope) Argument(name string) (argument Argument, found bool) {
	i := slices.IndexFunc(scopes[s].arguments, func(a Argument) bool { return a.Name == name })
	if i < 0 {
		return Argument{}, false
	}
	return scopes[s].arguments[i], true
}

// Block returns the block type that Terraform defines in s under name. For any other name, found is false and block
// describes a provider-defined block.
func (s Scope) Block(name string) (block BlockType, found bool) {
	i := slices.IndexFunc(s.BlockTypes(), func(b BlockType) bool { return b.Name == name })
	if i >= 0 {
		return s.BlockTypes()[i], true
	}
	if s == Backend || s == ProviderMeta {
		return BlockType{Name: name, Scope: s}, false
	}
	return BlockType{Name: name, Scope: Nested}, false
}

// IsMetaName reports whether Terraform itself defines name as an argument or a block type in s.
func (s Scope) IsMetaName(name string) bool {
	_, isArgument := s.Argument(name)
	_, isBlock := s.Block(name)
	return isArgument || isBlock
}

// StringMode returns the mode of the argument name, whether or not Terraform defines it.
func (s Scope) StringMode(name string) hcl.Mode {
	if argument, found := s.Argument(name); found {
		return argument.Mode
	}
	return scopes[s].defaultMode
}

// AliasesKey is the key, in an entry of required_providers, whose strings are Bare among Static ones.
const AliasesKey = "configuration_aliases"

// IsUnnamedBlockType reports whether top-level blocks of blockType have no labels, and so form a list whose items are
// identified by content.
func IsUnnamedBlockType(blockType string) bool {
	return blockType == "moved" || blockType == "import" || blockType == "removed"
}

// IsTemplate reports whether text may contain an interpolation or a directive.
func IsTemplate(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "%{")
}

// Escape returns the template that evaluates to text.
func Escape(text string) string { return hcl.EscapeTemplate(text) }

// IsOverride reports whether file is the name of an override file.
func IsOverride(file string) bool {
	stem := strings.TrimSuffix(filepath.Base(file), ".json")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}
