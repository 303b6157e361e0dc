package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yisp/internal/testbed"
)

// createUpstreamRepository commits content to a new repository, tags it v1, and returns its file:// URL. Git is
// configured to map ssh URLs to it too, and cannot start ssh.
func createUpstreamRepository(t *testing.T, content files) string {
	testbed.RequirePrograms(t, "git")
	parent := t.TempDir()
	repository := content.write(t, filepath.Join(parent, "lib.git"))
	settings := files{"gitconfig": fmt.Sprintf(`[user]
name = Test
email = test@example.com
[url "file://%s/"]
insteadOf = git@localhost:team/
insteadOf = ssh://git@localhost/team/
insteadOf = ssh://git@localhost:2222/team/group/
insteadOf = ssh://git@localhost/team/project/_git/
`, filepath.ToSlash(parent))}.write(t, t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(settings, "gitconfig"))
	t.Setenv("GIT_SSH_COMMAND", "false")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "one"}, {"tag", "v1"}} {
		runCommand(t, repository, "git", args...)
	}
	return "file://" + filepath.ToSlash(repository)
}

func TestGitURLsResolveAsInKustomize(t *testing.T) {
	testbed.RequirePrograms(t, "kustomize")
	content := files{}
	for subdir, name := range map[string]string{".": "top", "a": "a", "a/b": "b"} {
		content[subdir+"/index.yaml"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"
		content[subdir+"/kustomization.yaml"] = "resources: [index.yaml]"
	}
	fileURL := createUpstreamRepository(t, content)
	for _, url := range []string{
		fileURL,
		fileURL + "//a/b/?ref=v1&timeout=1m",
		fileURL + "/a?version=v1&submodules=false",
		"git::" + fileURL + "//a",
		"git@localhost:team/lib",
		"git@localhost:team/lib/a/b?ref=v1&version=absent",
		"git@localhost:team/lib.git//a",
		"ssh://git@localhost/team/lib/a?ref=refs/tags/v1",
		"ssh://git@localhost:2222/team/group/lib.git/a",
		"ssh://git@localhost:2222/team/group/lib//a/b",
		"ssh://git@localhost/team/project/_git/lib/a",
	} {
		dir := files{
			"kustomization.yaml": fmt.Sprintf("resources: [%q]", url),
			"index.yaml":         fmt.Sprintf("!include %q", url),
		}.write(t, t.TempDir())
		runCommand(t, dir, "yisp", "lock")
		assertMatchesKustomize(t, dir)
	}
}

func TestARemoteBaseAndComponentBuildOffline(t *testing.T) {
	testbed.RequirePrograms(t, "kustomize")
	fileURL := createUpstreamRepository(t, files{
		"common/kustomization.yaml": "resources: [map.yaml]",
		"common/map.yaml":           "{apiVersion: v1, kind: ConfigMap, metadata: {name: common}, data: {size: small}}",
		"base/kustomization.yaml": `{resources: [../common], namePrefix: up-,
			configMapGenerator: [{name: made, files: [motd.txt], envs: [app.env]}]}`,
		"base/motd.txt": "hello\n",
		"base/app.env":  "A=1\n",
		"large/kustomization.yaml": `{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component,
			patches: [{path: patch.yaml}]}`,
		"large/patch.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: common}, data: {size: large}}",
	})
	dir := files{"kustomization.yaml": `namespace: prod
resources: ["git@localhost:team/lib/base?ref=v1"]
components: ["` + fileURL + `//large?ref=v1"]
`}.write(t, t.TempDir())

	_, err := tryCommand(t, dir, "yisp", "build")
	assertErrorContains(t, err, "is not pinned", "kustomization.yaml:2")
	runCommand(t, dir, "yisp", "lock")
	assertMatchesKustomize(t, dir)

	requireNoError(t, os.RemoveAll(strings.TrimPrefix(fileURL, "file://")))
	assertContains(t, runCommand(t, dir, "yisp", "build"), "name: up-common", "size: large")
	assertContains(t, runCommand(t, dir, "yisp", "explain", ".", "data.size"), "//large/patch.yaml?ref=v1:1")
	runCommand(t, dir, "yisp", "check")
}
