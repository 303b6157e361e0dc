package schemas

import (
	"sync"
	"testing"

	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

const concurrentBuilds = 8

func newTestRegistry(t *testing.T, sources ...Source) *Registry {
	return NewRegistry(t.Context(), provenance.NewOrigins(), func() ([]Source, error) { return sources, nil })
}

func mustParse(t *testing.T, json string) value.Value {
	t.Helper()
	v, err := parseJSON(json)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Each build defines Widget differently, and all of them compile the same built-in definitions.
func TestBuildsShareARegistry(t *testing.T) {
	shared := newTestRegistry(t)
	var builds sync.WaitGroup
	for build := range concurrentBuilds {
		sizeType := []string{"integer", "string"}[build%2]
		crd := mustParse(t, `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": {
			"group": "example.com", "names": {"kind": "Widget"}, "scope": "Cluster", "versions": [{"name": "v1",
			"schema": {"openAPIV3Schema": {"properties": {"size": {"type": "`+sizeType+`"}}}}}]}}`)
		widget := mustParse(t, `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {}, "size": 1}`)
		builds.Go(func() {
			origins := provenance.NewOrigins()
			own := shared.WithCRDs(origins, []value.Value{crd})
			widgetSchema, _, err := own.FindSchema(widget)
			if err != nil || widgetSchema == nil {
				t.Errorf("Widget has the schema %v and the error %v", widgetSchema, err)
				return
			}
			meter := limit.NewMeter(t.Context(), 1000)
			checker := schema.Checker{Origins: origins, Meter: &meter}
			err = checker.Check(widgetSchema, widget, "the object")
			if (err == nil) != (sizeType == "integer") {
				t.Errorf("checking 1 against the type %s gave %v", sizeType, err)
			}
			if clusterScoped, err := own.IsClusterScoped("", "Node"); !clusterScoped {
				t.Errorf("Node is not cluster-scoped, and the error is %v", err)
			}
		})
	}
	builds.Wait()
	if kind, err := shared.Kind("example.com/v1", "Widget"); kind != nil || err != nil {
		t.Errorf("a build's CRD reached the shared registry: %v, %v", kind, err)
	}
}

func TestRegistryClonesErrorPerBuild(t *testing.T) {
	const header = `{"format":1,"source":"a test"}` + "\n"
	corruptSets := map[string]string{
		"a cut line":       header + `["v1 Pod",{"sch`,
		"a bad definition": header + `["v1 Pod",{"schema":"Pod"}]` + "\n" + `["Pod",{"$ref":"Pod"}]`,
	}
	for name, text := range corruptSets {
		t.Run(name, func(t *testing.T) {
			shared := newTestRegistry(t, Source{Name: "cluster.jsonl", Text: text})
			var builds sync.WaitGroup
			for build := range concurrentBuilds {
				builds.Go(func() {
					_, err := shared.Kind("v1", "Pod")
					if err == nil {
						t.Error("the damage was not reported")
						return
					}
					call := diag.Pos(build + 1)
					if actual := diag.AsList(call, err)[0].Pos; actual != call {
						t.Errorf("the error of the call at %d has the position %d", call, actual)
					}
				})
			}
			builds.Wait()
		})
	}
}
