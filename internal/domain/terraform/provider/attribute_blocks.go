package provider

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// attributeBlockFiles contains the result of [Provider.AttributeBlocks] for widely used providers.
//
//go:generate go run ./generate $CONDA_PREFIX
//go:embed attribute_blocks/*.jsonl
var attributeBlockFiles embed.FS

var attributeBlockRegistry = &Registry{providers: sync.OnceValues(func() ([]*Provider, error) {
	names, _ := fs.Glob(attributeBlockFiles, "attribute_blocks/*") // Only an invalid pattern is an error.
	providers := make([]*Provider, len(names))
	for i, name := range names {
		data, err := attributeBlockFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		providers[i], err = readStored(name, value.UnsafeString(data))
		if err != nil {
			return nil, err
		}
		providers[i].isPartial = true
	}
	return providers, nil
})}

// PartialBlock returns the embedded partial schema of b, which lists the attributes that HCL may write as blocks.
// The schema is nil if b has no such attribute. isKnown is false if b's provider has no embedded schemas.
func (q Requirements) PartialBlock(b language.Block) (schema *Block, isKnown bool, err error) {
	name := LocalName(b)
	if name == "" {
		return nil, false, nil
	}
	// A provider's beta variant has the same resource types.
	p, err := attributeBlockRegistry.Provider(
		strings.TrimSuffix(name, "-beta"), strings.TrimSuffix(q.findSource(name), "-beta"))
	if p == nil {
		return nil, false, err
	}
	schema, err = p.findSchema(b)
	return schema, true, err
}

// AttributeBlocks returns p reduced to the attributes that HCL may write as blocks, and the blocks that contain them.
func (p *Provider) AttributeBlocks() (*Provider, error) {
	reduced := newProvider(p.file, p.Source, nil)
	reduced.Version = p.Version
	for key := range p.schemaJSON {
		block, err := p.Block(key.kind, key.name)
		if err != nil {
			return nil, err
		}
		if block = selectAttributeBlocks(block); block != nil {
			reduced.schemaJSON[key] = ""
			reduced.blockCache[key] = block
		}
	}
	return reduced, nil
}

// selectAttributeBlocks returns nil if block has no settable attribute that accepts blocks, at any depth.
func selectAttributeBlocks(block *Block) *Block {
	selected := &Block{Attributes: map[string]*Attribute{}, Blocks: map[string]*Nested{}}
	for name, attribute := range block.Attributes {
		if attribute.IsSettable() && attribute.AcceptsBlocks() {
			selected.Attributes[name] = &Attribute{Type: attribute.Type, Optional: true}
		}
	}
	for name, nested := range block.Blocks {
		if inner := selectAttributeBlocks(nested.Block); inner != nil {
			selected.Blocks[name] = &Nested{Mode: nested.Mode, Block: inner}
		}
	}
	if len(selected.Attributes)+len(selected.Blocks) == 0 {
		return nil
	}
	return selected
}
