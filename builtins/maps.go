package builtins

import (
	"yisp/internal/domain/terraform/edit"
	"yisp/internal/patch"
	"yisp/value"
)

func (l *library) mapBuiltins() []builtin {
	m := arg("MAP", value.Maps)
	keys := zeroOrMore("KEY", value.NonNullScalars|value.Lists)
	fn := arg("FN", value.Funcs)
	updateOptions := optionalOptionsParam(optional("optional", value.Bools))
	return []builtin{
		{
			Name:   "maps.merge",
			Params: params{zeroOrMore("X", value.Maps|value.Lists|value.Nulls)},
			Doc: "Merges maps deeply, later over earlier. Null is skipped and a list argument expands to its items. " +
				"Lists inside are replaced, unless a type or a Kubernetes schema merges them by key. A type's " +
				"default never replaces an explicit value, and merging two different Kubernetes objects is an error. " +
				"Terraform's moved, import and removed blocks and its provider aliases are all kept.",
			Example: "!maps.merge [{a: {x: 1}, b: [1]}, {a: {z: 2}, b: [2]}]",
			Result:  "{a: {x: 1, z: 2}, b: [2]}",
			Run:     l.mergeMaps,
		},
		{
			Name:   "maps.patch",
			Params: params{arg("TARGET", value.Any), arg("OPS", value.Maps|value.Lists|value.Nulls)},
			Doc: "Applies JSON Patch (RFC 6902) operations, to each document of a stream. A path may contain * for " +
				"every key or item, and name=app for the items with that name.",
			Example: "!maps.patch [{a: {size: 1}, b: {size: 2}}, {op: replace, path: /*/size, value: 9}]",
			Result:  "{a: {size: 9}, b: {size: 9}}",
			Run:     l.applyPatch,
		},
		{
			Name:   "maps.update",
			Params: params{arg("TARGET", value.Any), arg("PATH", value.Strings), fn, updateOptions},
			Doc: "Replaces each value that a path of maps.patch matches with what a function returns for it, in each " +
				"document of a stream. A path that matches nothing is an error, unless it is optional.",
			Example: "!maps.update [{a: {size: 1}, b: {size: 2}}, /*/size, !lambda [[size], !mul [*size, 10]]]",
			Result:  "{a: {size: 10}, b: {size: 20}}",
			Run:     l.updateValues,
		},
		{
			Name:    "maps.merge-patch",
			Params:  params{arg("TARGET", value.Any), arg("PATCH", value.Any)},
			Doc:     "Applies a JSON Merge Patch (RFC 7386): a deep merge in which null deletes a key.",
			Example: "!maps.merge-patch [{a: 1, b: 2}, {a: null}]",
			Result:  "{b: 2}",
			Run: func(c call) (result, error) {
				return l.newEditor(c, "merged").Merge(c.Args[0], c.Args[1], patch.MergePatch)
			},
		},
		{
			Name:    "maps.make",
			Params:  params{zeroOrMore("KEY-OR-VALUE", value.Any)},
			Doc:     "Creates a map from alternating keys and values.",
			Example: "!maps.make [a, 1, b, 2]",
			Result:  "{a: 1, b: 2}",
			Run:     makeMap,
		},
		{
			Name: "maps.get",
			Params: params{
				arg("MAP", value.Collections|value.Nulls), arg("KEY", value.NonNullScalars),
				optional("DEFAULT", value.Any),
			},
			Doc: "Returns the value of a key, or else at a dotted path, in which name=app selects an item of a list. " +
				"A missing key is an error without DEFAULT.",
			Example:    "!maps.get [{a.io/tier: web}, a.io/tier]",
			Result:     "web",
			Run:        getValueAtPath,
			IsSelector: true,
		},
		{
			Name:    "maps.has",
			Params:  params{m, arg("KEY", value.NonNullScalars)},
			Doc:     "Reports whether a map has a key.",
			Example: "!maps.has [{a: null}, a]",
			Result:  "true",
			Run: func(c call) (result, error) {
				return value.NewBool(c.Args[0].Get(c.Args[1].Text()).Exists()), c.Meter.Charge(c.Args[1].ExpandedSize())
			},
		},
		{
			Name:    "maps.length",
			Params:  params{m},
			Doc:     "Counts the key-value pairs.",
			Example: "!maps.length {a: 1, b: 2}",
			Result:  "2",
			Run:     countChildren,
		},
		{
			Name:    "maps.keys",
			Params:  params{m},
			Doc:     "Returns the keys, in order.",
			Example: "!maps.keys {b: 1, a: 2}",
			Result:  "[b, a]",
			Run:     newEntryListBuiltin(func(c call, e value.Entry) value.Value { return c.GetTypedKey(e) }),
		},
		{
			Name:    "maps.values",
			Params:  params{m},
			Doc:     "Returns the values, in order.",
			Example: "!maps.values {b: 1, a: 2}",
			Result:  "[1, 2]",
			Run:     newEntryListBuiltin(func(_ call, e value.Entry) value.Value { return e.Value }),
		},
		{
			Name:    "maps.to-entries",
			Params:  params{m},
			Doc:     "Returns a pair [key, value] for each entry.",
			Example: "!maps.to-entries {a: 1}",
			Result:  "[[a, 1]]",
			Run: newEntryListBuiltin(func(c call, e value.Entry) value.Value {
				return c.WithCallOrigin(value.NewList([]value.Value{c.GetTypedKey(e), e.Value}))
			}),
		},
		{
			Name:    "maps.from-entries",
			Params:  params{arg("PAIRS", value.Lists)},
			Doc:     "Creates a map from pairs [key, value] or {key, value}.",
			Example: "!maps.from-entries [[[a, 1], [b, 2]]]",
			Result:  "{a: 1, b: 2}",
			Run:     makeMapFromEntries,
		},
		{
			Name:    "maps.pick",
			Params:  params{m, keys},
			Doc:     "Keeps the given keys that the map has, in the map's order.",
			Example: "!maps.pick [{a: 1, b: 2, c: 3}, a, c]",
			Result:  "{a: 1, c: 3}",
			Run:     pickKeys,
		},
		{
			Name:    "maps.omit",
			Params:  params{m, keys},
			Doc:     "Removes the given keys.",
			Example: "!maps.omit [{a: 1, b: 2}, a]",
			Result:  "{b: 2}",
			Run:     omitKeys,
		},
		{
			Name:   "maps.map-values",
			Params: params{m, fn},
			Doc: "Replaces each value with what a function returns for it. A function of two parameters receives the " +
				"key and the value.",
			Example: "!maps.map-values [{a: x}, strings.toUpper]",
			Result:  "{a: X}",
			Run:     mapValues,
		},
		{
			Name:    "maps.filter",
			Params:  params{m, fn},
			Doc:     "Keeps the entries for which a predicate of the key and the value is true.",
			Example: "!maps.filter [{a: 1, b: 2}, !lambda [[k, v], !gt [*v, 1]]]",
			Result:  "{b: 2}",
			Run:     filterEntries,
		},
	}
}

func (l *library) mergeMaps(c call) (result, error) {
	terraform := l.newTerraformEditor(c, "merged")
	editor := terraform.Editor
	editor.BlockListJoiner = terraform
	definitions := edit.DuplicateDetector{Editor: terraform}
	var all value.Value // None until the first map
	for i := range c.Args {
		err := forEachMap(c, i, func(m value.Value) error {
			if err := definitions.Add(all, m, c.ArgPos(i)); err != nil {
				return err
			}
			if !all.Exists() {
				all = m
				return nil
			}
			var err error
			all, err = mergeIntoAccumulated(c, editor, all, m)
			return err
		})
		if err != nil {
			return fail(err)
		}
	}
	if !all.Exists() {
		return value.NewMap(), nil
	}
	return c.Origins.WithDeclaration(all, nil), nil // With other arguments, the result could have other fields.
}

// forEachMap visits the maps in argument i. Null is skipped, and a list expands to its items.
func forEachMap(c call, i int, visit func(value.Value) error) error {
	return forEachLeaf(c, c.Args[i], func(m value.Value) error {
		if m.Kind() == value.Null {
			return nil
		}
		if m.Kind() != value.Map {
			return c.Errorf(i, "%s needs maps, and this contains %s", c.Name(), m.Describe()).
				AddRelated(c.Origins.Pos(m), "defined here")
		}
		return visit(m)
	})
}

// mergeIntoAccumulated merges next into the accumulated map all.
func mergeIntoAccumulated(c call, editor *patch.Editor, all, next value.Value) (result, error) {
	merged, err := editor.MergeCheckingIdentity(all, next, c.Pos())
	if err != nil {
		return fail(err)
	}
	if !merged.Exists() {
		return fail(c.Origins.Errorf(next, "maps.merge cannot delete the whole object").
			Hint("use k8s.patch or k8s.reject"))
	}
	return merged, nil
}

func (l *library) applyPatch(c call) (result, error) {
	editor := l.newEditor(c, "patched")
	ops, err := editor.ParseOperations(c.Args[1], nil)
	if err != nil {
		return fail(err)
	}
	return applyOperationsToDocuments(c, editor, c.Args[0], ops)
}

func (l *library) updateValues(c call) (result, error) {
	target, path, fn := c.Args[0], c.Args[1], c.Args[2]
	change := func(old value.Value) (result, error) { return c.Apply(fn, old) }
	editor := l.newEditor(c, "updated")
	op, err := editor.NewUpdate(path, c.Arg(3).Get("optional").Bool(), change)
	if err != nil {
		return fail(err)
	}
	return applyOperationsToDocuments(c, editor, target, []patch.Operation{op})
}

// applyOperationsToDocuments applies operations to a value, or to each document of a stream.
func applyOperationsToDocuments(
	c call, editor *patch.Editor, target value.Value, ops []patch.Operation,
) (result, error) {
	if !target.IsStream() {
		patched, err := editor.Apply(target, ops)
		return patched.OrNull(), err
	}
	docs, err := buildList(c, target.Items(), func(_ int, doc value.Value) (result, error) {
		return applyOperationsToDocuments(c, editor, doc, ops)
	})
	return docs.InheritFrom(target), err
}

func getValueAtPath(c call) (result, error) {
	from, key, fallback := c.Args[0], c.Args[1], c.Arg(2)
	if err := c.Meter.Charge(key.ExpandedSize()); err != nil {
		return fail(err)
	}
	path := toPathString(from, key)
	found := from.Child(path)
	if !found.Exists() {
		var err error
		if found, err = followDottedPath(c, from, "the argument", path, fallback.Exists()); err != nil {
			return fail(err)
		}
	}
	if !found.Exists() {
		found = fallback
	}
	return c.RecordSelectingCondition(found, key, c.Pos()), nil
}
