package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// collectLicenses concatenates the licenses of Go and of the linked modules, which must be distributed with the
// program.
func (r release) collectLicenses() (archiveFile, error) {
	list := exec.Command("go", "list", "-deps", "-f",
		"{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}", "./cmd/yisp")
	list.Dir = r.sourceDir
	list.Env = append(os.Environ(), "GOOS=windows") // That build links every module that the others do, and more.
	out, err := captureOutput(list)
	if err != nil {
		return archiveFile{}, err
	}
	var text bytes.Buffer
	for _, module := range slices.Compact(slices.Sorted(strings.Lines(string(out)))) {
		name, dir, _ := strings.Cut(strings.TrimSpace(module), " ")
		if name == "" {
			continue
		}
		for _, base := range []string{"LICENSE", "LICENSE.txt", "NOTICE"} {
			if license, err := os.ReadFile(filepath.Join(dir, base)); err == nil {
				fmt.Fprintf(&text, "==== %s: %s\n\n%s\n", name, base, license)
			}
		}
	}
	return archiveFile{path: "THIRD-PARTY", mode: 0o644, content: text.Bytes()}, nil
}
