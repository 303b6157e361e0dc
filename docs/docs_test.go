// Package docs contains the manual. Its tests run every example in the manual and the README:
//
//   - A block under a caption line such as "`base/app.yaml`:" is written to that file.
//   - A block under a caption that is a link, such as "[`x`](../x):", must be an excerpt of that file.
//   - A console block runs in bash, and its output must match. A line "…" matches any lines.
//   - In an sh block, a line that starts with "go run ./cmd/yisp" must succeed.
//   - Any other yaml block must evaluate, and must equal the data after "# result" if that marker is present.
//   - A comment "<!-- needs: helm -->" lists the programs that a page's commands require.
//
// Each page runs in its own temporary directory, which starts with a copy of examples.
package docs

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/testbed"
)

var (
	blockPattern     = regexp.MustCompile("(?ms)(?:^([^\n]*):\n\n)?^```(\\w*)\n(.*?)^```$")
	captionPattern   = regexp.MustCompile("^`([^` ]+)`$")
	linkPattern      = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	headingPattern   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	nonAnchorPattern = regexp.MustCompile(`[^\w -]`)
	excerptPattern   = regexp.MustCompile("^\\[`[^`]+`\\]\\(([^)]+)\\)$")
	needsPattern     = regexp.MustCompile(`<!-- needs: (.*) -->`)
)

// readPages returns the content of each Markdown file by its path.
func readPages(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "../*.md", "../examples/*/*.md"} {
		paths, err := filepath.Glob(pattern)
		requireNoError(t, err)
		for _, path := range paths {
			pages[path] = readFile(t, path)
		}
	}
	return pages
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	requireNoError(t, err)
	return string(data)
}

func TestExamples(t *testing.T) {
	testbed.RequirePrograms(t, "bash")
	binDir := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", binDir, "../cmd/yisp").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for path, text := range readPages(t) {
		if path == "builtins.md" { // package builtins runs these
			continue
		}
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			if m := needsPattern.FindStringSubmatch(text); m != nil {
				testbed.RequirePrograms(t, strings.Fields(m[1])...)
			}
			p := pageTest{T: t, path: path, dir: t.TempDir(), binDir: binDir}
			requireNoError(t, os.CopyFS(filepath.Join(p.dir, "examples"), os.DirFS("../examples")))
			for _, m := range blockPattern.FindAllStringSubmatch(text, -1) {
				p.testBlock(m[1], m[2], m[3])
			}
		})
	}
}

// pageTest runs the examples of one Markdown file.
type pageTest struct {
	*testing.T
	path   string // path of the Markdown file
	dir    string // working directory of the examples
	binDir string // directory that contains the yisp binary
}

func (p pageTest) testBlock(caption, language, body string) {
	file := captionPattern.FindStringSubmatch(caption)
	excerpt := excerptPattern.FindStringSubmatch(caption)
	switch {
	case excerpt != nil:
		if !strings.Contains(readFile(p.T, filepath.Join(filepath.Dir(p.path), excerpt[1])), body) {
			p.Errorf("%s does not contain\n%s", excerpt[1], body)
		}
	case file != nil:
		path := filepath.Join(p.dir, file[1])
		requireNoError(p.T, os.MkdirAll(filepath.Dir(path), 0o777))
		requireNoError(p.T, os.WriteFile(path, []byte(body), 0o666))
	case language == "console":
		for _, step := range strings.Split("\n"+strings.TrimSuffix(body, "\n"), "\n$ ")[1:] {
			command, expected, _ := strings.Cut(step, "\n")
			p.runCommand(command, expected)
		}
	case language == "sh":
		for line := range strings.Lines(body) {
			if strings.HasPrefix(line, "go run ./cmd/yisp ") {
				p.runCommand(line, "…")
			}
		}
	case language == "yaml":
		p.testProgram(body)
	}
}

// testProgram evaluates a yaml block, and compares the result with the data after "# result", if present.
func (p pageTest) testProgram(body string) {
	program, comment, hasResult := strings.Cut(body, "# result")
	actual := p.evalToJSON(program)
	if !hasResult {
		return
	}
	expected := p.evalToJSON(regexp.MustCompile(`\n# *`).ReplaceAllString(comment, "\n"))
	if actual != expected {
		p.Errorf("%s\nactual result:\n%s", body, actual)
	}
}

func (p pageTest) evalToJSON(program string) string {
	result, err := yisp.Eval(p.Context(), yisp.Options{Dir: p.dir, Root: p.dir}, program)
	requireNoError(p.T, err)
	text, err := result.Bytes(p.Context(), yisp.Encoding{Format: yisp.JSON})
	requireNoError(p.T, err)
	return string(text)
}

func (p pageTest) runCommand(command, expected string) {
	cmd := exec.Command("bash", "-o", "pipefail", "-c", strings.Replace(command, "go run ./cmd/yisp", "yisp", 1))
	cmd.Dir = p.dir
	cmd.Env = append(cmd.Environ(),
		"PATH="+p.binDir+string(os.PathListSeparator)+os.Getenv("PATH"),
		"KUBECONFIG="+os.DevNull,
		"TF_CLI_CONFIG_FILE=",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	)
	out, err := cmd.CombinedOutput()
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(expected)+"\n"), "…\n", `(?s:.*)`)
	if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimSpace(string(out)) + "\n") {
		p.Errorf("$ %s\nactual output:\n%s\nexpected output:\n%s", command, out, expected)
		return
	}
	showsFailure := strings.Contains(expected, "error") || strings.Contains(expected, "FAIL")
	mayFail := showsFailure || strings.Contains(command, "yisp diff") // diff exits with 1 when there are changes.
	if err != nil && !mayFail {
		p.Errorf("$ %s: %v\n%s", command, err, out)
	}
}

func TestLinks(t *testing.T) {
	for path, text := range readPages(t) {
		for _, m := range linkPattern.FindAllStringSubmatch(blockPattern.ReplaceAllString(text, "$1"), -1) {
			target, anchor := filepath.Join(filepath.Dir(path), cmp.Or(m[1], filepath.Base(path))), m[2]
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(listAnchors(readFile(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

// listAnchors returns the URL fragment of each heading in text.
func listAnchors(text string) []string {
	var names []string
	for _, m := range headingPattern.FindAllStringSubmatch(text, -1) {
		words := nonAnchorPattern.ReplaceAllString(strings.ToLower(m[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestReferenceIsCurrent(t *testing.T) {
	if readFile(t, "builtins.md") != yisp.ReferencePage() {
		t.Error("docs/builtins.md is stale; run: go run ./cmd/yisp doc --markdown > docs/builtins.md")
	}
}
