package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"yisp/internal/testbed"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	requireNoError(t, err)
	return string(content)
}

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	text, err := captureOutput(cmd)
	requireNoError(t, err)
	return string(text)
}

func assertContains(t *testing.T, label, text, expected string) {
	t.Helper()
	if !strings.Contains(text, expected) {
		t.Errorf("%s lacks %q:\n%s", label, expected, text)
	}
}

// assertBuildsExamples runs yisp on a copy of the examples of source, from an unrelated directory.
func assertBuildsExamples(t *testing.T, yisp, source string) {
	t.Helper()
	examples := t.TempDir()
	requireNoError(t, os.CopyFS(examples, os.DirFS(filepath.Join(source, "examples"))))
	for example, expected := range map[string]string{
		"terraform/env/dev":         "resource:",
		"kubernetes/env/production": "kind: Deployment",
	} {
		assertContains(t, example, runIn(t, t.TempDir(), yisp, "build", filepath.Join(examples, example)), expected)
	}
}

func TestHostArchive(t *testing.T) {
	testbed.RequirePrograms(t, "tar")
	r := release{sourceDir: "..", version: "v1.2.3"}
	dist := t.TempDir()
	requireNoError(t, r.writeArchives(dist, []target{hostTarget}))
	sum, name, _ := strings.Cut(strings.TrimSpace(readFile(t, dist, "yisp_v1.2.3_checksums.txt")), "  ")
	if expected := fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(t, dist, name)))); sum != expected {
		t.Errorf("the checksum of %s is %s, expected %s", name, sum, expected)
	}

	runIn(t, dist, "tar", "-xf", name)
	unpacked := filepath.Join(dist, r.formatFileName(hostTarget.os, hostTarget.arch))
	for path, expected := range map[string]string{
		"README.md":             readFile(t, "../README.md"),
		"THIRD-PARTY":           "==== github.com/spf13/cobra: LICENSE.txt",
		"NOTICE":                readFile(t, "../NOTICE"),
		"completions/yisp.bash": "bash completion",
		"completions/yisp.fish": "complete -c yisp",
		"completions/yisp.ps1":  "Register-ArgumentCompleter",
		"completions/_yisp":     "#compdef yisp",
		"man/man1/yisp.1":       "yisp v1.2.3",
		"man/man1/yisp-build.1": "--depfile",
	} {
		assertContains(t, path, readFile(t, unpacked, path), expected)
	}

	yisp := filepath.Join(unpacked, hostTarget.programName())
	info, err := buildinfo.ReadFile(yisp)
	requireNoError(t, err)
	assertContains(t, "the build", info.String(), "CGO_ENABLED=0")
	assertContains(t, "the build", info.String(), "-trimpath=true")
	if strings.Contains(info.String(), "md2man") {
		t.Error("the writer of man pages is linked into the program")
	}
	assertContains(t, "the version", runIn(t, dist, yisp, "version"), "yisp v1.2.3\n")
	assertBuildsExamples(t, yisp, "..")
}

func TestInstallFromClone(t *testing.T) {
	if _, err := os.Stat("../.git"); err != nil {
		t.Skip("this is not a git checkout")
	}
	testbed.RequirePrograms(t, "git")
	clone, bin := t.TempDir(), t.TempDir()
	runIn(t, "..", "git", "clone", "--quiet", ".", clone)
	t.Setenv("GOBIN", bin)
	runIn(t, clone, "go", "install", "./cmd/yisp")
	assertBuildsExamples(t, filepath.Join(bin, hostTarget.programName()), clone)
}

func TestWindowsGetsZip(t *testing.T) {
	windows := target{"windows", "arm64"}
	name, content, err := createArchive(windows, "directory",
		[]archiveFile{{windows.programName(), 0o755, []byte("program")}})
	requireNoError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	requireNoError(t, err)
	program, err := fs.ReadFile(archive, "directory/yisp.exe")
	requireNoError(t, err)
	if name != "directory.zip" || string(program) != "program" {
		t.Errorf("got %s with the program %q", name, program)
	}
}

func TestInvalidVersionIsRejected(t *testing.T) {
	for _, args := range [][]string{nil, {"--help"}, {"../1.2.3"}, {"1.2.3 -X a=b"}, {"1.2.3", "1.2.4"}} {
		assertContains(t, fmt.Sprint("the error for ", args), fmt.Sprint(run(args)), "pass one version")
	}
}
