package schemas

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"yisp/internal/format/emit"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/internal/traverse"
	"yisp/value"
)

// schemaSetBuilder accumulates OpenAPI documents and serializes them as a schema set.
type schemaSetBuilder struct {
	definitions map[string]value.Value // every definition of the documents, as it was published
	kinds       map[string]value.Value // the record of each kind, by recordName
}

// API contains the documents that a cluster publishes for one version of an API group.
type API struct {
	OpenAPI value.Value // the schemas, among them some of other groups
	// Discovery lists the resources that are served, with their scopes. Without it, every kind counts as served.
	Discovery value.Value
}

// newKindRecord returns the record of the kind key, or None if it cannot be applied on its own, such as Scale.
func (a API) newKindRecord(key versionKind, definition value.Value) value.Value {
	line := value.NewMap(value.Field("schema", definition))
	if !a.Discovery.Exists() {
		return line
	}
	resources := a.Discovery.Get("resources").Items()
	index := slices.IndexFunc(resources, func(resource value.Value) bool {
		isSubresource := strings.Contains(resource.Get("name").Str(), "/")
		return !isSubresource && resource.Get("kind").Str() == key.kind
	})
	if index < 0 || a.Discovery.Get("groupVersion").Str() != key.apiVersion {
		return value.Value{}
	}
	line = line.With(value.Field("namespaced", value.NewBool(resources[index].Get("namespaced").Bool())))
	status := resources[index].Get("name").Str() + "/status"
	isStatus := func(resource value.Value) bool { return resource.Get("name").Str() == status }
	if inferServer(key, definition.Str()) == Custom && !slices.ContainsFunc(resources, isStatus) {
		line = line.With(value.Field("keepsStatus", value.NewBool(true)))
	}
	return line
}

// BuildSchemaSet serializes the kinds that apis serve and the definitions reachable from them. It also returns the kind
// count.
func BuildSchemaSet(ctx context.Context, source string, apis []API) (data []byte, kindCount int, err error) {
	p := schemaSetBuilder{definitions: map[string]value.Value{}, kinds: map[string]value.Value{}}
	for _, api := range apis {
		p.addAPI(api)
	}
	lines := maps.Clone(p.kinds)
	for _, description := range p.kinds {
		p.includeDefinition(description.Get("schema").Str(), lines)
	}
	data, err = Serialize(ctx, source, lines)
	return data, len(p.kinds), err
}

// findDefinitions returns the definitions of an OpenAPI v3 or v2 document, or None for any other document.
func findDefinitions(doc value.Value) value.Value {
	if v3 := doc.Get("components").Get("schemas"); v3.Exists() {
		return v3
	}
	return doc.Get("definitions")
}

// addAPI adds the definitions and the kinds of api.
func (p *schemaSetBuilder) addAPI(api API) {
	for _, definition := range findDefinitions(api.OpenAPI).Entries() {
		p.definitions[definition.Name()] = definition.Value
		for _, kind := range definition.Value.Get("x-kubernetes-group-version-kind").Items() {
			key := versionKind{
				apiVersion: path.Join(kind.Get("group").Str(), kind.Get("version").Str()),
				kind:       kind.Get("kind").Str(),
			}
			if line := api.newKindRecord(key, definition.Key); line.Exists() {
				p.kinds[key.recordName()] = line
			}
		}
	}
}

// Serialize encodes kinds and definitions as a schema set. The lines are sorted, so that pulling the same schemas again
// produces the same file.
func Serialize(ctx context.Context, source string, lines map[string]value.Value) ([]byte, error) {
	header := value.NewMap(
		value.Field("format", value.NewInt(setFormat)),
		value.Field("source", value.NewString(source)),
	)
	records := []value.Value{header}
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		records = append(records, value.NewList([]value.Value{value.NewString(name), lines[name]}))
	}

	options := emit.Options{Format: emit.JSON, MaxSize: limit.DefaultSize, Origins: provenance.NewOrigins()}
	var text []byte
	for _, record := range records {
		line, err := emit.Encode(ctx, []value.Value{record}, options)
		if err != nil {
			return nil, err
		}
		text = append(text, line.Bytes()...)
	}
	return text, nil
}

// includeDefinition adds the definition name to lines, with all those that it refers to.
func (p *schemaSetBuilder) includeDefinition(name string, lines map[string]value.Value) {
	if _, included := lines[name]; included {
		return
	}
	// The empty schema, which accepts anything, ends a cycle of references. It stays if the definition is missing.
	lines[name] = value.NewMap()
	definition, found := p.definitions[name]
	if !found {
		return
	}
	c := schemaCompactor{dialect: inferDialect(name), onReference: func(target string) {
		p.includeDefinition(target, lines)
	}}
	lines[name] = correctDefinition(name, c.compact(definition))
}

// schemaCompactor removes the keywords that neither validation nor merging uses, which are most of a definition's size.
type schemaCompactor struct {
	dialect     schema.Dialect
	onReference func(target string)
}

func (c schemaCompactor) compact(source value.Value) value.Value {
	if source.Kind() != value.Map {
		return source
	}
	// OpenAPI v3 allows no siblings of $ref, so Kubernetes wraps one in allOf to add a description.
	if allOf := source.Get("allOf"); allOf.Len() == 1 && allOf.Item(0).Get("$ref").Exists() {
		source = source.Without("allOf").With(allOf.Item(0).Entry("$ref"))
	}
	var kept []value.Entry
	for _, keyword := range source.Entries() {
		if c.isKeywordRetained(keyword) {
			keyword.Value = c.compactKeyword(keyword)
			kept = append(kept, keyword)
		}
	}
	return value.NewMap(kept...)
}

func (c schemaCompactor) isKeywordRetained(keyword value.Entry) bool {
	switch keyword.Name() {
	case "description", "example", "externalDocs", "title",
		"x-kubernetes-group-version-kind", "x-kubernetes-validations", "x-kubernetes-map-type", "x-kubernetes-unions":
		return false
	case "default":
		// The built-in definitions have the zero value of each Go field as its default, even for a required field.
		return c.dialect != schema.Builtin || !isGoZero(keyword.Value)
	case "x-kubernetes-list-type":
		return keyword.Value.Str() == "set"
	default:
		return true
	}
}

func isGoZero(v value.Value) bool {
	return v.Len() == 0 && slices.Contains([]string{"", "0", "false", "null"}, v.CanonicalText())
}

// compactKeyword returns the value of a keyword with the schemas in it compacted.
func (c schemaCompactor) compactKeyword(keyword value.Entry) value.Value {
	switch keyword.Name() {
	case "$ref":
		target := path.Base(keyword.Value.Str())
		c.onReference(target)
		return value.NewString(target)
	case "items", "additionalProperties", "not":
		return c.compact(keyword.Value)
	case "allOf", "anyOf", "oneOf":
		return traverse.MapChildren(value.NewList(keyword.Value.Items()), c.compact)
	case "properties":
		return traverse.MapChildren(value.NewMap(keyword.Value.Entries()...), c.compact)
	default:
		return keyword.Value
	}
}
