// Under the race detector the standard library allocates more, as in slices.Concat, so the counts would mislead.

//go:build !race

package yisp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"yisp"
)

// A growthJob is work on an input of size n that could easily become quadratic.
type growthJob struct {
	name     string
	generate func(n int) fstest.MapFS
	run      func(context.Context, yisp.Options) error
}

var growthJobs = []growthJob{
	{"missing-paths", generateMissingPaths, checkAll},
	{"missing-members", generateMissingMembers, checkAll},
	{"missing-arguments", generateMissingArguments, checkAll},
	{"guarded-paths", generateGuardedPaths, checkAll},
	{"warnings-on-one-line", generateWarningsOnOneLine, checkAll},
	{"changes-on-one-line", generateChangesOnOneLine, diffSides},
	{"conditions-on-one-line", generateConditionsOnOneLine, diffSides},
	{"rebound-secrets", generateReboundSecrets, diffSides},
	{"traces-between-files", generateTracesBetweenFiles, buildAll},
	{"settings", generateValuesReads, buildWithSettings},
	{"images", generateImageOverrides, buildAll},
	{"unmatched-targets", generateUnmatchedTargets, buildAll},
	{"tenants-by-prefix", func(n int) fstest.MapFS { return generateTenants(n, "namePrefix") }, buildAll},
	{"tenants-by-namespace", func(n int) fstest.MapFS { return generateTenants(n, "namespace") }, buildAll},
}

// Most quadratic work also allocates, and allocation is deterministic where time is not. BenchmarkGrowthOfJobs covers
// the rest.
func TestAllocationIsLinear(t *testing.T) {
	const n = 100
	// Slices and maps grow in steps, so ten times the input may allocate more than ten times as much.
	const maxRatio = 16
	for _, job := range growthJobs {
		t.Run(job.name, func(t *testing.T) {
			measureAllocation := func(n int) float64 {
				run := job.prepare(t, n)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				if err := run(); err != nil {
					t.Fatal(err)
				}
				runtime.ReadMemStats(&after)
				return float64(after.TotalAlloc - before.TotalAlloc)
			}
			measureAllocation(1) // initializes the process-wide tables
			if ratio := measureAllocation(10*n) / measureAllocation(n); ratio > maxRatio {
				t.Errorf("ten times the input allocates %.0f times as much", ratio)
			}
		})
	}
}

// BenchmarkGrowthOfJobs times each job at ten times its size, as a multiple of the small one.
func BenchmarkGrowthOfJobs(b *testing.B) {
	for _, job := range growthJobs {
		b.Run(job.name, func(b *testing.B) { reportRatio(b, "times", job.prepare(b, 10_000), job.prepare(b, 1000)) })
	}
}

// prepare writes the job's input to the disk, since a MapFS scans all its files for each directory or missing name.
func (job growthJob) prepare(t testing.TB, n int) func() error {
	dir := t.TempDir()
	for name, file := range job.generate(n) {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file.Data, 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	return func() error { return job.run(t.Context(), yisp.Options{Dir: dir, Root: dir, Log: io.Discard}) }
}

func checkAll(ctx context.Context, o yisp.Options) error {
	_, err := yisp.Check(ctx, o)
	return err
}

func buildAll(ctx context.Context, o yisp.Options) error {
	_, err := yisp.Build(ctx, o)
	return err
}

// buildWithSettings sets each value that generateValuesReads reads.
func buildWithSettings(ctx context.Context, o yisp.Options) error {
	program, err := os.ReadFile(filepath.Join(o.Dir, "index.yaml"))
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(program)) {
		key, _, _ := strings.Cut(line, ":")
		o.Values = append(o.Values, yisp.Set(key+"=1"))
	}
	return buildAll(ctx, o)
}

func diffSides(ctx context.Context, o yisp.Options) error {
	differences, err := yisp.Diff(ctx, o, "old.yaml", "new.yaml")
	if err == nil {
		differences.Text(false)
	}
	return err
}

// newSidesFS returns text as two files, which differ in the replacement of each §.
func newSidesFS(text string) fstest.MapFS {
	return files("old.yaml", strings.ReplaceAll(text, "§", "old"), "new.yaml", strings.ReplaceAll(text, "§", "new"))
}

// addNumberedFiles adds n files to fsys. In name and text, @ expands to the index.
func addNumberedFiles(fsys fstest.MapFS, n int, name, text string) fstest.MapFS {
	for i := range n {
		number := fmt.Sprint(i)
		fsys[strings.ReplaceAll(name, "@", number)] = newFile(strings.ReplaceAll(text, "@", number))
	}
	return fsys
}

func generateMissingPaths(n int) fstest.MapFS {
	return addNumberedFiles(files(), n, "file-@.yaml", "!ref fiel-@.yaml")
}

func generateMissingMembers(n int) fstest.MapFS {
	return files(
		"lib.yaml", "!let\n"+repeatNumbered(n, "name-@: 1\n"),
		"index.yaml", "!import {lib: lib.yaml}\n---\n"+repeatNumbered(n, "- *lib.nmae-@\n"),
	)
}

func generateMissingArguments(n int) fstest.MapFS {
	return files("index.yaml", "!include\n"+repeatNumbered(n, "- missing-@.yaml\n"))
}

func generateGuardedPaths(n int) fstest.MapFS {
	return files("index.yaml", repeatNumbered(n, "- !when [!files.exists f@.yaml, !ref f@.yaml]\n"))
}

func generateWarningsOnOneLine(n int) fstest.MapFS {
	return files("index.yaml", "{"+repeatNumbered(n, "é@: yes, ")+"}")
}

func generateValuesReads(n int) fstest.MapFS {
	return files("index.yaml", repeatNumbered(n, "k@: *values.k@\n"))
}

func generateChangesOnOneLine(n int) fstest.MapFS {
	return newSidesFS("{" + repeatNumbered(n, "é@: §, ") + "}")
}

func generateConditionsOnOneLine(n int) fstest.MapFS {
	return newSidesFS("a: &a §\nb: {" + repeatNumbered(n, "k@: !if [!eq [*a, old], 1, 2], ") + "}")
}

func generateReboundSecrets(n int) fstest.MapFS {
	return newSidesFS(repeatNumbered(n, "---\na: &a §-@\npassword: !fmt (*a)\n"))
}

func generateTracesBetweenFiles(n int) fstest.MapFS {
	index := repeatNumbered(n, "- {password: !ref secret-@.yaml, port: !trace 80}\n")
	return addNumberedFiles(files("index.yaml", index), n, "secret-@.yaml", "made-up-@")
}

const podAndConfigMap = `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c@}}
---
apiVersion: v1
kind: Pod
metadata: {name: p@}
spec: {containers: [{name: a, image: example.com/app-@, envFrom: [{configMapRef: {name: c@}}]}]}
`

func generateKustomizedPods(n int, steps string) fstest.MapFS {
	return files("pods.yaml", repeatNumbered(n, podAndConfigMap), "kustomization.yaml",
		"resources: [pods.yaml]\n"+steps)
}

func generateImageOverrides(n int) fstest.MapFS {
	images := repeatNumbered(n, "- {name: example.com/app-@, newTag: v2}\n")
	return generateKustomizedPods(n, "images:\n"+images)
}

func generateUnmatchedTargets(n int) fstest.MapFS {
	patches := repeatNumbered(n, "- {target: {name: gone-@}, patch: '[{op: add, path: /a, value: 1}]'}\n")
	return generateKustomizedPods(n, "patches:\n"+patches)
}

// generateTenants includes one base n times, and distinguishes the copies by field, a key of the kustomization.
func generateTenants(n int, field string) fstest.MapFS {
	fsys := files(
		"base/pods.yaml", repeatNumbered(1, podAndConfigMap),
		"base/kustomization.yaml", "resources: [pods.yaml]",
		"kustomization.yaml", "resources:\n"+repeatNumbered(n, "- t@\n"),
	)
	return addNumberedFiles(fsys, n, "t@/kustomization.yaml", "resources: [../base]\n"+field+": t@")
}
