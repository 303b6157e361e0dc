package builtins

import (
	"yisp/eval"
	"yisp/internal/domain/kube/overlay"
	"yisp/value"
)

func (l *library) k8sBuiltins() []builtin {
	objects := arg("OBJECTS", value.Collections)
	selector := arg("SELECTOR", value.Strings|value.Maps)
	return []builtin{
		{
			Name:   "k8s.patch",
			Params: params{objects, oneOrMore("PATCHES", value.Collections|value.Nulls)},
			Doc: "Applies patches in order: partial objects, by strategic merge, or {target: SELECTOR, patch: " +
				"PARTIAL-OBJECT or OPS, optional: BOOL}. A patch that matches nothing is an error.",
			Example: formatPodExample("!k8s.patch {kind: Pod, spec: {containers: [{name: app, args: [-v]}]}}",
				"spec.containers"),
			Result: `[{name: app, image: "shop:1", args: [-v]}]`,
			Run:    l.patchObjects,
		},
		{
			Name:   "k8s.select",
			Params: params{objects, selector},
			Doc: "Returns the objects that match. A selector is Kind, Kind/name, or a map of apiVersion, kind, name, " +
				"namespace and labels; names may be globs.",
			Example: "!lists.pluck [!k8s.select [!include [app.yaml], Pod/sh*], kind]",
			Result:  "Pod",
			Run:     l.newTransformBuiltin("removed", newSelectTransform(true)),
		},
		{
			Name:    "k8s.reject",
			Params:  params{objects, selector},
			Doc:     "Returns the objects that do not match. A name that matches nothing is an error.",
			Example: "!lists.pluck [!k8s.reject [!include [app.yaml], Pod], kind]",
			Result:  "ServiceAccount",
			Run:     l.newTransformBuiltin("removed", newSelectTransform(false)),
		},
		{
			Name:    "k8s.get",
			Params:  params{objects, selector},
			Doc:     "Returns the one object that matches.",
			Example: "!maps.get [!k8s.get [!include [app.yaml], Pod], metadata.name]",
			Result:  "shop",
			Run:     l.getObject,
		},
		{
			Name:   "k8s.namespace",
			Params: params{objects, arg("NAME", value.Strings), flagOptionParam("only-unset")},
			Doc: "Sets the namespace of all but cluster-scoped kinds, or with only-unset of those that have none. " +
				"References are updated.",
			Example: formatPodExample("!k8s.namespace prod", "metadata"),
			Result:  "{name: shop, namespace: prod}",
			Run:     l.newFlagTransformBuiltin("set", "only-unset", overlay.Overlay.SetNamespace),
		},
		{
			Name:   "k8s.prefix",
			Params: params{objects, arg("TEXT", value.Strings)},
			Doc: "Adds a prefix to each name, except those of Namespaces, CRDs and APIServices. References are " +
				"updated.",
			Example: formatPodExample("!k8s.prefix dev-", "metadata.name"),
			Result:  "dev-shop",
			Run:     l.newTransformBuiltin("renamed", overlay.Overlay.AddPrefix),
		},
		{
			Name:    "k8s.suffix",
			Params:  params{objects, arg("TEXT", value.Strings)},
			Doc:     "Like k8s.prefix, but adds a suffix to each name, before any hash.",
			Example: formatPodExample("!k8s.suffix -b", "metadata.name"),
			Result:  "shop-b",
			Run:     l.newTransformBuiltin("renamed", overlay.Overlay.AddSuffix),
		},
		{
			Name:   "k8s.labels",
			Params: params{objects, arg("LABELS", value.Maps), flagOptionParam("selectors")},
			Doc: "Sets labels on each object and its pod template. Null removes one. Changing a label that a " +
				"selector uses is an error, unless selectors is true, which also updates the selector.",
			Example: formatPodExample("!k8s.labels {team: pay}", "metadata.labels"),
			Result:  "{team: pay}",
			Run:     l.newFlagTransformBuiltin("set", "selectors", overlay.Overlay.SetLabels),
		},
		{
			Name:    "k8s.annotations",
			Params:  params{objects, arg("ANNOTATIONS", value.Maps)},
			Doc:     "Sets annotations on each object and its pod template. Null removes one.",
			Example: formatPodExample("!k8s.annotations {port: 9090}", "metadata.annotations"),
			Result:  `{port: "9090"}`,
			Run:     l.newTransformBuiltin("set", setAnnotations),
		},
		{
			Name:   "k8s.images",
			Params: params{objects, arg("IMAGES", value.Maps)},
			Doc: "Changes the image of every container and image volume. A key is an image without its tag and " +
				"digest, or a glob, and must be in use. A value is a full image reference, or a map of name, tag, " +
				"digest and registry.",
			Example: formatPodExample(`!k8s.images {shop: "shop:2"}`, "spec.containers.0.image"),
			Result:  "shop:2",
			Run:     l.newTransformBuiltin("replaced", overlay.Overlay.SetImages),
		},
		{
			Name:    "k8s.containers",
			Params:  params{objects, arg("PATCH", value.Collections)},
			Doc:     "Patches every container, of any type, in objects of any kind.",
			Example: formatPodExample("!k8s.containers {tty: true}", "spec.containers.0.tty"),
			Result:  "true",
			Run:     l.newTransformBuiltin("merged", overlay.Overlay.PatchContainers),
		},
		{
			Name:   "k8s.configmap",
			Params: generatorParams(),
			Doc: "Creates a ConfigMap from data, env files, and files, which are keyed by base name. Its name ends " +
				"in a hash of the data unless hash is false.",
			Example: "!k8s.configmap {name: app, data: {a: b}}",
			Result:  "{apiVersion: v1, kind: ConfigMap, metadata: {name: app-4h2mbtbbt6}, data: {a: b}}",
			Run:     l.newGeneratorBuiltin("ConfigMap"),
		},
		{
			Name:    "k8s.secret",
			Params:  generatorParams(optional("type", value.Strings)),
			Doc:     "Creates a Secret, as k8s.configmap creates a ConfigMap. The data is base64-encoded.",
			Example: "!k8s.secret {name: db, data: {a: b}, hash: false}",
			Result:  "{apiVersion: v1, kind: Secret, metadata: {name: db}, type: Opaque, data: {a: Yg==}}",
			Run:     l.newGeneratorBuiltin("Secret"),
		},
	}
}

// formatPodExample returns an example that applies step to the objects of app.yaml, and selects field of the Pod.
func formatPodExample(step, field string) string {
	return "!chain\n- !include [app.yaml]\n- " + step + "\n- !k8s.get Pod\n- !maps.get " + field
}

// newOverlay returns the overlay for one call. The verb describes its changes in history.
func (l *library) newOverlay(c call, verb string) overlay.Overlay {
	return overlay.Overlay{Editor: l.newEditor(c, verb), Registry: l.Registry}
}

// transformFunc transforms objects according to argument.
type transformFunc func(o overlay.Overlay, objects []value.Value, argument value.Value) ([]value.Value, error)

func newSelectTransform(keep bool) transformFunc {
	return func(o overlay.Overlay, objects []value.Value, selector value.Value) ([]value.Value, error) {
		return o.Select(objects, selector, keep)
	}
}

func setAnnotations(o overlay.Overlay, objects []value.Value, entries value.Value) ([]value.Value, error) {
	return o.MergeMetadata(objects, "annotations", entries)
}

// flagOptionParam declares an optional last parameter: a map with one boolean field.
func flagOptionParam(name string) eval.Param {
	return optionalOptionsParam(optional(name, value.Bools))
}

// newFlagTransformBuiltin is newTransformBuiltin for a step that also takes the flag of a flagOptionParam.
func (l *library) newFlagTransformBuiltin(
	verb, flag string, step func(overlay.Overlay, []value.Value, value.Value, bool) ([]value.Value, error),
) runFunc {
	return func(c call) (result, error) {
		isSet := len(c.Args) > 2 && c.Args[2].Get(flag).Bool()
		withFlag := func(o overlay.Overlay, objects []value.Value, v value.Value) ([]value.Value, error) {
			return step(o, objects, v, isSet)
		}
		return l.newTransformBuiltin(verb, withFlag)(c)
	}
}

// newTransformBuiltin returns a builtin that calls step with the objects and the second argument.
func (l *library) newTransformBuiltin(verb string, step transformFunc) func(call) (result, error) {
	return func(c call) (result, error) {
		o := l.newOverlay(c, verb)
		objects, err := o.AppendObjects(c.Args[0], nil)
		if err != nil {
			return fail(err)
		}
		objects, err = step(o, objects, c.Args[1])
		return value.NewStream(objects), err
	}
}

// indexObjects sets l.objectIndex to the index of input. A loop that passes the same objects to k8s.get, or the last
// result back to k8s.patch, reuses the index.
func (l *library) indexObjects(o overlay.Overlay, input value.Value) error {
	if input.Same(l.indexedObjects) {
		return nil
	}
	objects, err := o.AppendObjects(input, nil)
	if err != nil {
		return err
	}
	l.indexedObjects = input
	l.objectIndex = overlay.NewIndex(objects)
	return nil
}

func (l *library) getObject(c call) (result, error) {
	o := l.newOverlay(c, "merged")
	if err := l.indexObjects(o, c.Args[0]); err != nil {
		return fail(err)
	}
	return o.SelectOne(l.objectIndex, c.Args[1])
}

func (l *library) patchObjects(c call) (result, error) {
	o := l.newOverlay(c, "merged")
	if err := l.indexObjects(o, c.Args[0]); err != nil {
		return fail(err)
	}
	patched, err := o.Patch(l.objectIndex, value.NewList(c.Args[1:]))
	l.indexedObjects = patched // Patch has updated the index to match
	return patched, err
}
