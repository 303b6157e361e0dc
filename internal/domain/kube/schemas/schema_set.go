package schemas

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/format/syntax"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// setFormat is the version of the serialized form of a schemaSet, which is JSON Lines. A header {"format", "source"} is
// followed by one line [name, JSON] for each kind, such as "apps/v1 Deployment", and for each definition that the kinds
// refer to. A line is parsed on first use, so a build pays only for the kinds that it uses.
const setFormat = 1

// schemaSet contains the schemas of one cluster or one OpenAPI document. It is safe for concurrent use.
type schemaSet struct {
	file       string            // where the set was read from, for messages
	source     string            // the source field of its header
	jsonByName map[string]string // the JSON of each kind and definition, by name

	definitions parallel.Memo[string, *schema.Schema]
	// compileError is the message of a definition that failed to compile. A definition compiles when validation first
	// follows a reference to it, where no error can be returned, so the message is kept for checkCompileError.
	compileError atomic.Pointer[string]
}

// recordName returns the name of a kind's line in a set.
func (k versionKind) recordName() string { return k.apiVersion + " " + k.kind }

func parseJSON(text string) (value.Value, error) {
	return syntax.ParseJSON(&diag.File{Text: text})
}

// readSchemaSet parses the header of a serialized schema set and indexes its lines.
func readSchemaSet(file, text string) (*schemaSet, error) {
	headerLine, body, _ := strings.Cut(text, "\n")
	header, err := parseJSON(headerLine)
	format := header.Get("format")
	if err != nil || format.Kind() != value.Int {
		return nil, fmt.Errorf("%s is not a schema file that yisp wrote", file)
	}
	if format.Int() != setFormat {
		return nil, fmt.Errorf("%s has format version %d, which needs a newer yisp", file, format.Int())
	}
	s := &schemaSet{
		file:       file,
		source:     header.Get("source").Str(),
		jsonByName: make(map[string]string, strings.Count(body, "\n")),
	}
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		name, json, complete := splitLine(line)
		if !complete {
			return nil, s.newCorruptionError("a line is truncated")
		}
		s.jsonByName[name] = json
	}
	return s, nil
}

// splitLine splits a line ["name",JSON] without parsing the JSON. A name never needs an escape.
func splitLine(line string) (name, json string, complete bool) {
	line, opened := strings.CutPrefix(line, `["`)
	line, closed := strings.CutSuffix(line, "]")
	name, json, separated := strings.Cut(line, `",`)
	return name, json, opened && closed && separated
}

func (s *schemaSet) newCorruptionError(reason string) error {
	return diag.Errorf(0, "the schemas in %s are corrupt: %s", s.file, reason).Hint("run yisp schemas pull again")
}

// checkCompileError returns an error if any definition has failed to compile so far.
func (s *schemaSet) checkCompileError() error {
	if reason := s.compileError.Load(); reason != nil {
		return s.newCorruptionError(*reason)
	}
	return nil
}

func (s *schemaSet) hasKind(key versionKind) bool {
	_, found := s.jsonByName[key.recordName()]
	return found
}

// compileKind returns the kind key, which s must contain.
func (s *schemaSet) compileKind(key versionKind) (*Kind, error) {
	description, err := parseJSON(s.jsonByName[key.recordName()])
	if err != nil {
		return nil, s.newCorruptionError(err.Error())
	}
	definition := description.Get("schema").Str()
	compiled := s.loadDefinition(definition)
	if err := s.checkCompileError(); err != nil {
		return nil, err
	}
	return &Kind{
		Schema:      compiled,
		Source:      s.source,
		Server:      inferServer(key, definition),
		Namespaced:  description.Get("namespaced").Bool(),
		KeepsStatus: description.Get("keepsStatus").Bool(),
	}, nil
}

// inferServer derives the ServerType from the name of a kind's definition. For a CRD, that name is its reversed group,
// its version and its kind.
func inferServer(key versionKind, definition string) ServerType {
	group, version, _ := strings.Cut(key.apiVersion, "/")
	parts := strings.Split(group, ".")
	slices.Reverse(parts)
	switch {
	case inferDialect(definition) == schema.Builtin:
		return Builtin
	case definition == strings.Join(append(parts, version, key.kind), "."):
		return Custom
	default:
		return Aggregated
	}
}

// lookupScope reports whether the kind key is cluster-scoped, and whether any version of it has a scope in s.
func (s *schemaSet) lookupScope(key groupKind) (clusterScoped, known bool) {
	suffix := " " + key.kind
	for name, line := range s.jsonByName {
		apiVersion, isOfKind := strings.CutSuffix(name, suffix)
		if !isOfKind || manifest.GroupOf(apiVersion) != key.group {
			continue
		}
		description, err := parseJSON(line)
		if err != nil {
			continue // compileKind reports the corrupt line.
		}
		if namespaced := description.Get("namespaced"); namespaced.Exists() {
			return !namespaced.Bool(), true
		}
	}
	return false, false
}

// lazyDefinition returns a function that compiles the definition name on its first call. Deferring that allows cyclic
// references between definitions.
func (s *schemaSet) lazyDefinition(name string) func() *schema.Schema {
	return sync.OnceValue(func() *schema.Schema { return s.loadDefinition(name) })
}

// loadDefinition returns the definition name, which it compiles once. It records a failure in compileError.
func (s *schemaSet) loadDefinition(name string) *schema.Schema {
	return s.definitions.Get(name, func() *schema.Schema {
		compiled, err := s.compileDefinition(name)
		if err != nil {
			s.compileError.Store(new(name + ": " + err.Error()))
		}
		return compiled
	})
}

func (s *schemaSet) compileDefinition(name string) (*schema.Schema, error) {
	source, err := parseJSON(s.jsonByName[name])
	if err != nil {
		return nil, err
	}
	if s.hasReferenceLoop(source, 0) {
		return nil, fmt.Errorf("%s refers to itself", name)
	}
	compiler := schema.Compiler{
		Origins: provenance.NewOrigins(), Dialect: inferDialect(name), Resolve: s.lazyDefinition,
	}
	compiler.Definition = name
	return compiler.Compile(source)
}

// hasReferenceLoop reports whether source chains schemas without ever descending into the value, so that validation
// against it would not terminate. Real definitions have only short chains.
func (s *schemaSet) hasReferenceLoop(source value.Value, depth int) bool {
	const maxDepth = 8
	if depth > maxDepth {
		return true
	}
	next := slices.Concat(source.Get("allOf").Items(), source.Get("anyOf").Items(), source.Get("oneOf").Items())
	if not := source.Get("not"); not.Exists() {
		next = append(next, not)
	}
	if ref := source.Get("$ref"); ref.Exists() {
		target, _ := parseJSON(s.jsonByName[ref.Str()]) // A bad target is reported when it is compiled itself.
		next = append(next, target)
	}
	return slices.ContainsFunc(next, func(part value.Value) bool { return s.hasReferenceLoop(part, depth+1) })
}

// inferDialect distinguishes the definitions of Kubernetes itself from those that it publishes for CRDs.
func inferDialect(definition string) schema.Dialect {
	builtinPrefixes := []string{
		"io.k8s.api.", "io.k8s.apimachinery.", "io.k8s.apiextensions-apiserver.", "io.k8s.kube-aggregator.",
	}
	for _, prefix := range builtinPrefixes {
		if strings.HasPrefix(definition, prefix) {
			return schema.Builtin
		}
	}
	return schema.Custom
}
