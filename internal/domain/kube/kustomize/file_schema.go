package kustomize

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"yisp/internal/diag"
	"yisp/value"
)

// fileSchema describes the allowed content of a kustomization or plugin config, or of a value in one.
type fileSchema struct {
	kinds   value.Kinds
	fields  fieldSchemas // of a map whose keys are fixed
	element *fileSchema  // of the items of a list, or of the values of any other map
}

// fieldSchemas contains the schema of each key that a map may have.
type fieldSchemas map[string]*fileSchema

func recordOf(parts ...fieldSchemas) *fileSchema {
	merged := fieldSchemas{}
	for _, part := range parts {
		maps.Copy(merged, part)
	}
	return &fileSchema{kinds: value.Maps, fields: merged}
}

func listOf(item *fileSchema) *fileSchema { return &fileSchema{kinds: value.Lists, element: item} }

func fieldsOf(s *fileSchema, names string) fieldSchemas {
	result := fieldSchemas{}
	for name := range strings.FieldsSeq(names) {
		result[name] = s
	}
	return result
}

// fileSchemas contains the schema of each type of file, by its name in diagnostics or by the kind of a built-in plugin.
var fileSchemas = sync.OnceValue(func() fieldSchemas {
	text, flag := &fileSchema{kinds: value.Strings}, &fileSchema{kinds: value.Bools}
	number, anything := &fileSchema{kinds: value.Ints}, &fileSchema{kinds: value.Any}
	texts, textMap := listOf(text), &fileSchema{kinds: value.Maps, element: text}
	kind := fieldsOf(text, "group version kind")
	id := fieldsOf(text, "group version kind name namespace")
	selector := recordOf(id, fieldsOf(text, "labelSelector annotationSelector"))
	specs := listOf(recordOf(kind, fieldSchemas{"path": text, "create": flag}))
	options := recordOf(fieldsOf(textMap, "labels annotations"), fieldsOf(flag, "disableNameSuffixHash immutable"))
	generator := recordOf(fieldsOf(text, "name namespace behavior env"), fieldsOf(texts, "literals files envs"),
		fieldSchemas{"options": options})
	secretGenerator := recordOf(generator.fields, fieldSchemas{"type": text})
	patch := recordOf(fieldsOf(text, "path patch"),
		fieldSchemas{"target": selector, "options": {kinds: value.Maps, element: flag}})
	image := recordOf(fieldsOf(text, "name newName newTag digest tagSuffix"))
	replica := recordOf(fieldSchemas{"name": text, "count": number})
	part := recordOf(fieldsOf(text, "delimiter encoding"), fieldSchemas{"index": number, "create": flag})
	target := recordOf(fieldSchemas{
		"select": selector, "reject": listOf(selector), "fieldPaths": texts, "options": part,
	})
	replacement := recordOf(fieldsOf(text, "path sourceValue"), fieldSchemas{
		"source":  recordOf(id, fieldSchemas{"fieldPath": text, "options": part}),
		"targets": listOf(target),
	})
	chart := recordOf(
		fieldsOf(text, "name version repo releaseName namespace valuesFile valuesMerge nameTemplate kubeVersion"),
		fieldsOf(flag, "includeCRDs skipHooks skipTests debug devel"),
		fieldsOf(texts, "additionalValuesFiles apiVersions"), fieldSchemas{"valuesInline": anything})
	helmGlobals := fieldsOf(text, "chartHome configHome")
	plugin := func(own ...fieldSchemas) *fileSchema {
		return recordOf(append(own, fieldsOf(text, "apiVersion kind"), fieldSchemas{"metadata": anything})...)
	}
	sortOptions := recordOf(fieldSchemas{
		"order": text, "legacySortOptions": recordOf(fieldsOf(texts, "orderFirst orderLast")),
	})
	withSpecs := fieldSchemas{"fieldSpecs": specs}
	return fieldSchemas{
		"kustomization": plugin(
			fieldsOf(text, "namespace namePrefix nameSuffix"),
			fieldsOf(texts, "resources bases components crds configurations generators transformers validators "+
				"patchesStrategicMerge buildMetadata"),
			fieldsOf(textMap, "commonLabels commonAnnotations openapi"),
			fieldsOf(listOf(patch), "patches patchesJson6902"),
			fieldsOf(listOf(image), "images imageTags"),
			fieldSchemas{
				"labels": listOf(recordOf(fieldsOf(flag, "includeSelectors includeTemplates"),
					fieldSchemas{"pairs": textMap, "fields": specs})),
				"configMapGenerator": listOf(generator), "secretGenerator": listOf(secretGenerator),
				"generatorOptions": options, "replicas": listOf(replica), "replacements": listOf(replacement),
				"vars": listOf(recordOf(fieldSchemas{
					"name": text, "objref": recordOf(id,
						fieldSchemas{"apiVersion": text}), "fieldref": recordOf(fieldSchemas{"fieldPath": text}),
				})),
				"sortOptions": sortOptions,
				"helmCharts":  listOf(chart), "helmGlobals": recordOf(helmGlobals),
				"helmChartInflationGenerator": anything,
			}),
		"replacement": replacement,
		"configuration": recordOf(fieldsOf(specs, configSpecKeys),
			fieldSchemas{"nameReference": listOf(recordOf(kind, withSpecs))}),

		"AnnotationsTransformer": plugin(withSpecs, fieldSchemas{"annotations": textMap}),
		"LabelTransformer":       plugin(withSpecs, fieldSchemas{"labels": textMap}),
		"NamespaceTransformer": plugin(withSpecs,
			fieldSchemas{"unsetOnly": flag, "setRoleBindingSubjects": text}),
		"PrefixTransformer":              plugin(withSpecs, fieldsOf(text, "prefix")),
		"SuffixTransformer":              plugin(withSpecs, fieldsOf(text, "suffix")),
		"PrefixSuffixTransformer":        plugin(withSpecs, fieldsOf(text, "prefix suffix")),
		"ImageTagTransformer":            plugin(withSpecs, fieldSchemas{"imageTag": image}),
		"ReplicaCountTransformer":        plugin(withSpecs, fieldSchemas{"replica": replica}),
		"ReplacementTransformer":         plugin(fieldSchemas{"replacements": listOf(replacement)}),
		"PatchTransformer":               plugin(patch.fields),
		"PatchJson6902Transformer":       plugin(fieldsOf(text, "path jsonOp"), fieldSchemas{"target": selector}),
		"PatchStrategicMergeTransformer": plugin(fieldSchemas{"paths": texts, "patches": text}),
		"HashTransformer":                plugin(),
		"ConfigMapGenerator":             plugin(generator.fields),
		"SecretGenerator":                plugin(secretGenerator.fields),
		"IAMPolicyGenerator": plugin(fieldSchemas{
			"cloud": text, "kubernetesService": recordOf(fieldsOf(text, "name namespace")),
			"serviceAccount": recordOf(fieldsOf(text, "name projectId")),
		}),
		"HelmChartInflationGenerator": plugin(chart.fields, helmGlobals),
	}
})

// normalizer validates a value against a fileSchema, and normalizes it.
type normalizer struct {
	*builder
	// isLenient is set for the files in which Kustomize ignores unknown keys, and accepts any scalar as a string.
	isLenient bool
}

// normalize returns v with its keys in the letter case of s and without nulls, so that transformers can read it without
// further validation. name describes v in error messages.
func (c normalizer) normalize(v value.Value, s *fileSchema, name string) (value.Value, error) {
	if v.Is(value.Scalars) && s.kinds != value.Any {
		v = convertYAML11Scalar(v)
	}
	switch {
	case s.kinds == value.Strings && v.Kind() == value.Null:
		return newStringAt("", v), nil
	case s.kinds == value.Strings && v.Is(value.NonNullScalars) && c.isLenient:
		return newStringAt(v.Text(), v), nil
	case !v.Is(s.kinds):
		err := c.Origins.Errorf(v, "%s must be %s, not %s", name, s.kinds.Describe(), v.Describe())
		if s.kinds == value.Strings && v.Is(value.NonNullScalars) {
			err.Hint("put it in quotes")
		}
		return v, err
	case s.fields != nil:
		return c.normalizeFields(v, s.fields, name)
	case s.element == nil:
		return v, nil
	}
	v = c.convertYAML11Keys(v)
	entries := slices.Clone(v.Entries())
	for i, e := range entries {
		var err error
		if entries[i].Value, err = c.normalize(e.Value, s.element, e.Name()); err != nil {
			return v, err
		}
	}
	if v.Kind() == value.Map {
		return v.WithEntries(entries), nil
	}
	items := make([]value.Value, 0, v.Len())
	for _, item := range v.Items() {
		if item.Kind() == value.Null {
			continue
		}
		item, err := c.normalize(item, s.element, "an item of "+name)
		if err != nil {
			return v, err
		}
		items = append(items, item)
	}
	return value.NewList(items).InheritFrom(v), nil
}

func (c normalizer) normalizeFields(v value.Value, known fieldSchemas, name string) (value.Value, error) {
	result := value.NewMap().InheritFrom(v)
	for _, e := range v.Entries() {
		key, found := known.findCanonicalKey(e.Name())
		if !found {
			err := diag.Errorf(c.Origins.KeyPos(e), "%s has no field %q", name, e.Name()).
				Suggest(e.Name(), slices.Sorted(maps.Keys(known)))
			if !c.isLenient {
				return v, err
			}
			c.Warn(err)
		}
		if !found || e.Value.Kind() == value.Null {
			continue
		}
		field, err := c.normalize(e.Value, known[key], key)
		if err != nil {
			return v, err
		}
		result = result.With(value.Entry{Key: value.NewString(key).At(e.Key.Origin()), Value: field})
	}
	return result, nil
}

// findCanonicalKey looks up name case-insensitively, as Kustomize does.
func (f fieldSchemas) findCanonicalKey(name string) (key string, found bool) {
	if f[name] != nil {
		return name, true
	}
	for key := range f {
		if strings.EqualFold(key, name) {
			return key, true
		}
	}
	return "", false
}
