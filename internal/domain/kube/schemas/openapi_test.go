package schemas

import (
	"maps"
	"slices"
	"testing"

	"yisp/value"
)

// widgetOpenAPI has a kind of another version, a subresource's kind, a reference cycle and an unused definition.
const widgetOpenAPI = `{"components": {"schemas": {
	"com.example.v1.Widget": {
		"properties": {"spec": {"$ref": "#/components/schemas/com.example.v1.Part"}},
		"x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Widget"}]},
	"com.example.v2.Widget": {
		"x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v2", "kind": "Widget"}]},
	"com.example.v1.Gadget": {
		"x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Gadget"}]},
	"com.example.v1.Scale": {
		"x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Scale"}]},
	"com.example.v1.Part": {"properties": {"part": {"$ref": "#/components/schemas/com.example.v1.Part"}}},
	"com.example.v1.Unused": {"type": "string"}}}}`

const widgetDiscovery = `{"groupVersion": "example.com/v1", "resources": [
	{"name": "widgets/status", "kind": "Widget", "namespaced": true},
	{"name": "widgets/scale", "kind": "Scale", "namespaced": true},
	{"name": "widgets", "kind": "Widget", "namespaced": true},
	{"name": "gadgets", "kind": "Gadget", "namespaced": false}]}`

func mustPack(t *testing.T, api API) (set *schemaSet, kindCount int) {
	t.Helper()
	data, kindCount, err := BuildSchemaSet(t.Context(), "test", []API{api})
	if err != nil {
		t.Fatal(err)
	}
	set, err = readSchemaSet("test.jsonl", string(data))
	if err != nil {
		t.Fatal(err)
	}
	return set, kindCount
}

func TestPackIncludesOnlyServedKindsAndTheirDefinitions(t *testing.T) {
	set, kindCount := mustPack(t, API{OpenAPI: mustParse(t, widgetOpenAPI), Discovery: mustParse(t, widgetDiscovery)})
	expectedNames := []string{
		"com.example.v1.Gadget", "com.example.v1.Part", "com.example.v1.Widget",
		"example.com/v1 Gadget", "example.com/v1 Widget",
	}
	if names := slices.Sorted(maps.Keys(set.jsonByName)); !slices.Equal(names, expectedNames) || kindCount != 2 {
		t.Fatalf("packed %q with %d kinds, expected %q with 2", names, kindCount, expectedNames)
	}
	for name, expected := range map[string]string{
		"example.com/v1 Widget": `{"schema": "com.example.v1.Widget", "namespaced": true}`,
		"example.com/v1 Gadget": `{"schema": "com.example.v1.Gadget", "namespaced": false, "keepsStatus": true}`,
	} {
		if !value.Equal(mustParse(t, set.jsonByName[name]), mustParse(t, expected)) {
			t.Errorf("the record of %s is %s, expected %s", name, set.jsonByName[name], expected)
		}
	}
}

func TestPackWithoutDiscoveryIncludesEveryKind(t *testing.T) {
	if _, kindCount := mustPack(t, API{OpenAPI: mustParse(t, widgetOpenAPI)}); kindCount != 4 {
		t.Errorf("packed %d kinds, expected 4", kindCount)
	}
}

// An OpenAPI document may omit kinds of its groups, and a pulled set does not.
func TestOnlyAPulledSetIsTheAuthorityForAGroup(t *testing.T) {
	document := mustParse(t, widgetOpenAPI).With(value.Field("openapi", value.NewString("3.0.0")))
	data, _, err := BuildSchemaSet(t.Context(), "cluster", []API{{OpenAPI: document}})
	if err != nil {
		t.Fatal(err)
	}
	for expected, source := range map[string]Source{
		"":        {Name: "openapi.json", Docs: []value.Value{document}},
		"cluster": {Name: "pulled.jsonl", Text: string(data)},
	} {
		catalog, err := newTestRegistry(t, source).Catalog()
		if err != nil {
			t.Fatal(err)
		}
		if !catalog.Serves("example.com/v1", "Widget") {
			t.Errorf("%s does not serve Widget", source.Name)
		}
		if actual := catalog.FindAuthoritativeSource("example.com", "Other"); actual != expected {
			t.Errorf("with %s, the authority is %q, expected %q", source.Name, actual, expected)
		}
	}
}
