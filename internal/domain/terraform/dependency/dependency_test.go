package dependency

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"yisp/internal/limit"
	"yisp/internal/vfs"
	"yisp/loader"
)

// findFiles returns the dependencies of a root module that calls a child module with the given source text.
func findFiles(t *testing.T, childModule string) []string {
	t.Helper()
	files := fstest.MapFS{
		"root/main.tf":  {Data: []byte(`module "child" { source = "../child" }`)},
		"outer.tftpl":   {Data: []byte(`${file("../shared/s.txt")}`)},
		"child/main.tf": {Data: []byte(childModule)},
	}
	for _, name := range []string{
		"child/a.json", "child/b c.txt", "child/sub/d.json", "child/sub/e.sh", "child/terraform.tfstate",
		"root/r.yaml", "root/scripts/run.sh", "shared/s.txt",
	} {
		files[name] = &fstest.MapFile{}
	}
	config := loader.Config{FS: vfs.Mount(files), Root: vfs.MountPoint, MaxSize: limit.DefaultSize}
	store, err := loader.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	finder := Finder{Store: store}
	var found []string
	for path, kind := range finder.Find(Root{Dir: filepath.Join(vfs.MountPoint, "root")}).Inputs {
		if name, _ := vfs.RelativeTo(vfs.MountPoint, path); kind == loader.InputFile &&
			filepath.Base(name) != "main.tf" {
			found = append(found, filepath.ToSlash(name))
		}
	}
	slices.Sort(found)
	return found
}

func TestPathExpressions(t *testing.T) {
	const definitions = `
		variable "name" {}
		variable "location" { default = "scripts" }
		locals {
		  here  = path.module
		  paths = { shared = "${local.here}/../shared", sub = "${path.module}/sub" }
		  cycle = "${local.cycle}/x"
		}
	`
	allChildFiles := "child/a.json,child/b c.txt,child/sub/d.json,child/sub/e.sh"
	for expression, expected := range map[string]string{
		`file("${path.module}/a.json")`:                             "child/a.json",
		`"${path.module}/b c.txt"`:                                  "child/b c.txt",
		`file("${local.paths.shared}/s.txt")`:                       "shared/s.txt",
		`file("${abspath(path.root)}/r.yaml")`:                      "root/r.yaml",
		`file("${dirname(path.module)}/shared/s.txt")`:              "shared/s.txt",
		`filesha256("r.yaml")`:                                      "root/r.yaml",
		`templatefile("${path.module}/sub/${var.name}.sh", {})`:     "child/sub/e.sh",
		`file(format("%s/%s", path.module, "a.json"))`:              "child/a.json",
		`file(format("%s/%d.json", local.paths.sub, 1))`:            "child/sub/d.json",
		`file(join("/", [path.module, "sub", "d.json"]))`:           "child/sub/d.json",
		`file(var.name ? "${path.module}/a.json" : "r.yaml")`:       "child/a.json,root/r.yaml",
		`fileset(path.module, "**/*.json")`:                         "child/a.json,child/sub/d.json",
		`fileset(var.location, "*.sh")`:                             "root/scripts/run.sh",
		`[for f in var.name : file("${path.module}/${f}")]`:         allChildFiles,
		`{ source_dir = local.paths.sub }`:                          "child/sub/d.json,child/sub/e.sh",
		`file(var.name)`:                                            "root/r.yaml,root/scripts/run.sh",
		`templatefile("${path.module}/../outer.tftpl", {})`:         "outer.tftpl,shared/s.txt",
		`{ source_dir = "scripts" }`:                                "root/scripts/run.sh",
		`"sh ./scripts/run.sh ${var.name} <${path.module}/a.json"`:  "child/a.json,root/scripts/run.sh",
		`"cp ${path.module}/sub/*.sh /tmp"`:                         "child/sub/e.sh",
		`{ name = "scripts", tag = basename(path.module) }`:         "",
		`["${var.name}/${var.name}", local.cycle]`:                  "",
		`["https://example.com/scripts", "10.0.0.0/8", ".", "../"]`: "",
	} {
		found := findFiles(t, definitions+`resource "terraform_data" "a" { input = `+expression+" }\n")
		if actual := strings.Join(found, ","); actual != expected {
			t.Errorf("%s names %q, expected %q", expression, actual, expected)
		}
	}
}

func TestExponentialLocalValuesStayBounded(t *testing.T) {
	var text strings.Builder
	text.WriteString("locals {\n  l0 = var.x ? \"${path.module}/sub/a\" : \"${path.module}/sub/b\"\n")
	for i := range 100 {
		fmt.Fprintf(&text, "  l%d = \"${local.l%d} ${local.l%d}\"\n", i+1, i, i)
	}
	text.WriteString("}\noutput \"a\" { value = local.l100 }\n")
	if found := findFiles(t, text.String()); !slices.Contains(found, "child/sub/d.json") {
		t.Errorf("the widened pattern names only %q", found)
	}
}
