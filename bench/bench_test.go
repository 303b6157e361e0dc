package main

import (
	"bytes"
	"encoding/xml"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"yisp"
	"yisp/internal/testbed"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustCanonicalize(t *testing.T, text []byte) []string {
	t.Helper()
	documents, err := canonicalizeDocuments(text)
	requireNoError(t, err)
	return documents
}

func TestWorkloadsBuild(t *testing.T) {
	const size = 10
	expectations := map[string]struct {
		documents int
		substring string
	}{
		"fleet":     {3 * size, `"configMap":{"name":"service-0009-`},
		"terraform": {1, `"tags":{"Environment":"production","Name":"node-00009-server"}`},
		"checked":   {1, `"role":"${aws_iam_role.web.name}"`},
		"overlay":   {3 * size, `"resources":{"limits":{"memory":"512Mi"}}`},
		"compute":   {1, `{"results":[55,5]}`},
		"start":     {1, `"replicas":3`},
	}
	for _, w := range workloads {
		t.Run(w.name, func(t *testing.T) {
			dir := t.TempDir()
			requireNoError(t, w.generate(dir, size))
			built, err := yisp.Build(t.Context(), yisp.Options{}, filepath.Join(dir, "main.yisp"))
			requireNoError(t, err)
			var text bytes.Buffer
			requireNoError(t, built.Write(t.Context(), &text, yisp.Encoding{}))
			actual := mustCanonicalize(t, text.Bytes())
			expected := expectations[w.name]
			if len(actual) != expected.documents || !strings.Contains(strings.Join(actual, "\n"), expected.substring) {
				t.Fatalf("expected %d documents that contain %s, got:\n%s", expected.documents, expected.substring,
					&text)
			}
			for _, p := range w.peers {
				if p.isValidator {
					continue // CI does not install the provider that it needs
				}
				if _, compiled := goPeers[p.command.tool()]; compiled {
					continue // too slow to install for a test; every run of the benchmark compares these
				}
				testbed.RequirePrograms(t, p.command.tool())
				cmd := exec.Command(p.command.tool(), p.command.args()[1:]...)
				p.command.newJob(dir).configureCommand(cmd)
				output, err := cmd.Output()
				requireNoError(t, err)
				requireNoError(t, compareDocuments(actual, mustCanonicalize(t, output)))
			}
		})
	}
}

func TestOnlyLocalKustomizationsAreSelected(t *testing.T) {
	const url = "https://example.invalid/a.yaml"
	repoDir := t.TempDir()
	requireNoError(t, fileContents{
		"base/kustomization.yaml":    "resources: [a.yaml]\ncommonAnnotations: {docs: '" + url + "'}",
		"over/kustomization.yml":     "resources: [../base]",
		"remote/kustomization.yaml":  "Resources: ['" + url + "']",
		"above/kustomization.yaml":   "components: [../remote]",
		"git/kustomization.yaml":     "bases: [git@example.invalid:a/b]",
		"chart/kustomization.yaml":   "helmCharts: [{name: a}]",
		"cycle/kustomization.yaml":   "resources: [../cycle]",
		"inline/kustomization.yaml":  "transformers:\n- |\n  path: " + url + "\n",
		"plugin/kustomization.yaml":  "transformers: [../configs]",
		"configs/kustomization.yaml": "resources: [patch.yaml]",
		"configs/patch.yaml":         "path: " + url,
	}.write(repoDir))
	actual, err := findLocalKustomizations(repoDir)
	requireNoError(t, err)
	if expected := []string{"base", "configs", "over"}; !slices.Equal(actual, expected) {
		t.Errorf("selected %v, expected %v", actual, expected)
	}
}

func TestGeneratedRepositoryIsMeasured(t *testing.T) {
	testbed.RequirePrograms(t, "kustomize")
	root := t.TempDir()
	tools, err := prepareTools(root, benchmarkPlan{includesRepositories: true}.listPeerTools())
	requireNoError(t, err)
	repoDir := filepath.Join(root, "a repository")
	inputs := generateRepository(1, 1)
	inputs["broken/kustomization.yaml"] = "resources: [missing.yaml]"
	requireNoError(t, inputs.write(repoDir))
	results, err := tools.measureRepositories([]string{repoDir}, root, 1)
	requireNoError(t, err)
	for _, expected := range []string{"| a repository: 6 kustomizations, ", "| median: a repository/"} {
		if actual := formatTable(results); !strings.Contains(actual, expected) {
			t.Errorf("expected %s in:\n%s", expected, actual)
		}
	}
}

func TestOutputsAreComparedAsData(t *testing.T) {
	base := mustCanonicalize(t, []byte("a: 1\nb: [x, y]\n---\nc: true\n"))
	for text, same := range map[string]bool{
		"{\"c\": true}\n---\n{\"b\": [\"x\", \"y\"], \"a\": 1}": true,
		"a: '1'\nb: [x, y]\n---\nc: true":                       false,
		"a: 1\nb: [y, x]\n---\nc: true":                         false,
		"a: 1\nb: [x, y]":                                       false,
	} {
		if err := compareDocuments(base, mustCanonicalize(t, []byte(text))); (err == nil) != same {
			t.Errorf("%q: expected same = %t, got %v", text, same, err)
		}
	}
}

func TestReport(t *testing.T) {
	yispCost := medianCost([]measurement{
		{duration: 900 * time.Millisecond, memory: 10e6},
		{duration: 20 * time.Millisecond, memory: 90e6},
		{duration: 10 * time.Millisecond, memory: 20e6},
	})
	repository := func(time time.Duration) result {
		return result{
			name: "a & b", yispCost: yispCost, peers: []peerCost{{"kustomize", measurement{time, 1}}},
			isWholeRepository: true,
		}
	}
	results := []result{{
		name:       "job",
		yispCost:   yispCost,
		peers:      []peerCost{{"helm", measurement{duration: time.Second, memory: 30e6}}},
		scaledCost: measurement{duration: 260 * time.Millisecond, memory: 200e6},
	}, repository(200 * time.Millisecond), repository(1800 * time.Millisecond)}
	for _, expected := range []string{
		"| job | Helm | 1.00 s | 30.0 MB | 50.0× | 1.50× |\n",
		"| 13.0× | 10.0× |\n",
		"| the geometric mean of 2 repositories | Kustomize | | | 30.0× | |\n",
	} {
		if actual := formatTable(results); !strings.Contains(actual, expected) {
			t.Errorf("expected %s in:\n%s", expected, actual)
		}
	}
	type rect struct {
		Width int `xml:"width,attr"`
	}
	var drawn struct {
		Rects []rect `xml:"rect"`
	}
	requireNoError(t, xml.Unmarshal([]byte(renderChart(results[:2])), &drawn))
	expected := []rect{{chartWidth}, {maxBarWidth / 50}, {maxBarWidth}, {maxBarWidth / 10}, {maxBarWidth}}
	if !slices.Equal(drawn.Rects, expected) {
		t.Errorf("the chart has the widths %v, expected %v", drawn.Rects, expected)
	}
}
