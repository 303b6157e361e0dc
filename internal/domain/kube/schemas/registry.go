// Package schemas finds the schema of a Kubernetes kind: built in, pulled from a cluster, or from a CRD.
package schemas

import (
	"context"
	_ "embed"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// builtinSet is the serialized schema set of the kinds that Kubernetes itself defines. NOTICE credits it.
//
//go:generate go run ./generate
//go:embed builtin.jsonl
var builtinSet string

// Kind describes one version of a kind. It is shared and immutable.
type Kind struct {
	Schema *schema.Schema
	Source string // where the schema is from, for messages
	Server ServerType
	// Namespaced is set if the kind is known to have a namespace.
	Namespaced bool
	// KeepsStatus is set for a custom kind without a status subresource, whose status is stored unchanged.
	KeepsStatus bool
}

// ServerType identifies the program that validates the objects of a kind.
type ServerType uint8

// The servers.
const (
	Builtin    ServerType = iota // the API server, with the code of the kind
	Custom                       // the API server, with a CRD
	Aggregated                   // another program, whose rules are unknown
)

// Registry finds the schemas of kinds. Registries form a chain that ends in the built-in kinds, and the first one that
// defines a kind takes precedence. A nil Registry is empty.
//
// A Registry loads lazily and is safe for concurrent use: each build adds its CRDs to a separate registry with
// WithCRDs, and the caller may modify any returned error.
type Registry struct {
	// origins has the positions of the CRDs in this registry's layers.
	origins *provenance.Origins
	// fallback resolves the kinds that the layers lack.
	fallback *Registry
	// readLayers returns the layers in order of precedence. It is memoized.
	readLayers func() ([]layer, error)
	// readCatalog returns the kinds that the registry and its fallbacks serve. It is memoized.
	readCatalog func() (*Catalog, error)

	// mu guards the caches below. It is held during calls to fallback, which cannot deadlock because a fallback never
	// calls an earlier registry in the chain.
	mu            sync.Mutex
	kinds         map[versionKind]*Kind // nil for a kind that is known to have no schema
	clusterScoped map[groupKind]bool
}

// A versionKind names one version of a kind, which is what a schema describes.
type versionKind struct{ apiVersion, kind string }

// A groupKind names a kind in all of its versions, which share one scope.
type groupKind struct{ group, kind string }

// NewRegistry returns a registry of the kinds in sources and of the built-in kinds. Where several describe a kind, the
// first source wins. It calls sources once, when a schema is first needed, and caches the result or error, so ctx must
// stay valid while the registry is in use.
func NewRegistry(ctx context.Context, origins *provenance.Origins, sources func() ([]Source, error)) *Registry {
	builtin := newRegistry(origins, nil, func() ([]layer, error) {
		stored, err := readSchemaSet("the binary", builtinSet)
		return []layer{{set: stored, hasAllGroupKinds: true}}, err
	})
	return newRegistry(origins, builtin, func() ([]layer, error) {
		all, err := sources()
		if err != nil {
			return nil, err
		}
		return readLayers(ctx, all)
	})
}

func newRegistry(origins *provenance.Origins, fallback *Registry, read func() ([]layer, error)) *Registry {
	r := &Registry{
		origins:       origins,
		fallback:      fallback,
		readLayers:    diag.OnceValues(read),
		kinds:         map[versionKind]*Kind{},
		clusterScoped: map[groupKind]bool{},
	}
	r.readCatalog = diag.OnceValues(r.buildCatalog)
	return r
}

// WithCRDs returns a registry in which the CRDs among objects take precedence. origins belongs to objects.
func (r *Registry) WithCRDs(origins *provenance.Origins, objects []value.Value) *Registry {
	crds := filterCRDs(objects)
	if len(crds) == 0 {
		return r
	}
	return newRegistry(origins, r, func() ([]layer, error) { return []layer{{crds: crds}}, nil })
}

// Kind returns one version of a kind, or nil if no schema describes it.
func (r *Registry) Kind(apiVersion, name string) (*Kind, error) {
	if r == nil {
		return nil, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := versionKind{apiVersion: apiVersion, kind: name}
	if kind, isCached := r.kinds[key]; isCached {
		return kind, nil
	}
	kind, err := r.findKind(key)
	if err != nil {
		return nil, err
	}
	r.kinds[key] = kind
	return kind, nil
}

func (r *Registry) findKind(key versionKind) (*Kind, error) {
	layers, err := r.readLayers()
	if err != nil {
		return nil, err
	}
	for _, layer := range layers {
		if crd, version := layer.findCRDVersion(key); version.Exists() {
			return r.compileCustomKind(crd, version)
		}
		if layer.set != nil && layer.set.hasKind(key) {
			return layer.set.compileKind(key)
		}
	}
	return r.fallback.Kind(key.apiVersion, key.kind)
}

// FindSchema reports whether v is an object, and returns its schema if there is one.
func (r *Registry) FindSchema(v value.Value) (s *schema.Schema, isObject bool, err error) {
	if !manifest.IsObject(v) {
		return nil, false, nil
	}
	kind, err := r.Kind(v.Get("apiVersion").Str(), v.Get("kind").Str())
	if kind == nil {
		return nil, true, err
	}
	return kind.Schema, true, nil
}

// IsClusterScoped reports whether a kind is known to have no namespace.
func (r *Registry) IsClusterScoped(group, name string) (bool, error) {
	if r == nil {
		return false, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := groupKind{group: group, kind: name}
	if clusterScoped, isCached := r.clusterScoped[key]; isCached {
		return clusterScoped, nil
	}
	clusterScoped, err := r.findScope(key)
	if err != nil {
		return false, err
	}
	r.clusterScoped[key] = clusterScoped
	return clusterScoped, nil
}

func (r *Registry) findScope(key groupKind) (clusterScoped bool, err error) {
	layers, err := r.readLayers()
	if err != nil {
		return false, err
	}
	for _, layer := range layers {
		if clusterScoped, known := layer.lookupScope(key); known {
			return clusterScoped, nil
		}
	}
	return r.fallback.IsClusterScoped(key.group, key.kind)
}

// Load reads the schemas immediately. It also reports any stored definition that has failed to compile so far.
func (r *Registry) Load() error {
	if r == nil {
		return nil
	}
	layers, err := r.readLayers()
	if err != nil {
		return err
	}
	for _, layer := range layers {
		if layer.set == nil {
			continue
		}
		if err := layer.set.checkCompileError(); err != nil {
			return err
		}
	}
	return r.fallback.Load()
}
