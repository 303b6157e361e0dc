package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/traverse"
	"yisp/value"
)

// addVars binds each var of k to its object, whose value is read only at the end of the build.
func (b *builder) addVars(acc *accumulator, k kustomization) error {
	return tryEach(k.Get("vars").Items(), func(v value.Value) error {
		ref := v.Get("objref")
		kind := readGVK(ref)
		if apiVersion := ref.Get("apiVersion").Str(); apiVersion != "" {
			kind = newGVK(apiVersion, kind.kind)
		}
		namespace := ref.Get("namespace").Str()
		targetID := b.newResourceID(kind, namespace, ref.Get("name").Str())
		found := acc.findByID(targetID.name, func(id resourceID) bool {
			return id.gvk == kind && id.name == targetID.name && (namespace == "" || id.namespace == targetID.namespace)
		})
		if len(found) > 1 {
			return b.Origins.Errorf(ref, "%d objects match this, and a var needs exactly one", len(found))
		}
		for _, i := range found {
			acc.resources[i].vars = append(slices.Clip(acc.resources[i].vars), v.Get("name").Str())
		}
		return b.declareVar(acc, v)
	})
}

func (b *builder) declareVar(acc *accumulator, v value.Value) error {
	if err := b.Meter.Charge(int64(len(acc.vars))); err != nil {
		return err
	}
	name := v.Get("name").Str()
	for _, other := range acc.vars {
		if other.Get("name").Str() == name {
			return b.Origins.Errorf(v, "the var %s is defined twice", name).
				AddRelated(b.Origins.Pos(other), "first defined here")
		}
	}
	acc.vars = append(acc.vars, v)
	return nil
}

// varExpander replaces each $(NAME) with the value of the var.
type varExpander struct {
	*builder
	values      map[string]value.Value
	definitions map[string]value.Value // by name
	used        map[string]bool
}

func (b *builder) expandVars(acc *accumulator) error {
	if len(acc.vars) == 0 {
		return nil
	}
	sources := map[string]resource{}
	for _, i := range acc.listIndexes() {
		for _, name := range acc.resources[i].vars {
			sources[name] = acc.resources[i]
		}
	}
	x := varExpander{
		builder:     b,
		values:      map[string]value.Value{},
		definitions: map[string]value.Value{},
		used:        map[string]bool{},
	}
	for _, v := range acc.vars {
		name := v.Get("name").Str()
		source, found := sources[name]
		if !found {
			return b.Origins.Errorf(v, "no object matches the objref of the var %s", name)
		}
		path := cmp.Or(v.Get("fieldref").Get("fieldPath").Str(), "metadata.name")
		x.definitions[name] = v
		x.values[name] = lookupPath(source.object, splitIndexSegments(splitFieldPath(path)))
		if !x.values[name].Exists() {
			return b.Origins.Errorf(v, "%s has no field %s", source, path)
		}
	}
	if err := (fieldEditor{builder: b, edit: x.expandField}).editAllResources(acc,
		acc.config.specs["varReference"]); err != nil {
		return err
	}
	for _, v := range acc.vars {
		if name := v.Get("name").Str(); !x.used[name] {
			b.Warn(b.Origins.Errorf(v, "the var %s is not used in any field where Kustomize expands vars", name))
		}
	}
	return nil
}

// splitIndexSegments splits each segment such as ports[0], which only a var's path may have, into a key and an index.
func splitIndexSegments(segments []string) []string {
	var split []string
	for _, segment := range segments {
		key, index, found := strings.Cut(strings.TrimSuffix(segment, "]"), "[")
		switch {
		case !found || value.ParseIndex(index) < 0:
			split = append(split, segment)
		case key == "":
			split = append(split, index)
		default:
			split = append(split, key, index)
		}
	}
	return split
}

// expandField expands a string, or the strings directly in a map or a list.
func (x varExpander) expandField(field value.Value) (value.Value, error) {
	for _, e := range field.Entries() {
		old := x.readField(field, e.Name())
		if expanded := x.expandString(old); expanded != old {
			field = x.writeField(field, e.Name(), expanded)
		}
	}
	if field.Kind() == value.List {
		return traverse.MapChildren(field, x.expandString), nil
	}
	return x.expandString(field), nil
}

func (x varExpander) expandString(old value.Value) value.Value {
	var text strings.Builder
	var last string // the name of the last var that was expanded
	rest := old.Str()
	for {
		before, after, found := strings.Cut(rest, "$")
		if !found {
			break
		}
		text.WriteString(before)
		rest = strings.TrimPrefix(after, "$")
		name, tail, closed := strings.Cut(strings.TrimPrefix(after, "("), ")")
		if !closed || !strings.HasPrefix(after, "(") {
			text.WriteByte('$')
			continue
		}
		rest = tail
		v := x.values[name]
		x.used[name] = true
		if !v.Is(value.NonNullScalars) {
			text.WriteString("$(" + name + ")")
			continue
		}
		if v.Kind() == value.String {
			v = newStringAt(v.Str(), v)
		} else {
			v = roundTripBlockScalar(v)
		}
		if old.Str() == "$("+name+")" {
			return x.recordExpansion(old, v, name)
		}
		if x.Meter.Charge(int64(len(v.Text()))*growthSteps) != nil {
			return old // The caller's next charge reports the limit.
		}
		last = name
		text.WriteString(v.Text())
	}
	if rest == old.Str() || text.String()+rest == old.Str() {
		return old
	}
	return x.recordExpansion(old, newStringAt(text.String()+rest, cmp.Or(x.values[last], old)), last)
}

func (x varExpander) recordExpansion(old, v value.Value, name string) value.Value {
	return x.Origins.Overwrite(old, v, x.NewOp("expanded", "vars", x.Origins.Pos(cmp.Or(x.definitions[name], old))))
}
