package provider

import (
	"reflect"
	"strings"
	"testing"
)

const sampleDump = `{"provider_schemas": {"example.com/acme/cloud": {"resource_schemas": {"cloud_disk": {"block": {
  "attributes": {
    "id": {"type": "string", "computed": true},
    "key": {"type": "string", "required": true, "sensitive": true, "write_only": true},
    "tags": {"type": ["map", "string"], "optional": true, "computed": true},
    "limits": {"optional": true, "nested_type": {
      "nesting_mode": "map", "attributes": {"rows": {"type": "number", "optional": true}}}}},
  "block_types": {
    "daily": {"nesting_mode": "list", "min_items": 1, "max_items": 2, "block": {}},
    "weekly": {"nesting_mode": "set", "block": {}}}}}}}}}`

func loadDiskSchema(text string) (*Block, error) {
	sources := func() ([]Source, error) { return []Source{{Name: "file", Text: text}}, nil }
	return NewRegistry(sources).Block(Resource, "cloud_disk")
}

func TestStoredFormKeepsTheSchema(t *testing.T) {
	providers, err := Read(Source{Text: sampleDump})
	if err != nil {
		t.Fatal(err)
	}
	serialized, err := providers[0].Serialize()
	if err != nil {
		t.Fatal(err)
	}
	stored := string(serialized)
	expected, _ := loadDiskSchema(sampleDump)
	actual, err := loadDiskSchema(stored)
	if err != nil || actual == nil || !reflect.DeepEqual(actual, expected) {
		t.Fatalf("the schema changed (%v) in\n%s", err, stored)
	}
	if actual.Blocks["daily"].Block != actual.Blocks["weekly"].Block {
		t.Error("equal blocks are not shared")
	}
	for message, text := range map[string]string{
		"corrupt":    stored[:strings.LastIndex(stored, `["resource`)],
		"newer yisp": strings.Replace(stored, `"format":1`, `"format":2`, 1),
	} {
		if _, err := loadDiskSchema(text); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("expected an error with %q, actual %v", message, err)
		}
	}
}
