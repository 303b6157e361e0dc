package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/limit"
	"yisp/value"
)

// applyReplacements applies an item of replacements, which is one replacement or the path of a file of them.
func (b *builder) applyReplacements(acc *accumulator, dir string, entry value.Value) error {
	path := entry.Get("path")
	if path.Str() == "" {
		return b.applyReplacement(acc, entry)
	}
	if entry.Get("source").Exists() || entry.Get("targets").Len() > 0 {
		return b.Origins.Errorf(entry, "a replacement takes either path, or source and targets")
	}
	docs, err := b.readFile(dir, path, keepLastKey)
	if err != nil {
		return err
	}
	if len(docs) == 0 {
		return b.Origins.Errorf(path, "this file has no replacements")
	}
	if len(docs) > 1 {
		b.Warn(b.Origins.Errorf(docs[1], "Kustomize reads only the first document of a file of replacements"))
	}
	list := docs[0]
	if list.Kind() != value.List {
		list = value.NewList(docs[:1])
	}
	list, err = normalizer{builder: b, isLenient: true}.normalize(list, listOf(fileSchemas()["replacement"]),
		"replacements")
	if err != nil {
		return err
	}
	return tryEach(list.Items(), b.withEventLog(func(replacement value.Value) error {
		return b.applyReplacement(acc, replacement)
	}))
}

func (b *builder) applyReplacement(acc *accumulator, replacement value.Value) error {
	source, literal := replacement.Get("source"), replacement.Get("sourceValue")
	if source.Exists() == literal.Exists() || !replacement.Get("targets").Exists() {
		return b.Origins.Errorf(replacement, "a replacement needs targets, and either source or sourceValue")
	}
	resolved := replacementSource{value: newUntaggedScalar(literal.Str(), literal), resourceIndex: -1}
	if source.Exists() {
		var err error
		if resolved, err = b.resolveSource(acc, source); err != nil {
			return err
		}
	}
	return tryEach(replacement.Get("targets").Items(), func(target value.Value) error {
		return b.copyToTarget(acc, target, &resolved)
	})
}

// A replacementSource is the value that a replacement copies.
type replacementSource struct {
	value value.Value
	// resourceIndex identifies the resource whose field at segments is value. It is -1 for a literal or a part of a
	// field.
	resourceIndex int
	segments      []string
	// isModified is set once a target has changed that field.
	isModified bool
}

func (b *builder) resolveSource(acc *accumulator, source value.Value) (replacementSource, error) {
	var none replacementSource
	kind, name, namespace := readGVK(source), source.Get("name").Str(), source.Get("namespace").Str()
	found := acc.findByID(name, func(id resourceID) bool {
		return id.matches(kind) && (namespace == "" || id.namespace == b.newResourceID(kind, namespace, name).namespace)
	})
	if len(found) != 1 {
		return none, b.Origins.Errorf(source, "a source must match one object, and this matches %d", len(found)).
			Suggest(name, acc.findSimilarNames(name, func(g gvk) bool { return g.matches(kind) }))
	}
	r := acc.resources[found[0]]
	path := cmp.Or(source.Get("fieldPath").Str(), "metadata.name")
	segments := splitFieldPath(path)
	b.warnIfCopyingBuildAnnotations(r, segments, source)
	v := lookupPath(r.object, segments)
	if v.Is(value.Absent) || v.Is(value.Collections) && v.Len() == 0 {
		return none, b.Origins.Errorf(source, "%s has no value at %s", r, path).
			AddRelated(b.Origins.Pos(r.object), "the object")
	}
	options := source.Get("options")
	delimiter := options.Get("delimiter").Str()
	if delimiter == "" {
		return replacementSource{
			value: b.unshareFields(v), resourceIndex: found[0], segments: segments,
		}, b.Meter.Charge(v.ExpandedSize())
	}
	if err := b.Meter.Charge(estimateSplitCost(scalarText(v), delimiter)); err != nil {
		return none, err
	}
	parts := strings.Split(scalarText(v), delimiter)
	partIndex := options.Get("index").Int()
	if v.Is(value.Collections) || partIndex < 0 || partIndex >= int64(len(parts)) {
		return none, b.Origins.Errorf(options, "%s of %s has no part %d", path, r, partIndex).
			AddRelated(b.Origins.Pos(v), "the value")
	}
	return replacementSource{value: inheritStyle(v, newStringAt(parts[partIndex], v)), resourceIndex: -1}, nil
}

// copyToTarget writes source into the fields of the objects that target selects.
func (b *builder) copyToTarget(acc *accumulator, target value.Value, source *replacementSource) error {
	indexes, err := b.selectReplacementTargets(acc, target)
	if err != nil {
		return err
	}
	paths := target.Get("fieldPaths").Items()
	if len(paths) == 0 {
		paths = []value.Value{newStringAt("metadata.name", target)}
	}
	return tryEach(indexes, func(i int) error {
		return tryEach(paths, func(path value.Value) error {
			return b.copyToPath(acc, i, path, target.Get("options"), source)
		})
	})
}

// copyToPath writes source into the fields at path in the resource at index.
func (b *builder) copyToPath(acc *accumulator, index int, path, options value.Value, source *replacementSource) error {
	r := acc.resources[index]
	w := targetWriter{builder: b, path: path, source: source.value, options: options}
	w.op = b.newHistoryOp("copied", "replacements", path)
	segments := splitFieldPath(path.Str())
	w.isAnnotation = len(segments) == 3 && isAnnotationsPath(segments[:2])
	isInsideSource := index == source.resourceIndex && len(segments) > len(source.segments) &&
		slices.Equal(segments[:len(source.segments)], source.segments)
	if isInsideSource && w.source.Is(value.Collections) && !lookupPath(r.object, segments).Exists() {
		// Kustomize creates the target empty before it copies the source, which then contains it.
		creation := w
		creation.source = value.NewMap().At(path.Origin())
		if w.source.Kind() == value.List {
			creation.source = value.NewList(nil).At(path.Origin())
		}
		var err error
		if w.source, err = creation.writePath(w.source, segments[len(source.segments):]); err != nil {
			return b.locateError(path, err)
		}
	}
	object, err := w.writePath(r.object, w.resolveEmbeddedPath(r.object, segments))
	if err != nil {
		return b.locateError(path, err)
	}
	if isAnnotationsPath(segments) {
		r = b.dropBuildAnnotations(r, path)
	}
	if w.matchCount == 0 {
		return b.Origins.Errorf(path, "%s has no field %s", r, path.Str()).
			AddRelated(b.Origins.Pos(r.object), "the object").
			Hint("to add it, set the target's options: {create: true}")
	}
	b.storeResource(acc, index, r, object)
	wasModified := source.isModified
	if index == source.resourceIndex {
		current := lookupPath(acc.resources[index].object, source.segments)
		source.isModified = scalarText(current) != scalarText(source.value) ||
			current.Is(value.Collections) && !value.Equal(current, source.value)
	}
	if wasModified || source.isModified && w.matchCount > 1 {
		return b.newUnsupportedError(path, "a replacement that modifies its source before its last target").
			Hint("Kustomize copies the modified value from then on; use a separate replacement for each target")
	}
	return nil
}

// selectReplacementTargets returns the indexes of the resources that target selects and does not reject.
func (b *builder) selectReplacementTargets(acc *accumulator, target value.Value) ([]int, error) {
	if !target.Get("select").Exists() {
		return nil, b.Origins.Errorf(target, "a target needs select")
	}
	s, err := b.readSelector(target.Get("select"))
	if err != nil {
		return nil, err
	}
	found := acc.filter(s.name.literal, func(r resource) bool {
		return s.matchesAnyID(r) && s.matchesMetadata(r.object)
	})
	if len(found) == 0 {
		warning := b.Origins.Errorf(target.Get("select"), "this selects no object, so the replacement does nothing")
		b.Warn(warning.Suggest(s.name.literal, acc.findSimilarNames(s.name.literal, s.matchesKind)))
	}
	for _, rejectSelector := range target.Get("reject").Items() {
		reject, err := b.readSelector(rejectSelector)
		if err != nil {
			return nil, err
		}
		byMetadata := len(reject.labels)+len(reject.annotations) > 0
		byIdentity := readGVK(rejectSelector) != gvk{} ||
			rejectSelector.Get("name").Str()+rejectSelector.Get("namespace").Str() != ""
		found = slices.DeleteFunc(found, func(i int) bool {
			r := acc.resources[i]
			return byMetadata && reject.matchesMetadata(r.object) || byIdentity && reject.matchesAnyID(r)
		})
	}
	return found, nil
}

// computeReplacement returns what the field old, which is None if it is being created, contains once the source is
// copied into it. A scalar keeps its type, and a created field gets the type that its text has without quotes.
func (w *targetWriter) computeReplacement(old value.Value) (value.Value, error) {
	v, text := w.source, scalarText(w.source)
	if err := w.Meter.Charge(limit.CopyCost(v)); err != nil {
		return old, err
	}
	delimiter := w.options.Get("delimiter")
	isCollection := old.Is(value.Collections) || !old.Exists() && v.Is(value.Collections)
	switch {
	case delimiter.Str() != "" && w.mode == embeddedEditable:
		w.Warn(w.Origins.Errorf(delimiter, "Kustomize ignores the delimiter inside embedded YAML or JSON").
			AddRelated(w.Origins.Pos(old), "this whole value is replaced"))
	case delimiter.Str() != "" && isCollection:
		return old, w.Origins.Errorf(w.options, "a delimiter needs a string to split").
			AddRelated(w.Origins.Pos(old), "the target")
	case delimiter.Str() != "":
		if err := w.Meter.Charge(estimateSplitCost(scalarText(old), delimiter.Str()) +
			int64(len(text))*growthSteps); err != nil {
			return old, err
		}
		text = replaceDelimitedPart(scalarText(old), delimiter.Str(), w.options.Get("index").Int(), text)
	}
	if isCollection {
		return v, nil
	}
	if v.Is(value.Collections) {
		w.Warn(w.Origins.Errorf(old, "Kustomize empties this field, as it cannot copy %s into it", v.Kind().Describe()).
			AddRelated(w.Origins.Pos(v), "the source"))
	}
	retyped := parsePlainScalar(text).At(v.Origin())
	switch {
	case !old.Exists() || old.Style() == value.Untagged:
		if v.Kind() == value.String && retyped.Kind() != value.String && !delimiter.Exists() && !w.isAnnotation {
			w.Warn(w.Origins.Errorf(cmp.Or(w.options, w.path), "Kustomize converts the copied string to %s here",
				retyped.Kind().Describe()).
				AddRelated(w.Origins.Pos(v), "the string").
				Hint("to keep it a string, set the target field to any string first"))
		}
		return newUntaggedScalar(text, v), nil
	case old.Kind() == value.String && isDate(old) && isDate(retyped):
		return retyped, nil
	case old.Kind() == value.String || w.isAnnotation:
		return inheritStyle(old, newStringAt(text, v)), nil
	case retyped.Kind() == old.Kind(), old.Is(value.Numbers) && retyped.Is(value.Integers):
		return retyped, nil
	}
	return old, w.newUnsupportedError(old, "a replacement that changes the type of a field").
		AddRelated(w.Origins.Pos(v), "the source").
		Hint("Kustomize keeps the field's type, and the copied value is not %s", old.Kind().Describe())
}

// estimateSplitCost returns the steps that splitting text at delimiter costs.
func estimateSplitCost(text, delimiter string) int64 {
	return int64(len(text)/value.BytesPerStep + strings.Count(text, delimiter)*limit.ItemSteps)
}

// replaceDelimitedPart splits text at delimiter and replaces the part at index. An index out of range prepends or
// appends part.
func replaceDelimitedPart(text, delimiter string, index int64, part string) string {
	parts := strings.Split(text, delimiter)
	switch {
	case index < 0:
		parts = slices.Insert(parts, 0, part)
	case index >= int64(len(parts)):
		parts = append(parts, part)
	default:
		parts[index] = part
	}
	return strings.Join(parts, delimiter)
}
