package yisp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"yisp"
	"yisp/value"
)

func buildToBytes(ctx context.Context, o yisp.Options, e yisp.Encoding, paths ...string) ([]byte, error) {
	result, err := yisp.Build(ctx, o, paths...)
	if err != nil {
		return nil, err
	}
	return result.Bytes(ctx, e)
}

// The input is large enough for reading, validation and encoding to run in several batches.
func TestOutputDoesNotDependOnCoreCount(t *testing.T) {
	valid, invalid := newFleetProject(600), newFleetProject(600)
	for i := range 40 {
		name := fmt.Sprintf("more/%d.yaml", i)
		const secret = "---\n# c\n{apiVersion: v1, kind: Secret, metadata: {generateName: a}}\n"
		valid[name] = newFile(strings.Repeat(secret, 30*i))
		invalid[name] = newFile(strings.Repeat("---\n{apiVersion: v1, kind: Pod, metadata: 1}\n", 30*i))
	}
	outputs := func(cores int) (all []string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		for _, fsys := range []fs.FS{valid, invalid} {
			for _, e := range []yisp.Encoding{{SourceMap: true}, {Format: yisp.JSON}, {Format: yisp.KYAML}} {
				text, err := buildToBytes(t.Context(), yisp.Options{FS: fsys}, e, "index.yaml", "more.yaml")
				all = append(all, fmt.Sprint(string(text), err))
			}
		}
		return all
	}
	valid["more.yaml"] = newFile("!include more/*.yaml")
	invalid["more.yaml"] = valid["more.yaml"]
	one := outputs(1)
	if !strings.Contains(one[0], "kind: Deployment") || !strings.Contains(one[3], "must be a map") {
		t.Errorf("the builds went wrong: %.200s\n%.200s", one[0], one[3])
	}
	if !slices.Equal(one, outputs(7)) {
		t.Error("the output depends on the number of cores")
	}
}

func TestBuildsAndResultsMayBeUsedAtOnce(t *testing.T) {
	o := newConstantBuiltinOptions(value.NewNull())
	o.FS = newFleetProject(50)
	o.Values = []yisp.Setting{yisp.GoValues(map[string]int{"a": 1})}
	shared, err := yisp.Build(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			expected, expectedErr := shared.Bytes(t.Context(), yisp.Encoding{SortKeys: true})
			actual, err := buildToBytes(t.Context(), o, yisp.Encoding{SortKeys: true})
			if err != nil || expectedErr != nil || !bytes.Equal(actual, expected) {
				t.Errorf("the builds differ: %v, %v", err, expectedErr)
			}
		})
	}
	wg.Wait()
	if actual := shared.Files(); !slices.Equal(actual, []string{"app.yaml", "apps.json", "index.yaml"}) {
		t.Errorf("the files read are %v", actual)
	}
}

func TestCancellingStopsEndlessWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stop := yisp.Builtin{Name: "stop", Run: func(yisp.Call) (value.Value, error) {
		cancel()
		return value.NewInt(200), nil
	}}
	const program = "&f !lambda [[n], !if [*n, !add [!f [!sub [*n, 1]], !f [!sub [*n, 1]]], 1]]\n---\n!f [!stop []]"
	o := yisp.Options{Builtins: []yisp.Builtin{stop}, MaxSteps: 1 << 60}
	if _, err := yisp.Eval(ctx, o, program); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestAFileSystemConfinesTheBuild(t *testing.T) {
	fsys := files("a/index.yaml", "!files.read ../../../../etc/passwd", "b/index.yaml", "!exec.cmd {cmd: echo}")
	o := yisp.Options{FS: fsys, AllowCommands: []string{yisp.AnyCommand}}
	if _, err := yisp.Build(t.Context(), o, "a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading outside returned %v", err)
	}
	if _, err := yisp.Build(t.Context(), o, "b"); err == nil || !strings.Contains(err.Error(), "local disk") {
		t.Errorf("running a program returned %v", err)
	}
	o.Builtins = []yisp.Builtin{{Name: "add"}}
	if _, err := yisp.Eval(t.Context(), o, "1"); err == nil || !strings.Contains(err.Error(), "unique name") {
		t.Errorf("replacing a builtin returned %v", err)
	}
}

func TestWriteFileValidatesForItsDestination(t *testing.T) {
	dir := t.TempDir()
	sources := files(
		"index.yaml", `{variable: {size: {}}, output: {a: {value: "${var.size}"}}}`,
		"duplicate/variables.tf", `variable "size" {}`,
		"unreadable/variables.tf", "{")
	if err := os.CopyFS(dir, sources); err != nil {
		t.Fatal(err)
	}
	result, err := yisp.Build(t.Context(), yisp.Options{Dir: dir, Strict: true}, ".")
	if err != nil {
		t.Fatal(err)
	}
	// The repeated write shows that a warning which has been reported once still stops a strict build.
	for _, test := range []struct{ dir, expectedRule string }{
		{"duplicate", "terraform/duplicate-address"},
		{"unreadable", "terraform/unreadable-sibling"},
		{"unreadable", "terraform/unreadable-sibling"},
	} {
		err := result.WriteFile(t.Context(), test.dir+"/main.tf.json", "", yisp.Encoding{})
		if report, ok := errors.AsType[*yisp.Error](err); !ok || report.Problems[0].Rule != test.expectedRule {
			t.Errorf("writing to %s returned %v; expected the rule %s", test.dir, err, test.expectedRule)
		}
	}
}

func TestDiagnosticHasRuleAndRange(t *testing.T) {
	const program = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: two words\n"
	_, err := yisp.Build(t.Context(), yisp.Options{FS: files("index.yaml", program)}, ".")
	report, ok := errors.AsType[*yisp.Error](err)
	if !ok {
		t.Fatalf("Build returned %v", err)
	}
	p := report.Problems[0]
	if p.Rule != "kubernetes/invalid-value" || p.String() != "index.yaml:4:9" || p.Width != len("two words") {
		t.Errorf("the problem has the rule %q, the position %s and the width %d", p.Rule, p.Position, p.Width)
	}
}
