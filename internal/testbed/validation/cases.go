// Package validation loads the test cases that yisp's validators share with the real programs. The unit tests of
// kube/rules and terraform/check run them against yisp. Package integration runs them against kube-apiserver and
// tofu validate, which verifies the recorded results.
//
// A .cases file has one statement on each line. An indented line continues the previous one, and # starts a comment.
//
//	base YAML          sets the base document
//	at PATH [YAML]     makes the following paths relative to PATH, and merges YAML into the base document there
//	expect RESULT      sets the Result of the following rejected values
//	PATHS | ACCEPTED | REJECTED [| FIELD]
//
// The last form makes one case for each path and each value. Spaces separate PATHS, and " ; " separates values. A path
// looks like a.b[0][c.d/e], and missing parents are created. A value is YAML that replaces the value at the path, or
// "-" to delete it. At the path "." the entries of a map are set instead. <ab*3> expands to ababab. A diagnostic for
// a rejected value must name FIELD, which defaults to the last key of the path.
package validation

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// Result is the recorded validation result of a case.
type Result string

const (
	Accepted Result = "accepted" // by both yisp and the real program
	Rejected Result = "rejected" // by both
	// Warning means that both accept the document, and yisp warns.
	Warning Result = "warning"
	// RejectedByYisp means that yisp rejects by design what passes the real program's validation, because it
	// fails later or has an unintended result.
	RejectedByYisp Result = "rejected-by-yisp"
)

// Case is one document and its recorded result.
type Case struct {
	Name     string
	YAML     string
	Expected Result
	// Field is what a diagnostic must name. It is empty if any diagnostic is sufficient.
	Field string
}

// Directory is the path of testdata/validation, relative to the working directory of a test.
type Directory string

// WidgetCRD returns the path of the CRD for the custom resources among the manifests.
func (d Directory) WidgetCRD() string { return filepath.Join(string(d), "widget-crd.yaml") }

// ProviderSchemas returns the path of the schemas recorded from the real Terraform providers.
func (d Directory) ProviderSchemas() string { return filepath.Join(string(d), "provider-schemas.json") }

// LoadManifests returns one case for each document of the files in manifests that match pattern. A document's first
// line is a comment with its name. Only the documents of the files rejected-*.yaml are rejected.
func (d Directory) LoadManifests(t *testing.T, pattern string) []Case {
	t.Helper()
	return d.loadFiles(t, "manifests/"+pattern, func(fileName, source string) (cases []Case) {
		expected := Accepted
		if strings.HasPrefix(fileName, "rejected-") {
			expected = Rejected
		}
		for document := range strings.SplitSeq(source, "\n---\n") {
			name, _, _ := strings.Cut(strings.TrimPrefix(document, "# "), "\n")
			cases = append(cases, Case{Name: fileName + "/" + name, YAML: document, Expected: expected})
		}
		return cases
	})
}

// LoadCases returns the cases of the .cases files that match pattern.
func (d Directory) LoadCases(t *testing.T, pattern string) []Case {
	t.Helper()
	return d.loadFiles(t, pattern, func(fileName, source string) []Case {
		p := parser{t: t, expected: Rejected}
		lines := strings.Split(source, "\n")
		for i := 0; i < len(lines); i++ {
			p.location = fmt.Sprintf("%s:%d", fileName, i+1)
			statement := lines[i]
			for ; i+1 < len(lines) && strings.HasPrefix(lines[i+1], " "); i++ {
				statement += " " + strings.TrimSpace(lines[i+1])
			}
			p.parseStatement(statement)
		}
		return p.cases
	})
}

func (d Directory) loadFiles(t *testing.T, pattern string, parse func(fileName, source string) []Case) []Case {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(string(d), pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file in %s matches %q (error: %v)", d, pattern, err)
	}
	var cases []Case
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, parse(filepath.Base(path), string(source))...)
	}
	return cases
}

var (
	pathSegment = regexp.MustCompile(`\[[^\]]+\]|[^.\[]+`)
	repetition  = regexp.MustCompile(`<([^<>*]+)\*(\d+)>`)
)

// parser is the state of one .cases file.
type parser struct {
	t        *testing.T
	location string // file and line of the current statement
	base     string
	// prefix and overlay are the arguments of the last at statement.
	prefix, overlay string
	expected        Result
	cases           []Case
}

func (p *parser) parseStatement(statement string) {
	switch keyword, arguments, _ := strings.Cut(statement, " "); keyword {
	case "", "#":
	case "base":
		p.base, p.prefix, p.overlay = arguments, "", ""
	case "at":
		p.prefix, p.overlay, _ = strings.Cut(arguments, " ")
	case "expect":
		p.expected = Result(arguments)
	default:
		columns := strings.Split(statement, " | ")
		if len(columns) != 3 && len(columns) != 4 {
			p.t.Fatalf("%s: expected 3 or 4 columns, got %d", p.location, len(columns))
		}
		for path := range strings.FieldsSeq(columns[0]) {
			field := getLastKey(p.prefix + "." + path)
			if len(columns) == 4 {
				field = columns[3]
			}
			p.addCases(path, columns[1], Case{Expected: Accepted})
			p.addCases(path, columns[2], Case{Expected: p.expected, Field: field})
		}
	}
}

// addCases appends a copy of template for each of values.
func (p *parser) addCases(path, values string, template Case) {
	for source := range strings.SplitSeq(values, " ; ") {
		root := p.parseYAML(p.base)
		if p.overlay != "" {
			mergeEntries(ensurePath(root, splitPath(p.prefix)), p.parseYAML(p.overlay))
		}
		segments := splitPath(p.prefix + "." + path)
		switch {
		case source == "-":
			deleteKey(ensurePath(root, segments[:len(segments)-1]), segments[len(segments)-1])
		case path == ".":
			mergeEntries(ensurePath(root, segments), p.parseYAML(source))
		default:
			*ensurePath(root, segments) = *p.parseYAML(source)
		}
		root.Style = 0 // block style
		document, err := yaml.Marshal(root)
		if err != nil {
			p.t.Fatalf("%s: %v", p.location, err)
		}
		template.Name, template.YAML = fmt.Sprintf("%s/%s=%.60s", p.location, path, source), string(document)
		p.cases = append(p.cases, template)
	}
}

func (p *parser) parseYAML(source string) *yaml.Node {
	expanded := repetition.ReplaceAllStringFunc(source, func(match string) string {
		groups := repetition.FindStringSubmatch(match)
		count, _ := strconv.Atoi(groups[2]) // The pattern matches only digits.
		return strings.Repeat(groups[1], count)
	})
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(expanded), &document); err != nil || len(document.Content) == 0 {
		p.t.Fatalf("%s: invalid YAML %q: %v", p.location, source, err)
	}
	return document.Content[0]
}

func splitPath(path string) []string {
	segments := pathSegment.FindAllString(path, -1)
	for i, segment := range segments {
		segments[i] = strings.Trim(segment, "[]")
	}
	return segments
}

func getLastKey(path string) (key string) {
	for _, segment := range splitPath(path) {
		if _, err := strconv.Atoi(segment); err != nil {
			key = segment
		}
	}
	return key
}

// ensurePath returns the node at segments, and creates each missing node as an empty map.
func ensurePath(node *yaml.Node, segments []string) *yaml.Node {
	for _, segment := range segments {
		index, err := strconv.Atoi(segment)
		if err != nil {
			node = ensureKey(node, segment)
			continue
		}
		node.Kind, node.Tag = yaml.SequenceNode, ""
		for len(node.Content) <= index {
			node.Content = append(node.Content, &yaml.Node{Kind: yaml.MappingNode})
		}
		node = node.Content[index]
	}
	return node
}

func ensureKey(mapping *yaml.Node, key string) *yaml.Node {
	if index := findKey(mapping, key); index >= 0 {
		return mapping.Content[index+1]
	}
	child := &yaml.Node{Kind: yaml.MappingNode}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}, child)
	return child
}

func findKey(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func deleteKey(mapping *yaml.Node, key string) {
	if index := findKey(mapping, key); index >= 0 {
		mapping.Content = append(mapping.Content[:index], mapping.Content[index+2:]...)
	}
}

// mergeEntries sets each entry of source in target, without recursion.
func mergeEntries(target, source *yaml.Node) {
	for i := 0; i < len(source.Content); i += 2 {
		*ensureKey(target, source.Content[i].Value) = *source.Content[i+1]
	}
}
