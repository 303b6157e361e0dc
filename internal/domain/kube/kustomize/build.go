// Package kustomize builds a kustomization, and returns the same objects as Kustomize 5.8.1.
//
// A kustomization accumulates resources and runs its generators and transformers on them. A base has its own
// accumulator, and a component uses its parent's. Hashes, name references, vars and order are finalized once, at the
// top level.
package kustomize

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain/kube/overlay"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/limit"
	"yisp/internal/parallel"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/loader"
	"yisp/value"
)

// RecognizedFileNames returns the valid names of a kustomization file.
func RecognizedFileNames() []string {
	return []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
}

// Options configure a build.
type Options struct {
	// AllowProgram is called before a program is run, and an error prevents the run.
	AllowProgram func(program string) error
	// Cluster provides the capabilities for charts. As with Kustomize's flags, a chart's own kubeVersion and
	// apiVersions take precedence.
	Cluster schemas.Cluster
	// OutputCache is nil unless other builds may have the same bases.
	OutputCache *OutputCache
}

// builder is the state of the build of one entry point.
type builder struct {
	*eval.Thread
	options      Options
	openAPI      openAPIState
	patchIndexes patch.Indexes
	sharedFields sharedFields
	// baseCache caches each accumulated base.
	baseCache map[baseKey]*accumulator
	// The caches below keep a component or a base that is included many times from being parsed each time.
	kustomizations map[string]value.Value // by directory
	inlineDocs     map[inlineKey][]value.Value
	regexps        map[string]*limit.Regexp
	configMerges   map[[2]*transformerConfig]*transformerConfig
	configsByDir   map[string]*transformerConfig // by directory
	// dirStack lists the directories whose kustomizations are being accumulated, outermost first.
	dirStack []string
	// transformerEvent is the event log record of the running transformer, if the build is for a diff.
	transformerEvent *provenance.Event
}

// baseKey contains every input that a base's accumulator depends on.
type baseKey struct{ dir, chartNamespace string }

// kustomization is a normalized kustomization file, with the base directory of its paths.
type kustomization struct {
	value.Value
	dir string
	// chartNamespace is its namespace, or else that of the nearest including kustomization that has one.
	chartNamespace string
}

func newBuilder(t *eval.Thread, options Options) *builder {
	return &builder{
		Thread:       t,
		options:      options,
		sharedFields: sharedFields{keys: map[value.Value]bool{}, pendingWrites: map[value.Value]value.Value{}},
		baseCache:    map[baseKey]*accumulator{},

		kustomizations: map[string]value.Value{},
		inlineDocs:     map[inlineKey][]value.Value{},
		regexps:        map[string]*limit.Regexp{},
		configMerges:   map[[2]*transformerConfig]*transformerConfig{},
		configsByDir:   map[string]*transformerConfig{},
	}
}

// Build returns the objects of the kustomization in dir, which is the loader's name for the directory.
func Build(t *eval.Thread, dir string, options Options) ([]value.Value, error) {
	b := newBuilder(t, options)
	k, err := b.loadKustomization(dir, "")
	if err != nil {
		return nil, err
	}
	if metadata := k.Get("buildMetadata"); metadata.Len() > 0 {
		return nil, b.newUnsupportedError(metadata, "buildMetadata").Hint("yisp explain shows where a field comes from")
	}
	acc := b.newAccumulator()
	if err := b.accumulate(acc, k); err != nil {
		return nil, b.locateError(k.Value, err)
	}
	objects, err := b.finalize(acc, k)
	return objects, b.locateError(k.Value, err)
}

// newUnsupportedError returns the error at source for a Kustomize feature that yisp does not implement.
func (b *builder) newUnsupportedError(source value.Value, feature string) *diag.Error {
	return b.Origins.Errorf(source, "yisp does not build a kustomization with %s", feature)
}

// locateError returns err with the position of source, unless it has one. It returns nil if err is nil.
func (b *builder) locateError(source value.Value, err error) error {
	if err == nil {
		return nil
	}
	return diag.AsList(b.Origins.Pos(source), err)
}

// newOverlay returns an Overlay with Kustomize's semantics, which records verb and fieldName in history.
func (b *builder) newOverlay(verb, fieldName string, source value.Value) overlay.Overlay {
	return overlay.Overlay{Editor: &patch.Editor{
		Origins:   b.Origins,
		Meter:     &b.Meter,
		Indexes:   &b.patchIndexes,
		Op:        b.newHistoryOp(verb, fieldName, source),
		Kustomize: &patch.KustomizeMode{Warn: b.Warn, FindSchema: b.findSchema},
	}}
}

// loadKustomization returns the kustomization in dir.
func (b *builder) loadKustomization(dir, outerNamespace string) (kustomization, error) {
	if !b.kustomizations[dir].Exists() {
		normalized, err := b.parseKustomization(dir)
		if err != nil {
			return kustomization{}, err
		}
		b.kustomizations[dir] = normalized
	}
	k := kustomization{Value: b.kustomizations[dir], dir: dir}
	k.chartNamespace = cmp.Or(k.Get("namespace").Str(), outerNamespace)
	return k, b.validateHeader(k)
}

// parseKustomization returns the kustomization file in directory, validated and normalized.
func (b *builder) parseKustomization(directory string) (value.Value, error) {
	isMissing := func(name string) bool { return !b.Loader.HasMatchingFile(directory, []string{name}) }
	names := slices.DeleteFunc(RecognizedFileNames(), isMissing)
	if len(names) != 1 {
		return value.Value{}, diag.Errorf(0, "the directory %s must have exactly one of %s",
			b.Loader.DisplayName(directory), diag.FormatNames(RecognizedFileNames()))
	}
	name, err := b.Loader.Locate(directory, names[0], false)
	if err != nil {
		return value.Value{}, err
	}
	docs, err := b.decodeFile(name, keepLastKey)
	if err != nil {
		return value.Value{}, err
	}
	if len(docs) == 0 {
		return value.Value{}, diag.Errorf(0, "%s is empty", b.Loader.DisplayName(name))
	}
	if len(docs) > 1 {
		b.Warn(b.Origins.Errorf(docs[1], "Kustomize reads only the first document of a kustomization"))
	}
	if err := b.Meter.Charge(docs[0].ExpandedSize() * loadSteps); err != nil {
		return value.Value{}, err
	}
	return normalizer{builder: b}.normalize(docs[0], fileSchemas()["kustomization"], "a kustomization")
}

func (k kustomization) isComponent() bool { return k.Get("kind").Str() == "Component" }

func (b *builder) validateHeader(k kustomization) error {
	if kind := k.Get("kind"); kind.Str() != "" && kind.Str() != "Kustomization" && !k.isComponent() {
		return b.Origins.Errorf(kind, "kind must be Kustomization or Component, not %s", kind.Describe())
	}
	expectedVersion := "kustomize.config.k8s.io/v1beta1"
	if k.isComponent() {
		expectedVersion = "kustomize.config.k8s.io/v1alpha1"
	}
	if version := k.Get("apiVersion"); version.Str() != "" && version.Str() != expectedVersion {
		return b.Origins.Errorf(version, "apiVersion must be %s here", expectedVersion)
	}
	for _, field := range []string{"crds", "validators", "helmChartInflationGenerator"} {
		if entry := k.Entry(field); entry.Value.Len() > 0 {
			return b.newUnsupportedError(entry.Key, field)
		}
	}
	return nil
}

// accumulate adds the resources of k to acc and runs its generators and transformers, in Kustomize's order.
func (b *builder) accumulate(acc *accumulator, k kustomization) error {
	if slices.Contains(b.dirStack, k.dir) {
		return diag.Errorf(0, "the kustomization in %s includes itself", b.Loader.DisplayName(k.dir))
	}
	if err := b.Meter.Charge(kustomizationSteps + int64(len(b.dirStack)) + k.ExpandedSize()); err != nil {
		return err
	}
	b.dirStack = append(b.dirStack, k.dir)
	defer func() { b.dirStack = b.dirStack[:len(b.dirStack)-1] }()
	phases := []func(*accumulator, kustomization) error{
		b.readOpenAPI, b.addResources, b.addConfigurations, b.runGenerators, b.applyComponents,
		b.runTransformers, b.addVars,
	}
	for _, phase := range phases {
		if err := phase(acc, k); err != nil {
			return err
		}
		b.updateScopes(acc)
	}
	return nil
}

// locateFile returns the loader's name for the file at pathValue, relative to dir.
func (b *builder) locateFile(dir string, pathValue value.Value) (string, error) {
	name, err := b.Loader.Locate(dir, pathValue.Str(), false)
	return name, b.locateError(pathValue, err)
}

// readFile returns the documents of the file at pathValue, relative to dir.
func (b *builder) readFile(dir string, pathValue value.Value, policy duplicateKeyPolicy) ([]value.Value, error) {
	name, err := b.locateFile(dir, pathValue)
	if err != nil {
		return nil, err
	}
	docs, err := b.decodeFile(name, policy)
	if err == nil {
		err = b.chargeDocuments(docs)
	}
	return docs, b.locateError(pathValue, err)
}

// locateFileOrDir returns the loader's name for pathValue, relative to dir. A directory is treated as a kustomization
// even if it has an index file.
func (b *builder) locateFileOrDir(dir string, pathValue value.Value) (string, error) {
	name, err := b.Loader.Locate(dir, pathValue.Str(), true)
	if err != nil {
		return "", b.locateError(pathValue, err)
	}
	file := path.Base(filepath.ToSlash(name))
	if strings.HasPrefix(file, "index.") && !b.Loader.IsDir(name) && loader.BaseName(pathValue.Str()) != file {
		return strings.TrimSuffix(name, file), nil
	}
	return name, nil
}

func (b *builder) addResources(acc *accumulator, k kustomization) error {
	return b.addSources(acc, k, slices.Concat(k.Get("resources").Items(), k.Get("bases").Items()))
}

// addSources adds the objects of the files and bases at paths. It decodes the files in parallel first.
func (b *builder) addSources(acc *accumulator, k kustomization, paths []value.Value) error {
	names := make([]string, len(paths))
	for i, pathValue := range paths {
		var err error
		if names[i], err = b.locateFileOrDir(k.dir, pathValue); err != nil {
			return err
		}
	}
	docs, decodeErrors := make([][]value.Value, len(names)), make([]error, len(names))
	strict := newReader(b.Context(), rejectDuplicates)
	parallel.ForEach(len(names), func(i int) {
		if !b.Loader.IsDir(names[i]) {
			docs[i], decodeErrors[i] = b.Decode(names[i], strict)
		}
	})
	for i, name := range names {
		err := b.WithCallSite(b.Origins.Pos(paths[i]), "included from", func() error {
			if b.Loader.IsDir(name) {
				return b.addBase(acc, baseKey{dir: name, chartNamespace: k.chartNamespace})
			}
			if decodeErrors[i] != nil {
				return decodeErrors[i]
			}
			if err := b.chargeDocuments(docs[i]); err != nil {
				return err
			}
			return b.addObjects(acc, docs[i])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) addBase(acc *accumulator, key baseKey) error {
	isRepeated := b.baseCache[key] != nil
	base, err := b.accumulateBase(key)
	if err != nil {
		return err
	}
	for _, i := range base.listIndexes() {
		if isRepeated {
			b.charge(base.resources[i].object.ExpandedSize() * loadSteps)
		}
		if err := b.addResource(acc, base.resources[i]); err != nil {
			return err
		}
	}
	acc.config, err = b.mergeConfigs(acc.config, base.config)
	if err != nil {
		return err
	}
	for _, v := range base.vars {
		if err := b.declareVar(acc, v); err != nil {
			return err
		}
	}
	return b.Meter.Charge(operationSteps)
}

// accumulateBase returns the accumulator of the base key, which it caches.
func (b *builder) accumulateBase(key baseKey) (*accumulator, error) {
	if base := b.baseCache[key]; base != nil {
		return base, nil
	}
	k, err := b.loadKustomization(key.dir, key.chartNamespace)
	if err != nil {
		return nil, err
	}
	if k.isComponent() {
		return nil, b.Origins.Errorf(k.Get("kind"), "a Component belongs under components, not under resources")
	}
	base := b.newAccumulator()
	if err := b.accumulate(base, k); err != nil {
		return nil, err
	}
	b.baseCache[key] = base
	return base, nil
}

func (b *builder) applyComponents(acc *accumulator, k kustomization) error {
	return tryEach(k.Get("components").Items(), func(pathValue value.Value) error {
		dir, err := b.locateFileOrDir(k.dir, pathValue)
		if err != nil {
			return err
		}
		if !b.Loader.IsDir(dir) {
			return b.Origins.Errorf(pathValue, "a component must be a directory, but %s is a file", pathValue.Str())
		}
		return b.WithCallSite(b.Origins.Pos(pathValue), "included from", func() error {
			component, err := b.loadKustomization(dir, k.chartNamespace)
			if err != nil {
				return err
			}
			if !component.isComponent() {
				return b.Origins.Errorf(component.Value, "a kustomization under components needs kind: Component")
			}
			return b.accumulate(acc, component)
		})
	})
}
