package integration

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each archive in testdata/kustomize/rules covers one topic. A section named "accepts: NAME" or "rejects: NAME" is
// the top-level kustomization.yaml of one case. The other sections are files that all its cases share.
func TestRulesAgreeWithKustomize(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	paths, err := filepath.Glob("testdata/kustomize/rules/*.txtar")
	requireNoError(t, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		requireNoError(t, err)
		sharedFiles := files{}
		for _, section := range archive.Files {
			if !strings.Contains(section.Name, ": ") {
				sharedFiles[section.Name] = string(section.Data)
			}
		}
		for _, section := range archive.Files {
			expectation, name, isCase := strings.Cut(section.Name, ": ")
			if !isCase {
				continue
			}
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+name, func(t *testing.T) {
				t.Parallel()
				tree := maps.Clone(sharedFiles)
				tree["kustomization.yaml"] = string(section.Data)
				switch expectation {
				case "accepts":
					requireNoError(t, compareBuilds(t, golden, tree, "."))
				case "rejects":
					assertBothReject(t, golden, tree)
				default:
					t.Fatalf("the section %q must start with accepts or rejects", section.Name)
				}
			})
		}
	}
}

func assertBothReject(t *testing.T, golden *goldenFile, tree files) {
	t.Helper()
	c := newBuildCase(t, tree, ".")
	if out := c.loadKustomizeOutput(t, golden); out != rejectedOutput {
		t.Errorf("Kustomize accepts the tree:\n%s", out)
	}
	out, err := c.runYisp(t)
	if err == nil {
		t.Fatalf("yisp accepts the tree:\n%s", out)
	}
	t.Log(err)
	assertContains(t, err.Error(), ".yaml:") // The error has a position.
}
