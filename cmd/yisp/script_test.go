package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"yisp/internal/testbed"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"yisp": main})
}

// TestScripts runs testdata/script. In addition to testscript's built-in commands, a script can use:
//
//	exits-with N PROGRAM ARG…    runs PROGRAM and asserts exit code N
//	rejects ARG…                 runs yisp and asserts exit code 1 and empty stdout
//	evaluates-to SOURCE JSON     evaluates SOURCE and asserts that the result equals JSON
//	eval-fails SOURCE PATTERN…   evaluates SOURCE and asserts an error that matches each PATTERN
//	require-program PROGRAM…     skips the script if a PROGRAM is not installed, or fails it in CI
//	write-bytes FILE STRING      writes STRING to FILE, decoding Go escape sequences
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "../../testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", t.TempDir())
			env.Setenv("KUBECONFIG", os.DevNull)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits-with":      newScriptCommand(assertExitCode),
			"rejects":         newScriptCommand(assertRejected),
			"evaluates-to":    newScriptCommand(assertEvaluatesTo),
			"eval-fails":      newScriptCommand(assertEvalFails),
			"require-program": newScriptCommand(requirePrograms),
			"write-bytes":     newScriptCommand(writeBytes),
		},
	})
}

func newScriptCommand(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

func assertExitCode(ts *testscript.TestScript, args []string) {
	actual := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		actual = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(actual) != args[0] {
		ts.Fatalf("expected exit code %s, got %d", args[0], actual)
	}
}

func assertRejected(ts *testscript.TestScript, args []string) {
	commandLine := []string{"1", "yisp"}
	for _, arg := range args {
		commandLine = append(commandLine, expandNewlines(arg))
	}
	assertExitCode(ts, commandLine)
	if out := ts.ReadFile("stdout"); out != "" {
		ts.Fatalf("expected empty stdout, got %q", out)
	}
}

func assertEvaluatesTo(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("yisp", "eval", "-o", "json", "--", expandNewlines(args[0])))
	var actual, expected bytes.Buffer
	ts.Check(json.Compact(&actual, []byte(ts.ReadFile("stdout"))))
	ts.Check(json.Compact(&expected, []byte(args[1])))
	if actual.String() != expected.String() {
		ts.Fatalf("expected %s, got %s", &expected, &actual)
	}
}

func assertEvalFails(ts *testscript.TestScript, args []string) {
	assertRejected(ts, []string{"eval", "-o", "json", "--", expandNewlines(args[0])})
	for _, pattern := range args[1:] {
		if !regexp.MustCompile(pattern).MatchString(ts.ReadFile("stderr")) {
			ts.Fatalf("the error does not match %s", pattern)
		}
	}
}

// expandNewlines replaces each ⏎ with a newline, so that a multi-line program fits on one script line.
func expandNewlines(program string) string { return strings.ReplaceAll(program, "⏎", "\n") }

func requirePrograms(ts *testscript.TestScript, programs []string) {
	t, ok := ts.Value("t").(testing.TB)
	if !ok {
		ts.Fatalf("the script environment has no testing.TB")
	}
	testbed.RequirePrograms(t, programs...)
}

func writeBytes(ts *testscript.TestScript, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}
