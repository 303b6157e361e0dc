package integration

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/testbed"
	"yisp/internal/testbed/validation"
)

var updateProviderSchemas = flag.Bool("update-provider-schemas", false, "record the providers' schemas again")

// requiredProviders requires each provider that the cases use.
const requiredProviders = `{"terraform": {"required_providers": {"local": {}, "null": {}, "random": {}, "tls": {}}}}`

// TestRecordedResultsMatchTofuValidate validates all cases together, each as a child module.
func TestRecordedResultsMatchTofuValidate(t *testing.T) {
	testbed.UseProviders(t)
	cases := caseDirectory.LoadCases(t, "terraform/*.cases")
	// The modules are empty during tofu init, which would fail on an invalid one.
	stubs, modules := files{"providers.tf.json": requiredProviders}, files{}
	getPath := func(index int) string { return fmt.Sprintf("case%d/main.tf.json", index) }
	for i, testCase := range cases {
		stubs["main.tf"] += fmt.Sprintf("module \"case%d\" { source = \"./case%[1]d\" }\n", i)
		stubs[getPath(i)], modules[getPath(i)] = "{}", renderUnvalidated(t, testCase)
	}
	dir := stubs.write(t, t.TempDir())
	runCommand(t, dir, "tofu", "init")
	modules.write(t, dir)

	// An error stops OpenTofu's later phases, so empty the invalid modules and repeat until the rest are valid.
	errorsByPath := map[string]string{}
	for found := runTofuValidate(t, dir); len(found) > 0; found = runTofuValidate(t, dir) {
		for path, message := range found {
			if modules[path] == "" || errorsByPath[path] != "" {
				t.Fatalf("an error in %q belongs to no remaining case: %s", path, message)
			}
			errorsByPath[path] = message
			files{path: "{}"}.write(t, dir)
		}
	}
	for i, testCase := range cases {
		assertTofuResult(t, testCase, errorsByPath[getPath(i)])
	}
}

func TestRecordedRootModuleResultsMatchTofuValidate(t *testing.T) {
	testbed.UseProviders(t)
	dir := files{
		"main.tf.json":       `{"module": {"x": {"source": "./child"}}}`,
		"child/main.tf.json": `{"terraform": {"required_providers": {"null": {}, "random": {}}}}`,
	}.write(t, t.TempDir())
	runCommand(t, dir, "tofu", "init")
	for _, testCase := range caseDirectory.LoadCases(t, "terraform/root-module/*.cases") {
		files{"main.tf.json": renderUnvalidated(t, testCase)}.write(t, dir)
		assertTofuResult(t, testCase, strings.Join(slices.Sorted(maps.Values(runTofuValidate(t, dir))), "\n"))
	}
}

// TestProviderSchemasPull checks that pulled schemas produce the recorded results too.
func TestProviderSchemasPull(t *testing.T) {
	testbed.UseProviders(t)
	dir := files{"index.yaml": requiredProviders}.write(t, t.TempDir())
	assertContains(t, runCommand(t, dir, "yisp", "schemas", "pull", "--providers", "."), "hashicorp/random",
		"hashicorp/tls")
	for _, testCase := range caseDirectory.LoadCases(t, "terraform/schema.cases") {
		t.Run(testCase.Name, func(t *testing.T) {
			var warnings []yisp.Problem
			_, err := yisp.Build(t.Context(), yisp.Options{
				Dir:       files{"index.yaml": testCase.YAML}.write(t, dir),
				OnWarning: func(warning yisp.Problem) { warnings = append(warnings, warning) },
			}, ".")
			testCase.AssertResult(t, err, warnings)
		})
	}
}

func TestRecordedProviderSchemasAreCurrent(t *testing.T) {
	testbed.UseProviders(t)
	dir := files{"providers.tf.json": requiredProviders}.write(t, t.TempDir())
	runCommand(t, dir, "tofu", "init")
	// Descriptions are most of the output, and validation does not read them.
	schemas := descriptionField.ReplaceAllString(runCommand(t, dir, "tofu", "providers", "schema", "-json"), "")
	schemas = strings.ReplaceAll(schemas, ",}", "}")
	if *updateProviderSchemas {
		requireNoError(t, os.WriteFile(caseDirectory.ProviderSchemas(), []byte(schemas), 0o666))
	}
	if schemas != readFile(t, caseDirectory.ProviderSchemas()) {
		t.Errorf("%s is outdated; run this test with -update-provider-schemas", caseDirectory.ProviderSchemas())
	}
}

var descriptionField = regexp.MustCompile(`"description(_kind)?":"(\\.|[^"\\])*",?`)

// renderUnvalidated returns the JSON of a case, without validation.
func renderUnvalidated(t *testing.T, testCase validation.Case) string {
	t.Helper()
	result, err := yisp.Eval(t.Context(), yisp.Options{DisableTypeCheck: true}, testCase.YAML)
	requireNoError(t, err)
	configuration, err := result.Bytes(t.Context(), yisp.Encoding{Format: yisp.JSON})
	requireNoError(t, err)
	return string(configuration)
}

// runTofuValidate returns one error for each invalid file in dir. An error without a position has the path "".
func runTofuValidate(t *testing.T, dir string) (errorsByPath map[string]string) {
	t.Helper()
	stdout, exitErr := tryCommand(t, dir, "tofu", "validate", "-json")
	var report struct {
		Diagnostics []struct {
			Severity, Summary, Detail string
			Range                     struct{ Filename string }
		}
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatalf("invalid output of tofu validate: %v\n%v", err, exitErr)
	}
	errorsByPath = map[string]string{}
	for _, diagnostic := range report.Diagnostics {
		if diagnostic.Severity == "error" {
			errorsByPath[filepath.ToSlash(diagnostic.Range.Filename)] = diagnostic.Summary + ": " + diagnostic.Detail
		}
	}
	if len(errorsByPath) == 0 {
		requireNoError(t, exitErr)
	}
	return errorsByPath
}

func assertTofuResult(t *testing.T, testCase validation.Case, tofuError string) {
	t.Helper()
	if (tofuError != "") != (testCase.Expected == validation.Rejected) {
		t.Errorf("%s: the recorded result is %s, but OpenTofu returned %q", testCase.Name, testCase.Expected, tofuError)
	}
}
