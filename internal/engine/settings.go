package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/fieldpath"
	"yisp/internal/format/syntax"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/value"
)

// Setting is one part of *values.
type Setting struct {
	source settingSource
	text   string // a path, an assignment, or JSON
	err    error
	// assignsJSON is set when the value of an assignment is a list or a map, written as JSON.
	assignsJSON bool
}

// settingSource is the origin of a Setting, as messages name it.
type settingSource string

const (
	fromFile   settingSource = "--values"
	fromScalar settingSource = "--set"
	fromString settingSource = "--set-string"
	fromPlugin settingSource = "parameter"
	fromJSON   settingSource = "<values>"
)

// ValuesFile merges in the documents of a file.
func ValuesFile(path string) Setting { return Setting{source: fromFile, text: path} }

// Set sets one field from "a.b=3".
func Set(assignment string) Setting { return Setting{source: fromScalar, text: assignment} }

// SetString is Set with a value that is always a string.
func SetString(assignment string) Setting { return Setting{source: fromString, text: assignment} }

// JSONValues merges in a JSON object. Its parameters are the results of json.Marshal.
func JSONValues(text []byte, err error) Setting {
	return Setting{source: fromJSON, text: string(text), err: err}
}

// Parameter sets the field key to v, the value of a parameter of an Argo CD Application.
func Parameter[T string | []string | map[string]string](key string, v T) Setting {
	if key == "" || strings.Contains(key, "=") {
		return Setting{source: fromPlugin, err: errors.New("a name cannot be empty or contain =")}
	}
	// A string is not encoded, so that redaction recognizes a secret in any message that repeats it.
	if text, isString := any(v).(string); isString {
		return Setting{source: fromPlugin, text: key + "=" + text}
	}
	text, err := json.Marshal(v)
	return Setting{source: fromPlugin, text: key + "=" + string(text), assignsJSON: true, err: err}
}

func (s Setting) isAssignment() bool {
	return s.source == fromScalar || s.source == fromString || s.source == fromPlugin
}

// Validate returns an error if s is invalid for any files. It never quotes the value, which may be a secret.
func (s Setting) Validate() error {
	if s.err != nil {
		return fmt.Errorf("%s: %w", s.source, s.err)
	}
	if !s.isAssignment() {
		return nil
	}
	key, text, assigns := strings.Cut(s.text, "=")
	if !assigns || key == "" {
		return fmt.Errorf("%s needs the form key=value", s.source)
	}
	if s.source == fromScalar && !isQuoted(text) && containsAssignment(text) {
		return fmt.Errorf("--set takes one key=value, and the value of %s contains a second after a comma: pass two "+
			"--set flags, or --set-string if it is a single string", key)
	}
	return nil
}

func isQuoted(text string) bool { return strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") }

// containsAssignment reports whether text has a second assignment, as in Helm's --set a=1,b=2.
func containsAssignment(text string) bool {
	return strings.Contains(text, ",") && regexp.MustCompile(`,[^,=]+=`).MatchString(text)
}

// splitKey splits an assignment's key at its unescaped dots.
func (s Setting) splitKey() []string {
	key, _, _ := strings.Cut(s.text, "=")
	return fieldpath.Split(strings.TrimSpace(key), ".")
}

// buildValues returns *values for one project.
func (r *run) buildValues(state *projectState) (value.Value, error) {
	all := value.NewMap()
	var thread *eval.Thread
	for index, s := range slices.Concat(r.entryPoint.Values, r.options.Values) {
		if err := s.Validate(); err != nil {
			return all, err
		}
		var err error
		// A file sees only the values before it, so each has a thread of its own.
		if thread == nil || s.source == fromFile {
			if thread, err = r.newThread(state, all); err != nil {
				return all, err
			}
		}
		docs, err := r.evaluateSetting(state, thread, s, all)
		if err != nil {
			return all, err
		}
		if s.source == fromFile && state == r.projectStates[0] && index >= len(r.entryPoint.Values) {
			for _, doc := range docs {
				r.valuesDocuments = append(r.valuesDocuments, valuesDocument{doc: doc, origins: r.origins})
			}
		}
		if all, err = r.mergeSetting(state, thread, s, all, docs); err != nil {
			return all, err
		}
	}
	return all, nil
}

// mergeSetting merges the documents of a setting into the values so far.
func (r *run) mergeSetting(
	state *projectState, thread *eval.Thread, s Setting, all value.Value, docs []value.Value,
) (value.Value, error) {
	editor := patch.Editor{
		Origins:      r.origins,
		Meter:        &thread.Meter,
		Indexes:      new(patch.Indexes),
		SchemaFinder: state.project.backends.listDomains(),
	}
	if thread.RecordHistory {
		editor.Op = &provenance.Op{FunctionName: string(s.source)}
	}
	for _, doc := range docs {
		if doc.Kind() != value.Map {
			return all, r.origins.Errorf(doc, "%s needs a map, not %s", s.source, doc.Describe())
		}
		merged, err := editor.Merge(all, doc, patch.Deep)
		if err != nil {
			return all, err
		}
		all = merged
	}
	return all, nil
}

// evaluateSetting returns the documents that s merges into old.
func (r *run) evaluateSetting(
	state *projectState, thread *eval.Thread, s Setting, old value.Value,
) ([]value.Value, error) {
	if s.source == fromFile {
		arg := r.workspace.resolveArgument(s.text)
		return r.evaluateArguments(state, thread, []pathArgument{arg})
	}
	file, err := r.newFlagFile(s)
	if err != nil {
		return nil, err
	}
	var doc value.Value
	if s.source == fromJSON {
		doc, err = syntax.ParseJSON(file)
	} else {
		doc, err = buildAssignment(thread, s, file, old)
	}
	return []value.Value{doc}, err
}

// newFlagFile adds the text of s as a one-line file, so that diagnostics and explain can point at it.
func (r *run) newFlagFile(s Setting) (*diag.File, error) {
	file := &diag.File{Name: string(s.source), Dir: r.workspace.dir, Text: s.text}
	if err := r.origins.Files.Add(file); err != nil {
		return nil, err
	}
	r.flagFiles = append(r.flagFiles, file)
	return file, syntax.ValidateText(file)
}

// buildAssignment returns the document that sets one field of old.
func buildAssignment(thread *eval.Thread, s Setting, file *diag.File, old value.Value) (value.Value, error) {
	key, text, _ := strings.Cut(s.text, "=")
	segments := s.splitKey()
	isMalformed := func(segment string) bool { return segment == "" || strings.HasSuffix(segment, "]") }
	if slices.ContainsFunc(segments, isMalformed) || len(segments) > value.MaxDepth {
		return old, diag.Errorf(file.Pos(0),
			`the key is a dotted path, such as db.hosts.0; a dot in a name is written \.`)
	}
	pos := file.Pos(len(key) + len("="))
	v := value.NewString(text)
	var err error
	switch {
	case s.source == fromScalar:
		v, err = parseScalar(thread, strings.TrimSpace(text), pos)
	case s.assignsJSON:
		v, err = thread.Unmarshal(value.NewString(text), pos, syntax.ParseJSON)
	}
	if err != nil {
		return old, err
	}
	return assignPath(old, segments, v.At(value.Origin(pos)), false, file.Pos(0))
}

// parseScalar parses the value of --set.
func parseScalar(thread *eval.Thread, text string, pos diag.Pos) (value.Value, error) {
	if text == "" {
		return value.NewString(""), nil
	}
	if !isQuoted(text) && text[0] != '[' && text[0] != '{' {
		v := value.ParsePlain(text)
		// An argument is often an ID or a version. It is a number only if every format preserves its literal.
		if v.Is(value.Numbers) && (v.CanonicalText() != text || v.IsOctal()) {
			return value.NewString(text), nil
		}
		return v, nil
	}
	docs, err := thread.ParseYAML(text, pos)
	if err != nil || len(docs) != 1 || docs[0].Kind() != value.String {
		return value.Value{}, diag.Errorf(pos, "--set takes one YAML scalar").
			Hint("pass a list or a map with -f, and a string with --set-string")
	}
	return docs[0], nil
}

// assignPath returns the patch that sets the path segments in old to v. A merge replaces a list, so inside a list the
// patch must contain everything that old does.
func assignPath(old value.Value, segments []string, v value.Value, inList bool, pos diag.Pos) (value.Value, error) {
	if len(segments) == 0 {
		return v, nil
	}
	name := segments[0]
	isList := old.Kind() == value.List
	if isList && !old.Child(name).Exists() {
		return v, diag.Errorf(pos, "the existing list has no item %q", name).
			Hint("select an item by its index, as in ports.0.port=80")
	}
	inner, err := assignPath(old.Child(name), segments[1:], v, inList || isList, pos)
	if err != nil {
		return v, err
	}
	if isList {
		return old.WithItem(value.ParseIndex(name), inner), nil
	}
	if !inList || old.Kind() != value.Map {
		old = value.NewMap().At(value.Origin(pos))
	}
	return old.With(value.Field(name, inner)), nil
}
