// Package integration passes yisp's output to the real programs that read it, and compares yisp with the programs that
// it replaces. A test is skipped if its programs are not on PATH.
package integration

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"yisp"
)

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "yisp-integration-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-o", bin, "../cmd/yisp").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	// No program may find the user's own cluster, or check for updates.
	for name, value := range map[string]string{
		"PATH":               bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"KUBECONFIG":         os.DevNull,
		"CHECKPOINT_DISABLE": "1",
	} {
		if err := os.Setenv(name, value); err != nil {
			log.Panic(err)
		}
	}
	defer func() { stopCluster() }() // a test sets it later
	m.Run()
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// captureOutput returns the standard output of cmd. Its error includes the standard error.
func captureOutput(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd.Args[0], err, &stderr)
	}
	return string(out), err
}

func tryCommand(t *testing.T, dir, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	return captureOutput(cmd)
}

func runCommand(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	out, err := tryCommand(t, dir, name, args...)
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return out
}

func assertContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from\n%s", part, text)
		}
	}
}

func assertErrorContains(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("expected an error that contains %q, got nil", parts)
	}
	assertContains(t, err.Error(), parts...)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	requireNoError(t, err)
	return string(data)
}

// files maps paths to their text.
type files map[string]string

func (f files) write(t *testing.T, dir string) string {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		requireNoError(t, os.WriteFile(path, []byte(text), 0o777)) // some are scripts
	}
	return dir
}

// renderProgram evaluates program without validating its objects.
func renderProgram(ctx context.Context, program string, format yisp.Format) (string, error) {
	result, err := yisp.Eval(ctx, yisp.Options{}, program)
	if err != nil {
		return "", err
	}
	text, err := result.Bytes(ctx, yisp.Encoding{Format: format})
	return string(text), err
}
