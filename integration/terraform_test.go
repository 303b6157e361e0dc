package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"yisp/internal/testbed"
)

func copyTerraformExample(t *testing.T) string {
	t.Helper()
	testbed.RequirePrograms(t, "make", "tofu")
	dir := t.TempDir()
	requireNoError(t, os.CopyFS(dir, os.DirFS("../examples/terraform")))
	t.Setenv("TF_CLI_ARGS", "-no-color")
	return dir
}

func TestTerraformPlanTracksSourceChanges(t *testing.T) {
	dir := copyTerraformExample(t)
	assertContains(t, runCommand(t, dir, "make", "init", "plan", "apply"), "2 added, 0 changed, 0 destroyed")
	web := runCommand(t, dir, "tofu", "-chdir=env/dev", "output", "-json", "web")
	assertSameObjects(t, web, "{hostname: web.example.com, size: small, ports: [9229], backups: false}")
	assertContains(t, runCommand(t, dir, "make", "plan"), "No changes.")

	base := readFile(t, filepath.Join(dir, "base/server.yaml"))
	// The new source is older than the rendered file, as it may be after mv.
	files{"base/server.yaml": strings.Replace(base, "size: small", "size: tiny", 1)}.write(t, dir)
	requireNoError(t, os.Chtimes(filepath.Join(dir, "base/server.yaml"), time.Time{}, time.Unix(1e9, 0)))
	assertContains(t, runCommand(t, dir, "make", "plan", "apply"), `"small" -> "tiny"`,
		"0 added, 2 changed, 0 destroyed")

	const patch = "terraform_data.db: {input: {size: huge}}"
	files{"env/dev/patches/new.yaml": patch}.write(t, dir)
	assertContains(t, runCommand(t, dir, "make", "plan"), `"tiny" -> "huge"`)
	requireNoError(t, os.Remove(filepath.Join(dir, "env/dev/patches/new.yaml")))
	assertContains(t, runCommand(t, dir, "make", "plan"), "No changes.")

	rendered := filepath.Join(dir, "env/dev/rendered.tf.json")
	before := readFile(t, rendered)
	files{"base/server.yaml": strings.Replace(base, "*size", "*sise", 1)}.write(t, dir)
	out, err := tryCommand(t, dir, "make", "plan")
	assertErrorContains(t, err, "base/server.yaml:", "sise")
	if strings.Contains(out, "tofu") || readFile(t, rendered) != before {
		t.Errorf("a failed build reached OpenTofu:\n%s", out)
	}
}

func TestTerraformProduction(t *testing.T) {
	dir := copyTerraformExample(t)
	runCommand(t, dir, "make", "ENV=prod", "init", "plan", "apply")
	db := runCommand(t, dir, "tofu", "-chdir=env/prod", "output", "-json", "db")
	assertSameObjects(t, db, "{hostname: db.example.com, size: large, ports: [], backups: true}")
	_, err := tryCommand(t, dir, "tofu", "-chdir=env/prod", "plan", "-destroy")
	assertErrorContains(t, err, "prevent_destroy")
}

func TestTerraformEscape(t *testing.T) {
	const program = `output: {text: {value: !terraform.escape "${HOME} %{if} $$ $${a}"}}`
	dir := files{"text/index.yaml": program}.write(t, copyTerraformExample(t))
	runCommand(t, dir, "yisp", "build", "text", "--out", "main.tf.json")
	runCommand(t, dir, "tofu", "apply", "-auto-approve")
	if actual := runCommand(t, dir, "tofu", "output", "-raw", "text"); actual != "${HOME} %{if} $$ $${a}" {
		t.Errorf("OpenTofu reads %q", actual)
	}
}

func TestAWSExampleRenders(t *testing.T) {
	rendered := runCommand(t, "..", "yisp", "build", "examples/aws", "-o", "json")
	assertContains(t, rendered, `"subnet_id": "${aws_subnet.b.id}"`, `"private_ip": "10.0.1.10"`)
}
