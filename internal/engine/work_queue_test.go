package engine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"yisp/internal/domain"
	"yisp/internal/domain/plain"
	"yisp/internal/testbed"
	"yisp/internal/vfs"
	"yisp/value"
)

// deployDomain expands each item of a document's "deploy" list, which has a path, a name and a values file.
type deployDomain struct {
	plain.Domain
	root string
}

func (deployDomain) Detects([]value.Value) bool { return false }

func (d deployDomain) Expand(_ context.Context, b domain.Build) (children []domain.ChildEntryPoint, _ error) {
	for _, doc := range b.Docs {
		for _, item := range doc.Get("deploy").Items() {
			child := domain.ChildEntryPoint{
				Path: filepath.Join(d.root, item.Get("path").Str()), Name: item.Get("name").Str(),
			}
			if file := item.Get("values").Str(); file != "" {
				child.ValuesFiles = []string{filepath.Join(d.root, file)}
			}
			children = append(children, child)
		}
	}
	return children, nil
}

func openDeployWorkspace(t *testing.T, dir string) *Workspace {
	t.Helper()
	root := vfs.RealPath(vfs.Disk{}, dir)
	w := Open(t.Context(), Config{Dir: root, Root: root, domains: domain.Set{deployDomain{root: root}}})
	t.Cleanup(w.Close)
	return w
}

func writeDeployProject(t *testing.T, files map[string]string) string {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	return dir
}

func newClusterProject(t *testing.T) string {
	t.Helper()
	return writeDeployProject(t, map[string]string{
		"cluster/index.yaml": "deploy: [{path: cluster}, {path: apps.yaml}]",
		"apps.yaml": "deploy: [{path: cluster}, {path: app.yaml, name: a, values: a.yaml}, " +
			"{path: app.yaml, name: b, values: b.yaml}]",
		"app.yaml": "{size: *values.size, zone: *values.zone}",
		"a.yaml":   "{size: 1, zone: own}",
		"b.yaml":   "{size: 2, zone: own}",
	})
}

func TestChildrenAreBuiltOnceWithTheirOwnValues(t *testing.T) {
	dir := newClusterProject(t)
	var lastDone, lastTotal int
	selection := Selection{Paths: []string{"./..."}}
	selection.Progress = func(done, total int) { lastDone, lastTotal = done, total }
	options := RunOptions{Values: []Setting{Set("zone=flag")}}
	result, err := openDeployWorkspace(t, dir).BuildEach(t.Context(), options, selection, Layout{File: "out.json"})
	if err != nil {
		t.Fatal(err)
	}
	var actual []string
	for _, entry := range result.Entries {
		doc := entry.Result.Docs[0]
		actual = append(actual, fmt.Sprint(entry.Path, ":", doc.Get("size").Int(), doc.Get("zone").Str()))
	}
	expected := []string{"cluster:0", "apps.yaml:0", "app.yaml@a:1flag", "app.yaml@b:2flag"}
	if !slices.Equal(actual, expected) {
		t.Errorf("built %q, expected %q", actual, expected)
	}
	if lastDone != len(expected) || lastTotal != len(expected) {
		t.Errorf("the progress ended at %d of %d", lastDone, lastTotal)
	}
	if _, err := os.Stat(filepath.Join(dir, "cluster/out.json")); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(dir, "out.json")); err == nil {
		t.Error("a child entry point was written")
	}
}

func TestEndlessExpansionIsAnError(t *testing.T) {
	files := map[string]string{"index.yaml": "deploy: [{path: 0.yaml}]"}
	for i := range maxExpansionDepth + 1 {
		files[fmt.Sprint(i, ".yaml")] = fmt.Sprintf("deploy: [{path: %d.yaml}]", i+1)
	}
	w := openDeployWorkspace(t, writeDeployProject(t, files))
	_, err := w.BuildEach(t.Context(), RunOptions{}, Selection{}, Layout{})
	if err == nil || !strings.Contains(err.Error(), fmt.Sprint(maxExpansionDepth, " levels")) {
		t.Errorf("BuildEach returned %v", err)
	}
}

func TestExpansionDepthBoundary(t *testing.T) {
	for depth, isValid := range map[int]bool{maxExpansionDepth: true, maxExpansionDepth + 1: false} {
		files := map[string]string{"index.yaml": "deploy: [{path: 1.yaml}]"}
		for level := 1; level < depth; level++ {
			files[fmt.Sprint(level, ".yaml")] = fmt.Sprintf("deploy: [{path: %d.yaml}]", level+1)
		}
		files[fmt.Sprint(depth, ".yaml")] = "deploy: []"
		w := openDeployWorkspace(t, writeDeployProject(t, files))
		_, err := w.BuildEach(t.Context(), RunOptions{}, Selection{}, Layout{})
		if (err == nil) != isValid {
			t.Errorf("BuildEach returned %v at depth %d, with a limit of %d", err, depth, maxExpansionDepth)
		}
	}
}

func TestDiffPairsChildrenByID(t *testing.T) {
	testbed.RequirePrograms(t, "git")
	dir := newClusterProject(t)
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm a"} {
		cmd := exec.Command("git", strings.Fields(args)...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	const apps = "deploy: [{path: app.yaml, name: a, values: b.yaml}, {path: app.yaml, name: c, values: b.yaml}]"
	if err := os.WriteFile(filepath.Join(dir, "apps.yaml"), []byte(apps), 0o666); err != nil {
		t.Fatal(err)
	}
	w := openDeployWorkspace(t, dir)
	review, err := w.DiffEach(t.Context(), RunOptions{}, "HEAD", Selection{Paths: []string{"./..."}})
	if err != nil {
		t.Fatal(err)
	}
	var actual []string
	for _, entry := range review.Changed {
		actual = append(actual, fmt.Sprint(entry.Name, " ", entry.State))
	}
	expected := []string{"apps.yaml kept", "app.yaml@a kept", "app.yaml@b deleted", "app.yaml@c created"}
	if !slices.Equal(actual, expected) {
		t.Errorf("the changed entries are %q, expected %q", actual, expected)
	}
}
