package integration

// This file compares yisp's builds with Kustomize's, or with the golden files where Kustomize is not installed.

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yisp"
)

// rejectedOutput is the output of a failed build. Kustomize's error message is omitted, as it has absolute paths.
const rejectedOutput = "rejected\n"

var errRejectedByKustomize = errors.New("no output from Kustomize")

func openKustomizeGoldenFile(t *testing.T) *goldenFile {
	t.Helper()
	return openGoldenFile(t, "kustomize")
}

// A buildCase is a tree of files, written to dir, and the arguments of kustomize build.
type buildCase struct {
	tree            files
	dir, entryPoint string
	flags           []string
}

func newBuildCase(t *testing.T, tree files, entryPoint string, flags ...string) buildCase {
	return buildCase{tree: tree, dir: tree.write(t, t.TempDir()), entryPoint: entryPoint, flags: flags}
}

// String returns the arguments and the files, which are all that the output depends on.
func (c buildCase) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, "kustomize build", c.entryPoint, strings.Join(c.flags, " "))
	for _, name := range slices.Sorted(maps.Keys(c.tree)) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", name, c.tree[name])
	}
	return text.String()
}

// runKustomize returns Kustomize's output, or rejectedOutput if it fails or outputs nothing.
func (c buildCase) runKustomize(t *testing.T) string {
	out, err := tryCommand(t, c.dir, "kustomize", append([]string{"build", c.entryPoint}, c.flags...)...)
	if err != nil || out == "" {
		t.Log(errRejectedByKustomize, err)
		return rejectedOutput
	}
	return out
}

// loadKustomizeOutput is runKustomize through a golden file.
func (c buildCase) loadKustomizeOutput(t *testing.T, golden *goldenFile) string {
	t.Helper()
	return golden.loadOutput(t, c.String(), func() string { return c.runKustomize(t) })
}

// runYisp builds in this process, so that coverage includes the build.
func (c buildCase) runYisp(t *testing.T) (string, error) {
	options := yisp.Options{Dir: c.dir, Root: c.dir, AllowCommands: []string{"helm"}}
	result, err := yisp.Build(t.Context(), options, c.entryPoint)
	if err != nil {
		return "", err
	}
	out, err := result.Bytes(t.Context(), yisp.Encoding{})
	return string(out), err
}

// compareOutput fails t unless yisp outputs the objects of expected in the same order. It returns an error if nothing
// was compared, because expected is rejectedOutput or yisp rejected a feature by name.
func (c buildCase) compareOutput(t *testing.T, expected string) error {
	t.Helper()
	if expected == rejectedOutput {
		return errRejectedByKustomize
	}
	actual, err := c.runYisp(t)
	switch {
	case err != nil && strings.Contains(err.Error(), "yisp does not build a kustomization with"):
		return err
	case err != nil:
		t.Error(err)
	case strings.HasPrefix(expected, hashPrefix):
		if hashObjects(t, actual) != expected {
			t.Errorf("the hash differs from the golden file; put kustomize on PATH for a diff. Output:\n%s", actual)
		}
	default:
		assertSameObjects(t, actual, expected)
		if actual, expected := findLongIntegers(actual), findLongIntegers(expected); !slices.Equal(actual, expected) {
			t.Errorf("the integers of 20 digits or more are %v, expected %v", actual, expected)
		}
	}
	if t.Failed() {
		t.Log(c)
	}
	return nil
}

// compareBuilds is compareOutput with Kustomize's output for tree.
func compareBuilds(t *testing.T, golden *goldenFile, tree files, entryPoint string, flags ...string) error {
	t.Helper()
	c := newBuildCase(t, tree, entryPoint, flags...)
	return c.compareOutput(t, c.loadKustomizeOutput(t, golden))
}

// compareBuildHashes is compareBuilds for generated trees, of whose output golden contains only a hash.
func compareBuildHashes(t *testing.T, golden *goldenFile, tree files, entryPoint string) error {
	t.Helper()
	c := newBuildCase(t, tree, entryPoint)
	var fullOutput string
	hash := golden.loadOutput(t, c.String(), func() string {
		if fullOutput = c.runKustomize(t); fullOutput == rejectedOutput {
			return rejectedOutput
		}
		return hashObjects(t, fullOutput)
	})
	if golden.isInstalled {
		// The full output produces a diff. The hash is compared too, as a machine without Kustomize relies on it.
		if err := c.compareOutput(t, fullOutput); err != nil || t.Failed() {
			return err
		}
	}
	return c.compareOutput(t, hash)
}

const hashPrefix = "sha256:"

// hashObjects returns a line with the truncated hash of the data in stream, regardless of YAML style and key order.
func hashObjects(t *testing.T, stream string) string {
	t.Helper()
	canonical, err := json.Marshal(parseObjects(t, stream))
	requireNoError(t, err)
	return fmt.Sprintf("%s%.16s\n", hashPrefix, computeHash(fmt.Sprint(string(canonical), findLongIntegers(stream))))
}

// findLongIntegers returns the sorted integers of 20 digits or more in output, which a YAML parser may round.
func findLongIntegers(output string) []string {
	numbers := regexp.MustCompile(`\d{20,}\.?`).FindAllString(output, -1)
	numbers = slices.DeleteFunc(numbers, func(number string) bool { return strings.HasSuffix(number, ".") })
	slices.Sort(numbers)
	return numbers
}
