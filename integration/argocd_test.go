package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"yisp/internal/testbed"
)

// runArgoCDPlugin runs the plugin's command as Argo CD does: in the app's directory, without a shell.
func runArgoCDPlugin(t *testing.T, dir, sourcePath string) (string, error) {
	t.Helper()
	var plugin struct {
		Spec struct{ Generate struct{ Command []string } }
	}
	requireNoError(t, yaml.Unmarshal([]byte(readFile(t, "../deploy/argocd/plugin.yaml")), &plugin))
	command := plugin.Spec.Generate.Command
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "ARGOCD_APP_SOURCE_PATH="+sourcePath)
	return captureOutput(cmd)
}

func TestArgoCDPlugin(t *testing.T) {
	const (
		account     = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop}}"
		specialPath = `env/a b;$(echo c)"'*`
	)
	checkout := filepath.Join(files{
		"other/base.yaml":                         account, // another app's checkout
		"checkout/base.yaml":                      account,
		"checkout/index.yaml":                     "!include [base.yaml]",
		"checkout/env/prod/index.yaml":            "!include [../../base.yaml]",
		"checkout/" + specialPath + "/index.yaml": "!include [../../base.yaml]",
		"checkout/env/wide/index.yaml":            "!include [../../../other/base.yaml]",
		"checkout/env/empty/index.yaml":           "# nothing",
	}.write(t, t.TempDir()), "checkout")
	requireNoError(t, os.Symlink("env/prod", filepath.Join(checkout, "current")))

	for _, path := range []string{
		"", ".", "./", "env/prod", "./env//prod/", "env/wide/../prod", "current", specialPath,
		"teams/shop/env/prod", // only teams/shop was sent
	} {
		t.Run("builds "+path, func(t *testing.T) {
			out, err := runArgoCDPlugin(t, filepath.Join(checkout, strings.TrimPrefix(path, "teams/shop/")), path)
			requireNoError(t, err)
			assertSameObjects(t, out, account)
		})
	}
	for _, c := range []struct{ dir, path, expected string }{
		{"env/wide", "env/wide", "outside"},
		{"env/empty", "env/empty", "--allow-empty"},
		{"env/prod", "../prod", "not a path inside a repository"},
		// Only the app's own directory was sent, so nothing above it belongs to the app.
		{"env/prod", "apps/shop", "outside"},
		{"env/wide", "apps/env/wide", "outside"},
	} {
		t.Run("rejects "+c.path, func(t *testing.T) {
			out, err := runArgoCDPlugin(t, filepath.Join(checkout, c.dir), c.path)
			assertErrorContains(t, err, c.expected)
			if out != "" {
				t.Errorf("it printed %q", out)
			}
		})
	}
	t.Run("runs helm only when allowed", func(t *testing.T) {
		testbed.RequirePrograms(t, "helm")
		if _, err := runArgoCDPlugin(t, "../examples/kubernetes/helm", "examples/kubernetes/helm"); err == nil {
			t.Error("helm ran without permission")
		}
		t.Setenv("YISP_ALLOW_CMD", "helm")
		out, err := runArgoCDPlugin(t, "../examples/kubernetes/helm", "examples/kubernetes/helm")
		requireNoError(t, err)
		assertContains(t, out, "name: mail-relay")
	})
}

func TestArgoCDSidecar(t *testing.T) {
	c := getSharedCluster(t)
	dir := files{
		"sidecar.yaml": readFile(t, "../deploy/argocd/sidecar.yaml"),
		"server.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: argocd-repo-server}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec:
      containers: [{name: argocd-repo-server, image: argocd}]
      volumes: [{name: var-files, emptyDir: {}}, {name: plugins, emptyDir: {}}]`,
		"index.yaml": "!k8s.patch [!include [server.yaml], !include [sidecar.yaml]]",
	}.write(t, t.TempDir())
	patched := runCommand(t, dir, "yisp", "build")
	assertContains(t, patched, "image: argocd\n", "argocd-cmp-server")
	_, err := c.dryRun(t.Context(), patched)
	requireNoError(t, err)
}
