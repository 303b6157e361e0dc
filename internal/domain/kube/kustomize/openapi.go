package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/patch"
	"yisp/internal/schema"
	"yisp/value"
)

const (
	definitionsPrefix = "#/definitions/"
	kindsKeyword      = "x-kubernetes-group-version-kind"
	strategyKeyword   = "x-kubernetes-patch-strategy"
	mapKeysKeyword    = "x-kubernetes-list-map-keys"
)

// openAPIState is the schema data that Kustomize uses: Kubernetes 1.21, and the OpenAPI file of the first openapi field
// in the build.
//
// Kustomize loads the built-in definitions on demand, and never after the file. They therefore apply together with the
// file only if a merge or an object of an unknown kind preceded it.
type openAPIState struct {
	isConfigured bool        // an openapi field has been read, and later ones are ignored
	document     value.Value // the file, or None
	// hasMerged and hasUnknownKind describe the build before the file was read. After a merge, the file overrides a
	// built-in definition; after only an unknown kind, the built-in definition overrides the file.
	hasMerged, hasUnknownKind bool

	clusterScoped   map[gvk]bool
	definitionNames map[gvk]string            // of the kinds in the file
	schemas         map[string]*schema.Schema // by $ref; nil for one that resolves to nothing
}

func (b *builder) readOpenAPI(_ *accumulator, k kustomization) error {
	version, path := k.Get("openapi").Get("version"), k.Get("openapi").Get("path")
	switch {
	case path.Str() == "" && (version.Str() == "" || b.openAPI.isConfigured):
		return nil
	case b.openAPI.isConfigured:
		_, err := b.locateFile(k.dir, path)
		return err
	case version.Exists() && path.Exists():
		return b.Origins.Errorf(version, "openapi takes either path or version, not both")
	case version.Exists() && version.Str() != "v1.21.2":
		return b.Origins.Errorf(version, "the only supported version of openapi is v1.21.2")
	}
	b.openAPI.isConfigured = true
	if version.Exists() {
		return nil
	}
	docs, err := b.readFile(k.dir, path, keepLastKey)
	if err != nil || len(docs) == 0 {
		return err
	}
	b.openAPI.load(docs[0])
	clear(b.baseCache) // They were built with other schemas.
	return nil
}

// load makes document the OpenAPI file of the build.
func (a *openAPIState) load(document value.Value) {
	a.document = document
	a.clusterScoped, a.definitionNames, a.schemas = map[gvk]bool{}, map[gvk]string{}, nil
	for _, path := range document.Get("paths").Entries() {
		kind := readGVK(path.Value.Get("get").Get(kindsKeyword))
		inNamespace := strings.Contains(path.Name(), "namespaces/{namespace}")
		if _, known := a.clusterScoped[kind]; inNamespace || !known {
			a.clusterScoped[kind] = !inNamespace
		}
	}
	for _, definition := range document.Get("definitions").Entries() {
		for _, kind := range definition.Value.Get(kindsKeyword).Items() {
			a.definitionNames[readGVK(kind)] = definition.Name()
		}
	}
}

func (a *openAPIState) isClusterScoped(g gvk) bool {
	if clusterScoped, known := builtinKinds()[g]; known {
		return clusterScoped
	}
	return a.clusterScoped[g]
}

// recordKind records that the build has an object of the kind g.
func (a *openAPIState) recordKind(g gvk) {
	if !a.hasUnknownKind && !a.document.Exists() {
		_, isBuiltin := builtinKinds()[g]
		a.hasUnknownKind = !isBuiltin
	}
}

func (a *openAPIState) includesBuiltinDefinitions() bool {
	return !a.document.Exists() || a.hasMerged || a.hasUnknownKind
}

// findSchema returns the merge schema of object by its apiVersion and kind, or nil.
func (b *builder) findSchema(object value.Value) *schema.Schema {
	kind := object.Get("kind").Str()
	if kind == "" || object.Get("apiVersion").Str() == "" {
		return nil
	}
	a := &b.openAPI
	a.hasMerged = a.hasMerged || !a.document.Exists()
	g := newGVK(object.Get("apiVersion").Str(), kind)
	name := a.definitionNames[g]
	_, isBuiltin := builtinKinds()[g]
	if isBuiltin && a.includesBuiltinDefinitions() && (name == "" || !a.hasMerged) || g == kustomizationKind() {
		name = formatDefinitionName(g)
	}
	if name == "" {
		return nil
	}
	return b.compileSchema("#" + patch.Pointer{{Key: "definitions"}, {Key: name}}.String())
}

// resolveReference returns the OpenAPI schema that ref names, following a chain of references, or None.
func (a *openAPIState) resolveReference(ref string) value.Value {
	const maxChainLength = 100
	for range maxChainLength {
		pointer, err := patch.ParsePointer(strings.TrimPrefix(ref, "#"))
		if err != nil || len(pointer) < 2 || pointer[0].Key != "definitions" {
			break
		}
		name := pointer[1].Key
		target := a.document.Get("definitions").Get(name)
		if a.includesBuiltinDefinitions() && (!target.Exists() || !a.hasMerged) ||
			name == formatDefinitionName(kustomizationKind()) {
			target = cmp.Or(builtinDefinitions()[name], target)
		}
		if !target.Exists() && a.includesBuiltinDefinitions() && strings.HasPrefix(name, "io.k8s.api") {
			target = value.NewMap() // a built-in definition with no merging list
		}
		for _, segment := range pointer[2:] {
			target = target.Child(segment.Key)
		}
		if ref = target.Get("$ref").Str(); ref == "" {
			return target
		}
	}
	return value.Value{}
}

// isResolvableSchema reports whether source is a schema and not a dangling reference.
func (a *openAPIState) isResolvableSchema(source value.Value) bool {
	ref := source.Get("$ref").Str()
	return source.Kind() == value.Map && (ref == "" || a.resolveReference(ref).Exists())
}

// compileSchema returns the merge schema that ref names, or nil. The schemas that it references compile on first use.
func (b *builder) compileSchema(ref string) *schema.Schema {
	compiled, isCached := b.openAPI.schemas[ref]
	if isCached {
		return compiled
	}
	if definition := b.openAPI.resolveReference(ref); definition.Exists() {
		compiler := schema.Compiler{Origins: b.Origins, Dialect: schema.Custom}
		compiler.Resolve = func(ref string) func() *schema.Schema {
			return func() *schema.Schema { return b.compileSchema(ref) }
		}
		compiled, _ = compiler.Compile(b.extractMergeKeywords(definition)) // The extracted keywords are always valid.
	}
	if b.openAPI.schemas == nil {
		b.openAPI.schemas = map[string]*schema.Schema{}
	}
	b.openAPI.schemas[ref] = compiled
	return compiled
}

// extractMergeKeywords returns an OpenAPI schema with only the keywords that Kustomize's merge reads.
func (b *builder) extractMergeKeywords(source value.Value) value.Value {
	b.charge(schemaSteps)
	if ref := source.Entry("$ref"); ref.Value.Str() != "" {
		return value.NewMap(ref)
	}
	var keywords []value.Entry
	if properties := source.Get("properties"); properties.Kind() == value.Map {
		var extracted []value.Entry
		for _, property := range properties.Entries() {
			if b.openAPI.isResolvableSchema(property.Value) {
				extracted = append(extracted, value.Field(property.Name(), b.extractMergeKeywords(property.Value)))
			}
		}
		keywords = append(keywords, value.Field("properties", value.NewMap(extracted...)))
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if child := source.Get(keyword); b.openAPI.isResolvableSchema(child) {
			keywords = append(keywords, value.Field(keyword, b.extractMergeKeywords(child)))
		}
	}
	if slices.Contains(strings.Split(source.Get(strategyKeyword).Str(), ","), "merge") {
		keywords = append(keywords, value.Field(strategyKeyword, value.NewString("merge")))
		keys := slices.DeleteFunc(slices.Clone(source.Get(mapKeysKeyword).Items()), isEmptyString)
		if key := source.Get("x-kubernetes-patch-merge-key"); len(keys) == 0 && !isEmptyString(key) {
			keys = []value.Value{key}
		}
		keywords = append(keywords, value.Field(mapKeysKeyword, value.NewList(keys)))
	}
	return value.NewMap(keywords...)
}

func isEmptyString(v value.Value) bool { return v.Str() == "" }

// updateScopes recomputes the IDs in acc once, after an OpenAPI file has declared kinds cluster-scoped.
func (b *builder) updateScopes(acc *accumulator) {
	if acc.hasFinalScopes || len(b.openAPI.clusterScoped) == 0 {
		return
	}
	acc.hasFinalScopes = true
	for _, i := range acc.listIndexes() {
		r := acc.resources[i]
		r.id = b.readResourceID(r.object)
		b.storeResource(acc, i, r, r.object)
	}
}
