// Command bench compares yisp with go-jsonnet, ytt, Kustomize and Helm, on Linux or macOS.
// It verifies that they output the same data, times whole processes, and prints a Markdown table.
//
//	go run ./bench
//	go run ./bench -only fleet,start -runs 3
//	go run ./bench -svg docs/performance.svg
//	go run ./bench -keep /tmp/workloads
//
// The workload "repositories" builds the kustomizations in the given directories, or in a generated one.
// It skips those that reference a remote URL or a chart, and those that either tool rejects.
//
//	go run ./bench -only repositories ~/src/manifests ~/src/argo-cd
//
// The workload "checked" times a build with the AWS provider's schemas against tofu validate. The provider
// is large, so it runs only with -aws. It contacts no cloud.
//
//	micromamba create -p /tmp/aws -c conda-forge terraform-provider-aws
//	go run ./bench -only checked -aws /tmp/aws
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// A benchmarkPlan is the parsed command line.
type benchmarkPlan struct {
	workloads []workload
	// includesRepositories is set if that workload is selected. With no repoDirs, it uses a generated repository.
	includesRepositories bool
	repoDirs             []string
	runCount             int
	awsPrefix            string
}

func run() error {
	var p benchmarkPlan
	only := flag.String("only", strings.Join(listWorkloadNames(), ","), "the `workloads` to run")
	flag.IntVar(&p.runCount, "runs", 9,
		"how many times to run each tool; short jobs run more often, and long ones less")
	keep := flag.String("keep", "", "write the workloads into this new `directory`, print their commands, and stop")
	svg := flag.String("svg", "", "draw a chart into this `file`")
	flag.StringVar(&p.awsPrefix, "aws", "", "a conda environment that has the AWS provider, by its absolute `path`")
	flag.Parse()
	if err := p.selectWorkloads(strings.Split(*only, ","), flag.Args()); err != nil {
		return err
	}
	if *keep != "" {
		return p.writeWorkloads(*keep)
	}
	results, err := p.measure()
	if err != nil {
		return err
	}
	fmt.Println(formatTable(results))
	fmt.Printf("Medians of %d runs, or of fewer once a job has taken %s, on %d cores, %s/%s, %s.\n",
		p.runCount, maxTimePerJob, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Println("A ratio is the row over yisp.")
	if *svg == "" {
		return nil
	}
	return os.WriteFile(*svg, []byte(renderChart(results)), 0o644)
}

func listWorkloadNames() []string {
	all := []string{repositoriesName}
	for _, w := range workloads {
		all = append(all, w.name)
	}
	return all
}

func (p *benchmarkPlan) selectWorkloads(selected, dirs []string) error {
	for _, name := range selected {
		if !slices.Contains(listWorkloadNames(), name) {
			return fmt.Errorf("there is no workload %q; there are %s", name, strings.Join(listWorkloadNames(), ", "))
		}
	}
	p.includesRepositories = slices.Contains(selected, repositoriesName)
	p.workloads = slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool {
		return !slices.Contains(selected, w.name) || w.needsAWS && p.awsPrefix == ""
	})
	for _, dir := range dirs {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		p.repoDirs = append(p.repoDirs, absolute)
	}
	switch {
	case len(p.workloads) == 0 && !p.includesRepositories:
		return errors.New("that workload needs -aws")
	case len(dirs) > 0 && !p.includesRepositories:
		return errors.New("directories are for the workload " + repositoriesName)
	case p.runCount < 1:
		return errors.New("-runs must be at least 1")
	}
	return nil
}

// listPeerTools returns the tools that the plan runs in addition to yisp.
func (p benchmarkPlan) listPeerTools() []string {
	var tools []string
	if p.includesRepositories {
		tools = []string{"kustomize", "xargs"}
	}
	for _, w := range p.workloads {
		for _, other := range w.peers {
			tools = append(tools, other.command.tool())
		}
	}
	return tools
}

// prepareRepositories returns the repositories to build. If none was given, it generates one under root.
func (p benchmarkPlan) prepareRepositories(root string) ([]string, error) {
	if !p.includesRepositories || len(p.repoDirs) > 0 {
		return p.repoDirs, nil
	}
	dir := filepath.Join(root, "generated")
	return []string{dir}, generateRepository(generatedApps, generatedCRDs).write(dir)
}

func (p benchmarkPlan) writeWorkloads(root string) error {
	dirs, err := p.prepareRepositories(root)
	if err != nil {
		return err
	}
	if len(dirs) > len(p.repoDirs) {
		fmt.Printf("cd %s && yisp build ./... --out-dir ../rendered --out built.yaml\n", dirs[0])
	}
	for _, w := range p.workloads {
		if err := w.generateAll(root); err != nil {
			return err
		}
		baseDir, scaled := w.getInputDirs(root)
		fmt.Printf("cd %s && %s\n", baseDir, w.yisp)
		for _, other := range w.peers {
			fmt.Printf("cd %s && %s\n", baseDir, other.command)
		}
		if w.hasScaledVariant {
			fmt.Printf("cd %s && %s\n", scaled, w.yisp)
		}
	}
	return nil
}

func (p benchmarkPlan) measure() ([]result, error) {
	root, err := os.MkdirTemp("", "yisp-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(root)
	if p.awsPrefix != "" {
		if err := useProviders(filepath.Join(root, "providers"), p.awsPrefix); err != nil {
			return nil, err
		}
	}
	tools, err := prepareTools(root, p.listPeerTools())
	if err != nil {
		return nil, err
	}
	var results []result
	if p.includesRepositories {
		dirs, err := p.prepareRepositories(root)
		if err != nil {
			return nil, err
		}
		results, err = tools.measureRepositories(dirs, root, p.runCount)
		if err != nil {
			return nil, err
		}
	}
	for _, w := range p.workloads {
		fmt.Fprintln(os.Stderr, "measuring", w.name)
		r, err := tools.measureWorkload(w, root, p.runCount)
		if err != nil {
			return nil, err
		}
		results = append(results, r)
	}
	return results, nil
}
