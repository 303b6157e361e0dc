package kustomize

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/fieldpath"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/traverse"
	"yisp/value"
)

// splitFieldPath splits path at its dots, except those in brackets or after a backslash. It keeps the brackets of a
// selector such as [name=app], and removes those that only quote a key.
func splitFieldPath(path string) []string {
	parts := fieldpath.Split(strings.TrimPrefix(path, "."), ".")
	var segments []string
	for i := 0; i < len(parts); i++ {
		first, segment := i, parts[i]
		for strings.HasPrefix(segment, "[") && !strings.HasSuffix(segment, "]") && i+1 < len(parts) {
			i++
			segment += "." + parts[i]
		}
		if i > first && !strings.Contains(segment, "=") {
			segment = strings.Trim(segment, "[]")
		}
		segment = strings.TrimSpace(segment)
		if segment != "" {
			segments = append(segments, segment)
		}
	}
	return segments
}

// parseItemSelector parses a segment such as [name=app], or [=app] for a list of scalars.
func parseItemSelector(segment string) (key, expected string, ok bool) {
	if !strings.HasPrefix(segment, "[") || !strings.HasSuffix(segment, "]") {
		return "", "", false
	}
	return strings.Cut(segment[1:len(segment)-1], "=")
}

func itemKeyValue(item value.Value, key string) value.Value {
	if key == "" {
		return item
	}
	return item.Get(key)
}

// lookupPath returns the value at segments, a source's path, in v, or None.
func lookupPath(v value.Value, segments []string) value.Value {
	for _, segment := range segments {
		v = v.Child(resolveSegment(v, segment))
	}
	return v
}

// resolveSegment returns the key or index of the child of v that segment selects in a source's path. A segment such as
// [name=app] selects the first item that matches exactly.
func resolveSegment(v value.Value, segment string) string {
	if key, expected, isSelector := parseItemSelector(segment); isSelector {
		return strconv.Itoa(slices.IndexFunc(v.Items(), func(item value.Value) bool {
			field := itemKeyValue(item, key)
			return field.Exists() && scalarText(field) == expected
		}))
	}
	if segment == "-" && v.Kind() == value.List {
		return strconv.Itoa(v.Len() - 1)
	}
	return segment
}

// targetWriter writes source to every field that a replacement target's path matches.
type targetWriter struct {
	*builder
	path       value.Value // the unparsed path
	source     value.Value
	options    value.Value // of the target
	op         *provenance.Op
	matchCount int
	// isAnnotation is set if path names an annotation of the object, which Kustomize outputs as a string.
	isAnnotation bool
	// editsEmbedded is set if path selects exactly one string, and continues into its YAML or JSON.
	editsEmbedded bool
	mode          embeddedMode
}

func (w *targetWriter) createsFields() bool { return w.options.Get("create").Bool() }

// writePath returns v with the source written to the fields at segments. If v is None, so is the result, unless a field
// was created.
func (w *targetWriter) writePath(v value.Value, segments []string) (value.Value, error) {
	if err := w.Meter.Charge(limit.EditCost(v) + int64(v.Len())); err != nil {
		return v, err
	}
	if len(segments) == 0 {
		w.matchCount++
		if w.mode == embeddedReadOnly {
			return v, nil
		}
		newValue, err := w.computeReplacement(v)
		return w.Origins.Overwrite(v, newValue, w.op), err
	}
	if v.Kind() == value.String {
		return w.writeEmbedded(v, segments)
	}
	if v.Kind() == value.Null && w.createsFields() {
		w.matchCount++
		w.Warn(w.Origins.Errorf(w.path, "Kustomize creates nothing under a null").
			AddRelated(w.Origins.Pos(v), "the null"))
		return v, nil
	}
	segment, rest := segments[0], segments[1:]
	key, itemPattern, isSelector := parseItemSelector(segment)
	index := value.ParseIndex(segment)
	inList := isSelector || index >= 0 || segment == "*"
	empty := value.NewMap()
	if inList {
		empty = value.NewList(nil)
	}
	if !v.Exists() {
		v = empty.At(w.path.Origin())
	}
	switch {
	case v.Kind() == value.Null:
		return v, nil
	case v.Kind() != empty.Kind():
		return v, w.Origins.Errorf(w.path, "the path segment %s needs %s, not %s", segment, empty.Kind().Describe(),
			v.Kind().Describe()).
			AddRelated(w.Origins.Pos(v), "the path resolves up to here")
	case isSelector:
		return w.writeMatchingItems(v, key, itemPattern, rest)
	case segment == "*":
		return traverse.TryMapItems(v, func(item value.Value) (value.Value, error) { return w.writePath(item, rest) })
	case inList && (index > v.Len() || index == v.Len() && !w.createsFields()):
		return v, w.Origins.Errorf(w.path, "the list has %s, and no item %d", diag.FormatCount(v.Len(), "item"), index).
			AddRelated(w.Origins.Pos(v), "the list")
	case !v.Child(segment).Exists() && !w.createsFields():
		return v, nil
	}
	child := v.Item(index)
	if !inList {
		child = w.readField(v, segment)
	}
	child, err := w.writePath(child, rest)
	switch {
	case err != nil:
		return v, err
	case !inList:
		return w.writeField(v, segment, child), nil
	case index == v.Len():
		return v.Append(child), nil
	}
	return v.WithItem(index, child), nil
}

// writeMatchingItems handles a segment such as [name=app]. In a target, Kustomize treats app as an unanchored regular
// expression.
func (w *targetWriter) writeMatchingItems(
	list value.Value, key, itemPattern string, rest []string,
) (value.Value, error) {
	compiled, err := w.compileRegexp(itemPattern)
	if err != nil {
		return list, w.Origins.Errorf(w.path, "%q is not a valid regular expression", itemPattern)
	}
	previousMatchCount := w.matchCount
	list, err = traverse.TryMapItems(list, func(item value.Value) (value.Value, error) {
		field := itemKeyValue(item, key)
		if !field.Exists() || !compiled.MatchString(scalarText(field)) {
			return item, nil
		}
		if key != "" && scalarText(field) != itemPattern && regexp.QuoteMeta(itemPattern) == itemPattern {
			w.Warn(w.Origins.Errorf(w.path, "[%s=%s] also matches %s", key, itemPattern, field.Describe()).
				Hint("to match the whole string, write [%s=^%s$]", key, itemPattern))
		}
		return w.writePath(item, rest)
	})
	if err != nil || w.matchCount > previousMatchCount || !w.createsFields() {
		return list, err
	}
	item := value.ParsePlain(itemPattern).At(w.path.Origin())
	if key != "" {
		item = value.NewMap(value.Field(key, item)).At(item.Origin())
	}
	item, err = w.writePath(item, rest)
	return list.Append(item), err
}
