// Package helm renders charts with the helm program, for helm.template and for a kustomization's helmCharts.
package helm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/program"
	"yisp/value"
)

// Program is the command that a build must be allowed to run. The caller of Render checks that first.
const Program = "helm"

// Chart is the result of LocateChart.
type Chart struct {
	source      string // helm's chart argument: a local directory or archive, a name in repo, or a URL
	repo        string
	displayPath string // a local chart's path, for diagnostics
}

// LocateChart resolves name. It is a chart in repo if repo is set, an oci:// URL, or else a path relative to dir, which
// must be under the root.
func LocateChart(loader eval.Loader, dir, name, repo string) (Chart, error) {
	if repo != "" {
		if strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, ".") { // helm would read it from the disk
			return Chart{}, errors.New("with repo, chart must be a name, not a path")
		}
		return Chart{source: name, repo: repo}, nil
	}
	if strings.HasPrefix(name, "oci://") {
		return Chart{source: name}, nil
	}
	copyPath, err := loader.CopyTree(dir, name)
	if err != nil {
		return Chart{}, err
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return Chart{source: copyPath, displayPath: path.Clean(filepath.ToSlash(loader.DisplayName(name)))}, nil
}

// Options configure Render. With only Chart set, the result is the output of `helm template` parsed as YAML 1.2, as in
// Kustomize.
type Options struct {
	Chart   Chart
	Version string // of a chart that is not local

	Release      string // the default is "release-name"
	NameTemplate string // computes the name of the release, instead of Release
	Namespace    string // the default is "default"

	// Values are the contents of values files. Later ones take precedence.
	Values []string

	// KubeVersion is the chart's .Capabilities.KubeVersion. The default is that of the helm program.
	KubeVersion string
	// APIVersions are added to the helm program's defaults.
	APIVersions []string

	IncludeCRDs bool // include the files in the chart's crds directories
	SkipTests   bool
	SkipHooks   bool
	// HookEvents, unless it is nil, keeps only the hooks that run at one of these events.
	HookEvents []string

	// Parse, if set, parses one template's output instead of yisp's YAML parser, with every value at pos.
	Parse func(text string, pos diag.Pos) ([]value.Value, error)
	// ParseAsKubectl reads the output as kubectl does: `no` is false, and the last of a repeated key wins.
	ParseAsKubectl bool
	// ScopeRegistry, if set, identifies the namespaced kinds. Objects of those kinds without a namespace then get
	// Namespace, if that is set, as with `helm install`.
	ScopeRegistry *schemas.Registry
}

// Render returns the objects of a chart, each with the position of its template. callSite is the position of the call
// or of the helmCharts item.
func Render(t *eval.Thread, callSite diag.Pos, o Options) ([]value.Value, error) {
	r := renderer{Options: o, thread: t, callSite: callSite}
	output, err := r.runHelm()
	if err != nil {
		return nil, r.convertHelmError(err)
	}
	return r.parseObjects(output)
}

// renderer is the state of one call of Render.
type renderer struct {
	Options
	thread   *eval.Thread
	callSite diag.Pos
}

// runHelm returns helm's standard output. Helm runs in a temporary directory, because it prefers a local directory to a
// chart name. It gets no kubeconfig, because the result must not depend on the machine.
func (r renderer) runHelm() (string, error) {
	if err := r.thread.Meter.Charge(program.StartCost); err != nil {
		return "", err
	}
	tempDir, err := os.MkdirTemp("", "yisp-helm-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(tempDir)
	cmd := program.Command{
		Name:    Program,
		Args:    []string{"template"},
		Dir:     tempDir,
		Env:     []string{"KUBECONFIG=" + os.DevNull},
		MaxSize: r.thread.MaxSize,
	}
	for i, text := range r.Values {
		// Most calls have one set of values, which is never written to disk.
		if i == 0 {
			cmd.Stdin = value.UnsafeBytes(text)
			cmd.Args = append(cmd.Args, "--values=-")
			continue
		}
		name := fmt.Sprintf(".values-%d.yaml", i)
		if err := os.WriteFile(filepath.Join(tempDir, name), value.UnsafeBytes(text), 0o600); err != nil {
			return "", err
		}
		cmd.Args = append(cmd.Args, "--values="+name)
	}
	cmd.Args = append(cmd.Args, r.buildArgs()...)
	return cmd.RunText(r.thread.Context())
}

// buildArgs returns the rest of helm's command line. Each value is joined to its flag, and positional arguments follow
// "--", so that no value is parsed as a flag.
func (r renderer) buildArgs() []string {
	// The CRDs are always requested, because they define the scopes of the chart's kinds.
	args := []string{"--include-crds"}
	add := func(flag, text string) {
		if text != "" {
			args = append(args, "--"+flag+"="+text)
		}
	}
	add("namespace", cmp.Or(r.Namespace, "default"))
	add("repo", r.Chart.repo)
	add("version", r.Version)
	add("kube-version", r.KubeVersion)
	for _, api := range r.APIVersions {
		add("api-versions", api)
	}
	if r.SkipTests {
		args = append(args, "--skip-tests")
	}
	if r.SkipHooks {
		args = append(args, "--no-hooks")
	}
	if r.NameTemplate != "" {
		add("name-template", r.NameTemplate)
		return append(args, "--", r.Chart.source)
	}
	return append(args, "--", cmp.Or(r.Release, "release-name"), r.Chart.source)
}
