package kustomize

import (
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/value"
)

// Inspect returns the kustomization file in dir, the files that it lists, and its first error. It skips finalization,
// since dir may be a base, and does not run a component, which needs a parent.
func Inspect(t *eval.Thread, dir string, options Options) (files []string, err error) {
	b := newBuilder(t, options)
	for _, name := range RecognizedFileNames() {
		if t.Loader.HasMatchingFile(dir, []string{name}) {
			own, _ := t.Loader.Locate(dir, name, false) // Reading it reports any failure.
			files = append(files, own)
		}
	}
	k, err := b.loadKustomization(dir, "")
	if err != nil {
		return files, err
	}
	var missing diag.List
	for _, pathValue := range k.listPaths() {
		name, err := b.locateFileOrDir(k.dir, pathValue)
		if err != nil {
			missing = append(missing, diag.AsList(0, err)...)
			continue
		}
		files = append(files, name)
	}
	if len(missing) > 0 || k.isComponent() {
		return files, missing.Err()
	}
	return files, b.accumulate(b.newAccumulator(), k)
}

// listPaths returns every path in k.
func (k kustomization) listPaths() []value.Value {
	var paths []value.Value
	for field := range strings.FieldsSeq("resources bases components configurations generators transformers " +
		"patchesStrategicMerge") {
		paths = append(paths, k.Get(field).Items()...)
	}
	for field := range strings.FieldsSeq("patches patchesJson6902 replacements configMapGenerator secretGenerator " +
		"helmCharts") {
		for _, entry := range k.Get(field).Items() {
			paths = append(paths, entry.Get("path"), entry.Get("env"), entry.Get("valuesFile"))
			paths = slices.Concat(paths, entry.Get("envs").Items(), entry.Get("additionalValuesFiles").Items())
			for _, source := range entry.Get("files").Items() {
				_, file := parseFileSource(source.Str())
				paths = append(paths, newStringAt(file, source))
			}
		}
	}
	paths = append(paths, k.Get("openapi").Get("path"))
	return slices.DeleteFunc(paths, func(path value.Value) bool { return path.Str() == "" || isInlineYAML(path) })
}
