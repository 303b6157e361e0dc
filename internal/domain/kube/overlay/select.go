package overlay

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// Select returns the objects that match selectorSource if keep is true, and the others if it is false. Rejecting a name
// that no object has is an error, since the intended object would remain.
func (o Overlay) Select(objects []value.Value, selectorSource value.Value, keep bool) ([]value.Value, error) {
	s, err := o.readSelector(selectorSource)
	if err != nil {
		return nil, err
	}
	if !keep && s.name != "" && !slices.ContainsFunc(objects, s.matches) {
		return nil, o.newNoMatchError(&s, objects)
	}
	kept := objects[:0]
	for _, object := range objects {
		if s.matches(object) == keep {
			kept = append(kept, object)
		} else {
			o.Origins.RecordDeletedDocument(object, selectorSource, o.Op)
		}
	}
	return slices.Clip(kept), nil
}

// SelectOne returns the only object that matches selectorSource.
func (o Overlay) SelectOne(index *Index, selectorSource value.Value) (value.Value, error) {
	s, err := o.readSelector(selectorSource)
	if err != nil {
		return value.Value{}, err
	}
	matches, err := index.find(&s, o.Meter)
	if err != nil {
		return value.Value{}, err
	}
	switch len(matches) {
	case 0:
		return value.Value{}, o.newNoMatchError(&s, index.objects)
	case 1:
		return index.objects[matches[0]], nil
	}
	ids := make([]string, len(matches))
	for i, objectIndex := range matches {
		ids[i] = manifest.Identify(index.objects[objectIndex]).String()
	}
	ambiguous := o.Origins.Errorf(selectorSource, "%s matches %d objects, not one", &s, len(matches))
	return value.Value{}, ambiguous.Hint("the matches are %s", diag.FormatNames(ids))
}

// newNoMatchError reports that s matches none of objects. The hint is the first of: an object with the same name, a
// near match of the name in the same kind, and the list of objects.
func (o Overlay) newNoMatchError(s *selector, objects []value.Value) *diag.Error {
	err := o.Origins.Errorf(s.source, "no object matches %s", s)
	var namesOfKind, kinds, ids []string
	for _, object := range objects {
		if isDeleted(object) {
			continue
		}
		id := manifest.Identify(object)
		isKindMatch := matchesPattern(s.kind, id.Kind)
		isNameMatch := s.name != "" && matchesPattern(s.name, id.Name)
		if isNameMatch && (isKindMatch || diag.FindNearMatch(s.kind, []string{id.Kind}) != "") {
			err.Hint("did you mean %s, of %s?", id, object.Get("apiVersion").Str())
			return err.AddRelated(o.Origins.Pos(object), "the closest match")
		}
		if isKindMatch {
			namesOfKind = append(namesOfKind, id.Name)
		}
		kinds = append(kinds, id.Kind)
		ids = append(ids, id.String())
	}
	if near := diag.FindNearMatch(s.name, namesOfKind); near != "" {
		return err.Hint("did you mean %s?", strings.TrimPrefix(s.kind+"/"+near, "/"))
	}
	if len(namesOfKind) == 0 {
		err.Suggest(s.kind, kinds)
	}
	if len(ids) > 0 {
		err.Hint("there are %s", diag.FormatNames(ids))
	}
	return err
}
