package kustomize

import (
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/overlay"
	"yisp/internal/limit"
	"yisp/internal/traverse"
	"yisp/value"
)

// tryEach calls do for each of items, and stops at the first error.
func tryEach[T any](items []T, do func(item T) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}

// runTransformers runs the transformers of k, in Kustomize's order.
func (b *builder) runTransformers(acc *accumulator, k kustomization) error {
	specs := acc.config.specs
	var images imageIndex
	transformers := []struct {
		field string
		run   func(v value.Value) error // called for each item if the field is a list
	}{
		{"patchesStrategicMerge", func(v value.Value) error { return b.applyStrategicMergePatches(acc, k.dir, v) }},
		{"patches", func(v value.Value) error { return b.applyPatch(acc, k.dir, v) }},
		{"namespace", func(v value.Value) error {
			return b.setNamespace(acc, namespaceOptions{namespace: v, specs: specs["namespace"]})
		}},
		{"namePrefix", func(v value.Value) error { return b.addAffix(acc, "namePrefix", v, specs["namePrefix"]) }},
		{"nameSuffix", func(v value.Value) error { return b.addAffix(acc, "nameSuffix", v, specs["nameSuffix"]) }},
		{"labels", func(v value.Value) error { return b.setLabels(acc, v) }},
		{"commonLabels", func(v value.Value) error {
			return b.setMetadataEntries(acc, "commonLabels", v, specs["commonLabels"])
		}},
		{"commonAnnotations", func(v value.Value) error {
			return b.setMetadataEntries(acc, "commonAnnotations", v, specs["commonAnnotations"])
		}},
		{"patchesJson6902", func(v value.Value) error { return b.applyJSON6902(acc, k.dir, v, "patch") }},
		{"replicas", func(v value.Value) error { return b.setReplicas(acc, v, specs["replicas"]) }},
		{"images", func(v value.Value) error { return b.setImage(acc, v, specs["images"], &images) }},
		{"imageTags", func(v value.Value) error { return b.setImage(acc, v, specs["images"], &images) }},
		{"replacements", func(v value.Value) error { return b.applyReplacements(acc, k.dir, v) }},
	}
	for _, transformer := range transformers {
		var err error
		if fieldValue := k.Get(transformer.field); fieldValue.Kind() == value.List {
			err = tryEach(fieldValue.Items(), b.withEventLog(transformer.run))
		} else if fieldValue.Exists() {
			err = b.withEventLog(transformer.run)(fieldValue)
		}
		if err != nil {
			return err
		}
	}
	return b.runPlugins(acc, k, "transformers", b.runTransformerPlugin)
}

// setLabels applies an item of labels.
func (b *builder) setLabels(acc *accumulator, entry value.Value) error {
	extraSpecs := [][]fieldSpec{acc.config.specs["labels"]}
	metadataSpecs := []fieldSpec{newSpec(gvk{}, "metadata/labels", true)}
	switch {
	case entry.Get("includeSelectors").Bool():
		extraSpecs = append(extraSpecs, acc.config.specs["commonLabels"])
	case entry.Get("includeTemplates").Bool():
		extraSpecs = append(extraSpecs, acc.config.specs["templateLabels"], metadataSpecs)
	default:
		extraSpecs = append(extraSpecs, metadataSpecs)
	}
	specs, err := mergeSpecs(b.readSpecs(entry.Get("fields")), slices.Concat(extraSpecs...))
	if err != nil {
		return err
	}
	b.charge(int64(len(specs) * len(specs)))
	return b.setMetadataEntries(acc, "labels", entry.Get("pairs"), specs)
}

// setMetadataEntries sets entries, which are labels or annotations, in the maps that specs select.
func (b *builder) setMetadataEntries(acc *accumulator, fieldName string, entries value.Value, specs []fieldSpec) error {
	if entries.Len() == 0 {
		return nil
	}
	if len(specs) == 0 {
		b.Warn(b.Origins.Errorf(entries, "without fieldSpecs, this sets nothing"))
	}
	op := b.newHistoryOp("set", fieldName, entries)
	sharedKeys := make([]value.Value, entries.Len())
	for i, entry := range entries.Entries() {
		sharedKeys[i] = b.newSharedKey(entry)
	}
	e := fieldEditor{builder: b, initialValue: value.NewMap().At(entries.Origin())}
	e.edit = func(m value.Value) (value.Value, error) {
		if m.Kind() == value.Null {
			return m, nil
		}
		if m.Kind() != value.Map {
			return m, b.Origins.Errorf(m, "%s needs a map here, not %s", fieldName, m.Describe()).
				AddRelated(b.Origins.Pos(entries), fieldName)
		}
		for i, entry := range entries.Entries() {
			old := m.Get(entry.Name())
			newValue := b.Origins.Overwrite(old, inheritStyle(old, newStringAt(entry.Value.Str(), entry.Value)), op)
			if old.Exists() {
				m = b.writeField(m, entry.Name(), newValue)
			} else {
				m = m.With(value.Entry{Key: sharedKeys[i], Value: newValue})
			}
		}
		return m, b.Meter.Charge(int64(entries.Len()) * limit.EditCost(m))
	}
	return e.editAllResources(acc, specs)
}

// namespaceOptions configure the namespace transformer.
type namespaceOptions struct {
	namespace value.Value
	specs     []fieldSpec
	unsetOnly bool
	// subjectMode is setRoleBindingSubjects. By default, only subjects named default get the namespace.
	subjectMode string
}

func (b *builder) setNamespace(acc *accumulator, options namespaceOptions) error {
	if options.namespace.Str() == "" {
		return nil
	}
	op := b.newHistoryOp("set", "namespace", options.namespace)
	e := fieldEditor{builder: b, initialValue: newStringAt("", options.namespace)}
	e.edit = func(old value.Value) (value.Value, error) {
		if options.unsetOnly && manifest.ScalarText(old) != "" {
			return old, nil
		}
		return e.overwriteScalar(old, options.namespace, op)
	}
	subjectSpec := newSpec(gvk{}, "namespace", true)
	subjects := fieldEditor{builder: b, edit: func(list value.Value) (value.Value, error) {
		return traverse.TryMapItems(list, func(subject value.Value) (value.Value, error) {
			if !options.includesSubject(subject) {
				return subject, nil
			}
			return e.editPath(subject, &subjectSpec, subjectSpec.segments)
		})
	}}
	metadataSpec := newSpec(gvk{}, "metadata/namespace", true)
	bindingSpecs := []fieldSpec{newSpec(gvk{kind: "RoleBinding"}, "subjects", false),
		newSpec(gvk{kind: "ClusterRoleBinding"}, "subjects", false)}
	return tryEach(acc.filter("", func(r resource) bool { return !r.isFromChart }), func(i int) error {
		r := acc.resources[i].withPreviousID()
		specs := slices.DeleteFunc(slices.Clone(options.specs), func(s fieldSpec) bool {
			return isImplicitNamespaceSpec(s, r.id.gvk)
		})
		if r.id.namespace != clusterScopeNamespace {
			specs = append(specs, metadataSpec)
		}
		var err error
		if r.object, err = subjects.applySpecs(r, bindingSpecs); err != nil {
			return err
		}
		object, err := e.applySpecs(r, specs)
		if err != nil {
			return err
		}
		b.storeResource(acc, i, r, object)
		return b.validateUniqueID(acc, i)
	})
}

func (m namespaceOptions) includesSubject(subject value.Value) bool {
	switch m.subjectMode {
	case "none":
		return false
	case "allServiceAccounts":
		return subject.Get("kind").Str() == "ServiceAccount"
	}
	return subject.Get("name").Str() == "default"
}

// isImplicitNamespaceSpec reports whether Kustomize's namespace transformer skips s for the kind g, because it handles
// that field itself.
func isImplicitNamespaceSpec(s fieldSpec, g gvk) bool {
	switch s.path {
	case "metadata/namespace":
		return true
	case "metadata/name":
		return g.group != "" || g.version != "v1"
	case "subjects", "subjects/namespace":
		return s.kind == "RoleBinding" || s.kind == "ClusterRoleBinding"
	}
	return false
}

// addAffix adds affix, a prefix or a suffix according to fieldName, to the fields that specs select.
func (b *builder) addAffix(acc *accumulator, fieldName string, affix value.Value, specs []fieldSpec) error {
	if affix.Str() == "" {
		return nil
	}
	isPrefix := strings.HasSuffix(fieldName, "Prefix")
	op := b.newHistoryOp("renamed", fieldName, affix)
	e := fieldEditor{builder: b, initialValue: newStringAt("", affix)}
	e.edit = func(old value.Value) (value.Value, error) {
		if isPrefix {
			return e.overwriteScalar(old, newUntaggedScalar(affix.Str()+scalarText(old), affix), op)
		}
		return e.overwriteScalar(old, newUntaggedScalar(scalarText(old)+affix.Str(), affix), op)
	}
	for _, i := range acc.listIndexes() {
		r := acc.resources[i]
		first := r.originalID()
		if overlay.IsExemptFromRename(first.group, first.kind) {
			continue
		}
		for n, s := range specs {
			if !first.matches(s.gvk) {
				continue
			}
			if s.path == "metadata/name" {
				r = r.withPreviousID().withAffix(affix.Str(), isPrefix)
			}
			object, err := e.applySpecs(r, specs[n:n+1])
			if err != nil {
				return err
			}
			b.storeResource(acc, i, r, object)
			r = acc.resources[i]
		}
	}
	return nil
}

func (r resource) withAffix(affix string, isPrefix bool) resource {
	if isPrefix {
		r.prefixes = append(slices.Clip(r.prefixes), affix)
	} else {
		r.suffixes = append(slices.Clip(r.suffixes), affix)
	}
	return r
}

// setReplicas applies an item of replicas.
func (b *builder) setReplicas(acc *accumulator, entry value.Value, specs []fieldSpec) error {
	count := entry.Get("count")
	if !count.Exists() {
		b.Warn(b.Origins.Errorf(entry, "without count, Kustomize sets replicas to 0"))
		count = value.NewInt(0).At(entry.Origin())
	}
	op := b.newHistoryOp("set", "replicas", entry)
	e := fieldEditor{builder: b, initialValue: newStringAt("", entry)}
	e.edit = func(old value.Value) (value.Value, error) { return e.overwriteScalar(old, count, op) }
	isScalable := func(g gvk) bool {
		return slices.ContainsFunc(specs, func(s fieldSpec) bool { return g.matches(s.gvk) })
	}
	name := entry.Get("name").Str()
	found := acc.findByID(name, func(id resourceID) bool { return id.name == name && isScalable(id.gvk) })
	if len(found) == 0 {
		return b.Origins.Errorf(entry, "no object that has replicas is named %q", name).
			Suggest(name, acc.findSimilarNames(name, isScalable))
	}
	for _, i := range found {
		// After a change of kind, a previous name selects only the specs of the previous kind, which no longer match.
		matchingSpecs := slices.DeleteFunc(slices.Clone(specs), func(s fieldSpec) bool {
			return !acc.resources[i].matchesAnyID(func(id resourceID) bool {
				return id.name == name && id.matches(s.gvk)
			})
		})
		object, err := e.applySpecs(acc.resources[i], matchingSpecs)
		if err != nil {
			return err
		}
		b.storeResource(acc, i, acc.resources[i], object)
	}
	return nil
}
