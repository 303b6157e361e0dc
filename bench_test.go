package yisp_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"go.yaml.in/yaml/v3"

	"yisp"
)

func repeatNumbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(format, "@", fmt.Sprint(i)))
	}
	return b.String()
}

// newTerraformProject is the main idiom: n module calls, a fold with maps.merge, and a wildcard patch.
func newTerraformProject(n int, call string) fstest.MapFS {
	return files(
		"server.yaml", `&server !lambda
- {name: !string, size: t3.micro}
- resource: {aws_instance: {*name : {ami: ami-1, instance_type: *size, tags: {Name: *name}}}}`,
		"servers.yaml", "!import {base: server.yaml}\n"+repeatNumbered(n, call),
		"index.yaml", `!chain
- !include [servers.yaml]
- !lists.reduce [maps.merge]
- !maps.patch {op: add, path: /resource/*/*/tags/Env, value: prod}`,
	)
}

const (
	tagCall     = "---\n!base.server\nname: node-@\nsize: m5.large\n"
	sExpression = "---\n!yisp\n- *base.server\n- name: node-@\n  size: m5.large\n"
)

// newFleetProject makes three objects for each of n apps.
func newFleetProject(n int) fstest.MapFS {
	return files(
		"apps.json", "["+strings.TrimSuffix(repeatNumbered(n, `{"name": "app-@", "port": 8080, "tag": "1.@"},`), ",")+
			"]",
		"index.yaml", "!import {lib: app.yaml}\n---\n!for [{app: !ref apps.json}, !lib.objects *app]",
		"app.yaml", `&objects !lambda
- {name: !string, port: 80, tag: latest}
- !documents
  - &config !k8s.configmap {name: *name, data: {app.conf: !fmt "port=(*port)\n"}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: &meta {name: *name, labels: &labels {app: *name}}
    spec:
      replicas: 2
      selector: {matchLabels: *labels}
      template:
        metadata: {labels: *labels}
        spec:
          containers:
            - name: app
              image: !fmt "(*name):(*tag)"
              ports: [{containerPort: *port}]
              envFrom: [{configMapRef: {name: *config.metadata.name}}]
  - {apiVersion: v1, kind: Service, metadata: *meta, spec: {selector: *labels, ports: [{port: 80, targetPort: *port}]}}
`)
}

func newBuildJob(b *testing.B, o yisp.Options, format yisp.Format) func() error {
	return func() error {
		result, err := yisp.Build(b.Context(), o)
		if err != nil {
			return err
		}
		return result.Write(b.Context(), io.Discard, yisp.Encoding{Format: format})
	}
}

// reportRatio runs job and base alternately, and reports the time of job as a multiple of that of base.
func reportRatio(b *testing.B, unit string, job, base func() error) {
	var durations [2]time.Duration
	for b.Loop() {
		for i, run := range []func() error{job, base} {
			start := time.Now()
			if err := run(); err != nil {
				b.Fatal(err)
			}
			durations[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(durations[0])/float64(b.N), "ns/op")
	b.ReportMetric(float64(durations[0])/float64(durations[1]), unit)
}

func BenchmarkAgainstParsing(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			fsys := newTerraformProject(n, tagCall)
			reportRatio(b, "parses", newBuildJob(b, yisp.Options{FS: fsys}, yisp.JSON), func() (err error) {
				for d := yaml.NewDecoder(bytes.NewReader(fsys["servers.yaml"].Data)); err == nil; {
					err = d.Decode(new(yaml.Node))
				}
				if errors.Is(err, io.EOF) {
					return nil
				}
				return err
			})
		})
	}
}

// BenchmarkAgainstBuilding times other jobs on 6,000 objects, or on 1,000 files, as multiples of a build.
func BenchmarkAgainstBuilding(b *testing.B) {
	o := yisp.Options{FS: newFleetProject(2000)}
	build := newBuildJob(b, o, yisp.YAML)
	b.Run("unchecked", func(b *testing.B) {
		reportRatio(b, "builds", newBuildJob(b, yisp.Options{FS: o.FS, DisableTypeCheck: true}, yisp.YAML), build)
	})
	b.Run("explain", func(b *testing.B) {
		reportRatio(b, "builds", func() error {
			_, err := yisp.Explain(b.Context(), o, ".", "Deployment/app-7:spec.replicas")
			return err
		}, build)
	})
	b.Run("diff", func(b *testing.B) {
		fsys := newFleetProject(2000)
		const patch = "{target: Deployment/app-1*, patch: {spec: {replicas: 3}}}"
		fsys["patched.yaml"] = newFile("!k8s.patch [!include [index.yaml], " + patch + "]")
		reportRatio(b, "builds", func() error {
			d, err := yisp.Diff(b.Context(), yisp.Options{FS: fsys}, ".", "patched.yaml")
			if err == nil {
				d.Text(false)
			}
			return err
		}, build)
	})
	b.Run("check", func(b *testing.B) {
		fsys := newFleetProject(0)
		fsys["index.yaml"].Data = []byte("!include apps/*.yaml")
		for i := range 1000 {
			program := fmt.Sprintf("!import {lib: ../app.yaml}\n---\n!lib.objects {name: app-%d}", i)
			fsys[fmt.Sprintf("apps/%d.yaml", i)] = newFile(program)
		}
		o := yisp.Options{Dir: b.TempDir()}
		if err := os.CopyFS(o.Dir, fsys); err != nil {
			b.Fatal(err)
		}
		reportRatio(b, "builds", func() error {
			_, err := yisp.Check(b.Context(), o)
			return err
		}, newBuildJob(b, o, yisp.YAML))
	})
}

func newFile(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func newCommentsProject(n int) fstest.MapFS {
	return files("index.yaml", repeatNumbered(n, "# above\nk@: # beside\n  - x # item\n"))
}

// newLargeCRDProject is a CRD with n described fields, and one object of its kind.
func newLargeCRDProject(n int) fstest.MapFS {
	field := "      f@: {type: string, description: " + strings.Repeat("word ", 50) + "},\n"
	return files("index.yaml", `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.x.example}
spec:
  group: x.example
  scope: Cluster
  names: {kind: A, plural: as}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
`+repeatNumbered(n, field)+`    }}}}
---
{apiVersion: x.example/v1, kind: A, metadata: {name: a}, f1: a}`)
}

func newDeepIncludesProject(n int) fstest.MapFS {
	fsys := files("index.yaml", "!ref 0.yaml", fmt.Sprint(n, ".yaml"), "{}")
	for i := range n {
		fsys[fmt.Sprint(i, ".yaml")] = newFile(fmt.Sprintf("!maps.merge [!ref %d.yaml, {k%d: 1}]", i+1, i))
	}
	return fsys
}

// newEnvironmentsProject overlays one small fleet many times.
func newEnvironmentsProject(n int) fstest.MapFS {
	const overlay = "---\n!chain [!include [base.yaml], !k8s.namespace e@, !k8s.labels {env: e@}]\n"
	fsys := newFleetProject(10)
	fsys["base.yaml"] = fsys["index.yaml"]
	fsys["index.yaml"] = newFile(repeatNumbered(n/20, overlay))
	return fsys
}

func newJSONPatchesProject(n int) fstest.MapFS {
	const operations = `  - {op: replace, path: /m/k@, value: 1}
  - {op: remove, path: /l/name=k@}
  - {op: add, path: /l/-, value: 1}
`
	target := "- m: {" + repeatNumbered(n, "k@: 0, ") + "}\n  l: [" + repeatNumbered(n, "{name: k@}, ") + "]\n"
	return files("index.yaml", "!maps.patch\n"+target+"-\n"+repeatNumbered(n, operations))
}

const (
	configMap      = "  - {apiVersion: v1, kind: ConfigMap, metadata: {name: c@}}\n"
	configMapPatch = "  - {kind: ConfigMap, metadata: {name: c@}, data: {a: b}}\n"
)

func newObjectPatchesProject(n int) fstest.MapFS {
	return files("index.yaml", "!k8s.patch\n-\n"+repeatNumbered(n, configMap)+"-\n"+repeatNumbered(n, configMapPatch))
}

func newFoldedPatchesProject(n int) fstest.MapFS {
	return files("index.yaml", "!lists.reduce\n-\n"+repeatNumbered(n, configMapPatch)+"- k8s.patch\n-\n"+
		repeatNumbered(n, configMap))
}

// BenchmarkGrowth times each kind of job at ten times its size, as a multiple of the small one.
func BenchmarkGrowth(b *testing.B) {
	jobs := []struct {
		name     string
		format   yisp.Format
		generate func(n int) fstest.MapFS
	}{
		{"tag-calls", yisp.JSON, func(n int) fstest.MapFS { return newTerraformProject(n, tagCall) }},
		{"s-expressions", yisp.JSON, func(n int) fstest.MapFS { return newTerraformProject(n, sExpression) }},
		{"yaml", yisp.YAML, newFleetProject},
		{"json", yisp.JSON, newFleetProject},
		{"kyaml", yisp.KYAML, newFleetProject},
		{"comments", yisp.YAML, newCommentsProject},
		{"crd", yisp.YAML, newLargeCRDProject},
		{"deep-includes", yisp.YAML, newDeepIncludesProject},
		{"environments", yisp.YAML, newEnvironmentsProject},
		{"patches", yisp.JSON, newJSONPatchesProject},
		{"k8s.patch", yisp.YAML, newObjectPatchesProject},
		{"k8s.patch-fold", yisp.YAML, newFoldedPatchesProject},
	}
	for _, job := range jobs {
		b.Run(job.name, func(b *testing.B) {
			large := newBuildJob(b, yisp.Options{FS: job.generate(20_000)}, job.format)
			small := newBuildJob(b, yisp.Options{FS: job.generate(2000)}, job.format)
			reportRatio(b, "times", large, small)
		})
	}
}
