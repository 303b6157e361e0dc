package provider

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"yisp/value"
)

// schemaDump is the output of `providers schema -json`. The schemas are decoded lazily.
type schemaDump struct {
	Providers map[string]struct {
		Config    jsontext.Value            `json:"provider"`
		Resources map[string]jsontext.Value `json:"resource_schemas"`
		Data      map[string]jsontext.Value `json:"data_source_schemas"`
		Ephemeral map[string]jsontext.Value `json:"ephemeral_resource_schemas"`
	} `json:"provider_schemas"`
}

// dumpedBlock is the body of a block in a dump.
type dumpedBlock struct {
	Attributes map[string]dumpedAttribute `json:"attributes"`
	Blocks     map[string]dumpedNested    `json:"block_types"`
}

// dumpedAttribute is an attribute in a dump. Either Type or Nested is set.
type dumpedAttribute struct {
	Type      jsontext.Value `json:"type"`
	Nested    *dumpedNested  `json:"nested_type"`
	Required  bool           `json:"required"`
	Optional  bool           `json:"optional"`
	Computed  bool           `json:"computed"`
	Sensitive bool           `json:"sensitive"`
	WriteOnly bool           `json:"write_only"`
}

// dumpedNested is a type of block, which has Block, or an attribute's nested type, which has Attributes.
type dumpedNested struct {
	Mode       NestingMode                `json:"nesting_mode"`
	MinItems   int                        `json:"min_items"`
	MaxItems   int                        `json:"max_items"`
	Block      dumpedBlock                `json:"block"`
	Attributes map[string]dumpedAttribute `json:"attributes"`
}

// readDump returns the providers of a dump, sorted by source.
func readDump(file, text string) ([]*Provider, error) {
	var all schemaDump
	if err := json.Unmarshal(value.UnsafeBytes(text), &all); err != nil {
		return nil, fmt.Errorf("%s is not valid output of `providers schema -json`: %w", file, err)
	}
	var providers []*Provider
	for _, source := range slices.Sorted(maps.Keys(all.Providers)) {
		dumped := all.Providers[source]
		p := newProvider(file, source, decodeDumped)
		if dumped.Config != nil {
			p.schemaJSON[schemaKey{kind: Config}] = value.UnsafeString(dumped.Config)
		}
		for kind, schemas := range map[Kind]map[string]jsontext.Value{
			Resource: dumped.Resources, Data: dumped.Data, Ephemeral: dumped.Ephemeral,
		} {
			for name, schema := range schemas {
				p.schemaJSON[schemaKey{kind, name}] = value.UnsafeString(schema)
			}
		}
		providers = append(providers, p)
	}
	return providers, nil
}

func decodeDumped(p *Provider, text string) (*Block, error) {
	var schema struct {
		Block dumpedBlock `json:"block"`
	}
	if err := json.Unmarshal(value.UnsafeBytes(text), &schema); err != nil {
		return nil, err
	}
	return schema.Block.convert(p)
}

func (d dumpedBlock) convert(p *Provider) (*Block, error) {
	block := &Block{Attributes: map[string]*Attribute{}, Blocks: map[string]*Nested{}}
	for name, dumped := range d.Attributes {
		attribute, err := dumped.convert(p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		block.Attributes[name] = attribute
	}
	for name, dumped := range d.Blocks {
		nested, err := dumped.convert(p, dumped.Block)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		block.Blocks[name] = nested
	}
	return block, nil
}

func (d dumpedAttribute) convert(p *Provider) (attribute *Attribute, err error) {
	attribute = &Attribute{
		Type:      cty.DynamicPseudoType,
		Required:  d.Required,
		Optional:  d.Optional,
		Computed:  d.Computed,
		Sensitive: d.Sensitive,
		WriteOnly: d.WriteOnly,
	}
	if d.Nested != nil {
		attribute.Nested, err = d.Nested.convert(p, dumpedBlock{Attributes: d.Nested.Attributes})
	} else {
		attribute.Type, err = p.decodeType(d.Type)
	}
	return attribute, err
}

func (d dumpedNested) convert(p *Provider, body dumpedBlock) (*Nested, error) {
	block, err := body.convert(p)
	return &Nested{Mode: d.Mode, MinItems: d.MinItems, MaxItems: d.MaxItems, Block: block}, err
}
