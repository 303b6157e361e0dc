package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"yisp/internal/parallel"
)

const (
	// repositoriesName is the workload of the rows that build kustomizations.
	repositoriesName = "repositories"
	// minLargeOutputSize is the size in bytes from which a repository's largest build has a row.
	minLargeOutputSize = 1e6
	// medianRunFactor multiplies the runs of the median kustomization, which is too short for a stable measurement.
	medianRunFactor = 5
)

// A kustomization is one that both tools build.
type kustomization struct {
	repoDir    string
	path       string // its directory, relative to repoDir
	output     string // the file with Kustomize's output
	outputSize int64  // of that file
	duration   time.Duration
}

func (k kustomization) name() string { return filepath.Join(filepath.Base(k.repoDir), k.path) }

func (k kustomization) newYispJob() job {
	return job{dir: k.repoDir, args: []string{"yisp", "build", "--root", ".", k.path}}
}

// newKustomizeJob lets Kustomize read the whole repository, as --root lets yisp.
func (k kustomization) newKustomizeJob() job {
	words := []string{"kustomize", "build", "--load-restrictor", "LoadRestrictionsNone", k.path}
	return job{dir: k.repoDir, args: words, hasEmptyPath: true}
}

// measureRepositories times each repository as a whole, each one's largest build, and the median build of them all.
func (t toolPaths) measureRepositories(repoDirs []string, tempDir string, runCount int) ([]result, error) {
	var whole, single []result
	var all []kustomization
	for _, repoDir := range repoDirs {
		fmt.Fprintln(os.Stderr, "measuring", repoDir)
		buildable, err := t.findBuildableKustomizations(repoDir, filepath.Join(tempDir, "survey"))
		if err != nil {
			return nil, err
		}
		r, err := t.measureRepository(buildable, tempDir, runCount)
		if err != nil {
			return nil, err
		}
		whole = append(whole, r)
		all = append(all, buildable...)

		largest := slices.MaxFunc(buildable, func(a, b kustomization) int {
			return cmp.Compare(a.outputSize, b.outputSize)
		})
		if largest.outputSize < minLargeOutputSize {
			continue
		}
		name := fmt.Sprintf("largest: %s, %s", largest.name(), formatMegabytes(largest.outputSize))
		r, err = t.measureAgainstKustomize(name, largest.newYispJob(), largest.newKustomizeJob(), runCount)
		if err != nil {
			return nil, err
		}
		single = append(single, r)
	}
	slices.SortFunc(all, func(a, b kustomization) int { return cmp.Compare(a.duration, b.duration) })
	middle := all[len(all)/2]
	r, err := t.measureAgainstKustomize("median: "+middle.name(), middle.newYispJob(), middle.newKustomizeJob(),
		runCount*medianRunFactor)
	if err != nil {
		return nil, err
	}
	return append(slices.Concat(whole, single), r), nil
}

// findBuildableKustomizations builds each local kustomization once with each tool, and returns those that both build.
func (t toolPaths) findBuildableKustomizations(repoDir, outputs string) ([]kustomization, error) {
	paths, err := findLocalKustomizations(repoDir)
	if err != nil {
		return nil, err
	}
	if err := recreateDir(outputs); err != nil {
		return nil, err
	}
	tried := make([]kustomization, len(paths))
	parallel.ForEach(len(paths), func(i int) {
		output := filepath.Join(outputs, strconv.Itoa(i))
		tried[i] = t.measureTrialBuild(kustomization{repoDir: repoDir, path: paths[i], output: output})
	})
	buildable := slices.DeleteFunc(tried, func(k kustomization) bool { return k.outputSize == 0 })
	if len(buildable) == 0 {
		return nil, fmt.Errorf("%s has no local kustomization that builds", repoDir)
	}
	return buildable, nil
}

// measureTrialBuild sets k.duration and k.outputSize. The size stays zero if either tool rejects k, or its output is
// empty.
func (t toolPaths) measureTrialBuild(k kustomization) kustomization {
	c, err := t.runJob(k.newKustomizeJob(), k.output)
	if err != nil {
		return k
	}
	info, err := os.Stat(k.output)
	if err != nil || info.Size() == 0 {
		return k
	}
	// Validation finds errors that Kustomize accepts, and one failed entry point would fail the whole batch.
	if _, err := t.runJob(k.newYispJob(), os.DevNull); err != nil {
		fmt.Fprintf(os.Stderr, "skipping %s, which yisp rejects\n", k.name())
		return k
	}
	k.duration, k.outputSize = c.duration, info.Size()
	return k
}

// measureRepository times writing one file for each kustomization, and verifies that the files have the same data.
// Kustomize runs one process for each, with as many at a time as there are cores.
func (t toolPaths) measureRepository(buildable []kustomization, tempDir string, runCount int) (result, error) {
	const fileName = "built.yaml"
	repoDir := buildable[0].repoDir
	yispJob := job{dir: repoDir, outputDir: filepath.Join(tempDir, "by-yisp")}
	yispJob.args = []string{"yisp", "build", "--root", ".", "--out-dir", yispJob.outputDir, "--out", fileName, "--each"}

	kustomizeJob := job{dir: repoDir, outputDir: filepath.Join(tempDir, "by-kustomize"), hasEmptyPath: true}
	kustomizeJob.args = []string{"xargs", "-0", "-n", "3", "-P", strconv.Itoa(runtime.NumCPU()),
		t["kustomize"], "build", "--load-restrictor", "LoadRestrictionsNone"}

	var arguments []string
	var size int64
	for i, k := range buildable {
		yispJob.args = append(yispJob.args, k.path)
		arguments = append(arguments, k.path, "-o", filepath.Join(kustomizeJob.outputDir, strconv.Itoa(i)+".yaml"))
		size += k.outputSize
	}
	kustomizeJob.stdin = strings.Join(arguments, "\x00")

	name := fmt.Sprintf("%s: %d kustomizations, %s", filepath.Base(repoDir), len(buildable), formatMegabytes(size))
	r, err := t.measureAgainstKustomize(name, yispJob, kustomizeJob, runCount)
	if err != nil {
		return result{}, err
	}
	for _, k := range buildable {
		if err := compareFiles(filepath.Join(yispJob.outputDir, k.path, fileName), k.output); err != nil {
			return result{}, fmt.Errorf("%s: yisp and Kustomize differ: %w", k.name(), err)
		}
	}
	r.isWholeRepository = true
	return r, nil
}

// measureAgainstKustomize times a yisp job and the equivalent Kustomize job.
func (t toolPaths) measureAgainstKustomize(name string, yispJob, kustomizeJob job, runCount int) (result, error) {
	costs, err := t.measureMedians(runCount, yispJob, kustomizeJob)
	if err != nil {
		return result{}, err
	}
	return result{name: name, yispCost: costs[0], peers: []peerCost{{"kustomize", costs[1]}}}, nil
}
