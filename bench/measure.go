package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxTimePerJob is the total time after which a job is not run again. A run of seconds has little variance.
const maxTimePerJob = 10 * time.Second

// A measurement is the time and memory that one process used.
type measurement struct {
	duration time.Duration
	memory   int64 // at its peak, in bytes
}

// A job is one process to time.
type job struct {
	dir   string
	args  []string // a tool's name and its arguments
	stdin string
	// hasEmptyPath is set for a job that must not find programs on PATH, as Kustomize would start git.
	hasEmptyPath bool
	// outputDir is the directory that the job writes into, if any. It is emptied before each run, or a tool could skip
	// the files that are up to date.
	outputDir string
}

func (c command) newJob(dir string) job { return job{dir: dir, args: c.args()} }

// configureCommand sets the directory and the input of cmd. It prevents Helm from reading the user's kubeconfig.
func (j job) configureCommand(cmd *exec.Cmd) {
	cmd.Dir = j.dir
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+os.DevNull)
	if j.hasEmptyPath {
		cmd.Env = append(cmd.Env, "PATH="+os.DevNull)
	}
	if j.stdin != "" {
		cmd.Stdin = strings.NewReader(j.stdin)
	}
}

// A result has the median measurements of the tools on one workload.
type result struct {
	name       string
	yispCost   measurement // of yisp
	peers      []peerCost
	scaledCost measurement // of yisp at scaleFactor times the size, or zero
	// isWholeRepository is set for a result that counts towards the mean over repositories.
	isWholeRepository bool
}

// peerCost is another tool's measurement for the same job.
type peerCost struct {
	tool string
	measurement
}

// runJob runs a job once, with its standard output going to a file.
func (t toolPaths) runJob(j job, output string) (measurement, error) {
	if j.outputDir != "" {
		if err := recreateDir(j.outputDir); err != nil {
			return measurement{}, err
		}
	}
	cmd := exec.Command(t["meter"], append([]string{output, t[j.args[0]]}, j.args[1:]...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	j.configureCommand(cmd)
	report, err := cmd.Output()
	if err != nil {
		return measurement{}, fmt.Errorf("%.200s, in %s: %w\n%s", strings.Join(j.args, " "), j.dir, err, &stderr)
	}
	var c measurement
	if _, err := fmt.Sscan(string(report), &c.duration, &c.memory); err != nil {
		return measurement{}, fmt.Errorf("the meter's report on %s: %w", j.args[0], err)
	}
	return c, nil
}

func recreateDir(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}

// measureMedians interleaves the runs of jobs, so that a load spike affects all of them.
func (t toolPaths) measureMedians(runCount int, jobs ...job) ([]measurement, error) {
	samples := make([][]measurement, len(jobs))
	spent := make([]time.Duration, len(jobs))
	for range runCount {
		for i, j := range jobs {
			if spent[i] > maxTimePerJob {
				continue
			}
			c, err := t.runJob(j, os.DevNull)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
			spent[i] += c.duration
		}
	}
	costs := make([]measurement, len(jobs))
	for i := range costs {
		costs[i] = medianCost(samples[i])
	}
	return costs, nil
}

// verifyOutputs checks that each peer outputs the same data as yisp. It also warms the file cache.
func (t toolPaths) verifyOutputs(w workload, dir string) error {
	yispOutput := filepath.Join(dir, "yisp.out")
	if _, err := t.runJob(w.yisp.newJob(dir), yispOutput); err != nil {
		return err
	}
	for _, p := range w.peers {
		if p.isValidator {
			continue // Each of its runs fails if it rejects the output.
		}
		peerOutput := filepath.Join(dir, p.command.tool()+".out")
		if _, err := t.runJob(p.command.newJob(dir), peerOutput); err != nil {
			return err
		}
		if err := compareFiles(yispOutput, peerOutput); err != nil {
			return fmt.Errorf("%s: yisp and %s differ: %w", w.name, p.command.tool(), err)
		}
	}
	return nil
}

// measureWorkload writes a workload under root, and times every tool on it.
func (t toolPaths) measureWorkload(w workload, root string, runCount int) (result, error) {
	if err := w.generateAll(root); err != nil {
		return result{}, err
	}
	baseDir, scaled := w.getInputDirs(root)
	for _, step := range w.setup {
		if _, err := t.runJob(step.newJob(baseDir), os.DevNull); err != nil {
			return result{}, err
		}
	}
	if err := t.verifyOutputs(w, baseDir); err != nil {
		return result{}, err
	}
	jobs := []job{w.yisp.newJob(baseDir)}
	for _, p := range w.peers {
		jobs = append(jobs, p.command.newJob(baseDir))
	}
	if w.hasScaledVariant {
		jobs = append(jobs, w.yisp.newJob(scaled))
	}
	costs, err := t.measureMedians(runCount*max(w.runCountMultiplier, 1), jobs...)
	if err != nil {
		return result{}, err
	}
	r := result{name: w.name, yispCost: costs[0]}
	for i, p := range w.peers {
		r.peers = append(r.peers, peerCost{p.command.tool(), costs[1+i]})
	}
	if w.hasScaledVariant {
		r.scaledCost = costs[len(costs)-1]
	}
	return r, nil
}

func medianCost(samples []measurement) measurement {
	return measurement{
		duration: median(samples, func(c measurement) time.Duration { return c.duration }),
		memory:   median(samples, func(c measurement) int64 { return c.memory }),
	}
}

func median[T ~int64](samples []measurement, getField func(measurement) T) T {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b measurement) int {
		return cmp.Compare(getField(a), getField(b))
	})
	return (getField(sorted[(len(sorted)-1)/2]) + getField(sorted[len(sorted)/2])) / 2
}
