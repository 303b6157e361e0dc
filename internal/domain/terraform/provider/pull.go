package provider

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/program"
	"yisp/value"
)

// LockFile is the name of the file in which Terraform pins the versions of a module's providers.
const LockFile = ".terraform.lock.hcl"

// Requirement is a module's requirement on one provider. Either field may be empty.
type Requirement struct {
	Source  string `json:"source,omitempty"`
	Version string `json:"version,omitempty"`
}

// FindRequirements returns the providers that a module declares or uses, by local name.
func FindRequirements(docs []value.Value) map[string]Requirement {
	requirementsByName := map[string]Requirement{}
	for _, block := range language.ListBlocks(docs) {
		if name := LocalName(block); name != "" {
			requirementsByName[name] = Requirement{}
		}
	}
	if _, usesBuiltIn := requirementsByName["terraform"]; usesBuiltIn {
		requirementsByName["terraform"] = Requirement{Source: builtInSource}
	}
	requirements := new(Registry).ResolveRequirements(docs...)
	for name, declared := range requirements.Declared {
		version := requirements.Constraint(name).Str()
		if language.IsTemplate(version) {
			version = "" // The temporary directory has no variables, so the lock file selects the version.
		}
		requirementsByName[name] = Requirement{Source: declared.Get("source").Str(), Version: version}
	}
	return requirementsByName
}

// Pull obtains provider schemas from OpenTofu, or else Terraform. lock is the content of a [LockFile], or nil. It runs
// in a temporary directory with only the requirements and lock, so no backend is contacted and no module is fetched.
func Pull(ctx context.Context, requirementsByName map[string]Requirement, lock []byte) ([]*Provider, error) {
	name, err := findTerraformExecutable()
	if err != nil {
		return nil, err
	}
	tempDir, err := os.MkdirTemp("", "yisp-providers-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(tempDir)
	if err := writeTempModule(tempDir, requirementsByName, lock); err != nil {
		return nil, err
	}
	run := func(args ...string) ([]byte, error) {
		// These variables are for the user's own directory. With TF_DATA_DIR, init would modify that directory's data.
		unset := []string{"TF_DATA_DIR", "TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_init"}
		return program.Command{Name: name, Args: args, Dir: tempDir, Unset: unset}.Run(ctx)
	}
	if _, err := run("init", "-input=false", "-no-color"); err != nil {
		return nil, err
	}
	dumped, err := run("providers", "schema", "-json")
	if err != nil {
		return nil, err
	}
	versionJSON, err := run("version", "-json")
	if err != nil {
		return nil, err
	}
	var versions struct {
		BySource map[string]string `json:"provider_selections"`
	}
	if err := json.Unmarshal(versionJSON, &versions); err != nil {
		return nil, err
	}
	providers, err := readDump("the output of "+name, value.UnsafeString(dumped))
	for _, p := range providers {
		p.Version = versions.BySource[p.Source]
	}
	return providers, err
}

func findTerraformExecutable() (string, error) {
	for _, name := range []string{"tofu", "terraform"} {
		if _, err := exec.LookPath(name); err == nil {
			return name, nil
		}
	}
	return "", errors.New("provider schemas come from tofu or terraform, and neither is on PATH")
}

func writeTempModule(dir string, requirementsByName map[string]Requirement, lock []byte) error {
	type settings map[string]map[string]Requirement
	config, err := json.Marshal(map[string]settings{"terraform": {"required_providers": requirementsByName}})
	if err != nil {
		return err
	}
	if lock != nil {
		if err := os.WriteFile(filepath.Join(dir, LockFile), lock, 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "providers.tf.json"), config, 0o666)
}
