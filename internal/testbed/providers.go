package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// ProviderEnv returns the variables, each as NAME=VALUE, with which OpenTofu finds the providers local, null, random
// and tls, and downloads nothing. It skips the test as [RequirePrograms] does when they are missing.
func ProviderEnv(t testing.TB) []string {
	t.Helper()
	RequirePrograms(t, "tofu")
	tofu, _ := exec.LookPath("tofu")
	prefix := filepath.Dir(filepath.Dir(tofu))
	if len(listInstalledProviders(prefix)) == 0 {
		skipOrFailMissing(t, "terraform-provider-random")
	}
	env, err := CreateProviderMirror(t.TempDir(), prefix)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

// listInstalledProviders returns the directories HOST/NAMESPACE/NAME/VERSION/PLATFORM of a conda environment.
func listInstalledProviders(prefix string) []string {
	dirs, _ := filepath.Glob(filepath.Join(prefix, "plugins/*/*/*/*/*")) // Only a bad pattern is an error.
	return dirs
}

// CreateProviderMirror fills dir with symlinks to the providers of the conda environment at prefix. It returns the
// variables that make those the only providers that OpenTofu can find.
func CreateProviderMirror(dir, prefix string) ([]string, error) {
	for _, platformDir := range listInstalledProviders(prefix) {
		version := filepath.Dir(platformDir)
		name := filepath.Dir(version)
		namespace := filepath.Dir(name)
		// A source without a host uses OpenTofu's registry. OpenTofu follows a symlink only at the platform directory.
		parent := filepath.Join(dir, "registry.opentofu.org",
			filepath.Base(namespace), filepath.Base(name), filepath.Base(version))
		if err := os.MkdirAll(parent, 0o777); err != nil {
			return nil, err
		}
		if err := os.Symlink(platformDir, filepath.Join(parent, filepath.Base(platformDir))); err != nil {
			return nil, err
		}
	}
	config := filepath.Join(dir, "tofurc")
	text := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", dir)
	env := []string{"TF_CLI_CONFIG_FILE=" + config, "CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true"}
	return env, os.WriteFile(config, []byte(text), 0o666)
}

// UseProviders sets the variables of [ProviderEnv] for the duration of a test.
func UseProviders(t testing.TB) {
	t.Helper()
	for _, variable := range ProviderEnv(t) {
		name, text, _ := strings.Cut(variable, "=")
		t.Setenv(name, text)
	}
}
