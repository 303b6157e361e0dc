package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// goPeers are the packages of the peers that go install can provide.
var goPeers = map[string]string{
	"jsonnet": "github.com/google/go-jsonnet/cmd/jsonnet@v0.22.0",
	"ytt":     "carvel.dev/ytt/cmd/ytt@v0.52.0",
}

// toolPaths maps the names of tools to their executables.
type toolPaths map[string]string

// prepareTools builds yisp and the meter into dir, and finds the other tools.
func prepareTools(dir string, others []string) (toolPaths, error) {
	tools := toolPaths{"yisp": filepath.Join(dir, "yisp"), "meter": filepath.Join(dir, "meter")}
	for _, name := range others {
		path, err := findPeer(name)
		if err != nil {
			return nil, err
		}
		tools[name] = path
	}
	return tools, goInstall(dir, "-trimpath", "-ldflags=-s -w", "yisp/cmd/yisp", "yisp/bench/meter")
}

// findPeer looks on PATH, then in the cache that .ci/run fills, and installs a Go peer that is in neither.
func findPeer(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		cache = filepath.Join(home, ".cache")
	}
	installed := filepath.Join(cache, "yisp-ci", "peers")
	for _, dir := range []string{filepath.Join(cache, "yisp-ci", "tools", "bin"), installed} {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	pkg, ok := goPeers[name]
	if !ok {
		return "", errors.New(name + " is not on PATH; `.ci/run tools` installs it")
	}
	fmt.Fprintln(os.Stderr, "installing", pkg)
	return filepath.Join(installed, name), goInstall(installed, pkg)
}

// goInstall builds static programs into dir, as a release does.
func goInstall(dir string, args ...string) error {
	cmd := exec.Command("go", append([]string{"install"}, args...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+dir)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
