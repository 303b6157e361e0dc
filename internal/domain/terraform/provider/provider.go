package provider

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"yisp/internal/domain/terraform/language"
)

// Provider is the schemas of one provider, each decoded on first use. It is safe for concurrent use.
type Provider struct {
	// Source is the provider's full address, such as "example.com/acme/cloud".
	Source string
	// Version is empty if it is not known, as in a dump.
	Version string

	address string // Source as NAMESPACE/NAME, which identifies the provider
	file    string // where the schemas were read from, for messages
	// isPartial is the IsPartial of each of the provider's blocks.
	isPartial bool
	// schemaJSON is immutable once the provider has been read.
	schemaJSON map[schemaKey]string
	// decode decodes a value of schemaJSON. It is called with mu held.
	decode func(p *Provider, text string) (*Block, error)

	mu         sync.Mutex
	blockCache map[schemaKey]*Block // nil for one that is being decoded
	typeCache  map[string]cty.Type  // by their JSON
}

// schemaKey identifies one schema of a provider.
type schemaKey struct {
	kind Kind
	name string
}

func newProvider(file, source string, decode func(*Provider, string) (*Block, error)) *Provider {
	return &Provider{
		Source:     source,
		address:    trimHost(source),
		file:       file,
		schemaJSON: map[schemaKey]string{},
		decode:     decode,
		blockCache: map[schemaKey]*Block{},
		typeCache:  map[string]cty.Type{},
	}
}

// Name returns the last segment of the source, which is usually the provider's local name.
func (p *Provider) Name() string { return p.Source[strings.LastIndex(p.Source, "/")+1:] }

// String returns a display name, such as "hashicorp/aws 6.46.0".
func (p *Provider) String() string { return strings.TrimSpace(p.address + " " + p.Version) }

// trimHost returns NAMESPACE/NAME. Terraform and OpenTofu fetch the same provider from different hosts, so the host
// does not identify it.
func trimHost(source string) string {
	source = strings.ToLower(source)
	last := strings.LastIndexByte(source, '/')
	if last < 0 {
		return "hashicorp/" + source
	}
	return source[strings.LastIndexByte(source[:last], '/')+1:]
}

// Types returns the names of the provider's types of a kind, sorted.
func (p *Provider) Types(kind Kind) []string {
	var names []string
	for key := range p.schemaJSON {
		if key.kind == kind {
			names = append(names, key.name)
		}
	}
	slices.Sort(names)
	return names
}

// Has reports whether the provider has a type.
func (p *Provider) Has(kind Kind, name string) bool {
	_, found := p.schemaJSON[schemaKey{kind, name}]
	return found
}

// Block returns the schema of a type, or nil if the provider has no such type.
func (p *Provider) Block(kind Kind, name string) (*Block, error) {
	if !p.Has(kind, name) {
		return nil, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	block, err := p.decodeCached(schemaKey{kind, name})
	if err != nil {
		return nil, newCorruptFileError(p.file, fmt.Errorf("%s %s: %w", kind, name, err))
	}
	return block, nil
}

// findSchema returns the schema of a block of the configuration, or nil.
func (p *Provider) findSchema(b language.Block) (*Block, error) {
	if Kind(b.Type) == Config {
		return p.Block(Config, "")
	}
	return p.Block(Kind(b.Type), b.Labels[0])
}

// decodeCached decodes a schema once. It is called with mu held.
func (p *Provider) decodeCached(key schemaKey) (*Block, error) {
	block, isCached := p.blockCache[key]
	if isCached && block == nil {
		return nil, fmt.Errorf("the block %s contains itself", key.name)
	}
	if isCached {
		return block, nil
	}
	text, found := p.schemaJSON[key]
	if !found {
		return nil, fmt.Errorf("the block %s is missing", key.name)
	}
	p.blockCache[key] = nil
	block, err := p.decode(p, text)
	if err != nil {
		delete(p.blockCache, key)
		return nil, err
	}
	p.blockCache[key] = block
	return block, nil
}

// decodeType decodes the JSON of a type. Most attributes have one of a few types, so results are cached.
func (p *Provider) decodeType(text []byte) (t cty.Type, err error) {
	if known, found := p.typeCache[string(text)]; found {
		return known, nil
	}
	// The library panics on an object type whose optional attribute is not among its attributes.
	defer func() {
		if panicValue := recover(); panicValue != nil {
			err = fmt.Errorf("%v", panicValue)
		}
	}()
	t, err = ctyjson.UnmarshalType(text)
	if err != nil {
		return t, err
	}
	p.typeCache[string(text)] = t
	return t, nil
}

func newCorruptFileError(file string, cause error) error {
	return fmt.Errorf("the schemas in %s are corrupt, so run yisp schemas pull --providers again: %w", file, cause)
}
