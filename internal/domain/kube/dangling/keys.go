package dangling

import (
	"path"
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/value"
)

// dataFields are the fields that contain the keys of a ConfigMap or a Secret.
var dataFields = [...]string{"data", "stringData", "binaryData"}

// checkKeys warns about each key that ref reads and that target, a ConfigMap or a Secret, lacks.
func (f *referenceChecker) checkKeys(referrer *object, ref refs.Reference, target *object) {
	f.checkKey(referrer, ref.Key, target)
	items := ref.Parent.Get("items")
	for _, item := range items.Items() {
		f.checkKey(referrer, item.Get("key"), target)
	}
	if items.Len() == 0 {
		for _, subPath := range f.findSubPaths(referrer, ref) {
			f.checkKey(referrer, subPath, target)
		}
	}
}

// findSubPaths returns the subPaths that containers mount from a volume, if ref is that volume's only source.
func (f *referenceChecker) findSubPaths(referrer *object, ref refs.Reference) []value.Value {
	const depthInPodSpec = 4 // as in volumes/0/configMap/name
	start := len(ref.Path) - depthInPodSpec
	if start < 0 || ref.Path[start] != "volumes" {
		return nil
	}
	spec := manifest.GetPath(referrer.value, ref.Path[:start])
	if !spec.Same(f.subPathCache.spec) {
		f.subPathCache = indexSubPaths(spec)
	}
	volume := spec.Get("volumes").Child(ref.Path[start+1])
	return f.subPathCache.subPaths[volume.Get("name").Str()]
}

// subPathIndex has the subPaths of one pod's containers, by volume name.
type subPathIndex struct {
	spec     value.Value
	subPaths map[string][]value.Value
}

func indexSubPaths(spec value.Value) subPathIndex {
	m := subPathIndex{spec: spec, subPaths: map[string][]value.Value{}}
	for container := range listContainers(spec) {
		for _, mount := range container.Get("volumeMounts").Items() {
			subPath := mount.Get("subPath")
			if file := path.Clean(subPath.Str()); file != "." {
				volume := mount.Get("name").Str()
				m.subPaths[volume] = append(m.subPaths[volume], value.NewString(file).At(subPath.Origin()))
			}
		}
	}
	return m
}

func (f *referenceChecker) checkKey(referrer *object, key value.Value, target *object) {
	name := manifest.ScalarText(key)
	hasKey := func(field string) bool { return target.value.Get(field).Get(name).Exists() }
	if name == "" || slices.ContainsFunc(dataFields[:], hasKey) || isPopulatedByController(target) ||
		f.isSuppressed(key) {
		return
	}
	var keys candidateSet
	for _, field := range dataFields {
		for _, entry := range target.value.Get(field).Entries() {
			keys.add(entry.Key)
		}
	}
	warning := f.warn(referrer, key, "%s has no key %q", target.ShortString(), name)
	if target.Kind != "Secret" {
		f.addSuggestions(warning, key, keys, target.name())
		return
	}

	// A key of a Secret shares its line with a value, and may itself be a misplaced value. So no key's line is quoted,
	// and only a near match of the referenced key is shown.
	warning.AddRelated(f.origins.Pos(target.name()), "the target")
	if near := keys.findNearMatch(key); near.Exists() {
		warning.Hint("did you mean %q?", near.Text())
	}
}

// isPopulatedByController reports whether a controller is expected to add keys to the ConfigMap or Secret o: it is
// empty, is a token, or is annotated for a controller that injects, generates or copies data.
func isPopulatedByController(o *object) bool {
	hasData := func(field string) bool { return o.value.Get(field).Len() > 0 }
	return !slices.ContainsFunc(dataFields[:], hasData) ||
		o.value.Get("type").Str() == "kubernetes.io/service-account-token" ||
		hasMetadataKeyContaining(o.value.Get("metadata"), "inject", "autogenerate", "replicate-from", "/reflects")
}

// hasMetadataKeyContaining reports whether the key of a label or an annotation contains one of words.
func hasMetadataKeyContaining(metadata value.Value, words ...string) bool {
	for _, key := range slices.Concat(metadata.Get("labels").Names(), metadata.Get("annotations").Names()) {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) }) {
			return true
		}
	}
	return false
}
