package integration

// This file records the output of external programs in golden files, so that a comparison also runs without them.

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	diff "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"yisp/internal/testbed"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden files with the output of the external programs")

// A goldenFile contains a program's output for each input of one top-level test. It is safe for concurrent use.
type goldenFile struct {
	path, program string
	isInstalled   bool

	mutex sync.Mutex
	// recorded is the content of the file, and used the sections that this run has requested, both by section name.
	recorded, used map[string]string
}

// openGoldenFile loads the golden file of the top-level test t. In CI and with -update, program must be installed.
func openGoldenFile(t *testing.T, program string) *goldenFile {
	t.Helper()
	_, err := exec.LookPath(program)
	if err != nil && *updateGolden {
		t.Fatalf("-update requires %s on PATH", program)
	}
	if os.Getenv("CI") != "" {
		testbed.RequirePrograms(t, program)
	}
	golden := &goldenFile{
		path:        filepath.Join("testdata", "golden", program, t.Name()+".txtar"),
		program:     program,
		isInstalled: err == nil,
		recorded:    map[string]string{},
		used:        map[string]string{},
	}
	data, err := os.ReadFile(golden.path)
	if !errors.Is(err, fs.ErrNotExist) {
		requireNoError(t, err)
	}
	for _, section := range txtar.Parse(data).Files {
		golden.recorded[section.Name] = string(section.Data)
	}
	t.Cleanup(func() { golden.close(t) })
	return golden
}

// loadOutput returns the program's output for input. If the program is installed, it calls runProgram and fails t
// unless the golden file has the same output. The output must end in a newline and contain no absolute path.
func (g *goldenFile) loadOutput(t *testing.T, input string, runProgram func() string) string {
	t.Helper()
	_, subtest, _ := strings.Cut(t.Name(), "/")
	// The hash invalidates a section when its input changes.
	section := strings.TrimSpace(fmt.Sprintf("%s (input %.8s)", subtest, computeHash(input)))
	output, isRecorded := g.recorded[section]
	if !isRecorded && !*updateGolden {
		t.Fatalf("%s has no section %q; run the test with -update and %s on PATH", g.path, section, g.program)
	}
	if g.isInstalled {
		actual := runProgram()
		if actual != output && !*updateGolden {
			t.Errorf("%s is stale; run the test with -update. -golden +%s:\n%s", g.path, g.program,
				diff.Diff(output, actual))
		}
		output = actual
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.used[section] = output
	return output
}

// close rewrites the file with -update. After a run of all subtests, it also removes or reports unused sections.
func (g *goldenFile) close(t *testing.T) {
	isFiltered := strings.Contains(flag.Lookup("test.run").Value.String(), "/") ||
		flag.Lookup("test.skip").Value.String() != ""
	sections := maps.Clone(g.recorded)
	maps.Copy(sections, g.used)
	archive := txtar.Archive{Comment: fmt.Appendf(nil,
		"Output of %s. To regenerate: go test ./integration -run %s -update\n", g.program, t.Name())}
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		if _, isUsed := g.used[name]; isUsed || isFiltered || t.Failed() || t.Skipped() {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(sections[name])})
		} else if !*updateGolden {
			t.Errorf("%s has the unused section %q; run the test with -update", g.path, name)
		}
	}
	if *updateGolden {
		requireNoError(t, os.MkdirAll(filepath.Dir(g.path), 0o777))
		requireNoError(t, os.WriteFile(g.path, txtar.Format(&archive), 0o666))
	}
}

func computeHash(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }
