package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/review/diff"
	"yisp/value"
)

// TestResult is the result of one test. The public type of that name documents each field.
type TestResult struct {
	Path     string
	Expected string
	Err      error
	Diff     *diff.Diff
	Updated  bool
}

// Test builds each NAME.test.yaml under paths, and compares it with its expected file or writes that.
func (w *Workspace) Test(ctx context.Context, o RunOptions, update bool, paths []string) ([]TestResult, error) {
	if update && !w.isOnDisk() {
		return nil, errors.New("only files on disk can be updated")
	}
	o.AllowEmpty = true // A test may be all assertions.
	discoveryRun := w.newRun(ctx, o)
	isTestFile := func(name string) bool { return w.getTestStem(name) != "" || getExpectedStem(name) != "" }
	files, err := discoveryRun.findFiles(paths, "test (NAME.test.yaml)", isTestFile)
	if err != nil {
		return nil, discoveryRun.redactError(err)
	}

	var tests []*testCase
	for _, state := range discoveryRun.projectStates {
		hasTest := map[string]bool{}
		for _, name := range files[state] {
			hasTest[w.getTestStem(name)] = true
		}
		for _, name := range files[state] {
			if stem := getExpectedStem(name); stem != "" && hasTest[stem] {
				continue
			}
			t := &testCase{discoveryRun: discoveryRun, state: state, name: name}
			t.Path = w.relativePath(name)
			t.Err = discoveryRun.redactError(t.run(update))
			tests = append(tests, t)
		}
	}
	if err := discoveryRun.rejectSettingsUnreadByTests(tests); err != nil {
		return nil, discoveryRun.redactError(err)
	}

	// Nothing is written until every setting is known to have been read.
	results := make([]TestResult, len(tests))
	for i, t := range tests {
		if t.pendingResult != nil {
			t.Err = discoveryRun.redactError(t.writeExpectedFile())
		}
		results[i] = t.TestResult
	}
	return results, discoveryRun.redactError(ctx.Err())
}

// rejectSettingsUnreadByTests returns an error for a --set that none of tests reads.
func (r *run) rejectSettingsUnreadByTests(tests []*testCase) error {
	// A failed test may not have reached the file that reads it.
	if slices.ContainsFunc(tests, func(t *testCase) bool { return t.Err != nil }) {
		return nil
	}
	var reads [][]string
	for _, t := range tests {
		reads = append(reads, t.valuesReads...)
	}
	return r.rejectUnreadSettings(reads...)
}

// getTestStem returns name without ".test.yaml", or "" if it is not a test file.
func (w *Workspace) getTestStem(name string) string {
	stem, isTest := strings.CutSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".test")
	if !isTest || !w.readers.IsProgram(name) {
		return ""
	}
	return stem
}

// getExpectedStem returns name without ".expected.yaml", or "" if it is not an expected file.
func getExpectedStem(name string) string {
	stem, isExpected := strings.CutSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".expected")
	if !isExpected || !format.HasExtension(name, listExpectedExtensions()...) {
		return ""
	}
	return stem
}

func listExpectedExtensions() []string {
	return slices.Concat(format.YAML().Extensions, format.JSON().Extensions)
}

// testCase is one test file and its result.
type testCase struct {
	TestResult
	discoveryRun *run
	state        *projectState
	name         string

	expectedPath  string     // absolute
	valuesReads   [][]string // the paths in *values that its files read
	pendingResult *Result    // set if the expected file is to be written
}

func (t *testCase) run(update bool) error {
	w, ctx, o := t.discoveryRun.workspace, t.discoveryRun.ctx, t.discoveryRun.options
	if stem := getExpectedStem(t.name); stem != "" {
		return diag.Errorf(0, "no test is compared with this expected file").
			Hint("its test is %s.test.yaml; if that was renamed, rename this file too", w.relativePath(stem))
	}
	stem := w.getTestStem(t.name)
	if stem == "" {
		return errors.New("a test is named NAME.test.yaml")
	}
	if err := t.findExpectedFile(stem); err != nil {
		return err
	}
	// The test was discovered and not named, so a symlink must stay under the root.
	if _, err := t.state.loader.ReadFile(t.name); err != nil {
		return err
	}

	actual := w.prepareNewSide(ctx, o, &EntryPoint{Paths: []string{t.name}, IsFragment: true})
	same, err := t.compareWithExpected(actual)
	t.valuesReads = actual.run.listValuesReads()
	t.discoveryRun.valuesDocuments = actual.run.valuesDocuments // Every test has the same.
	if same || !update && t.expectedPath != "" {
		return err
	}
	// With update, an error in the expected file does not matter, as the file is replaced.
	t.Diff = nil
	if actual.err != nil {
		return err
	}
	if err := actual.run.rejectFalseResults(actual.docs); err != nil {
		return actual.run.redactError(err)
	}
	result := &Result{Docs: actual.docs, run: actual.run, isSnapshot: true}
	if !update {
		_, err := result.Encode(ctx, Encoding{}) // The documents must also be encodable.
		return err
	}
	if t.expectedPath == "" && len(actual.docs) == 0 {
		return nil
	}
	if t.expectedPath == "" {
		t.expectedPath = stem + ".expected" + filepath.Ext(t.name)
	}
	t.pendingResult = result
	return nil
}

// rejectFalseResults returns an error if one of docs is false, or is a list of booleans that contains false.
func (r *run) rejectFalseResults(docs []value.Value) error {
	isOtherKind := func(v value.Value) bool { return v.Kind() != value.Bool }
	for _, doc := range docs {
		results := []value.Value{doc}
		if doc.Kind() == value.List {
			results = doc.Items()
		}
		i := slices.IndexFunc(results, func(v value.Value) bool { return !v.Bool() })
		if i >= 0 && !slices.ContainsFunc(results, isOtherKind) {
			return r.origins.Errorf(results[i], "the test evaluates to false")
		}
	}
	return nil
}

// findExpectedFile looks for NAME.expected with any YAML or JSON extension.
func (t *testCase) findExpectedFile(stem string) error {
	w := t.discoveryRun.workspace
	for _, extension := range listExpectedExtensions() {
		path := stem + ".expected" + extension
		exists, err := t.state.loader.Exists("", path)
		switch {
		case err != nil:
			return err
		case exists && t.expectedPath != "":
			return fmt.Errorf("both %s and %s exist; keep one", t.Expected, w.relativePath(path))
		case exists:
			t.expectedPath = path
			t.Expected = w.relativePath(path)
		}
	}
	return nil
}

// compareWithExpected builds actual, and reports whether it has an expected file with the same data. If the test itself
// fails, actual.err is set to the returned error.
func (t *testCase) compareWithExpected(actual *entryPointBuild) (same bool, err error) {
	expected := t.discoveryRun.workspace.prepareOldSide(t.discoveryRun.ctx, t.discoveryRun.options, nil)
	if t.expectedPath != "" {
		expected.entryPoint = newEntryPoint(t.expectedPath)
	}
	buildBothSides(expected, actual)
	actual.err = actual.run.flushWarningsAndRedact(actual.err)
	if actual.err != nil || t.expectedPath == "" {
		return false, actual.err
	}
	comparison, err := finishComparison(expected, actual)
	if err != nil {
		return false, err
	}
	if len(comparison.Changes) > 0 {
		t.Diff = comparison
	}
	return t.Diff == nil, nil
}

func (t *testCase) writeExpectedFile() error {
	w := t.discoveryRun.workspace
	if _, err := os.Readlink(t.expectedPath); err == nil {
		return fmt.Errorf("%s is a symlink, and will not be written through", w.relativePath(t.expectedPath))
	}
	t.Expected = w.relativePath(t.expectedPath)
	t.Updated = true
	return t.pendingResult.WriteFile(t.discoveryRun.ctx, t.expectedPath, "", Encoding{})
}
