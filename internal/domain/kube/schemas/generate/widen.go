package main

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/format/syntax"
	"yisp/value"
)

// recordSet contains the kinds and the definitions of a schema set, by name.
type recordSet map[string]value.Value

func parseRecords(stored []byte) (recordSet, error) {
	all := recordSet{}
	_, body, _ := strings.Cut(string(stored), "\n")
	for line := range strings.Lines(body) {
		pair, err := syntax.ParseJSON(&diag.File{Text: line})
		if err != nil {
			return nil, err
		}
		all[pair.Item(0).Str()] = pair.Item(1)
	}
	return all, nil
}

// mergeLaterVersion extends the set to accept everything that later accepts.
func (l recordSet) mergeLaterVersion(later recordSet, version string) {
	for name, line := range later {
		old, known := l[name]
		switch {
		case known:
			l[name] = mergeLaterDefinition(old, line)
		case strings.Contains(name, " "):
			l[name] = line.With(value.Field("since", value.NewString(version)))
		default:
			l[name] = line
		}
	}
}

// mergeLaterDefinition returns old with the fields that later adds. It requires only the fields that both require.
func mergeLaterDefinition(old, later value.Value) value.Value {
	for _, field := range later.Get("properties").Entries() {
		properties := old.Get("properties")
		if !properties.Exists() {
			properties = value.NewMap()
		}
		if !properties.Get(field.Name()).Exists() {
			old = old.With(value.Field("properties", properties.With(field)))
		}
	}
	if required := old.Get("required"); required.Exists() {
		isDropped := func(name value.Value) bool {
			isName := func(v value.Value) bool { return value.Equal(v, name) }
			return !slices.ContainsFunc(later.Get("required").Items(), isName)
		}
		kept := slices.DeleteFunc(slices.Clone(required.Items()), isDropped)
		old = old.With(value.Field("required", value.NewList(kept)))
	}
	return old
}

// addLaterEnumValues adds the values that later versions allow. They are read from the constants of k8s.io/api.
func (l recordSet) addLaterEnumValues() {
	added := []struct{ types, field, values string }{
		{"apps.v1.StatefulSetUpdateStrategy", "type", "Recreate"},
		{"core.v1.Toleration", "operator", "Gt Lt"},
		{"resource.v1.DeviceTaint resource.v1alpha3.DeviceTaint resource.v1beta1.DeviceTaint", "effect", "None"},
		{"resource.v1beta2.DeviceTaint resource.v1.DeviceToleration", "effect", "None"},
		{"resource.v1beta1.DeviceToleration resource.v1beta2.DeviceToleration", "effect", "None"},
	}
	for _, row := range added {
		for typeName := range strings.FieldsSeq(row.types) {
			name, path := "io.k8s.api."+typeName, []string{"properties", row.field, "enum"}
			enum := manifest.GetPath(l[name], path)
			for word := range strings.FieldsSeq(row.values) {
				enum = enum.Append(value.NewString(word))
			}
			l[name] = manifest.SetPath(l[name], path, enum)
		}
	}
}
