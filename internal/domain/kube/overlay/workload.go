package overlay

import (
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/internal/patch"
	"yisp/internal/traverse"
	"yisp/value"
)

// findPodTemplatePath returns the path of object's pod template. To cover custom workloads, it accepts any kind that
// has containers at one of the common paths.
func findPodTemplatePath(object value.Value) (path []string, found bool) {
	id := manifest.Identify(object)
	isBuiltin := id.Group == "apps" || id.Group == "batch" || (id.Group == "" && id.Kind == "ReplicationController")
	commonPaths := [...][]string{{"spec", "template"}, {"spec", "jobTemplate", "spec", "template"}, {"template"}}
	for _, path := range commonPaths {
		template := manifest.GetPath(object, path)
		if template.Kind() != value.Map {
			continue
		}
		if isBuiltin || template.Get("spec").Get("containers").Exists() {
			return path, true
		}
	}
	return nil, false
}

// MergeMetadata merges entries into each object and its pod template. field is "labels" or "annotations".
func (o Overlay) MergeMetadata(objects []value.Value, field string, entries value.Value) ([]value.Value, error) {
	entries, err := o.ToStringMap(entries, strings.TrimSuffix(field, "s"))
	if err != nil {
		return nil, err
	}
	if entries.Len() == 0 {
		return objects, nil
	}
	partial := manifest.NestUnderPath(entries, "metadata", field)
	for i, object := range objects {
		object, err = o.Merge(object, partial, patch.MergePatch)
		if err != nil {
			return nil, err
		}
		if template, found := findPodTemplatePath(object); found {
			object, err = o.Merge(object, manifest.NestUnderPath(partial, template...), patch.MergePatch)
			if err != nil {
				return nil, err
			}
		}
		objects[i] = object
	}
	return objects, nil
}

// PatchContainers applies body to every container, including init and ephemeral ones, in objects of any kind.
func (o Overlay) PatchContainers(objects []value.Value, body value.Value) ([]value.Value, error) {
	if name := body.Get("name"); name.Exists() {
		err := o.Origins.Errorf(name, "this would give every container the same name")
		return nil, err.Hint("to patch one container, use k8s.patch")
	}
	pod, err := o.Registry.Kind("v1", "Pod")
	if err != nil {
		return nil, err
	}
	apply, err := o.compilePatch(body, pod.Schema.Field("spec").Field("containers").Items())
	if err != nil {
		return nil, err
	}
	patchContainer := func(old value.Value) (value.Value, error) {
		container, err := apply(old)
		if err == nil && isDeleted(container) {
			return old, o.Origins.Errorf(body, "this would delete every container")
		}
		return container, err
	}
	for i, object := range objects {
		for _, pod := range refs.PodSpecs(object) {
			for _, field := range refs.ContainerListKeys() {
				path := append(slices.Clip(pod.Path), field)
				containers := manifest.GetPath(object, path)
				if containers.Item(0).Kind() != value.Map {
					continue
				}
				containers, err = traverse.TryMapItems(containers, patchContainer)
				if err != nil {
					return nil, err
				}
				object = manifest.SetPath(object, path, containers)
			}
		}
		objects[i] = object
	}
	return objects, nil
}
