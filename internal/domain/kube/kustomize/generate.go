package kustomize

import (
	"slices"
	"strings"

	"yisp/internal/domain/kube/overlay"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/internal/traverse"
	"yisp/loader"
	"yisp/value"
)

func (b *builder) runGenerators(acc *accumulator, k kustomization) error {
	for _, kind := range []string{"ConfigMap", "Secret"} {
		err := tryEach(k.Get(generatorFieldName(kind)).Items(), func(entry value.Value) error {
			return b.generateResource(acc, k.dir, kind,
				withField(entry, "options", mergeOptions(k.Get("generatorOptions"), entry)))
		})
		if err != nil {
			return err
		}
	}
	err := tryEach(k.Get("helmCharts").Items(), func(chart value.Value) error {
		return b.addChart(acc, k, chart, k.Get("helmGlobals"))
	})
	if err != nil {
		return err
	}
	return b.runPlugins(acc, k, "generators", b.runGeneratorPlugin)
}

// generatorFieldName returns the kustomization field that generates kind.
func generatorFieldName(kind string) string {
	return strings.ToLower(kind[:1]) + kind[1:] + "Generator"
}

// mergeOptions merges the options of the generator entry with global. The generator's labels and annotations take
// precedence, and a flag is set if either sets it.
func mergeOptions(global, entry value.Value) value.Value {
	options := value.NewMap(entry.Get("options").Entries()...)
	for _, e := range global.Entries() {
		if e.Value.Kind() == value.Map {
			options = withField(options, e.Name(), mergeMaps(e.Value, options.Get(e.Name())))
		} else if e.Value.Bool() {
			options = options.With(e)
		}
	}
	return options
}

// mergeMaps returns the entries of both maps, where later takes precedence. Either may be None.
func mergeMaps(earlier, later value.Value) value.Value {
	if earlier.Len() == 0 {
		return later
	}
	for _, e := range later.Entries() {
		earlier = earlier.With(e)
	}
	return earlier
}

// generateResource adds a ConfigMap or a Secret, or merges it into or replaces an existing one.
func (b *builder) generateResource(acc *accumulator, dir, kind string, entry value.Value) error {
	if entry.Get("name").Str() == "" {
		return b.Origins.Errorf(entry, "a generator needs a name")
	}
	if err := b.Meter.Charge(operationSteps + limit.CopyCost(entry)); err != nil {
		return err
	}
	data, err := b.readGeneratorData(dir, entry)
	if err != nil {
		return err
	}
	options := mergeMaps(entry, entry.Get("options"))
	for _, field := range []string{"namespace", "labels", "annotations"} {
		if option := options.Get(field); option.Str() == "" && option.Len() == 0 {
			options = options.Without(field)
		}
	}
	o := b.newOverlay("merged", generatorFieldName(kind), entry)
	object, err := o.Generate(overlay.Generator{Kind: kind, Options: options, Data: data, Origin: entry.Origin()})
	if err != nil {
		return err
	}
	r := resource{object: object, id: b.readResourceID(object)}
	r.isGenerated = true
	r.needsHash = !options.Get("disableNameSuffixHash").Bool()

	behavior := entry.Get("behavior")
	found := acc.findByID(r.id.name, func(id resourceID) bool { return id == r.id })
	switch modifiesExisting := behavior.Str() == "merge" || behavior.Str() == "replace"; {
	case modifiesExisting && len(found) == 1:
		b.mergeGenerated(acc, found[0], r, behavior, o.Op)
		return nil
	case modifiesExisting:
		return b.Origins.Errorf(behavior, "%s needs one %s to modify, but there are %d", behavior.Str(), r,
			len(found)).
			Suggest(r.id.name, acc.findSimilarNames(r.id.name, func(g gvk) bool { return g.kind == kind }))
	case len(found) > 0:
		return b.Origins.Errorf(entry, "there is already a %s", r).
			AddRelated(b.Origins.Pos(acc.resources[found[0]].object), "the other").
			Hint("add behavior: merge or behavior: replace")
	case behavior.Str() != "" && behavior.Str() != "create":
		b.Warn(b.Origins.Errorf(behavior, "Kustomize treats any behavior other than merge and replace as create"))
	}
	return b.addResource(acc, r)
}

// mergeGenerated merges generated into the resource at index, or replaces that, according to behavior. The resource
// keeps its name and resourceBuildAnnotations.
func (b *builder) mergeGenerated(
	acc *accumulator, index int, generated resource, behavior value.Value, op *provenance.Op,
) {
	r := acc.resources[index]
	b.charge(r.object.ExpandedSize() * walkSteps)
	old, object := b.unshareFields(r.object), generated.object
	mergeEntries := func(earlier, later value.Value) value.Value {
		for _, e := range later.Entries() {
			later = withField(later, e.Name(), b.Origins.Overwrite(earlier.Get(e.Name()), e.Value, op))
		}
		return mergeMaps(stringifyValues(earlier), later)
	}
	for _, field := range []string{"data", "binaryData"} {
		data := object.Get(field)
		if behavior.Str() == "merge" {
			data = mergeEntries(traverse.MapLeaves(old.Get(field), replaceNullWithEmpty), data)
		} else if data.Exists() {
			object = withField(object, field, b.Origins.Overwrite(old.Get(field), data, op.WithVerb("replaced")))
			continue
		}
		if data.Len() > 0 {
			object = withField(object, field, data)
		} else {
			object = object.Without(field)
		}
	}
	for _, field := range []string{"labels", "annotations"} {
		object = editMetadata(object, field, func(own value.Value) value.Value {
			return mergeEntries(old.Get("metadata").Get(field), own)
		})
	}
	metadata := withField(object.Get("metadata"), "name", old.Get("metadata").Get("name")).Without("namespace")
	object = restoreName(withField(object, "metadata", metadata), old.Get("metadata"))
	for _, field := range []string{"type", "immutable", "stringData"} {
		oldValue := old.Get(field)
		isDefault := object.Get(field).Str() == "Opaque" && oldValue.Str() != "Opaque"
		if !oldValue.Is(value.Absent) && (isDefault || !object.Get(field).Exists()) && behavior.Str() == "merge" {
			b.Warn(b.Origins.Errorf(behavior, "Kustomize drops the %s of %s here", field, r).
				AddRelated(b.Origins.Pos(oldValue), "the value that is lost"))
		}
	}
	r.isGenerated = true
	r.needsHash = r.needsHash && generated.needsHash
	b.storeResource(acc, index, r, object)
}

func replaceNullWithEmpty(v value.Value) value.Value {
	if v.Kind() == value.Null {
		return newStringAt("", v)
	}
	return v
}

// readGeneratorData returns the entries from a generator's env files, literals and files.
func (b *builder) readGeneratorData(dir string, entry value.Value) ([]value.Entry, error) {
	var data []value.Entry
	envs := slices.Clip(entry.Get("envs").Items())
	if env := entry.Get("env"); env.Str() != "" {
		envs = append(envs, env)
	}
	for _, env := range envs {
		name, err := b.locateFile(dir, env)
		if err != nil {
			return nil, err
		}
		if err := b.checkEnvEncoding(name, env); err != nil {
			return nil, err
		}
		variables, err := overlay.ReadEnv(b.Thread, name)
		if err != nil {
			return nil, b.locateError(env, err)
		}
		data = append(data, variables...)
	}
	for _, literal := range entry.Get("literals").Items() {
		key, text, found := strings.Cut(literal.Str(), "=")
		if !found || key == "" {
			return nil, b.Origins.Errorf(literal, "a literal must have the form KEY=VALUE")
		}
		if len(text) >= 2 && text[0] == text[len(text)-1] && (text[0] == '"' || text[0] == '\'') {
			text = text[1 : len(text)-1]
		}
		data = append(data, value.Field(key, value.NewString(text).At(literal.Origin())))
	}
	for _, source := range entry.Get("files").Items() {
		file, err := b.readDataFile(dir, source)
		if err != nil {
			return nil, err
		}
		data = append(data, file)
	}
	for i, e := range data {
		data[i].Value = newStringAt(e.Value.Str(), e.Value)
	}
	return data, nil
}

// checkEnvEncoding rejects the env file name, which the kustomization lists at path, if it has bytes that the loader
// normalizes and Kustomize treats as part of a variable.
func (b *builder) checkEnvEncoding(name string, path value.Value) error {
	content, err := b.readBytes(name, path)
	if err != nil {
		return err
	}
	switch text := strings.TrimSuffix(value.UnsafeString(content), "\r"); {
	case strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
		return b.newUnsupportedError(path, "an env file whose lines end in a lone carriage return (CR)").
			Hint("Kustomize reads it as one line; save it with LF or CRLF line endings")
	case strings.Contains(text, "\n\ufeff"):
		return b.newUnsupportedError(path, "an env file that has a byte order mark after its first line").
			Hint("Kustomize reads the mark as part of a key; remove it")
	}
	return nil
}

// readBytes returns the content of the file name, which the kustomization lists at path.
func (b *builder) readBytes(name string, path value.Value) ([]byte, error) {
	content, err := b.Loader.ReadFile(name)
	if err == nil {
		err = b.Meter.Charge(fileSteps + int64(len(content))/value.BytesPerStep*loadSteps)
	}
	return content, b.locateError(path, err)
}

// parseFileSource parses an item of a generator's files. An equals sign in the query of a URL is not a separator.
func parseFileSource(source string) (key, file string) {
	key, file, hasKey := strings.Cut(source, "=")
	if !hasKey || strings.Contains(key, "?") {
		return loader.BaseName(source), source
	}
	return key, file
}

func (b *builder) readDataFile(dir string, source value.Value) (value.Entry, error) {
	key, file := parseFileSource(source.Str())
	beforeQuery, _, _ := strings.Cut(file, "?")
	if key == "" || file == "" || strings.Contains(beforeQuery, "=") {
		return value.Entry{}, b.Origins.Errorf(source, "a file must have the form PATH or KEY=PATH")
	}
	name, err := b.locateFile(dir, newStringAt(file, source))
	if err != nil {
		return value.Entry{}, err
	}
	content, err := b.readBytes(name, source)
	return value.Field(key, value.NewString(value.UnsafeString(content)).At(source.Origin())), err
}
