package kustomize

import (
	"cmp"
	"path"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/helm"
	"yisp/internal/format/emit"
	"yisp/internal/traverse"
	"yisp/value"
)

// addChart renders entry, an item of helmCharts. globals specifies the chart directory.
func (b *builder) addChart(acc *accumulator, k kustomization, entry, globals value.Value) error {
	pos := b.Origins.Pos(entry)
	if err := b.options.AllowProgram(helm.Program); err != nil {
		return diag.AsList(pos, err)
	}
	for _, unsupported := range []value.Entry{entry.Entry("devel"), globals.Entry("configHome")} {
		if unsupported.Value.Bool() || unsupported.Value.Str() != "" {
			return b.newUnsupportedError(unsupported.Key, unsupported.Name())
		}
	}
	name, repo, version := entry.Get("name").Str(), entry.Get("repo").Str(), entry.Get("version").Str()
	if name == "" {
		return b.Origins.Errorf(entry, "a chart needs a name")
	}
	// Kustomize downloads a chart into this directory, and reuses an existing one.
	dir := cmp.Or(globals.Get("chartHome").Str(), "charts")
	if repo != "" && version != "" {
		dir = path.Join(dir, name+"-"+version)
	}
	dir = path.Join(dir, name)
	if repo == "" || b.Loader.ExistsUntracked(k.dir, dir) {
		name, repo, version = dir, "", ""
	} else {
		dir = ""
	}
	chart, err := helm.LocateChart(b.Loader, k.dir, name, repo)
	if err != nil {
		return diag.AsList(pos, err)
	}
	values, err := b.readChartValues(k.dir, dir, entry)
	if err != nil {
		return err
	}
	apiVersions := toStringSlice(entry.Get("apiVersions"))
	if len(apiVersions) == 0 {
		apiVersions = b.options.Cluster.APIs
	}
	objects, err := helm.Render(b.Thread, pos, helm.Options{
		Chart:        chart,
		Version:      version,
		Release:      entry.Get("releaseName").Str(),
		NameTemplate: entry.Get("nameTemplate").Str(),
		Namespace:    cmp.Or(entry.Get("namespace").Str(), k.chartNamespace),
		Values:       values,
		KubeVersion:  cmp.Or(entry.Get("kubeVersion").Str(), b.options.Cluster.Version),
		APIVersions:  apiVersions,
		IncludeCRDs:  entry.Get("includeCRDs").Bool(),
		SkipTests:    entry.Get("skipTests").Bool(),
		SkipHooks:    entry.Get("skipHooks").Bool(),
		Parse:        b.parseChartOutput,
	})
	if err != nil {
		return diag.AsList(pos, err)
	}
	rendered := b.NewOp("rendered", "helmCharts", pos)
	for i, object := range objects {
		objects[i] = b.Origins.Overwrite(value.Value{}, object, rendered)
	}
	first := len(acc.resources)
	if err := b.addObjects(acc, objects); err != nil {
		return err
	}
	for i := first; i < len(acc.resources); i++ {
		acc.resources[i].isGenerated = true
		acc.resources[i].isFromChart = true
	}
	return nil
}

// parseChartOutput parses text, which helm rendered from the template at pos, as a resource file.
func (b *builder) parseChartOutput(text string, pos diag.Pos) ([]value.Value, error) {
	file := &diag.File{Name: "the string", Text: text}
	if err := new(diag.FileSet).Add(file); err != nil {
		return nil, err
	}
	d := decoder{policy: rejectDuplicates, mapPos: func(diag.Pos) diag.Pos { return pos }}
	docs, err := d.decodeDocuments(b.Context(), file)
	if err != nil {
		return nil, err
	}
	return docs, b.chargeDocuments(docs)
}

// readChartValues returns the contents of a chart's values files. chartDir is "" for a remote chart.
func (b *builder) readChartValues(dir, chartDir string, entry value.Value) ([]string, error) {
	var texts []string
	files := entry.Get("additionalValuesFiles").Items()
	if entry.Get("valuesInline").Len() > 0 {
		merged, err := b.mergeInlineValues(dir, chartDir, entry)
		if err != nil {
			return nil, err
		}
		texts = append(texts, emit.FormatYAML(b.Context(), b.Origins, merged))
	} else if file := entry.Get("valuesFile"); file.Str() != "" {
		files = append([]value.Value{file}, files...)
	}
	for _, file := range files {
		name, err := b.locateFile(dir, file)
		if err != nil {
			return nil, err
		}
		source, err := b.Loader.ReadSource(name)
		if err != nil {
			return nil, b.locateError(file, err)
		}
		texts = append(texts, source.Text)
	}
	return texts, nil
}

// mergeInlineValues returns valuesInline, merged with the values file according to valuesMerge.
func (b *builder) mergeInlineValues(dir, chartDir string, entry value.Value) (value.Value, error) {
	inline := b.convertYAML11Tree(entry.Get("valuesInline"))
	mode, file := entry.Get("valuesMerge"), entry.Get("valuesFile")
	switch mode.Str() {
	case "replace":
		return inline, nil
	case "", "override", "merge":
	default:
		return inline, b.Origins.Errorf(mode, "valuesMerge must be override, merge or replace")
	}
	if file.Str() == "" && chartDir != "" {
		file = newStringAt(path.Join(chartDir, "values.yaml"), entry)
	}
	fromFile := value.NewMap()
	if file.Str() != "" {
		docs, err := b.readFile(dir, file, keepLastKey)
		if err != nil {
			return inline, err
		}
		fromFile = cmp.Or(value.NewList(docs).Item(0), fromFile)
	} else if mode.Str() == "merge" {
		return inline, b.newUnsupportedError(mode, "valuesMerge: merge for a remote chart with no valuesFile")
	}
	base, override := fromFile, inline
	if mode.Str() == "merge" {
		base, override = inline, fromFile
	}
	o := b.newOverlay("merged", "valuesInline", entry)
	o.Kustomize.Warn = func(*diag.Error) {} // Replacing lists is expected in values.
	merged, err := o.MergeWithSchema(base, override, nil)
	return traverse.MapLeaves(merged, convertYAML11Scalar), err
}
