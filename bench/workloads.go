package main

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// programs has a directory for each workload, with the files that do not depend on its size.
//
//go:embed all:programs
var programs embed.FS

// A workload is one job, written once for each tool.
type workload struct {
	name               string
	size               int
	generateInputs     func(size int) fileContents // nil if the programs read nothing
	yisp               command
	peers              []peer
	hasScaledVariant   bool // also run at scaleFactor times the size
	runCountMultiplier int  // multiplies the number of runs, where one is too short to be stable

	// setup lists commands that run once, before anything is timed.
	setup []command
	// needsAWS is set for a workload that runs only if the AWS provider is given.
	needsAWS bool
}

// A command is a tool's name and its arguments, separated by spaces.
type command string

func (c command) args() []string { return strings.Fields(string(c)) }
func (c command) tool() string   { return c.args()[0] }

// A peer is another tool that implements a workload.
type peer struct {
	command command
	// isValidator is set for a peer that validates yisp's output, and outputs no data itself.
	isValidator bool
}

// scaleFactor is the size of a workload's scaled variant, relative to its base size.
const scaleFactor = 10

var workloads = []workload{
	{
		// Each tool names a ConfigMap by ten digits of the SHA-256 of its text. Imitating
		// the suffix of k8s.configmap would give the peers work that their users do not do.
		name: "fleet", size: 2000, generateInputs: generateFleetInputs, hasScaledVariant: true,
		yisp: "yisp build main.yisp",
		peers: []peer{
			{command: "jsonnet --yaml-stream main.jsonnet"},
			{command: "ytt -f main.ytt.yaml -f apps.json"},
			{command: "helm template fleet chart -f apps.json"},
		},
	},
	{
		name: "terraform", size: 10000, generateInputs: generateTerraformInputs, hasScaledVariant: true,
		yisp:  "yisp build main.yisp -o json",
		peers: []peer{{command: "jsonnet main.jsonnet"}},
	},
	{
		name: "checked", needsAWS: true,
		setup: []command{
			"yisp schemas pull --providers main.yisp", "yisp build main.yisp --out main.tf.json", "tofu init",
		},
		yisp:  "yisp build main.yisp --out main.tf.json",
		peers: []peer{{command: "tofu validate", isValidator: true}},
	},
	{
		name: "overlay", size: 400, generateInputs: generateOverlayInputs, hasScaledVariant: true,
		yisp:  "yisp build main.yisp",
		peers: []peer{{command: "kustomize build ."}},
	},
	{
		name: "compute", size: 27, generateInputs: generateComputeInputs,
		yisp: "yisp build main.yisp",
		peers: []peer{
			{command: "ytt -f main.ytt.yaml -f inputs.json"},
			{command: "jsonnet main.jsonnet"},
		},
	},
	{
		name: "start", runCountMultiplier: 20,
		yisp:  "yisp build main.yisp",
		peers: []peer{{command: "ytt -f main.ytt.yaml"}, {command: "jsonnet main.jsonnet"}},
	},
}

// fileContents maps paths to their text.
type fileContents map[string]string

// generate writes the workload at size into dir, which must not contain it already.
func (w workload) generate(dir string, size int) error {
	staticFiles, err := fs.Sub(programs, "programs/"+w.name)
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, staticFiles); err != nil {
		return err
	}
	if w.generateInputs == nil {
		return nil
	}
	return w.generateInputs(size).write(dir)
}

func (f fileContents) write(dir string) error {
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// getInputDirs returns the directories under root of the workload and of its scaled variant.
func (w workload) getInputDirs(root string) (baseDir, scaled string) {
	baseDir = filepath.Join(root, w.name)
	return baseDir, baseDir + "-large"
}

func (w workload) generateAll(root string) error {
	baseDir, scaled := w.getInputDirs(root)
	if err := w.generate(baseDir, w.size); err != nil {
		return err
	}
	if !w.hasScaledVariant {
		return nil
	}
	return w.generate(scaled, w.size*scaleFactor)
}
