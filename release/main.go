// Command release builds the archives of a release, and their checksums, into dist.
//
//	go run ./release v1.2.3
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A target is a GOOS and a GOARCH.
type target struct{ os, arch string }

var targets = []target{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

// A version is used in file names and linker flags, so its syntax is restricted.
var versionPattern = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+][0-9A-Za-z.+-]+)?$`)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 || !versionPattern.MatchString(args[0]) {
		return errors.New("pass one version, as in: go run ./release v1.2.3")
	}
	return release{sourceDir: ".", version: args[0]}.writeArchives("dist", targets)
}

// A release is a version of the module in sourceDir.
type release struct{ sourceDir, version string }

// writeArchives puts an archive for each target into dist, and a file of their checksums.
func (r release) writeArchives(dist string, targets []target) error {
	tempDir, err := os.MkdirTemp("", "yisp-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	shared, err := r.collectSharedFiles(tempDir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dist, 0o755); err != nil {
		return err
	}
	var checksums strings.Builder
	for _, t := range targets {
		program, err := r.buildProgramFile(tempDir, t)
		if err != nil {
			return err
		}
		name, archive, err := createArchive(t, r.formatFileName(t.os, t.arch),
			append([]archiveFile{program}, shared...))
		if err != nil {
			return err
		}
		if err := writeArtifact(dist, name, archive); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return writeArtifact(dist, r.formatFileName("checksums.txt"), []byte(checksums.String()))
}

func (r release) formatFileName(parts ...string) string {
	return "yisp_" + r.version + "_" + strings.Join(parts, "_")
}

func writeArtifact(dist, name string, content []byte) error {
	path := filepath.Join(dist, name)
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644)
}
