package integration

import (
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"yisp"
)

func TestExplainHTMLReport(t *testing.T) {
	browser := startBrowser(t)
	open := func(t *testing.T, dir, path string) browserTab {
		return openPage(t, browser, runCommand(t, dir, "yisp", "explain", path, "-o", "html"))
	}
	const example = "../examples/kubernetes"

	t.Run("a click shows a line's history and its source", func(t *testing.T) {
		p := open(t, example, "env/production")
		p.click("#output .row", "replicas: 5")
		assertEqual(t, p.getText("#output [aria-selected=true] .gutter"), "env/production/patches/capacity.yaml")
		assertEqual(t, p.getText("#history h3"), "spec.replicas")
		assertEqual(t, p.getText("#history .value"), "1\n5")
		assertEqual(t, p.getSelectedRow("#resources"), "Deployment/shop in shop-production")
		assertEqual(t, p.getSelectedRow("#source"), "5  replicas: 5")

		p.click("#history .position", "base/deployment.yaml:6")
		assertEqual(t, p.getSelectedRow("#source"), "6  replicas: 1")
		p.click("#source .row", "name: shop")
		assertEqual(t, p.getText("#history h3"), "metadata.name")
	})

	t.Run("keyboard navigation", func(t *testing.T) {
		p := open(t, example, "env/production")
		p.pressKeys(kb.ArrowDown)
		assertEqual(t, p.getText("#history h3"), "kind")
		p.search("IMAGE:")
		assertEqual(t, p.getText("#found"), "1 of 2")
		assertContains(t, p.getSelectedRow("#output"), "shop:1.4.0")
		p.pressKeys(kb.Enter)
		assertContains(t, p.getSelectedRow("#output"), "cache:7.2")
		p.pressKeys(kb.Escape + "n")
		assertContains(t, p.getSelectedRow("#output"), "shop:1.4.0")
		p.pressKeys(kb.End)
		assertContains(t, p.getSelectedRow("#resources"), "PodDisruptionBudget/shop")
		p.pressKeys(kb.Tab + kb.Enter)
		assertEqual(t, evaluateScript[string](p, "document.activeElement.className"), "position tinted")
	})

	t.Run("dark mode and a narrow viewport", func(t *testing.T) {
		p := open(t, example, "env/production")
		const background = "getComputedStyle(document.body).backgroundColor"
		assertEqual(t, evaluateScript[string](p, background), "rgb(255, 255, 255)")
		dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
		_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark})
		requireNoError(t, err)
		assertEqual(t, evaluateScript[string](p, background), "rgb(18, 22, 28)")
		requireNoError(t, chromedp.Do(p.ctx, chromedp.EmulateViewport(400, 800)))
		assertEqual(t, evaluateScript[bool](p, "document.documentElement.scrollWidth <= 400"), true)
	})

	t.Run("markup in the input is escaped", func(t *testing.T) {
		const markup = "</script><b id=made>x</b><!--"
		program := "# " + markup + "\n" + strconv.Quote(markup) + ": " + strconv.Quote(markup) + "\n"
		p := open(t, files{"<i id=made>.yaml": program}.write(t, t.TempDir()), "<i id=made>.yaml")
		for _, part := range []string{"#output", "#history h3", "#history .value", "#source"} {
			assertContains(t, p.getText(part), markup)
		}
		assertEqual(t, p.getText("#title"), "<i id=made>.yaml")
		assertEqual(t, p.getText("#made"), "")
	})

	t.Run("each line has its own value's history", func(t *testing.T) {
		p := open(t, files{
			"index.yaml": "!maps.patch\n- !ref base.yaml\n" +
				"- [{op: remove, path: /gone}, {op: replace, path: /z, value: new}]\n",
			"base.yaml": "text: |\n  one\n  two\nlist: [[a], {b: []}]\ntag: {k: v}\ngone: 1\nz: old\n",
		}.write(t, t.TempDir()), ".")
		var paths []string
		for range 9 {
			paths = append(paths, p.getText("#history h3"))
			p.pressKeys("j")
		}
		assertEqual(t, strings.Join(paths, " "), "text text text list list.0.0 list.1.b tag tag.k z")
		assertEqual(t, p.getText("#output .badge"), "was old")
		p.pressKeys(kb.Home)
		assertContains(t, p.getText("#history"), "Removed from it", "gone", "index.yaml:3")
	})

	t.Run("a kustomization", func(t *testing.T) {
		p := open(t, files{
			"kustomization.yaml": "resources: [map.yaml]\nnamePrefix: x-\npatches: [{path: patch.yaml}]\n",
			"map.yaml":           "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {level: info}\n",
			"patch.yaml":         "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {level: warn}\n",
		}.write(t, t.TempDir()), ".")
		p.click("#output .row", "level: warn")
		assertEqual(t, p.getText("#history .value"), "info\nwarn")
		assertEqual(t, p.getSelectedRow("#source"), "4data: {level: warn}")
		assertEqual(t, p.getSelectedRow("#resources"), "ConfigMap/x-c")
	})

	t.Run("Terraform", func(t *testing.T) {
		p := open(t, files{
			"index.yaml": "!terraform.merge [!include main.tf, {output: {o: {value: 1}}}]\n",
			"main.tf":    "resource \"terraform_data\" \"a\" {\n  input = \"small\"\n}\n",
		}.write(t, t.TempDir()), ".")
		p.click("#output .row", "input: small")
		assertEqual(t, p.getSelectedRow("#resources"), "terraform_data.a")
		assertEqual(t, p.getText("#history h3"), "input")
		assertEqual(t, p.getSelectedRow("#source"), `2  input = "small"`)
	})

	t.Run("only the visible rows are rendered", func(t *testing.T) {
		program := "!for [{n: !lists.iota [6000]}, {apiVersion: v1, kind: ConfigMap, metadata: {name: !fmt c(*n)}}]\n"
		p := open(t, files{"index.yaml": program}.write(t, t.TempDir()), ".")
		assertEqual(t, evaluateScript[bool](p, `document.querySelectorAll(".row").length < 200`), true)
		p.search("c5999")
		assertEqual(t, p.getSelectedRow("#output"), "ConfigMap/c5999")
	})
}

func TestDiffHTMLReport(t *testing.T) {
	browser := startBrowser(t)
	openTwo := func(t *testing.T, f files) browserTab {
		d, err := yisp.Diff(t.Context(), yisp.Options{Dir: f.write(t, t.TempDir())}, "a.yaml", "b.yaml")
		requireNoError(t, err)
		html, err := d.HTML("a.yaml b.yaml")
		requireNoError(t, err)
		return openPage(t, browser, string(html))
	}

	t.Run("two paths", func(t *testing.T) {
		p := openTwo(t, files{
			"a.yaml": "gone: 1\nnote: plain\ntext: |\n  one\n  two\n",
			"b.yaml": "note: </script><b id=made>x</b>\ntext: |\n  one\n  three\n",
		})
		assertEqual(t, p.getText("#summary"), "0 added, 2 changed, 1 removed")
		assertEqual(t, p.getText("#output .removed"), "-1\n-plain\n-  two")
		assertEqual(t, p.getText("#output .added"), "+</script><b id=made>x</b>\n+  three")
		assertEqual(t, p.getText("#made"), "")
		p.search("plain")
		assertEqual(t, p.getText("#history h3"), "note")
		assertEqual(t, p.getSelectedRow("#source"), "1note: </script><b id=made>x</b>")
		p.click("#history .position", "a.yaml:2")
		assertEqual(t, p.getSelectedRow("#source"), "2note: plain")
	})

	t.Run("a change to many entry points is shown once", func(t *testing.T) {
		dir := files{
			"lib.yaml":         "size: small\n",
			"env/a/index.yaml": "{<<: !ref ../../lib.yaml, name: a}\n",
			"env/b/index.yaml": "{<<: !ref ../../lib.yaml, name: b}\n",
			"env/c/index.yaml": "size: fixed\n",
		}.write(t, t.TempDir())
		runCommand(t, dir, "git", "init", "--quiet")
		runCommand(t, dir, "git", "add", ".")
		runCommand(t, dir, "git", "-c", "user.name=a", "-c", "user.email=a@b.example", "commit", "--quiet",
			"--message=a")
		files{"lib.yaml": "size: large\n", "env/d/index.yaml": "name: d\n"}.write(t, dir)
		all := yisp.Entries{Paths: []string{"env/..."}}
		review, err := yisp.DiffEach(t.Context(), yisp.Options{Dir: dir}, "HEAD", all)
		requireNoError(t, err)
		html, err := review.HTML("env/...")
		requireNoError(t, err)

		p := openPage(t, browser, string(html))
		assertContains(t, p.getText("#summary"), "3 of 4 entries differ")
		assertEqual(t, p.getText("#output .added"), "+large\n+name: d")
		assertEqual(t, p.getText("#output-0 .badge"), "env/a\nenv/b")
		assertEqual(t, p.getSelectedRow("#source"), "1size: large")
		p.click("#history .position", "HEAD:lib.yaml:1")
		assertEqual(t, p.getSelectedRow("#source"), "1size: small")

		p.click("#entries .row", "env/d")
		assertEqual(t, p.getText("#entries [aria-selected=true] .badge"), "new")
		assertEqual(t, p.getText("#output .added"), "+name: d")
		p.click("#causes .row", "lib.yaml:1")
		assertEqual(t, p.getText("#output .added"), "+large")
	})

	t.Run("no changes", func(t *testing.T) {
		p := openTwo(t, files{"a.yaml": "a: 1\n", "b.yaml": "a: 1\n"})
		assertEqual(t, p.getText("#output .row"), "No changes.")
	})

	t.Run("destroyed resources come first", func(t *testing.T) {
		p := openTwo(t, files{
			"a.yaml": "resource: {terraform_data: {a: {input: 1}}}\n",
			"b.yaml": "resource: {terraform_data: {b: {input: 1}}}\n",
		})
		assertContains(t, p.getText("#output-0"), "would destroy")
		assertEqual(t, p.getText("#output-1"), "terraform_data.a")
		assertContains(t, p.getText("#output-3"), "moved")
	})

	t.Run("a value that a secret replaces is redacted in its file too", func(t *testing.T) {
		p := openTwo(t, files{
			"a.yaml": "a: zq7a\n",
			"b.yaml": "!let {token: zq7b}\n---\na: *token\n",
		})
		p.click("#history .position", "a.yaml:1")
		assertEqual(t, p.getSelectedRow("#source"), "1a: (hidden)")
		assertEqual(t, strings.Contains(p.getText("#data"), "zq7"), false)
	})
}
