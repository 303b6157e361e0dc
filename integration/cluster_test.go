package integration

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"yisp/internal/testbed"
	"yisp/internal/testbed/validation"
)

var (
	clusterOnce = sync.OnceValues(startCluster)
	// stopCluster is called when all tests have ended. It does nothing unless one of them started the cluster.
	stopCluster = func() {}
)

// A cluster is an API server that has the CRDs and the namespaces that the tests and the examples use.
type cluster struct{ *testbed.Cluster }

func startCluster() (cluster, error) {
	ctx := context.Background()
	// The flags are those that made the embedded schemas.
	started, err := testbed.StartCluster(ctx,
		"--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true")
	if err != nil {
		return cluster{}, err
	}
	stopCluster = started.Stop
	c := cluster{started}
	setup, err := renderProgram(ctx, `
!include [testdata/crds/*.yaml, ../testdata/validation/widget-crd.yaml, ../examples/kubernetes/crds/*.yaml]
---
!for [name: [shop-staging, shop-production], {apiVersion: v1, kind: Namespace, metadata: {name: *name}}]`, "")
	if err != nil {
		return cluster{}, err
	}
	if _, err := c.kubectl(ctx, setup, "create", "-f", "-"); err != nil {
		return cluster{}, err
	}
	return c, c.waitForSchemas("example.com", "platform.example.com", "gateway.networking.k8s.io")
}

// getSharedCluster returns the one API server. Tests must leave it as they found it.
func getSharedCluster(t *testing.T) cluster {
	t.Helper()
	testbed.RequirePrograms(t, "etcd", "kube-apiserver", "kubectl")
	c, err := clusterOnce()
	requireNoError(t, err)
	return c
}

func (c cluster) kubectl(ctx context.Context, stdin string, args ...string) (string, error) {
	cmd := c.Kubectl(ctx, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return captureOutput(cmd)
}

// waitForSchemas waits for the groups' OpenAPI, which the server publishes some time after it serves their CRDs.
func (c cluster) waitForSchemas(groups ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if _, err := c.kubectl(ctx, "", "wait", "--for=condition=Established", "crd", "--all"); err != nil {
		return err
	}
	for {
		index, err := c.kubectl(ctx, "", "get", "--raw", "/openapi/v3")
		if err != nil {
			return err
		}
		isMissing := func(group string) bool { return !strings.Contains(index, `"apis/`+group+`/v1"`) }
		if !slices.ContainsFunc(groups, isMissing) {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (c cluster) dryRun(ctx context.Context, manifests string) (string, error) {
	return c.kubectl(ctx, manifests, "apply", "--dry-run=server", "--validate=strict", "-f", "-")
}

func TestServerAcceptsExamples(t *testing.T) {
	c := getSharedCluster(t)
	counts := map[string]int{"env/staging": 6, "env/production": 7, "teams": 3, "crds/probe.yaml": 1, "helm": 1}
	for path, objects := range counts {
		for _, format := range []string{"yaml", "json", "kyaml"} {
			t.Run(path+"/"+format, func(t *testing.T) {
				args := []string{"build", path, "-o", format, "--schemas=crds"}
				if path == "helm" {
					testbed.RequirePrograms(t, "helm")
					args = append(args, "--allow-cmd=helm")
				}
				out, err := c.dryRun(t.Context(), runCommand(t, "../examples/kubernetes", "yisp", args...))
				requireNoError(t, err)
				if actual := strings.Count(out, "(server dry run)"); actual != objects {
					t.Errorf("the server accepted %d objects, expected %d:\n%s", actual, objects, out)
				}
			})
		}
	}
}

func TestSchemasPull(t *testing.T) {
	c := getSharedCluster(t)
	const (
		widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, " +
			"spec: {parts: [{name: a, count: 1}]}}"
		database = "{apiVersion: platform.example.com/v1, kind: Database, metadata: {name: b}}"
	)
	dir := files{
		".git/HEAD": "",
		"typo.yaml": strings.Replace(widget, "parts", "part", 1),
		"app/index.yaml": "!chain\n- [" + widget + ", " + database + "]\n" +
			"- !k8s.patch {kind: Widget, spec: {parts: [{name: b}]}}\n- !k8s.namespace shop\n",
	}.write(t, t.TempDir())
	runCommand(t, dir, "yisp", "build", "typo.yaml")
	_, err := tryCommand(t, dir, "yisp", "build", "app")
	assertErrorContains(t, err, "no schema specifies whether this list merges")

	report := runCommand(t, filepath.Join(dir, "app"), "yisp", "schemas", "pull", "--kubeconfig", c.Kubeconfig)
	assertContains(t, report, "kinds of Kubernetes v1.")
	_, err = tryCommand(t, dir, "yisp", "build", "typo.yaml")
	assertErrorContains(t, err, `spec has no field "part"`, "the schema is from Kubernetes v1.")
	assertSameObjects(t, runCommand(t, dir, "yisp", "build", "app", "--require-schemas"), `
apiVersion: example.com/v1
kind: Widget
metadata: {name: a, namespace: shop}
spec: {parts: [{name: a, count: 1}, {name: b}]}
---
`+database)

	stored := filepath.Join(dir, ".yisp/schemas/cluster.jsonl")
	t.Run("validation results match those of the CRD", func(t *testing.T) {
		for _, m := range caseDirectory.LoadManifests(t, "*-custom.yaml") {
			err := validateManifest(t, m.YAML, stored)
			if (err == nil) != (m.Expected == validation.Accepted) {
				t.Errorf("%s: %v", m.Name, err)
			}
		}
	})
	t.Run("errors name the served versions and kinds", func(t *testing.T) {
		err := validateManifest(t, strings.Replace(widget, "/v1", "/v2", 1), stored)
		assertErrorContains(t, err, "it is served in example.com/v1")
		err = validateManifest(t, strings.Replace(widget, "Widget", "Gadget", 1), stored)
		assertErrorContains(t, err, `has no kind "Gadget"`)
	})
	t.Run("the embedded set is current", func(t *testing.T) {
		_, pulled, _ := strings.Cut(readFile(t, stored), "\n")
		embedded := readFile(t, "../internal/domain/kube/schemas/builtin.jsonl")
		for line := range strings.Lines(pulled) {
			name, _, _ := strings.Cut(line, ",")
			if strings.HasPrefix(name, `["io.k8s.api`) && !strings.Contains(embedded, name) {
				t.Fatalf("run go generate ./internal/domain/kube/schemas, as it lacks this line:\n%s", line)
			}
		}
	})
	t.Run("a failure keeps the existing file", func(t *testing.T) {
		_, err := tryCommand(t, dir, "yisp", "schemas", "pull", "--kubeconfig", c.Kubeconfig, "--context", "missing")
		assertErrorContains(t, err, "cannot read /version from the cluster", "missing")
		_, err = os.Stat(stored)
		requireNoError(t, err)
	})
}

func TestOpenAPIAsSchemas(t *testing.T) {
	c := getSharedCluster(t)
	published, err := c.kubectl(t.Context(), "", "get", "--raw", "/openapi/v3/apis/example.com/v1")
	requireNoError(t, err)
	dir := files{"openapi.json": published}.write(t, t.TempDir())
	for _, m := range caseDirectory.LoadManifests(t, "*-custom.yaml") {
		err := validateManifest(t, m.YAML, filepath.Join(dir, "openapi.json"))
		if (err == nil) != (m.Expected == validation.Accepted) {
			t.Errorf("%s: %v", m.Name, err)
		}
	}
}

func TestPullSkipsUnavailableAPI(t *testing.T) {
	c := getSharedCluster(t)
	// The Service does not exist, so the server responds for the API itself, and sends no request.
	const down = `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.down.example.com},
  spec: {group: down.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1,
    service: {name: missing, namespace: default}}}`
	_, err := c.kubectl(t.Context(), "---\n"+down, "create", "-f", "-")
	requireNoError(t, err)
	defer func() {
		_, err := c.kubectl(t.Context(), "---\n"+down, "delete", "-f", "-")
		requireNoError(t, err)
	}()
	_, err = c.kubectl(t.Context(), "", "wait", "--for=condition=Available=False", "apiservice/v1.down.example.com")
	requireNoError(t, err)
	stored := filepath.Join(t.TempDir(), "cluster.jsonl")
	pull := exec.CommandContext(t.Context(), "yisp", "schemas", "pull", "--kubeconfig", c.Kubeconfig, "--out", stored)
	combinedOutput, err := pull.CombinedOutput()
	requireNoError(t, err)
	assertContains(t, string(combinedOutput), "the API down.example.com/v1 is unavailable")
	assertContains(t, readFile(t, stored), "apps/v1 Deployment")
}
