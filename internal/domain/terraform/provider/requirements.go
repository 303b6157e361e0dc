package provider

import (
	"strings"

	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// Requirements resolves the provider of each block of one module.
type Requirements struct {
	registry *Registry
	// Declared has the entries of required_providers, by local name.
	Declared map[string]value.Value
}

// ResolveRequirements returns the requirements of the module that consists of docs. A later document overrides an
// earlier one.
func (r *Registry) ResolveRequirements(docs ...value.Value) Requirements {
	declared := map[string]value.Value{}
	required, _ := language.Settings.Block("required_providers")
	for _, doc := range docs {
		if doc.Kind() == value.Map {
			doc = doc.Without("resource") // Resources would dominate the traversal.
		}
		for settings := range language.Blocks(doc) {
			if settings.Scope != language.Settings {
				continue
			}
			for block := range language.NestedBlocks(settings.Body, required) {
				for _, e := range block.Body.Entries() {
					declared[e.Name()] = e.Value
				}
			}
		}
	}
	delete(declared, language.CommentKey)
	return Requirements{registry: r, Declared: declared}
}

// LocalName returns the local name of the provider of b, or "" if the type of b is not a [Kind].
func LocalName(b language.Block) string {
	if len(b.Labels) == 0 {
		return ""
	}
	switch Kind(b.Type) {
	case Config:
		return b.Labels[0]
	case Resource, Data, Ephemeral:
		if reference := b.Body.Get("provider").Str(); reference != "" {
			name, _, _ := strings.Cut(reference, ".")
			return name
		}
		name, _, _ := strings.Cut(b.Labels[0], "_")
		return name
	}
	return ""
}

// Provider returns the provider of a block, or nil if its schemas are not known.
func (q Requirements) Provider(b language.Block) (*Provider, error) {
	name := LocalName(b)
	if name == "" {
		return nil, nil
	}
	return q.registry.Provider(name, q.findSource(name))
}

// findSource returns the source of the provider with a local name, or "" if it is undeclared or an expression.
func (q Requirements) findSource(name string) string {
	source := q.Declared[name].Get("source").Str()
	if language.IsTemplate(source) {
		return ""
	}
	return source
}

// Constraint returns the version constraint on the provider with a local name, or None.
func (q Requirements) Constraint(name string) value.Value {
	if declared := q.Declared[name]; declared.Kind() == value.String {
		return declared // the legacy form, a version alone
	}
	return q.Declared[name].Get("version")
}

// Block returns the schema of a resource, a data source or a provider's own block, or nil if none is known.
func (q Requirements) Block(b language.Block) (*Block, error) {
	p, err := q.Provider(b)
	if p == nil {
		return nil, err
	}
	return p.findSchema(b)
}
