package provider

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"yisp/value"
)

// storedFormat is the version of the stored form of a provider. That form is JSON Lines: a header, and then one line
// ["KIND NAME", BLOCK] for each schema, sorted. A nested block has a line of its own, named by a hash of its text,
// so equal blocks are stored once, and a new version of a provider changes only the lines of what has changed.
const storedFormat = 1

// sharedBlockKind is the kind of the lines for nested blocks.
const sharedBlockKind Kind = "block"

// storedHeader is the first line of a stored provider.
type storedHeader struct {
	Format  int    `json:"format"`
	Source  string `json:"provider"`
	Version string `json:"version,omitempty"`
	// LineCount is the number of following lines. It detects truncation, which would make valid types look unknown.
	LineCount int `json:"lines"`
}

// storedBlock groups a block's attributes by their flags, and maps each name to a type.
type storedBlock struct {
	Required         map[string]jsontext.Value `json:"required,omitempty"`
	Optional         map[string]jsontext.Value `json:"optional,omitempty"`
	OptionalComputed map[string]jsontext.Value `json:"defaulted,omitempty"`
	Computed         map[string]jsontext.Value `json:"computed,omitempty"`

	// These qualify attributes that are listed above.
	Sensitive []string                `json:"sensitive,omitempty"`
	WriteOnly []string                `json:"write_only,omitempty"`
	Objects   map[string]storedNested `json:"objects,omitempty"`

	Blocks map[string]storedNested `json:"blocks,omitempty"`
}

// storedNested is the nesting of a block type, and a reference to its body.
type storedNested struct {
	Mode     NestingMode `json:"mode"`
	MinItems int         `json:"min,omitzero"`
	MaxItems int         `json:"max,omitzero"`
	Block    string      `json:"block"` // the name of a shared line
}

// readStored parses the header of a stored provider, and indexes its lines.
func readStored(file, text string) (*Provider, error) {
	first, body, _ := strings.Cut(text, "\n")
	var h storedHeader
	if err := json.Unmarshal([]byte(first), &h); err != nil {
		return nil, newCorruptFileError(file, err)
	}
	if h.Format != storedFormat {
		return nil, fmt.Errorf("%s has format version %d, which needs a newer yisp", file, h.Format)
	}
	p := newProvider(file, h.Source, decodeStored)
	p.Version = h.Version
	p.schemaJSON = make(map[schemaKey]string, strings.Count(body, "\n"))
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		// The name never needs an escape, so it is sliced out and not parsed.
		line, opened := strings.CutPrefix(line, `["`)
		line, closed := strings.CutSuffix(line, "]")
		fullName, schema, separated := strings.Cut(line, `",`)
		if !opened || !closed || !separated {
			return nil, newCorruptFileError(file, errors.New("a line is not a schema"))
		}
		kind, name, _ := strings.Cut(fullName, " ")
		p.schemaJSON[schemaKey{Kind(kind), name}] = schema
	}
	if len(p.schemaJSON) != h.LineCount {
		return nil, newCorruptFileError(file, fmt.Errorf("it has %d of its %d lines", len(p.schemaJSON), h.LineCount))
	}
	return p, nil
}

func decodeStored(p *Provider, text string) (*Block, error) {
	var stored storedBlock
	if err := json.Unmarshal(value.UnsafeBytes(text), &stored); err != nil {
		return nil, err
	}
	block := &Block{Attributes: map[string]*Attribute{}, Blocks: map[string]*Nested{}, IsPartial: p.isPartial}
	for _, group := range stored.listGroups() {
		for name, typeText := range group.types {
			attribute, err := stored.decodeAttribute(p, name, typeText, group.flags)
			if err != nil {
				return nil, err
			}
			block.Attributes[name] = attribute
		}
	}
	for name, storedType := range stored.Blocks {
		nested, err := storedType.convert(p)
		if err != nil {
			return nil, err
		}
		block.Blocks[name] = nested
	}
	return block, nil
}

// attributeGroup is the attributes of a stored block that have the same flags.
type attributeGroup struct {
	types map[string]jsontext.Value
	flags Attribute
}

func (s storedBlock) listGroups() []attributeGroup {
	return []attributeGroup{
		{s.Required, Attribute{Required: true}},
		{s.Optional, Attribute{Optional: true}},
		{s.OptionalComputed, Attribute{Optional: true, Computed: true}},
		{s.Computed, Attribute{Computed: true}},
	}
}

// decodeAttribute completes a, which has the flags of its group.
func (s storedBlock) decodeAttribute(p *Provider, name string, typeText []byte, a Attribute) (_ *Attribute, err error) {
	a.Sensitive = slices.Contains(s.Sensitive, name)
	a.WriteOnly = slices.Contains(s.WriteOnly, name)
	if objects, isNested := s.Objects[name]; isNested {
		a.Type = cty.DynamicPseudoType
		a.Nested, err = objects.convert(p)
	} else {
		a.Type, err = p.decodeType(typeText)
	}
	return &a, err
}

func (s storedNested) convert(p *Provider) (*Nested, error) {
	block, err := p.decodeCached(schemaKey{sharedBlockKind, s.Block})
	return &Nested{Mode: s.Mode, MinItems: s.MinItems, MaxItems: s.MaxItems, Block: block}, err
}
