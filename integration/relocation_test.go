package integration

import (
	"maps"
	"path/filepath"
	"testing"

	diff "github.com/google/go-cmp/cmp"

	"yisp/internal/testbed"
)

// outputDirectories has an output directory for each shape of the relative path back to stack/base.
var outputDirectories = []string{"env/prod", "stack/prod", "stack/base/prod", "stack"}

// compareRelocatedOutputs applies the module stack/base, and then its build for each output directory, with the
// same flags. It compares the outputs.
func compareRelocatedOutputs(t *testing.T, project files, flags ...string) {
	t.Helper()
	testbed.RequirePrograms(t, "tofu")
	dir := project.write(t, t.TempDir())
	applyAndReadOutputs := func(moduleDir string) string {
		moduleDir = filepath.Join(dir, moduleDir)
		runCommand(t, moduleDir, "tofu", append([]string{"init"}, flags...)...)
		runCommand(t, moduleDir, "tofu", append([]string{"apply", "-auto-approve"}, flags...)...)
		return runCommand(t, moduleDir, "tofu", "output")
	}
	expected := applyAndReadOutputs("stack/base")
	for _, outputDir := range outputDirectories {
		files{outputDir + "/.gitignore": ""}.write(t, dir)
		runCommand(t, dir, "yisp", "build", "stack/base", "--out", outputDir+"/main.tf.json")
		if d := diff.Diff(expected, applyAndReadOutputs(outputDir)); d != "" {
			t.Errorf("-in the module's directory +in %s:\n%s", outputDir, d)
		}
	}
}

func newRelocationProject(additions files) files {
	project := files{
		"stack/base/policies/admin.json": "admin",
		"stack/base/other/audit.json":    "audit",
		"stack/base/default.txt":         "the default workspace",
		"stack/base/index.json":          `{"policy": "policies/admin.json"}`,
		"stack/shared/guest.json":        "guest",
	}
	maps.Copy(project, additions)
	return project
}

func TestRelocatedFunctionsReadTheSameFiles(t *testing.T) {
	project := newRelocationProject(files{
		"stack/base/banner.tftpl": `${file("${dir}/admin.json")}`,
		"stack/base/main.tf": `
			variable "dir" { default = "./policies" }
			variable "script" { default = null }
			variable "empty" { default = "" }
			variable "jobs" { default = { a = { name = "a", src = "other/audit.json" } } }
			locals {
			  script = coalesce(var.script, "${path.module}/default.txt")
			  config = { name = "shop", bundled = "${path.module}/index.json", plain = "index.json" }
			  here   = path.module
			  root   = path.root
			  absolute_root = abspath(path.root)
			}
			resource "terraform_data" "policy" { for_each = fileset(var.dir, "*.json") }
			resource "terraform_data" "echo" { input = "policies/admin.json" }
			resource "terraform_data" "job" {
			  for_each = var.jobs
			  input    = filesha256(each.value.src)
			}
			output "instances" { value = [keys(terraform_data.policy), terraform_data.job["a"].output] }
			output "literals" {
			  value = [
			    file("default.txt"), filemd5("./default.txt"), fileexists("../shared/guest.json"),
			    fileset(".", "*.txt"),
			  ]
			}
			output "expressions" {
			  value = [
			    fileexists("${var.dir}/admin.json"), file("${terraform.workspace}.txt"), fileset(var.empty, "*.txt"),
			    [for name in fileset(var.dir, "*") : filebase64(join("/", [var.dir, name]))],
			    file(jsondecode(file("index.json")).policy), file(terraform_data.echo.output),
			    [for src in values(var.jobs)[*].src : file(src)], file(["default.txt"]...),
			    file(trimprefix(local.config.bundled, "${path.module}/")) != "",
			    templatefile("banner.tftpl", { dir = "policies" }),
			    fileexists(trimspace(<<-END
			      default.txt
			    END
			    )),
			  ]
			}
			output "mixed" { value = [file(local.script), file(local.config.bundled), file(local.config.plain)] }
			output "directories" {
			  value = [
			    path.root, abspath(path.module), basename(abspath(local.here)), fileset(abspath(var.dir), "*"),
			    fileset(abspath(var.empty), "*.txt"), file("${path.root}/default.txt"), file("${path.cwd}/default.txt"),
			    file("${local.root}/default.txt"), file("${local.absolute_root}/default.txt"), local.root,
			    fileset(path.root, "*.txt"), fileexists("${path.root}/${var.dir}/admin.json"),
			    fileexists("${path.cwd}/${path.module}/default.txt"),
			    fileexists("${path.root}/${local.config.bundled}"),
			    fileexists("${abspath(path.root)}/${path.module}/index.json"),
			  ]
			}`,
	})
	absolute := files{"absolute.json": "absolute"}.write(t, t.TempDir())
	for name, flags := range map[string][]string{
		"defaults": nil,
		"relative": {"-var=dir=./../shared", "-var=script=./../shared/guest.json"},
		"absolute": {"-var=dir=" + absolute, "-var=script=" + filepath.Join(absolute, "absolute.json")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			compareRelocatedOutputs(t, project, flags...)
		})
	}
}

func TestWorkingDirectoryNamesTheOutputDirectory(t *testing.T) {
	testbed.RequirePrograms(t, "tofu")
	dir := files{
		"env/prod/index.yaml": "!ref ../../base",
		"env/prod/env.txt":    "from prod",
		"base/default.txt":    "from base",
		"base/main.tf": `
			variable "override" { default = null }
			locals { root = path.root }
			output "all" {
			  value = join(",", [
			    basename(path.cwd), basename(abspath(path.root)), basename(abspath(".")), basename(path.module),
			    basename(abspath(path.module)), file("${local.root}/env.txt"), file("${local.root}/default.txt"),
			    file("${path.cwd}/env.txt"), one(fileset(path.root, "e*.txt")),
			    file(coalesce(var.override, "${path.root}/env.txt")),
			  ])
			}`,
	}.write(t, t.TempDir())
	runCommand(t, dir, "yisp", "build", "env/prod", "--strict", "--out", "env/prod/main.tf.json")
	outputDir := filepath.Join(dir, "env/prod")
	runCommand(t, outputDir, "tofu", "apply", "-auto-approve")
	const expected = "prod,prod,prod,base,base,from prod,from base,from prod,env.txt,from prod"
	if d := diff.Diff(expected, runCommand(t, outputDir, "tofu", "output", "-raw", "all")); d != "" {
		t.Error(d)
	}
}

func TestRelocatedChildModulesReadTheSameFiles(t *testing.T) {
	compareRelocatedOutputs(t, newRelocationProject(files{
		"stack/base/main.tf": `
			variable "dir" { default = "policies" }
			variable "unset" { default = null }
			variable "modules" { default = "../modules" }
			locals {
			  reader  = "../modules/reader"
			  bundled = "${path.module}/../modules/reader"
			}
			module "literal" {
			  source = local.reader
			  dir    = "./other"
			  jobs   = [{ name = "a", src = "default.txt" }, { name = "b", src = "${path.module}/index.json" }]
			}
			module "variable" {
			  source = "${var.modules}/reader"
			  dir    = var.dir
			  extra  = var.unset
			}
			module "anchored" {
			  source = local.bundled
			  dir    = "${var.dir}/../other"
			}
			output "all" { value = [module.literal.read, module.variable.read, module.anchored.read] }
			output "bundled" { value = file(module.literal.bundled) }`,
		"stack/modules/reader/bundled.txt": "bundled",
		"stack/modules/reader/main.tf": `
			variable "dir" {}
			variable "jobs" { default = [] }
			variable "extra" { default = null }
			module "lister" {
			  source    = "./lister"
			  directory = var.dir
			}
			output "bundled" { value = "${path.module}/bundled.txt" }
			output "read" {
			  value = [
			    module.lister.names, { for job in var.jobs : job.name => file(job.src) },
			    var.extra == null ? "none" : file(var.extra), file("${path.cwd}/${path.module}/bundled.txt"),
			  ]
			}`,
		"stack/modules/reader/lister/main.tf": `
			variable "directory" {}
			output "names" { value = fileset(var.directory, "*.json") }`,
	}))
}

func TestRelocatedModuleReadsTheSameRemoteStates(t *testing.T) {
	const state = `{"version": 4, "serial": 1, "lineage": "a", "outputs": {"id": {"value": "net", "type": "string"}}}`
	compareRelocatedOutputs(t, files{
		"stack/net/terraform.tfstate":                          state,
		"stack/net/workspaces/blue/terraform.tfstate":          state,
		"stack/base/terraform.tfstate.d/red/terraform.tfstate": state,
		"stack/base/child/main.tf": `
			variable "state_path" {}
			data "terraform_remote_state" "net" {
			  backend = "local"
			  config  = { path = var.state_path }
			}
			output "outputs" { value = data.terraform_remote_state.net.outputs }`,
		"stack/base/main.tf": `
			variable "backend" { default = "local" }
			variable "path" { default = "../net/terraform.tfstate" }
			variable "config" { default = { path = "../net/terraform.tfstate" } }
			data "terraform_remote_state" "literal" {
			  backend = "local"
			  config  = { path = "../net/terraform.tfstate" }
			}
			data "terraform_remote_state" "path" {
			  for_each = { net = var.path }
			  backend  = "local"
			  config   = { path = each.value }
			}
			data "terraform_remote_state" "backend" {
			  backend = var.backend
			  config  = { path = "../net/terraform.tfstate" }
			}
			data "terraform_remote_state" "config" {
			  backend = var.backend
			  config  = var.config
			}
			data "terraform_remote_state" "workspace" {
			  backend   = "local"
			  workspace = "blue"
			  config    = { workspace_dir = "../net/workspaces" }
			}
			module "child" {
			  source     = "./child"
			  state_path = var.path
			}
			output "child" { value = module.child.outputs }
			data "terraform_remote_state" "default" {
			  backend   = "local"
			  workspace = "red"
			}
			output "all" {
			  value = [
			    data.terraform_remote_state.literal.outputs, data.terraform_remote_state.path["net"].outputs,
			    data.terraform_remote_state.backend.outputs, data.terraform_remote_state.config.outputs,
			    data.terraform_remote_state.workspace.outputs, data.terraform_remote_state.default.outputs,
			  ]
			}`,
	})
}

func TestRelocatedLocalBackendFindsItsStates(t *testing.T) {
	testbed.RequirePrograms(t, "tofu")
	for _, arguments := range []string{
		"path = \"../state/shop.tfstate\"\n workspace_dir = \"workspaces\"",
		"path = \"${var.name}.tfstate\"\n workspace_dir = var.name",
	} {
		dir := files{
			"env/prod/index.yaml": "!ref ../../base",
			"base/main.tf": `
				variable "name" { default = "shop" }
				terraform {
				  backend "local" {
				    ` + arguments + `
				  }
				}
				resource "terraform_data" "database" {}`,
		}.write(t, t.TempDir())
		runCommand(t, dir, "tofu", "-chdir=base", "init")
		runCommand(t, dir, "tofu", "-chdir=base", "apply", "-auto-approve")
		runCommand(t, dir, "tofu", "-chdir=base", "workspace", "new", "blue")
		runCommand(t, dir, "tofu", "-chdir=base", "apply", "-auto-approve")

		runCommand(t, dir, "yisp", "build", "env/prod", "--strict", "--out", "env/prod/main.tf.json")
		runCommand(t, dir, "tofu", "-chdir=env/prod", "init")
		runCommand(t, dir, "tofu", "-chdir=env/prod", "plan", "-detailed-exitcode")
		runCommand(t, dir, "tofu", "-chdir=env/prod", "workspace", "select", "blue")
		runCommand(t, dir, "tofu", "-chdir=env/prod", "plan", "-detailed-exitcode")
	}
}

func TestRelocatedHeredocsKeepTheirLineEndings(t *testing.T) {
	compareRelocatedOutputs(t, files{
		"stack/base/main.tf": "\ufeffoutput \"script\" {\r\n" +
			"  value = base64encode(<<-END\r\n    a\r\n  END\r\n  )\r\n}\r\n" +
			"locals {\r\n  text = <<END\r\nb ${1 +\r\n 1}\n\ufeffc\r\nEND\r\n}\r\n" +
			"output \"text\" { value = base64encode(local.text) }\r\n",
	})
}
