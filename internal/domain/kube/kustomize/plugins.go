package kustomize

import (
	"slices"
	"strings"

	"yisp/value"
)

// runPlugins runs the plugin configs under field, which is generators or transformers. They are accumulated like
// resources, so a path may be a kustomization that builds them.
func (b *builder) runPlugins(
	acc *accumulator, k kustomization, field string, run func(*accumulator, kustomization, value.Value) error,
) error {
	configs := b.newAccumulator()
	var paths []value.Value
	for _, source := range k.Get(field).Items() {
		if !isInlineYAML(source) {
			paths = append(paths, source)
			continue
		}
		docs, err := b.decodeText(source, rejectDuplicates)
		if err != nil {
			return err
		}
		if err := b.addObjects(configs, docs); err != nil {
			return err
		}
	}
	if err := b.addSources(configs, k, paths); err != nil {
		return err
	}
	return tryEach(configs.listIndexes(), func(i int) error {
		r := configs.resources[i]
		kind := r.object.Get("kind")
		pluginType := strings.TrimSuffix(field, "s")
		s := fileSchemas()[kind.Str()]
		if r.id.group != "" || r.id.version != "builtin" || s == nil || !strings.HasSuffix(kind.Str(), pluginType[1:]) {
			return b.newUnsupportedError(kind, "the "+pluginType+" "+r.id.kind).
				Hint("it runs only the %s that are built into Kustomize, and no plugins", field)
		}
		reparsed := roundTripWithDefaultStyles(r.object) // A config is read as a resource first, so yes stays a string.
		config, err := normalizer{builder: b, isLenient: true}.normalize(reparsed, s, r.id.kind)
		if err != nil {
			return err
		}
		step := b.withEventLog(func(config value.Value) error { return run(acc, k, config) })
		return step(config)
	})
}

func (b *builder) runGeneratorPlugin(acc *accumulator, k kustomization, config value.Value) error {
	kind := strings.TrimSuffix(config.Get("kind").Str(), "Generator")
	if kind == "HelmChartInflation" {
		return b.addChart(acc, kustomization{dir: k.dir}, config, config)
	}
	if kind == "IAMPolicy" {
		return b.addGKEServiceAccount(acc, config)
	}
	for _, field := range []string{"name", "namespace"} {
		if metadataValue := config.Get("metadata").Get(field); config.Get(field).Str() == "" && metadataValue.Exists() {
			config = withField(config, field, metadataValue)
		}
	}
	return b.generateResource(acc, k.dir, kind, config.Without("env"))
}

// addGKEServiceAccount adds a ServiceAccount that is bound to a Google Cloud service account.
func (b *builder) addGKEServiceAccount(acc *accumulator, config value.Value) error {
	if config.Get("cloud").Str() != "gke" {
		return b.Origins.Errorf(config, "an IAMPolicyGenerator needs cloud: gke")
	}
	kubernetesAccount, cloudAccount := config.Get("kubernetesService"), config.Get("serviceAccount")
	address := cloudAccount.Get("name").Str() + "@" + cloudAccount.Get("projectId").Str() + ".iam.gserviceaccount.com"
	annotations := value.NewMap(value.Field("iam.gke.io/gcp-service-account", newStringAt(address, cloudAccount))).
		InheritFrom(cloudAccount)
	account := value.NewMap(
		value.Field("apiVersion", newStringAt("v1", config)),
		value.Field("kind", newStringAt("ServiceAccount", config)),
		value.Field("metadata", withField(value.NewMap(kubernetesAccount.Entries()...).InheritFrom(kubernetesAccount),
			"annotations", annotations)))
	return b.addObjects(acc, []value.Value{account.InheritFrom(config)})
}

func (b *builder) runTransformerPlugin(acc *accumulator, k kustomization, config value.Value) error {
	kind := config.Get("kind").Str()
	specs := b.readSpecs(config.Get("fieldSpecs"))
	switch kind {
	case "AnnotationsTransformer":
		return b.setMetadataEntries(acc, kind, config.Get("annotations"), specs)
	case "LabelTransformer":
		return b.setMetadataEntries(acc, kind, config.Get("labels"), specs)
	case "NamespaceTransformer":
		subjects := config.Get("setRoleBindingSubjects")
		if !slices.Contains([]string{"", "defaultOnly", "allServiceAccounts", "none"}, subjects.Str()) {
			return b.Origins.Errorf(subjects, "setRoleBindingSubjects must be defaultOnly, allServiceAccounts or none")
		}
		return b.setNamespace(acc, namespaceOptions{
			namespace:   config.Get("metadata").Get("namespace"),
			specs:       specs,
			unsetOnly:   config.Get("unsetOnly").Bool(),
			subjectMode: subjects.Str(),
		})
	case "PrefixTransformer", "SuffixTransformer", "PrefixSuffixTransformer":
		if !config.Get("fieldSpecs").Exists() {
			return b.Origins.Errorf(config, "a %s needs fieldSpecs", kind)
		}
		if err := b.addAffix(acc, "namePrefix", config.Get("prefix"), specs); err != nil {
			return err
		}
		return b.addAffix(acc, "nameSuffix", config.Get("suffix"), specs)
	case "ImageTagTransformer":
		return b.setImage(acc, config.Get("imageTag"), specs, new(imageIndex))
	case "ReplicaCountTransformer":
		return b.setReplicas(acc, config.Get("replica"), specs)
	case "ReplacementTransformer":
		return tryEach(config.Get("replacements").Items(), func(v value.Value) error {
			return b.applyReplacements(acc, k.dir, v)
		})
	case "PatchTransformer":
		return b.applyPatch(acc, k.dir, config)
	case "PatchJson6902Transformer":
		return b.applyJSON6902(acc, k.dir, config, "jsonOp")
	case "PatchStrategicMergeTransformer":
		sources := config.Get("paths").Items()
		if text := config.Get("patches"); text.Str() != "" {
			sources = append(slices.Clip(sources), text)
		}
		return tryEach(sources, func(v value.Value) error {
			return b.applyStrategicMergePatches(acc, k.dir, v)
		})
	}
	b.addHashSuffixes(acc)
	return nil
}
