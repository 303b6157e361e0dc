package kustomize

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/refs"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/traverse"
	"yisp/value"
)

// fieldSpec selects a field, in the kinds that match gvk, for a transformer to modify.
type fieldSpec struct {
	gvk
	path            string
	segments        []string
	createIfMissing bool
	pos             diag.Pos // zero for one that is built in
}

func newSpec(g gvk, path string, create bool) fieldSpec {
	return fieldSpec{gvk: g, path: path, segments: refs.SplitPath(path), createIfMissing: create}
}

func (b *builder) readSpecs(list value.Value) []fieldSpec {
	specs := make([]fieldSpec, list.Len())
	for i, item := range list.Items() {
		specs[i] = newSpec(readGVK(item), item.Get("path").Str(), item.Get("create").Bool())
		specs[i].pos = b.Origins.Pos(item)
	}
	return specs
}

// mergeSpecs appends to specs the additions that are not duplicates. As in Kustomize, a spec for all kinds is a
// duplicate of an earlier one with the same path for a single kind.
func mergeSpecs(specs, additions []fieldSpec) ([]fieldSpec, error) {
	specs = slices.Clip(specs)
	for _, s := range additions {
		i := slices.IndexFunc(specs, func(old fieldSpec) bool { return old.path == s.path && old.matches(s.gvk) })
		switch {
		case i < 0:
			specs = append(specs, s)
		case specs[i].createIfMissing != s.createIfMissing:
			return nil, diag.Errorf(max(s.pos, specs[i].pos), "two field specs for %s disagree on create", s.path)
		}
	}
	return specs, nil
}

// fieldEditor modifies the fields that field specs select.
type fieldEditor struct {
	*builder
	// initialValue is the value of a missing field that a spec with create adds. If it is None, nothing is created.
	initialValue value.Value
	edit         func(field value.Value) (value.Value, error)
}

// applySpecs edits r's object with each spec that matches its kind.
func (e fieldEditor) applySpecs(r resource, specs []fieldSpec) (value.Value, error) {
	object := r.object
	for i := range specs {
		if !r.id.matches(specs[i].gvk) {
			continue
		}
		var err error
		if object, err = e.editPath(object, &specs[i], specs[i].segments); err != nil {
			return object, err
		}
	}
	return object, nil
}

// editPath edits the fields of v at segments, the rest of the path of s. It traverses every item of each list.
func (e fieldEditor) editPath(v value.Value, s *fieldSpec, segments []string) (value.Value, error) {
	if err := e.Meter.Charge(fieldSteps); err != nil {
		return v, err
	}
	switch {
	case len(segments) == 0:
		return e.edit(v)
	case v.Kind() == value.Null:
		return v, nil
	case v.Kind() == value.List:
		return traverse.TryMapItems(v, func(item value.Value) (value.Value, error) {
			return e.editPath(item, s, segments)
		})
	case v.Kind() != value.Map:
		return v, e.Origins.Errorf(v, "the path %s needs a map or a list here, not %s", s.path, v.Describe()).
			AddRelated(s.pos, "the field spec")
	}
	key, isList := strings.CutSuffix(segments[0], "[]")
	old := e.readField(v, key)
	child := old
	switch creates := s.createIfMissing && e.initialValue.Exists() && !isList; {
	case key == "":
		return v, diag.Errorf(s.pos, "the path %q has an empty segment", s.path)
	case isList && old.Kind() == value.Null:
		child = value.NewList(nil).At(old.Origin())
	case creates && old.Is(value.Absent) && len(segments) == 1:
		child = e.initialValue
	case creates && old.Is(value.Absent):
		child = value.NewMap().At(e.initialValue.Origin())
	case !old.Exists():
		return v, nil
	}
	child, err := e.editPath(child, s, segments[1:])
	if err != nil || child == old {
		return v, err
	}
	return e.writeField(v, key, child), e.Meter.Charge(limit.EditCost(v))
}

// overwriteScalar returns v as the replacement of the scalar old, with op in its history.
func (e fieldEditor) overwriteScalar(old, v value.Value, op *provenance.Op) (value.Value, error) {
	if old.Is(value.Collections) {
		return old, e.Origins.Errorf(old, "%s cannot replace %s", v.Describe(), old.Kind().Describe()).
			AddRelated(e.Origins.Pos(v), "the new value")
	}
	if old == e.initialValue {
		old = value.Value{}
	}
	return e.Origins.Overwrite(old, inheritStyle(old, v), op), e.ReserveString(int64(len(v.Str())))
}

// editAllResources applies specs to every resource in acc.
func (e fieldEditor) editAllResources(acc *accumulator, specs []fieldSpec) error {
	for _, i := range acc.listIndexes() {
		object, err := e.applySpecs(acc.resources[i], specs)
		if err != nil {
			return err
		}
		e.storeResource(acc, i, acc.resources[i], object)
	}
	return nil
}
