// Package krm reads and writes the ResourceList that Kustomize exchanges with a KRM function.
package krm

import (
	"errors"
	"slices"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/provenance"
	"yisp/value"
)

// configAPIVersion is the apiVersion of the function's own configuration.
const configAPIVersion = "krm.yisp.gammalab.net/v1"

// ProgramRunner runs the program that a ResourceList names.
type ProgramRunner interface {
	// Evaluate runs program or, if that is empty, the file or directory target. Both can read items.
	Evaluate(program, target string, items []value.Value) ([]value.Value, error)
	// Validate returns an error unless objects can be applied. With skipsValidators, it only rejects an empty build.
	Validate(objects []value.Value, skipsValidators bool) error
}

// Run handles the ResourceList in input, and returns the ResourceList to respond with.
func Run(host ProgramRunner, origins *provenance.Origins, input []value.Value) (value.Value, error) {
	r, err := readRequest(origins, input)
	if err != nil {
		return value.Value{}, err
	}
	docs, err := host.Evaluate(r.Program, r.Target, r.Items)
	if err != nil {
		return value.Value{}, err
	}
	response, err := newResponse(origins, docs)
	applied := omitLocalConfig(docs)
	if err != nil || len(applied) == 0 && len(docs) > 0 {
		return response, err
	}
	return response, host.Validate(applied, r.SkipValidation)
}

// request is what Kustomize passes to the function.
type request struct {
	Items          []value.Value // without the function's own configuration
	Program        string
	Target         string
	SkipValidation bool
}

// readRequest reads the documents of standard input.
func readRequest(origins *provenance.Origins, docs []value.Value) (request, error) {
	if len(docs) != 1 || !isResourceList(docs[0]) {
		return request{}, errors.New("standard input must contain one ResourceList, as Kustomize sends it")
	}
	spec := docs[0].Get("functionConfig").Get("spec")
	if err := validateSpec(origins, spec); err != nil {
		return request{}, err
	}
	r := request{
		Program:        spec.Get("yisp").Str(),
		Target:         spec.Get("target").Str(),
		SkipValidation: spec.Get("allowUntypedManifest").Bool(),
	}
	if r.Program != "" && r.Target != "" {
		return request{}, origins.Errorf(spec, "the function's spec sets both yisp and target, and only one can run")
	}
	for _, item := range docs[0].Get("items").Items() {
		if item.Get("apiVersion").Str() != configAPIVersion {
			r.Items = append(r.Items, item)
		}
	}
	return r, nil
}

func isResourceList(doc value.Value) bool {
	return doc.Get("kind").Str() == "ResourceList" && doc.Get("items").Is(value.Lists|value.Absent)
}

func validateSpec(origins *provenance.Origins, spec value.Value) error {
	if !spec.Is(value.Maps | value.Absent) {
		return origins.Errorf(spec, "the function's spec must be a map")
	}
	fields := map[string]value.Kinds{
		"yisp":                 value.Strings,
		"target":               value.Strings,
		"allowUntypedManifest": value.Bools,
	}
	for _, e := range spec.Entries() {
		allowedKinds, known := fields[e.Name()]
		if !known {
			return origins.Errorf(e.Key, "the function's spec has no field %q", e.Name()).
				Hint("its fields are yisp, target and allowUntypedManifest")
		}
		if !e.Value.Is(allowedKinds | value.Nulls) {
			return origins.Errorf(e.Value, "spec.%s must be %s", e.Name(), allowedKinds.Describe())
		}
	}
	return nil
}

// omitLocalConfig removes the objects annotated as local-config. Kustomize drops them, so they may be invalid.
func omitLocalConfig(objects []value.Value) []value.Value {
	return slices.DeleteFunc(slices.Clone(objects), func(object value.Value) bool {
		local := object.Get("metadata").Get("annotations").Get("config.kubernetes.io/local-config")
		return local.Exists() && manifest.ScalarText(local) != "false"
	})
}

// newResponse returns a ResourceList that contains docs.
func newResponse(origins *provenance.Origins, docs []value.Value) (value.Value, error) {
	for _, doc := range docs {
		if !manifest.IsObject(doc) {
			err := origins.Errorf(doc,
				"a KRM function must return only Kubernetes objects, and this document is not one")
			err.Hint("an object needs the string fields apiVersion and kind; pass a list of them to documents")
			return value.Value{}, err
		}
	}
	return value.NewMap(
		value.Field("apiVersion", value.NewString("config.kubernetes.io/v1")),
		value.Field("kind", value.NewString("ResourceList")),
		value.Field("items", value.NewList(docs)),
	), nil
}
