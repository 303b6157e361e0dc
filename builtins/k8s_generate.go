package builtins

import (
	"slices"

	"yisp/eval"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/overlay"
	"yisp/internal/limit"
	"yisp/loader"
	"yisp/value"
)

// This file implements k8s.configmap and k8s.secret, which generate an object from files and data.

func generatorParams(extra ...eval.Param) params {
	fields := params{
		arg("name", value.Strings),
		optional("namespace", value.Strings),
		optional("labels", value.Maps),
		optional("annotations", value.Maps),
		optional("data", value.Maps),
		withPathUse(optional("files", value.Strings|value.Lists), eval.PathUse{Access: eval.ReadBytes, Glob: true}),
		withPathUse(optional("envs", value.Strings|value.Lists), eval.PathUse{Access: eval.ReadBytes}),
		optional("hash", value.Bools),
	}
	return params{optionsParam(append(fields, extra...)...)}
}

// newGeneratorBuiltin returns the builtin that generates a ConfigMap or a Secret.
func (l *library) newGeneratorBuiltin(kind string) func(call) (result, error) {
	return func(c call) (result, error) {
		files, err := readDataFiles(c, c.Args[0].Get("files").OrNull())
		if err != nil {
			return fail(err)
		}
		const overheadEntries = 16 // roughly, for the object around the data
		if err := c.Meter.Charge(overheadEntries * limit.EntrySteps); err != nil {
			return fail(err)
		}
		o := l.newOverlay(c, "generated")
		options := c.Args[0]
		literals, err := o.ToStringMap(options.Get("data"), "data")
		if err != nil {
			return fail(err)
		}
		variables, err := readEnvFiles(c, options.Get("envs").OrNull())
		if err != nil {
			return fail(err)
		}
		data := slices.Concat(variables, literals.Entries(), files)
		generator := overlay.Generator{Kind: kind, Options: options, Data: data, Origin: value.Origin(c.Pos())}
		object, err := o.Generate(generator)
		if err != nil {
			return fail(err)
		}
		if hash := options.Get("hash"); hash.Kind() == value.Bool && !hash.Bool() {
			return object, nil
		}
		name := o.AppendHash(options.Get("name"), object)
		return manifest.SetPath(object, []string{"metadata", "name"}, name), c.Meter.Charge(object.ExpandedSize())
	}
}

// readEnvFiles reads a generator's env files.
func readEnvFiles(c call, paths value.Value) (variables []value.Entry, err error) {
	err = forEachPath(c, []value.Value{paths}, func(pathLiteral value.Value) error {
		name, err := c.Loader.Locate(getBaseDir(c, pathLiteral), pathLiteral.Str(), false)
		if err != nil {
			return err
		}
		read, err := overlay.ReadEnv(c.Thread, name)
		variables = append(variables, read...)
		return err
	})
	return variables, err
}

// readDataFiles reads the files that a generator's patterns match. Each pattern must match at least one.
func readDataFiles(c call, patterns value.Value) (files []value.Entry, err error) {
	err = forEachPath(c, []value.Value{patterns}, func(pattern value.Value) error {
		matches, err := matchFiles(c.Loader, getBaseDir(c, pattern), pattern.Str())
		if err != nil {
			return err
		}
		if len(matches) == 0 {
			return newNoMatchError(pattern.Str())
		}
		for _, m := range matches {
			content, err := readFile(c, m.Name)
			if err != nil {
				return err
			}
			key := value.NewString(loader.BaseName(m.Path)).At(value.Origin(c.Origins.Pos(pattern)))
			files = append(files, value.Entry{
				Key: key, Value: value.NewString(value.UnsafeString(content)).At(key.Origin()),
			})
		}
		return nil
	})
	return files, err
}
