package overlay_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"yisp"
	"yisp/value"
)

// fieldMap maps a dotted path, which starts with the index of an output object, to its value in YAML.
type fieldMap map[string]string

// missing is the expected value of a path that does not exist.
const missing = ""

// A transformCase applies steps to objects. It expects either fields, or an error whose message contains errorText.
type transformCase struct {
	name, objects string
	// steps has one k8s builtin on each line.
	steps     string
	files     map[string]string
	expected  fieldMap
	errorText string
}

// formatObject returns one YAML document. The arguments metadata and body are entries in flow style.
func formatObject(apiVersion, kind, metadata, body string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n", apiVersion, kind, metadata, body)
}

func formatPool(metadata, body string) string {
	return formatObject("x.example/v1", "Pool", metadata, body)
}

func formatPod(metadata, spec string) string {
	return formatObject("v1", "Pod", metadata, "spec: {"+spec+"}")
}

func (c transformCase) evaluate(t *testing.T) (*yisp.Result, error) {
	fileSystem := fstest.MapFS{"objects.yaml": {Data: []byte(c.objects)}}
	for name, content := range c.files {
		fileSystem[name] = &fstest.MapFile{Data: []byte(content)}
	}
	program := "!chain\n- !include [objects.yaml]\n"
	for step := range strings.SplitSeq(c.steps, "\n") {
		program += "- " + strings.TrimSpace(step) + "\n"
	}
	return yisp.Eval(t.Context(), yisp.Options{FS: fileSystem, ShowSecrets: true}, program)
}

func runTransformCases(t *testing.T, cases []transformCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			result, err := c.evaluate(t)
			if c.errorText != "" {
				checkError(t, err, c.errorText)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			checkFields(t, result, c.expected)
		})
	}
}

// checkError searches the message only, since the rendered error also quotes the source line.
func checkError(t *testing.T, err error, errorText string) {
	t.Helper()
	buildError, isBuildError := errors.AsType[*yisp.Error](err)
	if !isBuildError || !strings.Contains(buildError.Problems[0].Message, errorText) {
		t.Errorf("the error is %v, expected a message with %q", err, errorText)
	}
}

func checkFields(t *testing.T, result *yisp.Result, expected fieldMap) {
	t.Helper()
	if len(expected) == 0 {
		t.Fatal("the case has no expected fields")
	}
	for path, expectedYAML := range expected {
		actual := value.NewList(result.Documents())
		for segment := range strings.SplitSeq(path, ".") {
			actual = actual.Child(segment)
		}
		isEqual := !actual.Exists()
		if expectedYAML != missing {
			parsed, err := yisp.Eval(t.Context(), yisp.Options{}, expectedYAML)
			if err != nil {
				t.Fatal(err)
			}
			isEqual = actual.Exists() && value.Equal(actual, parsed.Documents()[0])
		}
		if !isEqual {
			output, _ := result.Bytes(t.Context(), yisp.Encoding{}) // It only adds context to the failure.
			t.Errorf("%s is not %q in\n%s", path, expectedYAML, output)
		}
	}
}
