package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	diff "github.com/google/go-cmp/cmp"

	"yisp"
	"yisp/internal/testbed"
)

// applyAndReadState applies the configuration in dir, and returns its state without the nondeterministic attributes.
func applyAndReadState(t *testing.T, dir string) map[string]any {
	t.Helper()
	runCommand(t, dir, "tofu", "init")
	runCommand(t, dir, "tofu", "apply", "-auto-approve")
	var state map[string]any
	decoder := json.NewDecoder(strings.NewReader(readFile(t, filepath.Join(dir, "terraform.tfstate"))))
	decoder.UseNumber()
	requireNoError(t, decoder.Decode(&state))
	for _, resource := range state["resources"].([]any) {
		for _, instance := range resource.(map[string]any)["instances"].([]any) {
			attributes := instance.(map[string]any)["attributes"].(map[string]any)
			for name := range attributes {
				if name == "id" || strings.Contains(name, "_key_") || strings.HasSuffix(name, "_pem") {
					delete(attributes, name)
				}
			}
		}
	}
	return map[string]any{"resources": state["resources"], "outputs": state["outputs"]}
}

func TestHCLAppliesTheSameThroughYisp(t *testing.T) {
	testbed.UseProviders(t)
	dir := files{"env/prod/index.yaml": "!ref ../../base"}.write(t, t.TempDir())
	requireNoError(t, os.CopyFS(dir, os.DirFS("testdata/hcl")))
	runCommand(t, dir, "yisp", "build", "env/prod", "--strict", "--out", "env/prod/rendered.tf.json")

	direct := applyAndReadState(t, filepath.Join(dir, "base"))
	if d := diff.Diff(direct, applyAndReadState(t, filepath.Join(dir, "env/prod"))); d != "" {
		t.Errorf("-directly +through yisp:\n%s", d)
	}
	assertContains(t, runCommand(t, dir, "tofu", "-chdir=env/prod", "output", "-json", "all"),
		"12345678901234567890123", `first\nstore \"second\"\n`, "Welcome to store.")

	// The module is converted to YAML, which is then built.
	rendered := readFile(t, filepath.Join(dir, "env/prod/rendered.tf.json"))
	runCommand(t, dir, "yisp", "build", "base", "--out", "env/prod/converted.yaml")
	if d := diff.Diff(rendered, runCommand(t, dir, "yisp", "build", "env/prod/converted.yaml", "-o", "json")); d != "" {
		t.Errorf("-from HCL +from the converted YAML:\n%s", d)
	}
}

func TestEncryptionBlockIsPreserved(t *testing.T) {
	testbed.RequirePrograms(t, "tofu")
	const module = `
		terraform {
		  encryption {
		    key_provider "pbkdf2" "key" { passphrase = "made-up-for-this-test" }
		    method "aes_gcm" "new" { keys = key_provider.pbkdf2.key }
		    method "unencrypted" "old" {}
		    state {
		      method = method.aes_gcm.new
		      fallback { method = method.unencrypted.old }
		    }
		  }
		}
		resource "terraform_data" "a" {}`
	dir := files{"base/main.tf": module}.write(t, t.TempDir())
	runCommand(t, dir, "yisp", "build", "base", "--strict", "--out", "main.tf.json")
	runCommand(t, dir, "tofu", "apply", "-auto-approve")
	assertContains(t, readFile(t, filepath.Join(dir, "terraform.tfstate")), "encrypted_data")
}

func TestHCLExample(t *testing.T) {
	testbed.RequirePrograms(t, "tofu")
	dir := t.TempDir()
	requireNoError(t, os.CopyFS(dir, os.DirFS("../examples/hcl")))
	for env, expected := range map[string]string{
		"dev":  "{size: small, ports: [443, 9229], backups: false, motd: Welcome to dev.}",
		"prod": "{size: medium, ports: [443], backups: true, motd: Welcome to prod.}",
	} {
		subdir := filepath.Join(dir, "env", env)
		runCommand(t, subdir, "yisp", "build", "--strict", "--out", "rendered.tf.json")
		runCommand(t, subdir, "tofu", "apply", "-auto-approve")
		assertSameObjects(t, runCommand(t, subdir, "tofu", "output", "-json", "web"), expected)
	}
	_, err := tryCommand(t, dir, "tofu", "-chdir=env/prod", "plan", "-destroy", "-no-color")
	assertErrorContains(t, err, "prevent_destroy")
}

func TestRelocatedModuleIsWrittenOnlyToItsOutputDirectory(t *testing.T) {
	dir := files{
		"base/main.tf":   `locals { here = path.module }`,
		"plain/main.tf":  `locals { one = 1 }`,
		"out/.gitignore": "",
	}.write(t, t.TempDir())
	write := func(entryPoint, builtFor, file string) error {
		result, err := yisp.Build(t.Context(), yisp.Options{Dir: dir, Out: builtFor, AllowEmpty: true}, entryPoint)
		requireNoError(t, err)
		return result.WriteFile(t.Context(), file, "", yisp.Encoding{})
	}
	assertErrorContains(t, write("base", "", "out/a.tf.json"), "base/main.tf:1:", "Options.Out")
	assertErrorContains(t, write("base", "out/a.tf.json", "a.tf.json"), "built for output in the directory out")
	requireNoError(t, write("base", "out/a.tf.json", "out/b.tf.json"))
	assertContains(t, readFile(t, filepath.Join(dir, "out/b.tf.json")), "${path.module}/../base")
	requireNoError(t, write("plain", "", "out/c.tf.json"))
}
