package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Source is a file of provider schemas: a dump, or a stored provider.
type Source struct {
	Name string
	Text string
}

// getHeaderPrefix returns enough of text to detect its format.
func getHeaderPrefix(text string) string { return text[:min(len(text), 200)] }

func isSchemaDump(text string) bool {
	return strings.Contains(getHeaderPrefix(text), `"provider_schemas"`)
}

func isStoredSchemaFormat(text string) bool {
	first, _, _ := strings.Cut(getHeaderPrefix(text), "\n")
	return strings.HasPrefix(first, `{"format":`) && strings.Contains(first, `,"provider":`)
}

// IsSchemaFile reports whether text is a dump or a stored provider.
func IsSchemaFile(text string) bool { return isStoredSchemaFormat(text) || isSchemaDump(text) }

// Read returns the providers of a source.
func Read(source Source) ([]*Provider, error) {
	if !isStoredSchemaFormat(source.Text) {
		return readDump(source.Name, source.Text)
	}
	p, err := readStored(source.Name, source.Text)
	return []*Provider{p}, err
}

// Registry looks up provider schemas. It always includes Terraform's built-in provider, and a nil Registry has only
// that. It loads lazily and is safe for concurrent use.
type Registry struct {
	providers func() ([]*Provider, error)
}

// NewRegistry returns a registry of the providers in sources. Where several describe a provider, the first wins.
// It calls sources once, when a schema is first needed.
func NewRegistry(sources func() ([]Source, error)) *Registry {
	return &Registry{providers: sync.OnceValues(func() ([]*Provider, error) {
		all, err := sources()
		if err != nil {
			// A build adds its own position to an unwrapped error, and this one is cached for many builds.
			return nil, fmt.Errorf("%w", err)
		}
		var providers []*Provider
		for _, source := range all {
			found, err := Read(source)
			if err != nil {
				return nil, err
			}
			providers = append(providers, found...)
		}
		return append(providers, builtInProvider()), nil
	})}
}

// Providers returns all providers, in order of precedence. The caller must not modify the slice.
func (r *Registry) Providers() ([]*Provider, error) {
	if r == nil {
		return []*Provider{builtInProvider()}, nil
	}
	return r.providers()
}

// Provider returns the provider with the local name, or nil if its schemas are unknown. source is from
// required_providers, and may be empty.
func (r *Registry) Provider(name, source string) (*Provider, error) {
	providers, err := r.Providers()
	if err != nil {
		return nil, err
	}
	address := trimHost(cmp.Or(source, name))
	i := slices.IndexFunc(providers, func(p *Provider) bool { return p.address == address })
	if i < 0 && source == "" {
		// The source may be declared in a file that the build does not see.
		i = slices.IndexFunc(providers, func(p *Provider) bool { return p.Name() == name })
	}
	if i < 0 {
		return nil, nil
	}
	return providers[i], nil
}

// Block returns the schema of a type, or nil if no provider has it. For [Config], name is the provider's. It matches by
// name alone, whereas [Requirements.Block] uses the provider that a configuration selects.
func (r *Registry) Block(kind Kind, name string) (*Block, error) {
	if kind == Config {
		p, err := r.Provider(name, "")
		if p == nil {
			return nil, err
		}
		return p.Block(Config, "")
	}
	providers, err := r.Providers()
	for _, p := range providers {
		if p.Has(kind, name) {
			return p.Block(kind, name)
		}
	}
	return nil, err
}

// Types returns the names of every provider's types of a kind, sorted.
func (r *Registry) Types(kind Kind) ([]string, error) {
	providers, err := r.Providers()
	var names []string
	for _, p := range providers {
		names = append(names, p.Types(kind)...)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// builtInSource is the source of the provider that is part of Terraform itself.
const builtInSource = "terraform.io/builtin/terraform"

// builtInProvider returns Terraform's built-in provider. A dump includes it only if the configuration uses it.
var builtInProvider = sync.OnceValue(func() *Provider {
	p := newProvider("the binary", builtInSource, decodeStored)
	p.schemaJSON = map[schemaKey]string{
		{Config, ""}: `{}`,
		{Resource, "terraform_data"}: `{"optional":{"input":"dynamic","triggers_replace":"dynamic"},` +
			`"computed":{"id":"string","output":"dynamic"},"blocks":{"store":{"mode":"single","block":"store"}}}`,
		{
			sharedBlockKind, "store",
		}: `{"optional":{"input":"dynamic","version":"dynamic","sensitive":"bool","replace":"bool"},` +
			`"computed":{"output":"dynamic","sensitive_output":"dynamic"},` +
			`"sensitive":["sensitive_output"],"write_only":["input"]}`,
		{Data, "terraform_remote_state"}: `{"required":{"backend":"string"},` +
			`"optional":{"config":"dynamic","defaults":"dynamic","workspace":"string"},` +
			`"computed":{"outputs":"dynamic"}}`,
	}
	return p
})
