package provider

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// FileName returns the name under which a project stores the provider.
func (p *Provider) FileName() string {
	return "terraform-" + strings.ReplaceAll(p.address, "/", "-") + ".jsonl"
}

// Serialize returns the provider in its stored form. The output is deterministic.
func (p *Provider) Serialize() ([]byte, error) {
	lines := serializer{}
	for _, kind := range []Kind{Config, Resource, Data, Ephemeral} {
		for _, name := range p.Types(kind) {
			block, err := p.Block(kind, name)
			if err != nil {
				return nil, err
			}
			text, err := lines.encode(block)
			if err != nil {
				return nil, err
			}
			lines[strings.TrimSpace(string(kind)+" "+name)] = text
		}
	}
	first, err := json.Marshal(storedHeader{
		Format: storedFormat, Source: p.Source, Version: p.Version, LineCount: len(lines),
	})
	if err != nil {
		return nil, err
	}
	out := bytes.NewBuffer(append(first, '\n'))
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		fmt.Fprintf(out, "[%q,%s]\n", name, lines[name])
	}
	return out.Bytes(), nil
}

// serializer maps the name of each line of a stored provider to its JSON.
type serializer map[string][]byte

// encode returns the JSON of block, and adds the lines of its nested blocks.
func (lines serializer) encode(block *Block) (_ []byte, err error) {
	stored := storedBlock{
		Required:         map[string]jsontext.Value{},
		Optional:         map[string]jsontext.Value{},
		OptionalComputed: map[string]jsontext.Value{},
		Computed:         map[string]jsontext.Value{},
		Objects:          map[string]storedNested{},
		Blocks:           map[string]storedNested{},
	}
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		if err := lines.addAttribute(&stored, name, block.Attributes[name]); err != nil {
			return nil, err
		}
	}
	for name, nested := range block.Blocks {
		stored.Blocks[name], err = lines.addSharedBlock(nested)
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(stored, json.Deterministic(true))
}

func (lines serializer) addAttribute(stored *storedBlock, name string, a *Attribute) error {
	typeText, err := ctyjson.MarshalType(a.Type)
	if err != nil {
		return err
	}
	switch {
	case a.Required:
		stored.Required[name] = typeText
	case a.Optional && a.Computed:
		stored.OptionalComputed[name] = typeText
	case a.Optional:
		stored.Optional[name] = typeText
	default:
		stored.Computed[name] = typeText
	}
	if a.Sensitive {
		stored.Sensitive = append(stored.Sensitive, name)
	}
	if a.WriteOnly {
		stored.WriteOnly = append(stored.WriteOnly, name)
	}
	if a.Nested != nil {
		stored.Objects[name], err = lines.addSharedBlock(a.Nested)
	}
	return err
}

// addSharedBlock adds a line for nested, and returns a reference to that line.
func (lines serializer) addSharedBlock(nested *Nested) (storedNested, error) {
	text, err := lines.encode(nested.Block)
	sum := sha256.Sum256(text)
	name := hex.EncodeToString(sum[:8])
	lines[string(sharedBlockKind)+" "+name] = text
	return storedNested{Mode: nested.Mode, MinItems: nested.MinItems, MaxItems: nested.MaxItems, Block: name}, err
}
