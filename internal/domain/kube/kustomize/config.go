package kustomize

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"yisp/internal/domain/kube/refs"
)

// configSpecKeys lists the keys of a transformer configuration file that contain field specs.
const configSpecKeys = "namePrefix nameSuffix namespace commonLabels labels templateLabels commonAnnotations " +
	"varReference images replicas"

// transformerConfig lists the field specs of each transformer. It is immutable.
type transformerConfig struct {
	specs map[string][]fieldSpec // by the keys in configSpecKeys
	// nameReferences maps each target kind to the fields that refer to it.
	nameReferences map[gvk][]fieldSpec
}

func newConfig() *transformerConfig {
	return &transformerConfig{specs: map[string][]fieldSpec{}, nameReferences: map[gvk][]fieldSpec{}}
}

// mergeConfigs is merge with a cache. It returns c itself if other adds nothing, so that repeated merges hit the cache.
func (b *builder) mergeConfigs(c, other *transformerConfig) (*transformerConfig, error) {
	if c == other || c == nil && other == defaultConfig() {
		return other, nil
	}
	key := [2]*transformerConfig{c, other}
	if b.configMerges[key] == nil {
		merged, err := c.merge(other)
		if err != nil {
			return nil, err
		}
		b.charge(configMergeSteps)
		switch {
		case merged.equals(c):
			merged = c
		case merged.equals(other):
			merged = other
		}
		b.configMerges[key] = merged
	}
	return b.configMerges[key], nil
}

// equals reports whether other, which may be nil, has the same specs as c in the same order.
func (c *transformerConfig) equals(other *transformerConfig) bool {
	equalSpecs := func(x, y []fieldSpec) bool {
		return slices.EqualFunc(x, y, func(s, t fieldSpec) bool {
			return s.gvk == t.gvk && s.path == t.path && s.createIfMissing == t.createIfMissing
		})
	}
	return other != nil &&
		maps.EqualFunc(c.specs, other.specs, equalSpecs) &&
		maps.EqualFunc(c.nameReferences, other.nameReferences, equalSpecs)
}

// merge returns a config with the specs of both, sorted as Kustomize sorts them. The receiver may be nil.
func (c *transformerConfig) merge(other *transformerConfig) (*transformerConfig, error) {
	merged := newConfig()
	if c != nil {
		maps.Copy(merged.specs, c.specs)
		maps.Copy(merged.nameReferences, c.nameReferences)
	}
	if err := mergeSpecMaps(merged.specs, other.specs); err != nil {
		return nil, err
	}
	if err := mergeSpecMaps(merged.nameReferences, other.nameReferences); err != nil {
		return nil, err
	}
	for field, specs := range merged.specs {
		merged.specs[field] = slices.SortedStableFunc(slices.Values(specs), func(a, b fieldSpec) int {
			return cmp.Or(defaultKindOrder().compare(a.gvk, b.gvk), strings.Compare(a.path, b.path))
		})
	}
	return merged, nil
}

// mergeSpecMaps adds the specs of from to into. Only those of from are deduplicated.
func mergeSpecMaps[Key comparable](into, from map[Key][]fieldSpec) (err error) {
	for key, specs := range from {
		if into[key], err = mergeSpecs(into[key], specs); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) addConfigurations(acc *accumulator, k kustomization) (err error) {
	if b.configsByDir[k.dir] == nil {
		if b.configsByDir[k.dir], err = b.readConfigurations(k); err != nil {
			return err
		}
	}
	acc.config, err = b.mergeConfigs(acc.config, b.configsByDir[k.dir])
	return err
}

// readConfigurations returns the default config merged with the files under k's configurations.
func (b *builder) readConfigurations(k kustomization) (*transformerConfig, error) {
	merged := defaultConfig()
	for _, path := range k.Get("configurations").Items() {
		docs, err := b.readFile(k.dir, path, keepLastKey)
		if err != nil {
			return nil, err
		}
		if len(docs) == 0 {
			continue
		}
		file, err := normalizer{builder: b}.normalize(docs[0], fileSchemas()["configuration"],
			"a file of configurations")
		if err != nil {
			return nil, err
		}
		added := newConfig()
		for field := range strings.FieldsSeq(configSpecKeys) {
			added.specs[field] = b.readSpecs(file.Get(field))
		}
		for _, row := range file.Get("nameReference").Items() {
			target := readGVK(row)
			added.nameReferences[target] = append(added.nameReferences[target], b.readSpecs(row.Get("fieldSpecs"))...)
		}
		if merged, err = b.mergeConfigs(merged, added); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

// defaultConfig returns Kustomize's default field specs.
var defaultConfig = sync.OnceValue(func() *transformerConfig {
	c := newConfig()
	// kinds lists kinds as [[group/]version/]Kind, or is "*" for all.
	add := func(field, kinds string, create bool, paths ...string) {
		for kind := range strings.FieldsSeq(kinds) {
			for _, path := range paths {
				c.specs[field] = append(c.specs[field], newSpec(parseGVK(strings.Trim(kind, "*")), path, create))
			}
		}
	}
	const create, existing = true, false
	add("namePrefix", "*", existing, "metadata/name")
	add("nameSuffix", "*", existing, "metadata/name")
	add("namespace", "Namespace", create, "metadata/name")
	add("namespace", "apiregistration.k8s.io//APIService", create, "spec/service/namespace")
	add("namespace", "apiextensions.k8s.io//CustomResourceDefinition", existing,
		"spec/conversion/webhook/clientConfig/service/namespace")
	add("replicas", "Deployment ReplicationController ReplicaSet StatefulSet", create, "spec/replicas")
	for _, pod := range []string{"spec/", "spec/template/spec/"} {
		add("images", "*", create, pod+"containers[]/image", pod+"initContainers[]/image",
			pod+"volumes[]/image/reference")
	}

	const templated = "v1/ReplicationController Deployment ReplicaSet DaemonSet batch//Job "
	for _, m := range []struct{ field, key, statefulSet string }{
		{"commonAnnotations", "annotations", "StatefulSet"},
		{"commonLabels", "labels", "apps//StatefulSet"},
		{"templateLabels", "labels", "apps//StatefulSet"},
	} {
		path := "metadata/" + m.key
		add(m.field, "*", create, path)
		add(m.field, templated+m.statefulSet, create, "spec/template/"+path)
		add(m.field, "batch//CronJob", create, "spec/jobTemplate/"+path, "spec/jobTemplate/spec/template/"+path)
		if m.key == "labels" {
			add(m.field, m.statefulSet, create, "spec/volumeClaimTemplates[]/"+path)
		}
	}
	add("commonLabels", "v1/Service v1/ReplicationController", create, "spec/selector")
	add("commonLabels", "Deployment ReplicaSet DaemonSet apps//StatefulSet", create, "spec/selector/matchLabels")
	add("commonLabels", "batch//Job policy//PodDisruptionBudget", existing, "spec/selector/matchLabels")
	add("commonLabels", "batch//CronJob", existing, "spec/jobTemplate/spec/selector/matchLabels")
	add("commonLabels", "networking.k8s.io//NetworkPolicy", existing, "spec/podSelector/matchLabels",
		"spec/ingress/from/podSelector/matchLabels", "spec/egress/to/podSelector/matchLabels")
	for _, term := range refs.PodSelectorParentPaths() {
		add("commonLabels", "apps//Deployment apps//StatefulSet", existing,
			"spec/template/spec/"+term+"/labelSelector/matchLabels")
	}

	add("varReference", "*", existing, "metadata/labels", "metadata/annotations")
	for kind := range strings.FieldsSeq("CronJob DaemonSet Deployment Job Pod ReplicaSet StatefulSet") {
		pod := refs.PodSpecPath(kind)
		for _, list := range []string{pod + "/containers/", pod + "/initContainers/"} {
			add("varReference", kind, existing, list+"args", list+"command", list+"env/value",
				list+"volumeMounts/mountPath")
		}
		if kind != "CronJob" && kind != "StatefulSet" {
			add("varReference", kind, existing, pod+"/volumes/nfs/server")
		}
	}
	add("varReference", "CronJob", existing, "spec/jobTemplate/spec/template/volumes/nfs/server")
	add("varReference", "StatefulSet", existing, "spec/volumeClaimTemplates/spec/nfs/server")
	add("varReference", "PersistentVolume", existing, "spec/nfs/server")
	add("varReference", "Deployment", existing, "spec/template/metadata/annotations")
	add("varReference", "Ingress", existing, "spec/rules/host", "spec/tls/hosts", "spec/tls/secretName")
	add("varReference", "Service", existing, "spec/ports/port", "spec/ports/targetPort")

	for _, rule := range refs.KustomizeRules() {
		target := parseGVK(rule.To)
		c.nameReferences[target] = append(c.nameReferences[target], newSpec(parseGVK(rule.From), rule.Path, existing))
	}
	return c
})
